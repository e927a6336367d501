"""Average precision: the mean, over all relevant items, of the precision at each one's rank."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists, share


def average_precision(run: JudgedLists, k: int | None) -> Floats:
    lists = run.lists
    relevant_in_tie = lists.sum_of_tie(run.is_relevant)
    chance_of_relevant = relevant_in_tie / lists.size_of_tie
    # Given that a place holds a relevant item, the tie's other relevant ones spread evenly over its other places.
    earlier_in_tie = (lists.places - lists.top) * (relevant_in_tie - 1) / np.maximum(lists.size_of_tie - 1, 1)
    precision = (run.relevant_above_tie + earlier_in_tie + 1) / (lists.places + 1)
    return share(lists.sums_to_depth(chance_of_relevant * precision, k), run.relevant_in_all)
