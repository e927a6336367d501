"""The picture that a notebook shows and saves."""

import io
from functools import cache

import numpy as np
from PIL import Image

from corrmagic.views.palette import BLUE, COLOURS, GREEN, VERMILION, rgb
from corrmagic.views.picture.fonts import INK
from corrmagic.views.picture.page import draw
from corrmagic.views.picture.pixels import PixelSheet
from corrmagic.views.picture.surface import DPI
from corrmagic.views.report import Report

_CSS_PIXELS_AN_INCH = 96
_MOST_BYTES = 130_000
_PAPER_AS_MATCHED = 252  # Pillow matches colours by their upper six bits


def png(report: Report, *, narrow: bool = False) -> tuple[bytes, int]:
    """Give the file, and its width on screen. A palette keeps it small."""
    image = _stacked(
        [draw(section, PixelSheet, with_findings=False, narrow=narrow).image() for section in report.sections]
    )
    screen_width = round(image.width / DPI * _CSS_PIXELS_AN_INCH)
    while True:
        packed = io.BytesIO()
        _with_palette(image).save(packed, "png", compress_level=3)
        if packed.tell() <= _MOST_BYTES:
            return packed.getvalue(), screen_width
        image = image.resize((image.width * 3 // 4, image.height * 3 // 4))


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


@cache
def _tints() -> Image.Image:
    """Give a palette of our colours, each from faint to full. Finding a picture's own takes ten times as long."""
    paper = np.full(3, _PAPER_AS_MATCHED)
    steps = dict.fromkeys(COLOURS, 13) | {INK: 24, BLUE: 44, VERMILION: 36, GREEN: 34}  # those three shade heat maps
    ramps = [np.linspace(rgb(colour), paper, count, endpoint=False) for colour, count in steps.items()]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([paper, *ramps]).round().astype(np.uint8).tobytes())
    return palette


def _with_palette(image: Image.Image) -> Image.Image:
    reduced = image.quantize(palette=_tints(), dither=Image.Dither.NONE)
    reduced.putpalette([255, 255, 255, *(reduced.getpalette() or [])[3:]])
    return reduced
