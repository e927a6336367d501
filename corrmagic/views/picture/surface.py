"""What a picture is drawn on. There are two: a matplotlib Figure for users, and bare pixels for the notebook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from corrmagic.core.arrays import Array
from corrmagic.views.palette import Style
from corrmagic.views.picture.fonts import Font
from corrmagic.views.plot import Mark, Ticks

DPI = 144
POINTS_AN_INCH = 72
TICK_GAP = 4  # in points, between an axis and its labels
GRID_WIDTH = 0.7
LEGEND_ROW = 0.21  # in inches
LARGEST_KEY = 36  # a legend shows no bubble at its size
MARKERS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "cross": "P",
    "triangle-down": "v",
}

Box = tuple[float, float, float, float]  # left, top, width and height, in inches
Span = tuple[float, float]  # the values at the left and right edges, or at the lower and upper ones
Side = Literal["x", "y"]
Align = Literal["left", "center", "right"]


def point_area(style: Style, shrink: float) -> float:
    """Give a point's area in square points. A style has it in square pixels."""
    return style.size * 0.62 * shrink


def line_width(style: Style) -> float:
    """Give a line's width in points."""
    return style.size * 0.75


def layer_of(mark: Mark) -> float:
    """Give a mark's layer. Higher ones are drawn on top."""
    return 4 if mark.role == "summary" else {"Area": 1.5, "Points": 2, "Line": 3}[type(mark).__name__]


@dataclass
class Panel(ABC):
    """A rectangle of the page, with the coordinates of what it shows."""

    box: Box
    x: Span
    y: Span

    @property
    def width(self) -> float:
        return self.box[2]

    @property
    def height(self) -> float:
        return self.box[3]

    def beyond(self, side: Side, inches: Any) -> Any:
        """Give the coordinate that lies so far past the right edge, or above the upper one."""
        (start, end), length = (self.x, self.width) if side == "x" else (self.y, self.height)
        return end + (end - start) * inches / length

    @abstractmethod
    def ticks(self, side: Side, ticks: Ticks, font: Font, *, grid: bool, rotation: float = 0) -> None: ...

    @abstractmethod
    def axis_label(self, side: Side, text: str, font: Font, inches_out: float) -> None: ...

    @abstractmethod
    def title(self, text: str, font: Font) -> None: ...

    @abstractmethod
    def text(self, x: float, y: float, text: str, font: Font, align: Align) -> None:
        """Write text that is centred on y."""

    @abstractmethod
    def image(self, pixels: Array, x: Span, y: Span, *, clip: bool = True) -> None:
        """Draw RGBA pixels, with the upper row first."""

    @abstractmethod
    def mark(self, mark: Mark, style: Style, shrink: float = 1, *, clip: bool = True) -> Any:
        """Draw a mark, and return what the sheet needs to show it in a legend."""


class Sheet(Protocol):
    """Places are in inches from the upper left corner."""

    def write(self, x: float, baseline: float, text: str, font: Font) -> None: ...

    def panel(self, box: Box, x: Span, y: Span) -> Panel: ...

    def legend(self, x: float, top: float, keys: list[tuple[Any, str]], columns: int, font: Font) -> None: ...
