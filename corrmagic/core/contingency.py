"""Rating scales and rounded values: one table of counts replaces every sort."""

from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats, Ints, blocks

_PAYS_FROM_ROWS = 4096
_MOST_LEVELS = 1024


@dataclass(frozen=True, eq=False)
class Contingency:
    x_levels: Floats
    y_levels: Floats
    counts: Ints


class _Lattice:
    """A lattice codes values by their place on an even grid, and notices when two values share a place."""

    def __init__(self, low: float, high: float, step: float) -> None:
        self.low, self.step = low, step
        self.size = round((high - low) / step) + 1
        self.whole = step == 1 and low.is_integer() and abs(low) < 2**30
        self.levels = low + np.arange(self.size) if self.whole else np.full(self.size, np.nan)

    @classmethod
    def guess(cls, values: Floats) -> "_Lattice | None":
        seen = np.unique(values[:: len(values) // 1024])
        if not 1 < len(seen) <= 512:
            return None
        low, high = float(values.min()), float(values.max())
        if not high - low < 1e300:
            return None
        step = float(np.diff(seen).min())
        return cls(low, high, step) if high - low < _MOST_LEVELS * step else None

    def codes(self, values: Floats) -> Ints | None:
        if self.whole:
            codes = values.astype(np.int32)
            return codes - int(self.low) if (codes == values).all() else None
        codes = np.rint((values - self.low) / self.step).astype(np.int32)
        if (self.levels.take(codes) != values).any():
            unseen = np.isnan(self.levels.take(codes))
            self.levels[codes[unseen]] = values[unseen]
            if (self.levels.take(codes) != values).any():
                return None
        return codes


def tabulate(x: Floats, y: Floats) -> Contingency | None:
    """The table of counts, if both columns lie on small grids."""
    if len(x) < _PAYS_FROM_ROWS or not (across := _Lattice.guess(x)) or not (up := _Lattice.guess(y)):
        return None
    cells = across.size * up.size
    if cells > len(x):
        return None
    counts = np.zeros(cells, np.int64)
    for block in blocks(len(x), max(cells, 1 << 15)):
        i, j = across.codes(x[block]), up.codes(y[block])
        if i is None or j is None:
            return None
        counts += np.bincount(i * up.size + j, minlength=cells)
    return Contingency(across.levels, up.levels, counts.reshape(across.size, up.size))
