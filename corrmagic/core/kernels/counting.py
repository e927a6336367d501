"""Kendall's counts for one sorted column against many others."""

import numpy as np

from corrmagic.core.arrays import Bools, Ints
from corrmagic.core.kernels.inversions import inversions
from corrmagic.core.kernels.ordering import order, repeats


def _tied_pairs(tied: Bools) -> int:
    """The number of tied pairs. Each value makes one with every equal value before it."""
    if not tied.any():
        return 0
    indexes = np.arange(len(tied))
    return int((indexes - np.maximum.accumulate(indexes * ~tied)).sum())


def pair_counts(rows: Ints, codes: Ints, others: Ints) -> Ints:
    """The pairs that are discordant, tied in this column, in the other and in both, in a row for each of `others`.

    `rows` is this column's order. Codes are dense ranks, with −1 for missing.
    """
    small = np.min_scalar_type(len(codes))  # 16-bit keys sort by radix
    sorted_codes = codes[rows].astype(small)
    counts = np.zeros((len(others), 4), np.int64)
    for found, other in zip(counts, others):
        y = other[rows]
        x, y = sorted_codes[y >= 0], y[y >= 0].astype(small)
        tied_x = tied_both = repeats(x)
        if tied_x.any():
            by_y = order(y).rows
            y = y[by_y[order(x[by_y]).rows]]
            tied_both = tied_x & repeats(y)
        by_y, tied_y = order(y)
        found[:] = inversions(by_y), *map(_tied_pairs, (tied_x, tied_y, tied_both))
    return counts
