"""Normalised discounted cumulative gain, as trec_eval defines it: linear gains, and log₂(rank + 1)."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.lists import Lists, Segments


def _discounted(segments: Segments, gains: Floats, k: int | None) -> Floats:
    counted = gains / np.log2(segments.places + 2)
    return segments.sums(counted if k is None else counted * (segments.places < k))


def ndcg(lists: Lists, gains: Floats, judged: Segments, ideal: Floats, k: int | None) -> Floats:
    """Tied items share their gains evenly, which is the mean over every order of the tie."""
    if lists.has_ties:
        group = lists.spread(lists.starts) + lists.top
        gains = np.bincount(group, gains)[group] / (lists.bottom - lists.top)
    best = _discounted(judged, ideal, k)
    return np.divide(_discounted(lists, gains, k), best, out=np.where(judged.lengths > 0, 0.0, np.nan), where=best > 0)
