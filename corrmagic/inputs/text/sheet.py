"""The parts of a grid: title, header, rows of data, totals and footer."""

from collections import Counter

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Grid, Row, rows_left_out
from corrmagic.inputs.text.header import find_header, value_columns
from corrmagic.inputs.text.marks import Marks
from corrmagic.inputs.text.totals import split_totals

_ELLIPSES = {"...", "..", "…", "·", "⋮"}


class Sheet:
    def __init__(self, grid: Grid, reading: Reading, source: str) -> None:
        self.grid, self._reading = grid, reading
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
        self.subheader = [] if header is None else grid.rows[header + 1 : first]
        rows, self.footer = _split_footer(grid.rows[first:], columns)
        self.repeats = [row for row in rows if self.header and row.cells == self.header.cells]
        rows = [row for row in rows if self.header is None or row.cells != self.header.cells]
        if not rows:
            raise CorrmagicError(f"{source} has a header but no rows of data under it.")
        self.width = len(self.header.cells) if self.header else _usual_width(rows)
        self._refuse_misfits(rows)
        self.numeric = numeric = [place for place, kind in columns.items() if kind == "number"]
        self.marks = Marks(([row.cell(place) for row in rows] for place in numeric), reading, grid.separator)
        self.mark = self.marks.mark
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
                raise rows_left_out(line)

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
        message = f"Read as {self.grid.style}, {header}, {self.marks.name}, {wording.count(rows, 'row')}."
        skipped = (
            (self.title, "text above the table"),
            (self.subheader, "the header's second line"),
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
        return Finding("read-as", "note", message + self.marks.doubt + self._reading.about_encoding)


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
