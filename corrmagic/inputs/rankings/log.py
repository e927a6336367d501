"""An evaluation log: a table with one row for each query, and a list in a cell."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.pairing import index_of
from corrmagic.inputs.columns.variables import is_missing, pick
from corrmagic.inputs.rankings.hits import is_many, usual_name
from corrmagic.inputs.rankings.responses import FAILURES, IDS
from corrmagic.inputs.rankings.run import Entries, texts_of
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.by_line import listed_values
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

_WRITTEN_LIST = re.compile(r"\s*\[.*\]\s*", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"np\.(?:u?int|float|str_)\d*\(('[^']*'|[^()]*)\)")


@dataclass(frozen=True, eq=False)
class Log:
    table: Table
    lists: list[str]  # the columns that hold them
    queries: list[str]
    query_column: str | None

    @classmethod
    def of(cls, table: Table, query: str | None) -> Self | None:
        """Return the log, or None for another kind of table. Queries without distinct ids go by the index or row."""
        lists = [name for name in table.names if _holds_lists(table, name)]
        if not lists:
            return None
        query = table.checked(query) if query else usual_name(table.names, "query")
        item = usual_name(set(table.names).difference(lists), "item")
        has_a_row_for_each_item = query and item and not _are_distinct(pick(table[query]))
        if has_a_row_for_each_item:
            return None

        cells = table[lists[0]]
        index = index_of(cells)
        candidates = [pick(table[query]) if query else None, None if index is None else index.tolist()]
        ids = next(filter(_are_distinct, candidates), None) or range(len(cells))
        log_sources(Source.LONG_TABLE)
        return cls(table, lists, texts_of(ids), query)

    def by_query(self, column: str) -> dict[str, Any]:
        cells = pick(self.table[column])
        return dict(zip(self.queries, map(_as_list, cells) if column in self.lists else cells))

    def responses(self, name: str, wanted: str | None) -> dict[str, Any]:
        """Return the log as one run or as judgments. A row that says more than one list is a response as a whole."""
        self._require_distinct_queries(name)
        parts = [wanted] if wanted in self.lists else self.lists
        parts = list(dict.fromkeys([*parts, *(path[0] for path in FAILURES if path[0] in self.table)]))
        if len(parts) == 1:
            return self.by_query(parts[0])
        rows = zip(*(self.by_query(part).values() for part in parts))
        return {query: dict(zip(parts, row)) for query, row in zip(self.queries, rows)}

    def with_numbers(self, name: str, wanted: str | None, numbers: str) -> Entries:
        """Return the list of ids, and for each id the score or grade at its place in the column `numbers`."""
        self._require_distinct_queries(name)
        others = [column for column in self.lists if column != numbers]
        ids = list(filter(IDS.fullmatch, others)) or others
        if wanted is not None and wanted in others:
            log_sources(Source.ITEM_FIELD)
            ids = [wanted]
        if len(ids) != 1:
            raise CorrmagicError(f"Say which column of {name} holds the ids for {numbers}, with {spell('item')}.")
        items, values = (
            [cell if is_many(cell) else () for cell in self.by_query(one).values()] for one in (*ids, numbers)
        )
        for query, own_items, own_values in zip(self.queries, items, values):
            if len(own_items) != len(own_values):
                where = f"for the query {wording.quoted(query)}"
                raise CorrmagicError(f"In {name}, {ids[0]} and {numbers} differ in length {where}. Give each id one.")
        return Entries(self.queries, np.fromiter(map(len, items), int), list(chain(*items)), list(chain(*values)))

    def _require_distinct_queries(self, name: str) -> None:
        if self.query_column and texts_of(pick(self.table[self.query_column])) != self.queries:
            way_out = f"Give each its own, or name a key of several columns with {spell('query')}."
            raise CorrmagicError(f"In {name}, some rows repeat a {self.query_column} or lack one. {way_out}")

    def without_item_option(self, reading: Reading) -> Reading:
        """Return the reading without `item`, if that named a column of lists."""
        if reading.item not in self.lists:
            return reading
        log_sources(Source.ITEM_FIELD)
        return replace(reading, item=None)

    @property
    def topics(self) -> dict[str, Any] | None:
        """These are the queries' texts, where they are not their ids already."""
        others = [name for name in self.table.names if name not in self.lists]
        texts = (self.by_query(name) for name in others if usual_name([name], "text"))
        return next((found for found in texts if texts_of(list(found.values())) != self.queries), None)


def _are_distinct(ids: Sequence[Any] | None) -> bool:
    return ids is not None and not any(map(is_missing, ids)) and len(set(texts_of(ids))) == len(ids)


def _holds_lists(table: Table, name: str) -> bool:
    try:
        example = table.example(name)
    except CorrmagicError:
        return False
    return is_many(example) or (isinstance(example, str) and isinstance(_as_list(example), list))


def _as_list(cell: Any) -> Any:
    """A text file holds a list as JSON or as Python prints it."""
    if not (isinstance(cell, str) and _WRITTEN_LIST.fullmatch(cell)):
        return cell
    cell = _NUMPY_SCALAR.sub(r"\1", cell)
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if cell.strip()[1:2] in "({[":
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            return ast.literal_eval(cell.strip())  # it reads literals, and runs nothing
        raise CorrmagicError(f"The cell {wording.quoted(cell)} is no list of plain values. Save the log as JSON Lines.")
    return [item.strip("'") for item in listed_values(cell.strip()) if item]
