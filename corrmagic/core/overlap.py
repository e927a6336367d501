"""Extrapolated rank-biased overlap.

Webber, Moffat and Zobel (2010), equation 32; with ties, variant b of Corsi and Urbano (2024), in which
a tie group that a depth cuts through counts by the share of its places above the cut.
"""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.segments import Lists, Matched, Segments


class Overlap:
    """The agreement of the tops of each pair of lists, at each depth down to the longer one's end."""

    def __init__(self, matched: Matched) -> None:
        self._matched = matched
        a, b = matched.a, matched.b
        self.depths = Segments(np.maximum(a.lengths, b.lengths))
        self.depth = self.depths.places + 1
        short = np.minimum(a.lengths, b.lengths)
        (share_a, size_a), (share_b, size_b) = self._cut(a), self._cut(b)
        self.seen = self._seen(share_a, share_b)
        norm = np.sqrt(size_a * size_b) if a.has_ties or b.has_ties else size_a
        self.agreement: Floats = self.seen / norm
        if (a.lengths == b.lengths).all():
            return
        at_short_end = self.agreement[self.depths.starts + short - 1]
        # Past its end, the shorter list is assumed to go on agreeing at the rate it had reached.
        assumed = np.maximum(self.depth - self.depths.spread(short), 0) * self.depths.spread(at_short_end)
        for lists, items, share in ((a, matched.in_a, share_a), (b, matched.in_b, share_b)):
            if lists.has_ties and assumed.any():
                is_longer = self.depths.spread(lists.lengths > short)
                assumed *= np.where(is_longer, self._unshared_presence(lists, items, share), 1)
        self.agreement = (self.seen + assumed) / norm

    def rbo(self, persistence: float) -> Floats:
        weights = (persistence ** np.arange(self.depths.lengths.max()))[self.depths.places]
        weights[self.depths.starts + self.depths.lengths - 1] /= 1 - persistence  # the last holds for ever
        return np.minimum(self.depths.sums(weights * self.agreement) / self.depths.sums(weights), 1)

    def _cut(self, lists: Lists) -> tuple[Floats, Floats]:
        """The share of the tie group at each depth that is above the cut, and Σ(items' presence)²."""
        share, size = np.ones(len(self.depth)), self.depth.astype(float)
        if lists.has_ties:
            at, group = lists.spread(self.depths.starts) + lists.places, lists.bottom - lists.top
            share[at] = (lists.places + 1 - lists.top) / group
            size[at] = lists.top + share[at] * share[at] * group
        return share, size

    def _reached(self, start: Ints, depth: Ints) -> Ints:
        """The number of the given depths that are at or above each depth."""
        return self.depths.running(np.bincount(start + depth - 1, minlength=len(self.depth)))

    def _seen(self, share_a: Floats, share_b: Floats) -> Floats:
        m = self._matched
        start = m.shared.spread(self.depths.starts)
        whole_a, whole_b = m.a.bottom[m.in_a], m.b.bottom[m.in_b]
        whole = self._reached(start, np.maximum(whole_a, whole_b))
        if not (m.a.has_ties or m.b.has_ties):
            return whole.astype(float)
        begun_a, begun_b = m.a.top[m.in_a] + 1, m.b.top[m.in_b] + 1
        cut_a = self._reached(start, np.maximum(begun_a, whole_b)) - whole
        cut_b = self._reached(start, np.maximum(whole_a, begun_b)) - whole
        cut_both = self._reached(start, np.maximum(begun_a, begun_b)) - whole - cut_a - cut_b
        found: Floats = whole + share_a * cut_a + share_b * cut_b + share_a * share_b * cut_both
        return found

    def _unshared_presence(self, lists: Lists, shared_items: Ints, share: Floats) -> Floats:
        """The mean presence, at each depth, of those unshared items that have begun to count."""
        start, top, bottom = (
            np.delete(part, shared_items) for part in (lists.spread(self.depths.starts), lists.top, lists.bottom)
        )
        begun, whole = self._reached(start, top + 1), self._reached(start, bottom)
        return (whole + share * (begun - whole)) / np.maximum(begun, 1)


def weight_of_top(depth: int, persistence: float) -> float:
    """The share of rank-biased overlap that the top `depth` places carry (equation 21)."""
    p = persistence
    rest = -math.log1p(-p) - sum(p**i / i for i in range(1, depth))
    return min(1.0, 1 - p ** (depth - 1) + (1 - p) / p * depth * rest)
