"""Bpref (Buckley and Voorhees, 2004): how seldom a judged, irrelevant item ranks above a relevant one."""

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.measures.judged import JudgedLists, share


def bpref(run: JudgedLists, _: int | None) -> Floats:
    lists = run.lists
    relevant_in_all = run.relevant_in_all
    most_counted = lists.spread(relevant_in_all)
    irrelevant_in_all = lists.spread(run.judged.sums((run.ideal_grades == 0).astype(int)))
    is_irrelevant = (run.grades == 0).astype(int)
    above = run.above_tie(is_irrelevant)
    in_tie = lists.sum_of_tie(is_irrelevant)

    # Any number of the tie's irrelevant items, from none to all, is equally likely to come first.
    counted = (_sum_up_to(above + in_tie, most_counted) - _sum_up_to(above - 1, most_counted)) / (in_tie + 1)
    kept = 1 - share(counted, np.minimum(most_counted, irrelevant_in_all))
    return share(lists.sums(kept * run.is_relevant), relevant_in_all)


def _sum_up_to(last: Array, cap: Array) -> Floats:
    """Return the sum of min(i, cap), over i = 0 … last."""
    rising = np.minimum(last, cap)
    total: Floats = rising * (rising + 1) / 2 + (last - rising) * cap
    return total
