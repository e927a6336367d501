"""Our own small widgets, each a plain ES module in js/src, and shorthands for stock ones."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from anywidget import AnyWidget
from PIL import Image

from corrmagic.core.arrays import Array
from corrmagic.views.assets import asset
from corrmagic.views.palette import heat_pixels
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Grid
from corrmagic.views.text import printable


def _synced(trait: Any) -> Any:
    return trait.tag(sync=True)


class Messenger(AnyWidget):
    def on(self, event: str, handle: Callable[[Any], None]) -> None:
        """Calls `handle` with the value of each {event: value} that the module sends."""
        self.on_msg(lambda _, content, __: handle(content[event]) if event in content else None)


class Heading(Messenger):
    """The title and the findings. It also brings the dashboard's styles."""

    _esm = asset("heading.js")
    _css = asset("report.css") + asset("dashboard.css")
    title = _synced(traitlets.Unicode())
    findings = _synced(traitlets.List())
    checked = _synced(traitlets.Unicode())


class Clipboard(AnyWidget):
    """A button for each [label, text]."""

    _esm = asset("clipboard.js")
    entries = _synced(traitlets.List())


class SlopeChart(AnyWidget):
    _esm = asset("slopes.js")
    chart = _synced(traitlets.Dict())
    lit = _synced(traitlets.Int(-1))


class ClickableTable(Messenger):
    """Sends {pick: id}."""

    _esm = asset("table.js")
    content = _synced(traitlets.Dict())
    chosen = _synced(traitlets.Int(-1))

    def show(self, grid: Grid, ids: Iterable[int], footer: str = "") -> None:
        rows = [[printable(cell) for cell in row] for row in grid.rows]
        self.content = {
            "header": list(grid.header),
            "rows": rows,
            "align": grid.align,
            "ids": list(ids),
            "footer": footer,
        }


class HeatmapChart(Messenger):
    """Sends {pick: [column, row]}."""

    _esm = asset("heatmap.js")
    chart = _synced(traitlets.Dict())
    chosen = _synced(traitlets.List())

    def show(self, heat: Heatmap) -> None:
        counts = heat.counts.ravel()
        self.chart = {
            "names": [printable(name) for name in heat.names],
            "image": "data:image/png;base64," + base64.b64encode(packed(heat_pixels(heat.values))).decode(),
            "hundredths": [round(v * 100) if v == v else None for v in heat.values.ravel().tolist()],
            "marked": np.flatnonzero(heat.marked).tolist(),
            "counts": (counts[:1] if (counts == counts[0]).all() else counts).tolist(),
            "countName": heat.count_name,
        }


def packed(pixels: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=3)
    return file.getvalue()


def text_panel(**traits: Any) -> Any:
    return widgets.HTML(_dom_classes=["corrmagic-numbers"], **traits)


def box(css_class: str, *children: Any, **traits: Any) -> Any:
    return widgets.Box(children, _dom_classes=[f"corrmagic-{name}" for name in css_class.split()], **traits)


def on_change(control: Any, handle: Callable[[Any], None]) -> Any:
    control.observe(lambda change: handle(change["new"]), "value")
    return control


def tabs(options: Sequence[Any], handle: Callable[[Any], None]) -> Any:
    control = widgets.ToggleButtons(options=options, _dom_classes=["corrmagic-tabs"])
    control.layout.display = "none" if len(options) == 1 else None
    return on_change(control, handle)


def button(label: str, handle: Callable[[], None], **traits: Any) -> Any:
    control = widgets.Button(description=label, **traits)
    control.on_click(lambda _: handle())
    return control
