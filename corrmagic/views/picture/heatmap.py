"""A matrix of coefficients on a panel."""

import math
from itertools import permutations

import numpy as np

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.views.palette import Style, heat_key, heat_pixels
from corrmagic.views.picture.fonts import INK, QUIET, Font
from corrmagic.views.picture.surface import Panel, Span
from corrmagic.views.plot import MOST_NAMES, Heatmap, Points
from corrmagic.views.text import printable


def axis_names(heat: Heatmap) -> list[str]:
    return shorten_apart(map(printable, heat.names), 22)


def heatmap_spans(heat: Heatmap) -> tuple[Span, Span]:
    """Cell (i, j) is centred on x = j and y = i, and the first row is on top."""
    end = len(heat.names) - 0.5
    return (-0.5, end), (end, -0.5)


def draw_heatmap(panel: Panel, heat: Heatmap) -> None:
    k = len(heat.names)
    panel.image(heat_pixels(heat), panel.x, panel.y)
    ticks = tuple(enumerate(axis_names(heat)))[:: math.ceil(k / MOST_NAMES)]
    font = Font(min(8, max(panel.width / len(ticks) * 66, 4)), QUIET)
    panel.ticks("x", ticks, font, grid=False, rotation=45 if k <= 20 else 90)
    panel.ticks("y", ticks, font, grid=False)
    panel.title(heat.title, Font(9))
    _draw_key(panel, heat)
    cell = panel.width / k
    if cell > 0.3:
        for i, j in permutations(range(k), 2):
            text = heat.written(i, j)
            is_tight = heat.symbols is not None and cell < 0.6
            panel.text(
                j, i, text.replace(" ", "").replace("0.", ".") if is_tight else text, Font(min(9, cell * 20)), "center"
            )
    rows, columns = np.nonzero(heat.marked)
    if len(rows):
        panel.mark(Points("marked", columns + 0.33, rows - 0.33), Style(INK, "triangle-up", min(26, (cell * 38) ** 2)))


def _draw_key(panel: Panel, heat: Heatmap) -> None:
    """Above the square, at its right."""
    left, right = (panel.beyond("x", -share * panel.width) for share in (0.34, 0.07))
    lower, upper = (panel.beyond("y", inches) for inches in (0.07, 0.16))
    panel.image(heat_key(heat), (left, right), (lower, upper), clip=False)
    gap = (right - left) * 0.03
    panel.text(left - gap, (lower + upper) / 2, wording.number(heat.lowest), Font(7.5, QUIET), "right")
    panel.text(right + gap, (lower + upper) / 2, "+1", Font(7.5, QUIET), "left")
