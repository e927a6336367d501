"""What to draw. Everything is already in axis coordinates: no renderer calculates."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix
from typing import TYPE_CHECKING

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.names import shorten_apart, width_of

if TYPE_CHECKING:
    from corrmagic.views.cloud import Cloud

Ticks = tuple[tuple[float, str], ...]
MOST_NAMES = 60  # on an axis
MOST_IN_A_GRID = 15  # columns
_NAME_LINES = 3
_WORDS = re.compile(r".+?(?:[ _./-]+|(?<=[a-z])(?=[A-Z])|$)", re.DOTALL)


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
        """These are the values at its left and right ends, or at its lower and upper ones."""
        return (self.high, self.low) if self.reverse else (self.low, self.high)

    def showing(self, low: float, high: float) -> "Axis":
        kept = tuple(tick for tick in self.ticks if low <= tick[0] <= high)
        return replace(self, low=low, high=high, ticks=self.ticks_between(low, high) if self.ticks_between else kept)

    def holding(self, indexes: list[Floats]) -> "Axis":
        """Give the axis widened, if need be, until all these places lie inside it."""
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

    colour: str = ""  # in place of that of its series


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
class SmallPlots:
    """Some rows of a table, from which the plot of any two columns is drawn. smallplots.js draws them alike."""

    places: Floats  # a row for each column, from 0 to 1, or NaN. A level's rows are spread over its share of that
    levels: Sequence[int]  # of each column; 0 for a measurement
    series: Ints | None = None  # each row's place in the palette
    labels: Sequence[str] = ()  # of the series
    note: str = ""

    def dot(self, cell: float) -> tuple[float, float]:
        """Give a point's diameter and opacity in a plot of this many pixels. Both shrink in a crowd."""
        rows = max(self.places.shape[1], 1)
        return min(max(cell / math.sqrt(rows) / 2.2, 1.6), 4.5), min(max(cell / math.sqrt(rows) / 4, 0.5), 0.8)

    def of(self, across: int, up: int) -> Floats:
        """Give x and y of each row. Where both columns have levels, a combination's area goes by its count."""
        places = self.places[[across, up]]
        levels = np.array([[self.levels[across]], [self.levels[up]]])
        codes = np.floor(places * levels)
        centres = np.where(levels, (codes + 0.5) / np.maximum(levels, 1), places)
        if not levels.all():
            strips: Floats = (centres + places) / 2  # half as wide, so that they stand apart
            return strips
        cells = np.nan_to_num(codes[0] * levels[1] + codes[1], nan=-1)
        _, combination, counts = np.unique(cells, return_inverse=True, return_counts=True)
        counts = counts[combination] * np.isfinite(codes).all(axis=0)
        counted: Floats = centres + (places - centres) * np.sqrt(counts / counts.max(initial=1))
        return counted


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
    keys: Sequence[int] = ()  # each column's place in the result, if they were reordered
    plots: SmallPlots | None = None

    @property
    def is_grid(self) -> bool:
        """A grid has each pair's plot below the diagonal, and its number above."""
        return self.plots is not None and len(self.names) <= MOST_IN_A_GRID

    @property
    def alt(self) -> str:
        kind = "Grid with the scatter plot and the number" if self.is_grid else "Heat map"
        return f"{kind} of every pair of {wording.listing(self.names)}."

    def lettered(self, side: float) -> tuple[list[list[str]], list[str]]:
        """Give the lines of each name on a grid's diagonal, and names for the margin if those had to be cut.

        `side` is the number of letters that fit across the whole square.
        """
        room = max(int(side / len(self.names)), 4)
        shared = len("".join(commonprefix([_WORDS.findall(name)[:-1] for name in self.names])))  # noqa: RUF071
        ends = [f"…{name[shared:]}" if shared else name for name in self.names]
        for names in (list(self.names), ends, shorten_apart(ends, 2 * room), shorten_apart(ends, room)):
            lines = [_in_lines(name, room) for name in names]
            if all(len(own) <= _NAME_LINES for own in lines):
                break
        return lines, [] if names == list(self.names) else shorten_apart(self.names, 22)

    def written(self, i: int, j: int) -> str:
        value = float(self.values[i, j])
        symbol = "" if self.symbols is None else f"{self.symbols[i, j]} "
        return "–" if math.isnan(value) else symbol + wording.fixed(value, 2)


def _in_lines(name: str, room: int) -> list[str]:
    """Break a name between its words, and inside a word only where that is too long by itself."""
    lines = [""]
    for word in _WORDS.findall(name):
        for part in [word] if width_of(word) <= room else word:
            if lines[-1] and width_of(lines[-1] + part) > room:
                lines.append("")
            lines[-1] += part
    return lines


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
