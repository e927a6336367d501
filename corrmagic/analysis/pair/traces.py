"""The numbers behind a pair's plots. All are measured from the origins of the pair's own columns."""

from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Floats, Ints, seeded_rows
from corrmagic.core.calibration import Calibration
from corrmagic.core.distributions import f_tail
from corrmagic.core.models import line
from corrmagic.core.models.base import Model
from corrmagic.core.moments import moments_of
from corrmagic.core.ranks import average_ranks
from corrmagic.core.reweighting import ALMOST_ONE

_NOTHING = np.empty(0)
_BAND_POINTS = 41
_CURVE_POINTS = 161
_ROWS_FOR_A_RANGE = 20_000
_MOST_CODES = 4
_ROWS_A_CODE = 10
_CLOSE_FIT = 0.95
_ONE_WAY = 0.8
_SLIGHT_TURN = 0.25  # of the curve's whole height


@dataclass(frozen=True, eq=False)
class Trace:
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Rows:
    numbers: Ints
    x: Floats
    y: Floats


NO_TRACE = Trace(_NOTHING, _NOTHING)


def evenly(low: float, high: float, count: int) -> Floats:
    """Unlike linspace, it does not subtract the ends, which could overflow."""
    return low * np.linspace(1, 0, count) + high * np.linspace(0, 1, count)


def model_trace(model: Model, low: float, high: float) -> Trace:
    x = evenly(low, high, 2 if model.is_straight else _CURVE_POINTS)
    return Trace(x, model.predict(x))


def curve_pvalue(pair: PairAnalysis) -> float:
    """Return the F test of the pair's curve against a flat line. Units weaken it as they widen the slope's interval."""
    model = pair.model
    assert model is not None
    moments = model.scatter.moments
    design_effect = max(pair.inference.widening, 1) ** 2 if pair.observations.cluster else 1
    return f_tail((moments.syy - model.sse) / design_effect, moments.df + 1 - model.df, model.sse, model.df)


def _usual_range(pair: PairAnalysis, beyond: float) -> Floats:
    """Return the range of x without this share of the cases at either end."""
    sample = pair.sample
    some = seeded_rows(len(sample), _ROWS_FOR_A_RANGE)
    weights = None if sample.weights is None else sample.weights[some]
    ends: Floats = np.quantile(sample.x.values[some], [beyond, 1 - beyond], method="inverted_cdf", weights=weights)
    return ends if ends[0] < ends[1] else np.array(pair.source.x_range)


def chances_at_the_ends(pair: PairAnalysis) -> tuple[Floats, Floats]:
    """Return a low and a high x, and the fitted chance of a yes at each."""
    assert pair.model is not None
    ends = _usual_range(pair, 0.05)
    return ends, pair.model.predict(ends)


def turning_points(pair: PairAnalysis) -> tuple[Trace, list[int]]:
    """Return the curve over the usual range of x, and the indexes of its ends and of the turns that matter."""
    assert pair.model is not None
    low, high = _usual_range(pair, 0.01)
    x = evenly(low, high, _CURVE_POINTS)
    y = pair.model.predict(x)
    turns = [0, *(np.flatnonzero(np.diff(np.sign(np.diff(y)))) + 1).tolist(), len(y) - 1]
    slight = _SLIGHT_TURN / 2 if pair.model.r2 > _CLOSE_FIT else _SLIGHT_TURN
    while len(turns) > 2:
        moves = np.abs(np.diff(y[turns]))
        least = int(moves.argmin())
        if moves[least] > slight * np.ptp(y):
            break
        # A slight move in the middle goes with both its turns, and one at an end with its inner turn.
        del turns[max(least, 1) : min(least + 2, len(turns) - 1)]
    ends_are_extremes = abs(y[-1] - y[0]) > (1 - _SLIGHT_TURN) * np.ptp(y)
    are_wiggles = (
        ends_are_extremes and len(turns) > 3 and pair.coefficient("spearman").value ** 2 > _ONE_WAY * pair.model.r2
    )
    return Trace(x, y), [0, len(y) - 1] if are_wiggles else turns


def binned_shares(pair: PairAnalysis) -> Calibration:
    """Of a yes-or-no outcome, among rows with a similar x."""
    sample = pair.sample
    return Calibration.of(sample.x.values, sample.y.values, sample.weights, sample.counts is not None)


def trace_of(other: PairAnalysis | None, pair: PairAnalysis, model: Model | None = None) -> Trace:
    """The model of `other`, or another that was fitted to its rows, as drawn across the plot of `pair`."""
    model = model or (other.model if other else None)
    if other is None or model is None or not len(other.sample):
        return NO_TRACE
    x_shift = float(other.sample.x.origin - pair.sample.x.origin)
    y_shift = float(other.sample.y.origin - pair.sample.y.origin)
    is_group = other.group != pair.group
    if is_group and pair.observations.controls:
        # A group takes the controls out by its own fit, which centres it. In the plot its points lie elsewhere.
        x_shift, y_shift = (
            float(np.average(column.values[other.sample.rows], weights=other.sample.weights))
            for column in pair.sample.drawable
        )
    if is_group or not len(pair.sample):
        low, high = other.rows_at_hand.x_range
    else:
        low, high = (end - x_shift for end in pair.rows_at_hand.x_range)
    trace = model_trace(model, low, high)
    return Trace(trace.x + x_shift, trace.y + y_shift)


def means_at_few_values(pair: PairAnalysis) -> Floats:
    """Return y's mean at each x, if x holds only 1, 2, 3 or the like, and each of these often."""
    sample = pair.sample
    x = sample.x.absolute
    if pair.summary or sample.is_adjusted or sample.x.logged or not np.isin(x[:50], range(_MOST_CODES + 1)).all():
        return _NOTHING
    values, codes, sizes = np.unique(x, return_inverse=True, return_counts=True)
    are_codes = len(values) <= _MOST_CODES and (np.diff(values) == 1).all() and sizes.min() >= _ROWS_A_CODE
    return np.bincount(codes, sample.y.values) / sizes if are_codes else _NOTHING


def residuals_by_group(pair: PairAnalysis) -> Floats:
    """Return what each used row leaves of its own group's model. A group without one leaves nothing."""
    left = np.zeros(len(pair.observations))
    for group in pair.groups.values():
        if group.model:
            left[group.sample.rows] = group.model.residuals(group.sample.x.values, group.sample.y.values)
    return left[pair.sample.rows]


def mean_half_widths(pair: PairAnalysis, model: Model, x: Floats) -> Floats:
    """The line's band is the robust one where its slope's interval is."""
    if pair.is_plain_line and pair.inference.is_robust and abs(pair.source.moments.r) <= ALMOST_ONE:
        return pair.inference.robust_band(x)
    # A curve has no robust band of its own, so units widen it as they widen the line's slope.
    return model.half_widths(x, pair.confidence)[0] * (pair.inference.widening if pair.observations.cluster else 1)


def band(pair: PairAnalysis) -> Trace:
    """The outline of the confidence band: along its top, and back along its bottom."""
    if pair.model is None or pair.n < 3 or not len(pair.sample):
        return NO_TRACE
    x = evenly(*pair.rows_at_hand.x_range, _BAND_POINTS if pair.model.is_straight else _CURVE_POINTS)
    with np.errstate(invalid="ignore", over="ignore"):
        bottom, top = pair.model.around(x, mean_half_widths(pair, pair.model, x))
    outline = np.concatenate([top, bottom[::-1]])
    return Trace(np.concatenate([x, x[::-1]]), outline) if np.isfinite(outline).all() else NO_TRACE


def group_means(pair: PairAnalysis) -> tuple[Ints, Trace, float]:
    """For `within`: the groups' codes, their means before anything is held fixed, and the r of those means."""
    sample = pair.sample
    assert sample.observations.within is not None
    codes = sample.of_used_rows(sample.observations.within.codes)
    weights = np.ones(len(sample)) if sample.weights is None else sample.weights
    sizes = np.bincount(codes, weights)
    present = np.flatnonzero(sizes)
    x, y = (np.bincount(codes, weights * column.values)[present] / sizes[present] for column in sample.uncontrolled)
    return present, Trace(x, y), moments_of(x, y).r


def excluded_rows(pair: PairAnalysis) -> Rows:
    """Those that have a place in the plot."""
    sample = pair.sample
    numbers = np.array(sample.excluded, dtype=int)
    numbers = numbers[sample.usable[numbers] & np.isfinite(sample.drawable[0].values[numbers])]
    x, y = (kept.measure(whole.take(numbers)) for kept, whole in zip(sample.columns, sample.drawable))
    return Rows(numbers, x, y)


def residuals(pair: PairAnalysis, model: Model) -> tuple[Floats, Rows]:
    """Of the rows that are used, and of the excluded ones."""
    excluded = excluded_rows(pair)
    of_excluded = Rows(excluded.numbers, excluded.x, model.residuals(excluded.x, excluded.y))
    return model.residuals(pair.sample.x.values, pair.sample.y.values), of_excluded


def ranks(pair: PairAnalysis) -> tuple[Trace, Trace]:
    """Each row's two ranks, and the least-squares line through them."""
    keys = pair.rows_at_hand.pair
    adjusted = pair.rows_at_hand.adjusted
    if adjusted:  # doubled and centred, in units of weight
        scale = pair.n / adjusted.moments.n / 2
        middle = 0 if pair.observations.controls else (pair.n + 1) / 2
        x, y = (middle + scale * values for values in adjusted.ranks)
    else:
        x, y = average_ranks(keys.x_keys), average_ranks(keys.y_keys)
    moments = moments_of(x, y, pair.sample.weights)
    if not moments.sxx > 0:
        return Trace(x, y), NO_TRACE
    ends = np.array([x.min(), x.max()])
    return Trace(x, y), Trace(ends, line.fitted(moments, ends))


def variation(pair: PairAnalysis, indexes: Ints) -> tuple[Floats, float]:
    """What R² compares some rows with: the line's height at each, and the mean."""
    moments = pair.source.moments
    return line.fitted(moments, pair.sample.x.values[indexes]), moments.y.mean


def height_at(pair: PairAnalysis, model: Model, x: float) -> float:
    """From zero, rather than from y's origin."""
    return float(pair.sample.y.origin) + float(model.predict(np.array([x]))[0])
