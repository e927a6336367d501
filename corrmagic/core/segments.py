"""Many pairs of ranked lists laid end to end, so that one pass of numpy measures them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.ranks import run_lengths


class Segments:
    """Consecutive segments of given lengths in one flat array."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self.starts: Ints = np.cumsum(lengths) - lengths

    def spread(self, per_segment: Array) -> Array:
        return np.repeat(per_segment, self.lengths)

    @cached_property
    def places(self) -> Ints:
        """These count 0, 1, 2 … within each segment."""
        places: Ints = np.arange(self.lengths.sum()) - self.spread(self.starts)
        return places

    def sums(self, values: Array) -> Array:
        sums = np.zeros(len(self.lengths), values.dtype)
        filled = self.lengths > 0
        sums[filled] = np.add.reduceat(values, self.starts[filled])
        return sums

    def sums_to_depth(self, values: Floats, k: int | None) -> Floats:
        """Return the sum of each segment's first k values."""
        return self.sums(values if k is None or k >= self.lengths.max(initial=0) else values * (self.places < k))

    def running(self, counts: Ints) -> Ints:
        """Return cumulative sums that start again with each segment."""
        total = np.concatenate([[0], np.cumsum(counts)])
        running: Ints = total[1:] - self.spread(total[self.starts])
        return running


class Lists(Segments):
    """One side's lists. An item's tie group fills the places top..bottom − 1 of its list."""

    def __init__(self, lengths: Ints, tied: Bools) -> None:
        super().__init__(lengths)
        self.tied = tied  # whether an item ties with the one above
        self.has_ties = bool(tied.any())

    @cached_property
    def top(self) -> Ints:
        return np.repeat(self.places[~self.tied], run_lengths(self.tied)) if self.has_ties else self.places

    @cached_property
    def bottom(self) -> Ints:
        sizes = run_lengths(self.tied) if self.has_ties else None
        bottom: Ints = self.top + (1 if sizes is None else np.repeat(sizes, sizes))
        return bottom

    @property
    def ranks(self) -> Floats:
        return (self.top + self.bottom + 1) / 2

    @property
    def size_of_tie(self) -> Ints:
        return self.bottom - self.top

    @cached_property
    def first_of_tie(self) -> Ints:
        """This is, for each item, the position in the flat array of the first one that it ties with."""
        first: Ints = self.spread(self.starts) + self.top
        return first

    def sum_of_tie(self, values: Array) -> Array:
        """Return, for each item, the sum over all that tie with it, itself included."""
        return np.bincount(self.first_of_tie, values)[self.first_of_tie] if self.has_ties else values

    def mean_of_tie(self, values: Array) -> Floats:
        means: Floats = self.sum_of_tie(values) / (self.size_of_tie if self.has_ties else 1)
        return means


@dataclass(frozen=True, eq=False)
class Matched:
    """Both sides, and where their shared items stand in the flat arrays, in the order of b."""

    a: Lists
    b: Lists
    in_a: Ints
    in_b: Ints
    shared: Segments

    @classmethod
    def of(cls, a: Lists, b: Lists, place_in_a: Ints) -> "Matched":
        """`place_in_a` holds, for each item of b, its place in the paired list of a, or −1."""
        found = place_in_a >= 0
        in_a = (place_in_a + b.spread(a.starts))[found]
        return cls(a, b, in_a, np.flatnonzero(found), Segments(b.sums(found.astype(np.int64))))
