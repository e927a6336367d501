"""How two ranked lists differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair.traces import Trace
from corrmagic.analysis.rankings.moves import Moves, Standing
from corrmagic.analysis.rankings.similarity import Similarity
from corrmagic.checks.rankings.lists import about_lists, about_overlap
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.measures.table import Measure
from corrmagic.core.tau_ap import tau_ap
from corrmagic.core.top_k import PairCounts, kendall_range
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList, tops_of
from corrmagic.inputs.rankings.run import Run, match_lists, texts_of

_DEEPEST = 10_000  # to which an item's rank past k is looked up, since ordering more would be slow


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
        """These are the relevant items, the best first."""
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
    def tops(self) -> list[Run]:
        """These are the two lists as they are compared, cut at k."""
        return tops_of([self.whole_a, self.whole_b], self.spec["k"])

    @property
    def a(self) -> Run:
        return self.tops[0]

    @property
    def b(self) -> Run:
        return self.tops[1]

    @cached_property
    def _similarity(self) -> Similarity:
        return Similarity(match_lists([self.a], [self.b]), self.spec)

    @property
    def longest(self) -> int:
        return max(len(self.whole_a), len(self.whole_b))

    @property
    def is_cut(self) -> bool:
        return self.longest > (self.spec["k"] or self.longest)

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
        return kendall_range(len(self.a.items), len(self.b.items), self.spec["penalty"])

    @cached_property
    def moves(self) -> Moves:
        """These are the items of a in order, then those only in b."""
        matched = self._similarity.matched
        only_in_b = np.delete(np.arange(len(self.b.items)), matched.in_b)
        in_a = np.append(np.arange(len(self.a.items)), np.full(len(only_in_b), -1))
        in_b = np.append(np.full(len(self.a.items), -1), only_in_b)
        in_b[matched.in_a] = matched.in_b
        items = [*self.a.items.tolist(), *self.b.items[only_in_b].tolist()]
        return Moves(items, Standing.at(in_a, self.a), Standing.at(in_b, self.b))

    @cached_property
    def _uncut(self) -> list[Run]:
        k = self.spec["k"]
        return self.tops if k is None else tops_of([self.whole_a, self.whole_b], max(k, _DEEPEST))

    @cached_property
    def true_moves(self) -> Moves:
        """These are the same items by their ranks in the whole lists, past k too."""
        return self.moves if self.spec["k"] is None else Moves.of(self.moves.items, *self._uncut)

    @cached_property
    def largest_changes(self) -> Ints:
        return self.true_moves.largest_first(self.spec["persistence"])

    @cached_property
    def ids(self) -> list[str]:
        """These are the items of `moves`, as text."""
        return texts_of(self.moves.items)

    @cached_property
    def grades(self) -> Floats | None:
        """These are the grades of the items of `moves`, with NaN where nobody judged one."""
        if self.query is None or not self.query.grades:
            return None
        otherwise = 0 if self.query.is_against_exact else np.nan
        return np.array([self.query.grades.get(item, otherwise) for item in self.ids], float)

    @cached_property
    def is_relevant(self) -> Bools:
        relevant = set(self.query.relevant if self.query else ())
        return np.array([item in relevant for item in self.ids], bool)

    @cached_property
    def relevant_moves(self) -> Moves:
        """These are the moves of all relevant items in the whole lists, the best first, also if neither has them."""
        as_text = [replace(one, items=np.array(one.texts, object)) for one in self._uncut]
        return Moves.of(self.query.relevant if self.query else [], *as_text)

    @cached_property
    def effects(self) -> Floats:
        """This is roughly what each of `relevant_moves` does to the leading measure."""
        assert self.query is not None
        measure, moves = self.query.leading, self.relevant_moves
        gained = measure.worth_of(moves.b.first) - measure.worth_of(moves.a.first)
        grades = (
            1 if measure.is_binary else measure.gain_of(np.array([self.query.grades[item] for item in moves.items]))
        )
        return np.where(moves.outcomes != "same", gained * grades, 0)

    def unjudged_within(self, depth: int) -> list[int]:
        """Return for each list how many of its items down to this depth nobody judged."""
        judged = self.query.grades if self.query else {}
        return [sum(item not in judged for item in one.texts[:depth]) for one in self._uncut]

    @property
    def overlap_by_depth(self) -> Trace:
        """This is, at each depth, the share of the top that is in both lists."""
        overlap = self._similarity.overlap
        return Trace(overlap.depth.astype(float), overlap.seen / overlap.depth)

    def _check(self) -> Iterator[Finding | None]:
        is_defined = not np.isnan(self.numbers["spearman"])
        yield about_overlap(self.a, self.b, self.numbers["n_shared"], is_defined)
        yield from about_lists([self.whole_a, self.whole_b], self.tops)
