"""How much better than the line a smooth curve fits."""

from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import f_tail


@dataclass(frozen=True, eq=False)
class Curve:
    pvalue: float  # against the line
    gain: float  # the share of the line's residual variance that the curve removes
    r2: float
    residuals: Floats


def knots_for(distinct: Floats, df: int) -> Floats:
    """At even quantiles of the distinct values, which ascend."""
    last = len(distinct) - 1
    knots: Floats = np.interp(np.arange(df + 1) * last / df, np.arange(last + 1), distinct)
    return knots


def natural_basis(x: Floats, knots: Floats) -> Floats:
    """Cubic between the knots and straight outside them. Each row is one function, and the first two are a line."""
    span = knots[-1] - knots[0]
    u = np.clip((x - knots[0]) / span, -1e6, 1e6)
    places = (knots[:, None] - knots[0]) / span
    beyond = np.maximum(u - places, 0)
    cubes = beyond * beyond * beyond
    ramps = (cubes[:-1] - cubes[-1]) / (1 - places[:-1])
    return np.vstack([np.ones_like(u), u, ramps[:-1] - ramps[-1]])


def best_curve(x: Floats, y: Floats, weights: Floats | None = None) -> Curve | None:
    """The most significant of the natural splines with 2, 4 and 7 degrees of freedom."""
    n, distinct, curves = len(x), np.unique(x), []
    scale = np.ones(n) if weights is None else weights
    for df in (2, 4, 7):
        if len(distinct) <= df or n < 3 * df:
            break
        knots = knots_for(distinct, df)
        if not (knots[-2] - knots[0]) / (knots[-1] - knots[0]) < 1:  # beside a wild row, they fall together
            break
        basis = np.linalg.qr(natural_basis(x, knots).T * scale[:, None])[0]
        parts = basis.T @ (y * scale)
        residuals = y * scale - basis @ parts
        left, removed = float(residuals @ residuals), float(parts[2:] @ parts[2:])
        total = left + removed + parts[1] ** 2
        if left + removed <= 1e-12 * total:  # a straight line, up to rounding
            return None
        gain = 1 - (left / (n - df - 1)) / ((left + removed) / (n - 2))
        curves.append(Curve(f_tail(removed, df - 1, left, n - df - 1), gain, 1 - left / total, residuals))
    return min(curves, key=lambda curve: (curve.pvalue, -curve.gain), default=None)
