"""Several variables given as one argument: a table's columns, predictors or models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.variables import Named, named
from corrmagic.inputs.rows.chosen_columns import UnnamedColumns
from corrmagic.inputs.rows.factors import unmarked, with_mark_read
from corrmagic.inputs.rows.observations import Observations, observe
from corrmagic.inputs.rows.other_columns import possible_groupings, probed_numbers
from corrmagic.inputs.table import Table, distinct_names, from_frame

_MOST_NAMED = 12


def _holds_series(values: Iterable[Any], table: Table | None) -> bool:
    first = next(iter(values), None)
    return isinstance(first, Named) or (table is not None if isinstance(first, str) else hasattr(first, "__len__"))


def holds_named_series(given: Any, table: Table | None) -> bool:
    """As against one series that is a mapping of label → value."""
    return isinstance(given, Mapping) and _holds_series(given.values(), table)


def several(given: Any, table: Table | None, default: str, partner: Any = None) -> list[Named]:
    """One variable, or a table, mapping or list of them. `partner` tells a list of rows by its length."""
    rows = len(partner) if hasattr(partner, "__len__") and not isinstance(partner, str) else None
    name, value = (given.name, given.value) if isinstance(given, Named) else (default, given)
    variables: list[Any] = [given]
    if isinstance(value, list | tuple) and _holds_series(value, table):
        is_rows = len(value) == rows and isinstance(value[0], list | tuple | np.ndarray) and len(value[0]) != rows
        if is_rows and len(set(map(len, value))) > 1:
            raise CorrmagicError(f"The rows of {name} differ in length. Mark the gaps with NaN.")
        variables = [list(column) for column in zip(*value)] if is_rows else list(value)
    elif isinstance(value, Mapping):
        if _holds_series(value.values(), table):
            variables = [Named(str(key), table[v] if table and isinstance(v, str) else v) for key, v in value.items()]
    elif (columns := from_frame(value)) and (len(columns.names) > 1 or hasattr(value, "columns")):
        variables = [Named(c, columns[c]) if hasattr(value, "columns") else columns[c] for c in columns.names]
    defaults = [name] if len(variables) == 1 else [f"{name}{index + 1}" for index in range(len(variables))]
    found = [named(table.variable(v) if table else v, fallback) for v, fallback in zip(variables, defaults)]
    return [replace(v, name=unique) for unique, v in zip(distinct_names([v.name for v in found]), found)]


def observe_table(
    table: Table,
    columns: Iterable[Any] | None,
    extras: Mapping[str, Sequence[Any]],
    align: str | None,
    response: Named | None = None,
    *,
    with_categories: bool = True,
    keep_totals: bool = False,
) -> Observations:
    """The chosen columns, or all that can be related and that nothing else names. A response comes first."""
    first = [response] if response else []
    taken = [*first, *(one for given in extras.values() for one in given)]
    taken_names = {one if isinstance(one, str) else unmarked(named(one, "").name) for one in taken}
    note = None
    if columns is None:
        unnamed = UnnamedColumns(table, taken_names, "counts" in extras)
        chosen = unnamed.relatable if with_categories else unnamed.numbers
        note = unnamed.note(chosen)
    else:
        chosen = [columns] if isinstance(columns, str) else list(columns)
    limit = limits.COLUMNS if response else limits.MATRIX_COLUMNS
    limits.enforce(len(chosen), limit, "The table", "columns", "Name the ones you need.")
    variables = several([*first, *(table.variable(with_mark_read(one, table)) for one in chosen)], table, "x")
    if len(variables) < 2:
        lacking = f"There is no other column to relate to {response.name}." if response else ""
        raise CorrmagicError(
            f"{lacking or 'A matrix needs two or more columns of numbers or categories.'} {note or ''}".strip()
        )
    given = observe([(variable, "x") for variable in variables], table, extras, align=align, keep_totals=keep_totals)
    findings = (*_with_joined_codings(given), *filter(None, [note]))
    if given.table is None:
        return replace(given, findings=findings)
    groupings = possible_groupings(given.table, set(), len(given))
    numbers = probed_numbers(given.table, set(), len(given))
    return replace(given, other_groupings=groupings, other_numbers=numbers, findings=findings)


def _with_joined_codings(given: Observations) -> list[Finding]:
    """One note says what is 1 in all the columns that have two levels."""
    coded = [column for column in given.columns if column.levels and not column.is_category]
    if len(coded) < 2:
        return list(given.findings)
    own = [column.notes[-1] for column in coded]
    ones = wording.listing((f"{column.name} {column.levels[1]}" for column in coded), _MOST_NAMED)
    joined = Finding("read-as", "note", f"These count as 1, and their other level as 0: {ones}.")
    return [*(finding for finding in given.findings if finding not in own), joined]
