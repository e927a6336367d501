"""A text with one record a line, whose fields are known by their order. The layout is found from its two ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Self

from corrmagic.core.arrays import blocks
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import is_value
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.header import find_top, kinds_of_columns
from corrmagic.inputs.text.layout import split_footer
from corrmagic.inputs.text.splitting import split_text
from corrmagic.progress import tracked

_FIRST_LINES = 40
_LAST_LINES = 10
_JUDGED_RECORDS = 500


@dataclass(frozen=True)
class Records:
    source: str
    lines: list[str]
    separator: str | None  # None is any white space
    above: list[Row]  # a title or a header
    below: list[Row]
    body: range  # of line numbers

    @classmethod
    def of(cls, lines: list[str], source: str, *, is_spaced: bool = False) -> Self:
        """The records in the lines. `is_spaced` says that white space parts the fields, whatever else they hold."""
        head_end = min(len(lines), _FIRST_LINES)
        tail_start = max(len(lines) - _LAST_LINES, head_end)
        grid = _grid_of(list(map(_without_comment, [*lines[:head_end], *lines[tail_start:]])), is_spaced)
        rows = [Row(line + (tail_start - head_end) * (line > head_end), cells) for line, cells in grid.rows]
        kinds = kinds_of_columns(rows)
        start = find_top(rows, kinds).data if kinds else 0
        data, below = split_footer(rows[start:], kinds)
        separator = None if grid.separator == " " else grid.separator

        def words_of(row: Row) -> list[str]:
            return re.split(r"[\s,;]+", lines[row.line - 1].strip())

        def is_no_record(row: Row) -> bool:
            """Whether the row is a title or a note. A record that is written unlike the others must be refused."""
            words = words_of(row)
            return bool(data) and not (len(words) == len(words_of(data[0])) and any(map(is_value, words[2:])))

        above = list(takewhile(is_no_record, rows[:start]))
        below = list(takewhile(is_no_record, reversed(below)))[::-1]
        inside = rows[len(above) : len(rows) - len(below)]
        # What the two ends do not show to be outside the records counts as one.
        first = min(inside[0].line, head_end + 1) if inside else head_end + 1
        last = max(inside[-1].line if inside else 0, tail_start if tail_start > head_end else 0)
        return cls(source, lines, separator, above, below, range(first, last + 1))

    def _fields(self, line: str) -> list[str]:
        if "#" in line:
            line = _without_comment(line)
        if self.separator is None or not line.strip():
            return line.split()
        return [field.strip(' "') for field in line.rstrip(f"{self.separator} ").split(self.separator)]

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each record's line and fields."""
        for block in tracked(list(blocks(len(self.body))), f"Reading {self.source}"):
            numbers = self.body[block]
            for number, line in zip(numbers, self.lines[numbers.start - 1 : numbers.stop - 1]):
                if fields := self._fields(line):
                    yield number, fields

    @cached_property
    def head(self) -> list[list[str]]:
        """The fields of the first records."""
        lines = islice(self.lines, self.body.start - 1, self.body.stop - 1)
        return list(islice(filter(None, map(self._fields, lines)), _JUDGED_RECORDS))

    def text_of(self, records: list[str]) -> str:
        """The text with only these records, and all that stands around them."""
        return "\n".join([*self.lines[: self.body.start - 1], *records, *self.lines[self.body.stop - 1 :]])


def _grid_of(lines: list[str], is_spaced: bool) -> Grid:
    """The grid of the lines. Where no field holds a space, tabs and spaces are alike, as in files that were joined."""
    tabbed = [line.strip() for line in lines if "\t" in line.strip() and any(map(is_value, line.split()))]
    is_spaced |= bool(tabbed) and all(line.split("\t") == line.split() for line in tabbed)
    if is_spaced:
        lines = [" ".join(line.split()) for line in lines]
    # Without a header, no line can be taken for a variable's name and values.
    grid = split_text("\n".join(lines), Reading(sep=" " if is_spaced else None, header="none", identifiers=True))
    return _grid_of(lines, is_spaced=True) if grid.separator == "|" else grid  # a bar is a part of an id


def _without_comment(line: str) -> str:
    return "" if line.lstrip().startswith("#") else line.partition(" # ")[0]
