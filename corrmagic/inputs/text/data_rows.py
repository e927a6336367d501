"""The rows of data of a text or a sheet, column by column."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.lazy_cells import LazyCells
from corrmagic.inputs.text.numbers import parse_number, plain_numbers


@dataclass(frozen=True, eq=False)
class DataRows:
    """A pandas frame, indexed by line. A column is text, unless a library has already read it as numbers."""

    frame: Any
    _cells: dict[int, LazyCells] = field(default_factory=dict, init=False)

    @classmethod
    def of_rows(cls, rows: Sequence[Row], width: int) -> Self:
        import pandas as pd

        columns = dict.fromkeys(range(width), "") | dict(enumerate(zip_longest(*(r.cells for r in rows), fillvalue="")))
        return cls(pd.DataFrame(columns, index=[row.line for row in rows], dtype=object))

    def __len__(self) -> int:
        return len(self.frame)

    def is_read(self, index: int) -> bool:
        return bool(self.frame[index].dtype.kind in "iuf")

    def cells(self, index: int) -> LazyCells:
        return self._cells.setdefault(index, LazyCells(self.frame[index]))

    def examples(self, index: int) -> Sequence[str]:
        """Cells that stand for all of a column, as far as their form goes."""
        cells = self.cells(index)
        return cells.take(cells.shapes.examples) if cells.shapes else cells

    def is_empty(self, index: int) -> bool:
        return not self.cells(index)[0] and not any(self.cells(index))

    def numbers(self, index: int, mark: str) -> Floats:
        """The numbers of a column, with NaN where a cell holds none."""
        if self.is_read(index):
            return np.asarray(self.frame[index], float)
        cells = self.cells(index)
        plain = plain_numbers(cells, mark)
        if plain is None and cells.shapes:
            plain = cells.shapes.numbers([number_text(cell, mark) for cell in self.examples(index)])
        return np.array([float(number_text(cell, mark)) for cell in cells]) if plain is None else plain


def number_text(cell: str, mark: str) -> str:
    number = parse_number(cell)
    return (number and (number.under(mark) or number.point or number.comma)) or "nan"
