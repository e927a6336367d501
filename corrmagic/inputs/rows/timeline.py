"""The order of the rows in time, and which of them belong to one series."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.ranks import run_lengths
from corrmagic.core.series import rows_before, steps_between, working_days
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.declared import compact_dates
from corrmagic.inputs.columns.grouping import Grouping, level_name
from corrmagic.inputs.roles import NAMES_OF_TIME
from corrmagic.inputs.table import content_of, holds_dates_as_text
from corrmagic.spec.language import spell


def times_in(name: str, series: Any) -> Column | None:
    """If a column or an index holds dates, or numbers under the name of a time."""
    is_named = bool(NAMES_OF_TIME.search(name))
    is_plain_number = getattr(getattr(series, "dtype", None), "kind", "O") in "biuf"
    if (is_plain_number and not is_named) or (content_of(series) == "text" and not holds_dates_as_text(series)):
        return None
    try:
        column = to_column(name, series)
    except CorrmagicError:
        return None
    return column if is_named or column.kind == "date" else None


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

    def count_series(self, rows: Ints) -> int:
        return len(np.unique(self._codes[rows])) if self.groupings else 1

    @cached_property
    def previous(self) -> Ints:
        return self.before(1)

    def before(self, steps: int) -> Ints:
        """For each row, the one that is so many steps earlier in its series, or −1."""
        return rows_before(self.order, self.series, self._clock, steps, self.n)

    @cached_property
    def _clock(self) -> Ints:
        """For each row of `order`, the steps that have passed. An absent year is a step, and a weekend is none."""
        steps = np.ones(len(self.order), int)
        if self.time is not None and len(self.order) > 2:
            continues = np.flatnonzero(self.series[1:] == self.series[:-1])
            steps[continues + 1] = steps_between(np.diff(self._calendar(continues))[continues])
        return np.cumsum(steps)

    def _calendar(self, continues: Ints) -> Floats:
        """The times of `order`, on a scale on which a series' steps are even."""
        assert self.time is not None
        times = self.time.values[self.order]
        is_date = self.time.kind == "date"
        days = self.time.absolute[self.order]
        if self.time.kind == "number" and (dates := compact_dates(days, "ymd")) is not None:
            is_date = True
            times = days = dates.astype(float)
        is_daily = is_date and len(continues) and abs(np.diff(days)[continues].min() - 1) < 0.05
        return working_days(days) if is_daily else times

    @property
    def has_gaps(self) -> bool:
        return bool(len(self._clock) and self._clock[-1] > len(self._clock))

    @property
    def keeps_the_order(self) -> bool:
        """Whether each series' rows already stand from early to late."""
        return bool((np.diff(self.order)[self.series[1:] == self.series[:-1]] > 0).all())

    @property
    def repeats(self) -> Ints:
        """The places in `order` whose time the next row of the series has too."""
        times = self._times[self.order]
        return np.flatnonzero((times[1:] == times[:-1]) & (self.series[1:] == self.series[:-1]))

    def refuse_repeated_times(self) -> None:
        if self.time is None or not len(repeats := self.repeats):
            return
        first, second = self.order[repeats[0] : repeats[0] + 2]
        where = "".join(f", with {g.name} {level_name(g.levels[g.codes[first]])}" for g in self.groupings)
        moment = self.time.spell(self.time.values[first])
        raise CorrmagicError(
            f"{self.time.name} is {moment} in both row {first} and row {second}{where}, "
            f"so their order is open. If the rows are several series, name the column that tells them apart with "
            f"{spell('within')} or {spell('by')}. Otherwise keep one row for each time."
        )
