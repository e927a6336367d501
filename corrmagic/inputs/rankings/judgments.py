"""Relevance judgments: from a TREC file, a table, a mapping, an array, or an exact search."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.segments import Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.pairing import is_default_index
from corrmagic.inputs.columns.variables import is_missing, is_pandas
from corrmagic.inputs.rankings import trec
from corrmagic.inputs.rankings.given_list import PADDING
from corrmagic.inputs.rankings.long_table import ColumnNames, judgments_in
from corrmagic.inputs.rankings.run import Entries, Run, split, texts_of
from corrmagic.inputs.rankings.sources import TextFile, by_query, is_many, is_mapping, long_table, numbered_rows, opened
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.reader import read_text
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, came_across

Grades = dict[str, float]  # by the item's id, as text


@dataclass(frozen=True, eq=False)
class Judgments:
    by_query: dict[str, Grades]  # none is empty
    notes: tuple[Finding, ...] = ()
    most_to_find: int | None = None  # where more are relevant, any so many of them are a perfect answer
    _graded: dict[Run, JudgedLists] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, entries: Entries) -> Self:
        items = texts_of(entries.items)
        grades = _grades(entries)
        found = list(map(dict, map(zip, split(items, entries.lengths), split(grades, entries.lengths))))
        if sum(map(len, found)) < len(items):
            _refuse_two_grades(entries, items, grades, found)
        return cls(dict(compress(zip(entries.queries, found), found)), entries.notes)

    @classmethod
    def from_exact_search(cls, truth: Run, depth: int) -> Self:
        """Its top is relevant. Whatever ties with the last of those is as near, and may stand in for it."""
        top = truth.select(truth.queries, depth)
        found = cls.of(Entries(top.queries, top.lists.lengths, top.texts, notes=truth.notes))
        return replace(found, most_to_find=depth)

    @cached_property
    def queries(self) -> list[str]:
        return list(self.by_query)

    def only(self, queries: Sequence[str]) -> Self:
        kept = {query: self.by_query[query] for query in queries if query in self.by_query}
        return replace(self, by_query=kept, notes=())

    @cached_property
    def _ideal(self) -> tuple[Segments, Floats]:
        judged = Segments(np.fromiter(map(len, self.by_query.values()), int))
        if self.most_to_find:
            judged = Segments(np.minimum(judged.lengths, self.most_to_find))
            return judged, np.ones(judged.lengths.sum())
        grades = np.fromiter(chain.from_iterable(map(dict.values, self.by_query.values())), float)
        return judged, grades[np.lexsort((-grades, judged.spread(np.arange(len(judged.lengths)))))]

    def graded(self, run: Run) -> JudgedLists:
        """The run's lists for the judged queries, in their order here."""
        if run not in self._graded:
            answers = run.select(self.queries)
            of_each_item = answers.lists.spread(
                np.fromiter(self.by_query.values(), object, len(self.by_query))
            ).tolist()
            grades = np.fromiter(map(dict.get, of_each_item, answers.texts, repeat(np.nan)), float)
            self._graded[run] = JudgedLists(answers.lists, grades, *self._ideal)
        return self._graded[run]


def load_judgments(given: Any, columns: ColumnNames, reading: Reading) -> Judgments:
    value = opened(given, reading)
    if isinstance(value, TextFile):
        value = trec.read_judgments(value) or read_text(value.text, reading, value.name)
    if isinstance(value, Entries):
        return Judgments.of(value)
    if found := long_table(value, columns, "relevance"):
        came_across(Source.LONG_TABLE)
        return Judgments.of(judgments_in(*found))
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":
        value = [row[row != PADDING] for row in value.reshape(len(value), -1)]
    value = numbered_rows(value) or value
    if not is_mapping(value):
        raise CorrmagicError(f"{spell('qrels')} needs a TREC judgments file, a table, or {{query: {{item: grade}}}}.")
    queries, judged = by_query(spell("qrels"), value)
    if set(map(type, judged)) != {dict}:
        judged = list(map(_as_grades, judged))
    grades = list(chain.from_iterable(map(dict.values, judged)))
    lengths = np.fromiter(map(len, judged), int)
    return Judgments.of(Entries(queries, lengths, list(chain.from_iterable(judged)), grades))


def _as_grades(judged: Any) -> dict[Any, Any]:
    """From item → grade, the relevant items, or the one right item."""
    is_graded_series = is_pandas(judged, "Series") and not is_default_index(judged.index)
    if isinstance(judged, Mapping) or (is_graded_series and judged.dtype.kind in "biuf"):
        return dict(judged.items())
    items = judged if is_many(judged) else [judged]
    try:
        return {item: 1 for item in items if not is_missing(item)}
    except TypeError as error:
        raise CorrmagicError(f"The judgments hold items that cannot be compared ({error}). Use ids or text.") from None


def _where(entries: Entries, place: int) -> str:
    query = entries.queries[int(np.searchsorted(np.cumsum(entries.lengths), place, "right"))]
    return f"{wording.quoted(entries.items[place])} for query {wording.quoted(query)}"


def _grades(entries: Entries) -> list[float]:
    if entries.numbers is None:
        return [1.0] * len(entries.items)
    given = entries.numbers
    if not isinstance(given, np.ndarray) and not set(map(type, given)) <= {int, float}:
        given = [grade if hasattr(grade, "__float__") and not is_missing(grade) else math.nan for grade in given]
    grades = np.array(given, float)
    for place in np.flatnonzero(~np.isfinite(grades))[:1].tolist():
        grade = wording.quoted(entries.numbers[place])
        raise CorrmagicError(f"The judgment of {_where(entries, place)} is {grade}. Give it a number, or remove it.")
    listed: list[float] = grades.tolist()
    return listed


def _refuse_two_grades(entries: Entries, items: list[str], grades: list[float], found: list[Grades]) -> None:
    of_each_item = chain.from_iterable(map(repeat, found, entries.lengths.tolist()))
    for place, (of_query, item, grade) in enumerate(zip(of_each_item, items, grades)):
        if of_query[item] != grade:
            raise CorrmagicError(f"The judgments give {_where(entries, place)} two different grades. Keep one.")
