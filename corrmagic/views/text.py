"""A report as plain text, with a scatter plot made of characters."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any

import numpy as np
import wcwidth

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.names import shorten_apart, width_of
from corrmagic.views.plot import Axis, Heatmap, Line, Mark, Picture, Plot, Points
from corrmagic.views.report import (
    Bar,
    Block,
    Headline,
    Note,
    Report,
    TableBlock,
    TableColumn,
    is_always_shown,
    marker,
    wording_of,
)

USUAL_WIDTH = 96
_LINES = 14
_MOST_LINES = 60
_FOR_THE_NUMBERS = 12  # lines that no finding takes
_SHORTEST_TABLE = 7
_SYMBOLS = {"summary": "◆", "flagged": "X", "excluded": "o", "up": "^", "down": "v", "entered": "+", "left": "x"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def wrapped(text: str, width: int) -> list[str]:
    wrap: Any = textwrap.wrap if text.isascii() else wcwidth.wrap
    return list(wrap(printable(text), width, break_on_hyphens=False)) or [""]


def render(report: Report, terminal_width: int = USUAL_WIDTH) -> str:
    """Write one page for a terminal. The main plot and numbers always get room, and then whatever else fits."""
    width = USUAL_WIDTH if terminal_width == USUAL_WIDTH else max(terminal_width - 2, 30)
    plots = [lines for picture in report.pictures if (lines := _picture(picture, width))]
    numbers = [["", *_block(block, width)] for block in _unfolded(report)]
    if plots and isinstance(report.pictures[0], Heatmap):  # a table of numbers, so a scatter plot must follow
        plots[:2] = [list(chain(*plots[:2]))]
    room = _MOST_LINES - sum(map(len, plots[:1]))
    heading = _heading(report, width, room - min(sum(map(len, numbers)), _FOR_THE_NUMBERS))
    room -= len(heading)
    shown = _as_far_as_they_fit(numbers, room)
    further = next((lines for lines in plots[1:2] if len(lines) <= room - len(shown)), [])
    return _joined([*heading, *chain(*plots[:1]), *further, *shown])


def _unfolded(report: Report) -> list[Block]:
    """Return the blocks without the folded tables, which plain text cannot open."""
    return [block for block in (*report.blocks, *report.more) if not (isinstance(block, TableBlock) and block.folded)]


def _as_far_as_they_fit(blocks: list[list[str]], room: int) -> list[str]:
    """The longest tables lose rows first, and then the last blocks go."""
    if sum(map(len, blocks)) <= room:
        return list(chain(*blocks))
    room -= 1
    for longest in range(max(map(len, blocks)), _SHORTEST_TABLE - 1, -1):
        cut = [lines if len(lines) <= longest else [*lines[: longest - 1], "…"] for lines in blocks]
        if sum(map(len, cut)) <= room:
            break
    kept = [lines for lines, total in zip(cut, accumulate(map(len, cut))) if total <= room]
    return [*chain(*kept), "The dashboard and to_frame() have more."]


def pictures(report: Report) -> str:
    """Return what stands in for the picture where there are no images."""
    drawn = (picture for section in report.sections for picture in section.pictures)
    return _joined(line for picture in drawn for line in _picture(picture, USUAL_WIDTH)).strip("\n")


def without_pictures(report: Report) -> str:
    return "\n\n".join(_joined([*_heading(section, USUAL_WIDTH), *_numbers(section)]) for section in report.sections)


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _heading(report: Report, width: int, room: float = math.inf) -> list[str]:
    """Past its room, the last findings are only counted."""
    opening = [*wrapped(report.title, width), *wrapped(report.verdict, width)]
    findings = {}
    for finding in report.findings:
        first, *rest = wrapped(wording_of(finding), width)
        findings[finding] = [f"{marker(finding)} {first}", *(f"  {line}" for line in rest)]
    closing = wrapped(report.checked, width) if report.checked else []
    last_first = report.findings[::-1]
    for finding in sorted(last_first, key=is_always_shown):
        if len(opening) + sum(map(len, findings.values())) + len(closing) > room:
            del findings[finding]
            closing = [f"· {wording.count(len(report.findings) - len(findings), 'more finding')} in .findings"]
    return [*opening, *chain(*findings.values()), *closing]


def _picture(picture: Picture, width: int) -> list[str]:
    if isinstance(picture, Plot) and not picture.is_aside:
        return ["", *_scatter(picture, width)]
    if isinstance(picture, Heatmap) and len(picture.names) <= 12:
        return ["", *_block(_as_table(picture, width), width)]
    return []


def _numbers(report: Report) -> Iterator[str]:
    for block in _unfolded(report):
        yield from ["", *_block(block, USUAL_WIDTH)]


def _as_table(heat: Heatmap, width: int) -> TableBlock:
    indexes = range(len(heat.names))
    headers = shorten_apart(heat.names, max(width // (len(heat.names) + 2), 8))
    columns = [
        TableColumn(
            header, [heat.written(i, j) + ("!" if heat.marked[i, j] else " ") if i != j else "" for i in indexes]
        )
        for j, header in enumerate(headers)
    ]
    return TableBlock([TableColumn("", shorten_apart(heat.names, 40), "text"), *columns], heat.title)


def _block(block: Block, width: int) -> list[str]:
    match block:
        case Headline(text, aside):
            return [f"{text}     {aside}"]
        case Note(text, warns):
            return wrapped(f"⚠ {text}" if warns else text, width)
        case Bar(parts):
            return [" + ".join(label for _, label, _ in parts)]
    rows = [row for row in (block.headers, *block.rows) if any(row)]
    widths = [max(map(width_of, column)) for column in zip(*rows)]

    def padded(cell: str, room: int, column: TableColumn) -> str:
        gap = " " * (room - width_of(cell))
        return gap + cell if column.aligns_right else cell + gap

    lines = ["  ".join(map(padded, row, widths, block.columns)).rstrip() for row in rows]
    if block.columns[-1].style == "quiet":  # a remark gives way to a narrow page, and a number never
        room = max(width + 2, sum(widths[:-1]) + 2 * len(widths) + 10)
        if room < USUAL_WIDTH:
            lines = [line if width_of(line) <= room else f"{line[: room - 1]}…" for line in lines]
    return [block.title, *lines] if block.title else lines


def _characters(values: Floats, axis: Axis, count: int) -> Ints:
    share = (values - axis.low) / (axis.high - axis.low)
    found: Ints = np.floor(np.clip(1 - share if axis.reverse else share, -1, 2) * count).astype(int)
    return found


def _symbol(mark: Mark) -> str:
    if isinstance(mark, Line):
        return "·"
    if mark.series is not None and mark.role not in _SYMBOLS:
        return "abcdefghi"[mark.series]
    return _SYMBOLS.get(mark.role, "█" if mark.role == "bar" else "●")


def _scatter(plot: Plot, width: int) -> Iterator[str]:
    # A plot with a row for each name needs a line for each.
    height = min(max(len(plot.y.ticks), _LINES), 20)
    columns = width * 2 // 3
    canvas = np.full((height, columns), " ")
    bars = [mark for mark in plot.marks if mark.role == "bar"]
    for mark in bars:
        for x, y in zip(mark.x.reshape(-1, 6), mark.y.reshape(-1, 6)):  # the corners of each box
            left, right = _characters(x[:2], plot.x, columns)
            canvas[_characters(np.array(y[:4].mean()), plot.y, height), max(left, 0) : right] = _symbol(mark)
    drawn = [m for m in plot.marks if isinstance(m, Points) or (m.role in ("fit", "guide") and len(m.x))]
    for mark in drawn:
        x, y = (
            np.linspace(v[0], v[1], columns) if isinstance(mark, Line) and len(v) == 2 else v for v in (mark.x, mark.y)
        )
        across, up = _characters(x, plot.x, columns), _characters(y, plot.y, height)
        inside = (across >= 0) & (across < columns) & (up >= 0) & (up < height)
        canvas[up[inside], across[inside]] = _symbol(mark)
    beside = {int(_characters(np.array(index), plot.y, height)): label for index, label in plot.y.ticks}
    margin = max(map(width_of, beside.values()), default=0)
    yield from filter(None, (plot.title, plot.y.label))
    for line in reversed(range(height)):
        label = beside.get(line, "")
        yield f"{' ' * (margin - width_of(label))}{label} {'┤' if label else '│'}{''.join(canvas[line])}"
    yield " " * margin + " └" + "─" * columns
    under = ""
    for column, label in sorted((int(_characters(np.array(at), plot.x, columns)), text) for at, text in plot.x.ticks):
        if (gap := margin + 2 + column - width_of(label) // 2 - width_of(under)) > 0:
            under += " " * gap + label
    yield under
    yield " " * margin + plot.x.label.center(columns)
    if key := [f"{_symbol(mark)} {mark.label}" for mark in plot.legend if isinstance(mark, Points) or mark in bars]:
        yield from wrapped("   ".join(key), width)
    if plot.density:
        yield "A sample of the rows is drawn; the numbers use them all."
