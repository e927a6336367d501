"""TREC's formats and their shorter relatives: one result or judgment a line, with its fields in a fixed order."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.rankings.hits import ordering, ranks_lead_note, steps_within, usual_name
from corrmagic.inputs.rankings.ranking import looks_like_ranks
from corrmagic.inputs.rankings.run import Entries, split
from corrmagic.inputs.rankings.sources import TextFile
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.records import Records
from corrmagic.spec.language import spell

_RUN = ("query", "Q0", "item", "rank", "score", "tag")
_QRELS = ("query", "0", "item", "grade")
_SHORT_RUNS = {3: ("query", "item", "number"), 4: ("query", "item", "rank", "score")}  # MS MARCO's, and ColBERT's
_SHORT_QRELS = ("query", "item", "grade")
_MARKS = ("Q0", "0")
_SAMPLED_LINES = 500


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class _Format:
    fields: tuple[str, ...]
    number: str  # the field that is read as the score or the grade
    records: Records
    further_fields: int = 0
    has_words: bool = False  # in place of the numbers, as grades may be

    def read(self) -> Entries:
        item_place = self.fields.index("item")
        number_place = self.fields.index(self.number)
        width = len(self.fields) + self.further_fields
        convert: Callable[[str], Any] = str if self.has_words else _number
        by_query: dict[str, tuple[list[str], list[Any]]] = {}
        for line, fields in self.records:
            is_whole = len(fields) == width or self._ends_in_a_remark(fields)
            value = convert(fields[number_place]) if is_whole else math.nan
            if value != value:
                raise self._bad_line(fields, line)
            items, values = by_query.get(fields[0]) or by_query.setdefault(fields[0], ([], []))
            items.append(fields[item_place])
            values.append(value)
        if not by_query:
            raise CorrmagicError(f"{self.records.source} is empty. Each line should read: {' '.join(self.fields)}.")
        lengths = np.array([len(items) for items, _ in by_query.values()])
        all_items = list(chain.from_iterable(items for items, _ in by_query.values()))
        numbers = chain.from_iterable(values for _, values in by_query.values())
        found = np.fromiter(numbers, object if self.has_words else float)
        return Entries(list(by_query), lengths, all_items, found, notes=_about_other_lines(self.records))

    def _ends_in_a_remark(self, fields: list[str]) -> bool:
        """Return whether a remark ends the line, as against an id with a space or two lines run together."""
        if self.fields not in (_RUN, _QRELS) or len(fields) < len(self.fields):
            return False
        numbers = slice(3, 5 if self.fields == _RUN else 4)
        rest = fields[numbers.stop :]
        are_in_place = not any(math.isnan(_number(field)) for field in fields[numbers])
        is_text = len(fields) == len(self.fields) or (math.isnan(_number(rest[0])) and "Q0" not in rest)
        return are_in_place and is_text

    def _bad_line(self, fields: list[str], line: int) -> CorrmagicError:
        width = len(self.fields) + self.further_fields
        fault = f"has {wording.count(len(fields), 'field')}, not {width}"
        if len(fields) == width:
            fault = f"has {wording.quoted(fields[self.fields.index(self.number)])} where the {self.number} belongs"
        where = f"Line {line} of {self.records.source}"
        return CorrmagicError(f"{where} {fault}. Each line should read: {' '.join(self.fields)}.")


def _about_other_lines(records: Records) -> tuple[Finding, ...]:
    parts = [
        f"{wording.count(len(rows), 'line')} {where} the entries ({wording.quoted(records.lines[rows[0].line - 1])})"
        for where, rows in {"above": records.above, "below": records.below}.items()
        if rows
    ]
    return (Finding("read-as", "note", f"In {records.source}, left out {wording.listing(parts)}."),) if parts else ()


def _records_of(file: TextFile) -> Records:
    """TREC's own formats are known by their second field. Their ids and tags may hold any other separator."""
    head = [words for line in file.lines[:_SAMPLED_LINES] if (words := line.split()) and line[0] != "#"]
    marked = sum(len(words) >= len(_QRELS) and words[1] in _MARKS for words in head)
    return Records.of(file.lines, file.name, is_spaced=bool(marked) and 2 * marked >= len(head))


def _has_names(records: Records) -> bool:
    """Return whether a line above may name the fields, and so give them another order or meaning."""
    width = len(records.head[0]) if records.head else 2
    words = [word for row in records.above for cell in row.cells for word in (cell, *cell.split())]
    return any(len(row.cells) >= width for row in records.above) or usual_name(words, "item") is not None


def _full_format(records: Records, fields: tuple[str, ...], number: str) -> _Format | None:
    """Return the format if the first record is in it. Further fields may follow."""
    first = records.head[0] if records.head else []
    place = fields.index(number)
    has_number = len(first) > place and not math.isnan(_number(first[place]))
    is_marked = first[1:2] == ["Q0"] or (has_number and first[1] == "0")
    if records.separator is None:
        fits = is_marked or (has_number and len(first) == len(fields) and not _has_names(records))
    else:
        fits = is_marked and not _has_names(records)
    return _Format(fields, number, records, max(len(first) - len(fields), 0)) if fits else None


def _short_format(records: Records, formats: dict[int, tuple[str, ...]]) -> _Format | None:
    """Return the format if there is no header, and the records have a query, an item and then numbers."""
    head = records.head[:20]
    fields = formats.get(len(head[0])) if head and not _has_names(records) else None
    if fields and all(len(one) == len(fields) and not np.isnan(list(map(_number, one[2:]))).any() for one in head):
        is_marked = all(one[1] in _MARKS for one in head) and len(fields) > 3
        return None if is_marked else _Format(fields, fields[-1], records)
    return None


def split_by_tag(file: TextFile) -> dict[str, Any] | None:
    """Return the runs of a file in which several stand, each under its own tag."""
    ends = [
        fields for line in (*file.lines[:_SAMPLED_LINES], *file.lines[-5:]) if (fields := line.split())[1:2] == ["Q0"]
    ]
    if len({fields[5] for fields in ends if len(fields) == len(_RUN)}) < 2:
        return None
    lines_by_tag = defaultdict(list)
    records = _records_of(file)
    places_by_tag = defaultdict(set)
    for line, fields in records:
        lines_by_tag[fields[-1]].append(file.lines[line - 1])
        places_by_tag[fields[-1]].add((fields[0], *fields[3:4]))
    # Each run fills the same rank of the same query. The parts of one run do not.
    are_runs = set.intersection(*places_by_tag.values()) and min(map(len, lines_by_tag.values())) > 1
    if not (are_runs and 1 < len(lines_by_tag) <= limits.RUNS):
        return None
    return {tag: TextFile(file.name, file.suffix, records.text_of(lines), None) for tag, lines in lines_by_tag.items()}


def read_run(file: TextFile, *, by_rank: bool, reading: Reading) -> Entries | None:
    """Return the results, or None if the file is in no such format."""
    records = _records_of(file)
    found = _short_format(records, _SHORT_RUNS)
    if found and len({fields[0] for fields in records.head}) == len(records.head):
        found = None  # no query has two results, so this is some other table
    found = found or _full_format(records, _RUN, "score")
    if found is None and file.suffix in (".run", ".trec") and not _has_names(records):
        found = _Format(_RUN, "score", records)
    if found is None:
        return None
    if "number" in found.fields:
        return _with_ranks_or_scores(found.read(), file.name, by_rank, reading)
    is_opposed = not (by_rank or reading.lowest_first or reading.score) and _ranks_oppose_scores(found)
    if not by_rank and (reading.ties == "trec" or not is_opposed):
        message = f"In {file.name} the best ranks have the lowest scores, but trec_eval puts the highest first."
        return _noting(found.read(), Finding("read-as", "warning", message) if is_opposed else None)
    entries = replace(replace(found, number="rank").read(), lowest_first=True, by_rank=True)
    return _noting(entries, ranks_lead_note(file.name, "rank", "score") if is_opposed else None)


def _noting(entries: Entries, note: Finding | None) -> Entries:
    return replace(entries, notes=(*entries.notes, note)) if note else entries


def _with_ranks_or_scores(entries: Entries, name: str, by_rank: bool, reading: Reading) -> Entries:
    numbers = np.asarray(entries.numbers)
    lengths = entries.lengths[:_SAMPLED_LINES]
    lists = split(numbers[: lengths.sum()].tolist(), lengths)
    if not (by_rank or reading.score or reading.lowest_first) and all(map(looks_like_ranks, lists)):
        if (steps_within(numbers, entries.lengths) < 0).all():
            raise CorrmagicError(
                f"In {name}, the numbers count down to 1, so they could be ranks or scores. "
                f"If 1 is best, add {spell('rank', 'rank')}. If the highest is, add {spell('score', 'score')}."
            )
        by_rank = True
    how = ordering("rank" if by_rank else "score", by_rank or reading.lowest_first)
    note = Finding("read-as", "note", f"In {name}: a query, an item and a number on each line, {how}.")
    return _noting(replace(entries, lowest_first=by_rank, by_rank=by_rank), note)


def _ranks_oppose_scores(found: _Format) -> bool:
    rank, score = (found.fields.index(name) for name in ("rank", "score"))
    whole = [fields for fields in found.records.head if len(fields) > score]
    results = sorted((fields[0], _number(fields[rank]), _number(fields[score])) for fields in whole)
    steps = [b[2] - a[2] for a, b in pairwise(results) if a[0] == b[0] and a[1] < b[1]]
    return len(steps) > 2 and sum(step > 0 for step in steps) > 0.9 * len(steps)


def read_judgments(file: TextFile) -> Entries | None:
    """Return the judgments, or None if the file is in no such format."""
    records = _records_of(file)
    found = _short_format(records, {len(_SHORT_QRELS): _SHORT_QRELS}) or _full_format(records, _QRELS, "grade")
    first = records.head[0] if records.head and not _has_names(records) else []
    if len(first) == len(_QRELS) and first[1] in _MARKS and math.isnan(_number(first[-1])):
        found = _Format(_QRELS, "grade", records, has_words=True)
    if found is None and file.suffix in (".qrels", ".qrel") and not _has_names(records):
        found = _Format(_QRELS, "grade", records)
    return found.read() if found else None
