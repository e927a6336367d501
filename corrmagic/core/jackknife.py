"""Intervals from how far a number moves when each row, or each group of rows, is left out in turn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Floats, Ints, blocks, dot
from corrmagic.core.distributions import t_critical, t_two_sided
from corrmagic.core.moments import Moments

Interval = tuple[float, float]


@dataclass(frozen=True)
class Uncertainty:
    """The variance of an estimate, and the degrees of freedom of that variance."""

    variance: float = math.nan
    df: float = math.nan

    def half_width(self, confidence: float) -> float:
        return t_critical(self.df, confidence) * math.sqrt(self.variance)

    def pvalue(self, estimate: float) -> float:
        if self.variance == 0:
            return float(estimate == 0)
        return t_two_sided(estimate / math.sqrt(self.variance), self.df)

    def scaled(self, factor: float, most_df: float = math.inf) -> "Uncertainty":
        return replace(self, variance=self.variance * factor, df=min(self.df, most_df))


class Changes:
    """Sums up the changes that leaving units out makes to an estimate. They may arrive in blocks."""

    def __init__(self) -> None:
        self._count = 0
        self._sum = 0.0
        self._squares = 0.0
        self._fourths = 0.0

    def add(self, changes: Floats, drawn_with: Floats | None = None) -> "Changes":
        """`drawn_with` is each unit's chance of being here, if the units are a sample of more."""
        squares = changes * changes
        if drawn_with is not None:
            # A sampled unit stands for 1/chance others, each of which would change the estimate chance times as much.
            squares = squares * drawn_with
        self._count += len(changes)
        self._sum += float(changes.sum()) if drawn_with is None else 0.0
        self._squares += float(squares.sum())
        self._fourths += dot(squares, squares)
        return self

    def uncertainty(self) -> Uncertainty:
        """Where a few units carry the variance, it is itself uncertain, and so gets few degrees of freedom."""
        n = self._count
        if not math.isfinite(self._fourths):  # without some unit there is no estimate at all
            return Uncertainty(math.inf, 2)
        variance = max((n - 1) / n * (self._squares - self._sum**2 / n), 0.0)
        kurtosis = n * self._fourths / self._squares / self._squares if self._squares else 1.0
        return Uncertainty(variance, max(2, 2 * n / (kurtosis - 1)) if kurtosis > 1 else math.inf)


def changes_in_z(value: float, without_each: Floats, stretch: float = 2) -> Floats:
    """On Fisher's z. A step is at most `stretch` times its linear estimate, or one that lands on ±1 is infinite."""
    most = stretch * np.abs(without_each - value) / (1 - value * value)
    with np.errstate(divide="ignore"):
        changes: Floats = np.clip(np.arctanh(without_each) - math.atanh(value), -most, most)
    return changes


def score_limit(value: float, half_width_on_z: float) -> float:
    """The end towards zero of an interval built as Wilson's is, for a variance in proportion to 1 − value²."""
    side = 1 if value > 0 else -1
    reach = half_width_on_z**2 * (1 - value * value)
    if math.isinf(reach):
        return -side
    return (value - side * math.sqrt(reach * (1 + reach - value * value))) / (1 + reach)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """For each unit, what leaving it out does. The changes are in the units of the moments."""

    r: Floats
    slope_change: Floats
    level_change: Floats  # of the line's height at the mean of x


def leave_out(
    x: Floats, y: Floats, moments: Moments, weights: Floats | None = None, units: Ints | None = None
) -> Iterator[LeftOut]:
    """Exactly, by subtracting each row's terms from the sums. With `units`, each row's code, whole groups go."""
    slope = moments.gradient
    for block in blocks(len(x), len(x) if units is not None else 1 << 14):
        dx = moments.x.deviations(x[block])
        # Residuals, not y itself: near an exact line, subtracting from y's sums would cancel.
        residual = moments.y.deviations(y[block]) - slope * dx
        weight = 1.0 if weights is None else weights[block]
        sum_x = dx if weights is None else weight * dx
        sum_residual = residual if weights is None else weight * residual
        terms = [weight, sum_x, sum_residual, sum_x * dx, sum_x * residual, sum_residual * residual]
        if units is not None:
            terms = [np.bincount(units, np.broadcast_to(term, len(x))) for term in terms]
        yield _without(moments, *terms)


def _without(moments: Moments, *terms: Floats | float) -> LeftOut:
    """The terms are each unit's weight, and its weighted sums of x, e, x², x·e and e², where e is the residual."""
    weight, sum_x, sum_e, sum_xx, sum_xe, sum_ee = map(np.asarray, terms)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean_x = -sum_x / (moments.n - weight)
        mean_e = -sum_e / (moments.n - weight)
        sxx = moments.sxx - sum_xx + sum_x * mean_x
        sxx[sxx < 1e-13 * moments.sxx] = np.nan
        sxe = sum_x * mean_e - sum_xe
        slope_change = sxe / sxx
        left = np.maximum(moments.sse - sum_ee + sum_e * mean_e - slope_change * sxe, 0)
        explained = (moments.gradient + slope_change) * np.sqrt(sxx)
        syy = explained * explained + left
        syy[syy < 1e-13 * moments.syy] = np.nan
        return LeftOut(np.clip(explained / np.sqrt(syy), -1, 1), slope_change, mean_e - slope_change * mean_x)
