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
from corrmagic.inputs.rows.categories import category_of, holds_words, only_names_the_rows
from corrmagic.inputs.rows.factors import unmarked, with_mark_read
from corrmagic.inputs.rows.grouping import possible_groupings, probed_numbers
from corrmagic.inputs.rows.observations import Observations, observe
from corrmagic.inputs.table import Table, distinct_names, from_frame
from corrmagic.names import shorten_apart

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
    defaults = [name] if len(variables) == 1 else [f"{name}{place + 1}" for place in range(len(variables))]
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
) -> Observations:
    """The chosen columns, or all that can be related and that nothing else names. A response comes first."""
    first = [response] if response else []
    taken = [*first, *(one for given in extras.values() for one in given)]
    taken_names = {one if isinstance(one, str) else unmarked(named(one, "").name) for one in taken}
    left_out = unrelatable_columns(table, taken_names, with_categories, "counts" in extras) if columns is None else {}
    if columns is None:
        chosen = [name for name in table.names if name not in taken_names and name not in left_out]
    else:
        chosen = [columns] if isinstance(columns, str) else list(columns)
    limit = limits.COLUMNS if response else limits.MATRIX_COLUMNS
    limits.enforce(len(chosen), limit, "The table", "columns", "Name the ones you need.")
    variables = several([*first, *(table.variable(with_mark_read(one, table)) for one in chosen)], table, "x")
    note = _left_out_note(left_out)
    if len(variables) < 2:
        lacking = f"There is no other column to relate to {response.name}." if response else ""
        raise CorrmagicError(
            f"{lacking or 'A matrix needs two or more columns of numbers or categories.'} {note}".strip()
        )
    given = observe([(variable, "x") for variable in variables], table, extras, align=align)
    findings = (*_with_joined_codings(given), *([Finding("read-as", "note", note)] if note else []))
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
    own = [note for column in coded for note in column.notes if note.level == "note"]
    ones = wording.listing((f"{column.name} {column.levels[1]}" for column in coded), _MOST_NAMED)
    joined = Finding("read-as", "note", f"These count as 1, and their other level as 0: {ones}.")
    return [*(finding for finding in given.findings if finding not in own), joined]


def unrelatable_columns(table: Table, taken: set[str], with_categories: bool, is_a_tally: bool) -> dict[str, str]:
    """For each such column, why."""
    reasons = {"text": "text", "empty": "no values", "index": "row labels", "other": "not numbers"}
    found = {name: reasons[role] for name, role in table.roles.items() if role != "number" and name not in taken}
    for name in table.named_as("text") if with_categories else ():
        if name in found and holds_words(table[name]):
            category = category_of(Named(name, table[name]))
            is_a_label = only_names_the_rows(category) and not (is_a_tally and len(category.levels) <= limits.LEVELS)
            found[name] = "row labels" if is_a_label else "" if len(category.levels) > 1 else "one level"
    found = {name: reason for name, reason in found.items() if reason}
    for name in table.named_as("number"):
        surely_numbers = getattr(getattr(table[name], "dtype", None), "kind", "O") in "iuf"
        try:
            if not surely_numbers and name not in taken:
                table.column(name)
        except CorrmagicError as error:
            found[name] = str(error).split(". ")[0]
    return found


def _left_out_note(reasons: Mapping[str, str]) -> str:
    labels = shorten_apart(list(reasons)[:_MOST_NAMED], 60)
    said = [f"{label} ({reason})" for label, reason in zip(labels, reasons.values())]
    if len(reasons) > _MOST_NAMED:
        said.append(f"and {len(reasons) - _MOST_NAMED} more")
    return f"Columns left out: {'; '.join(said)}." if said else ""
