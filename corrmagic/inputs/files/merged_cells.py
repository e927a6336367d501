"""The merged cells of an ods file, which calamine does not report."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

CellRange = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell and of its last, from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_in_ods(path: Path, sheet: str) -> Iterator[CellRange]:
    with zipfile.ZipFile(path) as archive:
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
