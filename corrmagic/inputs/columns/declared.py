"""What the user's options say about values, wherever they came from: marks for missing, levels and dates."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from corrmagic.core.arrays import Array, Bools, Floats
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.grouping import levels_in, spellings_in
from corrmagic.inputs.columns.variables import Named, as_series, is_missing, is_pandas, pick
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import TextCells, spelt_dates
from corrmagic.inputs.text.data_rows import number_text
from corrmagic.inputs.text.marks import Marks
from corrmagic.inputs.text.numbers import parse_number
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

_FORMATS = {"ymd": "%Y%m%d", "dmy": "%d%m%Y", "mdy": "%m%d%Y"}


def as_declared(variable: Named, reading: Reading) -> Any:
    """The variable's series as the options declare it. The user's own object is never changed."""
    series = as_series(variable)
    if reading.missing_marks:
        series = _without_marks(series, reading)
    if reading.asked_levels:
        series = _with_levels(Named(variable.name, series), reading.asked_levels)
    return _with_dates(series, reading) if reading.dates else series


def _with_levels(variable: Named, asked: list[Any]) -> Any:
    """An ordered category, if the series holds only these levels."""
    import pandas as pd

    with suppress(CorrmagicError):
        codes, spellings = spellings_in(variable)
        levels = levels_in(variable, codes, spellings, asked) if len(spellings) <= limits.LEVELS else None
        if levels and levels.is_asked:
            category = pd.Categorical.from_codes(np.array([*levels.codes, -1])[codes], levels.names, ordered=True)
            return as_series(Named(variable.name, _like(variable.value, category)))
    return variable.value


def codes_among(marks: list[str]) -> list[float]:
    return [float(number_text(mark, ".")) for mark in marks if parse_number(mark)]


def _without_marks(series: Any, reading: Reading) -> Any:
    is_mark = _find_marks(series, reading.missing_marks)
    if not is_mark.any():
        return series
    log_sources(Source.MISSING_MARK)
    if isinstance(series, TextCells):
        return replace(series, cells=np.where(is_mark, "", np.array(list(series.cells), object)).tolist())
    if isinstance(series, np.ndarray) and series.dtype.kind in "iuf":
        return np.ma.masked_where(is_mark, series)
    if is_pandas(series, "Series") and (series.dtype.kind in "iuf" or series.dtype.name == "category"):
        return (series.convert_dtypes() if series.dtype.kind in "iu" else series).mask(is_mark)
    values = [None if gone else value for value, gone in zip(pick(series), is_mark)]
    if all(is_missing(value) or (isinstance(value, str) and parse_number(value)) for value in values):
        # The mark alone had kept the column from being read as numbers.
        cells = [value if isinstance(value, str) else "" for value in values]
        if Marks([cells], reading, ",").doubt:
            raise CorrmagicError(
                f"A comma in such text as 1,200 may mark decimals or thousands. Add {spell('decimal', ',')} for the "
                f"first, or {spell('decimal', '.')} for the second."
            )
        log_sources(Source.TEXT)
        return _like(series, TextCells("", cells, range(1, len(cells) + 1), reading, ".").column("").absolute)
    return _like(series, np.array(values, object)) if is_pandas(series, "Series") else values


def _find_marks(series: Any, marks: list[str]) -> Bools:
    """Whether each value is a mark for missing. A code is matched by its value, so −99 is also −99.0."""
    codes = codes_among(marks)
    if isinstance(getattr(series, "dtype", None), np.dtype) and series.dtype.kind in "iuf":
        return np.isin(series, np.array(codes, series.dtype if series.dtype.kind == "f" else float))
    decimal_mark = getattr(series, "table_mark", ".")

    def is_mark(value: object) -> bool:
        if isinstance(value, str):
            return value.strip() in marks or (bool(codes) and float(number_text(value, decimal_mark)) in codes)
        if isinstance(value, Decimal):
            return float(value) in codes
        return isinstance(value, int | float | np.number) and not isinstance(value, bool) and value in codes

    return np.array(list(map(is_mark, series.cells if isinstance(series, TextCells) else pick(series))), bool)


def _like(series: Any, values: Array) -> Any:
    """The values with the index of the series, by which they may yet be paired."""
    return type(series)(values, series.index, name=series.name) if is_pandas(series, "Series") else values


def _with_dates(series: Any, reading: Reading) -> Any:
    first = [value for value in pick(series, np.arange(min(len(series), 20))) if not is_missing(value)]
    if not isinstance(series, TextCells) and spelt_dates("", first, reading):
        cells = spelt_dates("", [None if is_missing(value) else value for value in pick(series)], reading)
        column = cells and replace(cells, name=str(getattr(series, "name", ""))).column("")
        return _like(series, column.to_user_units(column.absolute)) if column else series
    if not first or not all(str(value).removesuffix(".0").isdecimal() for value in first):
        return series
    with suppress(CorrmagicError):
        dates = compact_dates(to_column("", series).absolute, reading.dates or "ymd")
        if dates is not None:
            log_sources(Source.TEXT_DATES)
            return _like(series, dates)
    return series


def compact_dates(numbers: Floats, order: str) -> Array | None:
    """The dates, if every number spells a day, as 20241231 does, or a month, as 202412."""
    import pandas as pd

    present = numbers[~np.isnan(numbers)]
    if not len(present) or not 1e5 < present[0] < 1e8 or not (np.abs(present) < 1e8).all() or (present % 1).any():
        return None
    are_months = order == "ymd" and present.max() < 1e6
    digits = pd.Series(present.astype(int) * 100 + 1 if are_months else present.astype(int)).astype(str).str.zfill(8)
    found = pd.to_datetime(digits, format=_FORMATS[order], errors="coerce")
    if not found.dt.year.between(1700, 2200).all():
        return None
    dates = np.full(len(numbers), "NaT", "M8[D]")
    dates[~np.isnan(numbers)] = found.to_numpy()
    return dates
