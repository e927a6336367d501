"""What a table of counts over ordered bins guarantees about Spearman and Kendall.

A bin is mixed if it holds more than one value. Only the order inside mixed bins is unknown.
"""

import math

import numpy as np

from corrmagic.core.arrays import Bools, Ints
from corrmagic.core.concordance import Concordance, pairs_within
from corrmagic.core.ranks import centred_ranks

_ROUNDING = 1e-12


def _quotient(middle: float, doubt: float, smallest: float, largest: float) -> tuple[float, float]:
    """The range of (middle ± doubt) over a divisor between two ends."""
    if smallest <= 0:
        return -1.0, 1.0
    corners = [(middle + sign * doubt) / divisor for sign in (-1, 1) for divisor in (smallest, largest)]
    return max(min(corners) - _ROUNDING, -1.0), min(max(corners) + _ROUNDING, 1.0)


def kendall_bounds(counts: Ints, mixed_x: Bools, mixed_y: Bools, c: Concordance) -> tuple[float, float]:
    """The range of tau-b. A pair in one mixed bin, if it is no known tie, may be concordant, discordant or tied."""
    open_x, open_y = pairs_within(counts.sum(axis=1)[mixed_x]), pairs_within(counts.sum(axis=0)[mixed_y])
    # A pair in one cell is counted twice if both bins are mixed, and is a tie if just one is.
    doubt = open_x + open_y - pairs_within(counts[mixed_x[:, None] | mixed_y])
    untied_x, untied_y = float(c.pairs - c.x_ties.pairs), float(c.pairs - c.y_ties.pairs)
    smallest, largest = math.sqrt(untied_x * untied_y), math.sqrt((untied_x + open_x) * (untied_y + open_y))
    return _quotient(c.concordant - c.discordant, doubt, smallest, largest)


def spearman_bounds(counts: Ints, mixed_x: Bools, mixed_y: Bools) -> tuple[float, float]:
    """The range of rho. A rank is its bin's average plus a deviation, whose effect Cauchy–Schwarz limits bin by bin."""
    table = counts.astype(float)
    sizes = table.sum(axis=1), table.sum(axis=0)
    a, b = (centred_ranks(counts.sum(axis=axis)).astype(float) for axis in (1, 0))
    room_x, room_y = (t * (t * t - 1) / 3 * mixed for t, mixed in zip(sizes, (mixed_x, mixed_y)))
    doubt = math.sqrt(room_x.sum() * room_y.sum())
    for cells, size, room, other in ((table, sizes[0], room_x, b), (table.T, sizes[1], room_y, a)):
        means = cells @ other / np.maximum(size, 1)
        doubt += float(np.sqrt(room * (cells * (other - means[:, None]) ** 2).sum(axis=1)).sum())
    squares_a, squares_b = float(sizes[0] @ a**2), float(sizes[1] @ b**2)
    largest = math.sqrt((squares_a + room_x.sum()) * (squares_b + room_y.sum()))
    return _quotient(float(a @ table @ b), doubt, math.sqrt(squares_a * squares_b), largest)
