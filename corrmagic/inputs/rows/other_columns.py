"""The columns of a table that a request does not name. The checks search them for groups and for common causes."""

from contextlib import suppress
from typing import Any

import numpy as np

from corrmagic.core.arrays import Bools, Ints, seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.grouping import Grouping, any_grouping
from corrmagic.inputs.columns.variables import Named, is_missing, is_pandas, part_of, pick
from corrmagic.inputs.roles import has_fine_numbers, is_identifier
from corrmagic.inputs.table import Table

PROBED_ROWS = 3000
_MOST_LEVELS_TO_SUSPECT = 12
_MOST_COLUMNS_TO_SUSPECT = 50


def among_probed(rows: Ints, n: int) -> tuple[Bools, Ints]:
    """Which of these rows, out of n, were probed, and the places of those among the probed ones."""
    if n <= PROBED_ROWS:
        return np.ones(len(rows), bool), rows
    probed = seeded_rows(n, PROBED_ROWS)
    indexes = np.minimum(np.searchsorted(probed, rows), PROBED_ROWS - 1)
    is_probed = probed[indexes] == rows
    return is_probed, indexes[is_probed]


def codes_at(series: Any, rows: Ints) -> Ints:
    """A number from 0 for each distinct value in these rows."""
    import pandas as pd

    values = series.values[rows] if is_pandas(series, "Series") else np.fromiter(pick(series, rows), object)
    codes: Ints = pd.factorize(values, use_na_sentinel=False)[0]
    return codes


def _probed(series: Any, rows: Ints) -> Any:
    return series if len(rows) == len(series) else part_of(series, rows)


def possible_groupings(table: Table, used: set[str], n: int) -> tuple[Grouping, ...]:
    """The table's other columns with few values, on the probed rows only."""
    rows = seeded_rows(n, PROBED_ROWS)
    found: list[Grouping] = []
    for name, content in table.contents.items():
        if name in used or content not in ("number", "text") or len(table[name]) != n:
            continue
        if has_fine_numbers(table[name]):
            continue
        glimpse = {value for value in pick(table[name], rows[:: max(len(rows) // 60, 1)]) if not is_missing(value)}
        if len(glimpse) <= _MOST_LEVELS_TO_SUSPECT and len(found) < _MOST_COLUMNS_TO_SUSPECT:
            grouping = any_grouping(Named(name, _probed(table[name], rows)))
            if 2 <= len(grouping.levels) <= _MOST_LEVELS_TO_SUSPECT:
                found.append(grouping)
    return tuple(found)


def probed_numbers(table: Table, used: set[str], n: int) -> tuple[Column, ...]:
    """The table's other measurements, on the probed rows only."""
    rows = seeded_rows(n, PROBED_ROWS)
    found = []
    for name in [name for name in table.holding("number") if name not in used][:_MOST_COLUMNS_TO_SUSPECT]:
        with suppress(CorrmagicError):
            if len(table[name]) == n and not is_identifier(table, name):
                found.append(to_column(name, _probed(table[name], rows)))
    return tuple(column for column in found if not column.is_category)
