"""How two ranked lists differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair.traces import Trace
from corrmagic.analysis.rankings.likeness import Likeness
from corrmagic.analysis.rankings.moves import Moves
from corrmagic.checks.rankings.lists import about_lists, about_overlap
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.measures.judged import LEAST_RELEVANT_GRADE
from corrmagic.core.tau_ap import tau_ap
from corrmagic.core.top_k import PairCounts, kendall_range
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList, tops_of
from corrmagic.inputs.rankings.ranking import Ranking, match
from corrmagic.inputs.rankings.run import texts_of


@dataclass(frozen=True)
class Query:
    """What else is known, where two lists are one query's."""

    id: str
    text: str = ""
    grades: Mapping[str, float] = field(default_factory=dict)  # by the item's id, as text
    measures: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # of each of the two lists


@dataclass(frozen=True, eq=False)
class RankAnalysis(Analysis):
    kind = "rank"
    whole_a: GivenList
    whole_b: GivenList
    titles: Mapping[str, str] = field(default_factory=dict)
    query: Query | None = None

    @cached_property
    def tops(self) -> list[Ranking]:
        """The two lists as they are compared, cut at k."""
        return tops_of([self.whole_a, self.whole_b], self.spec["k"])

    @property
    def a(self) -> Ranking:
        return self.tops[0]

    @property
    def b(self) -> Ranking:
        return self.tops[1]

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(match([self.a], [self.b]), self.spec)

    @property
    def longest(self) -> int:
        return max(len(self.whole_a), len(self.whole_b))

    @cached_property
    def numbers(self) -> dict[str, Any]:
        return {name: values[0].item() for name, values in self._likeness.numbers.items()}

    @cached_property
    def tau_ap(self) -> float:
        matched = self._likeness.matched
        return tau_ap(matched.a.ranks[matched.in_a], matched.b.ranks[matched.in_b])

    @property
    def pair_counts(self) -> PairCounts:
        return self._likeness.orders.pairs

    @property
    def kendall_range(self) -> tuple[float, float]:
        return kendall_range(len(self.a), len(self.b), self.spec["penalty"])

    @cached_property
    def moves(self) -> Moves:
        """The items of a in order, then those only in b."""
        return Moves.of(list(dict.fromkeys(self.a.items + self.b.items)), self.a, self.b)

    @cached_property
    def true_moves(self) -> Moves:
        """The same items by their ranks in a query's whole lists, past k too. Other lists can be too long to order."""
        if self.query is None or self.spec["k"] is None:
            return self.moves
        return Moves.of(self.moves.items, *tops_of([self.whole_a, self.whole_b], None))

    @cached_property
    def ids(self) -> list[str]:
        """Of the items of `moves`."""
        return texts_of(self.moves.items)

    @cached_property
    def grades(self) -> Floats | None:
        """Of the items of `moves`; NaN where nobody judged one."""
        if self.query is None or not self.query.grades:
            return None
        return np.array([self.query.grades.get(item, np.nan) for item in self.ids])

    @cached_property
    def is_relevant(self) -> Bools:
        return np.zeros(len(self.moves.items), bool) if self.grades is None else self.grades >= LEAST_RELEVANT_GRADE

    @property
    def relevant_by_effect(self) -> Ints:
        """The relevant items that moved, first the one whose move changes nDCG most."""
        if self.grades is None:
            return np.empty(0, int)
        moved = np.flatnonzero(self.is_relevant & (self.moves.outcomes != "same"))
        effects = np.abs(self.grades * self.moves.discount_gained)[moved]
        return moved[np.argsort(-effects, kind="stable")]

    @property
    def overlap_by_depth(self) -> Trace:
        """At each depth, the share of the top that is in both lists."""
        overlap = self._likeness.overlap
        return Trace(overlap.depth.astype(float), overlap.seen / overlap.depth)

    def _check(self) -> Iterator[Finding | None]:
        is_defined = not np.isnan(self.numbers["spearman"])
        yield about_overlap(self.a, self.b, self.numbers["n_shared"], is_defined)
        yield from about_lists([self.whole_a, self.whole_b], self.tops)
