"""`influential` and `outlier`: rows far from the rest, alone or in a group that masks itself."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.core.arrays import Floats, Ints, blocks
from corrmagic.core.bulk import bulk_and_limit
from corrmagic.core.models.line import fit_of
from corrmagic.core.moments import Moments, moments_of, standardised
from corrmagic.finding import Finding

_LEVEL = 0.005
_MOVES_R = 0.1
_MOVES_SLOPE = 0.25
_ONE_ROW_MOVES_R = 0.15
_FEW = 0.11  # a larger share of the rows is a group
_FEW_IF_DETACHED = 0.15
_FAR_FROM_A_CURVE = 6  # in median absolute residuals, which makes four standard deviations


@dataclass(frozen=True, eq=False)
class Outliers:
    places: Ints  # in the sample's columns
    rest: Moments
    detached: bool  # even the nearest lies well clear of the rest, so they are no tail of it

    @classmethod
    def at(cls, evidence: Evidence, indexes: Ints, *, detached: bool = True) -> "Outliers":
        sample = evidence.sample
        x = np.delete(sample.x.values, indexes)
        y = np.delete(sample.y.values, indexes)
        weights = None if sample.weights is None else np.delete(sample.weights, indexes)
        return cls(indexes, moments_of(x, y, weights), detached)

    def are_few(self, rows_in_all: int) -> bool:
        if len(self.places) <= 2:
            return True
        the_rest_is_a_pile = math.isnan(self.rest.r)
        return not the_rest_is_a_pile and len(self.places) <= rows_in_all * (
            _FEW_IF_DETACHED if self.detached else _FEW
        )


def find_outliers(evidence: Evidence, rows_in_all: float) -> Outliers | None:
    """The bulk is found on the checked rows, and then every row is measured against it."""
    x, y = evidence.sample.x.values, evidence.sample.y.values
    indexes, detached = _only_variation(evidence), True
    if not len(indexes):
        ellipse, limit = bulk_and_limit(
            evidence.x.values, evidence.y.values, (evidence.x.step, evidence.y.step), _LEVEL, rows_in_all
        )
        far, nearest = [], math.inf
        for block in blocks(len(x)):
            distances = ellipse.squared_distances(evidence.x.scaling(x[block]), evidence.y.scaling(y[block]))
            beyond = np.flatnonzero(distances > limit)
            far.append(beyond + block.start)
            nearest = min(nearest, distances[beyond].min(initial=math.inf))
        indexes = _off_the_curve(evidence, np.concatenate(far))
        detached = nearest > 2.5 * limit
    if not 0 < len(indexes) < len(x) / 2:
        return None
    return Outliers.at(evidence, indexes, detached=detached)


def _off_the_curve(evidence: Evidence, indexes: Ints) -> Ints:
    """A row that a fitted curve passes through is not far, however far it lies from the line."""
    if evidence.model is None or evidence.has_a_robust_line:
        return indexes
    fitted = evidence.model.predict(evidence.sample.x.values[indexes])
    row_errors = evidence.y.scaling(evidence.sample.y.values[indexes]) - evidence.y.scaling(fitted)
    far: Ints = indexes[np.abs(row_errors) > _FAR_FROM_A_CURVE * np.median(np.abs(evidence.residuals))]
    return far


def decisive_rows(evidence: Evidence) -> Outliers | None:
    """Of the far rows, those that each move r alone. They are named even where they are the end of a tail."""
    kept = np.ones(len(evidence), bool)
    while np.count_nonzero(~kept) < 3 and np.count_nonzero(kept) > 5:
        shifts = _shift_without_each(evidence.x.values[kept], evidence.y.values[kept]) * evidence.outliers[kept]
        if not shifts.max() > _ONE_ROW_MOVES_R:
            break
        kept[np.flatnonzero(kept)[shifts.argmax()]] = False
    return None if kept.all() else Outliers.at(evidence, np.sort(evidence.places[~kept]))


def _shift_without_each(x: Floats, y: Floats) -> Floats:
    n = len(x)
    if x.min() == x.max() or y.min() == y.max():
        return np.zeros(n)
    x = standardised(x)
    y = standardised(y)
    r = float(x @ y) / n
    left_in_x = np.maximum(1 - x * x / (n - 1), 1e-12)
    left_in_y = np.maximum(1 - y * y / (n - 1), 1e-12)
    shifts: Floats = np.abs((r - x * y / (n - 1)) / np.sqrt(left_in_x * left_in_y) - r)
    return shifts


def _only_variation(evidence: Evidence) -> Ints:
    """The row or two without which a column would be constant."""
    for variable in (evidence.x, evidence.y):
        if len(variable.distinct) <= 3:
            values = variable.column.values
            differing = np.flatnonzero(values != 2 * variable.scaling.half_middle)
            if 0 < len(differing) <= (1 if len(values) < 20 else 2):
                return differing
    return np.empty(0, int)


def about_outliers(evidence: Evidence, outliers: Outliers, whole: Moments) -> Finding:
    sample = evidence.sample
    rows = tuple(sample.rows[outliers.places].tolist())
    remedy = exclusion(sample, rows)
    rest = outliers.rest
    if sample.observations.controls and (outcome := evidence.trial(remedy)):  # what the controls explain changes too
        rest = outcome.moments
    count, noun = sample.observations.how_many(rows)
    is_one = count == 1
    subject = wording.sentence_case(wording.count(count, noun, spell=True))
    them = "it" if is_one else "them"
    which = _named(evidence, rows)
    change = _change(evidence, whole, rest)
    if not change:
        message = (
            f"{subject} {'lies' if is_one else 'lie'} far from the rest: {which}. "
            f"Without {them} r is {wording.signed(rest.r)}, much the same; check {them} for errors."
        )
        return Finding("outlier", "note", message, rows, remedy)
    decide = f"{subject} {'decides' if is_one else 'decide'}"
    if evidence.has_a_robust_line:
        message = f"{decide} least squares: without {them} {change}. The robust line resists {them}. Check {which}."
        return Finding("influential", "note", message, rows, remedy)
    message = f"{decide} this result: without {them} {change}. Check {which}."
    # Where nothing is left without them, there is no better reading, so the verdict says that.
    gist = f"that r rests on {wording.count(count, noun, spell=True)} alone" if math.isnan(rest.r) else ""
    return Finding("influential", "warning", message, rows, remedy, gist=gist, advice=f"Check {which}.")


def _named(evidence: Evidence, rows: tuple[int, ...]) -> str:
    observations = evidence.sample.observations
    return observations.row_list(rows) if observations.numbered else "the flagged points"


def _change(evidence: Evidence, whole: Moments, rest: Moments) -> str:
    """What is different without the far rows, or nothing if little is."""
    if math.isnan(rest.r):
        return f"{evidence.x.name if rest.sxx == 0 else evidence.y.name} is constant and there is no correlation"
    if abs(rest.r - whole.r) > _MOVES_R:
        return f"r is {wording.signed(rest.r)}, not {wording.signed(whole.r)}"
    slope = fit_of(whole).slope
    without = fit_of(rest)
    slope_moves = abs(slope - without.slope) > max(_MOVES_SLOPE * abs(without.slope), 3 * without.slope_se)
    if slope_moves and abs(whole.r) > _MOVES_R and evidence.model is None:
        return f"the slope is {wording.number(without.slope, 3)}, not {wording.number(slope, 3)}"
    return ""
