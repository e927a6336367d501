"""Tables with one row for each query and item."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Floats
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.grouping import exact_grouping
from corrmagic.inputs.columns.variables import Named, is_missing, pick
from corrmagic.inputs.rankings.hits import lowest_is_best, ordering, ranks_lead_note, steps_within, usual_name
from corrmagic.inputs.rankings.ranking import refuse_ranks_as_scores
from corrmagic.inputs.rankings.run import Entries, split, texts_of
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.roles import NAMED_AS_AN_ID
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources
from corrmagic.spec.options import marks_in
from corrmagic.spec.spec import Spec

NO_QUERY = ""  # the one key of a table without a column of queries
_LIKE_A_GRADE = re.compile(r"rel(?!eas)|grade|label|judg|gain|rat(ing|e)|stars?|score|click|weight|target", re.I)
_GRADE_WORD = re.compile(
    r"relevan|exact|partial|perfect|excellent|^(good|fair|bad|correct|wrong|yes|no|true|false)$", re.I
)
_NAMES_A_JUDGE = re.compile(r"(id|rater|label+er|grader|judge|name)$", re.I)
_MOST_WORDED_GRADES = 8


@dataclass(frozen=True)
class ColumnNames:
    query: str | None = None
    item: str | None = None
    score: str | None = None
    rank: str | None = None

    @classmethod
    def of(cls, spec: Spec) -> "ColumnNames":
        return cls(
            ",".join(marks_in(spec["query"])) if isinstance(spec["query"], list | tuple) else spec["query"],
            spec["item"],
            spec["score"],
            spec["rank"],
        )

    def __post_init__(self) -> None:
        if self.score is not None and self.rank is not None:
            raise CorrmagicError(f"{spell('score')} and {spell('rank')} both say how to order the items. Keep one.")


def names_columns(keys: Iterable[Any], names: ColumnNames) -> bool:
    """Return whether a mapping's keys are a long table's columns, as against queries."""
    texts = [key for key in islice(keys, 100) if isinstance(key, str)]
    has_numbers = any(usual_name(texts, role) for role in ("score", "rank", "grade"))
    named = (names.query, names.item, names.score, names.rank)
    return any(name in texts for name in named) or bool(usual_name(texts, "item") and has_numbers)


def with_query_key(table: Table, names: ColumnNames) -> Table:
    """Return the table with a column that joins those of `query`, where that names several."""
    parts = marks_in(names.query or "")
    if len(parts) < 2 or names.query in table.names or not all(part in table for part in parts):
        return table
    keys = [
        None if any(map(is_missing, row)) else "/".join(texts_of(row)) for row in zip(*(pick(table[p]) for p in parts))
    ]
    return with_column(table, str(names.query), keys)


def with_column(table: Table, name: str, values: list[Any]) -> Table:
    columns = [*(table[one] for one in table.names), values]
    return Table([*table.names, name], columns.__getitem__, table.findings)


def item_column(table: Table, query: str | None, name: str) -> str | None:
    """Return the column with a usual name for items. A column called id may just number the rows."""
    others = [one for one in table.names if one != query]
    item = usual_name(others, "item")
    if item is None or item.casefold() != "id":
        return item
    others.remove(item)
    ids = pick(table[item])
    counts_the_rows = all(isinstance(one, int) for one in ids) and bool((np.diff(ids) == 1).all())
    named = [one for one in others if usual_name([one], "item") or (counts_the_rows and NAMED_AS_AN_ID.search(one))]
    if named and not (counts_the_rows and len(named) == 1):
        raise CorrmagicError(
            f"In {name}, {wording.listing([item, *named])} could each hold the items. "
            f"Name one, as in {spell('item', named[0])}."
        )
    return named[0] if named else item


def _needs(table: Table, name: str, what: str) -> CorrmagicError:
    return CorrmagicError(f"Say which column of {name} holds {what}. It has {wording.listing(table.names, 12)}.")


def results_in(table: Table, names: ColumnNames, name: str, reading: Reading) -> Entries:
    query = names.query or usual_name(set(table.names) - {names.item}, "query")
    item = names.item or item_column(table, query, name)
    log_sources(Source.ITEM_FIELD, Source.ORDERING)
    score = None if names.rank else names.score or usual_name(table.names, "score")
    order_by = score or names.rank or usual_name(table.names, "rank")
    left_over = [column for column in table.names if column not in (query, order_by, usual_name(table.names, "rank"))]
    if item is None and query and order_by and len(left_over) == 1:
        item = left_over[0]
    if item is None:
        raise _needs(table, name, f"the items, with {spell('item')}")
    if order_by is None:
        raise _needs(table, name, f"the order, with {spell('score')} (highest first) or {spell('rank')} (lowest first)")
    numbers = table.column(order_by).values
    if query is None:
        _refuse_hidden_queries(table, item, order_by, name)
    lowest_first = score is None or lowest_is_best(score) or reading.lowest_first
    rank = usual_name(table.names, "rank")
    is_unasked = score and not (names.score or reading.lowest_first)
    if rank and is_unasked and _ranks_lead(table, query, rank, order_by, name):
        entries = results_in(table, replace(names, rank=rank), name, reading)
        return replace(entries, notes=(*entries.notes, ranks_lead_note(name, rank, order_by)))

    entries = grouped(table, query, item, numbers, name)
    queries = f"queries in {query}, " if query else ""
    message = f"In {name}: {queries}items in {item}, {ordering(order_by, lowest_first)}."
    is_a_guess = bool(score) and score != "score" and not (reading.score or reading.lowest_first)
    if is_a_guess and not lowest_first:
        lists = split(np.asarray(entries.numbers).tolist(), entries.lengths)
        refuse_ranks_as_scores(order_by, lists, f"name the columns with {spell('score')}")
    is_turned_by_its_name = lowest_is_best(score) and not reading.lowest_first
    note = Finding("read-as", "note", message, is_prominent=is_a_guess or is_turned_by_its_name)
    return replace(entries, lowest_first=lowest_first, by_rank=score is None, notes=(*table.findings, note))


def _ranks_lead(table: Table, query: str | None, rank: str, score: str, name: str) -> bool:
    """Return whether the scores run against the ranks throughout. Refuse scores that do so only in places."""
    if table.contents[rank] != "number":
        return False
    ranks, scores = table.column(rank).values, table.column(score).values
    owners = exact_grouping(Named(query, table[query])).codes if query else np.zeros(len(ranks), int)
    order = np.lexsort((ranks, owners))
    lengths = np.bincount(owners)
    steps = steps_within(scores[order], lengths)[steps_within(ranks[order], lengths) > 0]
    gains = -steps if lowest_is_best(score) else steps
    if (gains > 0).any() and (gains < 0).any():
        raise CorrmagicError(
            f"In {name}, {rank} and {score} give different orders. "
            f"Say which counts, with {spell('rank', rank)} or {spell('score', score)}."
        )
    return bool((gains > 0).any())


def _refuse_hidden_queries(table: Table, item: str, order_by: str, name: str) -> None:
    """Refuse one list whose items recur, or whose order starts afresh, with each value of another column."""
    items = pick(table[item])
    steps = np.diff(table.column(order_by).values)
    for other in table.names:
        if other in (item, order_by) or table.contents[other] == "other":
            continue
        grouping = exact_grouping(Named(other, table[other]))
        if not 1 < len(grouping.levels) <= len(items) / 2:
            continue
        is_step_within = np.diff(grouping.codes) == 0
        is_in_blocks = np.count_nonzero(~is_step_within) < len(grouping.levels)
        starts_afresh = is_in_blocks and _is_sorted(steps[is_step_within]) and not _is_sorted(steps)
        texts = texts_of(items)
        items_recur = len(set(texts)) < len(set(zip(grouping.codes.tolist(), texts)))
        if starts_afresh or items_recur:
            raise CorrmagicError(
                f"{name} seems to hold a list for each {other}. If so, add {spell('query', other)}. "
                f"If it is one list, leave {other} out of the table."
            )


def _is_sorted(steps: Floats) -> bool:
    return bool((steps >= 0).all() or (steps <= 0).all())


def judgments_in(table: Table, names: ColumnNames, words: Collection[str]) -> Entries:
    """`words` are those that the user gave numbers for."""
    query = names.query if names.query in table.names else usual_name(table.names, "query")
    item = names.item if names.item in table.names else item_column(table, query, "the judgments")
    log_sources(*[Source.ITEM_FIELD] * (item == names.item))
    left_over = [name for name in table.names if name not in (query, usual_name(table.names, "grade"))]
    if item is None and query and len(left_over) == 1:
        item = left_over[0]
    if query is None or item is None:
        raise _needs(table, "the judgments", f"the query and the item, with {spell('query')} and {spell('item')}")
    others = [name for name in table.names if name not in (query, item)]
    worded = [name for name in others if words and not _words_in(table, name).isdisjoint(words)]
    grade = next(iter(worded), None) or usual_name(others, "grade")
    others = [name for name in others if not _NAMES_A_JUDGE.search(name)]
    likely = [grade] if grade else [name for name in others if _holds_grades(table, name)]
    if len(likely) > 1:
        raise CorrmagicError(
            f"In the judgments, {wording.listing(likely)} could each be the grade. Name one relevance."
        )
    grade = next(iter(likely), None)
    grades: Array = np.ones(len(table[item]))
    if grade:
        is_text = table.contents[grade] == "text" or grade in worded
        grades = np.array(pick(table[grade]), object) if is_text else table.column(grade).absolute
    message = f"In the judgments: queries in {query}, items in {item}, "
    message += f"grades in {grade}." if grade else "each one relevant."
    doubtful = [] if grade else [name for name in others if _could_be_grades(table, name)]
    return replace(grouped(table, query, item, grades, "the judgments"), notes=(judgments_note(message, doubtful),))


def judgments_note(message: str, doubtful: Sequence[str]) -> Finding:
    """Say how the judgments were read. It is a warning if the `doubtful` fields may hold grades that went unused."""
    if doubtful:
        message += f" If {wording.listing(doubtful, 3, 'or')} holds grades, rename it to relevance."
    return Finding("read-as", "warning" if doubtful else "note", message)


def _words_in(table: Table, name: str) -> set[str]:
    cells = pick(table[name]) if table.contents[name] != "other" else ()
    return {cell.strip().casefold() for cell in set(cells) if isinstance(cell, str)}


def _could_be_grades(table: Table, name: str) -> bool:
    return table.contents[name] == "number" or 1 < len(_words_in(table, name)) <= _MOST_WORDED_GRADES


def _holds_grades(table: Table, name: str) -> bool:
    if table.contents[name] == "text":
        words = _words_in(table, name)
        is_all_that_is_left = len(table.names) == 3 and 1 < len(words) <= len(table[name]) / 2
        looks_so = is_all_that_is_left or _LIKE_A_GRADE.search(name) or any(map(_GRADE_WORD.search, words))
        return len(words) <= _MOST_WORDED_GRADES and bool(looks_so)
    if table.contents[name] != "number":
        return False
    column = table.column(name)
    is_yes_or_no = np.array_equal(np.unique(column.values), [0, 1])
    return column.kind == "number" and (bool(_LIKE_A_GRADE.search(name)) or (is_yes_or_no and len(table.names) == 3))


def grouped(table: Table, query: str | None, item: str, numbers: Array | None, name: str) -> Entries:
    """Each query's rows keep their order."""
    items = pick(table[item])
    if query is None:
        return Entries([NO_QUERY], np.array([len(items)]), items, numbers)
    keys = pick(table[query])
    if not set(map(type, keys)) <= {str, int}:
        _refuse_missing_query(table, query, keys, name)
    places: dict[str, int] = {}
    codes = np.array([places.setdefault(key, len(places)) for key in texts_of(keys)], int)
    order = np.argsort(codes, kind="stable")
    items = list(map(items.__getitem__, order.tolist()))
    numbers = None if numbers is None else numbers[order]
    return Entries(list(places), np.bincount(codes), items, numbers, table=(table, keys))


def _refuse_missing_query(table: Table, query: str, keys: list[Any], name: str) -> None:
    for row, key in enumerate(keys):
        if is_missing(key):
            cells = table[query]
            where = f"Line {cells.lines[row]}" if isinstance(cells, TextCells) else f"Row {row}"
            raise CorrmagicError(f"{where} of {name} has no {query}. Fill it in, or remove the row.")
