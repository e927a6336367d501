"""The measures that count items in the top, whatever their order there."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists, share


def precision(run: JudgedLists, k: int | None) -> Floats:
    """A list that is shorter than k is still divided by k."""
    hits = run.expected_in_top(run.is_relevant, k)
    return hits / k if k else share(hits, run.lists.lengths)


def recall(run: JudgedLists, k: int | None) -> Floats:
    return share(run.expected_in_top(run.is_relevant, k), run.relevant_in_all)


def r_precision(run: JudgedLists, _: int | None) -> Floats:
    """Return the precision at the depth of as many places as there are relevant items."""
    lists = run.lists
    chances = lists.sum_of_tie(run.is_relevant) / lists.size_of_tie
    return share(lists.sums(chances * (lists.places < lists.spread(run.relevant_in_all))), run.relevant_in_all)


def judged_share(run: JudgedLists, k: int | None) -> Floats:
    returned = np.minimum(run.lists.lengths, k) if k else run.lists.lengths
    return share(run.expected_in_top(np.isfinite(run.grades).astype(int), k), returned)
