"""Copies of the user's variables, and of the columns that options name."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
from corrmagic.spec.option import Takes
from corrmagic.spec.options import OPTIONS

_CONVERTERS: dict[Takes, Callable[[Named], Any]] = {
    Takes.GROUPS: grouping_of,
    Takes.LABELS: lambda variable: Labels(variable.name, variable.value),
}
_UNNAMED = {"by": "group"}  # what a column without a name is called, if not by its option


@dataclass(frozen=True, eq=False)
class Observations:
    """Copies of the user's variables, every row still in its place."""

    columns: tuple[Column, ...]
    extras: Mapping[str, Any] = field(default_factory=dict)  # by the option that names it, a further column
    suspects: tuple[Grouping, ...] = ()  # other columns that may hide groups
    table: Table | None = None
    findings: tuple[Finding, ...] = ()
    unusable: Bools | None = None  # rows that a rival model has no prediction for
    left_behind: Mapping[Any, int] = field(default_factory=dict)  # by group, unusable rows that stayed in an engine
    index: Any = None  # pandas' labels of the rows
    has_indexes: bool = False  # several variables brought an index, so there was a choice of how to pair them
    numbered: bool = True  # false for a sample, whose rows' places mean nothing to the user

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def by(self) -> Grouping | None:
        return self.extras.get("by")

    @property
    def labels(self) -> Labels | None:
        return self.extras.get("label")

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

    def with_extra(self, option: str, name: str | None) -> "Observations":
        """With another column of the table, or with none, for an option."""
        extras = {other: extra for other, extra in self.extras.items() if other != option}
        if name is not None and self.table:
            extras[option] = _extra(option, Named(name, self.table[name]))
        return replace(self, extras=extras)

    def with_axis(self, axis: str, name: str) -> "Observations":
        """With another column of the table as "x" or "y"."""
        names = {"x": self.columns[0].name, "y": self.columns[1].name} | {axis: name}
        fresh = observe([(names[each], each) for each in "xy"], self.table, search_groups=True)
        columns = [new if each == axis else old for each, old, new in zip("xy", self.columns, fresh.columns)]
        return replace(self, columns=tuple(columns), suspects=fresh.suspects)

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
    extras: Mapping[str, object] | None = None,
    *,
    align: str | None = None,
    search_groups: bool = False,
) -> Observations:
    """`variables` pairs each value, or column name, with the name it gets if it has none.

    `extras` has the same for each option that names a column.
    """
    extras = extras or {}
    wanted = [*variables, *((given, _UNNAMED.get(option, option)) for option, given in extras.items())]
    found = [named(table.variable(given) if table else given, default) for given, default in wanted]
    paired, findings = pair_up(found, align)
    main = paired[: len(variables)]
    n = len(main[0].value)
    if n == 0:
        raise CorrmagicError(f"{wording.listing(v.name for v in main)} are empty, so there is nothing to draw.")
    columns = tuple(to_column(variable.name, variable.value) for variable in main)
    converted = {option: _extra(option, variable) for option, variable in zip(extras, paired[len(variables) :])}
    used = {variable.name for variable in main}
    # Once rows were reordered by label, the table's other columns no longer line up with them.
    beside = None if findings else table
    if "label" not in converted and (labels := natural_labels(main[0].value, beside, used)):
        converted["label"] = labels
    indexes = [index for variable in paired if (index := index_of(variable.value)) is not None]
    return Observations(
        columns,
        converted,
        suspects=possible_groupings(beside, used, n) if beside and search_groups else (),
        table=beside,
        findings=(*(table.findings if table else ()), *findings),
        index=next((index for variable in main if (index := index_of(variable.value)) is not None), None),
        has_indexes=len(indexes) > 1,
    )


def _extra(option: str, variable: Named) -> Any:
    return _CONVERTERS[OPTIONS[option].takes](variable)
