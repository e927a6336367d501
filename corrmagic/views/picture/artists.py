"""A picture as matplotlib's own axes and artists, which a user can go on editing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import ScaledTranslation

from corrmagic.core.arrays import Array
from corrmagic.views.palette import Style
from corrmagic.views.picture import surface
from corrmagic.views.picture.fonts import FAINT, Font
from corrmagic.views.picture.surface import Align, Box, Panel, Side, Span
from corrmagic.views.plot import Area, Mark, Points, Ticks

_MOST_VECTOR_POINTS = 10_000  # more would make an SVG of megabytes
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}


def _lettering(text: str, font: Font) -> dict[str, Any]:
    families = list(font.families(text))
    return {"fontsize": font.size, "color": font.colour, "fontfamily": families, "fontweight": font.weight, **AS_TYPED}


@dataclass
class AxesPanel(Panel):
    axes: Axes

    def __post_init__(self) -> None:
        self.axes.set_xlim(*self.x)
        self.axes.set_ylim(*self.y)

    def _axis(self, side: Side) -> Any:
        return self.axes.xaxis if side == "x" else self.axes.yaxis

    def ticks(self, side: Side, ticks: Ticks, font: Font, *, grid: bool, rotation: float = 0) -> None:
        axis = self._axis(side)
        axis.set_tick_params(length=0, pad=surface.TICK_GAP)
        axis.grid(**({"color": FAINT, "linewidth": surface.GRID_WIDTH} if grid else {"visible": False}))
        labels = [text for _, text in ticks]
        turned = {"rotation": rotation, "ha": "right", "rotation_mode": "anchor"} if rotation else {}
        axis.set_ticks([index for index, _ in ticks], labels, **turned, **_lettering("".join(labels), font))
        self.axes.set_axisbelow(True)

    def axis_label(self, side: Side, text: str, font: Font, inches_out: float) -> None:
        axis = self._axis(side)
        axis.set_label_text(text, **_lettering(text, font))
        middle, shift = ((0.5, 0), (0, -inches_out)) if side == "x" else ((0, 0.5), (-inches_out, 0))
        moved = ScaledTranslation(shift[0], shift[1], self.axes.figure.dpi_scale_trans)
        axis.set_label_coords(*middle, self.axes.transAxes + moved)

    def title(self, text: str, font: Font) -> None:
        self.axes.set_title(text, loc="left", y=1.0, **_lettering(text, font))

    def text(self, x: float, y: float, text: str, font: Font, align: Align) -> None:
        self.axes.text(x, y, text, ha=align, va="center", **_lettering(text, font))

    def image(self, pixels: Array, x: Span, y: Span, *, clip: bool = True) -> None:
        placing: dict[str, Any] = {"extent": (*x, *y), "aspect": "auto", "origin": "upper", "zorder": 1}
        self.axes.imshow(pixels, interpolation="nearest", clip_on=clip, **placing)

    def mark(self, mark: Mark, style: Style, shrink: float = 1, *, clip: bool = True) -> Any:
        common: dict[str, Any] = {"alpha": style.opacity, "zorder": surface.layer_of(mark), "clip_on": clip}
        if isinstance(mark, Area):
            return self.axes.fill(mark.x, mark.y, color=style.colour, linewidth=0, **common)[0]
        if isinstance(mark, Points):
            return self.axes.scatter(
                mark.x,
                mark.y,
                s=surface.point_area(style, shrink) * (1 if mark.sizes is None else mark.sizes),
                marker=surface.MARKERS[style.shape],
                facecolors="none" if style.hollow else style.colour,
                edgecolors=style.colour,
                rasterized=len(mark.x) > _MOST_VECTOR_POINTS,
                linewidths=1.0 if style.hollow else 0,
                **common,
            )
        dashes = "--" if style.dashed else "-"
        width = surface.line_width(style)
        return self.axes.plot(mark.x, mark.y, dashes, color=style.colour, linewidth=width, **common)[0]


class FigureSheet:
    def __init__(self, width: float, height: float) -> None:
        self._width = width
        self._height = height
        self.figure = Figure((width, height), dpi=surface.DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        FigureCanvasAgg(self.figure)

    def _share(self, x: float, y: float) -> tuple[float, float]:
        """Give a place as shares of the figure, from its lower left corner."""
        return x / self._width, 1 - y / self._height

    def write(self, x: float, baseline: float, text: str, font: Font) -> None:
        self.figure.text(*self._share(x, baseline), text, **_lettering(text, font))

    def panel(self, box: Box, x: Span, y: Span) -> Panel:
        left, top, width, height = box
        index = (*self._share(left, top + height), width / self._width, height / self._height)
        return AxesPanel(box, x, y, self.figure.add_axes(index, frame_on=False, xticks=[], yticks=[]))

    def legend(self, x: float, top: float, keys: list[tuple[Any, str]], columns: int, font: Font) -> None:
        lettering = _lettering("".join(label for _, label in keys), font)
        legend = self.figure.legend(
            [artist for artist, _ in keys],
            [" "] * len(keys),  # matplotlib would skip a label that starts with an underscore
            loc="upper left",
            bbox_to_anchor=self._share(x, top),
            ncols=columns,
            frameon=False,
            borderpad=0,
            borderaxespad=0.1,
            handletextpad=0.4,
            columnspacing=1.4,
            prop=FontProperties(family=lettering["fontfamily"], size=font.size),
        )
        for handle in legend.legend_handles:
            if isinstance(handle, PathCollection):
                handle.set_sizes(np.minimum(handle.get_sizes(), surface.LARGEST_KEY))
        for text, (_, label) in zip(legend.get_texts(), keys):
            text.set(text=label, **lettering)
