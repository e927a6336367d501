"""Pearson, Spearman and Kendall, each with its p-value and interval."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from corrmagic.core import significance
from corrmagic.core.concordance import Concordance
from corrmagic.core.distributions import normal_critical
from corrmagic.core.moments import Moments
from corrmagic.core.ranks import Arrangement

Interval = tuple[float, float]
_NO_INTERVAL = (math.nan, math.nan)


@dataclass(frozen=True)
class Robust:
    """An interval and a p-value that do not assume normal data.

    Attributes
    ----------
    ci : tuple of float
        The confidence interval.
    pvalue : float
        Two-sided, against no correlation.
    method : str
        How they were found, such as "jackknife" or "jackknife over groups".
    """

    ci: Interval = _NO_INTERVAL
    pvalue: float = math.nan
    method: str = "undefined"


@dataclass(frozen=True)
class Coefficient:
    """A correlation coefficient. It also works as a number in `float()`, `round()` and format strings.

    Attributes
    ----------
    value : float
        From −1 to 1, or NaN where it is undefined.
    pvalue : float
        Two-sided, against no correlation.
    ci : tuple of float
        The textbook's confidence interval.
    method : str
        How the p-value was found: "t", "normal" or "exact".
    bounds : tuple of float
        The exact value is guaranteed to lie within these. Both equal `value` unless an engine approximated it.
    robust : Robust
        An interval and a p-value that hold without normal data. They are computed on first use.
    """

    value: float = math.nan
    pvalue: float = math.nan
    ci: Interval = _NO_INTERVAL
    method: str = "undefined"
    bounds: Interval = _NO_INTERVAL

    @cached_property
    def robust(self) -> Robust:
        """An interval and a p-value that hold without normal data, and allow for time, groups and weights."""
        find_robust: Callable[[], Robust] = vars(self).pop("_find_robust", Robust)
        return find_robust()

    def __getstate__(self) -> dict[str, Any]:
        """With the robust interval itself, in place of all the rows that it would be found from."""
        return {"robust": self.robust} | vars(self)

    def __float__(self) -> float:
        return self.value

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)


@dataclass(frozen=True)
class Kendall(Coefficient):
    """Kendall's coefficient, whose `value` is tau-b. It has the attributes of any `Coefficient`, and three more.

    Attributes
    ----------
    tau_a : float
        The variant that makes no allowance for ties.
    concordant, discordant : int
        The pairs of rows that x and y order alike, and those that they order differently. With weights, their weight.
    """

    tau_a: float = math.nan
    concordant: float = 0
    discordant: float = 0


class Statistics(Protocol):
    """What the coefficients are computed from."""

    @property
    def moments(self) -> Moments: ...

    @property
    def size(self) -> float:
        """The number of rows that the textbook's formulas go by: Kish's with weights, and less any controls."""

    @property
    def rho(self) -> float: ...

    @property
    def concordance(self) -> Concordance | None: ...

    @property
    def permutable(self) -> Arrangement | None:
        """The sample itself, when it is small enough for an exact test."""


@dataclass(frozen=True)
class CoefficientKind:
    name: str
    symbol: str
    compute: Callable[[Statistics, float], Coefficient]  # at a level of confidence
    needs_distances: bool = False  # which ordered categories lack

    @property
    def label(self) -> str:
        return f"{self.name.title()} {self.symbol}"


def with_robust(coefficient: Coefficient, find_robust: Callable[[], Robust]) -> Coefficient:
    """Tells a coefficient where to get its robust interval. That costs more than the value, and is often not read."""
    vars(coefficient)["_find_robust"] = find_robust
    return coefficient


def approximated(coefficient: Coefficient, bounds: Interval) -> Coefficient:
    """With an interval that also allows for where the exact value may lie."""
    low, high = (end + bound - coefficient.value for end, bound in zip(coefficient.ci, bounds))
    return replace(coefficient, bounds=bounds, ci=(max(low, -1.0), min(high, 1.0)))


def fisher_interval(value: float, variance_factor: float, df: float, confidence: float) -> Interval:
    if df <= 0:
        return _NO_INTERVAL
    if abs(value) == 1:
        return value, value
    z = math.atanh(value)
    half_width = normal_critical(confidence) * math.sqrt(variance_factor / df)
    return math.tanh(z - half_width), math.tanh(z + half_width)


def pearson(statistics: Statistics, confidence: float) -> Coefficient:
    moments = statistics.moments
    r = moments.r
    if math.isnan(r):
        return Coefficient()
    pvalue = significance.t_test(moments.ssr, moments.sse, moments.df + 2)
    return Coefficient(r, pvalue, fisher_interval(r, 1, moments.df - 1, confidence), "t", (r, r))


def spearman(statistics: Statistics, confidence: float) -> Coefficient:
    n = statistics.size
    rho = statistics.rho
    if math.isnan(rho):
        return Coefficient()
    if rows := statistics.permutable:
        method = "exact"
        pvalue = significance.spearman_by_permutation(rows.x_ranks, rows.y_ranks)
    else:
        method = "t"
        pvalue = significance.t_test(rho * rho, (1 - rho) * (1 + rho), n)
    ci = fisher_interval(rho, 1 + rho * rho / 2, n - 3, confidence)  # Bonett and Wright (2000)
    return Coefficient(rho, pvalue, ci, method, (rho, rho))


def kendall(statistics: Statistics, confidence: float) -> Kendall:
    counts = statistics.concordance
    if counts is None or math.isnan(counts.tau_b):
        return Kendall()
    tau = counts.tau_b
    has_ties = counts.x_ties.pairs or counts.y_ties.pairs
    has_weights = not isinstance(counts.n, int)
    if rows := statistics.permutable:
        method = "exact"
        pvalue = significance.kendall_by_permutation(rows.x_ranks, rows.y_ranks, counts.concordant - counts.discordant)
    elif counts.n < significance.KENDALL_EXACT_BELOW and not (has_ties or has_weights):
        method = "exact"
        pvalue = significance.kendall_exact(counts)
    else:
        method = "normal"
        pvalue = significance.kendall_normal(counts)
    ci = fisher_interval(tau, 0.437, counts.n - 4, confidence)  # Fieller, Hartley and Pearson (1957)
    tau_a = (counts.concordant - counts.discordant) / counts.pairs
    return Kendall(tau, pvalue, ci, method, (tau, tau), tau_a, counts.concordant, counts.discordant)


_TABLE = (
    CoefficientKind("pearson", "r", pearson, needs_distances=True),
    CoefficientKind("spearman", "ρ", spearman),
    CoefficientKind("kendall", "τ", kendall),
)
COEFFICIENTS = {kind.name: kind for kind in _TABLE}
