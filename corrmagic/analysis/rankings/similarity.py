"""How alike lists are: every measure that needs no judgments, for any number of pairs of lists at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from corrmagic.core.arrays import Array, Bools, blocks
from corrmagic.core.overlap import Overlap, weight_of_top
from corrmagic.core.segments import Matched
from corrmagic.core.top_k import TopK, top_k
from corrmagic.inputs.rankings.run import Run, match_runs
from corrmagic.progress import tracked
from corrmagic.spec.spec import Spec

_ITEMS_AT_ONCE = 30_000  # so that a batch's arrays stay in the processor's cache
COUNTS = ("n_shared", "n_union", "concordant", "discordant", "undecided")
NAMES = (*COUNTS, "kendall", "kendall_shared", "spearman", "spearman_reranked", "rbo")
# The lowest value of each measure that is averaged over queries.
LOWEST = {"rbo": 0, "kendall": -1, "kendall_shared": -1, "spearman": -1, "spearman_reranked": -1}


class Similarity:
    def __init__(self, matched: Matched, spec: Spec) -> None:
        self.matched = matched
        self._spec = spec

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.matched)

    @cached_property
    def orders(self) -> TopK:
        return top_k(self.matched)

    @cached_property
    def rbo(self) -> Array:
        return self.overlap.rbo(self._spec["persistence"])

    @cached_property
    def numbers(self) -> dict[str, Array]:
        matched = self.matched
        pairs = self.orders.pairs
        return {
            "n_shared": matched.shared.lengths,
            "n_union": matched.a.lengths + matched.b.lengths - matched.shared.lengths,
            "concordant": pairs.concordant,
            "discordant": pairs.discordant,
            "undecided": pairs.undecided,
            "kendall": pairs.kendall(self._spec["penalty"]),
            "kendall_shared": self.orders.kendall_shared,
            "spearman": self.orders.spearman,
            "spearman_reranked": self.orders.spearman_reranked,
            "rbo": self.rbo,
        }

    @property
    def top_changed(self) -> Bools:
        """Several items can tie for first place. It changed unless both lists have the same ones there."""
        matched = self.matched
        is_first_in_both = (matched.a.top[matched.in_a] == 0) & (matched.b.top[matched.in_b] == 0)
        first_in_both = matched.shared.sums(is_first_in_both.astype(int))
        first_in_a = matched.a.bottom[matched.a.starts]
        first_in_b = matched.b.bottom[matched.b.starts]
        changed: Bools = first_in_both < np.maximum(first_in_a, first_in_b)
        return changed


def answered_by_both(a: Run, b: Run) -> list[str]:
    return list(compress(a.queries, a.lists.lengths * b.lengths_of(a.queries)))


def in_batches(a: Run, b: Run, queries: Sequence[str], spec: Spec) -> Iterator[Similarity]:
    """Both runs answer all these queries."""
    k = spec["k"]
    depth = min(k or np.inf, len(a.items) / max(len(a.queries), 1))
    batches = list(blocks(len(queries), max(int(_ITEMS_AT_ONCE / max(depth, 1)), 1)))
    for batch in tracked(batches, "Comparing the queries"):
        yield Similarity(match_runs(a.select(queries[batch], k), b.select(queries[batch], k)), spec)


def top_weight(spec: Spec) -> tuple[int, float]:
    """Return the depth that rank-biased overlap mostly looks at, and the share of the weight down to there."""
    persistence = spec["persistence"]
    depth = max(round(1 / (1 - persistence)), 1)
    return depth, weight_of_top(min(depth, 100_000), persistence)
