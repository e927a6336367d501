"""Pearson, Spearman and Kendall, each with its p-value and interval."""

import math
from collections.abc import Callable
from dataclasses import InitVar, dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self

from corrmagic.core import significance
from corrmagic.core.concordance import Concordance
from corrmagic.core.distributions import normal_critical
from corrmagic.core.later import Later, known
from corrmagic.core.moments import Moments
from corrmagic.core.ranks import Arrangement

Interval = tuple[float, float]
_NO_INTERVAL = (math.nan, math.nan)


@dataclass(frozen=True)
class Inference:
    """An interval and a p-value that belong together.

    Attributes
    ----------
    ci : tuple of float
        The confidence interval.
    pvalue : float
        Two-sided, against no relation.
    method : str
        How they were found, such as "t", "exact" or "drop or double".
    """

    ci: Interval = _NO_INTERVAL
    pvalue: float = math.nan
    method: str = "undefined"


@dataclass(frozen=True)
class Robust(Inference):
    """An interval and a p-value that do not assume normal data."""

    @classmethod
    def same_as(cls, textbook: Inference) -> Self:
        """Return the textbook's numbers, for a coefficient that has no robust ones of its own."""
        return cls(textbook.ci, textbook.pvalue, textbook.method)


@dataclass(frozen=True, repr=False)
class Coefficient:
    """A coefficient. It also works as a number in `float()`, `round()` and format strings.

    Attributes
    ----------
    name : str
        Its symbol in letters, such as "r", "rho" or "tau".
    value : float
        NaN where it is undefined.
    ci, pvalue, method
        The confidence interval and the two-sided p-value that the report shows, and how they were found.
    textbook, robust : Inference
        The same three by the textbook, and without its assumptions, whichever are shown.
    bounds : tuple of float
        The exact value is guaranteed to lie within these. Both equal `value` unless an engine approximated it.
    """

    value: float = math.nan
    textbook: Inference = Inference()
    bounds: Interval = _NO_INTERVAL
    name: str = field(default="", kw_only=True)
    # These cost more than the value, and are often not read. They are no fields, so `asdict` holds only numbers.
    _later: InitVar[tuple[Later[Robust], Later[bool]] | None] = field(default=None, kw_only=True)
    _robust: ClassVar[Later[Robust] | None] = None
    _shows_robust: ClassVar[Later[bool]] = known(False)

    def __post_init__(self, _later: tuple[Later[Robust], Later[bool]] | None) -> None:
        if _later:
            object.__setattr__(self, "_robust", _later[0])
            object.__setattr__(self, "_shows_robust", _later[1])

    def with_robust(self, robust: Callable[[], Robust], is_shown: Callable[[], bool]) -> Self:
        """Return the same coefficient with a robust interval, which is found on first use."""
        return replace(self, _later=(Later(robust), Later(is_shown)))

    @property
    def robust(self) -> Robust:
        return self._robust() if self._robust else Robust.same_as(self.textbook)

    @property
    def _shown(self) -> Inference:
        return self.robust if self._shows_robust() else self.textbook

    @property
    def ci(self) -> Interval:
        return self._shown.ci

    @property
    def pvalue(self) -> float:
        return self._shown.pvalue

    @property
    def method(self) -> str:
        return self._shown.method

    def __repr__(self) -> str:
        numbers = f"value={self.value!r}, pvalue={self.pvalue!r}, ci={self.ci!r}, method={self.method!r}"
        return f"{type(self).__name__}({numbers})"

    def __float__(self) -> float:
        return self.value

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)


@dataclass(frozen=True, repr=False)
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
    """What the coefficients are computed from. Unless the rows stay in an engine, it also has them as `x` and `y`."""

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
    """What a coefficient is, and what it can do. Where it cannot, it is undefined or not shown."""

    name: str
    symbol: str
    letters: str  # the symbol, spelt out
    compute: Callable[[Statistics, float], Coefficient] | None  # at a level of confidence; None for those of categories
    title: str = ""  # if it is not its name
    needs_numbers: bool = False  # which ordered categories lack
    takes_controls: bool = False
    takes_weights: bool = False
    works_on_summaries: bool = False  # it reads no more than `Statistics` promises, so an engine can give it
    z_variance: float = 1.0  # the textbook's, times the number of rows
    too_narrow: float = 1.4  # the textbook's interval is, if the robust one is so many times as wide

    @property
    def label(self) -> str:
        return f"{self.title or self.name.title()} {self.symbol}"

    def of(self, statistics: Statistics, confidence: float) -> Coefficient:
        return self.compute(statistics, confidence) if self.compute else Coefficient()


def widened(ci: Interval, value: float, bounds: Interval) -> Interval:
    """So that it also allows for where the exact value may lie."""
    if bounds[0] == bounds[1]:
        return ci
    return max(ci[0] + bounds[0] - value, -1.0), min(ci[1] + bounds[1] - value, 1.0)


def approximated(coefficient: Coefficient, bounds: Interval) -> Coefficient:
    textbook = replace(coefficient.textbook, ci=widened(coefficient.textbook.ci, coefficient.value, bounds))
    return replace(coefficient, bounds=bounds, textbook=textbook)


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
    return Coefficient(r, Inference(fisher_interval(r, 1, moments.df - 1, confidence), pvalue, "t"), (r, r))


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
    return Coefficient(rho, Inference(ci, pvalue, method), (rho, rho))


def kendall(statistics: Statistics, confidence: float) -> Kendall:
    counts = statistics.concordance
    if counts is None or math.isnan(tau := counts.tau_b):
        return Kendall()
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
    z_variance = 0.437 * significance.kendall_tie_factor(counts)  # Fieller, Hartley and Pearson (1957) had no ties
    ci = fisher_interval(tau, z_variance, counts.n - 4, confidence)
    tau_a = (counts.concordant - counts.discordant) / counts.pairs
    return Kendall(tau, Inference(ci, pvalue, method), (tau, tau), tau_a, counts.concordant, counts.discordant)


_ANYWHERE: dict[str, Any] = {"takes_weights": True, "works_on_summaries": True}
_TABLE = (
    CoefficientKind("pearson", "r", "r", pearson, needs_numbers=True, takes_controls=True, too_narrow=1.3, **_ANYWHERE),
    CoefficientKind("spearman", "ρ", "rho", spearman, takes_controls=True, **_ANYWHERE),
    CoefficientKind("kendall", "τ", "tau", kendall, z_variance=0.437, **_ANYWHERE),  # it has no partial form
)
COEFFICIENTS = {kind.name: kind for kind in _TABLE}
