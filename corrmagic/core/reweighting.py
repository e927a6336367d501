"""Intervals from how far a number moves when each row, or each group of rows, is dropped or doubled.

Each end of an interval takes the larger of a unit's two changes in its own direction. So a far row widens only the side
that it makes doubtful.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Floats, Ints, blocks
from corrmagic.core.distributions import t_critical, t_of, t_two_sided
from corrmagic.core.moments import Moments

DROP = np.array([[-1.0]])
DROP_AND_DOUBLE = np.array([[-1.0], [1.0]])  # what is added to a unit's weight, as a share of it; a row for each
ALMOST_ONE = 1 - 1e-12
_LEAST_DF = 6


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
        return Uncertainty(self.variance * factor, min(self.df, most_df))


class Sides(NamedTuple):
    """The uncertainty below an estimate, and that above it."""

    below: Uncertainty
    above: Uncertainty

    def pvalue(self, distance: float) -> float:
        """`distance` is the estimate's from zero, on the scale of its changes."""
        return (self.below if distance > 0 else self.above).pvalue(distance)

    def reaches(self, distance: float, pvalue: float, confidence: float) -> tuple[float, float]:
        """How far the interval reaches down and up. Its end towards zero passes zero exactly when p says so."""
        reaches = [side.half_width(confidence) for side in self]
        towards_zero = 0 if distance > 0 else 1
        if distance and (reaches[towards_zero] < abs(distance)) != (pvalue < 1 - confidence):
            df = self[towards_zero].df
            t = t_of(pvalue, df)
            reaches[towards_zero] = abs(distance) * t_critical(df, confidence) / t if t else math.inf
        return reaches[0], reaches[1]


class Changes:
    """Sums up the changes that the units make to an estimate. They may arrive in blocks."""

    def __init__(self) -> None:
        self._squares = np.zeros(2)
        self._fourths = np.zeros(2)

    def add(
        self, moves: Floats, leverage: Floats | float, drawn_with: Floats | None = None, copies: Floats | None = None
    ) -> "Changes":
        """`moves` has the estimate's change on dropping each unit, and then on doubling it.

        `drawn_with` is each unit's chance of being here, if the units are a sample of more. In a tally,
        each stands for so many `copies`.
        """
        dropped = moves[0] * (-1 - leverage / 2)
        squares = np.array([np.maximum(dropped, moves[1]), np.minimum(dropped, moves[1])]) ** 2
        if drawn_with is not None:
            # A sampled unit stands for 1/chance others, each of which would change the estimate chance times as much.
            squares *= drawn_with
        of_all_copies = squares if copies is None else squares * copies
        self._squares += of_all_copies.sum(axis=1)
        with np.errstate(over="ignore"):
            self._fourths += np.einsum("ij,ij->i", of_all_copies, squares)
        return self

    def sides(self) -> Sides:
        """Where a few units carry the variance, it is itself uncertain, and so gets few degrees of freedom."""
        sums = zip(self._squares.tolist(), self._fourths.tolist())
        return Sides(*(Uncertainty(s, _LEAST_DF + (2 * s * (s / f) if 0 < f < math.inf else 0)) for s, f in sums))


def moves_in_t(value: float, reweighted: Floats) -> Floats:
    """The sinh of the change in Fisher's z, which is the scale of the t statistic. No r at all counts as 0."""
    moved = np.clip(np.where(np.isnan(reweighted), 0, reweighted), -ALMOST_ONE, ALMOST_ONE)
    value = min(max(value, -ALMOST_ONE), ALMOST_ONE)
    moves: Floats = (moved - value) / np.sqrt((1 - moved * moved) * (1 - value * value))
    return moves


@dataclass(frozen=True, eq=False)
class Reweighted:
    """For each step and unit, what it does to the line. The changes are in the units of the moments."""

    r: Floats
    slope_change: Floats
    level_change: Floats  # of the line's height at the mean of x
    leverage: Floats  # of each unit: the mean of that in x and that in y
    block: slice  # which units these are


def reweighted(
    x: Floats, y: Floats, moments: Moments, steps: Floats, weights: Floats | None = None, units: Ints | None = None
) -> Iterator[Reweighted]:
    """Exactly, by adding each row's terms to the sums. With `units`, each row's code, whole groups change."""
    for block in blocks(len(x), len(x) if units is not None else 1 << 13):
        dx = moments.x.deviations(x[block])
        dy = moments.y.deviations(y[block])
        # Residuals, not y itself: near an exact line, subtracting from y's sums would cancel.
        residual = dy - moments.gradient * dx
        weight = 1.0 if weights is None else weights[block]
        sum_x = dx if weights is None else weight * dx
        sum_residual = residual if weights is None else weight * residual
        terms = [weight, sum_x, sum_residual, sum_x * dx, sum_x * residual, sum_residual * residual, weight * dy * dy]
        if units is not None:
            terms = [np.bincount(units, np.broadcast_to(term, len(x))) for term in terms]
        own_steps = steps if steps.shape[1] == 1 else steps[:, block]
        yield Reweighted(*_with_steps(moments, own_steps, *terms), block)


def _with_steps(moments: Moments, steps: Floats, *terms: Floats | float) -> tuple[Floats, Floats, Floats, Floats]:
    """The terms are each unit's weight, and its weighted sums of x, e, x², x·e, e² and y², where e is the residual."""
    weight, sum_x, sum_e, sum_xx, sum_xe, sum_ee, sum_yy = map(np.asarray, terms)
    leverage = weight / moments.n + sum_xx * (0.5 / moments.sxx) + sum_yy * (0.5 / moments.syy)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = steps / (moments.n + steps * weight)
        mean_x = share * sum_x
        mean_e = share * sum_e
        sxx = moments.sxx + steps * (sum_xx - sum_x * mean_x)
        sxx[sxx < 1e-13 * moments.sxx] = np.nan
        sxe = steps * (sum_xe - sum_x * mean_e)
        slope_change = sxe / sxx
        left = np.maximum(moments.sse + steps * (sum_ee - sum_e * mean_e) - slope_change * sxe, 0)
        explained = (moments.gradient + slope_change) * np.sqrt(sxx)
        syy = explained * explained + left
        syy[syy < 1e-13 * moments.syy] = np.nan
        return explained / np.sqrt(syy), slope_change, mean_e - slope_change * mean_x, leverage
