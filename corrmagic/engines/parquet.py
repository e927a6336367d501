"""Several Parquet files, or a large one, as one table in DuckDB."""

import glob
import os
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import narwhals.stable.v2 as nw

from corrmagic.engines.dialects import DuckDB
from corrmagic.engines.source import EngineTable, running
from corrmagic.errors import CorrmagicError, require
from corrmagic.inputs import limits
from corrmagic.inputs.files.parquet import PARQUET_SUFFIXES, files_of, parquet_file, period_frequency, periods
from corrmagic.spec.language import spell
from corrmagic.spec.option import log_files


def open_parquet(path: str, max_rows: int) -> EngineTable | None:
    """Open a glob, a folder, or a file too large to load. Return None for anything else."""
    is_parquet = path.lower().endswith(PARQUET_SUFFIXES)
    if os.path.isfile(path):
        files = [path] if is_parquet and not _can_be_loaded(path, max_rows) else []
    else:
        files = files_of(path) if is_parquet or os.path.isdir(path) else []
    if not files:
        return None
    log_files(files)
    purpose = f"Scanning several Parquet files, or one of more than {max_rows:,} rows ({spell('max_rows')}),"
    for module in ("duckdb", "pyarrow"):
        require(module, extra="duckdb", purpose=purpose)
    import duckdb

    with running(DuckDB(), "opening the files"):
        connection = duckdb.connect()
        connection.execute("SET enable_progress_bar = false")
        schemas = {file: _schema(file) for file in files}
        # Folders named column=value hold a column, unless the user named them outright.
        has_partitions = any(file.count("=") > path.count("=") for file in files) or "=*" in path
        relation = _joined(connection, schemas, has_partitions)
        notes = _notes(schemas)
        periods = {name: _period_start(note) for name, note in notes.items() if isinstance(note, str)}
        stored = {name: note for name, note in notes.items() if name not in periods}
        return EngineTable(relation, DuckDB(connection, periods), max_rows, stored)


def _can_be_loaded(path: str, max_rows: int) -> bool:
    if os.path.getsize(path) > limits.FILE_BYTES:
        return False
    with parquet_file(path) as file:
        return bool(file.metadata.num_rows <= max_rows)


def _schema(path: str) -> Any:
    with parquet_file(path) as file:
        return file.schema_arrow


def _joined(connection: Any, schemas: Mapping[str, Any], has_partitions: bool) -> Any:
    """Join the files by their columns' names, each in a type that holds the values of every file."""
    import duckdb

    def read(files: Iterable[str]) -> Any:
        escaped = list(map(glob.escape, files))
        return connection.read_parquet(escaped, union_by_name=True, hive_partitioning=has_partitions)

    def singles(file: str) -> set[str]:
        return {field.name for field in schemas[file] if str(field.type) == "float"}

    # DuckDB would round one file's integers to another's single precision. So those files are widened first.
    parts = [read(files) for _, files in groupby(schemas, singles)]
    if len(parts) == 1:
        return parts[0]
    for number, part in enumerate(parts):
        types = ["DOUBLE" if kind.id == "float" else "" for kind in part.types]
        widened = (f"CAST(#{n} AS {kind})" if kind else f"#{n}" for n, kind in enumerate(types, 1))
        named = (duckdb.SQLExpression(sql).alias(name) for sql, name in zip(widened, part.columns))
        part.project(*named).create_view(f"part{number}")
    return connection.sql(" UNION ALL BY NAME ".join(f"FROM part{number}" for number in range(len(parts))))


def _notes(schemas: Mapping[str, Any]) -> dict[str, Any]:
    """Parquet has no durations, periods or order of categories. Arrow notes them in the file, and DuckDB skips that."""
    import pyarrow

    notes: dict[str, Any] = {}
    for path, schema in schemas.items():
        for field in schema:
            note = _note(field, path)
            if not pyarrow.types.is_null(field.type) and notes.setdefault(field.name, note) != note:
                what = "order different categories of" if note == nw.Enum else "use different units for"
                raise CorrmagicError(f"The files {what} {field.name}. Save them all with one type.")
    always_empty = {name: nw.Float64() for schema in schemas.values() for name in schema.names if name not in notes}
    return {name: note for name, note in notes.items() if note is not None} | always_empty


def _note(field: Any, path: str) -> Any:
    """A narwhals type, the frequency of a period, or None."""
    import pyarrow

    if pyarrow.types.is_duration(field.type):
        return nw.Duration(field.type.unit)
    if getattr(field.type, "ordered", False):
        with parquet_file(path) as file:
            for first_row in file.iter_batches(1, columns=[field.name]):
                return nw.Enum(first_row[0].dictionary.to_pylist())
    return period_frequency(field)


def _period_start(frequency: str) -> str:
    """SQL that turns a count of periods, written {}, into the moment at which that period starts."""
    first, second = periods([0, 1], frequency).to_timestamp()
    step = second - first
    if step.days < 28:
        return f"(TIMESTAMP '{first}' + to_microseconds({{}} * {step.value // 1000}))"
    return f"(TIMESTAMP '{first}' + to_months(CAST({{}} * {round(step.days / 30.4)} AS INTEGER)))"
