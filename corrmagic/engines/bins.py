"""A monotone map from values to bins of roughly equal counts, small enough for any engine to compile.

A short tree of comparisons picks a stretch, and arithmetic picks the bin within it. The map is chosen
from a sample; a poor choice widens the bounds but cannot make them wrong.
"""

from dataclasses import dataclass

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Floats  # stretch i runs from edges[i − 1] up to edges[i]; the outer two are open
    parts: Ints  # the bins in each stretch

    @classmethod
    def around(cls, edges: Floats, ordered: Floats, wanted: int) -> "Bins":
        first = np.searchsorted(ordered, edges)
        parts = np.ceil(np.diff(first) * wanted / len(ordered)).astype(int)
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            divisible = np.isfinite(np.diff(edges)) & np.isfinite(parts / np.diff(edges))
        varied = ordered[np.minimum(first[:-1], len(ordered) - 1)] < ordered[first[1:] - 1]
        return cls(edges, np.concatenate([[1], np.where(divisible & varied & (parts > 0), parts, 1), [1]]))

    @property
    def size(self) -> int:
        return int(self.parts.sum())

    def _line(self, stretch: int) -> tuple[float, float]:
        low, high = self.edges[stretch - 1 : stretch + 1].tolist()
        return low, int(self.parts[stretch]) / (high - low)

    def heaviest_mixed(self, ordered: Floats) -> Floats:
        """The sampled values in the fullest bin that holds more than one value."""
        cuts = [
            np.linspace(low, high, n, endpoint=False)
            for low, high, n in zip(self.edges, self.edges[1:], self.parts[1:])
            if n > 1
        ]
        bounds = np.unique(np.searchsorted(ordered, np.concatenate([self.edges, *cuts, [-np.inf, np.inf]])))
        sizes = np.diff(bounds) * (ordered[bounds[:-1]] < ordered[bounds[1:] - 1])
        fullest = int(sizes.argmax())
        return ordered[bounds[fullest] :][: sizes[fullest]]

    def expression(self, value: nw.Expr, first: int = 0, last: int | None = None) -> nw.Expr:
        last = len(self.edges) if last is None else last
        if first < last:
            middle = (first + last) // 2
            below, above = self.expression(value, first, middle), self.expression(value, middle + 1, last)
            return nw.when(value < number(self.edges[middle])).then(below).otherwise(above)
        start, parts = float(self.parts[:first].sum()), int(self.parts[first])
        if parts == 1:
            return number(start)
        low, scale = self._line(first)
        # Rounding can reach `parts` itself, which is the next bin: still in order, so no clamp is needed.
        return ((value - number(low)) * number(scale * (1 - 1e-12))).floor() + number(start)


def number(value: float) -> nw.Expr:
    return nw.lit(float(value), nw.Float64)


def _alone(values: Floats) -> Floats:
    """Return edges that give each value a bin to itself."""
    return np.concatenate([values, np.nextafter(values, np.inf)])


def _filled_in(ordered: Floats, size: int) -> Floats:
    """A thin sample stands for the values between its own, too."""
    below, share = np.divmod(np.linspace(0, len(ordered) - 1, size, endpoint=False), 1)
    low, high = ordered[below.astype(int)], ordered[below.astype(int) + 1]
    return np.sort(np.append(np.clip(low * (1 - share) + high * share, low, high), ordered))


def choose_bins(sample: Floats, wanted: int, *, thin: bool = False) -> Bins:
    """`sample` includes both ends. Fewer bins also get a shorter expression."""
    ordered = _filled_in(np.sort(sample), 8 * wanted) if thin else np.sort(sample)
    distinct, counts = np.unique(ordered, return_counts=True)
    if len(distinct) <= max(wanted // 8, 2):
        return Bins.around(np.unique(_alone(distinct)), ordered, wanted)
    most_stretches = max(wanted // 6, 4)
    edges = np.unique(ordered[np.linspace(0, len(ordered) - 1, max(wanted // 64, 1) + 1).astype(int)])
    while True:
        bins = Bins.around(edges, ordered, wanted)
        crowd = bins.heaviest_mixed(ordered)
        if len(crowd) <= 2 * len(ordered) / wanted + 8 or len(edges) >= most_stretches:
            return bins
        middle = crowd[len(crowd) // 2]
        dominant = 4 * counts[np.searchsorted(distinct, middle)] > len(crowd)
        edges = np.unique(np.append(edges, _alone(np.array([middle])) if dominant else middle))
