"""Rows of cells, before anything is known about what they mean."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corrmagic.errors import CorrmagicError


def rows_left_out(line: int) -> CorrmagicError:
    return CorrmagicError(
        f"Line {line} shows that this printout leaves rows out. Use the table itself: %corr -d frame x y."
    )


class Row(NamedTuple):
    line: int  # from 1, as an editor counts
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def is_set_apart_from(self, above: "Row") -> bool:
        """Whether a blank line stands between this row and the one above."""
        return self.line > above.line + 1 + sum(cell.count("\n") for cell in above.cells)


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    style: str  # how the cells were told apart, for the report
    header_line: int | None = None  # where the layout itself marks the header
    separator: str = ""
    by_line: bool = False  # each row is a variable: its name, then its values
    comments: tuple[int, ...] = ()  # the lines behind #
    may_name_its_rows: bool = False  # as R does, in a first column that the header leaves out

    @classmethod
    def by_variable(cls, variables: list[list[str]], lines: list[int]) -> "Grid":
        """A grid with a row for each variable, which starts with its name."""
        return cls([Row(line, cells) for line, cells in zip(lines, variables)], "one line per variable", by_line=True)

    @classmethod
    def of(cls, rows: Iterable[Row], style: str, header_line: int | None = None, separator: str = "") -> "Grid":
        """A grid of the rows without their trailing empty cells, and so without empty rows."""
        filled = []
        for row in rows:
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if row.cells:
                filled.append(row)
        return cls(filled, style, header_line, separator)


def _are_rows(lines: list[list[str]], width: int) -> bool:
    """Whether the lines that a quote joins are each as wide as a row, and have a column of numbers in common."""
    if len(lines) * width <= 4 or any(len(parts) != width for parts in lines):
        return False
    return width > 1 and any(all(part.strip()[-1:].isdigit() for part in column) for column in zip(*lines))


def read_csv(lines: list[str], separator: str, quote: str = '"') -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, quotechar=quote, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start:  # a cell may span lines, but a stray quote would swallow rows
                spanned = [line + "\n" for line in lines[start - 1 : reader.line_num]]
                next(csv.reader(spanned, reader.dialect, strict=True))
                if _are_rows([line.split(separator) for line in spanned], len(cells)):
                    raise csv.Error(f"a quote joins it to line {reader.line_num}")
            yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise CorrmagicError(f"Line {start} cannot be split into cells ({error}). Check its quotes.") from None
