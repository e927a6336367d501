"""Lists, arrays and series of any library, read as columns or as plain Python values."""

import datetime
import numbers
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.column import Column, Kind, decimal_of
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import TextCells

_WHOLE_FLOATS_END = 2**53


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
    """One of five forms: a numpy array, a list, a pandas Series, a narwhals Series or text cells."""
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
            f"{wording.quoted(value)} is text, not a series. To name a column, give its table with -d (data=)."
        )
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
    if is_pandas(series, "Series"):
        return list((series if rows is None else series.iloc[rows]).tolist())
    part = series if rows is None else series[rows]
    if isinstance(part, nw.Series):
        return part.to_list()
    return list(part if part.dtype.kind in "Mm" else part.tolist())


def snapshot(series: Any) -> Any:
    """A version that later changes to the user's object do not reach."""
    if isinstance(series, nw.Series):
        return series[:]
    return series if isinstance(series, TextCells) else series.copy()


def is_missing(value: object) -> bool:
    if value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        return True
    if isinstance(value, Decimal):
        return value.is_nan()
    return isinstance(value, float | np.generic) and bool(value != value)


def to_column(name: str, series: Any) -> Column:
    """Always a copy. `series` is in one of the forms of as_series."""
    if isinstance(series, TextCells):
        return series.column(name)
    if isinstance(series, list):
        return _from_list(name, series)
    if isinstance(series, np.ma.MaskedArray):
        return _from_array(name, series.data, np.ma.getmaskarray(series))
    if isinstance(series, np.ndarray):
        return _from_array(name, series)
    return _from_narwhals(name, series) if isinstance(series, nw.Series) else _from_pandas(name, series)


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


def _from_list(name: str, values: list[Any]) -> Column:
    types = set(map(type, values))
    if types <= {float, np.float64, np.float32, bool}:
        return Column(name, np.array(values, dtype=float))
    if types <= {int, float} and not any(abs(value) >= _WHOLE_FLOATS_END for value in values):
        return Column(name, np.array(values, dtype=float))
    return _from_objects(name, values)


def _from_array(name: str, array: Array, missing: Bools | None = None) -> Column:
    kind = array.dtype.kind
    if kind not in "biufMm":
        values = array.tolist()
        return _from_objects(name, values if missing is None else [None if m else v for v, m in zip(values, missing)])
    if kind in "Mm":
        return _from_times(name, array, np.isnat(array) if missing is None else missing | np.isnat(array))
    wide = kind in "iu" and array.itemsize == 8 and len(array)
    if wide and max(-int(array.min()), int(array.max())) >= _WHOLE_FLOATS_END:
        return Column.from_exact(name, array.copy(), np.zeros(len(array), bool) if missing is None else missing)
    floats = array.astype(float)
    if missing is not None:
        floats[missing] = np.nan
    return Column(name, floats)


def _from_times(name: str, array: Array, missing: Bools) -> Column:
    kind: Kind = "date" if array.dtype.kind == "M" else "duration"
    unit = np.datetime_data(array.dtype)[0]
    if kind == "duration" and unit in ("Y", "M"):
        raise CorrmagicError(f"{name} counts months or years, which differ in length. Convert it to days.")
    ticks = {"ns": 10**9, "us": 10**6, "ms": 10**3}.get(unit, 1) * 86_400
    counted = array.astype(f"{array.dtype.kind}8[{unit if ticks > 86_400 else 's'}]").view(np.int64)
    return Column.from_exact(name, counted, missing, kind, ticks)


def _ordinal(name: str, codes: Array, levels: Iterable[object]) -> Column:
    return Column(name, np.where(codes < 0, np.nan, codes), "ordinal", levels=tuple(map(str, levels)))


def _from_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _from_array(name, series.to_numpy())
    if dtype.name == "category":
        if dtype.ordered:
            return _ordinal(name, series.cat.codes.to_numpy(), dtype.categories)
        if dtype.categories.dtype.kind not in "biufMm":
            raise CorrmagicError(
                f"{name} holds categories without an order. Declare one (ordered=True), or group by it with --by."
            )
    elif is_pandas(dtype, "PeriodDtype"):
        return _from_pandas(name, series.dt.to_timestamp())
    elif is_pandas(dtype, "DatetimeTZDtype"):
        return _from_pandas(name, series.dt.tz_convert(None))
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filler = False if dtype.kind == "b" else 0
        return _from_array(name, series.to_numpy(dtype.numpy_dtype, na_value=filler), series.isna().to_numpy())
    return _from_objects(name, series.tolist())


def _from_narwhals(name: str, series: "nw.Series[Any]") -> Column:
    dtype, native = series.dtype, series.to_native()
    if isinstance(dtype, nw.Enum) or getattr(getattr(native, "type", None), "ordered", False):
        levels = dtype.categories if isinstance(dtype, nw.Enum) else series.cat.get_categories().to_list()
        places = {level: place for place, level in enumerate(levels)}
        return _ordinal(name, np.array([places.get(value, -1) for value in series.to_list()]), levels)
    if dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128):
        return _from_array(name, series.fill_null(0).to_numpy(), series.is_null().to_numpy())
    if dtype.is_float() or dtype == nw.Boolean:
        return _from_array(name, series.cast(nw.Float64).to_numpy())
    if dtype in (nw.Datetime, nw.Date, nw.Duration):
        return _from_array(name, series.to_numpy())
    return _from_objects(name, series.to_list())


def _from_objects(name: str, values: Sequence[Any]) -> Column:
    missing = np.array([is_missing(value) for value in values], dtype=bool)
    present = [value for value, gone in zip(values, missing) if not gone]
    kinds = {kind: _kind_of(kind) for kind in set(map(type, present))}
    expected = kinds[type(present[0])] if present else "number"
    if expected is None or set(kinds.values()) - {expected}:
        row = next(i for i, v in enumerate(values) if not missing[i] and kinds[type(v)] != (expected or ""))
        odd = values[row]
        what = "text" if isinstance(odd, str | bytes) else f"a {type(odd).__name__}"
        raise CorrmagicError(
            f"{name} holds {what} where a {expected or 'number'} is needed: row {row} is {wording.quoted(odd)}. "
            "Convert it first, for example with pd.to_numeric or pd.to_datetime."
        )
    if expected != "number":
        times = np.array([None if gone else _as_time(value) for value, gone in zip(values, missing)], _TIME[expected])
        return _from_times(name, times, missing)
    filler = present[0] if present else 0
    filled = [filler if gone else _as_number(value) for value, gone in zip(values, missing)]
    try:
        floats = np.array(filled, dtype=float)
    except OverflowError:
        raise CorrmagicError(f"{name} holds a number past 1.8e308. Divide it by a constant first.") from None
    missing |= ~np.isfinite(floats)
    inexact = any(issubclass(kind, Decimal | Fraction) for kind in kinds)
    if inexact or (np.abs(floats[~missing]) >= _WHOLE_FLOATS_END).any():
        exact = [Decimal(0) if gone else decimal_of(value) for value, gone in zip(filled, missing)]
        return Column.from_exact(name, np.array(exact, dtype=object), missing)
    floats[missing] = np.nan
    return Column(name, floats)


_TIME = {"date": "M8[us]", "duration": "m8[us]"}


def _kind_of(kind: type) -> Kind | None:
    if issubclass(kind, datetime.date | np.datetime64):
        return "date"
    if issubclass(kind, datetime.timedelta | np.timedelta64):
        return "duration"
    return "number" if issubclass(kind, numbers.Real | Decimal | np.bool_) else None


def _as_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _as_time(value: Any) -> Any:
    if getattr(value, "tzinfo", None):
        return value.astimezone(datetime.UTC).replace(tzinfo=None)
    return value
