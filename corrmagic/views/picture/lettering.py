"""Text on a bitmap. Pillow sets a letter in a sixth of the time that matplotlib takes."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, get_font
from PIL import Image, ImageDraw, ImageFont

from corrmagic.views.picture.fonts import Font
from corrmagic.views.picture.surface import DPI, POINTS_AN_INCH


@cache
def _file(family: str, weight: str) -> Any:
    return findfont(FontProperties(family=[family], weight=weight))


@lru_cache(64)
def _face(family: str, font: Font) -> ImageFont.FreeTypeFont:
    file = _file(family, font.weight)
    return ImageFont.truetype(str(file), font.size * DPI / POINTS_AN_INCH, getattr(file, "face_index", 0))


def _runs(text: str, font: Font) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """Each letter is set in the first family that has it."""
    families = font.families(text)
    if len(families) == 1:
        return [(text, _face(families[0], font))]

    def family_of(letter: str) -> str:
        having = (family for family in families if get_font(_file(family, font.weight)).get_char_index(ord(letter)))
        return next(having, families[0])

    return [("".join(letters), _face(family, font)) for family, letters in groupby(text, family_of)]


@lru_cache(1000)
def width_in_pixels(text: str, font: Font) -> float:
    return sum(face.getlength(run) for run, face in _runs(text, font))


def _height_in_pixels(font: Font) -> int:
    return math.ceil(font.size * DPI / POINTS_AN_INCH)


@lru_cache(256)
def _stencil(text: str, font: Font, angle: float) -> Image.Image:
    """The middle of the text's baseline is at its centre. Ticks and a heat map's numbers recur."""
    margin = _height_in_pixels(font)
    stencil = Image.new("L", (round(width_in_pixels(text, font)) + 2 * margin, 2 * margin))
    pen = ImageDraw.Draw(stencil)
    start = float(margin)
    for run, face in _runs(text, font):
        pen.text((round(start), margin), run, "white", face, "ls")
        start += width_in_pixels(run, font)
    return stencil.rotate(angle, Image.Resampling.BICUBIC, expand=True) if angle else stencil


@dataclass(frozen=True)
class Lettering:
    x: float  # where its baseline starts, in pixels from the upper left corner
    y: float
    text: str
    font: Font
    angle: float

    def paint(self, image: Image.Image) -> None:
        stencil = _stencil(self.text, self.font, self.angle)
        half = width_in_pixels(self.text, self.font) / 2
        left = self.x + half * math.cos(math.radians(self.angle)) - stencil.width / 2
        top = self.y - half * math.sin(math.radians(self.angle)) - stencil.height / 2
        image.paste(self.font.colour, (round(left), round(top)), stencil)
