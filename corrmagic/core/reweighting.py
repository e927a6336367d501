"""Intervals from how far a number moves when each row, or each group of rows, is dropped or doubled.

Each end of an interval takes the larger of a unit's two changes in its own direction. So a far row widens only the side
that it makes doubtful.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from corrmagic.core.arrays import Floats, Ints, OneOrMany, blocks
from corrmagic.core.distributions import t_critical, t_of, t_two_sided
from corrmagic.core.moments import Moments

DROP = np.array([[-1.0]])
DROP_AND_DOUBLE = np.array([[-1.0], [1.0]])  # what is added to a unit's weight, as a share of it; a row for each
ALMOST_ONE = 1 - 1e-12
_LEAST_DF = 6


class Uncertainty(NamedTuple):
    """The variance of an estimate, and the degrees of freedom of that variance."""

    variance: OneOrMany
    df: OneOrMany

    def half_width(self, confidence: float) -> OneOrMany:
        return t_critical(self.df, confidence) * self.variance**0.5

    def scaled(self, factor: float, most_df: OneOrMany = math.inf) -> "Uncertainty":
        return Uncertainty(self.variance * factor, np.minimum(self.df, most_df))


class TwoSidedError(NamedTuple):
    """The uncertainty below an estimate, and that above it."""

    below: Uncertainty
    above: Uncertainty

    def times(self, scale: float) -> "TwoSidedError":
        """Of an estimate that is so many times as large."""
        return TwoSidedError(*(side.scaled(scale * scale) for side in self))

    def _towards_zero(self, distance: OneOrMany) -> Uncertainty:
        return Uncertainty(*np.where(distance > 0, self.below, self.above))

    def pvalue(self, distance: OneOrMany) -> OneOrMany:
        """`distance` is the estimate's from zero, on the scale of its changes."""
        variance, df = self._towards_zero(distance)
        return t_two_sided(distance / np.maximum(variance**0.5, 1e-200), df)

    def half_widths(self, distance: OneOrMany, pvalue: OneOrMany, confidence: float) -> tuple[OneOrMany, OneOrMany]:
        """How far the interval reaches down and up. Its end towards zero passes zero exactly when p says so."""
        down, up = (side.half_width(confidence) for side in self)
        is_clear = pvalue < 1 - confidence
        mends_down = (distance > 0) & ((down < distance) != is_clear)
        mends_up = (distance < 0) & ((up < -distance) != is_clear)
        if not np.count_nonzero(mends_down | mends_up):
            return down, up
        df = self._towards_zero(distance).df
        with np.errstate(divide="ignore", invalid="ignore"):
            mended = np.divide(abs(distance) * t_critical(df, confidence), t_of(pvalue, df))
        return np.where(mends_down, mended, down)[()], np.where(mends_up, mended, up)[()]

    def around(
        self, correlation: OneOrMany, least_pvalue: OneOrMany, confidence: float
    ) -> tuple[OneOrMany, OneOrMany, OneOrMany]:
        """A correlation's interval and its p, from its changes on the scale of t."""
        z = np.arctanh(correlation)
        pvalue = np.fmax(self.pvalue(np.sinh(z)), least_pvalue)
        down, up = self.half_widths(np.sinh(z), pvalue, confidence)
        return np.tanh(z - np.arcsinh(down)), np.tanh(z + np.arcsinh(up)), pvalue


class Changes:
    """Sums up the changes that the units make to an estimate. They may arrive in blocks."""

    def __init__(self) -> None:
        self._squares: OneOrMany = 0.0
        self._fourths: OneOrMany = 0.0

    def add(
        self, moves: Floats, leverage: Floats | float, drawn_with: Floats | None = None, copies: Floats | None = None
    ) -> "Changes":
        """`moves` has the estimate's change on dropping each unit, and then on doubling it. Units are the last axis.

        `drawn_with` is each unit's chance of being here, if the units are a sample of more. In a tally,
        each stands for so many `copies`.
        """
        dropped = moves[0] * (-1 - leverage / 2)
        squares = np.empty_like(moves)
        np.maximum(dropped, moves[1], out=squares[0])
        np.minimum(dropped, moves[1], out=squares[1])
        squares *= squares
        if drawn_with is not None:
            # A sampled unit stands for 1/chance others, each of which would change the estimate chance times as much.
            squares *= drawn_with
        of_all_copies = squares if copies is None else squares * copies
        self._squares += of_all_copies.sum(axis=-1)
        with np.errstate(over="ignore"):
            self._fourths += np.einsum("...i,...i", of_all_copies, squares)
        return self

    def sides(self) -> TwoSidedError:
        """Where a few units carry the variance, it is itself uncertain, and so gets few degrees of freedom."""
        shares = np.zeros_like(self._squares)
        np.divide(self._squares, self._fourths, out=shares, where=(self._fourths > 0) & (self._fourths < math.inf))
        with np.errstate(invalid="ignore"):
            df = _LEAST_DF + np.fmax(2 * self._squares * shares, 0)
        return TwoSidedError(*map(Uncertainty, self._squares, df))


def moves_in_t(value: OneOrMany, reweighted: Floats) -> Floats:
    """The sinh of the change in Fisher's z, which is the scale of the t statistic. No r at all counts as 0."""
    moved = reweighted.clip(-ALMOST_ONE, ALMOST_ONE)
    moved[np.isnan(moved)] = 0
    value = np.where(np.isnan(value), 0, value).clip(-ALMOST_ONE, ALMOST_ONE)
    moves: Floats = (moved - value) / np.sqrt((1 - moved * moved) * (1 - value * value))
    return moves


def two_sided_error(
    value: OneOrMany, reweighted: Floats, chances: Floats | None = None, copies: Floats | None = None
) -> TwoSidedError:
    """Of a rank coefficient, in which every unit has the same leverage."""
    units = reweighted.shape[-1] if copies is None else copies.sum()
    return Changes().add(moves_in_t(value, reweighted), 1 / units, chances, copies).sides()


class Line(NamedTuple):
    """The sums that a step changes, as `Moments` has them."""

    n: OneOrMany
    sxx: OneOrMany
    syy: OneOrMany
    sse: OneOrMany
    slope: OneOrMany


@dataclass(frozen=True, eq=False)
class Reweighted:
    """For each step and unit, what it does to the line. The changes are in the units of the moments."""

    r: Floats
    slope_change: Floats  # 0 where no line is left, as r then shows the doubt
    mean_change: tuple[Floats, Floats, Floats]  # the means move by this share of the unit's own x and residual
    leverage: Floats  # of each unit: the mean of that in x and that in y
    block: slice | None = None  # which units these are

    @property
    def level_change(self) -> Floats:
        """Of the line's height at the mean of x."""
        share, x, residual = self.mean_change
        return np.where(np.isfinite(share), share, 0) * (residual - self.slope_change * x)


def reweighted(
    x: Floats, y: Floats, moments: Moments, steps: Floats, weights: Floats | None = None, units: Ints | None = None
) -> Iterator[Reweighted]:
    """Exactly, by adding each row's terms to the sums. With `units`, each row's code, whole groups change."""
    for block in blocks(len(x), len(x) if units is not None else 1 << 13):
        dx = moments.x.deviations(x[block])
        dy = moments.y.deviations(y[block])
        weight: Any = 1.0 if weights is None else weights[block]
        own_steps = steps if steps.shape[1] == 1 else steps[:, block]
        scatter = None
        if units is not None:
            weight, dx, dy, scatter = _as_units(units, weight * np.ones(len(x)), dx, dy, moments.slope)
        yield replace(with_steps(moments, own_steps, weight, dx, dy, scatter), block=block)


def _as_units(
    units: Ints, weights: Floats, dx: Floats, dy: Floats, slope: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each group's weight, its two means, and the scatter around them that `with_steps` asks for."""
    sizes = np.bincount(units, weights).astype(float)
    mean_x, mean_y = (np.bincount(units, weights * values) / np.maximum(sizes, 1e-300) for values in (dx, dy))
    x, y = dx - mean_x[units], dy - mean_y[units]
    residual = y - slope * x
    products = (x * x, x * residual, residual * residual, y * y)
    return sizes, mean_x, mean_y, np.array([np.bincount(units, weights * product) for product in products])


def with_steps(
    line: Moments | Line, steps: Floats, weight: OneOrMany, x: Floats, y: Floats, scatter: Floats | None = None
) -> Reweighted:
    """x and y are each unit's deviations from the means.

    A unit of several rows also has a `scatter`: its own sums of x², x·e, e² and y², where e is the residual.
    """
    residual = y - line.slope * x  # and not y itself: near an exact line, subtracting from y's sums would cancel
    xx = x * x
    leverage = weight * (1 / line.n + xx * (0.5 / line.sxx) + y * y * (0.5 / line.syy))
    with np.errstate(divide="ignore", invalid="ignore"):
        share = steps * weight / (line.n + steps * weight)
        pull = share * line.n
        sxx = line.sxx + pull * xx
        sxe = pull * (x * residual)
        see = line.sse + pull * (residual * residual)
        if scatter is not None:
            sxx, sxe, see = (total + steps * own for total, own in zip((sxx, sxe, see), scatter))
            leverage += scatter[0] * (0.5 / line.sxx) + scatter[3] * (0.5 / line.syy)
        sxx[sxx < 1e-13 * line.sxx] = np.nan
        slope_change = sxe / sxx
        explained = (line.slope + slope_change) * np.sqrt(sxx)
        syy = explained * explained + np.maximum(see - slope_change * sxe, 0)
        syy[syy < 1e-13 * line.syy] = np.nan
        r = explained / np.sqrt(syy)
    slope_change[~np.isfinite(slope_change)] = 0
    return Reweighted(r, slope_change, (share, x, residual), leverage)
