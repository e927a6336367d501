"""Values to predict at."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.pairing import index_of, pair_up
from corrmagic.inputs.columns.variables import Named, as_series, pick
from corrmagic.inputs.files.opening import open_table
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.factors import levels_like
from corrmagic.inputs.text.cells import TextCells, is_value, kind_of


def one_or_many(given: Any) -> Any:
    if isinstance(given, np.ndarray):
        return np.atleast_1d(given)
    return [given] if isinstance(given, str) or not hasattr(given, "__len__") else given


def new_values(given: Any, like: Column) -> tuple[list[Any], Column]:
    """One value or several to predict at, and their column. Dates may be written as text."""
    series = as_series(Named(like.name, one_or_many(given)))
    values = pick(series)
    if like.levels and any(isinstance(value, str) for value in values):
        return values, levels_like(like, values)
    if like.kind in ("date", "duration") and values and all(isinstance(value, str) for value in values):
        series = TextCells(like.name, values, range(1, len(values) + 1), Reading(), ".")
    column = to_column(like.name, series)
    if (column.kind == "date") != (like.kind == "date") and len(column):
        raise CorrmagicError(f"{like.name} holds {like.kind}s, so predict at a {like.kind}, not a {column.kind}.")
    return values, column


def new_rows(data: Any, predictors: Sequence[Column]) -> tuple[list[Column], Any]:
    """Each predictor's column from a table of rows to predict at, and that table's index."""
    if hasattr(data, "items") and not hasattr(data, "columns"):
        data = {name: one_or_many(value) for name, value in data.items()}
    elif isinstance(data, list) and data and isinstance(data[0], list | tuple):
        data = np.array(data, dtype=object)
    table = open_table(data, Reading())
    has_no_names = isinstance(data, np.ndarray) and not data.dtype.names
    goes_by_place = has_no_names and len(table.names) == len(predictors)
    names = table.names if goes_by_place else [predictor.name for predictor in predictors]
    variables, _ = pair_up([Named(name, table[name]) for name in names])
    columns = [
        levels_like(like, pick(variable.value)) if like.is_category else new_values(variable.value, like)[1]
        for variable, like in zip(variables, predictors)
    ]
    return columns, index_of(variables[0].value)


def typed_value(text: str, like: Column, decimal_mark: str) -> Column:
    """One value that the user typed, of the same kind as a column."""
    kind = kind_of(text)
    if (kind == "date") != (like.kind == "date") or not is_value(text):
        example = "a date such as 2024-12-31" if like.kind == "date" else "a number"
        raise CorrmagicError(f"{wording.quoted(text)} is not {example}.")
    column = TextCells(like.name, [text], [1], Reading(), decimal_mark).column(like.name)
    if not abs(column.absolute[0]) < 1e150:
        raise CorrmagicError(f"{wording.quoted(text)} is too far out to draw.")
    return column
