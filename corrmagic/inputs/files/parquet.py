"""Parquet files: which belong to one table, and what pandas noted in them beyond Parquet's own types."""

import glob
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from corrmagic.errors import CorrmagicError, require
from corrmagic.inputs import limits
from corrmagic.inputs.table import Table
from corrmagic.spec.language import spell

PARQUET_SUFFIXES = (".parquet", ".pq")


@contextmanager
def parquet_file(path: Path | str) -> Iterator[Any]:
    require("pyarrow", extra="parquet", purpose="Reading Parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise CorrmagicError(f"{os.path.basename(path)} could not be read as Parquet: {error}") from None


def read_parquet(path: Path) -> Table:
    with parquet_file(path) as file:
        cells = file.metadata.num_rows * file.metadata.num_columns
        way_out = f"Lower {spell('max_rows')} to scan it with DuckDB instead."
        limits.enforce(cells, limits.CELLS, path.name, "cells", way_out)
        loaded = file.read()
    names = [name for name in loaded.column_names if not name.startswith("__index_level_")]

    def fetch(index: int) -> Any:
        column = loaded[names[index]]
        frequency = period_frequency(loaded.field(names[index]))
        return column if frequency is None else periods(column.cast("int64").fill_null(_NO_PERIOD), frequency)

    return Table(names, fetch)


_NO_PERIOD = np.iinfo(np.int64).min


def period_frequency(field: Any) -> str | None:
    """The frequency of a column of pandas Periods. Arrow knows the type only once pandas has registered it."""
    notes = field.metadata or {}
    if notes.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(notes[b"ARROW:extension:metadata"])["freq"])
    return getattr(field.type, "freq", None)


def periods(counts: Any, frequency: str) -> Any:
    import pandas as pd

    return pd.PeriodIndex.from_ordinals(np.asarray(counts), freq=frequency)


def files_of(pattern: str) -> list[str]:
    """The data files of a folder or a glob. Spark and Hive hide their own work behind _ or a dot."""
    if os.path.isdir(pattern):
        pattern = os.path.join(glob.escape(pattern), "**", "*")
    root = list(takewhile(lambda part: not glob.has_magic(part), Path(pattern).parts))

    def is_data(path: Path) -> bool:
        is_hidden = any(part.startswith(("_", ".")) and "=" not in part for part in path.parts[len(root) :])
        return path.is_file() and not is_hidden and _is_parquet(path)

    return sorted(found for found in glob.glob(pattern, recursive=True) if is_data(Path(found)))


def _is_parquet(path: Path) -> bool:
    """Whether the file is Parquet. Hive and Athena write theirs without a suffix, so the first bytes count too."""
    if path.suffix.lower() in PARQUET_SUFFIXES:
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
