"""How two ranked lists differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.traces import Trace
from corrmagic.checks.rankings import about_lists, about_overlap
from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.overlap import Overlap, weight_of_top
from corrmagic.core.top_k import PairCounts, kendall_range, top_k
from corrmagic.finding import Finding
from corrmagic.inputs.ranking import Ranking, match
from corrmagic.spec.spec import Spec


class Comparisons:
    """Every measure of likeness, for any number of pairs of lists at once."""

    def __init__(self, side_a: Sequence[Ranking], side_b: Sequence[Ranking], spec: Spec) -> None:
        k = spec["k"]
        self.a = [ranking.top(k) for ranking in side_a]
        self.b = [ranking.top(k) for ranking in side_b]
        self.matched = match(self.a, self.b)
        self.overlap = Overlap(self.matched)
        found = top_k(self.matched)
        self.pairs = found.pairs
        shared = self.matched.shared.lengths
        self.numbers: dict[str, Array] = {
            "n_shared": shared,
            "n_union": self.matched.a.lengths + self.matched.b.lengths - shared,
            "concordant": self.pairs.concordant,
            "discordant": self.pairs.discordant,
            "undecided": self.pairs.undecided,
            "kendall": self.pairs.kendall(spec["penalty"]),
            "kendall_shared": found.kendall_shared,
            "spearman": found.spearman,
            "spearman_reranked": found.spearman_reranked,
            "rbo": self.overlap.rbo(spec["persistence"]),
        }


def top_weight(spec: Spec) -> tuple[int, float]:
    """The depth that rank-biased overlap mostly looks at, and the share of the weight down to there."""
    persistence = spec["persistence"]
    depth = max(round(1 / (1 - persistence)), 1)
    return depth, weight_of_top(min(depth, 100_000), persistence)


@dataclass(frozen=True, eq=False)
class Moves:
    """The items of a in order, then those only in b. A rank is NaN where a list lacks the item."""

    items: list[Any]
    rank_a: Floats
    rank_b: Floats

    @cached_property
    def outcomes(self) -> Array:
        """For each item: "entered", "left", "up", "down" or "same"."""
        cases = [np.isnan(self.rank_a), np.isnan(self.rank_b), self.rank_b < self.rank_a, self.rank_b > self.rank_a]
        return np.select(cases, ["entered", "left", "up", "down"], "same")

    def that(self, outcome: str) -> Ints:
        return np.flatnonzero(self.outcomes == outcome)

    @property
    def furthest_first(self) -> Ints:
        """The places of the items that moved."""
        moved = np.flatnonzero(np.isin(self.outcomes, ["up", "down"]))
        distances = np.abs(self.rank_a - self.rank_b)[moved]
        return moved[np.argsort(-distances, kind="stable")]


@dataclass(frozen=True, eq=False)
class RankAnalysis(Analysis):
    kind = "rank"
    whole_a: Ranking
    whole_b: Ranking
    query: str | None = None  # if the lists are one query's, of two runs
    grades: Mapping[str, float] | None = None  # relevance judgments, by the item's text

    @cached_property
    def _compared(self) -> Comparisons:
        return Comparisons([self.whole_a], [self.whole_b], self.spec)

    @property
    def a(self) -> Ranking:
        """As it is compared, cut at k."""
        return self._compared.a[0]

    @property
    def b(self) -> Ranking:
        return self._compared.b[0]

    @property
    def longest(self) -> int:
        return max(len(self.whole_a), len(self.whole_b))

    @cached_property
    def numbers(self) -> dict[str, Any]:
        return {name: values[0].item() for name, values in self._compared.numbers.items()}

    @property
    def pair_counts(self) -> PairCounts:
        return self._compared.pairs

    @property
    def kendall_range(self) -> tuple[float, float]:
        return kendall_range(len(self.a), len(self.b), self.spec["penalty"])

    @cached_property
    def moves(self) -> Moves:
        matched = self._compared.matched
        rank_in_b = np.full(len(self.a), np.nan)
        rank_in_b[matched.in_a] = matched.b.ranks[matched.in_b]
        ranks_of_entered = np.delete(matched.b.ranks, matched.in_b)
        absent = np.full(len(ranks_of_entered), np.nan)
        items = list(dict.fromkeys(self.a.items + self.b.items))
        return Moves(items, np.append(matched.a.ranks, absent), np.append(rank_in_b, ranks_of_entered))

    @property
    def overlap_by_depth(self) -> Trace:
        """At each depth, the share of the top that is in both lists."""
        overlap = self._compared.overlap
        return Trace(overlap.depth.astype(float), overlap.seen / overlap.depth)

    def _check(self) -> Iterator[Finding | None]:
        is_defined = not np.isnan(self.numbers["spearman"])
        yield about_overlap(self.a, self.b, self.numbers["n_shared"], is_defined)
        yield from about_lists([self.a, self.b])
