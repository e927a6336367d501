"""The statistics of two complete columns, each computed once and on first use."""

from functools import cached_property

import numpy as np

from corrmagic.core import concordance
from corrmagic.core.arrays import Array, Bools, Floats
from corrmagic.core.contingency import Contingency, tabulate
from corrmagic.core.kernels.inversions import inversions_involving
from corrmagic.core.moments import Moments, moments_of
from corrmagic.core.ranks import Arrangement
from corrmagic.core.significance import PERMUTE_UP_TO

_FEW_LEFT_OUT = 100
_LONG = 1000  # rows, from which sorting them again takes longer than taking some out


class Pair:
    def __init__(self, x: Floats, y: Floats, x_keys: Array | None = None, y_keys: Array | None = None):
        """Keys order a column whose distinct values collapse as floats."""
        self.x, self.y = x, y
        self.x_keys = x if x_keys is None else x_keys
        self.y_keys = y if y_keys is None else y_keys

    @cached_property
    def _table(self) -> Contingency | None:
        return tabulate(self.x, self.y) if self.x_keys is self.x and self.y_keys is self.y else None

    @cached_property
    def moments(self) -> Moments:
        if table := self._table:
            i, j = np.nonzero(table.counts)
            return moments_of(table.x_levels[i], table.y_levels[j], table.counts[i, j])
        return moments_of(self.x, self.y)

    @cached_property
    def arrangement(self) -> Arrangement:
        return Arrangement.of(self.x_keys, self.y_keys)

    @cached_property
    def concordance(self) -> concordance.Concordance:
        if table := self._table:
            return concordance.from_table(table.counts)
        return concordance.from_arrangement(self.arrangement)

    def without(self, is_kept: Bools, x: Floats, y: Floats, *keys: Array | None) -> "Pair":
        """Return the pair of the kept rows, whose values these are."""
        is_worth_it = len(x) > _LONG and len(self.x) - len(x) <= _FEW_LEFT_OUT and self._table is None
        return _Remainder(self, is_kept, x, y, *keys) if is_worth_it else Pair(x, y, *keys)

    @property
    def size(self) -> int:
        return len(self.x)

    @property
    def rho(self) -> float:
        return self.concordance.rho

    @property
    def permutable(self) -> Arrangement | None:
        return self.arrangement if len(self.x) <= PERMUTE_UP_TO else None


class _Remainder(Pair):
    """All but a few rows of a pair. It takes those out of that pair's order and counts, and sorts nothing."""

    def __init__(self, whole: Pair, is_kept: Bools, x: Floats, y: Floats, *keys: Array | None) -> None:
        super().__init__(x, y, *keys)
        self._whole = whole
        self._is_kept = is_kept

    @cached_property
    def arrangement(self) -> Arrangement:
        return self._whole.arrangement.only(self._is_kept)[0]

    @cached_property
    def concordance(self) -> concordance.Concordance:
        whole = self._whole
        left_out = np.flatnonzero(~self._is_kept[whole.arrangement.rows])
        lost = inversions_involving(whole.arrangement.permutation, left_out)
        return concordance.from_arrangement(self.arrangement, int(whole.concordance.discordant) - lost)
