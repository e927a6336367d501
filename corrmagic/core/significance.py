"""Two-sided p-values under independence."""

import math
from functools import cache
from itertools import combinations

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.concordance import Concordance
from corrmagic.core.distributions import normal_two_sided, t_two_sided

PERMUTE_UP_TO = 9
KENDALL_EXACT_BELOW = 50


def t_test(explained: float, unexplained: float, n: float) -> float:
    """Of a correlation, given r² and 1 − r² in any common unit."""
    if n == 2:
        return 1.0  # two points always fit a line
    if n < 2:  # weights and controls together can leave the textbook nothing to test with
        return math.nan
    return t_two_sided(math.sqrt((n - 2) * explained / unexplained), n - 2) if unexplained > 0 else 0.0


@cache
def _permutations(n: int) -> Ints:
    """Every permutation of 0..n-1, one per column, the identity first."""
    if n == 1:
        return np.zeros((1, 1), np.int8)
    shorter = _permutations(n - 1)
    return np.hstack([np.insert(shorter, place, n - 1, axis=0) for place in reversed(range(n))])


def _share_as_extreme(statistics: Ints) -> float:
    return float(np.mean(np.abs(statistics) >= abs(statistics[0])))


def spearman_by_permutation(x_ranks: Ints, y_ranks: Ints) -> float:
    """The ranks are centred whole numbers, so equal statistics compare equal."""
    shuffled = y_ranks.astype(np.int16)[_permutations(len(y_ranks))]
    return _share_as_extreme(np.einsum("i,ij", x_ranks.astype(np.int16), shuffled))


def kendall_by_permutation(x_ranks: Ints, y_ranks: Ints) -> float:
    shuffled = y_ranks.astype(np.int8)[_permutations(len(y_ranks))]
    scores = np.zeros(shuffled.shape[1], np.int8)
    for i, j in combinations(range(len(x_ranks)), 2):
        scores += int(np.sign(x_ranks[i] - x_ranks[j])) * np.sign(shuffled[i] - shuffled[j])
    return _share_as_extreme(scores)


def kendall_exact(c: Concordance) -> float:
    """Without ties: the k-th item of a random permutation adds 0..k−1 inversions, evenly."""
    chances: Floats = np.ones(1)
    for k in range(2, int(c.n) + 1):
        chances = np.convolve(chances, np.full(k, 1 / k))
    if c.concordant == c.discordant:
        return 1.0
    return min(1.0, 2 * float(chances[: int(min(c.concordant, c.discordant)) + 1].sum()))


def kendall_normal(c: Concordance) -> float:
    """Kendall's tie-corrected variance of C − D, factored so that nothing cancels."""
    if c.n <= 2:
        return 1.0
    triples = float(c.n) * (c.n - 1) * (c.n - 2)
    variance = (c.pairs - c.x_ties.pairs) * (c.pairs - c.y_ties.pairs) / c.pairs
    variance += max(triples - c.x_ties.triples, 0) * max(triples - c.y_ties.triples, 0) / (9 * triples)
    return normal_two_sided((c.concordant - c.discordant) / math.sqrt(variance))
