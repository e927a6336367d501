"""A pandas column of text, converted only as far as it is read."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.inputs.text.numbers import Missing, Stored
from corrmagic.inputs.text.shapes import Shapes

_NUMERAL = re.compile(r"[-\d.,]*").fullmatch


class LazyCells(Sequence[str]):
    def __init__(self, column: Any) -> None:
        self._column = column
        self._known_shapes: Shapes | None = None  # finding them just for a search would cost more than it saves

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    def take(self, rows: Ints | slice) -> list[str]:
        return [cell.strip() if type(cell) is str else _text(cell) for cell in self._column.iloc[rows].tolist()]

    def matching(self, pattern: str) -> list[int]:
        """The rows in which the pattern is found, in either case. It must not tell one digit from another."""
        column = self._column
        search = re.compile(pattern, re.IGNORECASE).search
        if self._known_shapes and not any(map(search, self.take(self._known_shapes.examples))):
            return []
        if column.dtype != object:  # pandas' own strings, which Arrow searches quickly
            glimpse = column.iloc[:: len(column) // 200 + 1]
            searched = column.drop_duplicates() if 2 * glimpse.nunique() < len(glimpse) else column
            found = searched[searched.str.contains(pattern, case=False, na=False)].tolist()
        else:
            found = [
                cell for cell in set(column.tolist()) if isinstance(cell, str) and not _NUMERAL(cell) and search(cell)
            ]
        return np.flatnonzero(column.isin(found)).tolist() if found else []

    @overload
    def __getitem__(self, where: int) -> str: ...
    @overload
    def __getitem__(self, where: slice) -> list[str]: ...
    def __getitem__(self, where: int | slice) -> str | list[str]:
        if where == slice(None):
            return self._all
        return self.take(where) if isinstance(where, slice) else _text(self._column.array[where])

    @cached_property
    def _all(self) -> list[str]:
        if self._column.dtype.name in ("str", "string"):
            return list(self._column.fillna("").str.strip().to_numpy(object).tolist())
        return self.take(slice(None))

    @cached_property
    def shapes(self) -> Shapes | None:
        self._known_shapes = Shapes.of(self)
        return self._known_shapes


def _text(cell: object) -> str:
    return cell if isinstance(cell, Stored | Missing) else "" if cell != cell else str(cell).strip()
