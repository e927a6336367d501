"""A mean over queries, with Student's interval and test."""

import math
from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.distributions import t_critical, t_two_sided

_NO_INTERVAL = (math.nan, math.nan)
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Mean:
    value: float = math.nan
    ci: tuple[float, float] = _NO_INTERVAL
    pvalue: float = math.nan  # against zero
    n: int = 0

    def within(self, lowest: float) -> "Mean":
        """Return the gain with its interval cut to a measure's range, which ends at 1."""
        return replace(self, ci=(max(self.ci[0], lowest), min(self.ci[1], 1)))


def mean_of(values: Floats, confidence: float, weights: Floats | None = None) -> Mean:
    """Give the mean of the values that are defined.

    Weights are fixed, as traffic is. They get the HC2 error and Kish's effective size, which are Student's own
    where they are equal.
    """
    weights = np.ones(len(values)) if weights is None else weights
    counts = ~np.isnan(values) & (weights > 0)
    values, shares = values[counts], weights[counts] / (weights[counts].sum() or 1)
    n = len(values)
    if n < 2:
        return Mean(float(values[0]) if n else math.nan, n=n)

    mean = _average(values, weights[counts])
    if np.ptp(values) <= _ROUNDING:  # there is no t, but the sign test still holds
        return Mean(mean, (mean, mean), 2.0 ** (1 - n) if mean else 1.0, n)
    error = math.sqrt(np.sum((shares * (values - mean)) ** 2 / np.maximum(1 - shares, _ROUNDING)))
    df = max(effective_size(shares) - 1, 1)
    half_width = t_critical(df, confidence) * error
    return Mean(mean, (mean - half_width, mean + half_width), t_two_sided(mean / error, df), n)


def _average(values: Floats, weights: Floats | None) -> float:
    return float(values.mean() if weights is None else (values * weights).sum() / weights.sum())


def effective_size(weights: Floats) -> float:
    """Kish's: so many equal weights would give as sure a mean."""
    return float(1 / np.sum((weights / weights.sum()) ** 2))


def effective_sizes(codes: Ints, weights: Floats, levels: int = 0) -> Floats:
    """The same for each level. Its share of all the weight says nothing of that."""
    squares = np.bincount(codes, weights * weights, levels)
    sizes: Floats = np.bincount(codes, weights, levels) ** 2 / np.where(squares > 0, squares, 1)
    return sizes


@dataclass(frozen=True, eq=False)
class Gain:
    """A gain compares run b with run a in one measure, query by query."""

    a: float  # the two means
    b: float
    by_query: Floats
    mean: Mean

    @classmethod
    def between(cls, a: Floats, b: Floats, confidence: float, weights: Floats | None = None) -> "Gain":
        gains = np.round(b - a, 12)  # so that the order of summing cannot turn a draw into a win
        mean = mean_of(gains, confidence, weights)
        has_no_spread = mean.ci[0] == mean.ci[1] != 0
        if has_no_spread and mean.pvalue > 1 - confidence:  # a few equal gains prove nothing
            mean = replace(mean, ci=_NO_INTERVAL)
        return cls(_average(a, weights), _average(b, weights), gains, mean)

    @property
    def test(self) -> str:
        is_constant = np.ptp(self.by_query) <= _ROUNDING
        return "the sign test, as every query gains the same" if is_constant else "the paired t-test"

    @property
    def wins(self) -> int:
        return int(np.count_nonzero(self.by_query > 0))

    @property
    def losses(self) -> int:
        return int(np.count_nonzero(self.by_query < 0))

    @property
    def draws(self) -> int:
        return len(self.by_query) - self.wins - self.losses

    @property
    def numbers(self) -> dict[str, float]:
        low, high = self.mean.ci
        return {"gain": self.mean.value, "ci_low": low, "ci_high": high, "pvalue": self.mean.pvalue}
