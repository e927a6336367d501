"""The quick way through a long file that needs none of the rules: pandas' parser, then checks."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from corrmagic.inputs.column import WHOLE_FLOATS_END
from corrmagic.inputs.text.totals import MID_TABLE_LABELS, SUMMARY_WORDS, bare_label

_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "#N/A", "-", "\\N"]


def load(
    path: Path, encoding: str, separator: str, mark: str, first_line: int, numeric: list[bool], verbatim: list[int]
) -> Any:
    """A frame with one row per line, or None if any line may need a closer look.

    `numeric` says, for each column, whether its first rows hold numbers. The columns in `verbatim` stay text.
    """
    import pandas as pd

    if separator == mark:
        return None
    gaps = {place: _GAPS if holds_numbers else [""] for place, holds_numbers in enumerate(numeric)}
    options: dict[str, Any] = {"header": None, "skiprows": first_line - 1, "keep_default_na": False, "na_values": gaps}
    options["dtype"] = dict.fromkeys(verbatim, str) or None
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"  # the default was not exact
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(path, sep=separator, decimal=mark, encoding=encoding, compression=None, **options)
    except (ValueError, pd.errors.DtypeWarning):
        return None
    if frame.shape != (_lines(path) - first_line + 1, len(numeric)):
        return None
    if any(_needs_rules(frame[place], place, numeric[place]) for place in frame):
        return None
    unlabelled = frame[0].isna()
    is_note = frame.iloc[-1, 1:].isna().all()
    return None if is_note or (unlabelled.any() and frame[unlabelled].isna().all(axis=1).any()) else frame


def has_fractions(frame: Any) -> bool:
    return any((frame[place] % 1 > 0).any() for place in frame if frame[place].dtype.kind == "f")


def _lines(path: Path) -> int:
    """Up to the last that is not blank."""
    breaks, last = 0, b""
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            breaks, last = breaks + int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))), block
    return breaks + 1 - last[len(last.rstrip()) :].count(b"\n")


def _needs_rules(column: Any, place: int, numeric: bool) -> bool:
    if column.dtype.kind not in "iuf":
        return column.dtype.kind != "b" and (numeric or (place < 2 and _may_label_a_summary(column)))
    values = column.to_numpy(float)
    total = float(values[:-1].sum())
    if math.isnan(total):
        total = float(np.nansum(values[:-1]))
    rounded = column.dtype.kind == "f" and max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= WHOLE_FLOATS_END
    return bool(rounded) or (total != 0 and math.isclose(values[-1], total, rel_tol=0.01))


def _may_label_a_summary(column: Any) -> bool:
    import pandas as pd

    glimpse = column.iloc[:: len(column) // 200 + 1]
    labels = pd.Series(column.unique()) if 2 * glimpse.nunique() < len(glimpse) else column
    last = bare_label(str(column.iloc[-1]))
    return last in SUMMARY_WORDS or bool(labels.str.contains(MID_TABLE_LABELS, case=False, na=False).any())
