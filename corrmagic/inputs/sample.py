"""Two variables as given, and the one set of their rows that serves every statistic."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Bools, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.conversion import to_column
from corrmagic.inputs.grouping import (
    Grouping,
    Labels,
    grouping_of,
    level_name,
    natural_labels,
    possible_groupings,
)
from corrmagic.inputs.pairing import index_of, is_default_index, pair_up
from corrmagic.inputs.table import Table
from corrmagic.inputs.variables import Named, is_pandas, named
from corrmagic.names import shorten_apart


@dataclass(frozen=True, eq=False)
class Observations:
    """Copies of the user's variables, every row still in its place."""

    columns: tuple[Column, ...]
    labels: Labels | None = None
    by: Grouping | None = None
    suspects: tuple[Grouping, ...] = ()  # other columns that may hide groups
    table: Table | None = None
    findings: tuple[Finding, ...] = ()
    unusable: Bools | None = None  # rows that a rival model has no prediction for
    left_behind: Mapping[Any, int] = field(default_factory=dict)  # by group, unusable rows that stayed in an engine
    index: Any = None  # pandas' labels of the rows
    numbered: bool = True  # false for a sample, whose rows' places mean nothing to the user

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getstate__(self) -> dict[str, Any]:
        """The table serves only to switch columns, and cannot be pickled."""
        return vars(self) | {"table": None}

    def row_numbers(self, rows: Any) -> tuple[int, ...]:
        """Checked row numbers, from none, one, several, or a mask with an entry for every row."""
        if rows is None:
            return ()
        listed = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
        if listed and len(listed) == len(self) and all(isinstance(row, bool | np.bool_) for row in listed):
            if self.index is not None and (theirs := index_of(rows)) is not None and not theirs.equals(self.index):
                raise CorrmagicError("The mask to exclude has another index than the data. Reindex it to match.")
            return tuple(np.flatnonzero(listed).tolist())
        if listed and is_pandas(rows, "Index") and self.index is not None and not is_default_index(self.index):
            raise CorrmagicError("Rows are excluded by position, not by index label. Give a mask, such as df.x > 9.")
        for row in listed:
            if isinstance(row, bool) or not hasattr(row, "__index__") or not 0 <= row < len(self):
                raise CorrmagicError(
                    f"Cannot exclude {wording.quoted(row)}: rows are numbered 0 to {len(self) - 1:,}, "
                    "by their place in the input."
                )
        return tuple(sorted(set(map(operator.index, listed))))

    def with_column(self, role: str, name: str | None) -> "Observations":
        """With a column of the table, or none, as "by" or "label"."""
        chosen = Named(name, self.table[name]) if name is not None and self.table else None
        if role == "by":
            return replace(self, by=grouping_of(chosen) if chosen else None)
        return replace(self, labels=Labels(chosen.name, chosen.value) if chosen else None)

    def against_truth(self) -> list["Observations"]:
        """The first column is the truth. Each other one as x against it, on the rows that all of them have."""
        truth, *models = self.columns
        for column in self.columns:
            if column.kind == "ordinal":
                raise CorrmagicError(f"{column.name} holds categories, so no error can be measured. Give numbers.")
            if column.kind != truth.kind:
                raise CorrmagicError(
                    f"{truth.name} holds {truth.kind}s and {column.name} {column.kind}s. Convert one to the other."
                )
        gaps = ~np.all([np.isfinite(model.values) for model in models], axis=0)
        return [replace(self, columns=(model, truth), unusable=gaps if len(models) > 1 else None) for model in models]

    def describe(self, row: int) -> list[str]:
        """A row's name and values, a line each."""
        rows = np.array([row])
        lines = [f"{c.name}: {(one := c.take(rows)).spell(one.values[0])}" for c in self.columns[:10]]
        lines += [f"{self.by.name}: {level_name(self.by.levels[self.by.codes[row]])}"] if self.by else []
        return [*self.row_names(rows), *lines] if self.numbered else lines

    def row_names(self, rows: Ints) -> list[str]:
        """'row 7', with its label where it has one."""
        labels = self.labels.of(rows) if self.labels else [""] * len(rows)
        labels = shorten_apart(labels, 40)
        return [f"row {row} ({label})" if label else f"row {row}" for row, label in zip(rows, labels)]


def observe(
    variables: Sequence[tuple[object, str]],
    table: Table | None = None,
    *,
    by: object = None,
    label: object = None,
    align: str | None = None,
    search_groups: bool = False,
) -> Observations:
    """`variables` pairs each value, or column name, with the name it gets if it has none."""
    extras = {role: given for role, given in (("group", by), ("label", label)) if given is not None}
    wanted = [*variables, *((given, role) for role, given in extras.items())]
    paired, findings = pair_up([named(table.variable(v) if table else v, name) for v, name in wanted], align)
    main, extra = paired[: len(variables)], dict(zip(extras, paired[len(variables) :]))
    n = len(main[0].value)
    if n == 0:
        raise CorrmagicError(f"{wording.listing(v.name for v in main)} are empty, so there is nothing to draw.")
    used = {variable.name for variable in main}
    # Once rows were reordered by label, the table's other columns no longer line up with them.
    beside = None if findings else table
    return Observations(
        columns=tuple(to_column(variable.name, variable.value) for variable in main),
        labels=_labels(extra.get("label"), main[0], beside, used),
        by=grouping_of(extra["group"]) if "group" in extra else None,
        suspects=possible_groupings(beside, used, n) if beside and search_groups else (),
        table=beside,
        index=next((index for v in main if (index := index_of(v.value)) is not None), None),
        findings=(*(table.findings if table else ()), *findings),
    )


def _labels(given: Named | None, first: Named, table: Table | None, used: set[str]) -> Labels | None:
    return Labels(given.name, given.value) if given else natural_labels(first.value, table, used)


@dataclass(frozen=True, eq=False)
class Sample:
    given: Observations
    log: str = ""
    excluded: tuple[int, ...] = ()
    group: int | None = None  # only the rows with this code in given.by

    def __post_init__(self) -> None:
        for axis, column in zip("xy", self.given.columns):
            if axis in self.log and column.kind in ("date", "ordinal"):
                what = "dates" if column.kind == "date" else "ordered categories"
                raise CorrmagicError(f"{column.name} holds {what}, which have no logarithm. Leave it out of --log.")

    @cached_property
    def scaled(self) -> tuple[Column, ...]:
        """All rows, after the logarithms."""
        columns = self.given.columns
        return tuple(c.log10() if axis in self.log else c for c, axis in zip(columns, "xy")) + columns[2:]

    @cached_property
    def _in_scope(self) -> Bools:
        if self.group is None or self.given.by is None:
            return np.ones(len(self.given), bool)
        in_group: Bools = self.given.by.codes == self.group
        return in_group

    @cached_property
    def usable(self) -> Bools:
        """Rows that can be drawn, excluded or not."""
        usable = self._in_scope.copy() if self.given.unusable is None else self._in_scope & ~self.given.unusable
        for column in self.scaled:
            usable &= np.isfinite(column.values)
        return usable

    @cached_property
    def _used(self) -> Bools:
        used = self.usable.copy()
        used[list(self.excluded)] = False
        return used

    @cached_property
    def dropped_rows(self) -> Ints:
        return np.flatnonzero(self._in_scope & ~self.usable)

    @property
    def left_behind(self) -> int:
        counts, by = self.given.left_behind, self.given.by
        return sum(counts.values()) if by is None or self.group is None else counts.get(by.levels[self.group], 0)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self._used)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.scaled if self._used.all() else tuple(column.take(self._used) for column in self.scaled)

    @property
    def x(self) -> Column:
        return self.columns[0]

    @property
    def y(self) -> Column:
        return self.columns[1]

    def __len__(self) -> int:
        return len(self.x)
