"""Pearson, Spearman and Kendall, each with its p-value and interval."""

import math
from dataclasses import dataclass, replace
from typing import Self

from corrmagic.core import significance
from corrmagic.core.concordance import Concordance
from corrmagic.core.distributions import normal_critical
from corrmagic.core.moments import Moments
from corrmagic.core.ranks import Arrangement

Interval = tuple[float, float]
_NO_INTERVAL = (math.nan, math.nan)


@dataclass(frozen=True)
class Coefficient:
    """A correlation coefficient. `method` names how the two-sided p-value was found."""

    value: float = math.nan
    pvalue: float = math.nan
    ci: Interval = _NO_INTERVAL
    method: str = "undefined"
    bounds: Interval = _NO_INTERVAL  # the exact value is guaranteed to lie within

    def __float__(self) -> float:
        return self.value

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def _within(self, bounds: Interval) -> Self:
        """As an approximation: the interval also allows for where the exact value may lie."""
        low, high = (end + bound - self.value for end, bound in zip(self.ci, bounds))
        return replace(self, bounds=bounds, ci=(max(low, -1.0), min(high, 1.0)))


@dataclass(frozen=True)
class Kendall(Coefficient):
    """Its value is tau-b."""

    tau_a: float = math.nan
    concordant: int = 0
    discordant: int = 0


def _fisher_interval(value: float, variance_factor: float, df: int, confidence: float) -> Interval:
    if df <= 0:
        return _NO_INTERVAL
    if abs(value) == 1:
        return value, value
    z, reach = math.atanh(value), normal_critical(confidence) * math.sqrt(variance_factor / df)
    return math.tanh(z - reach), math.tanh(z + reach)


def pearson(m: Moments, confidence: float) -> Coefficient:
    if math.isnan(r := m.r):
        return Coefficient()
    p = significance.t_test(m.ssr, m.sse, m.n)
    return Coefficient(r, p, _fisher_interval(r, 1, m.n - 3, confidence), "t", (r, r))


def spearman(c: Concordance, confidence: float, small: Arrangement | None) -> Coefficient:
    """`small` is the sample itself, when it is small enough to permute."""
    if math.isnan(rho := c.rho):
        return Coefficient()
    if small:
        p, method = significance.spearman_by_permutation(small.x_ranks, small.y_ranks), "exact"
    else:
        p, method = significance.t_test(rho * rho, (1 - rho) * (1 + rho), c.n), "t"
    ci = _fisher_interval(rho, 1 + rho * rho / 2, c.n - 3, confidence)  # Bonett and Wright (2000)
    return Coefficient(rho, p, ci, method, (rho, rho))


def kendall(c: Concordance, confidence: float, small: Arrangement | None) -> Kendall:
    if math.isnan(tau := c.tau_b):
        return Kendall()
    if small:
        p, method = significance.kendall_by_permutation(small.x_ranks, small.y_ranks), "exact"
    elif c.n < significance.KENDALL_EXACT_BELOW and c.x_ties.pairs == c.y_ties.pairs == 0:
        p, method = significance.kendall_exact(c), "exact"
    else:
        p, method = significance.kendall_normal(c), "normal"
    ci = _fisher_interval(tau, 0.437, c.n - 4, confidence)  # Fieller, Hartley and Pearson (1957)
    tau_a = (c.concordant - c.discordant) / c.pairs
    return Kendall(tau, p, ci, method, (tau, tau), tau_a, c.concordant, c.discordant)
