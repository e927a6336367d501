"""`serial`: rows that follow on from each other, as in two series that merely drift together."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.models.line import residuals
from corrmagic.core.moments import moments_of
from corrmagic.core.splines import best_curve
from corrmagic.finding import Finding

_AUTOCORRELATION = 0.3
_NEIGHBOURS = 1500


def _is_sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def _lag_one(pairs: Floats) -> float:
    return moments_of(*pairs.reshape(2, -1)).r


def serial(evidence: Evidence) -> Finding | None:
    all_x, all_y = evidence.sample.x.values, evidence.sample.y.values
    if len(all_x) < 20 or evidence.is_exact_line or evidence.y.is_scale:
        return None
    earlier = seeded_rows(len(all_x) - 1, _NEIGHBOURS)
    places = np.concatenate([earlier, earlier + 1])
    x, y = evidence.x.scaling(all_x[places]), evidence.y.scaling(all_y[places])
    least = max(_AUTOCORRELATION, 3 / math.sqrt(len(earlier)))
    # Sorting by y puts similar residuals next to each other, and so does sorting by y within equal x.
    if not _lag_one(x) > _AUTOCORRELATION or _is_sorted(all_y) or (evidence.x.step and _sorted_within_ties(x, y)):
        return None
    curve = best_curve(x, y) if _is_sorted(all_x) else None  # in x's order, a bend looks like memory
    memory = _lag_one(curve.residuals if curve else residuals(moments_of(x, y), x, y))
    if curve and curve.gain > 0.1 and memory < 0.6:
        return None
    if not (memory > least or _shared_trend(places.astype(float), x, y)):
        return None
    steps = moments_of(*(np.diff(values.reshape(2, -1), axis=0)[0] for values in (x, y))).r
    if not abs(steps) < abs(evidence.r) - 0.15 or _is_sorted(all_x):
        message = f"Each row's residual follows on from the last (autocorrelation {wording.signed(memory)})"
        advice = (
            "so the intervals and p-values are far too confident. Read the plot, or compare changes from row to row."
        )
        return Finding("serial", "warning", f"{message}, {advice}")
    message = (
        f"Both columns drift along the rows, and any two trends correlate: from row to row, their changes have "
        f"r = {wording.signed(steps)}, not {wording.signed(evidence.r)}. Compare the changes, and ignore the p-values."
    )
    return Finding("serial", "warning", message)


def _sorted_within_ties(x: Floats, y: Floats) -> bool:
    dx, dy = (np.diff(values.reshape(2, -1), axis=0)[0] for values in (x, y))
    tied = dy[dx == 0]
    return len(tied) > 4 and bool((tied >= 0).all() or (tied <= 0).all())


def _shared_trend(time: Floats, x: Floats, y: Floats) -> bool:
    """Whether the correlation goes once each column's straight trend along the rows is taken out."""
    trends = moments_of(time, x), moments_of(time, y)
    r = moments_of(x, y).r
    if not (min(abs(trend.r) for trend in trends) > 0.5 and abs(r) > 0.3):
        return False
    detrended = moments_of(residuals(trends[0], time, x), residuals(trends[1], time, y)).r
    # Unless time says something about y that x does not, the rows are merely in x's order.
    adds = moments_of(residuals(moments_of(x, time), x, time), residuals(moments_of(x, y), x, y)).r
    return abs(detrended) < abs(r) / 3 and abs(adds) > max(0.2, 3.3 / math.sqrt(len(x) / 2))
