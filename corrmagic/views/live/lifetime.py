"""Finding the widgets inside a widget. Closing one closes only its own model, and a dashboard has dozens."""

from collections.abc import Iterator
from typing import Any

from ipywidgets import Widget


def _inside(value: Any) -> Iterator[Any]:
    if isinstance(value, Widget):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, Widget):
                yield item


def on_stage(widget: Any) -> Iterator[Any]:
    """The widget, and all that it lays out."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from on_stage(child)


def close_all(*roots: Any) -> None:
    waiting, found = list(roots), {}
    while waiting:
        widget = waiting.pop()
        if id(widget) not in found:
            found[id(widget)] = widget
            waiting += [part for key in widget.keys for part in _inside(getattr(widget, key))]
            waiting += getattr(widget, "owned_widgets", ())
    for widget in found.values():
        Widget.close(widget)
