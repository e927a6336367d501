"""Two-sided p-values under independence."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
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
    return np.hstack([np.insert(shorter, index, n - 1, axis=0) for index in reversed(range(n))])


def _sums_of_products(x_ranks: Ints, y_ranks: Ints) -> Ints:
    """Spearman's statistic, for each column of `y_ranks`."""
    sums: Ints = np.einsum("i,ij", x_ranks.astype(np.int16), y_ranks.astype(np.int16))
    return sums


def _concordant_less_discordant(x_ranks: Ints, y_ranks: Ints) -> Ints:
    """Kendall's statistic, for each column of `y_ranks`."""
    scores = np.zeros(y_ranks.shape[1], np.int8)
    for i, j in combinations(range(len(x_ranks)), 2):
        scores += int(np.sign(x_ranks[i] - x_ranks[j])) * np.sign(y_ranks[i] - y_ranks[j])
    return scores


@lru_cache(256)
def _tails(statistic: Callable[[Ints, Ints], Ints], x_ranks: tuple[int, ...], y_ranks: tuple[int, ...]) -> Floats:
    """For each size, the share of all orders whose statistic is at least as large. Only the ties shape it."""
    shuffled = np.array(y_ranks, np.int8)[_permutations(len(y_ranks))]
    counts = np.bincount(np.abs(statistic(np.array(x_ranks), shuffled)))
    tails: Floats = np.cumsum(counts[::-1])[::-1] / counts.sum()
    return tails


def spearman_by_permutation(x_ranks: Ints, y_ranks: Ints) -> float:
    """The ranks are centred whole numbers, so equal statistics compare equal."""
    return float(_tails(_sums_of_products, _sorted(x_ranks), _sorted(y_ranks))[abs(int(x_ranks @ y_ranks))])


def kendall_by_permutation(x_ranks: Ints, y_ranks: Ints, score: float) -> float:
    return float(_tails(_concordant_less_discordant, _sorted(x_ranks), _sorted(y_ranks))[abs(int(score))])


def _sorted(ranks: Ints) -> tuple[int, ...]:
    return tuple(sorted(ranks.tolist()))


@cache
def _chances_of_inversions(n: int) -> Floats:
    """The k-th item of a random permutation adds 0..k−1 inversions, evenly."""
    return np.convolve(_chances_of_inversions(n - 1), np.full(n, 1 / n)) if n > 1 else np.ones(1)


def kendall_exact(c: Concordance) -> float:
    """Without ties."""
    if c.concordant == c.discordant:
        return 1.0
    fewer = int(min(c.concordant, c.discordant))
    return min(1.0, 2 * float(_chances_of_inversions(int(c.n))[: fewer + 1].sum()))


def kendall_variance(c: Concordance) -> float:
    """Kendall's tie-corrected variance of C − D under no relation, factored so that nothing cancels."""
    triples = float(c.n) * (c.n - 1) * (c.n - 2)
    variance = (c.pairs - c.x_ties.pairs) * (c.pairs - c.y_ties.pairs) / c.pairs
    return variance + max(triples - c.x_ties.triples, 0) * max(triples - c.y_ties.triples, 0) / (9 * triples)


def kendall_tie_factor(c: Concordance) -> float:
    """How many times as much tau-b varies with these ties as with none: up to 9/4, for two yes-or-no columns."""
    if c.n <= 2 or not (c.x_ties.pairs or c.y_ties.pairs):
        return 1.0
    with_ties = kendall_variance(c) / (c.pairs - c.x_ties.pairs) / (c.pairs - c.y_ties.pairs)
    return with_ties / ((2 * c.n + 5) / (9 * c.pairs))


def kendall_normal(c: Concordance) -> float:
    if c.n <= 2:
        return 1.0
    return normal_two_sided((c.concordant - c.discordant) / math.sqrt(kendall_variance(c)))
