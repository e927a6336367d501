"""The order of the rows in time, and which of them belong to one series."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Array, Ints
from corrmagic.core.ranks import run_lengths
from corrmagic.core.series import rows_before
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import Grouping, level_name
from corrmagic.spec.language import spell


@dataclass(frozen=True, eq=False)
class Timeline:
    """Without times, the rows are in order as they stand. A row whose time is missing is in no series."""

    n: int
    time: Column | None
    groupings: tuple[Grouping, ...]

    @cached_property
    def _codes(self) -> Ints:
        """For each row, its series."""
        codes: Ints = np.zeros(self.n, np.uint8)
        for grouping in self.groupings:
            codes = codes.astype(np.int64) * len(grouping.levels) + grouping.codes
        return codes.astype(np.min_scalar_type(codes.max(initial=0)))  # short integers sort fastest

    @cached_property
    def order(self) -> Ints:
        """The rows, series by series, and within each from early to late."""
        rows: Ints = np.arange(self.n)
        if self.time is not None:
            rows = np.flatnonzero(np.isfinite(self.time.values))
            times = self._times[rows]
            if (times[1:] < times[:-1]).any():
                rows = rows[kernels.order(times).rows]
        return rows[kernels.order(self._codes[rows]).rows] if self.groupings else rows

    @cached_property
    def series(self) -> Ints:
        """The code of each row of `order`."""
        return self._codes[self.order]

    @property
    def _times(self) -> Array:
        assert self.time is not None
        return self.time.values if self.time.keys is None else self.time.keys

    @property
    def longest(self) -> int:
        """The number of rows in the longest series."""
        continues = np.append(False, self.series[1:] == self.series[:-1])
        return int(run_lengths(continues).max())

    @cached_property
    def previous(self) -> Ints:
        return self.before(1)

    def before(self, steps: int) -> Ints:
        """For each row, the one that is so many earlier in its series, or −1."""
        return rows_before(self.order, self.series, steps, self.n)

    def refuse_repeated_times(self) -> None:
        if self.time is None:
            return
        times = self._times[self.order]
        repeats = np.flatnonzero((times[1:] == times[:-1]) & (self.series[1:] == self.series[:-1]))
        if not len(repeats):
            return
        first, second = self.order[repeats[0] : repeats[0] + 2]
        where = "".join(f", with {g.name} {level_name(g.levels[g.codes[first]])}" for g in self.groupings)
        moment = self.time.spell(self.time.values[first])
        raise CorrmagicError(
            f"{self.time.name} is {moment} in both row {first} and row {second}{where}, "
            f"so their order is open. If the rows are several series, name the column that tells them apart with "
            f"{spell('within')} or {spell('by')}. Otherwise keep one row for each time."
        )
