"""A matrix of coefficients on a panel."""

import math
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.views.cloud import segments
from corrmagic.views.palette import GREY, Style, heat_key, heat_pixels, rgb, style_of
from corrmagic.views.picture.fonts import INK, QUIET, Font
from corrmagic.views.picture.surface import Panel, Span
from corrmagic.views.plot import MOST_NAMES, Heatmap, Line, Points, SmallPlots
from corrmagic.views.text import printable

_LETTERS_AN_INCH = 14
_PLOT = 0.82  # the share of its cell that a small plot fills


def side_names(heat: Heatmap, inches: float) -> list[str]:
    """Give the names that stand beside a square of this size."""
    names = heat.lettered(inches * _LETTERS_AN_INCH)[1] if heat.is_grid else shorten_apart(heat.names, 22)
    return list(map(printable, names))


def heatmap_spans(heat: Heatmap) -> tuple[Span, Span]:
    """Cell (i, j) is centred on x = j and y = i, and the first row is on top."""
    end = len(heat.names) - 0.5
    return (-0.5, end), (end, -0.5)


def draw_heatmap(panel: Panel, heat: Heatmap) -> dict[str, Any]:
    """Draw it, and return a key for each group of a grid's points."""
    k = len(heat.names)
    cell = panel.width / k
    panel.image(heat_pixels(heat), panel.x, panel.y)
    ticks = tuple(enumerate(side_names(heat, panel.width)))[:: math.ceil(k / MOST_NAMES)]
    font = Font(min(8, max(panel.width / min(k, MOST_NAMES) * 66, 4)), QUIET)
    panel.ticks("x", () if heat.is_grid else ticks, font, grid=False, rotation=45 if k <= 20 else 90)
    panel.ticks("y", ticks, font, grid=False)
    panel.title(heat.title, Font(9))
    _draw_key(panel, heat)
    has_a_number = np.triu(np.ones((k, k), bool), 1) if heat.is_grid else ~np.eye(k, dtype=bool)
    for i, j in np.argwhere(has_a_number).tolist() if cell > 0.3 else ():
        text = heat.written(i, j)
        is_tight = heat.symbols is not None and cell < 0.6
        text = text.replace(" ", "").replace("0.", ".") if is_tight else text
        panel.text(j, i, text, Font(min(9.5, cell * 18)), "center")
    rows, columns = np.nonzero(heat.marked & has_a_number)
    if len(rows):
        panel.mark(Points("marked", columns + 0.33, rows - 0.33), Style(INK, "triangle-up", min(36, (cell * 38) ** 2)))
    return _draw_grid(panel, heat, heat.plots) if heat.is_grid and heat.plots else {}


def _draw_grid(panel: Panel, heat: Heatmap, plots: SmallPlots) -> dict[str, Any]:
    """Draw the names on the diagonal, and the plots below it."""
    k = len(heat.names)
    cell = panel.width / k
    for index, lines in enumerate(heat.lettered(panel.width * _LETTERS_AN_INCH)[0]):
        for row, line in enumerate(lines):
            height = index + (row - (len(lines) - 1) / 2) * 0.135 / cell
            panel.text(index, height, printable(line), Font(8.5), "center")
    panel.image(np.tri(k, k, -1, np.uint8)[..., None] * np.array([*rgb(GREY), 22], np.uint8), panel.x, panel.y)
    edges, ends = np.arange(k - 1) + 0.5, (np.full(k - 1, -0.5), np.full(k - 1, k - 0.5))
    for strokes in (segments(edges, *ends), segments(edges, *ends)[::-1]):
        panel.mark(Line("gap", *strokes), Style("#ffffff", size=1.6))
    cells = list(combinations(range(k), 2))
    x, y = np.array([np.array([[j], [i]]) + (plots.of(j, i) - 0.5) * [[_PLOT], [-_PLOT]] for j, i in cells]).swapaxes(
        0, 1
    )
    diameter, opacity = plots.dot(cell * 96)
    keys = {}
    for series, label in enumerate(plots.labels or [""]):
        is_drawn = np.isfinite(x + y) & (True if plots.series is None else plots.series == series)
        points = Points("point", x[is_drawn], y[is_drawn], series=series)
        style = replace(style_of(points), shape="circle", size=diameter**2, opacity=opacity)
        panel.mark(points, style)
        nothing = points.at(np.arange(0))
        keys[label] = panel.mark(nothing, replace(style, size=30, opacity=1))
    return keys if plots.labels else {}


def _draw_key(panel: Panel, heat: Heatmap) -> None:
    """Draw the colour key above the square, at its right."""
    left, right = (panel.beyond("x", -share * panel.width) for share in (0.34, 0.07))
    lower, upper = (panel.beyond("y", inches) for inches in (0.07, 0.16))
    panel.image(heat_key(heat), (left, right), (lower, upper), clip=False)
    gap = (right - left) * 0.03
    panel.text(left - gap, (lower + upper) / 2, wording.number(heat.lowest), Font(7.5, QUIET), "right")
    panel.text(right + gap, (lower + upper) / 2, "+1", Font(7.5, QUIET), "left")
