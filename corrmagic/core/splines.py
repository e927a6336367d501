"""How much better than the line a smooth curve fits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from corrmagic.core.arrays import Floats, dot
from corrmagic.core.distributions import f_tail
from corrmagic.core.ranks import distinct_and_codes


@dataclass(frozen=True, eq=False)
class Curve:
    pvalue: float  # against the line
    gain: float  # the share of the line's residual variance that the curve removes
    r2: float
    find_residuals: Callable[[], Floats]  # which few curves are asked for

    @cached_property
    def residuals(self) -> Floats:
        return self.find_residuals()


def knots_for(distinct: Floats, df: int) -> Floats:
    """The knots, at even quantiles of the distinct values, which ascend."""
    last = len(distinct) - 1
    knots: Floats = np.interp(np.arange(df + 1) * last / df, np.arange(last + 1), distinct)
    return knots


def natural_basis(x: Floats, knots: Floats) -> Floats:
    """The basis of a natural cubic spline. Each row is one function, and the first two are a line."""
    span = knots[-1] - knots[0]
    indexes = (knots[:, None] - knots[0]) / span
    basis = np.ones((len(knots), len(x)))
    basis[1] = ((x - knots[0]) / span).clip(-1e6, 1e6)
    cubes = np.maximum(basis[1] - indexes, 0)
    cubes *= cubes * cubes
    ramps = cubes[:-1]  # worked on in place, as a curve through many rows spends most of its time here
    ramps -= cubes[-1]
    ramps *= 1 / (1 - indexes[:-1])
    np.subtract(ramps[:-1], ramps[-1], out=basis[2:])
    return basis


def best_curve(x: Floats, y: Floats, weights: Floats | None = None) -> Curve | None:
    """The most significant of the natural splines with 2, 4 and 7 degrees of freedom."""
    n = len(x)
    # Rows with the same x count as one, at their mean. Their scatter around that is left by every curve.
    distinct, codes = distinct_and_codes(x)
    scale = np.ones(n) if weights is None else weights
    sizes = np.bincount(codes, scale * scale)
    means = np.bincount(codes, scale * scale * y) / sizes
    from_the_means = (y - means[codes]) * scale
    scatter = dot(from_the_means, from_the_means)
    roots = np.sqrt(sizes)

    def residuals_of(columns: Floats) -> Floats:
        basis = np.linalg.qr(columns[:, :-1])[0]
        heights = basis @ (columns[:, -1] @ basis) / roots
        residuals: Floats = (y - heights[codes]) * scale
        return residuals

    curves = []
    for df in (2, 4, 7):
        if len(distinct) <= df or n < 3 * df:
            break
        knots = knots_for(distinct, df)
        if not (knots[-2] - knots[0]) / (knots[-1] - knots[0]) < 1:  # beside a wild row, they fall together
            break
        columns = (np.concatenate([natural_basis(distinct, knots), means[None]]) * roots).T
        # With y as the last column, R ends in y's coordinates and the length of its residuals. So Q is not needed.
        squares = (np.linalg.qr(columns, "raw")[0][-1, : df + 2] ** 2).tolist()
        removed = sum(squares[2 : df + 1])
        left = sum(squares[df + 1 :]) + scatter
        total = squares[1] + removed + left
        if left + removed <= 1e-12 * total:  # a straight line, up to rounding
            return None
        gain = 1 - (left / (n - df - 1)) / ((left + removed) / (n - 2))
        pvalue = f_tail(removed, df - 1, left, n - df - 1)
        curves.append(Curve(pvalue, gain, 1 - left / total, partial(residuals_of, columns)))
    return min(curves, key=lambda curve: (curve.pvalue, -curve.gain), default=None)
