"""The table of -d or data=, whose columns are rankings, or say something of each query."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.pairing import index_of
from corrmagic.inputs.columns.variables import Named, is_missing, pick
from corrmagic.inputs.files.opening import existing_file, file_text, is_path, open_table
from corrmagic.inputs.rankings.collection import one_for_each_query
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.hits import usual_name
from corrmagic.inputs.rankings.loading import load_all
from corrmagic.inputs.rankings.log import Log
from corrmagic.inputs.rankings.long_table import ColumnNames, grouped, results_in, with_column, with_query_key
from corrmagic.inputs.rankings.ranking import is_named_as_ranks
from corrmagic.inputs.rankings.run import Run
from corrmagic.inputs.rankings.sources import opened
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.lists import read_lists
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

BY_QUERY = ("qrels", "by", "weights", "topics")  # the options that a column of a log can stand for
_ROW_NUMBERS = "the row numbers"
_LIST_IN_A_CELL = re.compile(r'[,;\t]"?\[')


def open_rankings(data: Any, reading: Reading, *, is_long: bool) -> Table:
    """Return a table with a list in each column, or in each cell. If it `is_long`, it has a row for each item."""
    name = str(data).lower().removesuffix(".gz") if is_path(data) else ""
    if name.endswith((".csv", ".tsv", ".txt")) and not is_long:
        text = file_text(existing_file(data), reading)
        if not _LIST_IN_A_CELL.search(text[:10_000]):
            return read_lists(text, reading, str(data))
    content = opened(data, reading) if name.endswith((".json", ".jsonl")) else data
    return open_table(content, reading).as_declared(reading)


@dataclass(frozen=True)
class GivenTable:
    table: Table | None  # of a log, just its runs
    log: Log | None
    columns: ColumnNames
    reading: Reading
    grades: str | None = None  # the column that makes it a flat table, with a row for each judged item

    @classmethod
    def of(cls, table: Table | None, columns: ColumnNames, reading: Reading, qrels: object = None) -> Self:
        table = table and with_query_key(table, columns)
        log = Log.of(table, columns.query) if table else None
        if log is None and table and isinstance(qrels, str) and qrels in table:
            return cls._flat(table, columns, reading, qrels)
        if log is None:
            return cls(table, None, columns, reading)
        return cls(Table(log.lists, lambda place: log.by_query(log.lists[place])), log, ColumnNames(), reading)

    @classmethod
    def _flat(cls, table: Table, columns: ColumnNames, reading: Reading, grades: str) -> Self:
        """Read a table as learning to rank keeps it. Without a column of items, a row goes by its number."""
        query = columns.query or usual_name(table.names, "query")
        if query is None:
            raise CorrmagicError(f"Say which column holds the queries that {grades} judges, with {spell('query')}.")
        item = columns.item or usual_name(set(table.names) - {query}, "item")
        if item is None and usual_name(table.names, "system"):
            raise CorrmagicError(f"The systems of one table need a column of items. Name it with {spell('item')}.")
        if item is None:
            table = with_column(table, _ROW_NUMBERS, [f"row {row}" for row in range(len(table[grades]))])
        log_sources(Source.LONG_TABLE, Source.ITEM_FIELD)
        return cls(table, None, replace(columns, query=query, item=item or _ROW_NUMBERS), reading, grades)

    def load(self, name: str, given: str | Named, *, wants_run: bool) -> list[GivenList | Run]:
        """Return what a variable holds, or a column of the table."""
        table, columns, reading = self.table, self.columns, self.reading
        if isinstance(given, Named):
            return load_all(Named(name, given.value), columns, reading, wants_run=wants_run)
        assert table is not None
        if columns.item or columns.score or columns.rank:
            is_rank = columns.rank or (not columns.score and is_named_as_ranks(given, table.column(given).values))
            ordering = replace(columns, rank=given) if is_rank else replace(columns, score=given)
            rows = (
                results_in(table, ordering, name, reading)
                if self.grades and not usual_name(table.names, "system")
                else table
            )
            return load_all(Named(name, rows), ordering, reading, wants_run=wants_run)
        if columns.query:
            log_sources(Source.LONG_TABLE)
            return [Run.of(name, grouped(table, columns.query, given, None, name))]
        return load_all(Named(name, table[given]), columns, reading, wants_run=wants_run)

    def as_options(self, names: Mapping[str, str], runs: Sequence[Run]) -> dict[str, Any]:
        """Read the options that name a column: of the log, of a run's own table, or of a table of queries."""
        if log := self.log:
            of_log = {option: names[option] for option in BY_QUERY if names.get(option) in log.table.names}
            found: dict[str, Any] = {option: log.by_query(name) for option, name in of_log.items()}
            found |= {option: Named(of_log[option], found[option]) for option in ("by", "weights") if option in found}
            return found if "topics" in names else found | {"topics": log.topics}
        in_tables = {name for run in runs if run.table for name in run.table[0].names}
        found = {option: names[option] for option in ("by", "weights") if names.get(option) in in_tables}
        if self.table and self.grades:
            judged = self.table.rows(np.flatnonzero([not is_missing(one) for one in pick(self.table[self.grades])]))
            grades = np.array(pick(judged[self.grades]), object)
            found["qrels"] = grouped(judged, self.columns.query, str(self.columns.item), grades, "the judgments")
        for option in ("by", "weights", "topics"):
            if option not in found and self.table and (column := names.get(option, "")) in self.table:
                query = self.columns.query or usual_name(self.table.names, "query")
                index = index_of(self.table[column])
                ids = (
                    index.tolist()
                    if query is None and index is not None
                    else pick(self.table[query or self.table.names[0]])
                )
                found[option] = one_for_each_query([(self.table, ids)], column)
                found[option] = found[option] if option == "topics" else Named(column, found[option])
        return found
