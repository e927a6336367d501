"""Normalised discounted cumulative gain, as trec_eval defines it: linear gains, and log₂(rank + 1)."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.segments import Segments


def ndcg(run: JudgedLists, k: int | None) -> Floats:
    """Tied items share their gains evenly, which is the mean over every order of the tie."""
    lists = run.lists
    gains = np.fmax(run.grades, 0)
    if lists.has_ties:
        tie = lists.spread(lists.starts) + lists.top
        gains = np.bincount(tie, gains)[tie] / (lists.bottom - lists.top)
    best = _discounted(run.judged, np.maximum(run.ideal_grades, 0), k)
    without_relevant_items = np.where(run.judged.lengths > 0, 0.0, np.nan)
    return np.divide(_discounted(lists, gains, k), best, out=without_relevant_items, where=best > 0)


def _discounted(segments: Segments, gains: Floats, k: int | None) -> Floats:
    discounted = gains / np.log2(segments.places + 2)
    return segments.sums(discounted if k is None else discounted * (segments.places < k))
