"""The quick way through a long table: the layout is found from its two ends, and pandas reads the block."""

import io
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import WHOLE_FLOATS_END
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import is_value
from corrmagic.inputs.text.data_rows import DataRows
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.layout import Layout
from corrmagic.inputs.text.reader import marks_of, table_of
from corrmagic.inputs.text.splitting import split_text

END_BYTES = 8_000
LONG_BYTES = 20 * END_BYTES
_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "#N/A", "-", ".", "..", ":", "\\N"]


_DRAWN_TABLE = re.compile(r'[*`"\\│┃┆┊║]|^\s*\||\|\s*$|__|---', re.MULTILINE)  # as Markdown's, and no plain export


def chunks(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 18), b"")


class Size:
    """A count of lines as the bytes go by, which refuses too many cells before any is read."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._columns = 0
        self.breaks = 0

    def add(self, chunk: bytes) -> None:
        if not self._columns:
            *_, line, _ = [b"", *chunk.split(b"\n")]  # the last whole one, which is no title
            unquoted = b"".join(line.split(b'"')[::2])
            self._columns = (
                max(map(unquoted.count, b",;\t|")) + 1 if set(unquoted) & set(b",;\t|") else len(line.split())
            )
        self.breaks += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        limits.enforce(self._columns * self.breaks, limits.CELLS, self._source, "cells or more", limits.FEWER_COLUMNS)


def ends_of(file: IO[bytes]) -> tuple[bytes, bytes]:
    """The whole lines at the start of a file, and those at its end."""
    file.seek(0)
    head = file.read(2 * END_BYTES) + b"".join(file.readline(LONG_BYTES) for _ in range(4))
    tail_start = max(file.seek(0, io.SEEK_END) - len(head) // 2, len(head))
    file.seek(tail_start)
    return head, file.read().partition(b"\n")[2]


def layout_from_ends(grid: Grid, last_head_line: int, unseen: int, reading: Reading, source: str) -> Layout | None:
    """The layout of a grid that lacks `unseen` lines after its head. None unless one whole block runs across them."""
    try:
        layout = Layout.of(grid, reading, source)
    except CorrmagicError:
        return None  # the cut may be the cause; reading it all gives the true message

    def true_line(line: int) -> int:
        return line + unseen if line > last_head_line else line

    first = layout.rows[0].line if layout.rows else 0
    last = layout.rows[-1].line if layout.rows else 0
    holes = [line for lines in layout.left_out.values() for line in lines if first < line < last]
    if not first <= last_head_line < last or holes:
        return None
    left_out = {what: [true_line(line) for line in lines] for what, lines in layout.left_out.items()}
    return replace(layout, rows=[Row(true_line(line), cells) for line, cells in layout.rows], left_out=dict(left_out))


@dataclass(frozen=True)
class LongText:
    path: Path
    head: bytes
    tail: bytes
    breaks: int  # of lines, in all
    reading: Reading
    source: str

    def table(self, ends: str) -> Table | None:
        """The table, or None if any line needs a closer look. `ends` is the head and the tail as text."""
        try:
            grid = split_text(ends, self.reading)
        except CorrmagicError:
            return None
        if grid.by_line or not grid.rows or grid.separator == "\x1f" or ends.count("\r") > ends.count("\r\n"):
            return None
        if grid.separator == "|" and _DRAWN_TABLE.search(ends):
            return None
        unseen = self.breaks - ends.count("\n")
        layout = layout_from_ends(grid, self.head.count(b"\n"), unseen, self.reading, self.source)
        if layout is None or (layout.separator == " " and any(" " in cell for r in layout.rows for cell in r.cells)):
            return None
        comments = self._comments(layout)
        if comments:
            layout = layout.leaving_out("comments", sorted([*layout.left_out["comments"], *comments]))
        block = self._block(layout, comments)
        if block is None or has_foreign_rows(block, layout):
            return None
        block = self._without_empty_rows(block, layout)
        return table_of(layout, block, self.reading) if block else None

    def _comments(self, layout: Layout) -> list[int]:
        """The lines among the rows that start with "# ", which no row does."""
        with self.path.open("rb") as file:
            file.seek(len(self.head))
            if not any(b"#" in chunk for chunk in chunks(file)):
                return []
        content = self.path.read_bytes()
        breaks = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
        lines = np.searchsorted(breaks, [found.start() for found in re.finditer(b"\n# ", content)]) + 2
        return [line for line in lines.tolist() if layout.rows[0].line < line < layout.rows[-1].line]

    def _block(self, layout: Layout, comments: Sequence[int]) -> DataRows | None:
        marks = marks_of(layout, self.reading)
        indexes = range(len(layout.names))
        as_text = [index for index in indexes if stays_text(index, layout, self.reading)]
        lines = range(layout.rows[0].line, layout.rows[-1].line + 1)
        with self._only(lines, comments) as (path, skipped):
            kept = (
                np.delete(np.arange(lines.start, lines.stop), np.subtract(comments, lines.start)) if comments else lines
            )
            read = partial(_read_csv, path, skipped, kept, layout, self.reading.found_encoding, marks.mark)
            frame = read(as_text)
            if frame is None:
                return None
            doubtful = [p for p in indexes if p not in as_text and not _is_sure(frame[p], marks.settled)]
            frame = read(as_text + doubtful) if doubtful else frame
        has_shifted_cells = layout.separator == " " and frame[indexes[-1]].isna().any()
        return None if has_shifted_cells else DataRows(frame)

    @contextmanager
    def _only(self, lines: range, comments: Sequence[int]) -> Iterator[tuple[Path, int]]:
        """A file that ends with these lines, and the number of lines above them.

        pandas reads on all cores only what runs from a header to the end. Copying the lines costs less than that.
        """
        below = self.tail.split(b"\n")[self.tail.count(b"\n") - self.breaks + lines[-1] :]
        if lines[0] <= 2 and below in ([], [b""]) and not comments:
            yield self.path, lines[0] - 1
            return
        above = self.head.split(b"\n")[: lines[0] - 1]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "block")
            with self.path.open("rb") as whole, path.open("wb") as block:
                whole.seek(sum(map(len, above)) + len(above))
                shutil.copyfileobj(whole, block, 1 << 20)
                block.truncate(block.tell() - len(b"\n".join(below)))
            if comments:
                path.write_bytes(re.sub(rb"\n# [^\n]*", b"", path.read_bytes()))
            yield path, 0

    def _without_empty_rows(self, block: DataRows, layout: Layout) -> DataRows | None:
        """The block without its empty rows, which to pandas look like rows of NA. None if one may part two tables."""
        frame = block.frame
        lacks_a_start = frame[frame[0].isna()]
        suspects = set(lacks_a_start.index[lacks_a_start.isna().all(axis=1)])
        if not suspects:
            return block
        nothing = f'{layout.separator}" \t\r\n'.encode()
        with self.path.open("rb") as file:
            empty = [number for number, line in enumerate(file, 1) if number in suspects and not line.strip(nothing)]
        could_hide_a_header = not all(map(block.is_read, layout.numeric)) or any(map(is_value, layout.names))
        return None if empty and (could_hide_a_header or not layout.numeric) else DataRows(frame.drop(empty))


def _read_csv(
    path: Path,
    skipped: int,
    lines: range | Ints,
    layout: Layout,
    encoding: str,
    mark: str,
    as_text: list[int],
) -> Any:
    """A frame with a row for each line and a column for each name, or None."""
    import pandas as pd

    width = len(layout.names)
    options: dict[str, Any] = {
        "sep": r"\s+" if layout.separator == " " else layout.separator,
        "skipinitialspace": True,
        "decimal": mark,
        "encoding": encoding.replace("ascii", "utf-8"),
        "compression": None,
        "header": None,
        "skiprows": skipped,
        "skip_blank_lines": False,
        "keep_default_na": False,
        "na_values": {index: [""] if index in as_text or index >= width else _GAPS for index in range(2 * width)},
        "dtype": dict.fromkeys(as_text, str) or None,
    }
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"  # the default was not exact
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(path, **options)
    except ValueError:
        return None
    if len(frame) != len(lines) or frame.iloc[:, width:].notna().any(axis=None) or mark == layout.separator:
        return None
    return frame.reindex(columns=range(width)).set_axis(lines)


def stays_text(index: int, layout: Layout, reading: Reading) -> bool:
    is_unseen = not any(row.cell(index) for row in layout.rows)
    return layout.names[index] in reading.verbatim or not (index in layout.numeric or is_unseen)


def _is_sure(column: Any, is_mark_settled: bool) -> bool:
    """Whether pandas' numbers are those that the cells would give one by one."""
    if column.dtype.kind != "f":
        return bool(column.dtype.kind in "iu")
    values = column.to_numpy()
    is_rounded = max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= WHOLE_FLOATS_END
    return not is_rounded and (is_mark_settled or not (np.trunc(values) < values).any())


def has_foreign_rows(block: DataRows, layout: Layout) -> bool:
    """Whether a comment or a header stands between the ends."""
    if not block.is_read(0) and block.cells(0).matching("^#"):
        return True
    texts = [index for index in layout.numeric if not block.is_read(index)]
    return any((block.frame[index] == layout.names[index]).any() for index in texts)
