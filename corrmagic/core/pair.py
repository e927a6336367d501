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

    def start_from(self, whole: "Pair", is_kept: Bools) -> None:
        """If these are all but a few rows of a pair that has been counted, takes those out of its order and counts."""
        is_counted = {"arrangement", "concordance"} <= vars(whole).keys()
        if is_counted and len(whole.x) - len(self.x) <= _FEW_LEFT_OUT:
            self.arrangement, stays = whole.arrangement.only(is_kept)
            lost = inversions_involving(whole.arrangement.permutation, np.flatnonzero(~stays))
            self.concordance = concordance.from_arrangement(self.arrangement, int(whole.concordance.discordant) - lost)

    @property
    def size(self) -> int:
        return len(self.x)

    @property
    def rho(self) -> float:
        return self.concordance.rho

    @property
    def permutable(self) -> Arrangement | None:
        return self.arrangement if len(self.x) <= PERMUTE_UP_TO else None
