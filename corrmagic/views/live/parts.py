"""Our own small widgets, each a plain ES module in js/src, and shorthands for stock ones."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget

from corrmagic.views.assets import asset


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


def box(css_class: str, *children: Any) -> Any:
    return widgets.Box(children, _dom_classes=[f"corrmagic-{name}" for name in css_class.split()])


def on_change(control: Any, handle: Callable[[Any], None]) -> Any:
    control.observe(lambda change: handle(change["new"]), "value")
    return control


def tabs(options: Sequence[Any], handle: Callable[[Any], None]) -> Any:
    return on_change(widgets.ToggleButtons(options=options, _dom_classes=["corrmagic-tabs"]), handle)


def button(label: str, handle: Callable[[], None]) -> Any:
    control = widgets.Button(description=label)
    control.on_click(lambda _: handle())
    return control
