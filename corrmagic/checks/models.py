"""`worse-than-mean`, `biased` and `influential`, for a model's predictions."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence
from corrmagic.checks.pair.outliers import find_outliers
from corrmagic.checks.small_n import FEWEST_ROWS
from corrmagic.core.arrays import Floats
from corrmagic.core.calibration import Calibration
from corrmagic.core.moments import Moments
from corrmagic.core.scores import Errors, errors_of
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample

_STRETCHED = 1.16
_MATTERS = 0.1
_MISCALIBRATED = 0.03


def worse_than_mean(name: str, errors: Errors) -> Finding | None:
    if not errors.r2 < -1e-9:
        return None
    if errors.r2 > -0.1:
        message = f"R² is negative: {name} does a little worse than always predicting the mean."
        return Finding("worse-than-mean", "warning", message)
    message = (
        f"R² is negative: {name} has {wording.number(1 - errors.r2, 3)} times the squared error of always "
        "predicting the mean. Check that its rows and units match the truth's."
    )
    return Finding("worse-than-mean", "warning", message)


def biased(name: str, errors: Errors, m: Moments) -> Finding | None:
    """`m` has the prediction as x and the truth as y."""
    if not (m.r > 0 and m.r**2 > 0.5 and m.r**2 - errors.r2 > _MATTERS):
        return None
    causes = []
    if abs(errors.bias) > 0.3 * errors.rmse:
        causes.append(f"run {wording.number(abs(errors.bias), 3)} too {'high' if errors.bias > 0 else 'low'}")
    stretch = m.x.unit / m.y.unit / m.slope
    if not 1 / _STRETCHED < stretch < _STRETCHED or not causes:
        causes.append(f"vary {wording.number(stretch, 2)} times as much as they should")
    message = (
        f"{name} follows the truth (r² = {wording.fixed(m.r**2, 2)}) but misses it "
        f"(R² = {wording.fixed(errors.r2, 2)}): its predictions {' and '.join(causes)}. Quote R², or recalibrate."
    )
    return Finding("biased", "warning", message)


def miscalibrated(name: str, event: str, calibration: Calibration) -> Finding | None:
    if not calibration.clear_error > _MISCALIBRATED:
        return None
    worst = np.abs(calibration.predicted - calibration.observed).argmax()
    message = (
        f"The probabilities of {name} are off: where it says about {wording.percent(calibration.predicted[worst])}, "
        f"the truth is {event} in {wording.percent(calibration.observed[worst])} of the rows. AUC is blind to that. "
        "Recalibrate before you use them as probabilities."
    )
    return Finding("biased", "warning", message)


def carried_by_few(name: str, sample: Sample, row_errors: Floats, errors: Errors, m: Moments) -> Finding | None:
    if len(sample) < FEWEST_ROWS or math.isnan(m.r) or not (outliers := find_outliers(Evidence.of(sample, m.r), m.n)):
        return None
    weights = None if sample.weights is None else np.delete(sample.weights, outliers.places)
    rest = errors_of(np.delete(row_errors, outliers.places), outliers.rest, weights).r2
    if abs(rest - errors.r2) <= _MATTERS * max(1, -errors.r2):
        return None
    subject = wording.sentence_case(wording.count(len(outliers.places), "far row", spell=True))
    verb, them = ("decides", "it") if len(outliers.places) == 1 else ("decide", "them")
    numbered = sample.observations.numbered
    worst_first = sorted(outliers.places.tolist(), key=lambda index: -abs(row_errors[index]))
    rows = sample.rows[worst_first].tolist()
    where = sample.observations.row_list(rows) if numbered else "the far points"
    message = (
        f"{subject} {verb} the R² of {name}: without {them} it is {wording.fixed(rest, 2)}, not "
        f"{wording.fixed(errors.r2, 2)}. Check {where}, and read MAE."
    )
    if not numbered:
        return Finding("influential", "warning", f"{message} (Seen in a sample of the rows.)")
    return Finding("influential", "warning", message, tuple(rows))
