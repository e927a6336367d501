"""Columns that say which rows belong together, and what each row is called."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic.core.arrays import Bools, Ints, seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.pairing import index_of, is_default_index
from corrmagic.inputs.columns.variables import Named, is_missing, is_pandas, pick, snapshot
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells

PROBED_ROWS = 3000
_MOST_LEVELS_TO_SUSPECT = 12
_MOST_COLUMNS_TO_SUSPECT = 50


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    codes: Ints  # each row's place in `levels`
    levels: tuple[Any, ...]  # sorted; None, for rows without a value, comes last

    @property
    def is_known(self) -> Bools:
        """For each row, whether it has a value."""
        known: Bools = self.codes < len(self.levels) - (self.levels[-1] is None)
        return known


def level_name(level: object) -> str:
    return "(missing)" if level is None else str(level)


def _grouping(name: str, values: Any) -> Grouping:
    import pandas as pd

    series = values if is_pandas(values, "Series") else pd.Series(values, dtype=object)
    try:
        codes, found = pd.factorize(series, sort=series.dtype.name == "category")
    except TypeError:
        raise CorrmagicError(f"{name} holds lists or other containers, so it cannot name groups.") from None
    levels = found.tolist()
    order = list(range(len(levels)))
    if series.dtype.name != "category":
        order.sort(key=lambda i: (type(levels[i]).__name__.replace("int", "float"), levels[i]))
    places = np.append(np.argsort(order), len(levels)).astype(np.int32)
    return Grouping(name, places[codes], (*(levels[i] for i in order), *([None] if (codes < 0).any() else [])))


def any_grouping(variable: Named) -> Grouping:
    series = variable.value
    if isinstance(series, np.ndarray) and series.dtype.kind in "biuf" and not np.ma.isMaskedArray(series):
        import pandas as pd

        series = pd.Series(series)
    return _grouping(variable.name, series if is_pandas(series, "Series") else pick(series))


def grouping_of(variable: Named) -> Grouping:
    """Few enough groups to give each its own numbers."""
    grouping = any_grouping(variable)
    way_out = "Group by a column with fewer values, or cut this one into ranges."
    limits.enforce(len(grouping.levels), limits.GROUPS, variable.name, "different values", way_out)
    return grouping


def among_probed(rows: Ints, n: int) -> tuple[Bools, Ints]:
    """Which of these rows, out of n, were probed, and the places of those among the probed ones."""
    if n <= PROBED_ROWS:
        return np.ones(len(rows), bool), rows
    probed = seeded_rows(n, PROBED_ROWS)
    places = np.minimum(np.searchsorted(probed, rows), PROBED_ROWS - 1)
    is_probed = probed[places] == rows
    return is_probed, places[is_probed]


def codes_at(series: Any, rows: Ints) -> Ints:
    """A number from 0 for each distinct value in these rows."""
    import pandas as pd

    values = series.array[rows] if is_pandas(series, "Series") else np.fromiter(pick(series, rows), object)
    codes: Ints = pd.factorize(values, use_na_sentinel=False)[0]
    return codes


def _at_rows(series: Any, rows: Ints) -> Any:
    """A Series stays one, and so keeps its type."""
    return series.iloc[rows] if is_pandas(series, "Series") else pick(series, rows)


def possible_groupings(table: Table, used: set[str], n: int) -> tuple[Grouping, ...]:
    """The table's other columns with few values, on the probed rows only."""
    rows = seeded_rows(n, PROBED_ROWS)
    found: list[Grouping] = []
    for name, role in table.roles.items():
        if name in used or role not in ("number", "text") or len(table[name]) != n:
            continue
        glimpse = {value for value in pick(table[name], rows[:: max(len(rows) // 60, 1)]) if not is_missing(value)}
        if len(glimpse) <= _MOST_LEVELS_TO_SUSPECT and len(found) < _MOST_COLUMNS_TO_SUSPECT:
            grouping = _grouping(name, _at_rows(table[name], rows))
            if 2 <= len(grouping.levels) <= _MOST_LEVELS_TO_SUSPECT:
                found.append(grouping)
    return tuple(found)


def probed_numbers(table: Table, used: set[str], n: int) -> tuple[Column, ...]:
    """The table's other columns of numbers, on the probed rows only."""
    rows = seeded_rows(n, PROBED_ROWS)
    found = []
    for name in [name for name in table.named_as("number") if name not in used][:_MOST_COLUMNS_TO_SUSPECT]:
        series = table[name]
        with suppress(CorrmagicError):
            if len(series) == n and isinstance(series, TextCells):
                found.append(series.part(rows).column(name))
            elif len(series) == n:
                found.append(to_column(name, _at_rows(series, rows)))
    return tuple(column for column in found if not column.is_category)


class Labels:
    def __init__(self, name: str, series: Any) -> None:
        self.name, self._series = name, snapshot(series)

    def of(self, rows: Ints) -> list[str]:
        return ["" if is_missing(value) else str(value) for value in pick(self._series, rows)]


_ID = re.compile(r"(?i:(^|[\W_])id|^subject|^rownames)$|[a-z]I[Dd]$")


def natural_labels(first: Any, table: Table | None, used: set[str]) -> Labels | None:
    """A telling index, else the column of text or of ids with most different values."""
    index, n = index_of(first), len(first)
    if index is not None and (index.dtype.kind not in "iu" or index.name is not None):
        return Labels(str(index.name or "index"), index.to_flat_index().to_series())
    if table is not None:
        rows = seeded_rows(n, 200)
        texts = [name for name in table.named_as("text") if name not in used and len(table[name]) == n]
        texts += [name for name in table.names if _ID.search(name) and name not in used and len(table[name]) == n]
        if texts:
            name = max(texts, key=lambda name: len(set(map(str, pick(table[name], rows)))))
            return Labels(name, table[name])
    return None if index is None or is_default_index(index) else Labels("index", index.to_series())
