"""The few operations that every rank statistic rests on."""

from corrmagic.core.arrays import Ints
from corrmagic.core.kernels import pair_counts as _counting
from corrmagic.core.kernels.inversions import inversions
from corrmagic.core.kernels.ordering import Ordering, order

__all__ = ["Ordering", "inversions", "order", "pair_counts"]


def pair_counts(rows: Ints, codes: Ints, others: Ints, work: int) -> Ints:
    return _counting.pair_counts(rows, codes, others)
