"""Lists, arrays and series of any library, behind a few common operations."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.text.cells import TextCells
from corrmagic.spec.language import spell


@dataclass(frozen=True)
class Named:
    """A value under the name that the user wrote for it."""

    name: str
    value: Any


def is_pandas(value: object, *classes: str) -> bool:
    pandas = sys.modules.get("pandas")  # if it was never imported, nothing is one of its objects
    return pandas is not None and isinstance(value, tuple(getattr(pandas, name) for name in classes))


def named(value: object, default: str) -> Named:
    if isinstance(value, Named):
        return value
    name = getattr(value, "name", None)
    return Named(name if isinstance(name, str) and name else default, value)


def as_series(variable: Named) -> Any:
    """The variable as a numpy array, a list, a pandas Series, a narwhals Series or text cells."""
    name, value = variable.name, variable.value
    if isinstance(value, TextCells | nw.Series) or is_pandas(value, "Series"):
        return value
    if isinstance(value, Mapping) or is_pandas(value, "Index", "Categorical") or _is_pandas_array(value):
        import pandas as pd

        if isinstance(value, Mapping):
            return pd.Series(list(value.values()), pd.Index(list(value), tupleize_cols=False), dtype=object)
        return pd.Series(value, index=pd.RangeIndex(len(value), name=UNINDEXED))
    if isinstance(value, np.ndarray):
        return _flat(name, value)
    if type(value).__module__.startswith("pyarrow") and hasattr(value, "buffers"):
        value = sys.modules["pyarrow"].chunked_array([value])
    wrapped = nw.from_native(value, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.Series):
        return wrapped
    if is_pandas(value, "DataFrame") or isinstance(wrapped, nw.DataFrame):
        if value.shape[1] != 1:
            raise CorrmagicError(f"{name} is a table of {value.shape[1]} columns. Pick one of them.")
        return value.iloc[:, 0] if is_pandas(value, "DataFrame") else wrapped.get_column(wrapped.columns[0])
    return _from_python(name, value)


UNINDEXED = "\0"  # the index name of a Series made here from something that pairs by position


def _is_pandas_array(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].api.extensions.ExtensionArray)


def _from_python(name: str, value: Any) -> Any:
    if isinstance(value, str | bytes):
        raise CorrmagicError(
            f"{wording.quoted(value)} is text, not a series. To name a column, give its table with {spell('data')}."
        )
    if isinstance(value, os.PathLike):
        raise CorrmagicError(f"{name} is a file, not a series. Give it with {spell('data')}, and name its columns.")
    if isinstance(value, set | frozenset):
        raise CorrmagicError(f"{name} is a set, which has no order. Use a list.")
    if hasattr(value, "__array__") and not isinstance(value, np.generic | type):
        return _flat(name, np.asarray(value))
    if not isinstance(value, Iterable) or not hasattr(value, "__len__"):
        hint = f"Use list({name})." if isinstance(value, Iterable) else "Give a list, an array or a column."
        raise CorrmagicError(f"{name} is of type {type(value).__name__}, not a series of values. {hint}")
    if isinstance(value, range):
        size = max(0, -((value.start - value.stop) // value.step))
        limits.enforce(size, limits.ROWS, name, "values", "Use a part of it.")
    return list(value)


def _flat(name: str, array: Array) -> Array:
    if array.ndim == 0 or sum(size != 1 for size in array.shape) > 1:
        raise CorrmagicError(f"{name} has shape {array.shape}, not one value per row. Pick one column of it.")
    return (np.asarray(array) if isinstance(array, np.matrix) else array).reshape(-1)


def pick(series: Any, rows: Ints | None = None) -> list[Any]:
    """Plain Python values, of all rows or the given ones."""
    if isinstance(series, TextCells):
        return series.pick(rows)
    if isinstance(series, list):
        return list(series) if rows is None else [series[row] for row in rows]
    if is_pandas(series, "Series") and isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        series = series.to_numpy()  # indexing it takes a tenth of the time
    if is_pandas(series, "Series"):
        return list((series if rows is None else series.iloc[rows]).tolist())
    part = series if rows is None else series[rows]
    if isinstance(part, nw.Series):
        return part.to_list()
    return list(part if part.dtype.kind in "Mm" else part.tolist())


def snapshot(series: Any) -> Any:
    """A copy of the series that later changes to the user's object do not reach."""
    if isinstance(series, nw.Series):
        return series[:]
    return series if isinstance(series, TextCells) else series.copy()


def is_missing(value: object) -> bool:
    if value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        return True
    if isinstance(value, Decimal):
        return value.is_nan()
    return isinstance(value, float | np.generic) and bool(value != value)


def is_ordered_in_arrow(series: Any) -> bool:
    """Whether the series is an ordered dictionary of Arrow's, which narwhals does not tell from another."""
    return isinstance(series, nw.Series) and getattr(getattr(series.to_native(), "type", None), "ordered", False)


def part_of(series: Any, rows: Ints) -> Any:
    """The series at these rows, in the form that it has."""
    if isinstance(series, TextCells):
        return series.part(rows)
    if is_pandas(series, "Series"):
        return series.iloc[rows]
    return pick(series, rows) if isinstance(series, list) else series[rows]
