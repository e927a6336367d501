"""Reading one ranked list, or a run of many: from TREC files, JSON, long tables, arrays or mappings."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, cast

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.variables import Named, is_missing
from corrmagic.inputs.rankings import trec
from corrmagic.inputs.rankings.given_list import GivenList, given_list, highest_first_note, read_list_unchecked
from corrmagic.inputs.rankings.hits import is_pair_with_score, lowest_is_best, split_hits, usual_name
from corrmagic.inputs.rankings.log import Log
from corrmagic.inputs.rankings.long_table import NO_QUERY, ColumnNames, names_columns, results_in
from corrmagic.inputs.rankings.neighbours import distances_and_ids
from corrmagic.inputs.rankings.ranking import refuse_ranks_as_scores
from corrmagic.inputs.rankings.responses import are_responses, extract_hits, is_one_response
from corrmagic.inputs.rankings.run import Entries, Run, split
from corrmagic.inputs.rankings.sources import TextFile, by_query, holds_lists, long_table, numbered_rows, opened
from corrmagic.inputs.rankings.systems import files_matching, runs_in
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.reader import read_text
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources


def load_all(variable: Named, columns: ColumnNames, reading: Reading, *, wants_run: bool) -> list[GivenList | Run]:
    """Return what the value holds: one list, one run or several runs. `wants_run` decides where it could be either."""
    name, value = variable.name, variable.value
    if isinstance(value, GivenList | Run):
        return [value]
    several = files_matching(value)
    if several is None:
        value = opened(value, reading)
        several = runs_in(value, columns, name)
    if several is None and isinstance(value, TextFile):
        value = _from_text(value, columns, reading)
        several = runs_in(value, columns, name) if isinstance(value, Table) else None
    if several is None:
        return [_load(name, value, columns, reading, wants_run)]

    limits.enforce(len(several), limits.RUNS, name, "runs", "Compare fewer at a time.")
    return [load_rankings(Named(*one), columns, reading, wants_run=True) for one in several.items()]


def load_rankings(variable: Named, columns: ColumnNames, reading: Reading, *, wants_run: bool) -> GivenList | Run:
    return the_only(variable.name, load_all(variable, columns, reading, wants_run=wants_run))


def the_only(name: str, loaded: list[GivenList | Run]) -> GivenList | Run:
    """Return the one list or run that a value holds, and refuse several."""
    if len(loaded) > 1:
        names = wording.listing([one.name for one in loaded], 3)
        raise CorrmagicError(f"{name} holds several runs ({names}). Pick one, or make them a leaderboard.")
    return loaded[0]


def _load(name: str, value: Any, columns: ColumnNames, reading: Reading, wants_run: bool) -> GivenList | Run:
    if (
        not isinstance(value, Entries)
        and is_one_response(value)
        and not names_columns(value if isinstance(value, Mapping) else (), columns)
    ):
        hits = extract_hits(name, [name], [value], reading.item)
        if not (hits and numbered_rows(hits.lists[0]) and not all(map(is_pair_with_score, hits.lists[0]))):
            return given_list(Named(name, value), reading)
        value, reading = hits.lists[0], replace(reading, item=hits.item)  # one response to a batch of queries
    elif are_responses(value):
        value = dict(enumerate(value))
    found = long_table(value, columns, "score")
    if found and (log := Log.of(found[0], columns.query)):
        value = replace(_from_log(name, log, columns, reading), table=(log.table, log.queries))
    elif found:
        log_sources(Source.LONG_TABLE)
        table, columns = found
        value = results_in(table.as_declared(reading), columns, name, reading)
    elif neighbours := distances_and_ids(value):
        value = _from_neighbours(name, *neighbours, reading)
    elif _is_one_row_or_column(value) and not wants_run:
        note = f"{name} has the shape {value.shape}, and was read as one list. For one list a row, add .tolist()."
        given = given_list(Named(name, value), reading)
        return replace(given, notes=(*given.notes, Finding("read-as", "note", note)))
    elif rows := _rows_of_ids(name, value):
        value = rows
    if holds_lists(value):
        value = _from_mapping(name, value, reading)
        if value.numbers is not None and not (value.lowest_first or reading.lowest_first):
            refuse_ranks_as_scores(name, split(cast(list[Any], value.numbers), value.lengths))
            value = replace(value, notes=(*value.notes, highest_first_note()))
    if not isinstance(value, Entries):
        return given_list(Named(name, value), reading)
    if value.numbers is not None and not value.by_rank:
        log_sources(Source.SCORES)
        value = replace(value, lowest_first=value.lowest_first or reading.lowest_first)
    if list(value.queries) == [NO_QUERY]:
        return GivenList(name, value.items, np.asarray(value.numbers).tolist(), value.lowest_first, value.notes)
    return Run.of(name, value, as_trec=reading.ties == "trec")


def _from_log(name: str, log: Log, columns: ColumnNames, reading: Reading) -> Entries:
    order_by = columns.score or columns.rank
    if order_by not in log.lists:
        return _from_mapping(name, log.responses(name, columns.item), log.without_item_option(reading))
    log_sources(Source.ORDERING)
    by_rank = columns.rank is not None
    entries = log.with_numbers(name, columns.item, order_by)
    return replace(entries, lowest_first=by_rank or lowest_is_best(order_by), by_rank=by_rank)


def _from_neighbours(name: str, distances: Array, ids: Array, reading: Reading) -> Entries:
    """The ids keep their order, and equal distances tie."""
    places = np.cumsum(distances != np.roll(distances, 1, axis=1), axis=1).ravel()
    queries, lengths = list(map(str, range(len(ids)))), np.full(len(ids), ids.shape[1])
    hits = split_hits(name, ids.ravel().tolist(), reading, lengths, were_served=True)
    return Entries(queries, lengths, hits.items, places, lowest_first=True, by_rank=True)


def _from_text(file: TextFile, columns: ColumnNames, reading: Reading) -> Any:
    by_rank = columns.rank is not None
    if not reading.header_line and (entries := trec.read_run(file, by_rank=by_rank, reading=reading)):
        if columns.score or (columns.rank and entries.by_rank):
            log_sources(Source.ORDERING)
        return entries
    head = file.lines[:20]
    has_separators = any(mark in line for line in head for mark in ",;\t|") or file.suffix in (".csv", ".tsv")
    names = head[0].split()
    has_header = len(names) > 1 and (columns.item in names or usual_name(names, "item"))
    if has_separators or has_header or reading.sep or reading.header_line:
        return read_text(file.text, reading, file.name)
    return [line.strip() for line in file.lines if line.strip()]  # one list, an item on each line


def _is_one_row_or_column(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and min(value.shape) == 1


def _rows_of_ids(name: str, value: Any) -> dict[int, Any] | None:
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind == "f":
        raise CorrmagicError(
            f"{name} holds floats, which are no ids. Give the array of ids, such as np.argsort(-{name}), "
            f"or name a table's columns with {spell('item')}."
        )
    is_one_list_of_pairs = isinstance(value, list) and all(map(is_pair_with_score, value))
    return None if is_one_list_of_pairs else numbered_rows(value)


def _from_mapping(name: str, mapping: Any, reading: Reading) -> Entries:
    queries, lists = by_query(name, mapping)
    if found := extract_hits(name, queries, lists, reading.item):
        lists, reading = found.lists, replace(reading, item=found.item)
    forms = set(map(type, lists))
    if not forms <= {dict, list, tuple}:  # a query without an answer must not change how the others are read
        lists = [({} if dict in forms else []) if is_missing(one) else one for one in lists]
        forms = set(map(type, lists))
    if forms == {dict}:
        scores = list(chain.from_iterable(map(dict.values, lists)))
        return Entries(queries, _lengths(lists), list(chain.from_iterable(lists)), scores, may_repeat=False)
    if forms <= {list, tuple}:
        lengths = _lengths(lists)
        hits = split_hits(name, list(chain.from_iterable(lists)), reading, lengths, were_served=bool(found))
        return Entries(
            queries,
            lengths,
            hits.items,
            hits.scores,
            hits.are_distances,
            notes=(*(found.notes if found else ()), *hits.notes),
        )
    given = [read_list_unchecked(Named(name, one), reading) for one in lists]
    items = list(chain.from_iterable(one.items for one in given))
    notes = tuple(dict.fromkeys(note for one in given for note in one.notes))
    if all(one.scores is None for one in given):
        return Entries(queries, _lengths(given), items, notes=notes)
    lowest_first = any(one.lowest_first for one in given)
    step = 1 if lowest_first else -1
    scores = list(chain.from_iterable(one.scores or range(0, step * len(one), step) for one in given))
    return Entries(queries, _lengths(given), items, scores, lowest_first, notes=notes)


def _lengths(lists: list[Any]) -> Any:
    return np.fromiter(map(len, lists), int, len(lists))
