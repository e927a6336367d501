"""Rows that follow each other in time."""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.moments import moments_of


def autocorrelation(earlier: Floats, later: Floats, n: int) -> float:
    """Of values one row apart. In a short series it comes out too low, by about (1 + 3a)/n (Kendall, 1954)."""
    found = moments_of(earlier, later).r if len(earlier) > 2 else math.nan
    if math.isnan(found):
        return 0.0
    return min(found + (1 + 3 * found) / n, 0.999)


def independent_share(first: float, second: float) -> float:
    """How much a row counts, against an independent one, in relating two series with these autocorrelations.

    Bartlett (1935). It is never above 1.
    """
    product = max(first * second, 0.0)
    return (1 - product) / (1 + product)


def rows_before(order: Ints, series: Ints, steps: int, n: int) -> Ints:
    """For each of n rows, the one that is `steps` earlier in its own series, or −1.

    `order` lists the rows series by series, and `series` has the code of each of those.
    """
    found = np.full(n, -1)
    distance = abs(steps)
    if 0 < distance < len(order):
        earlier = order[:-distance]
        later = order[distance:]
        in_one_series = series[:-distance] == series[distance:]
        rows, partners = (later, earlier) if steps > 0 else (earlier, later)
        found[rows] = np.where(in_one_series, partners, -1)
    return found
