"""One table that holds several lists of the same items: a long one by year or judge, or a wide one."""

import os
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.grouping import exact_grouping, level_name
from corrmagic.inputs.columns.pairing import index_of
from corrmagic.inputs.columns.variables import Named, pick
from corrmagic.inputs.files.opening import is_path, open_table
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.hits import lowest_is_best, usual_name
from corrmagic.inputs.rankings.long_table import ColumnNames
from corrmagic.inputs.rankings.ranking import RANK_NAME, is_named_as_ranks, refuse_ranks_as_scores
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources
from corrmagic.spec.options import marks_in


def as_table(value: object, reading: Reading) -> Table | None:
    """Return the table of a frame, or of a file that is no TREC run by its suffix."""
    if is_path(value):
        is_a_table = str(value).lower().endswith((".csv", ".tsv", ".xlsx", ".parquet")) and os.path.isfile(str(value))
        return open_table(value, reading).as_declared(reading) if is_a_table else None
    return from_frame(value) if hasattr(value, "columns") else None


def lists_in(table: Table, columns: ColumnNames, reading: Reading) -> list[GivenList]:
    """Return the table's lists, or none if it is of another kind, such as runs of many queries."""
    if not usual_name(set(table.names) - {columns.query, columns.item}, "query"):
        return _in_rows(table, columns, reading) or _in_columns(table, columns, reading)
    is_a_run = columns != ColumnNames() or any(usual_name(table.names, role) for role in ("item", "score", "rank"))
    return [] if is_a_run else _in_columns(table, columns, reading)  # a judge may be called Q


def _distinct(table: Table, *names: str) -> int:
    return len(set(zip(*(map(str, pick(table[name])) for name in names))))


def _in_rows(table: Table, columns: ColumnNames, reading: Reading) -> list[GivenList]:
    """Return the lists of a long table, in which each item has a row for each list."""
    numbers = table.holding("number")
    ranks = [name for name in numbers if RANK_NAME.search(name) and is_named_as_ranks(name, table.column(name).values)]
    order = columns.rank or columns.score or next(iter(ranks), None) or usual_name(numbers, "score")
    order = order or (table.names[-1] if len(table.names) == 3 else None)
    if order not in numbers:
        return []

    rows = len(table[order])
    sizes = {name: _distinct(table, name) for name in table.names if name != order and table.contents[name] != "other"}
    item = columns.item or usual_name(set(sizes) - {columns.query}, "item")
    readings = {
        of_lists: of_items
        for of_items, of_lists in reversed(list(permutations(sizes, 2)))
        if (of_items == item if item else table.contents[of_items] == "text" or len(sizes) == 2)
        and columns.query in (None, of_lists)
        and sizes[of_items] < rows
        and 1 < sizes[of_lists] <= min(limits.LISTS, rows / 2)
        and _distinct(table, of_items, of_lists) == rows
    }
    are_ranks = bool(columns.rank) or (order in ranks and not columns.score)
    if are_ranks and readings:  # within a list, ranks seldom repeat
        places = {name: _distinct(table, name, order) for name in readings}
        readings = {name: readings[name] for name in readings if places[name] == max(places.values())}
    if len(readings) > 1:
        choices = wording.listing((spell("query", name) for name in readings), conjunction="or")
        raise CorrmagicError(f"The table holds several lists. Say which column tells them apart, with {choices}.")
    if not readings:
        return []

    of_lists, of_items = readings.popitem()
    grouping = exact_grouping(Named(of_lists, table[of_lists]))
    values = table.column(order).values
    lists = []
    for code, level in enumerate(grouping.levels):
        some = np.flatnonzero(grouping.codes == code)
        lowest_first = are_ranks or lowest_is_best(order)
        lists.append(GivenList(level_name(level), pick(table[of_items], some), values[some].tolist(), lowest_first))
    return _with_direction(lists, f"Each {of_lists} is a list of {of_items}, by {order}", columns, reading)


def _in_columns(table: Table, columns: ColumnNames, reading: Reading) -> list[GivenList]:
    """Return the lists of a wide table, which has a row for each item and a column of numbers for each list."""
    first = table.names[0]
    item = columns.item or (first if table.contents[first] == "text" else usual_name(table.names, "item"))
    listed = columns.rank or columns.score
    names = list(marks_in(listed)) if listed else [name for name in table.holding("number") if name != item]
    if len(names) < 2 or columns.query:
        return []
    # Then the numbers belong to one list, or each column of them to the items beside it.
    is_one_list = usual_name(names, "score") and usual_name(names, "rank")
    has_later_items = "text" in map(table.contents.get, table.names[table.names.index(table.checked(names[0])) :])
    if not listed and (is_one_list or (has_later_items and not columns.item)):
        return []
    items = pick(table[item]) if item else _shared_index(table, names)
    if not items or len(set(map(str, items))) < len(items):
        return []

    lists = []
    for name in names:
        values = table.column(name).values
        are_ranks = bool(columns.rank) or (is_named_as_ranks(name, values) and not columns.score)
        lists.append(GivenList(name, items, values.tolist(), are_ranks or all(map(lowest_is_best, names))))
    return _with_direction(lists, f"Each column of numbers is a list of {item or 'the index'}", columns, reading)


def _shared_index(table: Table, names: list[str]) -> list[Any]:
    first, *others = (index_of(table[name]) for name in names)
    return list(first) if first is not None and first.dtype.kind not in "iu" and all(map(first.equals, others)) else []


def _with_direction(lists: list[GivenList], how: str, columns: ColumnNames, reading: Reading) -> list[GivenList]:
    """Return the lists with a note on how they were read. Refuse numbers that could be ranks or points."""
    log_sources(Source.LONG_TABLE, Source.ITEM_FIELD, Source.ORDERING, Source.SCORES)
    lowest = [one.name for one in lists if one.lowest_first or reading.lowest_first]
    if not columns.score:
        unsure = [one.scores or () for one in lists if one.name not in lowest]
        refuse_ranks_as_scores("the table", unsure, f"name their columns with {spell('score')}")
    direction = "lowest first" if len(lowest) == len(lists) else "highest first"
    direction += f" except in {wording.listing(lowest)}" if 0 < len(lowest) < len(lists) else ""
    notes = (Finding("read-as", "note", f"{how}, {direction}.", is_prominent=True),)
    return [replace(one, lowest_first=one.name in lowest, notes=notes) for one in lists]
