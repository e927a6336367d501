"""The layout of a text table: the block of rows whose cells agree in kind, and what lies around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import kind_of
from corrmagic.inputs.text.grid import Grid, Row, rows_left_out
from corrmagic.inputs.text.header import (
    JUDGED_ROWS,
    Kinds,
    Top,
    count_values,
    find_top,
    kinds_of_columns,
    names_of,
    text_recurs,
)
from corrmagic.inputs.text.numbers import Missing
from corrmagic.inputs.text.stacked import chosen_table
from corrmagic.spec.language import spell

_ELLIPSES = {"...", "..", "…", "·", "⋮"}
_FRACTION = re.compile(r"-?\d*[.,]\d+")
_STARTS_A_NOTE = re.compile(r"[#*†]|\(?\w{1,2}\) |(notes?|sources?)\b ?\d*$|[^\d:]{1,30}:(?!//)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    style: str  # how the cells were told apart, for the report
    separator: str
    header_line: int | None
    names: list[str]  # by place; empty where the header has none
    kinds: Kinds
    rows: list[Row]  # of data, totals included
    left_out: dict[str, Sequence[int]]  # the lines of each other thing

    @classmethod
    def of(cls, grid: Grid, reading: Reading, source: str) -> Self:
        """The layout of a grid. The user's options overrule each guess."""
        table = chosen_table(_without_marks(grid.rows, reading), reading, source)
        _refuse_size(max(len(row.cells) for row in table), len(table), source)
        header = _known_header(table, grid, reading, source)
        kinds = kinds_of_columns(table if header is None else table[header + 1 :])
        top = find_top(table, kinds, header)
        if reading.needs_header and top.header is None:
            top = Top(top.data, top.data + 1)
        if reading.header == "none":
            top = Top(None, top.data if top.header is None else top.header)
        above = table[: top.data if top.header is None else top.header]
        header_lines = table[len(above) : top.data]
        rows, below = split_footer(table[top.data :], kinds)
        repeats = {row.line for row in rows if header_lines and row.cells == header_lines[0].cells}
        rows = [row for row in rows if row.line not in repeats]
        if not rows:
            way_out = f"If that line is a row, add {spell('header', 'none')}."
            raise CorrmagicError(f"{source} has a header but no rows of data under it. {way_out}")
        names = names_of(header_lines[0], header_lines[1:]) if header_lines else [""] * _usual_width(rows)
        style = grid.style
        if header_lines and grid.may_name_its_rows and _has_row_names(rows, len(names)):
            names = ["", *names]
            style += " with row names"
        _refuse_size(len(names), len(rows), source)
        fitted, beside = _within_width(rows, len(names), has_header=bool(header_lines), is_sheet=not grid.separator)
        left_out: dict[str, Sequence[int]] = {
            "text above the table": _lines(above),
            "the rest of the header": _lines(header_lines[1:]),
            "the repeated header": sorted(repeats),
            "comments": grid.comments,
            "cells beside the table": beside,
            "text below the table": _lines(below),
            "other tables": [row.line for row in grid.rows if not table[0].line <= row.line <= table[-1].line],
        }
        header_line = header_lines[0].line if header_lines else None
        return cls(style, grid.separator, header_line, names, kinds, fitted, left_out)

    @property
    def numeric(self) -> list[int]:
        return [index for index, kind in self.kinds.items() if kind == "number" and index < len(self.names)]

    def leaving_out(self, what: str, lines: Sequence[int]) -> Self:
        return replace(self, left_out=self.left_out | {what: lines})

    def in_words(self, decimal_mark: str, rows: int) -> str:
        header = f"header on line {self.header_line}" if self.header_line else "no header"
        said = f"Read as {self.style}, {header}, {decimal_mark}, {wording.count(rows, 'row')}."
        parts = [f"{what} ({_lines_in_words(lines)})" for what, lines in self.left_out.items() if lines]
        return f"{said} Left out {wording.listing(parts, len(parts))}." if parts else said


def _lines(rows: list[Row]) -> list[int]:
    return [row.line for row in rows]


def _lines_in_words(lines: Sequence[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {wording.listing(lines, 4)}"


def _without_marks(rows: list[Row], reading: Reading) -> list[Row]:
    """The rows with the user's words for missing marked as such, so that none passes for a name or for text."""
    words = {mark for mark in reading.missing_marks if kind_of(mark) == "text"}
    if not words:
        return rows
    return [Row(line, [Missing(cell) if cell in words else cell for cell in cells]) for line, cells in rows]


def _refuse_size(columns: int, rows: int, source: str) -> None:
    limits.enforce_table(columns, rows, source)
    if columns < 2:
        raise CorrmagicError(
            f"{source} has only one column. Separate its columns by tabs, commas, semicolons or spaces, "
            f"or name the separator with {spell('sep')}."
        )


def _known_header(rows: list[Row], grid: Grid, reading: Reading, source: str) -> int | None:
    """The header's index, if the user gave it, a rule underlines it, or it holds the names that were asked for."""
    if reading.header == "none":
        return None
    if line := reading.header_line:
        if line not in _lines(rows):
            raise CorrmagicError(f"{source} has no names on line {line}. Count the lines from 1, blank ones too.")
        return _lines(rows).index(line)
    wanted = set(reading.wanted)
    for index, row in enumerate(rows[:JUDGED_ROWS]):
        asked_for = wanted.intersection(row.cells)
        has_the_names = len(asked_for) > 1 and (index < 10 or "text" in map(kind_of, asked_for))
        if row.line == grid.header_line or has_the_names:
            return index
    return None


def split_footer(rows: list[Row], kinds: Kinds) -> tuple[list[Row], list[Row]]:
    """The rows of data, and the notes below them. Notes start after a blank line, or with a mark such as "Source:"."""
    end = len(rows)
    for index in reversed(range(1, len(rows))):
        row = rows[index]
        values = count_values(row, kinds)
        has_text = any(kind_of(row.cell(column)) == "text" for column in kinds if column)
        if not kinds or (values >= min(len(kinds), 2) and not has_text):
            break
        first = next(iter(row.filled), "")
        is_far = row.line > rows[index - 1].line + 10
        if (values and not (has_text and _STARTS_A_NOTE.match(first))) or (kind_of(first) != "text" and not is_far):
            continue
        is_a_note = bool(_STARTS_A_NOTE.match(first)) or (len(row.cells) == 1 and 0 in kinds)
        if is_a_note or (row.is_set_apart_from(rows[index - 1]) and not _holds_levels(rows, index)):
            end = index
    return rows[:end], rows[end:]


def _holds_levels(rows: list[Row], index: int) -> bool:
    """Whether this row repeats a level of the rows above, as no note does."""
    return len(rows[index].filled) > 1 and text_recurs(rows[index], rows[: min(index - 1, JUDGED_ROWS)])


def _usual_width(rows: list[Row]) -> int:
    """The width of a table without a header: the greatest that is not an exception."""
    widths = Counter(len(row.cells) for row in rows)
    return max(width for width, rows_so_wide in widths.items() if 2 * rows_so_wide > max(widths.values()))


def _has_row_names(rows: list[Row], names: int) -> bool:
    """Whether the rows are named as R names them: they have one cell more than the header, and those all differ."""
    is_wider = all(len(row.cells) == names + 1 for row in rows)
    return is_wider and len({row.cells[0] for row in rows}) == len(rows) and not _FRACTION.fullmatch(rows[0].cells[0])


def _within_width(rows: list[Row], width: int, *, has_header: bool, is_sheet: bool) -> tuple[list[Row], list[int]]:
    """The rows without the notes that stand beside them, and the lines of those notes."""
    fitted = []
    beside = []
    for row in rows:
        line, cells = row
        if cells[0] in _ELLIPSES and len(cells) > 1 and _ELLIPSES.issuperset(cells):
            raise rows_left_out(line)
        if len(cells) <= width:
            fitted.append(row)
            continue
        if cells[width] and not is_sheet:  # in a text, the extra cell may have moved the others
            expected = f"the header has {width}" if has_header else f"most lines have {width}"
            raise CorrmagicError(
                f"Line {line} has {len(cells)} cells, but {expected}. Remove the extra cell, or put quotes around "
                f"a value that holds the separator. {spell('sep')} and {spell('header')} overrule the reader."
            )
        beside.append(line)
        if any(cells[:width]):
            fitted.append(Row(line, cells[:width]))
    return fitted, beside
