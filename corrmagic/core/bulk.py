"""An ellipse around the bulk of the points that no group of outliers can pull towards itself."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Bools, Floats, quantile
from corrmagic.core.moments import terms_of_a_line

_BULK = 0.7
_STARTS = 24
_SEARCHED_ROWS = 500
_ABOVE_ROUNDING = 1 + 1e-13  # so that no variance, being a difference of sums, comes out negative


class Ellipse(NamedTuple):
    """An ellipse is x's mean and variance, and y's line and residual variance on x. Fields may be arrays of many."""

    x: Floats
    x_variance: Floats
    intercept: Floats
    slope: Floats
    residual_variance: Floats

    @classmethod
    def around(cls, terms: Floats, inside: Bools, steps: tuple[float, float]) -> "Ellipse":
        """The ellipse of the rows inside. It adds the variance that rounding hides, or a lattice would look a line."""
        size, sum_x, sum_y, sum_xx, sum_yy, sum_xy = terms @ inside.T
        floor_x, floor_y = (step * step / 12 + 1e-18 for step in steps)
        mean_x, mean_y = sum_x / size, sum_y / size
        df = size - 1
        x_variance = (sum_xx * _ABOVE_ROUNDING - sum_x * mean_x) / df + floor_x
        y_variance = (sum_yy * _ABOVE_ROUNDING - sum_y * mean_y) / df + floor_y
        covariance = (sum_xy - sum_x * mean_y) / df
        slope = covariance / x_variance
        return cls(mean_x, x_variance, mean_y - slope * mean_x, slope, y_variance - slope * covariance)

    def squared_distances(self, x: Floats, y: Floats) -> Floats:
        """Each point's squared Mahalanobis distance, in a row for each ellipse if there are many."""
        centre, x_variance, intercept, slope, residual_variance = np.array(self)[..., None]
        across = x - centre
        across *= across
        across *= 1 / x_variance
        up = slope * x
        up += intercept
        up -= y
        up *= up
        up *= 1 / residual_variance
        distances: Floats = np.add(across, up, out=up)
        return distances


@lru_cache(16)
def _random_starts(n: int) -> Bools:
    """The starts of the search, each a mask of three random rows."""
    scores = np.random.default_rng(0).random((_STARTS, n))
    starts: Bools = scores <= np.partition(scores, 2)[:, 2:3]
    return starts


def _tightest_bulk(terms: Floats, steps: tuple[float, float]) -> Ellipse:
    """A minimum covariance determinant fit (Rousseeuw and Van Driessen, 1999)."""
    _, x, y, xx, yy, _ = terms
    size = math.ceil(_BULK * len(x))
    inside = _random_starts(len(x)).copy()
    from_the_middle = xx + yy
    inside[0] = from_the_middle <= quantile(from_the_middle, 0.5)
    for _ in range(5):
        distances = Ellipse.around(terms, inside, steps).squared_distances(x, y)
        inside = distances <= np.partition(distances, size - 1)[:, size - 1 : size]
    fits = Ellipse.around(terms, inside, steps)
    best = np.argmin(np.log(fits.x_variance) + np.log(fits.residual_variance))
    return Ellipse(*np.array(fits)[:, best])


def bulk_and_limit(
    x: Floats, y: Floats, steps: tuple[float, float], level: float, rows: float
) -> tuple[Ellipse, float]:
    """The bulk's ellipse, and the squared distance that any of `rows` normal rows passes with chance `level`.

    x and y are centred on their medians, scaled robustly and in random order.
    """
    terms = terms_of_a_line(x, y)
    distances = _tightest_bulk(terms[:, :_SEARCHED_ROWS], steps).squared_distances(x, y)
    consistency = max(quantile(distances, _BULK - 0.1) / (-2 * math.log(1.1 - _BULK)), 1.0)
    inside = distances <= 9.21 * consistency  # the 99% ellipse proposes the suspects
    while True:
        size = int(np.count_nonzero(inside))
        ellipse = Ellipse.around(terms, inside, steps)
        # Hotelling's T² of a new row against the rest, with a Bonferroni correction.
        limit = (size * size - 1) / size * math.expm1(2 * math.log(rows / level) / (size - 2))
        cleared = ~inside & (ellipse.squared_distances(x, y) <= limit)
        if not cleared.any():
            return ellipse, limit
        inside |= cleared
