"""The AP correlation (Yilmaz, Aslam and Robertson, 2008): Kendall's, with more weight on errors near the top.

With ties it is the mean over their orders, which is variant a of Urbano and Marrero (2017).
"""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.kernels.inversions import inversions_per_item


def tau_ap(true_ranks: Floats, ranks: Floats) -> float:
    n = len(ranks)
    if n < 2:
        return math.nan
    # Of the items ranked above each one, those that truly belong there, less those that do not.
    score = _truly_below_but_above(-true_ranks, ranks) - _truly_below_but_above(true_ranks, ranks)
    weight_of_rank = np.append(0, 1 / np.arange(1, n))
    _, tie, sizes = np.unique(ranks, return_inverse=True, return_counts=True)
    weight_of_tie = np.add.reduceat(weight_of_rank, np.cumsum(sizes) - sizes) / sizes
    return max(-1.0, min(1.0, float(score @ weight_of_tie[tie]) / (n - 1)))


def _truly_below_but_above(true_ranks: Floats, ranks: Floats) -> Ints:
    """The number of others that have a strictly lower rank and a strictly higher true rank than each item."""
    order = np.lexsort((true_ranks, ranks))
    permutation = np.argsort(np.argsort(true_ranks[order], kind="stable"))
    counts = np.empty(len(order), int)
    counts[order] = (inversions_per_item(permutation) - permutation + np.arange(len(order))) // 2
    return counts
