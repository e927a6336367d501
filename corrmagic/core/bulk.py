"""An ellipse around the bulk of the points that no group of outliers can pull towards itself."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Bools, Floats

_BULK = 0.7
_STARTS = 24
_SEARCHED_ROWS = 500


@dataclass(frozen=True)
class Ellipse:
    """x's mean and variance, and the line and residual variance of y on x. Fields may be columns of many."""

    x: Floats
    y: Floats
    x_variance: Floats
    slope: Floats
    residual_variance: Floats

    @classmethod
    def around(cls, x: Floats, y: Floats, inside: Bools, steps: tuple[float, float]) -> "Ellipse":
        """Rounding to a step hides a variance of step² / 12, without which a lattice looks like a line."""
        weights = inside.astype(float)
        size = weights.sum(axis=-1, keepdims=True)

        def total(values: Floats) -> Floats:
            sums: Floats = np.einsum("...i,...i", values, weights)[..., None]
            return sums

        mean_x, mean_y = total(x) / size, total(y) / size
        dx, dy = x - mean_x, y - mean_y
        floor_x, floor_y = (step * step / 12 + 1e-18 for step in steps)
        x_variance = total(dx * dx) / (size - 1) + floor_x
        slope = total(dx * dy) / (size - 1) / x_variance
        residual_variance = total((dy - slope * dx) ** 2) / (size - 1) + floor_y + slope * slope * floor_x
        return cls(mean_x, mean_y, x_variance, slope, residual_variance)

    def squared_distances(self, x: Floats, y: Floats) -> Floats:
        dx = x - self.x
        return dx * dx / self.x_variance + (y - self.y - self.slope * dx) ** 2 / self.residual_variance


def _tightest_bulk(x: Floats, y: Floats, steps: tuple[float, float]) -> Floats:
    """Squared distances from a minimum covariance determinant fit (Rousseeuw and Van Driessen, 1999)."""
    sx, sy = x[:_SEARCHED_ROWS], y[:_SEARCHED_ROWS]
    size = math.ceil(_BULK * len(sx))
    scores = np.random.default_rng(0).random((_STARTS, len(sx)))
    inside = scores <= np.partition(scores, 2)[:, 2:3]
    inside[0] = (central := sx * sx + sy * sy) <= np.median(central)
    for _ in range(5):
        distances = Ellipse.around(sx, sy, inside, steps).squared_distances(sx, sy)
        inside = distances <= np.partition(distances, size - 1)[:, size - 1 : size]
    fits = Ellipse.around(sx, sy, inside, steps)
    best = inside[np.argmin(np.log(fits.x_variance) + np.log(fits.residual_variance))]
    return Ellipse.around(sx, sy, best, steps).squared_distances(x, y)


def bulk_and_limit(
    x: Floats, y: Floats, steps: tuple[float, float], level: float, rows: float
) -> tuple[Ellipse, float]:
    """The bulk's ellipse, and the squared distance that any of `rows` normal rows passes with chance `level`.

    x and y are centred on their medians, scaled robustly and in random order.
    """
    distances = _tightest_bulk(x, y, steps)
    consistency = max(float(np.quantile(distances, _BULK - 0.1)) / (-2 * math.log(1.1 - _BULK)), 1.0)
    inside = distances <= 9.21 * consistency  # the 99% ellipse proposes the suspects
    while True:
        size = int(inside.sum())
        ellipse = Ellipse.around(x, y, inside, steps)
        # Hotelling's T² of a new row against the rest, with a Bonferroni correction.
        limit = (size * size - 1) / size * math.expm1(2 * math.log(rows / level) / (size - 2))
        cleared = ~inside & (ellipse.squared_distances(x, y) <= limit)
        if not cleared.any():
            return ellipse, limit
        inside |= cleared
