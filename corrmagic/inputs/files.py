"""Opening what -d or data= points at."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from corrmagic.errors import CorrmagicError, did_you_mean, require
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.inputs.text.reader import read_clean_file, read_text
from corrmagic.inputs.workbook import WORKBOOK_SUFFIXES, read_workbook
from corrmagic.names import shorten
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source

PARQUET_SUFFIXES = (".parquet", ".pq")
_OTHER_FORMATS = (
    ".json",
    ".jsonl",
    ".zip",
    ".bz2",
    ".xz",
    ".feather",
    ".arrow",
    ".pkl",
    ".npy",
    ".dta",
    ".sav",
    ".rds",
)
_HEAD_BYTES = 16_000
_TOO_LARGE = "Load the columns you need into a data frame, or save it as Parquet."


class NotATable(CorrmagicError):
    pass


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def open_table(data: Any, reading: Reading) -> Table:
    if isinstance(data, Table):
        return data
    if not is_path(data):
        if (table := from_frame(data)) is None:
            raise NotATable(
                f"A {type(data).__name__} is not a table. Give a data frame, a mapping of columns or a file."
            )
        return table
    path = existing_file(data)
    suffix = path.suffix.lower()
    if reading.sheet is not None and suffix not in WORKBOOK_SUFFIXES:
        raise CorrmagicError(f"{path.name} is not a workbook, so it has no sheets. Leave out {spell('sheet')}.")
    if suffix in WORKBOOK_SUFFIXES:
        with _reading(path):
            return read_workbook(path, reading)
    if suffix in PARQUET_SUFFIXES:
        reading.met.add(Source.ENGINE)
        return _read_parquet(path)
    if suffix in _OTHER_FORMATS:
        raise CorrmagicError(f"A table is not read from {suffix} files. Load {path.name} into a data frame first.")
    reading.met.update((Source.TEXT_FILE, Source.TEXT))
    if table := _read_long_file(path, reading):
        return table
    text, encoding = _text_and_encoding(path, reading.encoding)
    return read_text(text, replace(reading, found_encoding=encoding), path.name)


def existing_file(given: Any) -> Path:
    path = Path(os.path.expanduser(given))
    if os.path.isdir(path):
        raise CorrmagicError(f"{path} is a folder. Name a file in it.")
    if not os.path.isfile(path):
        nearby = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
        hint = did_you_mean(path.name, nearby) or f" Paths start from {Path.cwd()}."
        raise CorrmagicError(f"There is no file {shorten(str(path), 200)!r}.{hint}")
    limits.enforce(path.stat().st_size, limits.FILE_BYTES, path.name, "bytes", _TOO_LARGE)
    return path


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise CorrmagicError(f"{path.name} could not be read: {error}.") from None
    except MemoryError:
        raise CorrmagicError(f"{path.name} does not fit in memory. {_TOO_LARGE}") from None


def _decoded(raw: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            message = f"{name} cannot be read as {encoding}: {error}. Try another {spell('encoding')}."
            raise CorrmagicError(message) from None
    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp932", "cp1252"], threshold=1).best()
    if best is None or "\0" in (text := str(best))[:4096]:
        raise CorrmagicError(
            f"{name} has bytes, such as NUL, that are no known text. If it is text, add {spell('encoding')}."
        )
    return text, best.encoding.replace("_", "-")


def _text_and_encoding(path: Path, encoding: str | None) -> tuple[str, str]:
    with _reading(path):
        return _decoded(_unzipped(path) if path.suffix.lower() == ".gz" else path.read_bytes(), path.name, encoding)


def file_text(path: Path, reading: Reading) -> str:
    reading.met.add(Source.TEXT_FILE)
    return _text_and_encoding(path, reading.encoding)[0]


def _read_long_file(path: Path, reading: Reading) -> Table | None:
    if reading.identifiers or path.stat().st_size < 10 * _HEAD_BYTES or path.suffix.lower() == ".gz":
        return None
    with _reading(path), path.open("rb") as file:
        head = file.read(_HEAD_BYTES) + file.readline(10 * _HEAD_BYTES)
        if b"\0" in head or not head.endswith(b"\n"):  # its lines cannot be counted in bytes
            return None
        text, encoding = _decoded(head, path.name, reading.encoding)
        return read_clean_file(path, text, replace(reading, found_encoding=encoding))


def _unzipped(path: Path) -> bytes:
    with gzip.open(path) as packed:
        # Seeking measures the unpacked size without holding it.
        size = packed.seek(limits.FILE_BYTES + 1)
        limits.enforce(size, limits.FILE_BYTES, f"{path.name}, unpacked,", "bytes or more", _TOO_LARGE)
        packed.seek(0)
        return packed.read()


@contextmanager
def _parquet(path: Path) -> Iterator[Any]:
    require("pyarrow", extra="parquet", purpose="Reading Parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        with _reading(path), pyarrow.parquet.ParquetFile(path) as file:
            yield file
    except pyarrow.ArrowException as error:
        raise CorrmagicError(f"{path.name} could not be read as Parquet: {error}") from None


def parquet_rows(path: str) -> int:
    with _parquet(Path(path)) as file:
        return int(file.metadata.num_rows)


def _read_parquet(path: Path) -> Table:
    with _parquet(path) as file:
        cells = file.metadata.num_rows * file.metadata.num_columns
        limits.enforce(
            cells, limits.CELLS, path.name, "cells", f"Lower {spell('max_rows')} to scan it with DuckDB instead."
        )
        loaded = file.read()
    names = [name for name in loaded.column_names if not name.startswith("__index_level_")]
    return Table(names, lambda place: loaded[names[place]])
