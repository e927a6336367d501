"""Centred sums of squares and products that survive huge offsets and tiny units."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Array, Floats, blocks, dot


@dataclass(frozen=True)
class Centre:
    """A column's mean, and a unit in which the squares of its deviations cannot overflow."""

    unit: float  # a power of two, so dividing by it is exact
    rounded_mean: float
    remainder: float = 0.0  # what rounding took from the mean

    @property
    def mean(self) -> float:
        return (self.rounded_mean + self.remainder) * self.unit

    def deviations(self, values: Floats) -> Floats:
        deviations = (values if self.unit == 1 else values / self.unit) - self.rounded_mean
        deviations -= self.remainder
        return deviations


def unit_for(largest: float) -> float:
    return 1.0 if largest == 0 or 1e-40 < largest < 1e40 else math.ldexp(0.5, math.frexp(largest)[1])


def centre_of(values: Floats, weights: Array | None = None) -> Centre:
    if len(values) == 0:
        return Centre(1.0, math.nan)
    low, high = float(values.min()), float(values.max())
    unit = unit_for(max(-low, high))
    if low == high:
        return Centre(unit, low / unit)  # summing would round, and leave a spread that is not there
    scaled = values if unit == 1 else values / unit
    if weights is not None:
        total = float(weights.sum())
        mean = float((scaled * weights).sum()) / total
        return Centre(unit, mean, float(((scaled - mean) * weights).sum()) / total)
    mean = float(scaled.sum()) / len(scaled)
    return Centre(unit, mean, math.fsum([(scaled[block] - mean).sum() for block in blocks(len(scaled))]) / len(scaled))


@dataclass(frozen=True)
class Moments:
    """Sums of squares and products of the deviations, in the two centres' units."""

    n: float  # with weights, their sum
    x: Centre
    y: Centre
    sxx: float
    syy: float
    sxy: float
    sse: float  # around the least-squares line
    controlled: int = 0  # the number of columns that were taken out of both beforehand

    rows: int | None = None  # if the degrees of freedom go by these, and not by n

    @property
    def df(self) -> float:
        """The degrees of freedom that the line leaves."""
        return (self.rows or self.n) - 2 - self.controlled

    @property
    def r(self) -> float:
        if not (self.sxx > 0 and self.syy > 0):
            return math.nan
        if self.sse < 0.01 * self.syy:  # near ±1 the residuals hold the last digits
            return math.copysign(math.sqrt(1 - self.sse / self.syy), self.sxy)
        return self.sxy / math.sqrt(self.sxx * self.syy)

    @property
    def slope(self) -> float:
        """The slope between the deviations."""
        return self.sxy / self.sxx if self.sxx > 0 else math.nan

    @property
    def ssr(self) -> float:
        return self.slope * self.sxy


def moments_of(x: Floats, y: Floats, weights: Array | None = None) -> Moments:
    """The moments of a pair. `weights` says how many rows each (x, y) stands for."""
    n = len(x) if weights is None else weights.sum().item()
    centre_x, centre_y = centre_of(x, weights), centre_of(y, weights)

    def total(block: slice, a: Floats, b: Floats) -> float:
        return dot(a if weights is None else a * weights[block], b)

    sxx = syy = sxy = 0.0
    for block in blocks(len(x)):
        dx, dy = centre_x.deviations(x[block]), centre_y.deviations(y[block])
        sxx += total(block, dx, dx)
        syy += total(block, dy, dy)
        sxy += total(block, dx, dy)
    sse = syy - sxy * sxy / sxx if sxx > 0 else math.nan
    if sse < 0.01 * syy:  # the subtraction cancelled, so add up the residuals themselves
        sse = 0.0
        for block in blocks(len(x) if max(n, len(x)) > 2 else 0):
            residuals = centre_y.deviations(y[block]) - sxy / sxx * centre_x.deviations(x[block])
            sse += total(block, residuals, residuals)
    return Moments(n, centre_x, centre_y, sxx, syy, sxy, sse)


def terms_of_a_line(x: Floats, y: Floats) -> Floats:
    """A row each of 1, x, y, x², y² and x·y. Their sums over some of the rows give those rows' line."""
    return np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])


def standardised(values: Floats) -> Floats:
    """The values with mean 0 and variance 1, or all zeros for a constant."""
    deviations = centre_of(values).deviations(values)
    spread = math.sqrt(dot(deviations, deviations) / max(len(values), 1))
    return deviations / spread if spread > 0 else deviations


def variance(values: Floats) -> float:
    """The variance of values that are scaled already. It is np.var, at a third of the cost on a short column."""
    deviations = values - values.sum() / len(values)
    return dot(deviations, deviations) / len(values)
