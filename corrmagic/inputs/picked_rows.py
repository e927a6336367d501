"""Some rows of the input, handed back to the user as a data frame."""

from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.inputs.column import Column
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells
from corrmagic.inputs.variables import is_pandas, pick

if TYPE_CHECKING:
    import pandas as pd


def rows_as_frame(given: Observations, rows: Ints) -> "pd.DataFrame":
    """Every column of their table, and the variables that are not in it. The index is the user's own, if any."""
    import pandas as pd

    columns = {}
    if table := given.table:
        columns = {name: _of_table(table, name, rows) for name in table.names if len(table[name]) == len(given)}
    if given.labels and given.index is None:
        columns.setdefault(given.labels.name, given.labels.of(rows))
    for column in given.columns:
        columns.setdefault(column.name, _in_user_units(column, rows))
    if given.by:
        columns.setdefault(given.by.name, [given.by.levels[code] for code in given.by.codes[rows]])
    return pd.DataFrame(columns, index=pd.Index(rows, name="row") if given.index is None else given.index[rows])


def _of_table(table: Table, name: str, rows: Ints) -> Any:
    series = table[name]
    if is_pandas(series, "Series"):
        return series.array.take(rows)
    is_written_number = isinstance(series, TextCells) and table.roles[name] == "number"
    return _in_user_units(table.column(name), rows) if is_written_number else pick(series, rows)


def _in_user_units(column: Column, rows: Ints) -> Any:
    if column.kind == "ordinal":
        return [None if np.isnan(code) else column.levels[int(code)] for code in column.values[rows]]
    if column.exact is not None and column.kind == "number" and np.isfinite(column.values[rows]).all():
        return column.exact[rows]
    return column.to_user_units(column.absolute[rows])


def no_rows(given: Observations) -> "pd.DataFrame":
    return rows_as_frame(given, np.empty(0, int))
