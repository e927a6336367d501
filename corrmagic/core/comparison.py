"""Whether slopes or correlations differ: between independent groups, or between two columns of the same rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import Coefficient, Interval, fisher_interval
from corrmagic.core.distributions import chi2_tail, f_tail, normal_two_sided, t_two_sided
from corrmagic.core.moments import Moments
from corrmagic.core.multiplicity import holm


def one_slope_pvalue(groups: Sequence[Moments]) -> float:
    """The F test of parallel lines against a line for each group."""
    lined = [moments for moments in groups if moments.sxx > 0]
    df = sum(moments.df for moments in lined)
    if len(lined) < 2 or df <= 0:
        return math.nan
    x_unit = max(moments.x.unit for moments in lined)
    y_unit = max(moments.y.unit for moments in lined)
    x_scales = np.array([moments.x.unit / x_unit for moments in lined])
    y_scales = np.array([moments.y.unit / y_unit for moments in lined])
    sxx = np.array([moments.sxx for moments in lined]) * x_scales**2
    slopes = np.array([moments.slope for moments in lined]) * y_scales / x_scales
    left = float(np.array([moments.sse for moments in lined]) @ y_scales**2)
    removed = float(sxx @ (slopes - np.average(slopes, weights=sxx)) ** 2)
    total = float(np.array([moments.syy for moments in lined]) @ y_scales**2)
    return f_tail(beyond_rounding(removed, total), len(lined) - 1, left, df)


def beyond_rounding(removed: float, total: float) -> float:
    """The sum of squares that was removed, or 0 if it is only rounding, as between groups on one exact line."""
    return removed if removed > 1e-20 * total else 0.0


def _fisher(coefficient: Coefficient, moments: Moments) -> tuple[float, float]:
    """Fisher's z and its precision; NaN where the group has too few rows, or an exact line."""
    if not (abs(coefficient.value) < 1 and moments.df > 1):
        return math.nan, math.nan
    return math.atanh(coefficient.value), moments.df - 1


def one_correlation_pvalue(pearsons: Sequence[Coefficient], groups: Sequence[Moments]) -> float:
    """The p-value of the χ² test that the groups' Fisher's z are equal."""
    usable = [found for found in map(_fisher, pearsons, groups) if not math.isnan(found[0])]
    if len(usable) < 2:
        return math.nan
    z, precision = np.array(usable).T
    return chi2_tail(float(precision @ (z - np.average(z, weights=precision)) ** 2), len(usable) - 1)


def pairwise_differences(pearsons: Sequence[Coefficient], groups: Sequence[Moments]) -> dict[str, Floats]:
    """For each pair of groups in order, the second's r less the first's. The interval is Zou's (2007)."""
    fishers = list(map(_fisher, pearsons, groups))
    rows = []
    for (first, (z1, precision1)), (second, (z2, precision2)) in combinations(zip(pearsons, fishers), 2):
        difference = second.value - first.value
        (first_low, first_high), (second_low, second_high) = first.textbook.ci, second.textbook.ci
        below = math.hypot(second.value - second_low, first_high - first.value)
        above = math.hypot(second_high - second.value, first.value - first_low)
        pvalue = normal_two_sided((z2 - z1) / math.sqrt(1 / precision1 + 1 / precision2))
        rows.append((difference, difference - below, difference + above, pvalue))
    columns = dict(zip(("difference", "ci_low", "ci_high", "pvalue"), np.array(rows).reshape(-1, 4).T))
    return columns | {"adjusted": holm(columns["pvalue"])}


@dataclass(frozen=True)
class Difference:
    """How two columns' correlations with a third differ.

    Attributes
    ----------
    value : float
        The second's r less the first's.
    ci : tuple of float
        Zou's (2007) confidence interval.
    pvalue : float
        Two-sided, from Williams' t.
    n : int
        The number of rows that have all three columns.
    """

    value: float = math.nan
    ci: Interval = (math.nan, math.nan)
    pvalue: float = math.nan
    n: int = 0


def overlapping_difference(first: float, second: float, between: float, n: float, confidence: float) -> Difference:
    """The gap between two columns' correlations with y, where `between` is their correlation with each other."""
    difference = second - first
    if not (n > 3 and max(abs(first), abs(second)) < 1 and abs(between) < 1):
        return Difference(difference)
    determinant = max(1 - first**2 - second**2 - between**2 + 2 * first * second * between, 0)
    spread = 2 * determinant * (n - 1) / (n - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    t = difference * math.sqrt((n - 1) * (1 + between) / spread) if spread else math.inf
    # How closely the two estimates move together.
    covariance = (between - first * second / 2) * (1 - first**2 - second**2 - between**2) + between**3
    together = covariance / ((1 - first**2) * (1 - second**2))
    first_low, first_high = fisher_interval(first, 1, n - 3, confidence)
    second_low, second_high = fisher_interval(second, 1, n - 3, confidence)

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * together * one * other, 0))

    below = combined(second - second_low, first_high - first)
    above = combined(second_high - second, first - first_low)
    return Difference(difference, (difference - below, difference + above), t_two_sided(t, n - 3))
