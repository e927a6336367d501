"""The two operations that every rank statistic rests on."""

from corrmagic.core.kernels.inversions import inversions
from corrmagic.core.kernels.ordering import Ordering, order

__all__ = ["Ordering", "inversions", "order"]
