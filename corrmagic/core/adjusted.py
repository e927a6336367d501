"""The statistics of a pair whose rows have weights, or from which controls were taken out."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Array, Bools, Floats, Ints, dot
from corrmagic.core.concordance import Concordance, Ties
from corrmagic.core.kernels.ordering import Ordering
from corrmagic.core.kernels.threads import in_parallel
from corrmagic.core.kernels.weighted import discordant_weight_per_item, weighted_inversions
from corrmagic.core.moments import Moments, moments_of
from corrmagic.core.partial import Controls
from corrmagic.core.ranks import Arrangement, run_lengths
from corrmagic.core.reweighting import reweighted

_FEWEST_DF_BY_KISH = 3


def kish_weights(weights: Floats) -> Floats:
    """Scaled so that they add up to Kish's effective number of rows, (Σw)²/Σw². So do their squares."""
    if not len(weights):
        return weights
    shares = np.maximum(weights / weights.max(), 1e-100)  # or their squares would underflow
    scaled: Floats = shares * (shares.sum() / dot(shares, shares))
    return scaled


def below_less_above(ordering: Ordering, masses: Floats | None) -> Floats:
    """For each row, the mass of the rows with a smaller value less that of those with a larger one.

    With the weights as masses, that is twice the centred weighted mid-rank.
    """
    rows, tied = ordering
    in_order = np.ones(len(rows)) if masses is None else masses[rows]
    through = np.cumsum(in_order)
    balance = 2 * through - in_order - through[-1:]
    if tied.any():
        sizes = run_lengths(tied)
        ends = through[np.cumsum(sizes) - 1]
        balance = np.repeat(ends + np.append(0, ends[:-1]) - through[-1], sizes)
    by_row = np.empty(len(rows))
    by_row[rows] = balance
    return by_row


class AdjustedPair:
    def __init__(
        self,
        values: tuple[Floats, Floats],
        keys: tuple[Array, Array],
        weights: Floats | None,
        factors: list[Ints],
        numbers: list[Floats],
        controlled: int,
    ) -> None:
        """`values` have had the controls taken out already, and `keys` order the columns as they were before.

        `weights` are Kish's, and `controlled` is the number of columns that the controls amount to.
        """
        self.x, self.y = values
        self.weights = weights
        self.keys = keys
        self._factors = factors
        self._numbers = numbers
        self._controlled = controlled

    @property
    def permutable(self) -> Arrangement | None:
        return None

    @property
    def _has_controls(self) -> bool:
        return bool(self._factors or self._numbers)

    @cached_property
    def moments(self) -> Moments:
        found = replace(moments_of(self.x, self.y, self.weights), controlled=self._controlled)
        # Kish's count leaves nothing to go by for weights such as 1/x². As precisions, each row counts.
        return replace(found, rows=len(self.x)) if found.df < _FEWEST_DF_BY_KISH else found

    @property
    def size(self) -> float:
        return self.moments.n - self._controlled

    @cached_property
    def arrangement(self) -> Arrangement:
        return Arrangement.of(*self.keys)

    @cached_property
    def orderings(self) -> tuple[Ordering, Ordering]:
        if self._has_controls:
            return kernels.order(self.keys[0]), kernels.order(self.keys[1])
        return Ordering(self.arrangement.rows, self.arrangement.then_x.tied), self.arrangement.by_y

    @cached_property
    def ranks(self) -> tuple[Floats, Floats]:
        """Of x and of y, each less what the controls explain. Controls that are numbers are ranked too."""
        by_x, by_y = self.orderings
        x, y = in_parallel(
            lambda: below_less_above(by_x, self.weights), lambda: below_less_above(by_y, self.weights), len(self.x)
        )
        if not self._has_controls or not len(x):
            return x, y
        ranked = [below_less_above(kernels.order(values), self.weights) for values in self._numbers]
        controls = Controls(len(x), self._factors, ranked, self.weights)
        return controls.residuals(x), controls.residuals(y)

    @cached_property
    def rank_moments(self) -> Moments:
        return moments_of(*self.ranks, self.weights)

    @property
    def rho(self) -> float:
        return self.rank_moments.r

    def spearman_reweighted(self, steps: Floats, units: Ints | None = None) -> Floats:
        """For each step and row, or each group of rows if `units` has their codes."""
        if math.isnan(self.rho):
            return np.full((len(steps), len(self.x)), np.nan)
        parts = reweighted(*self.ranks, self.rank_moments, steps, self.weights, units)
        with_ranks_held = np.concatenate([part.r for part in parts], axis=1)
        through_ranks = self._change_through_ranks()
        by_unit = through_ranks if units is None else np.bincount(units, through_ranks)
        return np.clip(with_ranks_held - steps * by_unit, -1, 1)

    def _change_through_ranks(self) -> Floats:
        """Leaving a row out also moves the ranks of the others. For each row, what that does to ρ, to first order."""
        moments = self.rank_moments
        weights = 1.0 if self.weights is None else self.weights
        x, y = self.ranks
        scale = math.sqrt(moments.sxx * moments.syy)
        pull_of_x = weights * (y / scale - moments.r * x / moments.sxx)
        pull_of_y = weights * (x / scale - moments.r * y / moments.syy)
        by_x, by_y = self.orderings
        through_x, through_y = in_parallel(
            lambda: below_less_above(by_x, pull_of_x), lambda: below_less_above(by_y, pull_of_y), len(x)
        )
        return weights * (through_x + through_y)

    @cached_property
    def concordance(self) -> Concordance | None:
        """Kendall has no partial form that tests could rest on, so with controls there is none."""
        if self._has_controls or self.weights is None or not len(self.x):
            return None
        if any(ordering.tied[1:].all() for ordering in self.orderings):  # rounding would leave a constant some pairs
            return None
        arranged = self.arrangement
        by_x, by_y = self.orderings
        in_order = self.weights[by_x.rows]
        x_ties = _weighted_ties(by_x.tied, in_order)
        y_ties = _weighted_ties(by_y.tied, self.weights[by_y.rows]) if by_y.tied.any() else Ties(0, 0)
        n = self.moments.n
        untied = n * (n - 1) / 2 - x_ties.pairs - y_ties.pairs + _weighted_ties(arranged.tied_in_both, in_order).pairs
        discordant = weighted_inversions(arranged.permutation, in_order)
        return Concordance(n, self.rho, untied - discordant, discordant, x_ties, y_ties)


def _weighted_ties(tied: Bools, weights: Floats) -> Ties:
    if not tied.any():
        return Ties(0, 0)
    starts = np.flatnonzero(~tied)
    sizes = np.add.reduceat(weights, starts)
    pairs = (sizes * sizes - np.add.reduceat(weights * weights, starts)) / 2
    return Ties(float(pairs.sum()), float((2 * pairs * np.maximum(sizes - 2, 0)).sum()))


def kendall_reweighted(x: Array, y: Array, weights: Floats, steps: Floats) -> tuple[float, Floats]:
    """Weighted tau-b, and what it is for each step and row, exactly."""
    arranged = Arrangement.of(x, y)
    rows = arranged.rows
    in_order = weights[rows]

    def tied_with(tied: Bools, masses: Floats) -> Floats:
        return np.repeat(np.add.reduceat(masses, np.flatnonzero(~tied)), run_lengths(tied))

    total = weights.sum()
    untied_in_x = total - tied_with(arranged.then_x.tied, in_order)
    untied_in_y = total - tied_with(arranged.by_y.tied, weights[arranged.by_y.rows])[arranged.then_x.rows]
    untied = untied_in_x + untied_in_y - total + tied_with(arranged.tied_in_both, in_order)
    score = untied - 2 * discordant_weight_per_item(arranged.permutation, in_order)
    own = [in_order * partners for partners in (score, untied_in_x, untied_in_y)]
    whole = [np.array(terms.sum() / 2) for terms in own]
    by_row = np.empty((len(steps), len(rows)))
    by_row[:, rows] = cosines(*(sums + steps * terms for sums, terms in zip(whole, own)))
    return float(cosines(*whole)), by_row
