"""A plot description on matplotlib axes."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from corrmagic.names import shorten, shorten_apart, width_of
from corrmagic.views.palette import Style, density_pixels, style_of
from corrmagic.views.picture.fonts import FAINT, QUIET, lettering
from corrmagic.views.plot import Area, Mark, Plot, Points
from corrmagic.views.text import printable

_MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "cross": "P",
    "triangle-down": "v",
}


def draw_plot(axes: Axes, plot: Plot, inches: tuple[float, float], neighbours: list[str]) -> dict[str, Any]:
    """`neighbours` are the axis labels of the whole figure. Returns an artist for each label of the legend."""
    axes.set_autoscale_on(False)
    axes.tick_params(length=0, pad=4, bottom=False, left=False)
    axes.grid(color=FAINT, linewidth=0.7)
    for side, axis, length in ((axes.xaxis, plot.x, inches[0]), (axes.yaxis, plot.y, inches[1])):
        widest = max((width_of(text) for _, text in axis.ticks), default=1) if side is axes.xaxis else 1
        ticks = axis.ticks[:: max(math.ceil(len(axis.ticks) * (widest + 2) * 0.07 / length), 1)]
        labels = [printable(text) for _, text in ticks]
        side.set_ticks([place for place, _ in ticks], labels, **lettering("".join(labels), 8.5, QUIET))
        label = printable(shorten_apart([axis.label, *neighbours], int(length * 13))[0])
        side.set_label_text(label, **lettering(label, 9.5))
    _place_labels(axes, plot)
    set_limits(axes, plot)
    axes.set_axisbelow(True)
    axes.set_frame_on(False)
    if plot.title:
        title = shorten(printable(plot.title), int(inches[0] * 14))
        axes.set_title(title, loc="left", y=1.0, **lettering(title, 9))
    draw_density(axes, plot)
    shrink = 1 if plot.is_aside else min(inches[0] / 5, 1)
    artists = [(mark, draw_mark(axes, mark, style_of(mark, plot.crowd), shrink)) for mark in plot.marks if len(mark.x)]
    return {mark.label: artist for mark, artist in artists if mark.label}


def set_limits(axes: Axes, plot: Plot) -> None:
    axes.set_xlim(*(plot.x.low, plot.x.high)[:: -1 if plot.x.reverse else 1])
    axes.set_ylim(*(plot.y.low, plot.y.high)[:: -1 if plot.y.reverse else 1])


def draw_density(axes: Axes, plot: Plot) -> None:
    if density := plot.density:
        pixels = density_pixels(density)
        axes.imshow(
            pixels, extent=(*density.x, *density.y), aspect="auto", interpolation="nearest", origin="upper", zorder=1
        )


def y_ticks_width(plot: Plot) -> float:
    """In inches."""
    return 0.075 * max((width_of(text) for _, text in plot.y.ticks), default=0)


def _place_labels(axes: Axes, plot: Plot) -> None:
    """Left to itself, matplotlib lays every tick out a second time to find the room."""
    inches = axes.figure.dpi_scale_trans
    axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + ScaledTranslation(0, -0.25, inches))
    axes.yaxis.set_label_coords(0, 0.5, axes.transAxes + ScaledTranslation(-0.16 - y_ticks_width(plot), 0, inches))


def draw_mark(axes: Axes, mark: Mark, style: Style, shrink: float) -> Any:
    if isinstance(mark, Area):
        return axes.fill(mark.x, mark.y, color=style.colour, alpha=style.opacity, linewidth=0, zorder=1.5)[0]
    if isinstance(mark, Points):
        return axes.scatter(
            mark.x,
            mark.y,
            s=style.size * 0.62 * shrink * (1 if mark.sizes is None else mark.sizes),
            marker=_MARKERS[style.shape],
            facecolors="none" if style.hollow else style.colour,
            edgecolors=style.colour,
            linewidths=1.0 if style.hollow else 0,
            alpha=style.opacity,
            zorder=4 if mark.role == "summary" else 2,
        )
    dashes = "--" if style.dashed else "-"
    return axes.plot(
        mark.x, mark.y, dashes, color=style.colour, linewidth=style.size * 0.75, alpha=style.opacity, zorder=3
    )[0]
