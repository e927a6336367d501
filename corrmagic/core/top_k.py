"""Kendall and Spearman for lists with different items (Fagin, Kumar and Sivakumar, 2003)."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.kernels.inversions import inversions_per_segment
from corrmagic.core.kernels.ordering import repeats
from corrmagic.core.ranks import run_lengths
from corrmagic.core.segments import Lists, Matched, Segments


@dataclass(frozen=True, eq=False)
class PairCounts:
    """The counts of the pairs of items from the union of two lists, by kind, for each pair of lists."""

    shared_agree: Ints  # both items in both lists
    shared_disagree: Ints
    shared_tied: Ints  # tied in just one list
    mixed_agree: Ints  # one item shared, the other in one list only
    mixed_disagree: Ints
    mixed_tied: Ints
    opposite: Ints  # one item only in a, the other only in b
    same_side: Ints  # both items absent from the same list

    @property
    def concordant(self) -> Ints:
        return self.shared_agree + self.mixed_agree

    @property
    def discordant(self) -> Ints:
        return self.shared_disagree + self.mixed_disagree + self.opposite

    @property
    def undecided(self) -> Ints:
        return self.shared_tied + self.mixed_tied + self.same_side

    def kendall(self, penalty: float) -> Floats:
        pairs = self.concordant + self.discordant + self.undecided
        return _ratio(pairs - 2 * (self.discordant + penalty * self.undecided), pairs)


@dataclass(frozen=True, eq=False)
class TopK:
    pairs: PairCounts
    kendall_shared: Floats
    spearman: Floats
    spearman_reranked: Floats


class _SharedItems:
    """Where the shared items stand on one side: among all items, and among each other."""

    def __init__(self, lists: Lists, items: Ints, shared: Segments) -> None:
        flags = np.zeros(len(lists.top) + 1, np.int32)
        flags[items + 1] = 1
        seen, top = np.cumsum(flags, dtype=np.int32), lists.top[items]
        earlier = shared.spread(shared.starts)
        self.before, self.ranks = seen[items] - earlier, top  # ranks up to a shift and a scale
        self.reranks = self.before
        self.tied_pairs = self.unshared_level = np.zeros_like(shared.lengths)
        if lists.has_ties:
            start, bottom = shared.spread(lists.starts), lists.bottom[items]
            self.before, through = seen[start + top] - earlier, seen[start + bottom] - earlier
            self.ranks, self.reranks = top + bottom, self.before + through
            self.tied_pairs = shared.sums(through - self.before - 1) // 2
            self.unshared_level = shared.sums(bottom - top - through + self.before)
        self.unshared = lists.lengths - shared.lengths
        self.unshared_above = shared.sums(top - self.before)


def _ratio(above: Array, below: Array) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.full(len(below), np.nan), where=below > 0)
    return np.clip(ratio, -1, 1)


def _pearson(segments: Segments, a: Ints, b: Ints) -> Floats:
    da, db = (side - segments.spread(segments.sums(side) / np.maximum(segments.lengths, 1)) for side in (a, b))
    return _ratio(segments.sums(da * db), np.sqrt(segments.sums(da * da) * segments.sums(db * db)))


def _pairs(n: Ints) -> Ints:
    return n * (n - 1) // 2


def top_k(matched: Matched) -> TopK:
    shared, z = matched.shared, matched.shared.lengths
    a, b = _SharedItems(matched.a, matched.in_a, shared), _SharedItems(matched.b, matched.in_b, shared)
    sequence, tied_in_both = a.before, np.zeros_like(z)
    if matched.b.has_ties:  # order b's ties by a, so that none counts as an inversion
        keys = (shared.spread(shared.starts) + b.before) * z.max() + a.before
        order = np.argsort(keys, kind="stable")
        sequence, sizes = a.before[order], run_lengths(repeats(keys[order]))
        tied_in_both = shared.sums(np.repeat(sizes - 1, sizes)) // 2
    disagree = inversions_per_segment(sequence, z)
    tied_in_one = a.tied_pairs + b.tied_pairs - 2 * tied_in_both
    agree = _pairs(z) - disagree - tied_in_one
    above, level = a.unshared_above + b.unshared_above, a.unshared_level + b.unshared_level
    untied = np.sqrt((_pairs(z) - a.tied_pairs).astype(float) * (_pairs(z) - b.tied_pairs))
    return TopK(
        PairCounts(
            shared_agree=agree,
            shared_disagree=disagree,
            shared_tied=tied_in_one,
            mixed_agree=z * (a.unshared + b.unshared) - above - level,
            mixed_disagree=above,
            mixed_tied=level,
            opposite=a.unshared * b.unshared,
            same_side=_pairs(a.unshared) + _pairs(b.unshared),
        ),
        kendall_shared=_ratio(agree - tied_in_both - disagree, untied),
        spearman=_pearson(shared, a.ranks, b.ranks),
        spearman_reranked=_pearson(shared, a.reranks, b.reranks),
    )


def kendall_range(length_a: int, length_b: int, penalty: float) -> tuple[float, float]:
    """Kendall over all items, for lists of these lengths: if they share nothing, and if one starts the other."""

    def kendall(discordant: int, undecided: int, items: int) -> float:
        return 1 - 2 * (discordant + penalty * undecided) / math.comb(items, 2) if items > 1 else math.nan

    within_each = math.comb(length_a, 2) + math.comb(length_b, 2)
    disjoint = kendall(length_a * length_b, within_each, length_a + length_b)
    best = kendall(0, math.comb(abs(length_a - length_b), 2), max(length_a, length_b))
    return disjoint, best
