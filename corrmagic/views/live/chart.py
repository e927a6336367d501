"""A plot description as a bqplot figure, whose marks are updated in place."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import bqplot
import ipywidgets as widgets
import numpy as np

from corrmagic.names import shorten_apart, width_of
from corrmagic.views import html
from corrmagic.views.cloud import SMALLEST_BUBBLE
from corrmagic.views.live.lifetime import close_all
from corrmagic.views.live.overlay import Describe, Overlay, is_in_a_crowd
from corrmagic.views.live.parts import PART, packed
from corrmagic.views.palette import density_pixels, style_of
from corrmagic.views.plot import Area, Axis, Density, Mark, Plot, Points
from corrmagic.views.text import printable

_ROOM_FOR_BARS = 30  # in pixels, for a marginal histogram
_LABEL_WIDTHS = {"x": 56, "y": 46}


def _as_javascript_prints(value: float) -> str:
    """bqplot looks a tick's label up by the number's JavaScript spelling."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1)


def _update(widget: Any, state: dict[str, Any]) -> None:
    with widget.hold_sync():
        for name, value in state.items():
            setattr(widget, name, value)


class Chart(widgets.Box):
    def __init__(
        self,
        plot: Plot,
        describe: Describe | None = None,
        on_click: Callable[[int], None] | None = None,
        abilities: Callable[[Plot], dict[str, Any]] = lambda _: {},
    ) -> None:
        """`on_click` takes a point's id. `abilities` tells overlay.js whether the plot can be zoomed and lassoed."""
        self._abilities = abilities
        self._can_click = on_click is not None
        self._scales = {
            "x": bqplot.LinearScale(allow_padding=False),
            "y": bqplot.LinearScale(allow_padding=False),
        }
        self._axes: dict[str, Any] = {}
        self.plot = plot
        self._legend = widgets.HTML()
        self._marks: dict[tuple[Any, ...], Any] = {}
        self.overlay = Overlay(describe, layout=self._legend.layout)
        if on_click:
            self.overlay.on("click", on_click)
        self.owned_widgets: list[Any] = []
        self.figure = bqplot.Figure(
            _dom_classes=[PART],
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            padding_y=0,
            display_toolbar=False,
        )
        self._draw(plot)
        super().__init__([self.figure, self.overlay, self._legend], _dom_classes=["corrmagic-chart"])

    def draw(self, plot: Plot) -> None:
        if plot is not self.plot:
            self._draw(plot)

    def _draw(self, plot: Plot) -> None:
        before = self.plot
        self.plot = plot
        self._crowd = plot.crowd
        room = 14 + 7 * max((width_of(text) for _, text in plot.y.ticks), default=0)
        old_axes = dict(self._axes)
        x_label, _ = shorten_apart([plot.x.label, plot.y.label], _LABEL_WIDTHS["x"])
        _, y_label = shorten_apart([plot.x.label, plot.y.label], _LABEL_WIDTHS["y"])
        if not old_axes or plot.x != before.x:
            self._axes["x"] = self._axis("x", plot.x, label=printable(x_label), side="bottom", label_offset="36px")
        if not old_axes or plot.y != before.y:
            self._axes["y"] = self._axis("y", plot.y, label=printable(y_label), side="left", label_offset=f"{room}px")
        old, self._marks = self._marks, {}
        if plot.density:
            self._marks["density",] = self._density(old.pop(("density",), None), plot.density)
        for mark in plot.marks:
            key: tuple[Any, ...] = (
                type(mark),
                mark.role,
                mark.series,
                isinstance(mark, Points) and mark.sizes is not None,
            )
            while key in self._marks:  # groups past the palette's end share a series
                key = (*key, "again")
            if mark.role == "flagged" and not len(mark.x) and key not in old:  # most plots never need it
                continue
            shown = replace(mark, x=mark.x[:0], y=mark.y[:0]) if is_in_a_crowd(mark, plot) else mark
            self._marks[key] = self._mark(old.pop(key, None), shown)
        margin = {"top": 8, "bottom": 44, "left": room + (20 if plot.y.label else 0), "right": 16}
        if plot.margins:
            margin |= {"top": _ROOM_FOR_BARS, "right": _ROOM_FOR_BARS}
        if plot.is_aside:
            self.figure.layout.height = f"{60 + 22 * len(plot.y.ticks)}px"
        self.figure.layout.min_height = f"{60 + 16 * plot.named_rows}px"
        aspect = {"min_aspect_ratio": 1.0, "max_aspect_ratio": 1.0} if plot.square else {}
        shape = aspect or {"min_aspect_ratio": 0.01, "max_aspect_ratio": 100.0}
        _update(
            self.figure,
            {"axes": list(self._axes.values()), "marks": list(self._marks.values()), "fig_margin": margin, **shape},
        )
        for name, axis in old_axes.items():
            if axis is not self._axes[name]:
                axis.close()
        self._legend.value = html.legend(plot)
        self.overlay.show(plot, {"canClick": self._can_click} | self._abilities(plot))
        for unused in old.values():
            if isinstance(unused, bqplot.Image):
                close_all(unused.image)
            unused.close()

    def _axis(self, name: str, axis: Axis, **traits: str) -> Any:
        """Make a new axis. On a changed one, a transition that bqplot began earlier would write stale labels."""
        _update(self._scales[name], {"min": float(axis.low), "max": float(axis.high), "reverse": axis.reverse})
        labels = {_as_javascript_prints(index): printable(text) for index, text in axis.ticks}
        indexes = np.array([index for index, _ in axis.ticks], dtype=float)
        if name == "y" and "orientation" in bqplot.Axis.class_trait_names():  # before 0.13, the side did not imply it
            traits["orientation"] = "vertical"
        return bqplot.Axis(scale=self._scales[name], tick_labels=labels, tick_values=indexes, **traits)

    @cached_property
    def _bubble_scale(self) -> Any:
        scale = bqplot.LinearScale(min=SMALLEST_BUBBLE, max=1.0)
        self.owned_widgets.append(scale)
        return scale

    def _density(self, existing: Any, density: Density) -> Any:
        image = widgets.Image(value=packed(density_pixels(density)))
        extent = {"x": np.array(density.x), "y": np.array(density.y)}
        if existing is None:
            return bqplot.Image(image=image, scales=self._scales, **extent)
        # The mark notices a new image widget, but not new bytes in the old one.
        previous = existing.image
        _update(existing, {"image": image, **extent})
        close_all(previous)
        return existing

    def _mark(self, existing: Any, mark: Mark) -> Any:
        style = style_of(mark, self._crowd)
        state: dict[str, Any] = {
            "x": mark.x.astype(float),
            "y": mark.y.astype(float),
            "colors": [style.colour],
        }
        if isinstance(mark, Points):
            state |= {"marker": style.shape, "default_size": round(style.size), "opacities": [style.opacity]}
            state |= {"fill": not style.hollow, "stroke_width": 1.6 if style.hollow else 0.0}
        elif isinstance(mark, Area):
            state |= {"fill": "inside", "fill_colors": [style.colour], "fill_opacities": [style.opacity]}
            state |= {"stroke_width": 0.0, "close_path": True}
        else:
            state |= {"stroke_width": style.size, "opacities": [style.opacity]}
            state |= {"line_style": "dashed" if style.dashed else "solid"}
        scales = self._scales
        if isinstance(mark, Points) and mark.sizes is not None:
            state["size"] = mark.sizes
            scales = scales | {"size": self._bubble_scale}
        if existing is not None:
            _update(existing, state)
            return existing
        kind = bqplot.Scatter if isinstance(mark, Points) else bqplot.Lines
        return kind(scales=scales, enable_hover=False, **state)
