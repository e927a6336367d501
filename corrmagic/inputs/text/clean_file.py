"""The quick way through a long file that needs none of the rules: pandas' parser, then checks."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np

from corrmagic.core.arrays import blocks
from corrmagic.inputs.text.totals import SUMMARY_WORDS

_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "#N/A", "-", "\\N"]
_SPELLINGS = [spell(word) for word in SUMMARY_WORDS for spell in (str.lower, str.upper, str.title, str.capitalize)]


def load(text: str, separator: str, mark: str, first_line: int, numeric: list[bool]) -> Any:
    """A frame with one row per line, or None if any line may need a closer look.

    `numeric` says, for each column, whether its first rows hold numbers.
    """
    import pandas as pd

    if separator == mark:
        return None
    exact = {} if tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1) else {"float_precision": "round_trip"}
    gaps = {place: _GAPS if holds_numbers else [""] for place, holds_numbers in enumerate(numeric)}
    raw = text.encode()
    file = io.BytesIO(raw)
    for _ in range(first_line - 1):
        file.readline()
    body = np.frombuffer(raw, np.uint8)[file.tell() : len(raw) - len(raw[-100:]) + len(raw[-100:].rstrip())]
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                file, sep=separator, decimal=mark, header=None, keep_default_na=False, na_values=gaps, **exact
            )
    except (ValueError, pd.errors.DtypeWarning):
        return None
    lines = 1 + sum(np.count_nonzero(body[block] == ord("\n")) for block in blocks(len(body), 1 << 18))
    if frame.shape != (lines, len(numeric)) or any(_needs_rules(frame[j], j, numeric[j]) for j in frame):
        return None
    unlabelled = frame[0].isna()
    is_note = frame.iloc[-1, 1:].isna().all()
    return None if is_note or (unlabelled.any() and frame[unlabelled].isna().all(axis=1).any()) else frame


def _needs_rules(column: Any, place: int, numeric: bool) -> bool:
    if column.dtype.kind not in "iuf":
        last = str(column.iloc[-1]).lower()
        is_label = place < 2 and ("total" in last or "sum" in last or bool(column.isin(_SPELLINGS).any()))
        return is_label or (numeric and column.dtype.kind != "b")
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
