"""A series of any library as a column of numbers, dates, durations or ordered categories."""

import datetime
import numbers
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import TICKS_A_DAY, WHOLE_FLOATS_END, Column, Kind, decimal_of
from corrmagic.inputs.columns.variables import is_missing, is_ordered_in_arrow, is_pandas
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import TextCells, kind_of, spelt_dates, way_out_for
from corrmagic.inputs.text.numbers import parse_number
from corrmagic.spec.language import spell

_GLIMPSE_OF_DATES = 50


def to_column(name: str, series: Any) -> Column:
    """A column that holds a copy of the series, which is in one of the forms of as_series."""
    if isinstance(series, TextCells):
        return series.column(name)
    if isinstance(series, list):
        return _from_list(name, series)
    if isinstance(series, np.ma.MaskedArray):
        return _from_array(name, series.data, np.ma.getmaskarray(series))
    if isinstance(series, np.ndarray):
        return _from_array(name, series)
    return _from_narwhals(name, series) if isinstance(series, nw.Series) else _from_pandas(name, series)


def spells_dates(texts: Sequence[Any]) -> bool:
    """Whether the first texts are dates. Such text can label and group, and also count as numbers."""
    present = (text for text in texts if not is_missing(text) and kind_of(str(text)) != "empty")
    return spelt_dates("", list(islice(present, _GLIMPSE_OF_DATES)), Reading()) is not None


def _from_list(name: str, values: list[Any]) -> Column:
    types = set(map(type, values))
    if types <= {float, np.float64, np.float32, bool}:
        return Column(name, np.array(values, dtype=float))
    if types <= {int, float} and not any(abs(value) >= WHOLE_FLOATS_END for value in values):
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
    if wide and max(-int(array.min()), int(array.max())) >= WHOLE_FLOATS_END:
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
    unit = unit if unit in TICKS_A_DAY else "s"
    counted = array.astype(f"{array.dtype.kind}8[{unit}]").view(np.int64)
    return Column.from_exact(name, counted, missing, kind, TICKS_A_DAY[unit])


def _ordered(name: str, codes: Array, levels: Iterable[object]) -> Column:
    return Column(name, np.where(codes < 0, np.nan, codes), "category", levels=tuple(map(str, levels)))


def _from_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _from_array(name, series.to_numpy())
    if dtype.name == "category":
        if dtype.ordered:
            return _ordered(name, series.cat.codes.to_numpy(), dtype.categories)
        if dtype.categories.dtype.kind not in "biufMm" and not spells_dates(dtype.categories):
            raise CorrmagicError(
                f"{name} holds categories without an order. Declare one (ordered=True), "
                f"or group by it with {spell('by')}."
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
    dtype = series.dtype
    if isinstance(dtype, nw.Enum) or is_ordered_in_arrow(series):
        levels = dtype.categories if isinstance(dtype, nw.Enum) else series.cat.get_categories().to_list()
        indexes = {level: index for index, level in enumerate(levels)}
        return _ordered(name, np.array([indexes.get(value, -1) for value in series.to_list()]), levels)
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
    if expected is None:
        texts = [None if gone else value for value, gone in zip(values, missing)]
        if dates := spelt_dates(name, texts, Reading()):
            return dates.column(name)
    if expected is None or set(kinds.values()) - {expected}:
        rows = [i for i, v in enumerate(values) if not missing[i] and kinds[type(v)] != (expected or "")]
        row = next((row for row in rows[:10_000] if not parse_number(str(values[row]))), rows[0])  # the likely culprit
        odd = values[row]
        are_codes = bool(parse_number(str(odd)))
        way_out = f"write C({name}) if they are categories" if are_codes else way_out_for(str(odd), name)
        what = "text" if isinstance(odd, str | bytes) else f"a {type(odd).__name__}"
        raise CorrmagicError(
            f"{name} holds {what} where a {expected or 'number'} is needed: row {row} is {wording.quoted(odd)}. "
            f"Convert it with pd.to_numeric or pd.to_datetime, or {way_out}."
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
    floats[missing] = np.nan
    missing |= ~np.isfinite(floats)
    inexact = any(issubclass(kind, Decimal | Fraction) for kind in kinds)
    if inexact or (np.abs(floats[~missing]) >= WHOLE_FLOATS_END).any():
        exact = [Decimal(0) if gone else decimal_of(value) for value, gone in zip(filled, missing)]
        return Column.from_exact(name, np.array(exact, dtype=object), missing).with_infinities(floats)
    return Column(name, floats)


_TIME = {"date": "M8[us]", "duration": "m8[us]"}


def _kind_of(kind: type) -> Kind | None:
    if issubclass(kind, datetime.date | np.datetime64):
        return "date"
    if issubclass(kind, datetime.timedelta | np.timedelta64 | datetime.time):
        return "duration"
    return "number" if issubclass(kind, numbers.Real | Decimal | np.bool_) else None


def _as_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _as_time(value: Any) -> Any:
    if isinstance(value, datetime.time):  # as the time since midnight
        return datetime.datetime.combine(datetime.date.min, value, None) - datetime.datetime.min
    if getattr(value, "tzinfo", None):
        return value.astimezone(datetime.UTC).replace(tzinfo=None)
    return value
