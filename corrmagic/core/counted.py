"""The statistics of a tally, in which each row stands for a whole number of cases."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from corrmagic.core.adjusted import AdjustedPair
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.concordance import Concordance, from_ties
from corrmagic.core.kernels.weighted import weighted_inversions
from corrmagic.core.moments import Moments, moments_of
from corrmagic.core.ranks import Arrangement
from corrmagic.core.significance import PERMUTE_UP_TO


class CountedPair(AdjustedPair):
    """A pair whose `weights` are counts. Every number is that of the repeated rows."""

    weights: Floats

    @cached_property
    def moments(self) -> Moments:
        found = moments_of(self.x, self.y, self.weights)
        return replace(found, n=round(found.n), controlled=self._controlled)

    @property
    def permutable(self) -> Arrangement | None:
        if self._has_controls or self.moments.n > PERMUTE_UP_TO:
            return None
        return Arrangement.of(*(np.repeat(keys, self.weights.astype(int)) for keys in self.keys))

    @cached_property
    def concordance(self) -> Concordance | None:
        if self._has_controls or not len(self.x):
            return None
        arranged = self.arrangement
        counts = self.weights.astype(np.int64)

        def sizes(rows: Ints, tied: Bools) -> Ints:
            return np.add.reduceat(counts[rows], np.flatnonzero(~tied))

        by_x, by_y = self.orderings
        discordant = round(weighted_inversions(arranged.permutation, self.weights[arranged.rows]))
        in_both = sizes(arranged.rows, arranged.tied_in_both)
        return from_ties(int(self.moments.n), self.rho, discordant, sizes(*by_x), sizes(*by_y), in_both)

    def spearman_reweighted(self, steps: Floats, units: Ints | None = None) -> Floats:
        """Spearman after a step in one case of each row, or in each whole group if groups are the units."""
        return super().spearman_reweighted(steps if units is not None else steps / self.weights, units)
