"""The first look at an engine's columns: which rows are usable, their ranges, and a sample."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.engines.bins import number
from corrmagic.engines.source import EngineTable, running
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import TICKS_A_DAY, Column, Kind
from corrmagic.inputs.columns.grouping import Grouping, few_enough, grouping_of
from corrmagic.inputs.columns.levels import Levels, levels_of
from corrmagic.inputs.columns.variables import Named, is_missing
from corrmagic.inputs.rows.categories import as_category, with_two_levels_as_numbers
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import majority_kind

SAMPLED_ROWS = 50_000
_WIDE = (nw.Int128, nw.UInt128, nw.Decimal)
_UNKNOWN_LEVEL = -1


@dataclass(frozen=True, eq=False)
class Census:
    """A census has, by group, the counts of rows and each column's usable ends as the engine holds them."""

    groups: Grouping | None  # of the spellings
    spellings: list[Any]  # the different values in the column of groups
    rows: Ints
    complete: Ints
    usable: Ints  # complete, and positive where a logarithm is taken
    lows: list[list[Any]]
    highs: list[list[Any]]


def _level_codes(alias: str, code_of: Mapping[str, int]) -> nw.Expr:
    """Give each value's index among the levels, by its spelling."""
    text = nw.col(alias).cast(nw.String)
    codes = text.replace_strict(list(code_of), list(code_of.values()), default=_UNKNOWN_LEVEL, return_dtype=nw.Int64)
    return nw.when(~text.is_null()).then(codes).alias(alias)


def _levels_of(table: EngineTable, name: str) -> tuple[Levels, list[str]] | None:
    """A column's levels and the spellings that their codes belong to, or None for a column of numbers."""
    dtype = table.types[name]
    if table.contents[name] == "text":
        if (found := table.levels(name)) is None:
            raise CorrmagicError(
                f"{name} holds text with over {limits.LEVELS:,} values. Cast it in the engine, or join the rare ones."
            )
        if found[0].is_ordered or majority_kind(table.spellings(name)) == "text":
            return found[0], list(table.spellings(name))
    elif dtype == nw.Enum:
        declared = list(dtype.categories)
        asked = levels_of(name, declared, [1] * len(declared), asked=table.reading.asked_levels)
        as_declared = Levels(tuple(declared), tuple(range(len(declared))), is_ordered=True)
        return asked if asked.is_asked else as_declared, declared
    elif table.contents[name] == "number":
        return None
    raise CorrmagicError(
        f"{name} holds {dtype} values where numbers or categories are needed. Cast it in the engine first."
    )


class Scan:
    """The columns are c0, c1 …, followed by the group's. `titles` are what the result calls them."""

    def __init__(
        self, table: EngineTable, names: Sequence[str], titles: Sequence[str], by: str | None = None, log: str = ""
    ) -> None:
        self.table, self.names, self.titles, self.by, self.log = table, list(names), list(titles), by, log
        self._types = [table.types[table.checked(name)] for name in names]
        self._aliases = [f"c{index}" for index in range(len(names))]
        self._group = f"c{len(names)}"
        self._levels_by_place = {index: found for index, name in enumerate(names) if (found := _levels_of(table, name))}

    def kind(self, index: int) -> Kind:
        if index in self._levels_by_place:
            return "category"
        dtype = self._types[index]
        return "date" if dtype in (nw.Date, nw.Datetime) else "duration" if dtype == nw.Duration else "number"

    def _is_exact(self, index: int) -> bool:
        """Say whether floats could round the values."""
        return self.kind(index) != "number" or self._types[index] in (nw.Int64, nw.UInt64, *_WIDE)

    def collect(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        return self.table.dialect.collected(frame)

    def arrays(self, frame: "nw.LazyFrame[Any]") -> dict[str, Array]:
        found = self.collect(frame)
        return {name: found[name].to_numpy() for name in found.columns}

    def running(self, work: str, step: int) -> AbstractContextManager[None]:
        return running(self.table.dialect, f"{work} (scan {step} of {5 if self.by else 4})")

    def require(self, same_rows_as_before: bool) -> None:
        if not same_rows_as_before:
            by = f" If it is neither, cast {self.by} to text." if self.by else ""
            raise CorrmagicError(
                f"{self.table.dialect.name} gave other rows on a later scan. "
                f"Save or cache the table first if it is random or still changing.{by}"
            )

    def _time_unit(self, index: int) -> str:
        if self.kind(index) not in ("date", "duration"):
            return ""
        unit = getattr(self._types[index], "time_unit", "")
        return unit if unit == "ns" or self.names[index] in self.table.stored else "us"

    def _followed_by(self, others: Sequence[str]) -> "nw.LazyFrame[Any]":
        """The columns as exact numbers or floats, and then others as they are."""
        times = ["" if name in self.table.stored else self._time_unit(index) for index, name in enumerate(self.names)]
        frame = self.table.columns([*self.names, *others], [*times, *[""] * len(others)])
        casts = [nw.col(a).cast(nw.Float64) for index, a in enumerate(self._aliases) if not self._is_exact(index)]
        for index, (levels, spellings) in self._levels_by_place.items():
            casts.append(_level_codes(self._aliases[index], dict(zip(spellings, levels.codes))))
        return frame.with_columns(casts) if casts else frame

    @cached_property
    def _frame(self) -> "nw.LazyFrame[Any]":
        return self._followed_by([self.by] if self.by else [])

    @cached_property
    def _complete(self) -> nw.Expr:
        """Find the complete rows by is_finite. Engines order NaN differently, and Parquet's statistics ignore it."""
        tests = [~nw.col(alias).is_null() for alias in self._aliases]
        tests += [nw.col(alias).is_finite() for index, alias in enumerate(self._aliases) if not self._is_exact(index)]
        return reduce(operator.and_, tests)

    @cached_property
    def _usable(self) -> nw.Expr:
        positive = [nw.col(alias) > 0 for axis, alias in zip("xy", self._aliases) if axis in self.log]
        return reduce(operator.and_, positive, self._complete)

    @cached_property
    def census(self) -> Census:
        with self.running("counting the rows", 1):
            masked = {alias: nw.when(self._usable).then(nw.col(alias)) for alias in self._aliases}
            frame = self._frame.with_columns(**masked, complete=nw.when(self._complete).then(nw.lit(1)))
            sums = {"rows": nw.len(), "complete": nw.col("complete").count(), "usable": nw.col("c0").count()}
            sums |= {f"{end}{a}": getattr(nw.col(a), end)() for a in self._aliases for end in ("min", "max")}
            found = self.collect(
                frame.group_by(self._group).agg(**sums).head(limits.LEVELS + 1) if self.by else frame.select(**sums)
            )
        spellings = found[self._group].to_list() if self.by else []
        groups = self._grouping(spellings, found["rows"].to_list()) if self.by else None
        codes = groups.codes if groups else np.zeros(1, int)

        def ends(end: str, pick: Any) -> list[list[Any]]:
            listed = [np.array(found[end + alias].to_list(), dtype=object) for alias in self._aliases]
            in_groups = [[column[codes == code] for code in range(codes.max(initial=0) + 1)] for column in listed]
            return [[pick((v for v in part if v is not None), default=None) for part in column] for column in in_groups]

        rows, complete, usable = (
            np.bincount(codes, found[name].to_numpy(), 1).astype(np.int64) for name in ("rows", "complete", "usable")
        )
        lows = ends("min", min)
        for index, name in enumerate(self.names):
            self.table.require_known_levels(name, self.kind(index) != "category" or _UNKNOWN_LEVEL not in lows[index])
        return Census(groups, spellings, rows, complete, usable, lows, ends("max", max))

    def _grouping(self, spellings: list[Any], sizes: list[int]) -> Grouping:
        assert self.by is not None
        limits.enforce(len(spellings), limits.LEVELS, self.by, "different values or more", "Group by another column.")
        present = [index for index, one in enumerate(spellings) if not is_missing(one)]
        values = [spellings[index] for index in present]
        levels = levels_of(self.by, values, [sizes[index] for index in present], asked=self.table.reading.asked_levels)
        codes = np.full(len(spellings), -1)
        codes[present] = range(len(present))
        return few_enough(Grouping.of(self.by, codes, levels))

    def fetch(self, others: Sequence[str]) -> tuple[Table, dict[Any, int]]:
        """The needed columns, and by group how many incomplete rows were too many to fetch along with them."""
        names = list(dict.fromkeys([*self.names, *others]))
        census = self.census
        whole = census.rows.sum() <= 2 * self.table.max_rows
        with running(self.table.dialect, "fetching the rows"):
            frame = self._followed_by(names)
            if not whole:  # without any complete row, one of the others tells why
                frame = frame.filter(self._complete) if census.complete.any() else frame.head(1)
            found = self.collect(frame.drop(*self._aliases))
        table = Table(names, lambda index: self.table.restored(names[index], found[f"c{len(self.names) + index}"]))
        table = table.as_declared(self.table.reading)
        if whole:
            return table, {}
        left_behind = Counter(dict(zip(self._levels, (census.rows - census.complete).tolist())))
        if not census.complete.any():
            left_behind.subtract(grouping_of(Named(self.by, table[self.by])).levels if self.by else self._levels)
        return table, left_behind

    @property
    def _levels(self) -> tuple[Any, ...]:
        return self.census.groups.levels if self.census.groups else (None,)

    def _offset(self, index: int) -> Any:
        """Subtracted from the values while they are still exact."""
        lows, highs = ([v for v in ends[index] if v is not None] for ends in (self.census.lows, self.census.highs))
        is_far_from_zero = (max(highs) - min(lows)) * 1024 < abs(min(lows))
        return min(lows) if is_far_from_zero and self._is_exact(index) and self.kind(index) != "category" else 0

    def _ticks(self, index: int) -> int:
        unit = self._time_unit(index)
        return TICKS_A_DAY[unit] if unit else 1

    def ends(self, index: int) -> Floats:
        """Give, for each group, the lowest and highest of the column's values in `rows`."""
        pairs = zip(self.census.lows[index], self.census.highs[index])
        return np.array([[np.nan if v is None else float(v - self._offset(index)) for v in pair] for pair in pairs])

    def span(self, index: int) -> tuple[float, float]:
        """The `ends` of all groups together."""
        ends = self.ends(index)
        return float(np.nanmin(ends)), float(np.nanmax(ends))

    def column(self, index: int, values: Floats) -> Column:
        """Make a column from values in `rows`."""
        if index in self._levels_by_place:
            levels = self._levels_by_place[index][0]
            category = as_category(self.titles[index], values, levels)
            return with_two_levels_as_numbers(category, range(2)) if len(levels.names) == 2 else category
        ticks = self._ticks(index)
        return Column(self.titles[index], values / ticks, self.kind(index), Fraction(self._offset(index)) / ticks)

    def measured(self, index: int) -> nw.Expr:
        """Give what the moments are taken of: the counterpart of `column`, after any logarithm."""
        value, ticks = nw.col(f"c{index}"), self._ticks(index)
        if index < 2 and "xy"[index] in self.log:
            return ((value + number(self._offset(index))) / number(ticks)).log(10)
        return value if ticks == 1 else value / number(ticks)

    @cached_property
    def rows(self) -> "nw.LazyFrame[Any]":
        """The usable rows as floats, also unrounded as exact0, exact1 …, and each one's group as a code."""
        values = {
            alias: (nw.col(alias) - offset if (offset := self._offset(index)) else nw.col(alias)).cast(nw.Float64)
            for index, alias in enumerate(self._aliases)
        }
        for index, alias in enumerate(self._aliases):  # numpy could not hold the wide ones
            values[f"exact{index}"] = values[alias] if self._types[index] in _WIDE else nw.col(alias)
        code = nw.lit(len(self._levels) - 1)
        groups = self.census.groups
        for spelling, index in zip(self.census.spellings, groups.codes.tolist() if groups else ()):
            if index < len(self._levels) - 1:
                code = nw.when(nw.col(self._group) == nw.lit(spelling)).then(nw.lit(index)).otherwise(code)
        return self._frame.filter(self._usable).select(**values, group=code.cast(nw.Int64))

    @cached_property
    def sample(self) -> tuple[list[Floats], Ints]:
        """Fetch each column's values in `rows`, and the group codes."""
        dialect = self.table.dialect
        with self.running("sampling the rows", 2):
            one_in = -(-int(self.census.usable.sum()) // SAMPLED_ROWS)
            rows = self.rows.select(*self._aliases, "group").to_native()
            found = self.arrays(nw.from_native(dialect.sampled(rows, one_in)))
        columns, codes = [found[alias] for alias in self._aliases], found["group"]
        order = np.random.default_rng(0).permutation(np.lexsort([*columns, codes]))  # whatever order they came in
        return [column[order] for column in columns], codes[order]
