"""Laying a report out as one figure. Sizes are fixed in inches: automatic layout would double the time."""

import io
import warnings
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image

from corrmagic.names import shorten_apart, width_of
from corrmagic.views.picture.fonts import INK, QUIET, WARNING, lettering
from corrmagic.views.picture.heatmap import MOST_NAMES, axis_names, draw_heatmap
from corrmagic.views.picture.scatter import draw_plot, y_ticks_width
from corrmagic.views.picture.slopes import draw_slopes
from corrmagic.views.plot import Heatmap, Picture, Plot
from corrmagic.views.report import Report, marker
from corrmagic.views.text import printable, wrapped

_EDGE, _LINE, _TITLE_LINE = 0.12, 0.19, 0.22
_LEGEND_WIDTH = 44
_INCHES_A_NAME = 0.105
_CSS_PIXELS_AN_INCH = 96
_DPI = 144
_MOST_BYTES = 130_000
Box = tuple[float, float, float, float]  # left, top, width, height


def _arrange(report: Report) -> tuple[float, float, list[Box]]:
    """The width, the height, and a box for each picture."""
    pictures = report.pictures
    n = len(pictures)
    if report.leads_with_overview:
        names = len(pictures[0].names) if isinstance(pictures[0], Heatmap) else 0
        side = max(4.6, 1.7 + _INCHES_A_NAME * min(names, MOST_NAMES))
        small = [(side + 0.1 + i % 2 * 2.35, i // 2 * 2.3, 2.35, 2.3) for i in range(n - 1)]
        return side + 0.1 + 2.35 * min(n - 1, 2), side, [(0, 0, side + 0.1, side), *small]
    if n == 1:
        return 7.0, 4.1, [(0, 0, 7.0, 4.1)]
    aside = pictures[1]
    if isinstance(aside, Plot) and aside.is_aside:
        return 9.4, 4.1, [(0, 0, 6.3, 4.1), (6.3, 0, 3.1, min(0.9 + 0.3 * len(aside.y.ticks), 4.1))]
    if n == 2:
        return 8.8, 4.1, [(0, 0, 4.4, 4.1), (4.4, 0, 4.4, 4.1)]
    across = 2 if n == 4 else 3
    width = 8.8 / across
    return 8.8, -(-n // across) * 2.9, [(i % across * width, i // across * 2.9, width, 2.9) for i in range(n)]


def _inner(picture: Picture, box: Box) -> Box:
    """The box without the room for ticks and labels."""
    left, top, width, height = box
    before, above, below = _EDGE, 0.05, 0.35
    if isinstance(picture, Plot):
        before = 0.45 + y_ticks_width(picture)
        above, below = 0.27 if picture.title else 0.08, 0.5
    elif isinstance(picture, Heatmap):
        longest = max(map(width_of, axis_names(picture)))
        before, above, below = 0.25 + 0.068 * longest, 0.27, 0.2 + 0.055 * longest
    width, height = width - before - 0.18, height - above - below
    if isinstance(picture, Heatmap) or getattr(picture, "square", False):
        width = height = min(width, height)
    return left + before, top + above, width, height


def draw(report: Report, *, with_findings: bool = True) -> Figure:
    """In a notebook the findings stand under the picture as text, and are left out of it."""
    width, height, boxes = _arrange(report)
    room = int(width * 13.2)
    above = [(line, INK) for text in (report.caption, *report.key_numbers) for line in wrapped(text, room)]
    for finding in report.findings if with_findings else ():
        colour = WARNING if finding.level == "warning" else QUIET
        above += [(line, colour) for line in wrapped(f"{marker(finding)} {finding.message}", room)]
    above += [(line, QUIET) for line in wrapped(report.checked, room) if line and with_findings]
    plots = report.plots
    axis_labels = [axis.label for plot in plots for axis in (plot.x, plot.y)]
    title = wrapped(report.title, int(width * 9.5))
    title_height = _TITLE_LINE * len(title)
    below = [line for note in list(dict.fromkeys(p.note for p in plots if p.note))[:1] for line in wrapped(note, room)]
    keys = {mark.label for plot in plots for mark in plot.legend}
    across = max(1, min(len(keys), room // (8 + min(max(map(width_of, keys), default=0), _LEGEND_WIDTH))))
    top = _EDGE + title_height + 0.08 + _LINE * len(above)
    legend_height = -(-len(keys) // across) * 0.21
    total = top + height + legend_height + _LINE * len(below) + _EDGE / 2
    figure = Figure((width, total), dpi=_DPI, facecolor="white")
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)

    def write(y: float, text: str, size: float, colour: str, weight: str = "normal") -> None:
        figure.text(_EDGE / width, 1 - y / total, text, fontweight=weight, **lettering(text, size, colour))

    for place, line in enumerate(title):
        write(_EDGE + 0.14 + place * _TITLE_LINE, line, 11, INK, "bold")
    for place, (line, colour) in enumerate(above):
        write(_EDGE + title_height + 0.16 + place * _LINE, line, 9, colour)
    for place, line in enumerate(below):
        write(top + height + legend_height + 0.13 + place * _LINE, line, 8.5, QUIET)
    artists: dict[str, Any] = {}
    for picture, box in zip(report.pictures, boxes):
        x, y, w, h = _inner(picture, box)
        axes = figure.add_axes((x / width, 1 - (top + y + h) / total, w / width, h / total))
        if isinstance(picture, Plot):
            artists |= draw_plot(axes, picture, (w, h), axis_labels)
        elif isinstance(picture, Heatmap):
            draw_heatmap(axes, picture, w)
        else:
            draw_slopes(axes, picture, w)
    if artists:
        _legend(figure, artists, across, (_EDGE / width, 1 - (top + height) / total))
    return figure


def _legend(figure: Figure, artists: dict[str, Any], across: int, corner: tuple[float, float]) -> None:
    font = lettering("".join(artists), 8.5, QUIET)
    legend = figure.legend(
        list(artists.values()),
        [" "] * len(artists),  # matplotlib would skip a label that starts with an underscore
        loc="upper left",
        bbox_to_anchor=corner,
        ncols=across,
        frameon=False,
        borderpad=0,
        borderaxespad=0.1,
        handletextpad=0.4,
        columnspacing=1.4,
        prop=FontProperties(family=font["fontfamily"], size=8.5),
    )
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes(np.minimum(handle.get_sizes(), 36))  # not a bubble's size
    for text, label in zip(legend.get_texts(), shorten_apart(map(printable, artists), _LEGEND_WIDTH)):
        text.set(text=label, **font)


def png(report: Report) -> tuple[bytes, int]:
    """The picture for a notebook, and its width on screen. A palette keeps the saved file small."""
    image = _stacked([_pixels(section) for section in report.sections])
    screen_width = round(image.width / _DPI * _CSS_PIXELS_AN_INCH)
    while True:
        packed = io.BytesIO()
        _with_palette(image).save(packed, "png", compress_level=4)
        if packed.tell() <= _MOST_BYTES:
            return packed.getvalue(), screen_width
        image = image.resize((image.width * 3 // 4, image.height * 3 // 4))


def _pixels(report: Report) -> Image.Image:
    canvas = FigureCanvasAgg(draw(report, with_findings=False))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombuffer("RGBA", size, pixels).convert("RGB")


def _stacked(images: list[Image.Image]) -> Image.Image:
    if len(images) == 1:
        return images[0]
    size = max(image.width for image in images), sum(image.height for image in images)
    page = Image.new("RGB", size, "white")
    top = 0
    for image in images:
        page.paste(image, (0, top))
        top += image.height
    return page


def _with_palette(image: Image.Image) -> Image.Image:
    reduced = image.quantize(method=Image.Quantize.FASTOCTREE)
    colours = reduced.getpalette() or []
    paper = 3 * reduced.tobytes()[0]
    colours[paper : paper + 3] = [255] * 3  # averaging leaves the background slightly grey
    reduced.putpalette(colours)
    return reduced
