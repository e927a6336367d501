"""Rows of cells, before anything is known about what they mean."""

from collections.abc import Iterable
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

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    style: str  # how the cells were told apart, for the report
    header_line: int | None = None  # where the layout itself marks the header
    separator: str = ""
    by_line: bool = False  # each row is a variable: its name, then its values

    @classmethod
    def by_variable(cls, variables: list[list[str]], lines: list[int]) -> "Grid":
        """Each variable starts with its name."""
        return cls([Row(line, cells) for line, cells in zip(lines, variables)], "one line per variable", by_line=True)

    @classmethod
    def of(cls, rows: Iterable[Row], style: str, header_line: int | None = None, separator: str = "") -> "Grid":
        """Leaves out trailing empty cells, and so empty rows."""
        filled = []
        for row in rows:
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if row.cells:
                filled.append(row)
        return cls(filled, style, header_line, separator)
