"""What to draw. Everything is already in axis coordinates: no renderer calculates."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats, Ints

if TYPE_CHECKING:
    from corrmagic.views.cloud import Cloud

Ticks = tuple[tuple[float, str], ...]
MOST_NAMES = 60  # on an axis


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: Ticks
    reverse: bool = False
    ticks_between: Callable[[float, float], Ticks] | None = field(default=None, compare=False)
    has_names: bool = False  # each tick names a level, so none should be left out

    @property
    def ends(self) -> tuple[float, float]:
        """The values at its left and right ends, or at its lower and upper ones."""
        return (self.high, self.low) if self.reverse else (self.low, self.high)

    def showing(self, low: float, high: float) -> "Axis":
        kept = tuple(tick for tick in self.ticks if low <= tick[0] <= high)
        return replace(self, low=low, high=high, ticks=self.ticks_between(low, high) if self.ticks_between else kept)

    def holding(self, indexes: list[Floats]) -> "Axis":
        """Widened, if need be, until all these places lie inside it."""
        low = min((float(part.min()) for part in indexes if len(part)), default=self.low)
        high = max((float(part.max()) for part in indexes if len(part)), default=self.high)
        margin = (self.high - self.low) * 0.03
        if low >= self.low and high <= self.high:
            return self
        return replace(self, low=min(self.low, low - margin), high=max(self.high, high + margin))


@dataclass(frozen=True, eq=False)
class Mark:
    role: str  # a key of palette.STYLES
    x: Floats
    y: Floats
    label: str = ""  # for the legend
    series: int | None = None  # a group's place in the palette


@dataclass(frozen=True, eq=False)
class Points(Mark):
    ids: Ints | None = None  # what a hover or a click refers to
    sizes: Floats | None = None  # for bubbles: each one's area, as a share of the largest

    def at(self, some: Ints | Bools) -> "Points":
        ids = None if self.ids is None else self.ids[some]
        sizes = None if self.sizes is None else self.sizes[some]
        return Points(self.role, self.x[some], self.y[some], self.label, self.series, ids, sizes)


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A NaN in y breaks the line."""


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""


@dataclass(frozen=True, eq=False)
class Density:
    shade: Floats  # 0 to 1, the lowest y first
    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Bars:
    """A histogram beside an axis."""

    edges: Floats
    heights: Floats  # 0 to 1


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    alt: str
    density: Density | None = None
    note: str = ""
    title: str = ""
    square: bool = False
    is_aside: bool = False  # small, beside the main plot, with a row for each tick of y
    margins: tuple[Bars, Bars] | None = None  # of x and of y
    cloud: "Cloud | None" = None  # that its points came from, if a lasso or a zoom can reach the rows behind them

    def __post_init__(self) -> None:
        # Equal points are spread apart after the axes were chosen, and none may leave the picture.
        across = [mark.x for mark in self.marks if isinstance(mark, Points)]
        up = [mark.y for mark in self.marks if isinstance(mark, Points)]
        if self.square:
            across = up = across + up
        object.__setattr__(self, "x", self.x.holding(across))
        object.__setattr__(self, "y", self.y.holding(up))

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.label and len(mark.x)]

    @property
    def named_rows(self) -> int:
        """So many names need a line each, down its side."""
        return min(len(self.y.ticks), MOST_NAMES) if self.y.has_names else 0

    @property
    def crowd(self) -> int:
        return sum(len(mark.x) for mark in self.marks if isinstance(mark, Points))


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    names: tuple[str, ...]
    values: Floats  # −1 to 1, or NaN
    marked: Bools  # cells whose number misleads
    counts: Ints
    count_name: str = "n"
    symbols: Array | None = None  # of each cell's measure, where they differ
    shades: Floats | None = None  # what the colours go by, if not the values
    lowest: int = -1  # of its measure

    def written(self, i: int, j: int) -> str:
        value = float(self.values[i, j])
        symbol = "" if self.symbols is None else f"{self.symbols[i, j]} "
        return "–" if math.isnan(value) else symbol + wording.fixed(value, 2)


@dataclass(frozen=True)
class SlopeItem:
    id: int
    label: str
    a: int | None  # the row it is written on, from 0; None where that list lacks it
    b: int | None
    ranks: tuple[str, str]
    role: str
    verdict: str = ""  # of the judges, as a sign before the label
    relevant: bool = False
    remark: str = ""  # after the label, where the item's other rank is out of sight


@dataclass(frozen=True, eq=False)
class Slopes:
    """Two lists side by side, with a line joining each item's two places."""

    names: tuple[str, str]
    items: tuple[SlopeItem, ...]
    depth: int  # rows shown; a line to a deeper place runs off the bottom
    note: str = ""


Picture = Plot | Heatmap | Slopes
