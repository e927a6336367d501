"""A plot description on a panel."""

import math
from typing import Any

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.names import shorten, shorten_apart, width_of
from corrmagic.views.palette import STYLES, density_pixels, style_of
from corrmagic.views.picture.fonts import QUIET, Font
from corrmagic.views.picture.surface import Panel, Side, layer_of
from corrmagic.views.plot import Area, Axis, Bars, Plot
from corrmagic.views.text import printable

MARGIN = 0.3  # in inches, for a histogram beside the plot
_MARGIN_GAP = 0.04


def y_ticks_width(plot: Plot) -> float:
    """Give the width of the labels on the y axis, in inches."""
    return 0.075 * max((width_of(text) for _, text in plot.y.ticks), default=0)


def draw_plot(panel: Panel, plot: Plot, neighbours: list[str]) -> dict[str, Any]:
    """Draw a plot, and return a key for each label of its legend. `neighbours` are the figure's axis labels."""
    _draw_axis(panel, "x", plot.x, neighbours, 0.25)
    _draw_axis(panel, "y", plot.y, neighbours, 0.16 + y_ticks_width(plot))
    if plot.title:
        panel.title(shorten(printable(plot.title), int(panel.width * 14)), Font(9))
    draw_density(panel, plot)
    shrink = 1 if plot.is_aside else min(panel.width / 5, 1)
    filled = sorted((mark for mark in plot.marks if len(mark.x)), key=layer_of)
    keys = {mark: panel.mark(mark, style_of(mark, plot.crowd), shrink) for mark in filled}
    if plot.margins:
        _draw_margins(panel, *plot.margins)
    return {mark.label: keys[mark] for mark in plot.legend}


def _draw_axis(panel: Panel, side: Side, axis: Axis, neighbours: list[str], inches_out: float) -> None:
    length = panel.width if side == "x" else panel.height
    widest = max((width_of(text) for _, text in axis.ticks), default=1)
    needed = (widest + 2) * 0.07 if side == "x" else 0.14 if axis.has_names else 0.21  # inches for each tick
    every = max(math.ceil(len(axis.ticks) * needed / length), 1)
    ticks = tuple((index, printable(text)) for index, text in axis.ticks[::every])
    panel.ticks(side, ticks, Font(8.5, QUIET), grid=True)
    label = printable(shorten_apart([axis.label, *neighbours], int(length * 13))[0])
    panel.axis_label(side, label, Font(9.5), inches_out)


def draw_density(panel: Panel, plot: Plot) -> None:
    if density := plot.density:
        panel.image(density_pixels(density), density.x, density.y)


def _draw_margins(panel: Panel, across: Bars, up: Bars) -> None:
    def outline(bars: Bars, side: Side) -> tuple[Floats, Floats]:
        heights = np.concatenate([[0], bars.heights.repeat(2), [0]])
        return bars.edges.repeat(2), panel.beyond(side, _MARGIN_GAP + heights * (MARGIN - _MARGIN_GAP))

    panel.mark(Area("histogram", *outline(across, "y")), STYLES["histogram"], clip=False)
    panel.mark(Area("histogram", *outline(up, "x")[::-1]), STYLES["histogram"], clip=False)
