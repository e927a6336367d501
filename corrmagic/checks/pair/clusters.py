"""`clusters`, without a column that names them: two clouds, two levels, or a pile at one value."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, once
from corrmagic.core.arrays import Bools, Floats
from corrmagic.core.concordance import cosine
from corrmagic.core.moments import moments_of, standardised, variance
from corrmagic.core.valleys import deepest_valley
from corrmagic.finding import Finding
from corrmagic.names import shorten

_FEWEST_ROWS = 20
_VALLEY_LEVEL = 0.003
_DISTINCT_LEVELS = 4.7  # in standard deviations; the top and bottom of a ring are 4.1 apart
_DISTINCT_HUMPS = 3.7  # the halves of an even spread are 3.5 apart
_LEFT_BY_A_CURVE = 0.3  # the r of its residuals with the part that a row is in
_PILE = 0.4  # the share of the rows at one value
_PILE_ON_A_SCALE = 0.85
_MOST = 0.6  # a pile this large misleads even if r stays
_MOVES_R = 0.1
_BAND_LEVEL = 0.00005


@once
def two_clouds(evidence: Evidence) -> Finding | None:
    """With a gap between them that makes the correlation, along the main direction of the data or along an axis."""
    if len(evidence) < _FEWEST_ROWS or evidence.x.is_scale or evidence.y.is_scale:
        return None
    across = standardised(evidence.x.unrounded(1))
    up = math.copysign(1, evidence.r) * standardised(evidence.y.unrounded(2))
    upper = _beyond_valley(across + up, _VALLEY_LEVEL)
    # The two ends of a ring, or the two levels of an S-curve, stand apart on one axis only.
    sides = [upper] if upper is not None and _holds_apart(across, upper) and _holds_apart(up, upper) else []
    sides += [side for values in (up, across) if (side := _upper_level(values)) is not None]
    for side in sides:
        within = _r_within(evidence, side)
        if within * abs(within) * np.sign(evidence.r) < evidence.r**2 - 0.25:
            return _two_groups(evidence, side, "The points form two clusters")
    return None


def two_levels(evidence: Evidence) -> Finding | None:
    """y itself has a gap, whatever x is."""
    if len(evidence.y.distinct) < _FEWEST_ROWS:  # few values are levels by design
        return None
    upper = _upper_level(evidence.y.unrounded(2))
    if upper is None:
        return None
    if abs(moments_of(evidence.x.values, upper.astype(float)).r) > 0.5:  # a line through a gap in x
        return None
    return _two_groups(evidence, upper, f"The points lie at two levels of {evidence.y.name}")


def bands(evidence: Evidence) -> Finding | None:
    """A measured column has gaps of its own, and the other column does not explain them."""
    for variable in (evidence.y, evidence.x):
        if variable.step or len(evidence) < _FEWEST_ROWS or abs(evidence.r) > 0.3:
            continue
        upper = _beyond_valley(variable.values, _BAND_LEVEL)
        if upper is not None:
            message = f"The points lie in separate bands of {variable.name}. Find what separates them."
            return Finding("clusters", "warning", message)
    return None


def pile(evidence: Evidence) -> Finding | None:
    """A measured column in which many rows share one value, such as zero or a cap."""
    for variable in (evidence.y, evidence.x):
        values, counts = np.unique(variable.values, return_counts=True)
        top = counts.argmax()
        least = _PILE_ON_A_SCALE if variable.is_scale else _PILE
        if len(values) < 3 or counts[top] < max(least * len(evidence), 3 * np.sort(counts)[-2], 8):
            continue
        others = variable.values != values[top]
        r = moments_of(evidence.x.values[others], evidence.y.values[others]).r
        value = variable.column.spell(variable.column.values[evidence.places[others.argmin()]], 4)
        share = f"{evidence.about}{wording.percent(counts[top] / len(evidence))}"
        if abs(r - evidence.r) < _MOVES_R and counts[top] < _MOST * len(evidence):
            continue
        gist = f"{shorten(variable.column.name, 30)} is {value} in {share} of the rows"
        advice = "Read the pile and the other rows apart"
        if not math.isnan(r):
            advice += f": in the others r is {wording.signed(r)}, against {wording.signed(evidence.r)} overall"
        return Finding("clusters", "warning", f"The points pile up: {gist}. {advice}.", gist=gist, advice=f"{advice}.")
    return None


def far_group(evidence: Evidence) -> Finding:
    """Too many rows lie far from the rest to be called outliers."""
    return _two_groups(evidence, evidence.outliers, "A group of rows lies apart from the rest")


def _two_groups(evidence: Evidence, side: Bools, opening: str) -> Finding:
    smaller = side if 2 * side.sum() < len(evidence) else ~side
    within = _r_within(evidence, side)
    message = f"{opening}, with {evidence.about}{wording.percent(smaller.mean())} of the rows in the smaller part"
    if not math.isnan(within):
        message += f": r is {wording.signed(within)} inside the parts, and {wording.signed(evidence.r)} overall"
    message += ". Find what separates them, and read them apart."
    rows = tuple(sorted(evidence.rows[smaller].tolist()))
    return Finding("clusters", "warning", message, rows)


def _r_within(evidence: Evidence, side: Bools) -> float:
    x, y = (v - np.where(side, v[side].mean(), v[~side].mean()) for v in (evidence.x.values, evidence.y.values))
    return cosine(float(x @ y), float(x @ x), float(y @ y))


def are_apart_in_x(evidence: Evidence, clouds: Finding) -> bool:
    return _holds_apart(evidence.x.values, np.isin(evidence.rows, clouds.rows))


def are_apart_from_the_curve(evidence: Evidence, clouds: Finding) -> bool:
    """Whether y jumps, with no row on the way, or one part still lies above the curve and the other below it."""
    if _beyond_gap(evidence.y.values) is not None:
        return True
    left = evidence.curve.residuals if evidence.curve and not evidence.model else evidence.residuals
    side = np.isin(evidence.rows, clouds.rows).astype(float)
    return abs(moments_of(side, left).r) > _LEFT_BY_A_CURVE


def _beyond_valley(values: Floats, level: float) -> Bools | None:
    valley = deepest_valley(values, level)
    return None if valley is None else values > valley


def _upper_level(values: Floats) -> Bools | None:
    """The rows above a gap, if the values come at two distinct levels."""
    upper = _beyond_valley(values, _VALLEY_LEVEL / 10)
    if upper is None:
        upper = _beyond_gap(values)
    return upper if upper is not None and _holds_apart(values, upper, _DISTINCT_LEVELS) else None


def _beyond_gap(values: Floats) -> Bools | None:
    """An empty stretch that is too wide for chance, with at least a fifth of the rows on each side."""
    n = len(values)
    ordered = np.sort(values)
    fifth = n // 5
    gaps = np.diff(ordered[fifth : n - fifth])
    share = gaps.max() / (ordered[-2] - ordered[1]) if gaps.any() else 0.0
    if share < 0.2 or len(gaps) * (1 - min(share, 1)) ** (n - 3) > _VALLEY_LEVEL:  # as if evenly spread
        return None
    beyond: Bools = values > ordered[fifth + gaps.argmax()]
    return beyond


def _holds_apart(values: Floats, upper: Bools, least: float = _DISTINCT_HUMPS) -> bool:
    """Whether the two means are `least` of their own standard deviations apart, beyond chance."""
    high = values[upper]
    low = values[~upper]
    spread = (math.sqrt(variance(high)) + math.sqrt(variance(low))) / 2
    return bool(abs(high.mean() - low.mean()) > (least + 5 / math.sqrt(len(values))) * spread)
