"""A report as plain text, with a scatter plot made of characters."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from itertools import accumulate, chain
from typing import Any

import numpy as np
import wcwidth

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.names import shorten_apart, width_of
from corrmagic.views.plot import Axis, Heatmap, Line, Mark, Picture, Plot, Points
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, TableColumn, is_always_shown, marker

USUAL_WIDTH = 96
_page_width = ContextVar("page_width", default=USUAL_WIDTH)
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


def render(report: Report, width: int = USUAL_WIDTH) -> str:
    token = _page_width.set(max(width - 2, 30) if width != USUAL_WIDTH else width)
    try:
        return _one_page(report)
    finally:
        _page_width.reset(token)


def _one_page(report: Report) -> str:
    """For a terminal, on one page. The main plot and numbers always get room, and then whatever else fits."""
    plots = [lines for picture in report.pictures if (lines := _picture(picture))]
    numbers = [["", *_block(block)] for block in (*report.blocks, *report.more)]
    if plots and isinstance(report.pictures[0], Heatmap):  # a table of numbers, so a scatter plot must follow
        plots[:2] = [list(chain(*plots[:2]))]
    heading = _heading(report, _MOST_LINES - sum(map(len, plots[:1])) - min(sum(map(len, numbers)), _FOR_THE_NUMBERS))
    room = _MOST_LINES - len(heading) - sum(map(len, plots[:1]))
    shown = _as_far_as_they_fit(numbers, room)
    further = next((lines for lines in plots[1:2] if len(lines) <= room - len(shown)), [])
    return _joined([*heading, *chain(*plots[:1]), *further, *shown])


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
    """What stands in for the picture where there are no images."""
    drawn = (picture for section in report.sections for picture in section.pictures)
    return _joined(chain.from_iterable(map(_picture, drawn))).strip("\n")


def without_pictures(report: Report) -> str:
    return "\n\n".join(_joined([*_heading(section), *_numbers(section)]) for section in report.sections)


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _heading(report: Report, room: float = math.inf) -> list[str]:
    """Past its room, the last findings are only counted."""
    opening = [*wrapped(report.title, _page_width.get()), *wrapped(report.verdict, _page_width.get())]
    findings = {}
    for finding in report.findings:
        first, *rest = wrapped(finding.message, _page_width.get())
        findings[finding] = [f"{marker(finding)} {first}", *(f"  {line}" for line in rest)]
    closing = wrapped(report.checked, _page_width.get()) if report.checked else []
    last_first = report.findings[::-1]
    for finding in sorted(last_first, key=is_always_shown):
        if len(opening) + sum(map(len, findings.values())) + len(closing) > room:
            del findings[finding]
            closing = [f"· {wording.count(len(report.findings) - len(findings), 'more finding')} in .findings"]
    return [*opening, *chain(*findings.values()), *closing]


def _picture(picture: Picture) -> list[str]:
    if isinstance(picture, Plot) and not picture.is_aside:
        return ["", *_scatter(picture)]
    return ["", *_block(_as_table(picture))] if isinstance(picture, Heatmap) and len(picture.names) <= 12 else []


def _numbers(report: Report) -> Iterator[str]:
    for block in (*report.blocks, *report.more):
        yield from ["", *_block(block)]


def _as_table(heat: Heatmap) -> TableBlock:
    places = range(len(heat.names))
    headers = shorten_apart(heat.names, max(_page_width.get() // (len(heat.names) + 2), 8))
    columns = [
        TableColumn(
            header, [heat.written(i, j) + ("!" if heat.marked[i, j] else " ") if i != j else "" for i in places]
        )
        for j, header in enumerate(headers)
    ]
    return TableBlock([TableColumn("", shorten_apart(heat.names, 40), "text"), *columns], heat.title)


def _block(block: Block) -> list[str]:
    match block:
        case Headline(text, aside):
            return [f"{text}     {aside}"]
        case Note(text, warns):
            return wrapped(f"⚠ {text}" if warns else text, _page_width.get())
        case Bar(parts):
            return [" + ".join(label for _, label, _ in parts)]
    rows = [row for row in (block.headers, *block.rows) if any(row)]
    widths = [max(map(width_of, column)) for column in zip(*rows)]

    def padded(cell: str, width: int, column: TableColumn) -> str:
        gap = " " * (width - width_of(cell))
        return gap + cell if column.aligns_right else cell + gap

    lines = ["  ".join(map(padded, row, widths, block.columns)).rstrip() for row in rows]
    if block.columns[-1].style == "quiet":  # a remark gives way to a narrow page, and a number never
        room = max(_page_width.get() + 2, sum(widths[:-1]) + 2 * len(widths) + 10)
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
    return _SYMBOLS.get(mark.role, "●" if mark.series is None else "abcdefghi"[mark.series])


def _scatter(plot: Plot) -> Iterator[str]:
    # A plot with a row for each name needs a line for each.
    height = min(max(len(plot.y.ticks), _LINES), 20)
    columns = _page_width.get() * 2 // 3
    canvas = np.full((height, columns), " ")
    drawn = [m for m in plot.marks if isinstance(m, Points) or (m.role in ("fit", "guide") and len(m.x))]
    for mark in drawn:
        x, y = (
            np.linspace(v[0], v[1], columns) if isinstance(mark, Line) and len(v) == 2 else v for v in (mark.x, mark.y)
        )
        across, up = _characters(x, plot.x, columns), _characters(y, plot.y, height)
        inside = (across >= 0) & (across < columns) & (up >= 0) & (up < height)
        canvas[up[inside], across[inside]] = _symbol(mark)
    beside = {int(_characters(np.array(place), plot.y, height)): label for place, label in plot.y.ticks}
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
    if key := [f"{_symbol(mark)} {mark.label}" for mark in plot.legend if isinstance(mark, Points)]:
        yield from wrapped("   ".join(key), _page_width.get())
    if plot.density:
        yield "A sample of the rows is drawn; the numbers use them all."
