"""Laying a report out as one picture. Sizes are fixed in inches."""

from collections.abc import Callable
from typing import Any, TypeVar

from corrmagic.names import shorten_apart, width_of
from corrmagic.views.picture.fonts import INK, QUIET, WARNING, Font
from corrmagic.views.picture.heatmap import draw_heatmap, heatmap_spans, side_names
from corrmagic.views.picture.scatter import MARGIN, draw_plot, y_ticks_width
from corrmagic.views.picture.slopes import draw_slopes, slopes_spans
from corrmagic.views.picture.surface import LEGEND_ROW, Box, Sheet
from corrmagic.views.plot import MOST_NAMES, Heatmap, Picture, Plot
from corrmagic.views.report import Report, marker
from corrmagic.views.text import printable, wrapped

_EDGE, _LINE, _TITLE_LINE = 0.12, 0.19, 0.22
_LEGEND_WIDTH = 44
_PHONE_WIDTH = 3.9
_LEAST_WIDTH = 7.0  # of a page with a verdict
_INCHES_A_NAME = 0.105
_INCHES_A_LEVEL = 0.17
AnySheet = TypeVar("AnySheet", bound=Sheet)


def _arrange(report: Report, narrow: bool) -> tuple[float, float, list[Box]]:
    """Give the width, the height, and a box for each picture that is drawn."""
    pictures = report.pictures
    n = len(pictures)
    first = pictures[0]
    if isinstance(first, Heatmap) and first.is_grid:
        side = min(max(1.6 + 0.55 * len(first.names), 3.6), 8.0)
        width, height = side + _margins_of(first, side)[0] + 0.18, side + 0.35
        return max(width, _LEAST_WIDTH if report.verdict else 0), height, [(0, 0, width, height)]
    if report.leads_with_overview or (n == 1 and isinstance(first, Heatmap)):
        names = len(first.names) if isinstance(first, Heatmap) else 0
        side = max(4.6, 2.6 + _INCHES_A_NAME * min(names, MOST_NAMES))
        small = [(side + 0.1 + i % 2 * 2.35, i // 2 * 2.3, 2.35, 2.3) for i in range(n - 1)]
        return side + 0.1 + 2.35 * min(n - 1, 2), side, [(0, 0, side + 0.1, side), *small]
    named_rows = max((plot.named_rows for plot in report.plots), default=0)
    tall = max(3.3 if narrow and report.plots else 4.1, 0.7 + _INCHES_A_LEVEL * named_rows)
    if n == 1:
        width = _PHONE_WIDTH if narrow else 7.0
        return width, tall, [(0, 0, width, tall)]
    aside = pictures[1]
    if isinstance(aside, Plot) and aside.is_aside:
        return 9.4, tall, [(0, 0, 6.3, tall), (6.3, 0, 3.1, min(0.9 + 0.3 * len(aside.y.ticks), 4.1))]
    if n == 2:
        return 8.8, tall, [(0, 0, 4.4, tall), (4.4, 0, 4.4, tall)]
    across = 2 if n == 4 else 3
    width = 8.8 / across
    return 8.8, -(-n // across) * 2.9, [(i % across * width, i // across * 2.9, width, 2.9) for i in range(n)]


def _margins_of(heat: Heatmap, side: float) -> tuple[float, float]:
    """Give the room that a heat map's names need before it and below it."""
    longest = max(map(width_of, side_names(heat, side)), default=0)
    return _EDGE + 0.07 * longest + 0.1 * bool(longest), 0.08 if heat.is_grid else 0.2 + 0.055 * longest


def _inner(picture: Picture, box: Box) -> Box:
    """Give the box without the room for ticks and labels."""
    left, top, width, height = box
    before, above, below, after = _EDGE, 0.05, 0.35, 0.18
    if isinstance(picture, Plot):
        before = 0.45 + y_ticks_width(picture)
        above, below = 0.27 if picture.title else 0.08, 0.5
        if picture.margins:
            above += MARGIN
            after += MARGIN - 0.08
    elif isinstance(picture, Heatmap):
        above = 0.27
        before, below = _margins_of(picture, height - 0.35)
    width, height = width - before - after, height - above - below
    if isinstance(picture, Heatmap) or getattr(picture, "square", False):
        width = height = min(width, height)
    return left + before, top + above, width, height


def draw(
    report: Report, new_sheet: Callable[[float, float], AnySheet], *, with_findings: bool, narrow: bool = False
) -> AnySheet:
    """Draw a report on a new sheet. A notebook has the findings as text, and a phone takes a `narrow` lone plot."""
    width, height, boxes = _arrange(report, narrow)
    pictures = report.pictures[: len(boxes)]  # a grid holds the small plots that follow it
    grids = [one.plots for one in pictures if isinstance(one, Heatmap) and one.is_grid and one.plots]
    room = int(width * 13.2)
    above = [(line, INK) for line in wrapped(report.verdict, room)]
    above += [(line, QUIET) for text in (report.caption, *report.key_numbers) for line in wrapped(text, room)]
    for finding in report.findings if with_findings else ():
        colour = WARNING if finding.level == "warning" else QUIET
        above += [(line, colour) for line in wrapped(f"{marker(finding)} {finding.under_the_verdict}", room)]
    above += [(line, QUIET) for line in wrapped(report.checked, room) if line and with_findings]
    above = [(line, colour) for line, colour in above if line]
    plots = [one for one in pictures if isinstance(one, Plot)]
    axis_labels = [axis.label for plot in plots for axis in (plot.x, plot.y)]
    title = list(filter(None, wrapped(report.title, int(width * 9.5))))
    title_height = _TITLE_LINE * len(title)
    notes = list(filter(None, [one.note for one in grids] + [one.note for one in plots]))
    below = [line for note in notes[:1] for line in wrapped(note, room)]
    keys = {mark.label for plot in plots for mark in plot.legend} | {label for one in grids for label in one.labels}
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
    for picture, box in zip(pictures, boxes):
        left, under_the_text, *size = _inner(picture, box)
        drawn_keys |= _draw_picture(sheet, picture, (left, top + under_the_text, size[0], size[1]), axis_labels)
    if drawn_keys:
        labels = shorten_apart(map(printable, drawn_keys), _LEGEND_WIDTH)
        sheet.legend(_EDGE, top + height, list(zip(drawn_keys.values(), labels)), across, Font(8.5, QUIET))
    return sheet


def _draw_picture(sheet: Sheet, picture: Picture, box: Box, axis_labels: list[str]) -> dict[str, Any]:
    """Draw one picture, and return a key for each label of the legend."""
    if isinstance(picture, Plot):
        return draw_plot(sheet.panel(box, picture.x.ends, picture.y.ends), picture, axis_labels)
    if isinstance(picture, Heatmap):
        return draw_heatmap(sheet.panel(box, *heatmap_spans(picture)), picture)
    draw_slopes(sheet.panel(box, *slopes_spans(picture)), picture)
    return {}
