"""A matrix of coefficients on matplotlib axes."""

import math

import numpy as np
from matplotlib.axes import Axes

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.views.palette import heat_key, heat_pixels
from corrmagic.views.picture.fonts import INK, QUIET, lettering
from corrmagic.views.plot import Heatmap
from corrmagic.views.text import printable

MOST_NAMES = 60  # on an axis


def axis_names(heat: Heatmap) -> list[str]:
    return shorten_apart(map(printable, heat.names), 22)


def draw_heatmap(axes: Axes, heat: Heatmap, inches: float) -> None:
    k = len(heat.names)
    axes.imshow(heat_pixels(heat.values), interpolation="nearest", origin="upper")
    places = range(0, k, math.ceil(k / MOST_NAMES))
    names = axis_names(heat)
    labels = [names[place] for place in places]
    font = lettering("".join(labels), min(8, max(inches / len(places) * 66, 4)), QUIET)
    axes.set_xticks(places, labels, rotation=45 if k <= 20 else 90, ha="right", rotation_mode="anchor", **font)
    axes.set_yticks(places, labels, **font)
    axes.tick_params(length=0)
    axes.grid(False)
    axes.set_frame_on(False)
    axes.set_title(heat.title, loc="left", y=1.0, **lettering("", 9))
    _draw_key(axes, inches)
    cell = inches / k
    if cell > 0.3:
        for (i, j), value in np.ndenumerate(heat.values):
            if i != j:
                text = "–" if np.isnan(value) else wording.fixed(float(value), 2)
                axes.text(j, i, text, ha="center", va="center", **lettering("", min(9, cell * 20)))
    rows, columns = np.nonzero(heat.marked)
    axes.scatter(columns + 0.33, rows - 0.33, s=min(16, (cell * 30) ** 2), marker="^", color=INK, linewidths=0)


def _draw_key(axes: Axes, inches: float) -> None:
    """Above the square, at its right."""
    key = axes.inset_axes((0.66, 1 + 0.07 / inches, 0.27, 0.09 / inches))
    key.imshow(heat_key(), aspect="auto")
    key.set_axis_off()
    for x, text, side in ((-0.03, "−1", "right"), (1.03, "+1", "left")):
        key.text(x, 0.4, text, transform=key.transAxes, ha=side, va="center", **lettering("", 7.5, QUIET))
