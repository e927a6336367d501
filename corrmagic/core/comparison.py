"""Whether independent groups differ in their slopes or their correlations."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import Coefficient
from corrmagic.core.distributions import chi2_tail, f_tail, normal_two_sided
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
    slopes = np.array([moments.gradient for moments in lined]) * y_scales / x_scales
    left = float(np.array([moments.sse for moments in lined]) @ y_scales**2)
    removed = float(sxx @ (slopes - np.average(slopes, weights=sxx)) ** 2)
    return f_tail(removed, len(lined) - 1, left, df)


def _fisher(coefficient: Coefficient, moments: Moments) -> tuple[float, float]:
    """Fisher's z and its precision; NaN where the group has too few rows, or an exact line."""
    if not (abs(coefficient.value) < 1 and moments.df > 1):
        return math.nan, math.nan
    return math.atanh(coefficient.value), moments.df - 1


def one_correlation_pvalue(pearsons: Sequence[Coefficient], groups: Sequence[Moments]) -> float:
    """The χ² test on Fisher's z."""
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
        below = math.hypot(second.value - second.ci[0], first.ci[1] - first.value)
        above = math.hypot(second.ci[1] - second.value, first.value - first.ci[0])
        pvalue = normal_two_sided((z2 - z1) / math.sqrt(1 / precision1 + 1 / precision2))
        rows.append((difference, difference - below, difference + above, pvalue))
    columns = dict(zip(("difference", "ci_low", "ci_high", "pvalue"), np.array(rows).reshape(-1, 4).T))
    return columns | {"adjusted": holm(columns["pvalue"])}
