"""Relevance judgments: from a TREC file, a table, a mapping, an array, or an exact search."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, islice, repeat
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Floats
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.segments import Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.pairing import is_default_index
from corrmagic.inputs.columns.scales import answer_of, are_answers
from corrmagic.inputs.columns.variables import is_missing, is_pandas
from corrmagic.inputs.rankings import trec
from corrmagic.inputs.rankings.hits import fields_of, is_many, path_to_id, usual_name, values_at
from corrmagic.inputs.rankings.log import Log
from corrmagic.inputs.rankings.long_table import ColumnNames, judgments_in, judgments_note, names_columns
from corrmagic.inputs.rankings.ranking import PADDING, is_score
from corrmagic.inputs.rankings.responses import extract_hits
from corrmagic.inputs.rankings.run import Entries, Run, split, texts_of
from corrmagic.inputs.rankings.sources import TextFile, by_query, is_mapping, long_table, numbered_rows, opened
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.numbers import parse_number
from corrmagic.inputs.text.reader import read_text
from corrmagic.names import shorten
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources
from corrmagic.spec.options import grades_in

_SEPARATOR = re.compile(r"[,;|\s]+")

Grades = dict[str, float]  # by the item's id, as text


@dataclass(frozen=True, eq=False)
class Judgments:
    by_query: dict[str, Grades]  # none is empty
    notes: tuple[Finding, ...] = ()
    most_to_find: int | None = None  # where more are relevant, any so many of them are a perfect answer
    _graded: dict[Run, JudgedLists] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, entries: Entries, words: Mapping[str, float] | None = None) -> Self:
        """`words` has the numbers for grades in words."""
        items = texts_of(entries.items)
        grades = _grades(entries, words or {})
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

    def with_joined_ids_apart(self, runs: Sequence[Run]) -> Self:
        """A text such as "f, d" is several ids, if no result has such a separator and one is among its parts."""
        if not _SEPARATOR.search("".join(chain.from_iterable(self.by_query.values()))):
            return self
        results = set().union(*(run.texts for run in runs))
        joined = {one for grades in self.by_query.values() for one in grades if _SEPARATOR.search(one)}
        if _SEPARATOR.search("".join(results)) or results.isdisjoint(chain(*map(_SEPARATOR.split, joined))):
            return self
        apart = {
            query: {part: grade for item, grade in grades.items() for part in _SEPARATOR.split(item) if part}
            for query, grades in self.by_query.items()
        }
        message = f"In the judgments, a text such as {wording.quoted(min(joined))} was read as a list of ids."
        return replace(
            self, by_query=apart, notes=(*self.notes, Finding("read-as", "note", message, is_prominent=True))
        )

    @cached_property
    def _ideal(self) -> tuple[Segments, Floats]:
        judged = Segments(np.fromiter(map(len, self.by_query.values()), int))
        if self.most_to_find:
            judged = Segments(np.minimum(judged.lengths, self.most_to_find))
            return judged, np.ones(judged.lengths.sum())
        grades = np.fromiter(chain.from_iterable(map(dict.values, self.by_query.values())), float)
        return judged, grades[np.lexsort((-grades, judged.spread(np.arange(len(judged.lengths)))))]

    @cached_property
    def relevant_grades(self) -> list[float]:
        """These are the distinct grades above 0, the lowest first."""
        return [grade for grade in np.unique(self._ideal[1]).tolist() if grade > 0]

    @property
    def has_irrelevant(self) -> bool:
        return bool((self._ideal[1] <= 0).any())

    def graded(self, run: Run) -> JudgedLists:
        """Return the run's lists for the judged queries, in their order here."""
        if run not in self._graded:
            answers = run.select(self.queries)
            of_each_item = answers.lists.spread(
                np.fromiter(self.by_query.values(), object, len(self.by_query))
            ).tolist()
            grades = np.fromiter(map(dict.get, of_each_item, answers.texts, repeat(np.nan)), float)
            self._graded[run] = JudgedLists(answers.lists, grades, *self._ideal)
        return self._graded[run]


def load_judgments(given: Any, columns: ColumnNames, reading: Reading) -> Judgments:
    words = grades_in(reading.grades) if reading.grades else {}
    value = opened(given, reading)
    if _is_in_final_form(value):
        return Judgments({query: grades.copy() for query, grades in value.items() if grades})
    return Judgments.of(_entries(value, columns, reading, words), words)


def _is_in_final_form(value: Any) -> bool:
    """Return whether the value is {query: {item: grade}}, with text ids and whole grades, as most tools keep it."""
    if type(value) is not dict or set(map(type, value)) != {str} or set(map(type, value.values())) != {dict}:
        return False
    grades = chain.from_iterable(map(dict.values, value.values()))
    is_plain = set(map(type, chain.from_iterable(value.values()))) == {str} and set(map(type, grades)) == {int}
    return is_plain and not names_columns(value, ColumnNames())


def _entries(value: Any, columns: ColumnNames, reading: Reading, words: Collection[str]) -> Entries:
    if isinstance(value, TextFile):
        value = trec.read_judgments(value) or read_text(value.text, reading, value.name)
    if isinstance(value, Entries):
        return value
    if found := long_table(value, columns, "relevance"):
        log_sources(Source.LONG_TABLE)
        log = Log.of(found[0], columns.query if columns.query in found[0].names else None)
        if log is None:
            return judgments_in(*found, words)
        of_numbers = [name for name in log.lists if name != columns.item and _starts_with_a_number(log.by_query(name))]
        if len(log.lists) > 1 and (grade := usual_name(of_numbers, "grade")):
            return log.with_numbers("the judgments", columns.item, grade)
        value = log.responses("the judgments", columns.item)
        if len(log.lists) > 1 and (hits := extract_hits("the judgments", log.queries, list(value.values()), None)):
            value = dict(zip(log.queries, hits.lists))
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":
        value = [row[row != PADDING] for row in value.reshape(len(value), -1)]
    value = numbered_rows(value) or value
    if not is_mapping(value):
        raise CorrmagicError(f"{spell('qrels')} needs a TREC judgments file, a table, or {{query: {{item: grade}}}}.")
    queries, judged = by_query(spell("qrels"), value)
    notes = _about_records(judged)
    if set(map(type, judged)) != {dict}:
        judged = list(map(_as_grades, judged))
    grades = list(chain.from_iterable(map(dict.values, judged)))
    lengths = np.fromiter(map(len, judged), int)
    return Entries(queries, lengths, list(chain.from_iterable(judged)), grades, notes=notes)


def _starts_with_a_number(lists: Mapping[str, Any]) -> bool:
    return is_score(next((one[0] for one in lists.values() if is_many(one) and len(one)), None))


def _about_records(judged: Sequence[Any]) -> tuple[Finding, ...]:
    """Warn of records that have no field with a grade's usual name, but other numbers."""
    record = next((one[0] for one in judged if isinstance(one, list | tuple) and one), None)
    fields = fields_of(record)
    doubtful = [name for name, value in fields.items() if is_score(value) and (name,) != path_to_id(record)]
    if not doubtful or usual_name(fields, "grade"):
        return ()
    return (judgments_note("In the judgments, each record counts as relevant.", doubtful),)


def _as_grades(judged: Any) -> dict[Any, Any]:
    """Return the grades of a mapping, of records, of the relevant items, or of the one right item."""
    is_graded_series = is_pandas(judged, "Series") and not is_default_index(judged.index)
    if isinstance(judged, Mapping) or (is_graded_series and judged.dtype.kind in "biuf"):
        return dict(judged.items())
    items = list(judged) if is_many(judged) else [judged]
    if items and (path := path_to_id(items[0])):
        grade = usual_name(fields_of(items[0]), "grade")
        grades = values_at("the judgments", items, [grade]) if grade else [1] * len(items)
        return dict(zip(values_at("the judgments", items, path), grades))
    try:
        return {item: 1 for item in items if not is_missing(item)}
    except TypeError as error:
        raise CorrmagicError(f"The judgments hold items that cannot be compared ({error}). Use ids or text.") from None


def _where(entries: Entries, place: int) -> str:
    query = entries.queries[int(np.searchsorted(np.cumsum(entries.lengths), place, "right"))]
    return f"{wording.quoted(entries.items[place])} for query {wording.quoted(query)}"


def _as_numbers(given: Sequence[Any] | Array, words: Mapping[str, float]) -> list[Any]:
    """Grades that are written as text become numbers."""
    spelt = {grade: grade.strip().casefold() for grade in given if isinstance(grade, str)}
    answers = {word: answer_of(word) for word in spelt.values()} if are_answers(list(spelt.values())) else {}
    numbers = {word: float(number.point) for word in spelt.values() if (number := parse_number(word)) and number.point}
    known = numbers | answers | dict(words)
    if unknown := {word: grade for grade, word in spelt.items() if word not in known}:
        example = ",".join(f"{word}=…" for word in islice(unknown.values(), 3))
        raise CorrmagicError(
            f"The judgments have grades in words: {wording.listing(map(wording.quoted, unknown.values()))}. "
            f"Give each a number with {spell('grades')} {shorten(example)}, and 0 to what is not relevant."
        )
    if not words.keys().isdisjoint(spelt.values()):
        log_sources(Source.WORDED_GRADES)
    return [known[spelt[grade]] if isinstance(grade, str) else grade for grade in given]


def _grades(entries: Entries, words: Mapping[str, float]) -> list[float]:
    if entries.numbers is None:
        return [1.0] * len(entries.items)
    given = entries.numbers
    if getattr(given, "dtype", object) == object and not set(map(type, given)) <= {int, float}:  # noqa: E721
        given = _as_numbers(given, words)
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
