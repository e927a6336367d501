"""Values to predict at."""

from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.column import Column
from corrmagic.inputs.conversion import to_column
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import TextCells, is_value, kind_of
from corrmagic.inputs.variables import Named, as_series, pick


def one_or_many(given: Any) -> Any:
    if isinstance(given, np.ndarray):
        return np.atleast_1d(given)
    return [given] if isinstance(given, str) or not hasattr(given, "__len__") else given


def new_values(given: Any, like: Column) -> tuple[list[Any], Column]:
    """One value or several to predict at, and their column. Dates may be written as text."""
    series = as_series(Named(like.name, one_or_many(given)))
    values = pick(series)
    if like.kind in ("date", "duration") and values and all(isinstance(value, str) for value in values):
        series = TextCells(like.name, values, range(1, len(values) + 1), Reading(), ".")
    column = to_column(like.name, series)
    if (column.kind == "date") != (like.kind == "date") and len(column):
        raise CorrmagicError(f"{like.name} holds {like.kind}s, so predict at a {like.kind}, not a {column.kind}.")
    return values, column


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
