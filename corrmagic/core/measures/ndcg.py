"""Normalised discounted cumulative gain, as trec_eval defines it: linear gains, and log₂(rank + 1)."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists, share
from corrmagic.core.segments import Segments


def ndcg(run: JudgedLists, k: int | None) -> Floats:
    """Tied items share their gains evenly."""
    gains = run.lists.mean_of_tie(np.fmax(run.grades, 0))
    best = _discounted(run.judged, np.maximum(run.ideal_grades, 0), k)
    return share(_discounted(run.lists, gains, k), best)


def _discounted(segments: Segments, gains: Floats, k: int | None) -> Floats:
    discounts = np.log2(np.arange(segments.lengths.max(initial=0)) + 2)
    return segments.sums_to_depth(gains / discounts.take(segments.places), k)
