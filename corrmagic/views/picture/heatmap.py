"""A matrix of coefficients on matplotlib axes."""

import math

import numpy as np
from matplotlib.axes import Axes

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.views.palette import heat_pixels
from corrmagic.views.picture.fonts import INK, QUIET, lettering
from corrmagic.views.plot import Heatmap
from corrmagic.views.text import printable


def axis_names(heat: Heatmap) -> list[str]:
    return shorten_apart(map(printable, heat.names), 22)


def draw_heatmap(axes: Axes, heat: Heatmap, inches: float) -> None:
    k = len(heat.names)
    axes.imshow(heat_pixels(heat.values), interpolation="nearest", origin="upper")
    places = range(0, k, math.ceil(k / (inches * 8)))
    names = axis_names(heat)
    labels = [names[place] for place in places]
    font = lettering("".join(labels), 8 if k <= 20 else 6.5, QUIET)
    axes.set_xticks(places, labels, rotation=45 if k <= 20 else 90, ha="right", rotation_mode="anchor", **font)
    axes.set_yticks(places, labels, **font)
    axes.tick_params(length=0)
    axes.grid(False)
    axes.set_frame_on(False)
    axes.set_title(heat.title, loc="left", y=1.0, **lettering("", 9))
    cell = inches / k
    if cell > 0.3:
        for (i, j), value in np.ndenumerate(heat.values):
            if i != j:
                text = "–" if np.isnan(value) else wording.fixed(float(value), 2)
                axes.text(j, i, text, ha="center", va="center", **lettering("", min(9, cell * 20)))
    rows, columns = np.nonzero(heat.marked)
    axes.scatter(columns + 0.33, rows - 0.33, s=min(16, (cell * 30) ** 2), marker="^", color=INK, linewidths=0)
