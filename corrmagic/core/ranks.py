"""Average ranks, and the one ordering of a pair that all rank statistics share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Array, Bools, Floats, Ints, blocks
from corrmagic.core.kernels.ordering import repeats
from corrmagic.core.kernels.threads import in_parallel


def run_lengths(tied: Bools) -> Ints:
    """The sizes of the groups of equal values, in order."""
    starts = np.concatenate([~tied, [True]]).nonzero()[0]
    return starts[1:] - starts[:-1]


def tie_sizes(tied: Bools) -> Ints:
    """The sizes of the groups of equal values. Unlike run_lengths, it may leave out groups of one."""
    repeated = np.flatnonzero(tied)
    if not len(repeated):
        return repeated
    return run_lengths(repeats(repeated - np.arange(len(repeated)))) + 1


def centred_ranks(sizes: Ints) -> Ints:
    """Twice each group's average rank, less n + 1: whole numbers with mean zero."""
    ends = np.cumsum(sizes)
    doubled: Ints = 2 * ends - sizes - ends[-1:]
    return doubled


def centred_ranks_by_position(tied: Bools) -> Ints:
    if not tied.any():
        return np.arange(1 - len(tied), len(tied), 2, dtype=np.int32)
    sizes = run_lengths(tied)
    return np.repeat(centred_ranks(sizes).astype(np.int32), sizes)


def average_ranks(values: Array) -> Floats:
    """The ranks, from 1 for the smallest. Equal values share the mean of their ranks."""
    rows, tied = kernels.order(values)
    sizes = run_lengths(tied)
    ranks = np.empty(len(values))
    ranks[rows] = (sizes.cumsum() - (sizes - 1) / 2).repeat(sizes)
    return ranks


def distinct_and_codes(values: Array) -> tuple[Array, Ints]:
    """The distinct values and each value's index among them, as np.unique gives them, with less overhead."""
    rows = values.argsort()
    is_first = ~repeats(values[rows])
    codes = np.empty(len(values), int)
    codes[rows] = is_first.cumsum() - 1
    return values[rows[is_first]], codes


def dense_codes(tied: Bools) -> Ints:
    """The codes 0, 1, 2 … of the groups of equal values, in the smallest type, as short integers sort fastest."""
    groups = len(tied) - np.count_nonzero(tied)
    codes: Ints = np.cumsum(~tied, dtype=np.min_scalar_type(groups))
    codes -= 1
    return codes


def _gathered(values: Array, rows: Ints) -> Array:
    """The array values[rows], filled on two threads, since on long columns it mostly waits for memory."""
    gathered, half = np.empty_like(values), len(rows) // 2

    def fill(start: int, end: int) -> None:
        for block in blocks(end - start):
            values.take(rows[start:end][block], out=gathered[start:end][block], mode="clip")

    in_parallel(lambda: fill(0, half), lambda: fill(half, len(rows)), len(rows))
    return gathered


def _only(ordering: kernels.Ordering, is_kept: Bools) -> tuple[kernels.Ordering, Bools]:
    """The order of the kept rows, numbered anew, and for each old position whether it stays."""
    stays = is_kept.take(ordering.rows)
    numbers = np.cumsum(is_kept, dtype=np.int32)
    rows = numbers.take(ordering.rows[stays]) - 1
    tied = repeats(dense_codes(ordering.tied)[stays]) if ordering.tied.any() else ordering.tied[: len(rows)]
    return kernels.Ordering(rows, tied), stays


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A pair's rows ordered by y, then stably by x. Its arrays run along that final order."""

    by_y: kernels.Ordering
    then_x: kernels.Ordering  # its rows are positions in the order by y

    @classmethod
    def of(cls, x: Array, y: Array) -> "Arrangement":
        by_y = kernels.order(y)
        return cls(by_y, kernels.order(_gathered(x, by_y.rows)))

    def only(self, is_kept: Bools) -> tuple["Arrangement", Bools]:
        """The arrangement of the kept rows, found without a sort, and for each old position whether it stays."""
        by_y, stays = _only(self.by_y, is_kept)
        then_x, stays = _only(self.then_x, stays)
        return Arrangement(by_y, then_x), stays

    @property
    def rows(self) -> Ints:
        return self.by_y.rows[self.then_x.rows]

    @property
    def x_ranks(self) -> Ints:
        return centred_ranks_by_position(self.then_x.tied)

    @property
    def y_ranks(self) -> Ints:
        if not self.by_y.tied.any():
            return 2 * self.then_x.rows - (len(self.then_x.rows) - 1)
        return centred_ranks_by_position(self.by_y.tied)[self.then_x.rows]

    @cached_property
    def _y_codes(self) -> Ints:
        return dense_codes(self.by_y.tied)[self.then_x.rows]

    @property
    def tied_in_both(self) -> Bools:
        if not self.by_y.tied.any():
            return self.by_y.tied
        return self.then_x.tied & repeats(self._y_codes)

    @cached_property
    def permutation(self) -> Ints:
        """A permutation whose inversions are exactly the discordant pairs."""
        if not self.by_y.tied.any():
            return self.then_x.rows
        indexes = np.empty_like(self.then_x.rows)  # break ties in y by the final order
        indexes[kernels.order(self._y_codes).rows] = np.arange(len(indexes))
        return indexes
