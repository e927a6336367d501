"""The merged cells of ods and xlsb files, which calamine does not report."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

CellRange = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell and of its last, from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The records BrtBeginMergeCells, BrtMergeCell and BrtEndMergeCells of [MS-XLSB].
_MERGE_RECORDS = re.compile(rb"\xb1\x01\x04.{4}((?:\xb0\x01\x10.{16})+)\xb2\x01\x00", re.DOTALL)


def merged_ranges(path: Path, sheet: str) -> list[CellRange]:
    read = {".ods": _of_ods, ".xlsb": _of_xlsb}.get(path.suffix.lower())
    if read is None:
        return []
    with zipfile.ZipFile(path) as archive:
        return list(read(archive, sheet))


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[CellRange]:
    content = archive.read("content.xml")
    if b"number-rows-spanned" not in content:
        return

    def count(element: ElementTree.Element, attribute: str) -> int:
        return int(element.get(f"{_TABLE}number-{attribute}", 1))

    is_the_sheet = False
    row = column = 0
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        tag = element.tag.removeprefix(_TABLE)
        if (event, tag) == ("start", "table"):
            is_the_sheet = element.get(f"{_TABLE}name") == sheet
            row = 0
        elif (event, tag) == ("end", "table-row"):
            row += count(element, "rows-repeated")
            column = 0
            element.clear()
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if is_the_sheet and count(element, "rows-spanned") > 1:
                yield (row, column), (row + count(element, "rows-spanned") - 1, column)
            column += count(element, "columns-repeated")


def _of_xlsb(archive: zipfile.ZipFile, sheet: str) -> Iterator[CellRange]:
    def stored(text: str) -> bytes:
        encoded = text.encode("utf-16-le")
        return struct.pack("<I", len(encoded) // 2) + encoded

    # The workbook lists each sheet as the id of its part, and then its name.
    workbook = archive.read("xl/workbook.bin")
    for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.bin.rels")):
        if stored(link.attrib["Id"]) + stored(sheet) in workbook:
            part = "xl/" + link.attrib["Target"].removeprefix("/xl/")
            records = b"".join(_MERGE_RECORDS.findall(archive.read(part)))
            for top, bottom, left, right in struct.iter_unpack("<3x4I", records):
                yield (top, left), (bottom, right)
