"""The slopes between all pairs of rows, whose median is found without listing them.

The slopes below t are the pairs that y − t·x puts in the wrong order, and those are counted in O(n log n). So the
median is bracketed ever more closely, until few enough slopes are left in the bracket to list.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.concordance import Ties
from corrmagic.core.ranks import Arrangement, tie_sizes

_LISTED_UP_TO_ROWS = 700
_LISTED_IN_A_BRACKET = 2000
_SAMPLED_PAIRS = 400_000
_EQUAL_WITHIN = 1e-12


@dataclass(frozen=True, eq=False)
class _Probe:
    slope: float
    below: int  # how many slopes are smaller
    order: Ints  # of the rows, by y − slope·x


class PairwiseSlopes:
    """The slopes between all pairs of rows. x must vary, and pairs with equal x have no slope."""

    def __init__(self, x: Floats, y: Floats) -> None:
        arranged = Arrangement.of(x, y)
        rows = arranged.rows  # by x and then by y, so that a pair with equal x is never in the wrong order
        self._x = x[rows]
        self._y = y[rows]
        self._n = len(x)
        self._x_ties = Ties.of(tie_sizes(arranged.then_x.tied))
        self._count = self._n * (self._n - 1) // 2 - int(self._x_ties.pairs)
        self._probes: list[_Probe] = []

    def _between(self, first: Ints, second: Ints) -> Floats:
        run = self._x[second] - self._x[first]
        has_slope = run != 0
        with np.errstate(over="ignore"):
            return np.sort((self._y[second] - self._y[first])[has_slope] / run[has_slope])

    @cached_property
    def _listed(self) -> Floats:
        """All the slopes in order, or a fair sample of them."""
        if self._n <= _LISTED_UP_TO_ROWS:
            return self._between(*np.triu_indices(self._n, 1))
        rng = np.random.default_rng(0)
        # Each row is drawn as often as it has partners to its right, and then one of those.
        first_to_the_right = (
            np.searchsorted(self._x, self._x, "right") if self._x_ties.pairs else np.arange(1, self._n + 1)
        )
        running = np.cumsum(self._n - first_to_the_right)
        first = np.searchsorted(running, np.sort(rng.integers(self._count, size=_SAMPLED_PAIRS)), "right")
        return self._between(first, rng.integers(first_to_the_right[first], self._n))

    def median(self) -> float:
        if self._n <= _LISTED_UP_TO_ROWS:
            return float(np.median(self._listed))
        lower = self._at_rank((self._count - 1) // 2)
        return lower if self._count % 2 else lower / 2 + self._at_rank(self._count // 2) / 2

    def standard_error(self) -> float:
        """The error implied by Sen's (1968) 95% interval, scaled from a wider one if the sample is too coarse."""
        n = self._n
        tied = 2 * self._x_ties.triples + 18 * self._x_ties.pairs  # Σ t(t − 1)(2t + 5)
        share = math.sqrt((n * (n - 1) * (2 * n + 5) - tied) / 18) / 2 / self._count
        half_width = min(max(1.96 * share, 0.02), 0.5)
        low, high = np.quantile(self._listed, [0.5 - half_width, 0.5 + half_width])
        return float(high - low) / (2 * half_width) * share if n > 2 else math.nan

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        """Both columns near zero, since the rounding of y − t·x would grow with their distance from it."""
        return self._x - self._x[self._n // 2], self._y - self._y[self._n // 2]

    def _probe(self, slope: float) -> None:
        x, y = self._centred
        order = kernels.order(y - slope * x).rows
        self._probes.append(_Probe(slope, kernels.count_inversions(order), order))

    def _margin(self, slope: float) -> float:
        """The distance within which slopes are taken as equal."""
        low, high = np.quantile(self._listed, [0.25, 0.75])
        return _EQUAL_WITHIN * float(abs(slope) + high - low or np.ptp(self._y) / np.ptp(self._x) or 1.0)

    def _bracket(self, rank: int) -> tuple[_Probe, _Probe]:
        """The closest probes on either side. The first ones come from the sample, further out at each try."""
        distance = 2 / math.sqrt(len(self._listed))
        while True:
            below = [probe for probe in self._probes if probe.below <= rank]
            above = [probe for probe in self._probes if probe.below > rank]
            if below and above:
                return max(below, key=lambda probe: probe.slope), min(above, key=lambda probe: probe.slope)
            for side, found in ((-1, below), (1, above)):
                if not found:
                    guess = float(np.quantile(self._listed, np.clip(0.5 + side * distance, 0, 1)))
                    self._probe(guess + side * self._margin(guess) * max(distance**4, 1))
            distance *= 4

    def _at_rank(self, rank: int) -> float:
        """The slope that has `rank` others below it."""
        while True:
            low, high = self._bracket(rank)
            self._probes = [probe for probe in self._probes if probe is low or probe.below > rank]
            # The slopes in the bracket are those of the pairs that its two ends order differently.
            index_at_high = np.empty_like(high.order)
            index_at_high[high.order] = np.arange(self._n, dtype=high.order.dtype)
            moves = index_at_high[low.order]
            inside = high.below - low.below
            if inside <= _LISTED_IN_A_BRACKET:
                slopes = self._between(*(low.order[indexes] for indexes in _inverted_pairs(moves)))
                return float(slopes[min(rank - low.below, len(slopes) - 1)])
            swaps = np.flatnonzero(moves[:-1] > moves[1:])
            swaps = swaps[:: len(swaps) // 20_000 + 1]
            some = self._between(low.order[swaps], low.order[swaps + 1])
            # Aim a little past the rank, so that the far end of the bracket is the one that moves.
            direction = 1 if high.below - rank > rank - low.below else -1
            share = (rank - low.below + direction * min(3 * math.sqrt(inside), inside / 4)) / inside
            aim = low.slope + share * (high.slope - low.slope)
            nearest = float(some[np.abs(some - aim).argmin()])
            # Next to a real slope, a probe also gets past the many equal slopes of rounded data.
            probes = [nearest + side * self._margin(nearest) for side in (direction, -direction)]
            probes = [slope for slope in probes if low.slope < slope < high.slope]
            if not probes:
                return nearest
            self._probe(probes[0])


def _inverted_pairs(permutation: Ints) -> tuple[Ints, Ints]:
    """The indexes of all pairs in the wrong order, where there are few."""
    has_larger_before = np.maximum.accumulate(permutation) > permutation
    has_smaller_after = np.minimum.accumulate(permutation[::-1])[::-1] < permutation
    earlier = np.flatnonzero(has_smaller_after)
    later = np.flatnonzero(has_larger_before)
    first, second = np.nonzero((earlier[:, None] < later) & (permutation[earlier][:, None] > permutation[later]))
    return earlier[first], later[second]
