"""TREC's formats and their shorter relatives: one result or judgment a line, with its fields in a fixed order."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import blocks
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.rankings.hits import ordering, ranks_lead_note, usual_name
from corrmagic.inputs.rankings.ranking import counts_places
from corrmagic.inputs.rankings.run import Entries, split
from corrmagic.inputs.rankings.sources import TextFile
from corrmagic.inputs.reading import Reading
from corrmagic.progress import tracked

_RUN = ("query", "Q0", "item", "rank", "score", "tag")
_QRELS = ("query", "0", "item", "grade")
_SHORT_RUNS = {3: ("query", "item", "number"), 4: ("query", "item", "rank", "score")}  # MS MARCO's, and ColBERT's
_SHORT_QRELS = ("query", "item", "grade")
_JUDGED_LINES = 500


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class _Format:
    fields: tuple[str, ...]
    number: str  # the field that is read as the score or the grade
    separator: str | None = None  # None is any white space
    further_fields: int = 0
    header_line: int = 0
    has_words: bool = False  # in place of the numbers, as grades may be

    def read(self, lines: list[str], name: str) -> Entries:
        item_place = self.fields.index("item")
        number_place = self.fields.index(self.number)
        width = len(self.fields) + self.further_fields
        convert: Callable[[str], Any] = str if self.has_words else _number
        by_query: dict[str, tuple[list[str], list[Any]]] = {}
        for block in tracked(list(blocks(len(lines))), f"Reading {name}"):
            for line_number, line in enumerate(lines[block], block.start + 1):
                fields = _fields(line, self.separator)
                is_whole = len(fields) == width or self._ends_in_a_remark(fields)
                value = convert(fields[number_place]) if is_whole else math.nan
                if value == value:
                    items, values = by_query.get(fields[0]) or by_query.setdefault(fields[0], ([], []))
                    items.append(fields[item_place])
                    values.append(value)
                elif fields and line_number != self.header_line:
                    raise self._bad_line(fields, line_number, name)
        if not by_query:
            raise CorrmagicError(f"{name} is empty. Each line should read: {' '.join(self.fields)}.")
        lengths = np.array([len(items) for items, _ in by_query.values()])
        all_items = list(chain.from_iterable(items for items, _ in by_query.values()))
        numbers = chain.from_iterable(values for _, values in by_query.values())
        return Entries(list(by_query), lengths, all_items, np.fromiter(numbers, object if self.has_words else float))

    def _ends_in_a_remark(self, fields: list[str]) -> bool:
        """Of any length. An id that holds a space, or two lines run together, would make a line longer too."""
        if self.fields not in (_RUN, _QRELS) or len(fields) < len(self.fields):
            return False
        numbers = slice(3, 5 if self.fields == _RUN else 4)
        rest = fields[numbers.stop :]
        are_in_place = not any(math.isnan(_number(field)) for field in fields[numbers])
        is_text = len(fields) == len(self.fields) or (math.isnan(_number(rest[0])) and "Q0" not in rest)
        return are_in_place and is_text

    def _bad_line(self, fields: list[str], line_number: int, name: str) -> CorrmagicError:
        width = len(self.fields) + self.further_fields
        fault = f"has {wording.count(len(fields), 'field')}, not {width}"
        if len(fields) == width:
            fault = f"has {wording.quoted(fields[self.fields.index(self.number)])} where the {self.number} belongs"
        return CorrmagicError(f"Line {line_number} of {name} {fault}. Each line should read: {' '.join(self.fields)}.")


def _fields(line: str, separator: str | None) -> list[str]:
    """Without a comment."""
    if "#" in line:
        line = "" if line.lstrip().startswith("#") else line.partition(" # ")[0]
    if separator is None or not line.strip():
        return line.split()
    return [field.strip(' "') for field in line.rstrip(f"{separator} ").split(separator)]


def _head(file: TextFile, separator: str | None = None) -> list[tuple[int, list[str]]]:
    """The first lines that hold something, with their numbers."""
    split_lines = ((number, _fields(line, separator)) for number, line in enumerate(file.lines, 1))
    return list(islice(((number, fields) for number, fields in split_lines if fields), _JUDGED_LINES))


def _full_format(file: TextFile, fields: tuple[str, ...], number: str) -> _Format | None:
    """If the first line of data is in it. A header may stand above, and further fields may follow."""
    head = _head(file)
    has_header = len(head) > 1 and usual_name(head[0][1], "item") and head[1][1][1:2] in (["Q0"], ["0"])
    first = head[1 if has_header else 0][1] if head else []
    place = fields.index(number)
    has_number = len(first) > place and not math.isnan(_number(first[place]))
    is_marked = first[1:2] == ["Q0"] or (has_number and first[1] == "0")
    if not (is_marked or (has_number and len(first) == len(fields))):
        return None
    further_fields = max(len(first) - len(fields), 0)
    return _Format(fields, number, None, further_fields, head[0][0] if has_header else 0)


def _short_format(file: TextFile, formats: dict[int, tuple[str, ...]]) -> _Format | None:
    """If there is no header, and the lines have a query, an item and then numbers."""
    for separator in ("\t", ";", ",", None):
        head = [fields for _, fields in _head(file, separator)[:20]]
        fields = formats.get(len(head[0])) if head else None
        if fields and all(len(one) == len(fields) and not np.isnan(list(map(_number, one[2:]))).any() for one in head):
            is_marked = all(one[1] in ("0", "Q0") for one in head) and len(fields) > 3
            return None if is_marked else _Format(fields, fields[-1], separator)
    return None


def split_by_tag(file: TextFile) -> dict[str, Any] | None:
    """The runs of a file in which several stand, each under its own tag."""
    ends = [
        fields for line in (*file.lines[:_JUDGED_LINES], *file.lines[-5:]) if (fields := line.split())[1:2] == ["Q0"]
    ]
    if len({fields[5] for fields in ends if len(fields) == len(_RUN)}) < 2:
        return None
    lines_by_tag = defaultdict(list)
    for line in file.lines:
        if fields := _fields(line, None):
            lines_by_tag[fields[-1]].append(line)
    first_queries = {lines[0].split()[0] for lines in lines_by_tag.values()}
    if len(first_queries) > 1 or len(lines_by_tag) > limits.RUNS or min(map(len, lines_by_tag.values())) < 2:
        return None
    return {tag: TextFile(file.name, file.suffix, "\n".join(lines), None) for tag, lines in lines_by_tag.items()}


def read_run(file: TextFile, *, by_rank: bool, reading: Reading) -> Entries | None:
    """None if the file is in no such format."""
    found = _short_format(file, _SHORT_RUNS)
    if found and len({fields[0] for _, fields in _head(file, found.separator)}) == len(_head(file)):
        found = None  # no query has two results, so this is some other table
    found = found or _full_format(file, _RUN, "score")
    if found is None and file.suffix in (".run", ".trec"):
        found = _Format(_RUN, "score")
    if found is None:
        return None
    if "number" in found.fields:
        return _with_ranks_or_scores(found.read(file.lines, file.name), file.name, by_rank, reading.lowest_first)
    is_opposed = not (by_rank or reading.lowest_first or reading.score) and _ranks_oppose_scores(file, found)
    if not by_rank and (reading.ties == "trec" or not is_opposed):
        entries = found.read(file.lines, file.name)
        message = f"In {file.name} the best ranks have the lowest scores, but trec_eval puts the highest first."
        return replace(entries, notes=(Finding("read-as", "warning", message),) if is_opposed else ())
    entries = replace(found, number="rank").read(file.lines, file.name)
    notes = (ranks_lead_note(file.name, "rank", "score"),) if is_opposed else ()
    return replace(entries, lowest_first=True, by_rank=True, notes=notes)


def _with_ranks_or_scores(entries: Entries, name: str, by_rank: bool, lowest_first: bool) -> Entries:
    numbers = np.asarray(entries.numbers)
    by_rank = by_rank or all(map(counts_places, islice(split(numbers.tolist(), entries.lengths), _JUDGED_LINES)))
    how = ordering("rank" if by_rank else "score", by_rank or lowest_first)
    note = Finding("read-as", "note", f"In {name}: a query, an item and a number on each line, {how}.")
    return replace(entries, lowest_first=by_rank, by_rank=by_rank, notes=(note,))


def _ranks_oppose_scores(file: TextFile, found: _Format) -> bool:
    rank, score = (found.fields.index(name) for name in ("rank", "score"))
    results = sorted((f[0], _number(f[rank]), _number(f[score])) for _, f in _head(file, found.separator))
    steps = [b[2] - a[2] for a, b in pairwise(results) if a[0] == b[0] and a[1] < b[1]]
    return len(steps) > 2 and sum(step > 0 for step in steps) > 0.9 * len(steps)


def read_judgments(file: TextFile) -> Entries | None:
    """None if the file is in no such format."""
    found = _short_format(file, {len(_SHORT_QRELS): _SHORT_QRELS}) or _full_format(file, _QRELS, "grade")
    head = _head(file)
    has_header = bool(head) and usual_name(head[0][1], "item") is not None
    first = head[0][1] if head else []
    if len(first) == len(_QRELS) and first[1] in ("0", "Q0") and math.isnan(_number(first[-1])) and not has_header:
        found = _Format(_QRELS, "grade", has_words=True)
    if found is None and file.suffix in (".qrels", ".qrel") and not has_header:
        found = _Format(_QRELS, "grade")
    return found.read(file.lines, file.name) if found else None
