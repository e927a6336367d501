"""A text with one record a line, whose fields are known by their order. The layout is found from its two ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

from corrmagic.core.arrays import blocks
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.grid import Row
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
    def of(cls, lines: list[str], source: str) -> Self:
        head_end = min(len(lines), _FIRST_LINES)
        tail_start = max(len(lines) - _LAST_LINES, head_end)
        ends = "\n".join(map(_without_comment, [*lines[:head_end], *lines[tail_start:]]))
        # Without a header, no line can be taken for a variable's name and values.
        grid = split_text(ends, Reading(header="none", identifiers=True))
        rows = [Row(line + (tail_start - head_end) * (line > head_end), cells) for line, cells in grid.rows]
        kinds = kinds_of_columns(rows)
        start = find_top(rows, kinds).data if rows and kinds else 0
        data, below = split_footer(rows[start:], kinds)
        # What the two ends do not show to be outside the records counts as one.
        first = min(data[0].line, head_end + 1) if data else head_end + 1
        last = max(data[-1].line if data else 0, tail_start if tail_start > head_end else 0)
        separator = None if grid.separator == " " else grid.separator
        return cls(source, lines, separator, rows[:start], below, range(first, last + 1))

    def fields(self, line: str) -> list[str]:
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
                if fields := self.fields(line):
                    yield number, fields

    @property
    def fields_above(self) -> list[list[str]]:
        return [self.fields(self.lines[row.line - 1]) for row in self.above]

    @cached_property
    def head(self) -> list[list[str]]:
        """The fields of the first records."""
        lines = islice(self.lines, self.body.start - 1, self.body.stop - 1)
        return list(islice(filter(None, map(self.fields, lines)), _JUDGED_RECORDS))


def _without_comment(line: str) -> str:
    return "" if line.lstrip().startswith("#") else line.partition(" # ")[0]
