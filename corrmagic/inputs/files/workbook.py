"""Spreadsheet files. Their cells go through the same rules as pasted text."""

import datetime
import re
import zipfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import WHOLE_FLOATS_END
from corrmagic.inputs.files.merged_cells import CellRange, merged_in_ods
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.data_rows import DataRows
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.long_file import chunks, has_foreign_rows, layout_from_ends, stays_text
from corrmagic.inputs.text.numbers import Stored
from corrmagic.inputs.text.reader import read_grid, table_of
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SIGNATURES = (b"PK", b"\xd0\xcf")  # of a zip archive, and of Excel's older container
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_END_ROWS = 200

Cells = list[Any]


def is_workbook(path: Path) -> bool:
    """Whether the file is a workbook. Many programs export plain text under the name .xls."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    with path.open("rb") as file:
        return file.read(2) in _SIGNATURES


def read_workbook(path: Path, reading: Reading) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    log_sources(Source.WORKBOOK, Source.TEXT)
    is_ods = path.suffix.lower() == ".ods"
    try:
        _refuse_oversized(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = book.sheet_names
            visible = [sheet.name for sheet in book.sheets_metadata if "Hidden" not in str(sheet.visible)]
            name = ""
            rows: dict[int, Cells] = {}
            for name in visible if reading.sheet is None else [_sheet_named(reading.sheet, sheets)]:
                sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                rows = _filled_rows(sheet, merged_in_ods(path, name) if is_ods else sheet.merged_cell_ranges)
                if sum(len(row) - row.count("") > 1 for row in islice(rows.values(), _END_ROWS)) > 1:
                    break  # not a cover sheet
    except (CalamineError, zipfile.BadZipFile) as error:
        raise CorrmagicError(
            f"{path.name} could not be read as a workbook: {error}. Save it again, or as CSV."
        ) from None
    style = f"sheet {wording.quoted(name)}"
    if reading.sheet is None and len(sheets) > 1:
        style += f" of {len(sheets)} ({spell('sheet')} picks another)"
    source = f"Sheet {wording.quoted(name)} of {path.name}"
    return _read_long_sheet(rows, style, reading, source) or read_grid(_grid(rows.items(), style), reading, source)


def _filled_rows(sheet: Any, merged: Iterable[CellRange]) -> dict[int, Cells]:
    """The rows that hold anything, by line. A cell that is merged down several rows stands in each of them."""
    if sheet.start is None:
        return {}
    margin = [""] * sheet.start[1]
    rows = {
        line: margin + cells if margin else cells
        for line, cells in enumerate(sheet.iter_rows(), 1)
        if cells[0] != "" or cells.count("") < len(cells)
    }
    for (top, index), (bottom, _) in merged:
        if top + 1 in rows and index < len(rows[top + 1]):
            for line in rows.keys() & range(top + 2, bottom + 2) if bottom > top else ():
                rows[line][index] = rows[top + 1][index]
    return rows


def _grid(rows: Iterable[tuple[int, Cells]], style: str) -> Grid:
    return Grid.of((Row(line, list(map(_as_text, cells))) for line, cells in rows), style)


def _read_long_sheet(rows: dict[int, Cells], style: str, reading: Reading, source: str) -> Table | None:
    """The table of a long sheet. Only its two ends become text, and columns of plain numbers are taken whole."""
    import pandas as pd

    lines = list(rows)
    if len(lines) < 4 * _END_ROWS or reading.identifiers:
        return None
    last_head_line = lines[_END_ROWS - 1]
    unseen = len(lines) - 2 * _END_ROWS
    if lines[-_END_ROWS] != last_head_line + unseen + 1:
        return None
    ends = [(line, rows[line]) for line in lines[:_END_ROWS]] + [(n - unseen, rows[n]) for n in lines[-_END_ROWS:]]
    layout = layout_from_ends(_grid(ends, style), last_head_line, unseen, reading, source)
    if layout is None:
        return None
    block_lines = range(layout.rows[0].line, layout.rows[-1].line + 1)
    if not all(map(rows.__contains__, block_lines)):
        return None
    cells = np.array([rows[line] for line in block_lines], dtype=object)
    width = len(layout.names)
    if (cells[:, width:] != "").any():
        return None
    columns = {index: _column(cells[:, index], stays_text(index, layout, reading)) for index in range(width)}
    block = DataRows(pd.DataFrame(columns).set_axis(block_lines))
    return table_of(layout, block, reading) if not has_foreign_rows(block, layout) else None


def _column(cells: Array, as_text: bool) -> Any:
    import pandas as pd

    types = set(map(type, cells))
    if types == {str}:
        return pd.Series(cells, dtype=str)
    if not as_text and types <= {float, int, str}:
        is_gap = cells == "" if str in types else np.zeros(len(cells), bool)
        if str not in types or str not in set(map(type, cells[~is_gap])):
            numbers: Array = np.where(is_gap, np.nan, cells).astype(float)
            if not (np.abs(numbers) >= WHOLE_FLOATS_END).any():
                return numbers.astype(int) if (numbers == np.trunc(numbers)).all() else numbers
    return pd.Series(list(map(_as_text, cells)), dtype=object)


def _sheet_named(wanted: str | int, sheets: list[str]) -> str:
    if str(wanted) in sheets:
        return str(wanted)
    hint = did_you_mean(str(wanted), sheets) or f" Its sheets are {wording.listing(map(wording.quoted, sheets))}."
    raise CorrmagicError(f"The workbook has no sheet {wording.quoted(wanted)}.{hint}")


def _refuse_oversized(path: Path) -> None:
    """Refuses a workbook that could exhaust memory. A sheet loads as a rectangle, however far its last cell lies."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.enforce(unpacked, limits.FILE_BYTES, f"{path.name}, unpacked,", "bytes", "Save the sheet as CSV.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    _refuse_oversized_sheet(part)


def _refuse_oversized_sheet(part: IO[bytes]) -> None:
    """Refuses a sheet of too many cells. Its stated dimension counts empty ones, so is believed only if small."""
    stated = _DIMENSION.search(part.read(4096))
    if stated and _column_number(stated[1]) * int(stated[2]) <= limits.SHEET_CELLS:
        return
    part.seek(0)
    columns = 0
    carried = b""
    for chunk in chunks(part):
        cells = _FILLED_CELL.findall(carried + chunk)
        carried = chunk[-100:]
        if cells:
            columns = max(columns, *map(_column_number, dict(cells)))
            way_out = "Delete stray cells far from the table, or save the sheet as CSV."
            limits.enforce(columns * int(cells[-1][1]), limits.SHEET_CELLS, "A sheet", "cells", way_out)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**index for index, letter in enumerate(reversed(letters)))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.timedelta):
        sign = "-" if cell.days < 0 else ""
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        return f"{sign}{int(minutes // 60)}:{int(minutes % 60):02}:{seconds:09.6f}"
    return str(cell).strip()
