"""Our own small widgets, each a plain ES module in js/src, and shorthands for stock ones."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget
from PIL import Image

from corrmagic.core.arrays import Array
from corrmagic.names import shorten_apart
from corrmagic.views import html
from corrmagic.views.assets import asset
from corrmagic.views.palette import STYLES
from corrmagic.views.plot import Slopes
from corrmagic.views.report import Block, TableBlock
from corrmagic.views.text import printable

PART = "corrmagic-part"  # the class of all that must have drawn before a dashboard replaces its static copy
_SLOPE_LABEL_WIDTHS = (200, 56, 40, 30, 24, 19, 15, 11)


class Store(widgets.Widget):
    """A part's state and messages.

    An anywidget whose module takes over two seconds to load, as on a busy machine, still draws, but never
    hears from the kernel again. So all that changes travels in this plain model, which the module looks up.
    """

    content = traitlets.Dict().tag(sync=True)
    chosen = traitlets.Any().tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)


class Part(AnyWidget):
    store = traitlets.Instance(Store).tag(sync=True, **widgets.widget_serialization)

    def __init__(self, *classes: str, **traits: Any) -> None:
        super().__init__(store=Store(), _dom_classes=[PART, *classes], **traits)

    def on(self, event: str, handle: Callable[[Any], None]) -> None:
        """Call `handle` with the value of each {event: value} that the module sends."""
        self.store.on_msg(lambda _, content, __: handle(content[event]) if event in content else None)


class Heading(Part):
    """The title, the findings and any progress. It also brings the dashboard's styles."""

    _esm = asset("heading.js")
    _css = asset("report.css") + asset("dashboard.css")


class Clipboard(Part):
    _esm = asset("clipboard.js")

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self._texts: Mapping[str, str | Callable[[], str]] = {}
        self.on("ask", lambda _: self.store.send({"entries": self.entries}))

    @property
    def entries(self) -> list[tuple[str, str]]:
        return [(label, text() if callable(text) else text) for label, text in self._texts.items()]

    def show(self, texts: Mapping[str, str | Callable[[], str]]) -> None:
        """Show a button for each label, which copies its text. A costly text is written only when it is asked for."""
        self._texts = texts
        self.store.content = {"entries": [(label, "" if callable(text) else text) for label, text in texts.items()]}


class SlopeChart(Part):
    _esm = asset("slopes.js")

    def show(self, slopes: Slopes) -> None:
        # Only the page knows how much room there is, so it gets the labels in several lengths.
        labels = [printable(item.label) for item in slopes.items]
        lengths = (tuple(shorten_apart(labels, width)) for width in _SLOPE_LABEL_WIDTHS)
        self.store.content = asdict(slopes) | {
            "labels": list(dict.fromkeys(lengths)),
            "colours": {item.role: STYLES[item.role].colour for item in slopes.items},
        }


class ClickableTable(Part):
    """The table sends {pick: key}, and with `browsing` also {sort: header} and {turn: pages}."""

    _esm = asset("table.js")

    def show(self, table: TableBlock, footer: str = "", browsing: dict[str, Any] | None = None) -> None:
        self.store.content = {
            "header": table.headers,
            "rows": [[printable(cell) for cell in row] for row in table.rows],
            "styles": [column.style for column in table.columns],
            "keys": list(table.keys),
            "footer": footer,
            "browsing": browsing,
        }


class BackButton(Part):
    """The button sends {back: true}. It brings itself into view, and so whatever was opened under it."""

    _esm = asset("back.js")


class BlocksPanel(widgets.HTML):
    """The panel shows blocks of a report."""

    def __init__(self, css_class: str = "numbers", **traits: Any) -> None:
        super().__init__(_dom_classes=[PART, f"corrmagic-{css_class}"], **traits)

    def show(self, blocks: Sequence[Block]) -> None:
        self.value = html.blocks(blocks, live=True)


def packed(pixels: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=3)
    return file.getvalue()


def box(css_class: str, *children: Any, **traits: Any) -> Any:
    return widgets.Box(children, _dom_classes=[f"corrmagic-{name}" for name in css_class.split()], **traits)


def tabs(options: Sequence[Any] = ()) -> Any:
    return widgets.ToggleButtons(options=options, _dom_classes=["corrmagic-tabs"])


def named_options(names: Sequence[str], values: Sequence[Any]) -> tuple[tuple[str, Any], ...]:
    """Make the options of tabs or of a drop-down list."""
    return tuple(zip(shorten_apart(map(printable, names), 36), values))


def button(label: str, handle: Callable[[], None], **traits: Any) -> Any:
    control = widgets.Button(description=label, **traits)
    control.on_click(lambda _: handle())
    return control


def more_button(toggled: Callable[[], None], **traits: Any) -> Any:
    """It unfolds the controls that are rarely used, which are built only then."""
    more = widgets.ToggleButton(description="More", **traits)
    more.observe(lambda _: toggled(), "value")
    return more
