"""A report as plain text, with a scatter plot made of characters."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import wcwidth

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.names import shorten_apart, width_of
from corrmagic.views.plot import Axis, Heatmap, Line, Mark, Plot, Points
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, TableColumn, marker

_COLUMNS, _LINES, _PAGE = 64, 16, 96
_SYMBOLS = {"flagged": "X", "excluded": "o", "up": "^", "down": "v", "entered": "+", "left": "x"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def wrapped(text: str, width: int) -> list[str]:
    wrap: Any = textwrap.wrap if text.isascii() else wcwidth.wrap
    return list(wrap(printable(text), width, break_on_hyphens=False)) or [""]


def render(report: Report) -> str:
    """All of it, for a terminal."""
    text = _joined([*_heading(report), *_pictures(report), *_numbers(report)])
    return f"{text}\n\n{render(report.opened)}" if report.opened else text


def pictures(report: Report) -> str:
    """What stands in for the picture where there are no images."""
    return _joined(line for section in report.sections for line in _pictures(section)).strip("\n")


def without_pictures(report: Report) -> str:
    return "\n\n".join(_joined([*_heading(section), *_numbers(section)]) for section in report.sections)


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _heading(report: Report) -> Iterator[str]:
    yield report.title
    for finding in report.findings:
        first, *rest = wrapped(finding.message, _PAGE)
        yield f"{marker(finding)} {first}"
        yield from (f"  {line}" for line in rest)
    if report.checked:
        yield from wrapped(report.checked, _PAGE)


def _pictures(report: Report) -> Iterator[str]:
    for picture in report.pictures:
        if isinstance(picture, Plot) and not picture.is_aside:
            yield from ["", *_scatter(picture)]
        elif isinstance(picture, Heatmap) and len(picture.names) <= 12:
            yield from ["", *_block(_as_table(picture))]


def _numbers(report: Report) -> Iterator[str]:
    for block in (*report.blocks, *report.more):
        yield from ["", *_block(block)]


def _as_table(heat: Heatmap) -> TableBlock:
    def cell(value: float, is_marked: bool) -> str:
        if np.isnan(value):
            return "–"
        return wording.fixed(value, 2) + ("!" if is_marked else " ")

    headers = shorten_apart(heat.names, max(_PAGE // (len(heat.names) + 2), 8))
    columns = [
        TableColumn(header, list(map(cell, values, marked)))
        for header, values, marked in zip(headers, heat.values.T, heat.marked.T)
    ]
    return TableBlock([TableColumn("", shorten_apart(heat.names, 40), "text"), *columns], heat.title)


def _block(block: Block) -> list[str]:
    match block:
        case Headline(text, aside):
            return [f"{text}     {aside}"]
        case Note(text, warns):
            return wrapped(f"⚠ {text}" if warns else text, _PAGE)
        case Bar(parts):
            return [" + ".join(label for _, label, _ in parts)]
    rows = [row for row in (block.headers, *block.rows) if any(row)]
    widths = [max(map(width_of, column)) for column in zip(*rows)]

    def padded(cell: str, width: int, column: TableColumn) -> str:
        gap = " " * (width - width_of(cell))
        return gap + cell if column.aligns_right else cell + gap

    lines = ["  ".join(map(padded, row, widths, block.columns)) for row in rows]
    return [block.title, *lines] if block.title else lines


def _characters(values: Floats, axis: Axis, count: int) -> Ints:
    share = (values - axis.low) / (axis.high - axis.low)
    found: Ints = np.floor(np.clip(1 - share if axis.reverse else share, -1, 2) * count).astype(int)
    return found


def _symbol(mark: Mark) -> str:
    if isinstance(mark, Line):
        return "·"
    return _SYMBOLS.get(mark.role, "●" if mark.series is None else "abcdefghi"[mark.series])


def _scatter(plot: Plot) -> Iterator[str]:
    canvas = np.full((_LINES, _COLUMNS), " ")
    drawn = [m for m in plot.marks if isinstance(m, Points) or (m.role in ("fit", "guide") and len(m.x))]
    for mark in drawn:
        x, y = (
            np.linspace(v[0], v[1], _COLUMNS) if isinstance(mark, Line) and len(v) == 2 else v for v in (mark.x, mark.y)
        )
        across, up = _characters(x, plot.x, _COLUMNS), _characters(y, plot.y, _LINES)
        inside = (across >= 0) & (across < _COLUMNS) & (up >= 0) & (up < _LINES)
        canvas[up[inside], across[inside]] = _symbol(mark)
    beside = {int(_characters(np.array(place), plot.y, _LINES)): label for place, label in plot.y.ticks}
    margin = max(map(width_of, beside.values()), default=0)
    yield from filter(None, (plot.title, plot.y.label))
    for line in reversed(range(_LINES)):
        label = beside.get(line, "")
        yield f"{' ' * (margin - width_of(label))}{label} {'┤' if label else '│'}{''.join(canvas[line])}"
    yield " " * margin + " └" + "─" * _COLUMNS
    under = ""
    for column, label in sorted((int(_characters(np.array(at), plot.x, _COLUMNS)), text) for at, text in plot.x.ticks):
        if (gap := margin + 2 + column - width_of(label) // 2 - width_of(under)) > 0:
            under += " " * gap + label
    yield under
    yield " " * margin + plot.x.label.center(_COLUMNS)
    if key := [f"{_symbol(mark)} {mark.label}" for mark in plot.legend if isinstance(mark, Points)]:
        yield "   ".join(key)
    if plot.density:
        yield "A sample of the rows is drawn; the numbers use them all."
