"""The counts of rows in the cells of a grid."""

from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats, blocks

CELLS = (130, 84)


def step_of(values: Floats) -> float:
    """The spacing of values that often repeat; else 0."""
    distinct = np.unique(values)
    return float(np.diff(distinct).min()) if 1 < len(distinct) < len(values) / 3 else 0.0


@dataclass(frozen=True)
class GridAxis:
    start: float
    width: float
    count: int

    @classmethod
    def over(cls, low: float, high: float, seen: Floats, about: int) -> "GridAxis":
        """An axis of about so many cells. They span whole steps of rounded values, or stripes would show."""
        step, width = step_of(seen), (high - low) / about or abs(high) / 50 or 0.1
        if step > width / 20:
            width = step * max(round(width / step), 1)
        start = low - min(step or width, width) / 2
        return cls(start, width, int((high - start) / width) + 1)

    @property
    def ends(self) -> Floats:
        return np.array([self.start, self.start + self.width * self.count])


@dataclass(frozen=True, eq=False)
class Histogram:
    counts: Floats  # by y's cell, then x's
    x: Floats  # the two ends
    y: Floats


def histogram(x: Floats, y: Floats, across: GridAxis, up: GridAxis) -> Histogram:
    counts = np.zeros(across.count * up.count)
    for block in blocks(len(x), 1 << 16):
        cells = ((y[block] - up.start) / up.width).astype(np.int32) * across.count
        cells += ((x[block] - across.start) / across.width).astype(np.int32)
        counts += np.bincount(cells, minlength=len(counts))
    return Histogram(counts.reshape(up.count, across.count), across.ends, up.ends)
