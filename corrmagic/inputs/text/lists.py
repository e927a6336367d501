"""Pasted ranked lists: one column under each name, or one `name: a, b, c` line each."""

import re

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import majority_kind
from corrmagic.inputs.text.grid import Grid, Row
from corrmagic.inputs.text.reader import PASTE

_RANK_HEADERS = re.compile(r"|#|no\.?|rank(ing)?|pos(ition|\.)?|place|順位", re.IGNORECASE)


def read_lists(grid: Grid, source: str = PASTE) -> Table:
    """Items are text, exactly as typed."""
    rows = grid.rows
    if not any(len(row.cells) > 1 for row in rows):
        raise CorrmagicError(
            f"{source} needs two lists: a column for each under its name, or one line each, like `old: a, b, c`."
        )
    if grid.by_line:
        columns, how = [[cell for cell in row.cells if cell] for row in rows], ""
    else:
        columns, how = _columns(rows)
    limits.enforce(len(columns), limits.COLUMNS, source, "lists", "Keep the ones you need.")
    sizes = wording.listing(f"{len(column) - 1:,}" for column in columns)
    message = f"Read as {grid.style.replace('variable', 'list')}{how}: lists of {sizes} items."
    finding = Finding("read-as", "note", message)
    if not grid.by_line and {c[0] for c in columns} <= {item for c in columns for item in c[1:]}:
        message += " The names are also among the items: if the first line holds items, put names above it."
        finding = Finding("read-as", "warning", message)
    return Table([c[0] for c in columns], lambda place: _unnumbered(columns[place][1:]), [finding])


def _unnumbered(items: list[str]) -> list[str]:
    """1. tea, 2. coffee …"""
    found = [re.fullmatch(rf"{place}[.)] +(.+)", item) for place, item in enumerate(items, 1)]
    return [match[1] for match in found if match] if all(found) else items


def _columns(rows: list[Row]) -> tuple[list[list[str]], str]:
    start = next(place for place, row in enumerate(rows) if len(row.cells) > 1)
    if len(rows) > start + 2 and rows[start + 1].line > rows[start].line + 1 and rows[start].cells[0]:
        start += len(rows[start + 1].cells) > len(rows[start].cells)  # a title with a separator in it
    header, body = rows[start], rows[start + 1 :]
    limits.enforce(len(header.cells) * len(body), limits.CELLS, PASTE, "cells", "Keep the lists you need.")
    if long := next((row for row in body if len(row.cells) > len(header.cells)), None):
        raise CorrmagicError(
            f"Line {long.line} has {len(long.cells)} cells, but the header has {len(header.cells)}. "
            "Separate the columns by tabs, or put quotes around an item that holds the separator."
        )
    how = f", names on line {header.line}" + (", text above them left out" if start else "")
    columns = [[name or f"list {place + 1}", *_items(body, place, name)] for place, name in enumerate(header.cells)]
    counted = [item.rstrip(".") for item in columns[0][1:]]
    counts_up = any(counted == list(map(str, range(first, first + len(body)))) for first in (0, 1))
    if len(columns) > 2 and _RANK_HEADERS.fullmatch(header.cells[0]):
        if not counts_up:
            raise CorrmagicError(
                "The first column should count the places 1, 2, 3 … Sort the rows by it, or remove it."
            )
        return columns[1:], how + ", places in the first column"
    if len(columns) > 2 and len(body) == 1:
        raise CorrmagicError("Each column would be a list of one item. If each line is a list, name it: old: a, b, c.")
    kinds = [majority_kind(column[1:200]) for column in columns]
    if len(columns) > 2 and kinds[0] == "text" and set(kinds[1:]) == {"number"}:
        numbers = ",".join(column[0] for column in columns[1:4])
        raise CorrmagicError(
            f"The first column seems to hold the items, and the others their numbers. Add --item {columns[0][0]} "
            f"for scores, and also --rank {numbers} if 1 is best."
        )
    return columns, how


def _items(body: list[Row], place: int, name: str) -> list[str]:
    items = [row.cell(place) for row in body]
    while items and not items[-1]:
        items.pop()
    if "" in items:
        raise CorrmagicError(
            f"The list {wording.quoted(name)} has a gap on line {body[items.index('')].line}, so the places "
            "below it are unclear. Fill it, or move the later items up."
        )
    return items
