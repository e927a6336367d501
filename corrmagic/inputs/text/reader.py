"""From text, or a grid of cells, to a table that says how it was read."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.column import Column
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text import clean_file
from corrmagic.inputs.text.cells import TextCells, is_value, kind_of
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.header import find_header, value_columns
from corrmagic.inputs.text.layout import split_text
from corrmagic.inputs.text.numbers import Number, parse_number
from corrmagic.inputs.text.totals import split_totals

PASTE = "The paste"
_ELLIPSES = {"...", "..", "…", "·", "⋮"}


def split_paste(text: str, *, of_lists: bool = False) -> Grid:
    limits.enforce(len(text), limits.PASTE_CHARACTERS, PASTE, "characters", "Save it as a file and use -d.")
    return split_text(text, of_lists=of_lists)


def read_paste(text: str, reading: Reading) -> Table:
    return read_grid(split_paste(text), reading, PASTE)


def typed_value(text: str, like: Column) -> Column:
    """One value that the user typed, of the same kind as a column."""
    kind = kind_of(text)
    if (kind == "date") != (like.kind == "date") or not is_value(text):
        example = "a date such as 2024-12-31" if like.kind == "date" else "a number"
        raise CorrmagicError(f"{wording.quoted(text)} is not {example}.")
    column = TextCells(like.name, [text], [1], Reading(), ".").column(like.name)
    if not abs(column.absolute[0]) < 1e150:
        raise CorrmagicError(f"{wording.quoted(text)} is too far out to draw.")
    return column


def read_text(text: str, reading: Reading, source: str) -> Table:
    return read_grid(split_text(text), reading, source)


def read_clean_file(path: Path, first_lines: str, encoding: str, reading: Reading) -> Table | None:
    """Applies the rules to the first lines only, and lets pandas read the rest if that looks the same."""
    try:
        head = _Sheet(split_text(first_lines), reading, path.name)
    except CorrmagicError:
        return None  # the cut may be the cause; reading it all gives the true message
    if head.grid.separator not in ("\t", ";", ",") or head.totals or head.footer:
        return None
    first_line = head.rows[0].line
    frame = clean_file.load(
        path, encoding, head.grid.separator, head.mark, first_line, [j in head.numeric for j in range(head.width)]
    )
    if frame is None:
        return None
    lines = range(first_line, first_line + len(frame))

    def fetch(place: int) -> object:
        column = frame[head.places[place]]
        if column.dtype.kind in "iuf":
            return column.to_numpy()
        return TextCells(head.names[place], clean_file.Cells(column), lines, reading, head.mark)

    return Table(head.names, fetch, [head.report(len(frame))], leads_with_index=head.leads_with_index)


def read_grid(grid: Grid, reading: Reading, source: str) -> Table:
    if not grid.rows:
        raise CorrmagicError(f"{source} is empty. It needs a table with two columns, or one line per variable.")
    if grid.by_line:
        return _read_variables(grid, reading, source)
    if variables := _two_rows_of_values(grid):
        return _read_variables(variables, reading, source)
    sheet = _Sheet(grid, reading, source)
    lines = [row.line for row in sheet.rows]

    def fetch(place: int) -> TextCells:
        cells = [row.cell(sheet.places[place]) for row in sheet.rows]
        return TextCells(sheet.names[place], cells, lines, reading, sheet.mark)

    return Table(sheet.names, fetch, [sheet.report(len(sheet.rows))], leads_with_index=sheet.leads_with_index)


def _two_rows_of_values(grid: Grid) -> Grid | None:
    """Two long rows are two variables, not two observations of many."""
    if len(grid.rows) != 2 or not all(len(r.cells) > 2 and "text" not in map(kind_of, r.cells[1:]) for r in grid.rows):
        return None
    named = all(kind_of(row.cells[0]) == "text" for row in grid.rows)
    if named and len(grid.rows[0].cells) == 3:
        return None
    variables = [row.cells if named else [name, *row.cells] for name, row in zip("xy", grid.rows)]
    return Grid.by_variable(variables, [row.line for row in grid.rows])


def _read_variables(grid: Grid, reading: Reading, source: str) -> Table:
    limits.enforce(len(grid.rows), limits.COLUMNS, source, "variables", "Keep the ones you need.")
    first = grid.rows[0]
    for row in grid.rows:
        if len(row.cells) != len(first.cells):
            raise CorrmagicError(
                f"{first.cells[0]} on line {first.line} has {wording.count(len(first.cells) - 1, 'value')} and "
                f"{row.cells[0]} on line {row.line} has {len(row.cells) - 1:,}. Write NA where one is missing."
            )
    marks = _Marks([cell for row in grid.rows for cell in row.cells[1:1000]], reading, grid)

    def fetch(place: int) -> TextCells:
        line, (name, *cells) = grid.rows[place]
        return TextCells(name, cells, [line] * len(cells), reading, marks.mark)

    message = f"Read as {grid.style}, {marks.name}, {wording.count(len(first.cells) - 1, 'row')}.{marks.doubt}"
    return Table([row.cells[0] for row in grid.rows], fetch, [Finding("read-as", "note", message)])


@dataclass
class _Marks:
    """What a table's cells say about its decimal mark."""

    cells: list[str]
    reading: Reading
    grid: Grid

    @cached_property
    def _numbers(self) -> dict[str, Number]:
        return {cell: number for cell in self.cells if (number := parse_number(cell))}

    @cached_property
    def _proven(self) -> set[str]:
        return {number.mark for number in self._numbers.values() if number.mark}

    @property
    def mark(self) -> str:
        return self.reading.decimal or ("," if self._proven == {","} else ".")

    @property
    def name(self) -> str:
        if len(self._proven) == 2 and not self.reading.decimal:
            return "decimal points and commas"
        return "decimal comma" if self.mark == "," else "decimal point"

    @property
    def doubt(self) -> str:
        if self.reading.decimal or len(self._proven) == 2:
            return ""
        grouping = "." if self.mark == "," else ","
        for cell, number in self._numbers.items():
            unproven = not self._proven and self.grid.separator == ";"
            if number.ambiguous and (grouping in cell or "，" in cell or unproven):
                return (
                    f" {wording.quoted(cell)} was read as {number.under(self.mark)}; "
                    f"--decimal {grouping} reads it as {number.under(grouping)}."
                )
        return ""


class _Sheet:
    """A grid's title, header, rows of data, totals and footer."""

    def __init__(self, grid: Grid, reading: Reading, source: str) -> None:
        self.grid = grid
        widest = max((len(row.cells) for row in grid.rows), default=0)
        limits.enforce(widest, limits.COLUMNS, source, "columns", "Keep the ones you need.")
        limits.enforce(widest * len(grid.rows), limits.CELLS, source, "cells", "Keep the columns you need.")
        if widest < 2:
            raise CorrmagicError(
                f"{source} has only one column. Separate its columns by tabs, commas, semicolons or spaces."
            )
        columns = value_columns(grid.rows)
        header, first = find_header(grid, columns, reading.wanted)
        self.header = None if header is None else grid.rows[header]
        self.title = grid.rows[: first if header is None else header]
        rows, self.footer = _split_footer(grid.rows[first:], columns)
        self.repeats = [row for row in rows if self.header and row.cells == self.header.cells]
        rows = [row for row in rows if self.header is None or row.cells != self.header.cells]
        if not rows:
            raise CorrmagicError(f"{source} has a header but no rows of data under it.")
        self.width = len(self.header.cells) if self.header else _usual_width(rows)
        self._refuse_misfits(rows)
        self.numeric = numeric = [place for place, kind in columns.items() if kind == "number"]
        self._marks = _Marks([row.cell(place) for row in rows[:1000] for place in numeric[:50]], reading, grid)
        self.mark = self._marks.mark
        self.rows, self.totals = (rows, []) if reading.identifiers else split_totals(rows, numeric, self.mark)
        self._name_columns()

    def _refuse_misfits(self, rows: list[Row]) -> None:
        for line, cells in rows:
            if len(cells) > self.width:
                expected = f"the header has {self.width}" if self.header else f"most lines have {self.width}"
                raise CorrmagicError(
                    f"Line {line} has {len(cells)} cells, but {expected}. Remove the extra cell, "
                    "or put quotes around a value that holds the separator."
                )
            if cells[0] in _ELLIPSES and len(cells) > 1 and _ELLIPSES.issuperset(cells):
                raise CorrmagicError(
                    f"Line {line} shows that this printout leaves rows out. Use the table itself: %corr -d frame x y."
                )

    def _name_columns(self) -> None:
        header = self.header or Row(0, [])
        self.places = [
            place for place in range(self.width) if header.cell(place) or any(row.cell(place) for row in self.rows)
        ]
        self.names = [" ".join(header.cell(place).split("\n")) or f"column {place + 1}" for place in self.places]
        if self.header is None and len(self.places) == 2:
            self.names = ["x", "y"]
        self.leads_with_index = self.header is not None and not header.cell(self.places[0])

    def report(self, rows: int) -> Finding:
        header = f"header on line {self.header.line}" if self.header else "no header"
        message = f"Read as {self.grid.style}, {header}, {self._marks.name}, {wording.count(rows, 'row')}."
        skipped = (
            (self.title, "text above the table"),
            (self.repeats, "the repeated header"),
            (self.totals, "the totals row" if len(self.totals) == 1 else "the totals rows"),
            (self.footer, "text below the table"),
        )
        left_out = [
            f"{what} ({'line' if len(found) == 1 else 'lines'} {wording.listing([row.line for row in found], 4)})"
            for found, what in skipped
            if found
        ]
        if left_out:
            message += f" Left out {' and '.join(left_out)}."
        return Finding("read-as", "note", message + self._marks.doubt)


def _usual_width(rows: list[Row]) -> int:
    """Without a header: the greatest width that is not an exception."""
    widths = Counter(len(row.cells) for row in rows)
    return max(width for width, rows_so_wide in widths.items() if 2 * rows_so_wide > max(widths.values()))


def _split_footer(rows: list[Row], columns: dict[int, str]) -> tuple[list[Row], list[Row]]:
    """Trailing notes: lines without a value that no row of this table could be."""
    end = len(rows)
    for place in reversed(range(1, len(rows))):
        row = rows[place]
        if not columns or kind_of(row.cells[0]) != "text" or any(map(is_value, row.cells)):
            break
        is_a_note = len(row.cells) == 1 and (0 in columns or ":" in row.cells[0] or row.cells[0][0] in "#*")
        if row.line > rows[place - 1].line + 1 or (is_a_note and end == place + 1):
            end = place
    return rows[:end], rows[end:]
