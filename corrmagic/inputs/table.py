"""Named columns, whichever library or file they came from."""

import copy
import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints, seeded_rows
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import spells_values, to_column
from corrmagic.inputs.columns.declared import as_declared
from corrmagic.inputs.columns.variables import Named, as_series, is_missing, is_ordered_in_arrow, is_pandas, pick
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
        decimal_mark: str = ".",
        hint: str = "",
    ) -> None:
        """`fetch` gives the column at a position. `leads_with_index`: the first column had no name.

        `hint` says what to try if a column is not found.
        """
        self.hint = hint
        self.keys = dict(zip(distinct_names([str(key) for key in keys]), keys))
        self.names = list(self.keys)
        self.findings = tuple(findings)
        self.decimal_mark = decimal_mark  # as its text was written, and so as the user will type further values
        self._fetch, self._leads_with_index = fetch, leads_with_index
        self._series: dict[str, Any] = {}
        self._comes_in_runs: dict[str, bool] = {}

    def as_declared(self, reading: Reading) -> "Table":
        """With the user's marks for missing values, and order of dates."""
        if not (reading.missing_marks or reading.dates):
            return self
        table = copy.copy(self)
        vars(table).pop("roles", None)
        vars(table).update(_series={}, _fetch=lambda place: as_declared(self[self.names[place]], reading))
        return table

    def rows(self, rows: Ints) -> "Table":
        """A table of just these."""

        def fetch(place: int) -> Any:
            series = self[self.names[place]]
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
            self._series[name] = as_series(Named(name, self._fetch(self.names.index(name))))
        return self._series[name]

    def column(self, name: str) -> Column:
        return to_column(name, self[name])

    def variable(self, given: object) -> object:
        """A name becomes its column; anything else is left as it is."""
        return Named(str(given), self[str(given)]) if isinstance(given, str | int) else given

    @cached_property
    def roles(self) -> dict[str, str]:
        """What each column holds, judged from a sample: "number", "text", "empty" or "other"."""
        roles = {name: self._role(name) for name in self.names}
        if self._leads_with_index and list(roles.values())[1:].count("number") >= 2:
            first = self[self.names[0]]
            if roles[self.names[0]] == "number" and getattr(first, "kind", "number") != "date":
                roles[self.names[0]] = "index"
        return roles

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

    def named_as(self, role: str) -> list[str]:
        return [name for name, found in self.roles.items() if found == role]

    def _role(self, name: str) -> str:
        try:
            series = self[name]
        except CorrmagicError:
            return "other"
        return role_of(series)


def role_of(series: Any) -> str:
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


def holds_values_as_text(series: Any) -> bool:
    """Judged from a sample."""
    return spells_values(pick(series, seeded_rows(len(series), 200)))


def distinct_names(names: list[str]) -> list[str]:
    """Repeated names are all numbered, so that the bare name picks none of them by accident."""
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


def from_frame(data: Any, findings: Sequence[Finding] = ()) -> Table | None:
    """A table over a data frame, a mapping of columns or a two-dimensional array; else None."""
    if is_pandas(data, "DataFrame"):
        frame = data.copy(deep=False)
        return Table(list(frame.columns), lambda place: frame.iloc[:, place], findings)
    if isinstance(data, Mapping):
        columns = list(data.values())
        return Table(list(data), columns.__getitem__)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return from_frame({name: data[name] for name in data.dtype.names})
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return Table(range(data.shape[1]), lambda place: data[:, place])
    if isinstance(data, list) and data and all(isinstance(record, Mapping) for record in data):
        keys = dict.fromkeys(key for record in data for key in record)
        return from_frame({key: [record.get(key) for record in data] for key in keys})
    wrapped = nw.from_native(data, pass_through=True)
    if isinstance(wrapped, nw.DataFrame):
        clone = wrapped.clone()
        return Table(clone.columns, lambda place: clone.get_column(clone.columns[place]), findings)
    return None
