"""`serial`: rows that are like their neighbours, as in a series or in repeated measures."""

import math
from dataclasses import replace

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, Remedy
from corrmagic.checks.pair.neighbours import (
    LEAST_AUTOCORRELATION,
    MOST_NEIGHBOURS,
    Neighbours,
    autocorrelation,
    changes,
    is_sorted,
    is_sorted_in_blocks,
)
from corrmagic.core.arrays import Floats
from corrmagic.core.models.line import residuals
from corrmagic.core.moments import moments_of
from corrmagic.core.significance import t_test
from corrmagic.core.splines import best_curve
from corrmagic.finding import Finding
from corrmagic.spec.language import spell

_WANDERS = 0.8  # the autocorrelation of a column that drifts
_STILL_CLEAR = 0.001  # far below 0.05, as the rows' worth is a rough guess


def serial(evidence: Evidence, known_groups: set[str]) -> Finding | None:
    """Groups that are shown or warned of already are no news, so neither are the alike neighbours that they make."""
    sample = evidence.sample
    neighbours = Neighbours.in_order_of(sample)
    if neighbours is None or evidence.y.is_scale:
        return None
    x = evidence.x.scaling(sample.x.values[neighbours.places])
    if not autocorrelation(x) > LEAST_AUTOCORRELATION:  # then the textbook's intervals hold, whatever y does
        return None
    if evidence.is_exact_line:
        return None
    y = evidence.y.scaling(sample.y.values[neighbours.places])
    # Sorting by y puts similar residuals next to each other, and so does sorting by y within equal x.
    is_just_sorted = is_sorted(sample.y.values) or (evidence.x.step and _sorted_within_ties(x, y))
    if is_just_sorted and not (sample.is_series or neighbours.time_column):
        return None
    curve = best_curve(x, y)  # where neighbours are alike in x, a bend looks like memory
    left = curve.residuals if curve and curve.gain > 0.1 else residuals(moments_of(x, y), x, y)
    if is_sorted_in_blocks(left) and not (sample.is_series or neighbours.time_column):
        return None
    memory = autocorrelation(left)
    shares_a_trend = _shared_trend(neighbours.places.astype(float), x, y)
    if not (memory > neighbours.beyond_chance or shares_a_trend):
        return None
    group = None if sample.is_series or neighbours.time_column else neighbours.grouping_column(left)
    if group in known_groups:
        return None
    both_drift = shares_a_trend or min(autocorrelation(x), autocorrelation(y)) > _WANDERS
    is_unordered_panel = sample.observations.within and not sample.is_series
    can_differ = not (sample.spec["changes"] or group or is_unordered_panel or is_sorted(sample.x.values))
    r_of_changes = moments_of(changes(x), changes(y)).r
    shift = abs(evidence.r) - abs(r_of_changes)
    if both_drift and can_differ and shift > 0.15:
        return _about_drift(evidence, neighbours, r_of_changes)
    if not memory > neighbours.beyond_chance:
        return None
    finding = _about_neighbours(neighbours, memory, group)
    matters = _may_overturn(evidence.r, len(sample), memory * autocorrelation(x))
    return finding if matters else replace(finding, level="note")


def _may_overturn(r: float, n: int, similarity: float) -> bool:
    """Whether a clear relation would be in doubt with only as many rows as these are worth (Bartlett, 1935)."""
    worth = max(n * (1 - similarity) / (1 + similarity), 3)
    return t_test(r**2, 1 - r**2, n) < 0.05 and t_test(r**2, 1 - r**2, worth) > _STILL_CLEAR


def _about_drift(evidence: Evidence, neighbours: Neighbours, r_of_changes: float) -> Finding:
    about = "about " if len(evidence.sample) > MOST_NEIGHBOURS else ""
    contrast = f"r = {about}{wording.signed(r_of_changes)}, not {wording.signed(evidence.r)}"
    if evidence.sample.is_series or neighbours.time_column:
        message = "Both columns drift over time, and any two trends correlate. Compare the changes"
    else:
        message = (
            "Neighbouring rows are alike in both columns, so the intervals and p-values are too confident. "
            "If the rows are in the order of time, compare the changes"
        )
    is_in_time = evidence.sample.is_series or neighbours.time_column
    advice = (
        "Both columns drift over time: compare the changes."
        if is_in_time
        else "If the rows are in the order of time, compare the changes."
    )
    return Finding("serial", "warning", f"{message}: they have {contrast}.", remedy={"changes": True}, advice=advice)


def _about_neighbours(neighbours: Neighbours, memory: float, group: str | None) -> Finding:
    sample = neighbours.sample
    alike = f"Neighbouring rows are alike (the residuals' autocorrelation is {wording.signed(memory)})"
    if sample.is_series or sample.independent_groups is not None:
        return Finding("serial", "note", f"{alike}. The robust intervals and p-values allow for that.")
    message = f"{alike}, so the intervals and p-values are too confident."
    remedy: Remedy = {}
    if neighbours.time_column:
        message += f" With {spell('time', neighbours.time_column)}, the robust ones allow for that."
        remedy = {"time": neighbours.time_column}
    elif group:
        message += f" They come in groups by {group}: look within it."
        remedy = {"within": group}
    elif sample.observations.within:
        message += f" If the rows follow each other in time, name that column with {spell('time')}."
    return Finding("serial", "warning", message, remedy=remedy)


def _sorted_within_ties(x: Floats, y: Floats) -> bool:
    tied = changes(y)[changes(x) == 0]
    return len(tied) > 4 and bool((tied >= 0).all() or (tied <= 0).all())


def _shared_trend(time: Floats, x: Floats, y: Floats) -> bool:
    """Whether the correlation goes once each column's straight trend along the rows is taken out."""
    x_trend = moments_of(time, x)
    y_trend = moments_of(time, y)
    line = moments_of(x, y)
    if not (min(abs(x_trend.r), abs(y_trend.r)) > 0.5 and abs(line.r) > 0.3):
        return False
    detrended = moments_of(residuals(x_trend, time, x), residuals(y_trend, time, y)).r
    # Unless time says something about y that x does not, the rows are merely in x's order.
    adds = moments_of(residuals(moments_of(x, time), x, time), residuals(line, x, y)).r
    return abs(detrended) < abs(line.r) / 3 and abs(adds) > max(0.2, 3.3 / math.sqrt(len(x) / 2))
