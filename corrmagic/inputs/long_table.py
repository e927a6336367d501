"""Tables with one row for each query and item."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.ranking import RANK_NAME, as_text
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells
from corrmagic.inputs.variables import is_missing, pick
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec

_USUAL_NAMES = {
    "query": ("qid", "queryid", "query", "topic", "topicid", "q", "userid", "user"),
    "item": ("docid", "docno", "itemid", "corpusid", "documentid", "item", "doc", "document", "pid", "id"),
    "score": ("score",),
    "rank": ("rank", "position"),
    "grade": ("relevance", "rel", "grade", "label", "judgment", "judgement", "gain", "rating", "score"),
}


@dataclass(frozen=True)
class ColumnNames:
    query: str | None = None
    item: str | None = None
    score: str | None = None
    rank: str | None = None

    @classmethod
    def of(cls, spec: Spec) -> "ColumnNames":
        return cls(spec["query"], spec["item"], spec["score"], spec["rank"])

    def __post_init__(self) -> None:
        if self.score is not None and self.rank is not None:
            raise CorrmagicError(f"{spell('score')} and {spell('rank')} both say how to order the items. Keep one.")


@dataclass(frozen=True, eq=False)
class Rows:
    """Each query's items and their numbers. Without a query column, the one key is ""."""

    by_query: dict[str, tuple[list[Any], list[Any] | None]]
    findings: tuple[Finding, ...] = ()


def _usual(table: Table, role: str) -> str | None:
    simplified = {re.sub(r"[\W_]", "", name.lower()): name for name in reversed(table.names)}
    return next((simplified[name] for name in _USUAL_NAMES[role] if name in simplified), None)


def names_columns(keys: Iterable[Any], names: ColumnNames) -> bool:
    """Whether a mapping's keys are a long table's columns, as against queries."""
    table = Table([key for key in islice(keys, 100) if isinstance(key, str)], lambda _: [])
    has_numbers = any(_usual(table, role) for role in ("score", "rank", "grade"))
    named = (names.query, names.item, names.score, names.rank)
    return any(name in table for name in named if name) or bool(_usual(table, "item") and has_numbers)


def _needs(table: Table, name: str, what: str) -> CorrmagicError:
    return CorrmagicError(f"Say which column of {name} holds {what}. It has {wording.listing(table.names, 12)}.")


def results_in(table: Table, names: ColumnNames, name: str) -> Rows:
    query, item = names.query or _usual(table, "query"), names.item or _usual(table, "item")
    score = None if names.rank else names.score or _usual(table, "score")
    rank = None if score else names.rank or _usual(table, "rank")
    if item is None:
        raise _needs(table, name, f"the items, with {spell('item')}")
    if (ordering := score or rank) is None:
        raise _needs(table, name, f"the order, with {spell('score')} (highest first) or {spell('rank')} (lowest first)")
    column = table.column(ordering)
    numbers = (column.values if score else -column.values).tolist()
    queries = f"queries in {query}, " if query else ""
    how = f"{queries}items in {item}, {'highest' if score else 'lowest'} {ordering} first"
    findings = (*table.findings, Finding("read-as", "note", f"In {name}: {how}."))
    grouped = _grouped(table, query, item, numbers, name)
    if score and score != "score" and all(_counts_places(values) for _, values in grouped.values()):
        message = f"{score} counts 1, 2, 3 … and was read as scores, highest first. "
        message += f"If 1 is best, name it with {spell('rank')}."
        findings = (*table.findings, Finding("read-as", "warning", message))
    return Rows(grouped, findings)


def _counts_places(values: list[float]) -> bool:
    return sorted(values) == list(range(1, len(values) + 1))


def judgments_in(table: Table, names: ColumnNames) -> Rows:
    query, item = (
        given if given and given in table else _usual(table, role)
        for role, given in (("query", names.query), ("item", names.item))
    )
    if query is None or item is None:
        raise _needs(table, "the judgments", f"the query and the item, with {spell('query')} and {spell('item')}")
    rest = [name for name in table.names if name not in (query, item)]
    grade = _usual(table, "grade") or (rest[0] if len(rest) == 1 and not RANK_NAME.search(rest[0]) else None)
    if grade is None and rest:
        raise _needs(table, "the judgments", "the grade, by naming it 'relevance'")
    grades = table.column(grade).absolute.tolist() if grade else [1] * len(table[item])
    how = f"queries in {query}, items in {item}, " + (f"grades in {grade}" if grade else "each one relevant")
    note = Finding("read-as", "note", f"In the judgments: {how}.")
    return Rows(_grouped(table, query, item, grades, "the judgments"), (note,))


def _grouped(table: Table, query: str | None, item: str, numbers: list[Any], name: str) -> dict[str, Any]:
    items = pick(table[item])
    if query is None:
        return {"": (items, numbers)}
    grouped: dict[str, tuple[list[Any], list[Any]]] = {}
    for row, (key, one, number) in enumerate(zip(pick(table[query]), items, numbers)):
        if is_missing(key):
            where = f"Line {cells.lines[row]}" if isinstance(cells := table[query], TextCells) else f"Row {row}"
            raise CorrmagicError(f"{where} of {name} has no {query}. Fill it in, or remove the row.")
        listed, values = grouped.setdefault(str(as_text(key)), ([], []))
        listed.append(one)
        values.append(number)
    return grouped
