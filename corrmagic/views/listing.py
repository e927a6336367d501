"""A table of any length, of which a page at a time is shown: sorted, filtered and searched."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Ints
from corrmagic.names import natural_key, shorten_apart
from corrmagic.views.report import CellStyle, TableBlock, TableColumn


@dataclass(frozen=True, eq=False)
class Words:
    """A column of text, which a search looks through."""

    header: str
    values: Sequence[str]
    width: int = 60
    style: CellStyle = "text"

    def cells(self, rows: Ints) -> list[str]:
        return shorten_apart((self.values[row] for row in rows), self.width)

    @cached_property
    def folded(self) -> list[str]:
        return [text.casefold() for text in self.values]

    @cached_property
    def sort_keys(self) -> Array:
        padded = list(map(natural_key, self.folded))
        return np.argsort(sorted(range(len(padded)), key=padded.__getitem__))


@dataclass(frozen=True, eq=False)
class Numbers:
    header: str
    sort_keys: Array
    write: Callable[[Any], str]
    style: CellStyle = "number"
    written: Array | None = None  # what is passed to `write`, where that is not the number itself

    def cells(self, rows: Ints) -> list[str]:
        values = self.sort_keys if self.written is None else self.written
        return [wording.in_a_cell(self.write(value)) for value in values[rows].tolist()]


@dataclass(frozen=True)
class Selection:
    search: str = ""
    subset: str = "All"
    sorted_by: str | None = None  # a header; without one, the listing's own order
    descending: bool = False


@dataclass(frozen=True, eq=False)
class Listing:
    columns: Sequence[Words | Numbers]  # the first holds the ids
    order: Ints
    subsets: Mapping[str, Bools] = field(default_factory=dict)
    from_the_end: str = ""  # the subset whose most telling rows come last in the order

    def table(self, rows: Ints, title: str = "") -> TableBlock:
        columns = [TableColumn(column.header, column.cells(rows), column.style) for column in self.columns]
        return TableBlock(columns, title, keys=rows.tolist())

    def rows(self, selection: Selection) -> Ints:
        rows = self.order[::-1] if selection.subset == self.from_the_end else self.order
        for column in self.columns:
            if column.header == selection.sorted_by:
                keys = column.sort_keys[rows]
                rows = rows[np.argsort(-keys if selection.descending else keys, kind="stable")]  # gaps stay last
        if selection.subset in self.subsets:
            rows = rows[self.subsets[selection.subset][rows]]
        return self._found(rows, selection.search.strip().casefold())

    def _found(self, rows: Ints, wanted: str) -> Ints:
        """The row with just this id comes first."""
        if not wanted:
            return rows
        texts = [column.folded for column in self.columns if isinstance(column, Words)]
        found = [row for row in rows.tolist() if any(wanted in text[row] for text in texts)]
        return np.array(sorted(found, key=lambda row: texts[0][row] != wanted), int)
