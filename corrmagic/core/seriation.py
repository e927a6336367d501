"""Which columns of a square of correlations belong together."""

import numpy as np

from corrmagic.core.arrays import Floats


def similar_together(similarity: Floats) -> list[int]:
    """Order the columns by average linkage. Two clusters are joined at their most similar ends."""
    similarity = np.nan_to_num(similarity)
    between = similarity.copy()
    np.fill_diagonal(between, -np.inf)
    clusters = {index: [index] for index in range(len(between))}
    while len(clusters) > 1:
        i, j = sorted(divmod(int(between.argmax()), len(between)))
        first, second = clusters[i], clusters.pop(j)
        joins = [(left, right) for left in (first, first[::-1]) for right in (second, second[::-1])]
        left, right = max(joins, key=lambda join: similarity[join[0][-1], join[1][0]])
        clusters[i] = left + right
        between[i] = between[:, i] = (len(first) * between[i] + len(second) * between[j]) / len(clusters[i])
        between[j] = between[:, j] = -np.inf
    return clusters[0]


def block_around(r: Floats, seed: tuple[int, int], least: float) -> dict[int, int]:
    """Grow a pair into a block in which every r has at least this size, and the sign that the others imply.

    The result has each member's sign against the first. `r` is 0 on its diagonal.
    """
    i, j = seed
    signs = {i: 1, j: 1 if r[i, j] > 0 else -1}
    lowest, highest = np.minimum(r[i], r[j] * signs[j]), np.maximum(r[i], r[j] * signs[j])
    while True:
        weakest = np.maximum(lowest, -highest)
        best = int(weakest.argmax())
        if weakest[best] < least:
            return signs
        signs[best] = 1 if r[i, best] > 0 else -1
        aligned = r[best] * signs[best]
        lowest, highest = np.minimum(lowest, aligned), np.maximum(highest, aligned)
