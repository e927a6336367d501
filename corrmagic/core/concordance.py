"""Everything Spearman and Kendall need to know about a pair, from its ordering or a table of counts."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Ints, blocks, dot
from corrmagic.core.ranks import Arrangement, centred_ranks, tie_sizes


def pairs_within(sizes: Ints) -> int:
    if not len(sizes):
        return 0
    wide = sizes.astype(np.int64 if sizes.sum() < 3e9 else object)  # past that, squares overflow
    return int((wide * (wide - 1) // 2).sum())


@dataclass(frozen=True)
class Ties:
    pairs: float
    triples: float  # Σ t(t − 1)(t − 2) over the groups of equal values

    @classmethod
    def of(cls, sizes: Ints) -> "Ties":
        t = sizes.astype(float)
        return cls(pairs_within(sizes), float((t * (t - 1) * (t - 2)).sum()))


@dataclass(frozen=True)
class Concordance:
    """Spearman's rho and the counts behind Kendall's tau. These are whole numbers, unless the rows have weights."""

    n: float
    rho: float
    concordant: float
    discordant: float
    x_ties: Ties
    y_ties: Ties

    @property
    def pairs(self) -> float:
        twice = self.n * (self.n - 1)
        return twice // 2 if isinstance(twice, int) else twice / 2

    @property
    def tau_b(self) -> float:
        untied_x, untied_y = self.pairs - self.x_ties.pairs, self.pairs - self.y_ties.pairs
        return cosine(self.concordant - self.discordant, untied_x, untied_y)


def cosine(product: float, squares_a: float, squares_b: float) -> float:
    if not (squares_a > 0 and squares_b > 0):
        return math.nan
    return max(-1.0, min(1.0, product / math.sqrt(float(squares_a) * float(squares_b))))


def from_ties(n: int, rho: float, discordant: int, x_sizes: Ints, y_sizes: Ints, both: Ints) -> Concordance:
    x_ties, y_ties = Ties.of(x_sizes), Ties.of(y_sizes)
    untied = n * (n - 1) // 2 - x_ties.pairs - y_ties.pairs + pairs_within(both)
    return Concordance(n, rho, untied - discordant, discordant, x_ties, y_ties)


def from_arrangement(arranged: Arrangement, discordant: int | None = None) -> Concordance:
    x_ranks, y_ranks = arranged.x_ranks, arranged.y_ranks
    sums = np.zeros(3)
    for block in blocks(len(x_ranks)):
        a, b = x_ranks[block].astype(float), y_ranks[block].astype(float)
        sums += dot(a, b), dot(a, a), dot(b, b)
    return from_ties(
        len(x_ranks),
        cosine(*sums.tolist()),
        kernels.count_inversions(arranged.permutation) if discordant is None else discordant,
        tie_sizes(arranged.then_x.tied),
        tie_sizes(arranged.by_y.tied),
        tie_sizes(arranged.tied_in_both),
    )


def from_table(counts: Ints) -> Concordance:
    """The concordance of a table in which `counts[i, j]` rows have the i-th smallest x and the j-th smallest y."""
    x_sizes, y_sizes = counts.sum(axis=1), counts.sum(axis=0)
    n = int(x_sizes.sum())
    i, j = np.nonzero(counts)
    filled = counts[i, j]
    a, b = centred_ranks(x_sizes)[i].astype(float), centred_ranks(y_sizes)[j].astype(float)
    rho = cosine(dot(a * filled, b), dot(a * filled, a), dot(b * filled, b))
    higher_y = x_sizes[:, None] - counts.cumsum(axis=1)
    lower_x_higher_y = (higher_y.cumsum(axis=0) - higher_y)[i, j]
    discordant = int((filled.astype(np.int64 if n < 3e9 else object) * lower_x_higher_y).sum())
    return from_ties(n, rho, discordant, x_sizes, y_sizes, filled)
