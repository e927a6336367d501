"""Every pair of three or more ranked lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.similarity import Likeness
from corrmagic.checks.rankings.lists import LOW_OVERLAP, about_lists
from corrmagic.core.arrays import Array, Bools
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList, tops_of
from corrmagic.inputs.rankings.ranking import Ranking, match
from corrmagic.progress import tracked, working


@dataclass(frozen=True, eq=False)
class RankMatrixAnalysis(Analysis):
    kind = "rank_matrix"
    lists: tuple[GivenList, ...]

    @cached_property
    def tops(self) -> list[Ranking]:
        """The lists as they are compared, cut at k."""
        return tops_of(self.lists, self.spec["k"])

    @property
    def names(self) -> list[str]:
        return [given.name for given in self.lists]

    @property
    def longest(self) -> int:
        return max(map(len, self.lists))

    @cached_property
    def squares(self) -> dict[str, Array]:
        """Each measure, for every pair."""
        size = len(self.lists)
        squares: dict[str, Array] = {}
        with working("Comparing the lists"):
            for i in tracked(range(size), "Comparing the lists"):
                later = self.tops[i:]
                compared = Likeness(match([self.tops[i]] * len(later), later), self.spec)
                for name, row in compared.numbers.items():
                    square = squares.setdefault(name, np.zeros((size, size), row.dtype))
                    square[i, i:] = square[i:, i] = row
        return squares

    def pair(self, i: int, j: int) -> RankAnalysis:
        return RankAnalysis(self.spec.but(title=None), self.lists[i], self.lists[j])

    def most_alike(self, measure: str) -> list[tuple[int, int]]:
        i, j = np.triu_indices(len(self.lists), 1)
        order = np.argsort(-self.squares[measure][i, j], kind="stable")
        return list(zip(i[order].tolist(), j[order].tolist()))

    @property
    def share_few_items(self) -> Bools:
        shared = self.squares["n_shared"]
        shorter = np.minimum.outer(shared.diagonal(), shared.diagonal())
        few: Bools = shared < LOW_OVERLAP * shorter
        return few

    def _check(self) -> Iterator[Finding]:
        pairs = [f"{self.names[i]} with {self.names[j]}" for i, j in np.argwhere(np.triu(self.share_few_items))]
        if pairs:
            message = f"Few items are shared by {wording.listing(pairs, 3)}. There, read the rank-biased overlap."
            yield Finding("low-overlap", "warning", message)
        yield from about_lists(self.lists, self.tops)
