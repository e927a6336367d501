"""The table that -d or data= points at."""

import gzip
import math
import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs import limits
from corrmagic.inputs.files.parquet import PARQUET_SUFFIXES, read_parquet
from corrmagic.inputs.files.workbook import is_workbook, read_workbook
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.inputs.text.long_file import LONG_BYTES, LongText, Size, chunks, ends_of
from corrmagic.inputs.text.reader import PASTE, read_text, refuse_oversized_paste
from corrmagic.names import shorten
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_files, log_sources

_MARKUP = re.compile(r"\s*<(html|table|meta|!doctype|\?xml)\b", re.IGNORECASE)  # some exports named .xls are
_OTHER_FORMATS = "json jsonl zip bz2 xz feather arrow pkl npy dta sav rds"
_TOO_LARGE = "Load the columns you need into a data frame, or save it as Parquet."


class NotATable(CorrmagicError):
    pass


def is_path(value: object) -> "TypeGuard[str | os.PathLike[str]]":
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
    if reading.sheet is not None and not is_workbook(path):
        raise CorrmagicError(f"{path.name} is not a workbook, so it has no sheets. Leave out {spell('sheet')}.")
    if is_workbook(path):
        with _reading(path):
            return read_workbook(path, reading)
    if suffix in PARQUET_SUFFIXES:
        log_sources(Source.ENGINE)
        with _reading(path):
            return read_parquet(path)
    if suffix[1:] in _OTHER_FORMATS.split():
        raise CorrmagicError(f"A table is not read from {suffix} files. Load {path.name} into a data frame first.")
    log_sources(Source.TEXT_FILE)
    with _plain_file(path) as (plain, breaks):
        if table := _read_long(plain, breaks, reading, path.name):
            return table
        text, encoding = decoded(plain.read_bytes(), path.name, reading.encoding)
    if encoding.lower().replace("_", "-").startswith("utf-16") and (table := _read_long_text(text, reading, path.name)):
        return table
    if _MARKUP.match(text):
        raise CorrmagicError(f"{path.name} holds HTML or XML. Open it in a spreadsheet, and save it as xlsx or CSV.")
    return read_text(text, replace(reading, found_encoding=encoding), path.name)


def read_paste(text: str, reading: Reading) -> Table:
    refuse_oversized_paste(text)
    return _read_long_text(text, reading, PASTE) or read_text(text, reading, PASTE)


def _read_long_text(text: str, reading: Reading, source: str) -> Table | None:
    if len(text) <= LONG_BYTES:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_bytes(text.encode(errors="replace"))
        return _read_long(path, text.count("\n"), replace(reading, encoding="utf-8"), source)


def existing_file(given: Any) -> Path:
    path = Path(os.path.expanduser(given))
    if os.path.isdir(path):
        raise CorrmagicError(f"{path} is a folder. Name a file in it.")
    if not (os.path.isfile(path) or is_pipe(path)):
        nearby = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
        hint = did_you_mean(path.name, nearby) or f" Paths start from {Path.cwd()}."
        raise CorrmagicError(f"There is no file {shorten(str(path), 200)!r}.{hint}")
    limits.enforce(path.stat().st_size, limits.FILE_BYTES, path.name, "bytes", _TOO_LARGE)
    log_files([path])
    return path


def is_pipe(path: Path) -> bool:
    """Whether the path is a pipe, such as /dev/stdin or what the shell makes of <(…). It can be read only once."""
    return os.path.exists(path) and path.is_fifo()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise CorrmagicError(f"{path.name} could not be read: {error}.") from None
    except MemoryError:
        raise CorrmagicError(f"{path.name} does not fit in memory. {_TOO_LARGE}") from None


def decoded(raw: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            message = f"{name} cannot be read as {encoding}: {error}. Try another {spell('encoding')}."
            raise CorrmagicError(message) from None
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp932", "cp1252"], threshold=math.inf)
    # Other text is valid UTF-8 only by a miracle, however unusual the letters that it then spells.
    best = max(matches, key=lambda match: match.encoding == "utf_8" and b"\0" not in raw[:4096], default=None)
    if best is None or "\0" in (text := str(best))[:4096]:
        raise CorrmagicError(
            f"{name} has bytes, such as NUL, that are no known text. If it is text, add {spell('encoding')}."
        )
    return text, best.encoding.replace("_", "-")


def file_text(path: Path, reading: Reading) -> str:
    log_sources(Source.TEXT_FILE)
    with _plain_file(path) as (plain, _):
        return decoded(plain.read_bytes(), path.name, reading.encoding)[0]


@contextmanager
def _plain_file(path: Path) -> Iterator[tuple[Path, int]]:
    """The file and its number of line breaks. A pipe or a packed file goes to disk, so a refusal costs no memory."""
    size = Size(path.name)
    is_packed = path.suffix.lower() == ".gz"
    with _reading(path):
        if not (is_packed or is_pipe(path)):
            with path.open("rb") as file:
                for chunk in chunks(file):
                    size.add(chunk)
            yield path, size.breaks
            return
        with tempfile.TemporaryDirectory() as folder:
            plain = Path(folder, "unpacked")
            with gzip.open(path) if is_packed else path.open("rb") as source, plain.open("wb") as file:
                for chunk in chunks(source):
                    size.add(chunk)
                    file.write(chunk)
                    limits.enforce(
                        file.tell(), limits.FILE_BYTES, f"{path.name}, unpacked,", "bytes or more", _TOO_LARGE
                    )
            yield plain, size.breaks


def _read_long(path: Path, breaks: int, reading: Reading, source: str) -> Table | None:
    if reading.identifiers or path.stat().st_size < LONG_BYTES:
        return None
    with path.open("rb") as file:
        head, tail = ends_of(file)
    if b"\0" in head or not head.endswith(b"\n"):  # its lines cannot be counted in bytes
        return None
    ends, encoding = decoded(head + tail, source, reading.encoding)
    return LongText(path, head, tail, breaks, replace(reading, found_encoding=encoding), source).table(ends)
