"""Named columns, whichever library or file they came from."""

import copy
import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints, seeded_rows
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import spells_dates, to_column
from corrmagic.inputs.columns.declared import as_declared
from corrmagic.inputs.columns.grouping import levels_in, spellings_in
from corrmagic.inputs.columns.levels import Levels
from corrmagic.inputs.columns.variables import (
    Named,
    is_missing,
    is_ordered_in_arrow,
    is_pandas,
    part_of,
    pick,
)
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import TextCells


class Table:
    def __init__(
        self,
        keys: Sequence[Any],
        fetch: Callable[[int], Any],
        findings: Sequence[Finding] = (),
        *,
        leads_with_index: bool = False,
        across: str = "",
        decimal_mark: str = ".",
        hint: str = "",
    ) -> None:
        """`fetch` gives the column at a position. `leads_with_index`: the first column had no name.

        `across` names what the columns are levels of, if the source shows itself as a two-way table.
        `hint` says what to try if a column is not found.
        """
        self.hint = hint
        self.keys = dict(zip(distinct_names([str(key) for key in keys]), keys))
        self.names = list(self.keys)
        self.findings = tuple(findings)
        self.decimal_mark = decimal_mark  # as its text was written, and so as the user will type further values
        self.leads_with_index, self.across = leads_with_index, across
        self._fetch = fetch
        self.reading = Reading()  # what the user declared about the values
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._series: dict[str, Any] = {}
        self._contents: dict[str, str] = {}
        self._comes_in_runs: dict[str, bool] = {}
        self._levels: dict[str, tuple[Levels, int] | None] = {}

    def as_declared(self, reading: Reading) -> "Table":
        """The table with the user's marks for missing values, order of dates and levels."""
        if not reading.declares_values:
            return self
        table = copy.copy(self)
        table.reading = reading
        table._start_afresh()  # noqa: SLF001
        return table

    def noting(self, finding: Finding | None) -> "Table":
        """The table with one more finding."""
        table = copy.copy(self)
        table.findings += (finding,) if finding else ()
        return table

    def rows(self, rows: Ints) -> "Table":
        """The table of just these rows."""

        def fetch(index: int) -> Any:
            series = self[self.names[index]]
            return series.part(rows) if isinstance(series, TextCells) else pick(series, rows)

        return Table(self.names, fetch, self.findings)

    def __contains__(self, name: str) -> bool:
        return name in self.keys

    def checked(self, name: str) -> str:
        if name not in self:
            hint = did_you_mean(name, self.names) or f" Its columns are {wording.listing(self.names, 12)}."
            raise CorrmagicError(f"The table has no column {wording.quoted(name)}.{hint}{self.hint}")
        return name

    def __getitem__(self, name: str) -> Any:
        if self.checked(name) not in self._series:
            self._series[name] = as_declared(Named(name, self._fetch(self.names.index(name))), self.reading)
        return self._series[name]

    def column(self, name: str) -> Column:
        return to_column(name, self[name])

    def variable(self, given: object) -> object:
        """The column that a name stands for. Anything else is returned as it is."""
        return Named(str(given), self[str(given)]) if isinstance(given, str | int) else given

    @property
    def contents(self) -> dict[str, str]:
        """How each column is stored, judged from a sample: "number", "text", "empty" or "other". See also roles.py."""
        self._contents = self._contents or {name: self._content(name) for name in self.names}
        return self._contents

    def head(self, name: str, rows: int) -> Any:
        return part_of(self[name], np.arange(min(len(self[name]), rows)))

    def levels(self, name: str) -> tuple[Levels, int] | None:
        """A column's levels, and the number of rows that have one. None if it has too many to draw."""
        if name not in self._levels:
            variable = Named(name, self[name])
            codes, spellings = spellings_in(variable)
            is_drawable = len(spellings) <= limits.LEVELS
            rows = int(np.count_nonzero(codes >= 0))
            self._levels[name] = (levels_in(variable, codes, spellings), rows) if is_drawable else None
        return self._levels[name]

    def comes_in_runs(self, name: str) -> bool:
        """Whether a row often has the value of the one before. Judged from a sample, once for all pairs."""
        if name not in self._comes_in_runs:
            rows = seeded_rows(len(self[name]) - 1, 200)
            earlier, later = (map(str, pick(self[name], some)) for some in (rows, rows + 1))
            self._comes_in_runs[name] = sum(map(operator.eq, earlier, later)) >= 0.45 * len(rows)
        return self._comes_in_runs[name]

    def example(self, name: str) -> object:
        series = self[name]
        return next((value for value in pick(series, np.arange(min(len(series), 50))) if not is_missing(value)), "")

    def holding(self, content: str) -> list[str]:
        return [name for name, found in self.contents.items() if found == content]

    def _content(self, name: str) -> str:
        try:
            series = self[name]
        except CorrmagicError:
            return "other"
        return content_of(series)


def content_of(series: Any) -> str:
    if isinstance(series, TextCells):
        return series.kind if series.kind in ("text", "empty") else "number"
    dtype: Any = getattr(series, "dtype", None)
    is_ordered = getattr(dtype, "ordered", False) or isinstance(dtype, nw.Enum) or is_ordered_in_arrow(series)
    if getattr(dtype, "kind", "O") in "biufMm" or is_ordered:
        return "number"
    if isinstance(dtype, nw.dtypes.DType) and dtype.is_numeric():
        return "number"
    values = [value for value in pick(series, seeded_rows(len(series), 200)) if not is_missing(value)]
    if not values:
        return "empty"
    if 2 * sum(isinstance(value, str) for value in values) >= len(values):
        return "text"
    return "other" if isinstance(values[0], list | dict | tuple | bytes | np.ndarray) else "number"


def holds_dates_as_text(series: Any) -> bool:
    """Whether a sample of the series is text that spells dates."""
    return spells_dates(pick(series, seeded_rows(len(series), 200)))


def distinct_names(names: list[str]) -> list[str]:
    """The names made distinct. Repeated ones are all numbered, so that the bare name picks none by accident."""
    totals, taken, seen = Counter(names), set(names), Counter[str]()
    distinct = []
    for name in names:
        unique = name
        while totals[name] > 1 and unique in taken:
            seen[name] += 1
            unique = f"{name} ({seen[name]})"
        taken.add(unique)
        distinct.append(unique)
    return distinct


def from_frame(data: Any) -> Table | None:
    """A table over a data frame, a mapping of columns or a two-dimensional array; else None."""
    if is_pandas(data, "DataFrame"):
        frame = data.copy(deep=False)
        across = "" if None in (frame.columns.name, frame.index.name) else str(frame.columns.name)
        return Table(list(frame.columns), lambda index: frame.iloc[:, index], across=across)
    if isinstance(data, Mapping):
        columns = list(data.values())
        return Table(list(data), columns.__getitem__)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return from_frame({name: data[name] for name in data.dtype.names})
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return Table(range(data.shape[1]), lambda index: data[:, index])
    if isinstance(data, list) and data and all(isinstance(record, Mapping) for record in data):
        keys = dict.fromkeys(key for record in data for key in record)
        return from_frame({key: [record.get(key) for record in data] for key in keys})
    wrapped = nw.from_native(data, pass_through=True)
    if isinstance(wrapped, nw.DataFrame):
        clone = wrapped.clone()
        return Table(clone.columns, lambda index: clone.get_column(clone.columns[index]))
    return None
