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


@dataclass(frozen=True)
class Lettering:
    x: float  # where its baseline starts, in pixels from the upper left corner
    y: float
    text: str
    font: Font
    angle: float

    def paint(self, image: Image.Image) -> None:
        if not self.angle:
            self._set(ImageDraw.Draw(image), self.x, self.y, self.font.colour)
            return
        room = math.ceil(self.font.size * DPI / POINTS_AN_INCH)  # on each side of the baseline
        width = math.ceil(width_in_pixels(self.text, self.font))
        level = Image.new("L", (width, 2 * room))
        self._set(ImageDraw.Draw(level), 0, room, "white")
        turned = level.rotate(self.angle, Image.Resampling.BICUBIC, expand=True)
        middle_x = self.x + width / 2 * math.cos(math.radians(self.angle))
        middle_y = self.y - width / 2 * math.sin(math.radians(self.angle))
        image.paste(self.font.colour, (round(middle_x - turned.width / 2), round(middle_y - turned.height / 2)), turned)

    def _set(self, pen: ImageDraw.ImageDraw, x: float, y: float, colour: str) -> None:
        for run, face in _runs(self.text, self.font):
            pen.text((round(x), round(y)), run, colour, face, "ls")
            x += width_in_pixels(run, self.font) if run != self.text else 0
