"""The widget of a heat map, or of a grid of small plots."""

import base64
import math
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array
from corrmagic.names import shorten_apart
from corrmagic.views.assets import asset
from corrmagic.views.live.parts import Part, packed
from corrmagic.views.palette import heat_key, heat_pixels, style_of
from corrmagic.views.plot import Heatmap, Points, SmallPlots
from corrmagic.views.text import printable

_LETTER = 6.3  # in pixels
_MISSING = 255  # as the byte of a place
_POPUP = 170  # the side of the plot that shows under the pointer, in pixels


class HeatmapChart(Part):
    """It sends {pick: [column, row]}, by their places in the result."""

    _esm = asset("heatmap.js")
    _css = asset("heatmap.css")

    def show(self, heat: Heatmap) -> None:
        size = len(heat.names)
        counts = heat.counts.ravel()
        if heat.is_grid:  # its cells are wider than tall, for the names' sake, and so that eight rows fit a laptop
            side = min(max(200 + 34 * size, 300), 700)
            tall = min(side, max(330, 40 * size))
        else:
            side = tall = max(300, min(18 * size, 480), 12 * size)
        diagonal, labels = heat.lettered(side / _LETTER) if heat.is_grid else ([], shorten_apart(heat.names, 22))
        self.store.content = {
            "title": heat.title,
            "side": side,
            "tall": tall,
            "names": list(map(printable, heat.names)),
            "keys": list(heat.keys or range(size)),
            "labels": list(map(printable, labels)),
            "diagonal": [list(map(printable, lines)) for lines in diagonal],
            "image": _as_url(heat_pixels(heat)),
            "key": _as_url(heat_key(heat)),
            "lowest": wording.number(heat.lowest),
            "symbols": "" if heat.symbols is None else "".join(heat.symbols.ravel()),
            "hundredths": [round(v * 100) if v == v else None for v in heat.values.ravel().tolist()],
            "marked": np.flatnonzero(heat.marked).tolist(),
            "counts": (counts[:1] if (counts == counts[0]).all() else counts).tolist(),
            "countName": heat.count_name,
            "plots": heat.plots and _plots(heat.plots, math.sqrt(side * tall) / size if heat.is_grid else _POPUP),
        }


def _plots(plots: SmallPlots, cell: float) -> dict[str, Any]:
    places = np.nan_to_num(np.round(plots.places * (_MISSING - 1)), nan=_MISSING)
    series = np.zeros(places.shape[1]) if plots.series is None else plots.series
    marks = (Points("point", places[0], places[0], series=index) for index in range(len(plots.labels) or 1))
    return {
        "bytes": base64.b64encode(np.vstack([places, series]).astype(np.uint8).tobytes()).decode(),
        "levels": list(plots.levels),
        "colours": [style_of(mark).colour for mark in marks],
        "labels": shorten_apart(map(printable, plots.labels), 30),
        "dot": plots.dot(cell),
        "note": plots.note,
    }


def _as_url(pixels: Array) -> str:
    return "data:image/png;base64," + base64.b64encode(packed(pixels)).decode()
