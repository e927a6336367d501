"""Spreadsheet files. Their cells go through the same rules as pasted text."""

import datetime
import re
import zipfile
from pathlib import Path

from corrmagic import wording
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.numbers import Stored
from corrmagic.inputs.text.reader import read_grid
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EXTENT = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')


def read_workbook(path: Path, reading: Reading) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    reading.met.add(Source.WORKBOOK)
    try:
        _refuse_oversized(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = book.sheet_names
            visible = [sheet.name for sheet in book.sheets_metadata if "Hidden" not in str(sheet.visible)]
            name, cells = "", []
            for name in visible if reading.sheet is None else [_sheet_named(reading.sheet, sheets)]:
                cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                if sum(len(row) - row.count("") > 1 for row in cells[:200]) > 1:
                    break  # not a cover sheet
    except (CalamineError, zipfile.BadZipFile) as error:
        raise CorrmagicError(
            f"{path.name} could not be read as a workbook: {error}. Save it again, or as CSV."
        ) from None
    style = f"sheet {wording.quoted(name)}"
    if reading.sheet is None and len(sheets) > 1:
        style += f" of {len(sheets)} ({spell('sheet')} picks another)"
    rows = [Row(line, [_as_text(cell) for cell in row]) for line, row in enumerate(cells, 1)]
    return read_grid(Grid.of(rows, style), reading, f"Sheet {wording.quoted(name)} of {path.name}")


def _sheet_named(wanted: str | int, sheets: list[str]) -> str:
    if str(wanted) in sheets:
        return str(wanted)
    hint = did_you_mean(str(wanted), sheets) or f" Its sheets are {wording.listing(map(wording.quoted, sheets))}."
    raise CorrmagicError(f"The workbook has no sheet {wording.quoted(wanted)}.{hint}")


def _refuse_oversized(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far from the table can exhaust memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.enforce(unpacked, limits.FILE_BYTES, f"{path.name}, unpacked,", "bytes", "Save the sheet as CSV.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as part:
                    extent = _EXTENT.search(part.read(4096))
                if extent:
                    columns = sum((letter - 64) * 26**place for place, letter in enumerate(extent[1][::-1]))
                    way_out = "Delete stray cells far from the table, or save the sheet as CSV."
                    limits.enforce(columns * int(extent[2]), limits.SHEET_CELLS, "A sheet", "cells", way_out)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{int(minutes // 60)}:{int(minutes % 60):02}:{seconds:09.6f}"
    return str(cell).strip()
