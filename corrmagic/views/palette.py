"""One look for both renderers: Okabe–Ito hues that read on light and dark, each with its own shape."""

from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.views.plot import Area, Density, Heatmap, Mark, Points

BLUE, ORANGE, GREEN, VERMILION, GREY = "#2b83c6", "#e69f00", "#009e73", "#d55e00", "#8b9199"
_SERIES = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", VERMILION, "#9a8c2c", "#8172d8")
DARK_BLUE = "#1b6fb3"
COLOURS = (*_SERIES, GREY, DARK_BLUE)
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
SERIES_COUNT = len(_SERIES)
_SKY, _OLIVE = _SERIES[4], _SERIES[6]
WARM_TO_COOL = {  # for so many ordered levels
    3: (VERMILION, GREY, BLUE),
    4: (VERMILION, ORANGE, _SKY, BLUE),
    5: (VERMILION, ORANGE, GREY, _SKY, BLUE),
    6: (VERMILION, ORANGE, _OLIVE, GREEN, _SKY, BLUE),
    7: (VERMILION, ORANGE, _OLIVE, GREY, GREEN, _SKY, BLUE),
}
_LARGEST_BUBBLE = 700
GLYPHS = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "cross": "✚",
    "triangle-down": "▼",
}


@dataclass(frozen=True)
class Style:
    colour: str
    shape: str = "circle"
    size: float = 1.0  # a point's area against the usual, or a line's width in pixels
    opacity: float = 1.0
    hollow: bool = False
    dashed: bool = False


STYLES = {
    "point": Style(BLUE, opacity=0.8),
    "flagged": Style(VERMILION, "diamond", 1.2),
    "excluded": Style(GREY, size=1.2, hollow=True),
    "predicted": Style(GREEN, "square", 1.6),
    "extrapolated": Style(VERMILION, "square", 1.8, hollow=True),
    "mean": Style(BLUE, "diamond", 1.7),
    "estimate": Style(DARK_BLUE, size=1.4),
    "summary": Style(ORANGE, "diamond", 2.2),
    "up": Style(GREEN, "triangle-up"),
    "down": Style(VERMILION, "triangle-down"),
    "same": Style(GREY),
    "entered": Style(BLUE, "cross"),
    "left": Style(ORANGE, "square", 0.8),
    "fit": Style(DARK_BLUE, size=2),
    "faint": Style(GREY, size=1.2, opacity=0.6),
    "series": Style(BLUE, size=1.4),
    "alternative": Style(VERMILION, size=1.6, dashed=True),
    "guide": Style(GREY, size=1.2, dashed=True),
    "extension": Style(BLUE, size=1.6, dashed=True),
    "interval": Style(GREEN, size=2.2),
    "total": Style(GREY, size=1.2, opacity=0.7),
    "regression": Style(GREEN, size=2),
    "residual": Style(ORANGE, size=2),
    "band": Style(BLUE, opacity=0.15),
    "histogram": Style(BLUE, opacity=0.28),
    "bar": Style(BLUE, opacity=0.6),
    "margin": Style(GREY, opacity=0.14),
    "surplus": Style(GREEN, opacity=0.16),
    "large surplus": Style(GREEN, opacity=0.4),
    "deficit": Style(VERMILION, opacity=0.13),
    "large deficit": Style(VERMILION, opacity=0.33),
    "as expected": Style(GREY, opacity=0.1),
}


def style_of(mark: Mark, crowd: int = 0) -> Style:
    """A point's size becomes its area in square pixels, smaller and fainter in a crowd."""
    style = STYLES[mark.role]
    if mark.series is not None:
        named = mark.series < SERIES_COUNT
        style = replace(style, colour=_SERIES[mark.series] if named else GREY, shape=_SHAPES[mark.series % 6])
    if isinstance(mark, Area) and mark.colour:
        return replace(style, colour=mark.colour)
    if not isinstance(mark, Points):
        return style
    if mark.sizes is not None:
        return replace(style, size=_LARGEST_BUBBLE, opacity=0.6)
    area, fade = (44, 1.0) if crowd <= 150 else (26, 0.85) if crowd <= 600 else (13, 0.7)
    if mark.role in ("point", "same"):
        return replace(style, size=style.size * area, opacity=style.opacity * fade)
    return replace(style, size=style.size * max(area, 30))


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def density_pixels(density: Density) -> Array:
    """Give RGBA with the highest y first. The shade is in the alpha, so it suits either theme."""
    pixels = np.empty((*density.shade.shape, 4), np.uint8)
    pixels[..., :3] = rgb(BLUE)
    pixels[..., 3] = density.shade[::-1] * 255
    return pixels


def heat_pixels(heat: Heatmap) -> Array:
    """Give a pixel for each cell. The diagonal and a grid's plots stay clear, and η and V are green."""
    shades = heat.values if heat.shades is None else heat.shades
    pixels = _heat(np.triu(shades, 1) if heat.is_grid else shades * (1 - np.eye(len(shades))))
    if heat.symbols is not None:
        pixels[np.isin(heat.symbols, ("η", "V")), :3] = rgb(GREEN)
    return pixels


def heat_key(heat: Heatmap) -> Array:
    """Give the colour key as one row, from its lowest value to 1."""
    return _heat(np.linspace(heat.lowest, 1, 41)[None, :])


def _heat(values: Floats) -> Array:
    """Give RGBA that is blue for positive, vermilion for negative, clear at zero."""
    pixels = np.empty((*values.shape, 4), np.uint8)
    pixels[..., :3] = np.where((values < 0)[..., None], rgb(VERMILION), rgb(BLUE))
    pixels[..., 3] = np.abs(np.nan_to_num(values)) * 210
    return pixels
