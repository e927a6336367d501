"""Laying a report out as one picture. Sizes are fixed in inches."""

from collections.abc import Callable
from typing import Any, TypeVar

from corrmagic.names import shorten_apart, width_of
from corrmagic.views.picture.fonts import INK, QUIET, WARNING, Font
from corrmagic.views.picture.heatmap import axis_names, draw_heatmap, heatmap_spans
from corrmagic.views.picture.scatter import MARGIN, draw_plot, y_ticks_width
from corrmagic.views.picture.slopes import draw_slopes, slopes_spans
from corrmagic.views.picture.surface import LEGEND_ROW, Box, Sheet
from corrmagic.views.plot import MOST_NAMES, Heatmap, Picture, Plot
from corrmagic.views.report import Report, marker
from corrmagic.views.text import printable, wrapped

_EDGE, _LINE, _TITLE_LINE = 0.12, 0.19, 0.22
_LEGEND_WIDTH = 44
_INCHES_A_NAME = 0.105
_INCHES_A_LEVEL = 0.17
AnySheet = TypeVar("AnySheet", bound=Sheet)


def _arrange(report: Report) -> tuple[float, float, list[Box]]:
    """The width, the height, and a box for each picture."""
    pictures = report.pictures
    n = len(pictures)
    if report.leads_with_overview:
        names = len(pictures[0].names) if isinstance(pictures[0], Heatmap) else 0
        side = max(4.6, 1.7 + _INCHES_A_NAME * min(names, MOST_NAMES))
        small = [(side + 0.1 + i % 2 * 2.35, i // 2 * 2.3, 2.35, 2.3) for i in range(n - 1)]
        return side + 0.1 + 2.35 * min(n - 1, 2), side, [(0, 0, side + 0.1, side), *small]
    tall = max(4.1, *(0.7 + _INCHES_A_LEVEL * plot.named_rows for plot in report.plots), 0)
    if n == 1:
        return 7.0, tall, [(0, 0, 7.0, tall)]
    aside = pictures[1]
    if isinstance(aside, Plot) and aside.is_aside:
        return 9.4, tall, [(0, 0, 6.3, tall), (6.3, 0, 3.1, min(0.9 + 0.3 * len(aside.y.ticks), 4.1))]
    if n == 2:
        return 8.8, tall, [(0, 0, 4.4, tall), (4.4, 0, 4.4, tall)]
    across = 2 if n == 4 else 3
    width = 8.8 / across
    return 8.8, -(-n // across) * 2.9, [(i % across * width, i // across * 2.9, width, 2.9) for i in range(n)]


def _inner(picture: Picture, box: Box) -> Box:
    """The box without the room for ticks and labels."""
    left, top, width, height = box
    before, above, below, after = _EDGE, 0.05, 0.35, 0.18
    if isinstance(picture, Plot):
        before = 0.45 + y_ticks_width(picture)
        above, below = 0.27 if picture.title else 0.08, 0.5
        if picture.margins:
            above += MARGIN
            after += MARGIN - 0.08
    elif isinstance(picture, Heatmap):
        longest = max(map(width_of, axis_names(picture)))
        before, above, below = 0.25 + 0.068 * longest, 0.27, 0.2 + 0.055 * longest
    width, height = width - before - after, height - above - below
    if isinstance(picture, Heatmap) or getattr(picture, "square", False):
        width = height = min(width, height)
    return left + before, top + above, width, height


def draw(report: Report, new_sheet: Callable[[float, float], AnySheet], *, with_findings: bool) -> AnySheet:
    """In a notebook the findings stand under the picture as text, and are left out of it."""
    width, height, boxes = _arrange(report)
    room = int(width * 13.2)
    above = [(line, INK) for line in wrapped(report.verdict, room)]
    above += [(line, QUIET) for text in (report.caption, *report.key_numbers) for line in wrapped(text, room)]
    for finding in report.findings if with_findings else ():
        colour = WARNING if finding.level == "warning" else QUIET
        above += [(line, colour) for line in wrapped(f"{marker(finding)} {finding.message}", room)]
    above += [(line, QUIET) for line in wrapped(report.checked, room) if line and with_findings]
    above = [(line, colour) for line, colour in above if line]
    plots = report.plots
    axis_labels = [axis.label for plot in plots for axis in (plot.x, plot.y)]
    title = list(filter(None, wrapped(report.title, int(width * 9.5))))
    title_height = _TITLE_LINE * len(title)
    below = [line for note in list(dict.fromkeys(p.note for p in plots if p.note))[:1] for line in wrapped(note, room)]
    keys = {mark.label for plot in plots for mark in plot.legend}
    across = max(1, min(len(keys), room // (8 + min(max(map(width_of, keys), default=0), _LEGEND_WIDTH))))
    top = _EDGE + title_height + 0.08 + _LINE * len(above)
    legend_height = -(-len(keys) // across) * LEGEND_ROW
    total = top + height + legend_height + _LINE * len(below) + _EDGE / 2
    sheet = new_sheet(width, total)
    for index, line in enumerate(title):
        sheet.write(_EDGE, _EDGE + 0.14 + index * _TITLE_LINE, line, Font(11, INK, "bold"))
    for index, (line, colour) in enumerate(above):
        sheet.write(_EDGE, _EDGE + title_height + 0.16 + index * _LINE, line, Font(9, colour))
    for index, line in enumerate(below):
        sheet.write(_EDGE, top + height + legend_height + 0.13 + index * _LINE, line, Font(8.5, QUIET))
    drawn_keys: dict[str, Any] = {}
    for picture, box in zip(report.pictures, boxes):
        left, under_the_text, *size = _inner(picture, box)
        drawn_keys |= _draw_picture(sheet, picture, (left, top + under_the_text, size[0], size[1]), axis_labels)
    if drawn_keys:
        labels = shorten_apart(map(printable, drawn_keys), _LEGEND_WIDTH)
        sheet.legend(_EDGE, top + height, list(zip(drawn_keys.values(), labels)), across, Font(8.5, QUIET))
    return sheet


def _draw_picture(sheet: Sheet, picture: Picture, box: Box, axis_labels: list[str]) -> dict[str, Any]:
    """Returns a key for each label of the legend."""
    if isinstance(picture, Plot):
        return draw_plot(sheet.panel(box, picture.x.ends, picture.y.ends), picture, axis_labels)
    if isinstance(picture, Heatmap):
        draw_heatmap(sheet.panel(box, *heatmap_spans(picture)), picture)
    else:
        draw_slopes(sheet.panel(box, *slopes_spans(picture)), picture)
    return {}
