"""The measures that look only at the first relevant item."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import log_binomial
from corrmagic.core.measures.judged import JudgedLists


def reciprocal_rank(run: JudgedLists, k: int | None) -> Floats:
    return run.lists.sums_to_depth(_chance_of_first_hit(run) / (run.lists.places + 1), k)


def success(run: JudgedLists, k: int | None) -> Floats:
    return np.minimum(run.lists.sums_to_depth(_chance_of_first_hit(run), k), 1)


def _chance_of_first_hit(run: JudgedLists) -> Floats:
    """Return each place's chance of the first hit, which is there if the tie's other relevant items come later."""
    lists = run.lists
    relevant = lists.sum_of_tie(run.is_relevant)
    later = lists.bottom - lists.places - 1
    can_be = (run.relevant_above_tie == 0) & (relevant > 0) & (later >= relevant - 1)
    orders_with_it_first = log_binomial(later[can_be], relevant[can_be] - 1)
    all_orders = log_binomial(lists.size_of_tie[can_be], relevant[can_be])
    chances = np.zeros(len(can_be))
    chances[can_be] = np.exp(orders_with_it_first - all_orders)
    return chances
