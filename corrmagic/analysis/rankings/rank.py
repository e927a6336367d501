"""How two ranked lists differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair.traces import Trace
from corrmagic.analysis.rankings.moves import Moves
from corrmagic.analysis.rankings.similarity import Likeness
from corrmagic.checks.rankings.lists import about_lists, about_overlap
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.measures.table import Measure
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
    # The scores of the two lists, or of the second alone where the first is the ideal that it is held against.
    measures: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    leading: Measure = field(default_factory=lambda: Measure("nDCG"))
    least_grade: float = 0
    is_against_exact: bool = False  # then the grades are those of the exact neighbours, the nearest first

    @property
    def relevant(self) -> list[str]:
        """The best first."""
        best_first = sorted(self.grades, key=self.grades.__getitem__, reverse=True)
        return [item for item in best_first if self.grades[item] > 0 and self.grades[item] >= self.least_grade]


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
    def _similarity(self) -> Likeness:
        return Likeness(match([self.a], [self.b]), self.spec)

    @property
    def longest(self) -> int:
        return max(len(self.whole_a), len(self.whole_b))

    @cached_property
    def numbers(self) -> dict[str, Any]:
        return {name: values[0].item() for name, values in self._similarity.numbers.items()}

    @cached_property
    def tau_ap(self) -> float:
        matched = self._similarity.matched
        return tau_ap(matched.a.ranks[matched.in_a], matched.b.ranks[matched.in_b])

    @property
    def pair_counts(self) -> PairCounts:
        return self._similarity.orders.pairs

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
    def largest_changes(self) -> Ints:
        return self.true_moves.largest_first(self.spec["persistence"])

    @cached_property
    def ids(self) -> list[str]:
        """Of the items of `moves`."""
        return texts_of(self.moves.items)

    @cached_property
    def grades(self) -> Floats | None:
        """Of the items of `moves`; NaN where nobody judged one."""
        if self.query is None or not self.query.grades:
            return None
        otherwise = 0 if self.query.is_against_exact else np.nan
        return np.array([self.query.grades.get(item, otherwise) for item in self.ids], float)

    @cached_property
    def is_relevant(self) -> Bools:
        relevant = set(self.query.relevant if self.query else ())
        return np.array([item in relevant for item in self.ids], bool)

    @cached_property
    def effects(self) -> Floats:
        """Roughly, what each item's move does to the leading measure."""
        if self.query is None or self.grades is None:
            return np.zeros(len(self.ids))
        measure, moves = self.query.leading, self.true_moves
        gained = measure.worth_of(moves.b.first) - measure.worth_of(moves.a.first)
        counts = self.is_relevant & (moves.outcomes != "same")
        return np.where(counts, gained * (1 if measure.is_binary else self.grades), 0)

    @property
    def relevant_by_effect(self) -> Ints:
        """The relevant items whose move changes the leading measure, the largest change first."""
        moved = np.flatnonzero(self.effects)
        return moved[np.argsort(-np.abs(self.effects[moved]), kind="stable")]

    @cached_property
    def relevant_moves(self) -> Moves:
        """Of all relevant items, the best first, also those that neither list has."""
        whole = tops_of([self.whole_a, self.whole_b], None)
        as_text = [replace(one, items=tuple(texts_of(one.items))) for one in whole]
        return Moves.of(self.query.relevant if self.query else [], *as_text)

    @property
    def overlap_by_depth(self) -> Trace:
        """At each depth, the share of the top that is in both lists."""
        overlap = self._similarity.overlap
        return Trace(overlap.depth.astype(float), overlap.seen / overlap.depth)

    def _check(self) -> Iterator[Finding | None]:
        is_defined = not np.isnan(self.numbers["spearman"])
        yield about_overlap(self.a, self.b, self.numbers["n_shared"], is_defined)
        yield from about_lists([self.whole_a, self.whole_b], self.tops)
