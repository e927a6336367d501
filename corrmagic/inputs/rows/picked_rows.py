"""Some rows of the input, handed back to the user as a data frame."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.variables import is_pandas, pick
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells

if TYPE_CHECKING:
    import pandas as pd


def rows_as_frame(observations: Observations, rows: Ints) -> "pd.DataFrame":
    """Every column of their table, and the variables that are not in it. The index is the user's own, if any."""
    import pandas as pd

    columns = {}
    if table := observations.table:
        columns = {name: _of_table(table, name, rows) for name in table.names if len(table[name]) == len(observations)}
    if observations.labels and observations.index is None:
        columns.setdefault(observations.labels.name, observations.labels.of(rows))
    for column in observations.columns:
        columns.setdefault(column.name, _in_user_units(column, rows))
    if observations.by:
        columns.setdefault(observations.by.name, [observations.by.levels[code] for code in observations.by.codes[rows]])
    return pd.DataFrame(
        columns, index=pd.Index(rows, name="row") if observations.index is None else observations.index[rows]
    )


def _of_table(table: Table, name: str, rows: Ints) -> Any:
    series = table[name]
    if is_pandas(series, "Series"):
        return series.array.take(rows)
    if isinstance(series, TextCells) and table.contents[name] == "number":
        with suppress(CorrmagicError):  # a cell such as <5 keeps its column as text
            return _in_user_units(table.column(name), rows)
    return pick(series, rows)


def _in_user_units(column: Column, rows: Ints) -> Any:
    if column.is_category:
        return [None if np.isnan(code) else column.levels[int(code)] for code in column.values[rows]]
    if column.exact is not None and column.kind == "number" and np.isfinite(column.values[rows]).all():
        return column.exact[rows]
    return column.to_user_units(column.absolute[rows])


def no_rows(observations: Observations) -> "pd.DataFrame":
    return rows_as_frame(observations, np.empty(0, int))
