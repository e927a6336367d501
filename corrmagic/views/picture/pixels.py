"""A picture drawn straight onto matplotlib's rasteriser. A Figure and its artists would take much longer."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from corrmagic.core.arrays import Array, Floats
from corrmagic.views.cloud import segments
from corrmagic.views.palette import Style
from corrmagic.views.picture import surface
from corrmagic.views.picture.fonts import FAINT, Font
from corrmagic.views.picture.lettering import Lettering, width_in_pixels
from corrmagic.views.picture.surface import DPI, Align, Box, Panel, Side, Span
from corrmagic.views.plot import Area, Line, Mark, Points, Ticks

_PIXELS_A_POINT = DPI / surface.POINTS_AN_INCH
_SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}
_CAPITAL_HEIGHT = 0.73  # of a font's size
_TITLE_GAP = 6  # in points
_DASHES = (3.7, 1.6)  # in line widths
_KEY_WIDTH = 0.24  # in inches
_KEY_GAPS = (0.05, 0.17)  # before and after its label
_MOST_SMOOTHED = 12_000  # points. The shades of more smooth edges would double the size of the file
_AS_IS = Affine2D()


def _text_height(font: Font) -> float:
    return font.size * _CAPITAL_HEIGHT * _PIXELS_A_POINT


class PixelSheet:
    """Its own methods take pixels from the lower left corner, as the rasteriser does."""

    def __init__(self, width: float, height: float) -> None:
        self._size = int(width * DPI), int(height * DPI)
        self._agg: Any = RendererAgg(*self._size, DPI)  # type: ignore[no-untyped-call]
        self._pixels = np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]
        self._pixels.fill(255)
        self._texts: list[Lettering] = []

    def image(self) -> Image.Image:
        image = Image.frombytes("RGB", self._size, self._pixels.data, "raw", "RGBX")
        for text in self._texts:
            text.paint(image)
        return image

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return x * DPI, self._size[1] - y * DPI

    def _pen(self, colour: str, opacity: float = 1, width: float = 0, clip: Bbox | None = None) -> Any:
        pen = self._agg.new_gc()
        pen.set_foreground(to_rgba(colour, opacity), isRGBA=True)
        pen.set_linewidth(width)
        pen.set_clip_rectangle(clip)
        return pen

    def letter(self, x: float, y: float, text: str, font: Font, align: Align, drop: float, angle: float = 0) -> None:
        """The baseline lies `drop` times the text's height under the place, in the text's own direction."""
        if not text.strip():
            return
        back = width_in_pixels(text, font) * _SHARE_BEFORE[align] if align != "left" else 0
        down = drop * _text_height(font)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        x += down * sin - back * cos
        y -= down * cos + back * sin
        self._texts.append(Lettering(x, self._size[1] - y, text, font, angle))

    def paste(self, pixels: Array, index: Bbox, clip: Bbox | None) -> None:
        """Only the part inside the clip is enlarged, as a zoom can make the whole of it huge."""
        # On a reversed axis, such as one of ranks, the place runs backwards.
        pixels = pixels[:: 1 if index.height > 0 else -1, :: 1 if index.width > 0 else -1]
        index = Bbox([index.min, index.max])
        seen = Bbox.intersection(index, clip) if clip else index
        if seen is None or min(seen.size) < 1:
            return
        rows, columns = pixels.shape[:2]
        across = (seen.intervalx - index.x0) / index.width * columns
        up = (seen.intervaly - index.y0) / index.height * rows
        source = (max(across[0], 0), max(up[0], 0), min(across[1], columns), min(up[1], rows))
        size = round(seen.width), round(seen.height)
        enlarged = Image.fromarray(pixels[::-1]).resize(size, Image.Resampling.NEAREST, source)
        self._agg.draw_image(self._pen("white", clip=clip), seen.x0, seen.y0, np.array(enlarged))

    def draw(self, mark: Mark, style: Style, shrink: float, clip: Bbox | None = None) -> None:
        """The mark's places are pixels."""
        path = Path(np.column_stack([mark.x, mark.y]))
        fill = to_rgba(style.colour, style.opacity)
        if isinstance(mark, Area):
            self._agg.draw_path(self._pen(style.colour, clip=clip), path, _AS_IS, fill)
        elif isinstance(mark, Points):
            self._draw_points(mark, style, shrink, clip)
        else:
            width = surface.line_width(style)
            pen = self._pen(style.colour, style.opacity, width, clip)
            if style.dashed:
                pen.set_dashes(0, [width * length for length in _DASHES])
            self._agg.draw_path(pen, path, _AS_IS)

    def _draw_points(self, points: Points, style: Style, shrink: float, clip: Bbox | None) -> None:
        marker = MarkerStyle(surface.MARKERS[style.shape])
        pen = self._pen(style.colour, style.opacity, 1.0 if style.hollow else 0, clip)
        pen.set_snap(False)
        pen.set_antialiased(len(points.x) <= _MOST_SMOOTHED)
        fill = None if style.hollow else to_rgba(style.colour, style.opacity)
        indexes = np.column_stack([points.x, points.y])
        shares = [(1.0, indexes)] if points.sizes is None else zip(points.sizes, indexes[:, None])
        for share, centres in shares:
            diameter = math.sqrt(surface.point_area(style, shrink) * share) * _PIXELS_A_POINT
            sized = Affine2D(marker.get_transform().get_matrix()).scale(diameter)
            self._agg.draw_markers(pen, marker.get_path(), sized, Path(centres), _AS_IS, fill)

    def write(self, x: float, baseline: float, text: str, font: Font) -> None:
        self.letter(*self._pixel(x, baseline), text, font, "left", 0)

    def panel(self, box: Box, x: Span, y: Span) -> Panel:
        left, top, width, height = box
        return _PixelPanel(
            box, x, y, self, Bbox.from_bounds(*self._pixel(left, top + height), width * DPI, height * DPI)
        )

    def legend(self, x: float, top: float, keys: list[tuple[Any, str]], columns: int, font: Font) -> None:
        rows = math.ceil(len(keys) / columns)
        for first in range(0, len(keys), rows):
            column = keys[first : first + rows]
            label_x = x + _KEY_WIDTH + _KEY_GAPS[0]
            for row, (key, label) in enumerate(column):
                middle = top + (row + 0.4) * surface.LEGEND_ROW
                self._draw_key(key, *self._pixel(x, middle))
                self.letter(*self._pixel(label_x, middle), label, font, "left", 0.5)
            x = label_x + max(width_in_pixels(label, font) for _, label in column) / DPI + _KEY_GAPS[1]

    def _draw_key(self, key: tuple[Mark, Style, float], left: float, middle: float) -> None:
        mark, style, shrink = key
        ends = left + np.array([0, _KEY_WIDTH * DPI])
        if isinstance(mark, Points):
            shrink = min(shrink, surface.LARGEST_KEY / surface.point_area(style, 1))
            self.draw(Points(mark.role, ends.mean(keepdims=True), np.array([middle])), style, shrink)
        elif isinstance(mark, Area):
            self.draw(Area(mark.role, ends.repeat(2), middle + np.array([-6, 6, 6, -6])), style, shrink)
        else:
            self.draw(Line(mark.role, ends, np.full(2, middle)), style, shrink)


@dataclass
class _PixelPanel(Panel):
    sheet: PixelSheet
    bounds: Bbox

    def _across(self, x: Any) -> Floats:
        pixels: Floats = self.bounds.x0 + (np.asarray(x) - self.x[0]) / (self.x[1] - self.x[0]) * self.bounds.width
        return pixels

    def _up(self, y: Any) -> Floats:
        pixels: Floats = self.bounds.y0 + (np.asarray(y) - self.y[0]) / (self.y[1] - self.y[0]) * self.bounds.height
        return pixels

    def ticks(self, side: Side, ticks: Ticks, font: Font, *, grid: bool, rotation: float = 0) -> None:
        gap = surface.TICK_GAP * _PIXELS_A_POINT
        indexes = (self._across if side == "x" else self._up)([index for index, _ in ticks])
        for index, (_, text) in zip(indexes.tolist(), ticks):
            if side == "y":
                self.sheet.letter(self.bounds.x0 - gap, index, text, font, "right", 0.5)
            elif rotation:
                self.sheet.letter(index, self.bounds.y0 - gap, text, font, "right", 0.5, rotation)
            else:
                self.sheet.letter(index, self.bounds.y0 - gap, text, font, "center", 1)
        if grid and len(indexes):
            ends = self.bounds.intervaly if side == "x" else self.bounds.intervalx
            strokes = segments(indexes, np.full(len(indexes), ends[0]), np.full(len(indexes), ends[1]))
            style = Style(FAINT, size=surface.GRID_WIDTH / surface.line_width(Style(FAINT)))
            self.sheet.draw(Line("grid", *(strokes if side == "x" else strokes[::-1])), style, 1)

    def axis_label(self, side: Side, text: str, font: Font, inches_out: float) -> None:
        bounds = self.bounds
        if side == "x":
            self.sheet.letter(bounds.x0 + bounds.width / 2, bounds.y0 - inches_out * DPI, text, font, "center", 1)
        else:
            self.sheet.letter(
                bounds.x0 - inches_out * DPI, bounds.y0 + bounds.height / 2, text, font, "center", -0.3, 90
            )

    def title(self, text: str, font: Font) -> None:
        self.sheet.letter(self.bounds.x0, self.bounds.y1 + _TITLE_GAP * _PIXELS_A_POINT, text, font, "left", 0)

    def text(self, x: float, y: float, text: str, font: Font, align: Align) -> None:
        self.sheet.letter(float(self._across(x)), float(self._up(y)), text, font, align, 0.5)

    def image(self, pixels: Array, x: Span, y: Span, *, clip: bool = True) -> None:
        index = Bbox(np.column_stack([self._across(x), self._up(y)]))
        self.sheet.paste(pixels, index, self.bounds if clip else None)

    def mark(self, mark: Mark, style: Style, shrink: float = 1, *, clip: bool = True) -> Any:
        placed = replace(mark, x=self._across(mark.x), y=self._up(mark.y))
        self.sheet.draw(placed, style, shrink, self.bounds if clip else None)
        return mark, style, shrink
