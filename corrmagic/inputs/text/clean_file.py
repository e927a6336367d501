"""The quick way through a long file that needs none of the rules: pandas' parser, then checks."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np

from corrmagic.inputs.text.totals import SUMMARY_WORDS

_SPELLINGS = [spell(word) for word in SUMMARY_WORDS for spell in (str.lower, str.upper, str.title, str.capitalize)]


def load(text: str, separator: str, mark: str, first_line: int, width: int) -> Any:
    """A frame with one row per line, or None if any line may need a closer look."""
    import pandas as pd

    if separator == mark:
        return None
    exact = {} if tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1) else {"float_precision": "round_trip"}
    raw = text.encode()
    start = 0
    for _ in range(first_line - 1):
        start = raw.index(b"\n", start) + 1
    end = len(raw) - len(raw[-100:]) + len(raw[-100:].rstrip())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.DtypeWarning)
            frame = pd.read_csv(io.BytesIO(raw[start:end]), sep=separator, decimal=mark, header=None, **exact)
    except (ValueError, pd.errors.DtypeWarning):
        return None
    lines = np.count_nonzero(np.frombuffer(raw, np.uint8)[start:end] == ord("\n")) + 1
    if frame.shape != (lines, width) or any(_needs_rules(frame[place], place) for place in frame):
        return None
    gaps = frame[0].isna()
    return None if gaps.any() and (gaps.iloc[-1] or frame[gaps].isna().all(axis=1).any()) else frame


def _needs_rules(column: Any, place: int) -> bool:
    if column.dtype.kind not in "iuf":
        last = str(column.iloc[-1]).lower()
        return place < 2 and ("total" in last or "sum" in last or bool(column.isin(_SPELLINGS).any()))
    values = column.to_numpy(float)
    total = float(values[:-1].sum())
    if math.isnan(total):
        total = float(np.nansum(values[:-1]))
    rounded = column.dtype.kind == "f" and max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= 2**53
    return bool(rounded) or (total != 0 and math.isclose(values[-1], total, rel_tol=0.01))


class Cells(Sequence[str]):
    """A pandas column of text, converted only as far as it is read."""

    def __init__(self, column: Any) -> None:
        self._column = column

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    @overload
    def __getitem__(self, where: int) -> str: ...
    @overload
    def __getitem__(self, where: slice) -> list[str]: ...
    def __getitem__(self, where: int | slice) -> str | list[str]:
        if isinstance(where, slice):
            return [_text(cell) for cell in self._column.iloc[where].tolist()]
        return _text(self._column.array[where])


def _text(cell: object) -> str:
    return "" if isinstance(cell, float) else str(cell).strip()
