"""Every pair of three or more ranked lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.moves import Standing
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.similarity import Similarity
from corrmagic.checks.rankings.lists import LOW_OVERLAP, about_lists
from corrmagic.core.arrays import Array, Bools, Floats
from corrmagic.core.coefficients import Coefficient, Inference
from corrmagic.core.distributions import chi2_tail
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList, tops_of
from corrmagic.inputs.rankings.run import Run, match_lists
from corrmagic.names import shorten_apart
from corrmagic.progress import tracked, working


@dataclass(frozen=True, eq=False)
class RankMatrixAnalysis(Analysis):
    kind = "rank_matrix"
    lists: tuple[GivenList, ...]

    @cached_property
    def tops(self) -> list[Run]:
        """These are the lists as they are compared, cut at k."""
        return tops_of(self.lists, self.spec["k"])

    @property
    def names(self) -> list[str]:
        return [given.name for given in self.lists]

    @property
    def longest(self) -> int:
        return max(map(len, self.lists))

    @cached_property
    def squares(self) -> dict[str, Array]:
        """These are the measures of every pair, by name."""
        size = len(self.lists)
        squares: dict[str, Array] = {}
        with working("Comparing the lists"):
            for i in tracked(range(size), "Comparing the lists"):
                later = self.tops[i:]
                compared = Similarity(match_lists([self.tops[i]] * len(later), later), self.spec)
                for name, row in compared.numbers.items():
                    square = squares.setdefault(name, np.zeros((size, size), row.dtype))
                    square[i, i:] = square[i:, i] = row
        return squares

    @cached_property
    def items(self) -> list[Any]:
        return list(dict.fromkeys(chain.from_iterable(top.items for top in self.tops)))

    @cached_property
    def ranks(self) -> Floats:
        """This has a row for each list, of its ranks of `items`. Those that it lacks tie for the last places."""
        size = len(self.items)
        lasts = [(len(top.items) + 1 + size) / 2 for top in self.tops]
        return np.array(
            [np.nan_to_num(Standing.of(self.items, top).ranks, nan=last) for top, last in zip(self.tops, lasts)]
        )

    @property
    def _centred(self) -> Floats:
        return self.ranks - (len(self.items) + 1) / 2

    @cached_property
    def concordance(self) -> Coefficient:
        """This is Kendall's W, corrected for ties, with the p-value of Friedman's test."""
        lists, items = self.ranks.shape
        if not (spread := (self._centred**2).sum()):
            return Coefficient(name="W")
        value = float((self._centred.sum(axis=0) ** 2).sum() / (lists * spread))
        pvalue = chi2_tail(lists * (items - 1) * value, items - 1)
        return Coefficient(value, Inference(pvalue=pvalue, method="Friedman"), (value, value), name="W")

    @property
    def consensus(self) -> dict[str, Any]:
        """These are the columns of the consensus order, the best item first."""
        order = np.argsort(self.ranks.mean(axis=0), kind="stable")
        ranks = self.ranks[:, order]
        items = [self.items[place] for place in order]
        return {
            "item": items,
            "mean_rank": ranks.mean(axis=0),
            "best_rank": ranks.min(axis=0),
            "worst_rank": ranks.max(axis=0),
        }

    @property
    def agreement_with_others(self) -> Floats:
        """This is each list's correlation with the mean ranks of the other lists, or NaN if either has no order."""
        # All are read to the depth of the shortest, which would else differ just for being short.
        depth = min(len(top.items) for top in self.tops)
        own = np.where(self.ranks > depth, (depth + 1 + len(self.items)) / 2, self.ranks)
        own -= own.mean(axis=1, keepdims=True)
        others = own.sum(axis=0) - own
        with np.errstate(invalid="ignore"):
            found: Floats = (own * others).sum(axis=1) / np.sqrt((own**2).sum(axis=1) * (others**2).sum(axis=1))
        return found

    def pair(self, i: int, j: int) -> RankAnalysis:
        return RankAnalysis(
            self.spec.part(self.names[i], self.names[j], function="rankcompare", title=None),
            self.lists[i],
            self.lists[j],
        )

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
        names = shorten_apart(self.names, 26)
        pairs = [f"{names[i]} with {names[j]}" for i, j in np.argwhere(np.triu(self.share_few_items))]
        if pairs:
            message = f"Few items are shared by {wording.listing(pairs, 3)}. There, read the rank-biased overlap."
            yield Finding("low-overlap", "warning", message)
        yield from about_lists(self.lists, self.tops)
