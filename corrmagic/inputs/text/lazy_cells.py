"""A pandas column of text, converted only as far as it is read."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from corrmagic.core.arrays import Ints


class LazyCells(Sequence[str]):
    def __init__(self, column: Any) -> None:
        self._column = column

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    def take(self, rows: Ints | slice) -> list[str]:
        return [_text(cell) for cell in self._column.iloc[rows].tolist()]

    @overload
    def __getitem__(self, where: int) -> str: ...
    @overload
    def __getitem__(self, where: slice) -> list[str]: ...
    def __getitem__(self, where: int | slice) -> str | list[str]:
        return self.take(where) if isinstance(where, slice) else _text(self._column.array[where])


def _text(cell: object) -> str:
    return "" if isinstance(cell, float) else str(cell).strip()
