"""Any number of runs: how good each is, and how alike they are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, combinations

import numpy as np

from corrmagic.analysis.family import Family
from corrmagic.analysis.rankings.over_queries import OverQueries
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.analysis.rankings.similarity import answered_by_both, in_batches
from corrmagic.checks.rankings.queries import about_missing
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.means import Mean, mean_of
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.run import with_numbered_items
from corrmagic.progress import working


@dataclass(frozen=True, eq=False)
class LeaderboardAnalysis(OverQueries):
    kind = "leaderboard"

    @cached_property
    def _rbo_by_query(self) -> dict[tuple[int, int], tuple[Floats, Mean]]:
        """For each pair of runs, over the queries that both answer, and on average."""
        found = {}
        with working("Comparing the runs"):
            for (i, a), (j, b) in combinations(enumerate(with_numbered_items(self.runs)), 2):
                queries = answered_by_both(a, b)
                values = np.concatenate([np.empty(0), *(batch.rbo for batch in in_batches(a, b, queries, self.spec))])
                mean = mean_of(values, self.spec["confidence"], self.collection.weights_of(queries))
                found[i, j] = values, mean.within(0)
        return found

    def rbo_with_first(self, run: int) -> tuple[Floats, Mean]:
        return self._rbo_by_query[0, run]

    @cached_property
    def rbo(self) -> Floats:
        square = np.eye(len(self.runs))
        for (i, j), (_, mean) in self._rbo_by_query.items():
            square[i, j] = square[j, i] = mean.value
        return square

    @property
    def shared_queries(self) -> Ints:
        square = np.diag([np.count_nonzero(run.lists.lengths) for run in self.runs])
        for (i, j), (values, _) in self._rbo_by_query.items():
            square[i, j] = square[j, i] = len(values)
        return square

    def query(self, query: str) -> RankAnalysis:
        """Of a run alone: its list beside the exact one, or the best that the judgments allow."""
        quality = self.quality
        assert quality is not None
        grades = quality.judgments.by_query[query]
        relevant = {item: grade for item, grade in grades.items() if grade > 0}
        best = GivenList("the ideal order", list(relevant), list(relevant.values()))
        if self.collection.exact:
            best = self.collection.exact.list_of(query)
        place = quality.places_of([query])[0]
        measures = {name: (scores[0, place],) for name, scores in quality.scores.items()}
        return self._opened(query, best, self.runs[0].list_of(query), measures)

    @property
    def query_count(self) -> int:
        """Of those that are judged, or without judgments of those that a run has."""
        if self.quality:
            return len(self.quality.judgments.queries)
        return len(set(chain.from_iterable(run.queries for run in self.runs)))

    def pair(self, i: int, j: int) -> RunsAnalysis:
        spec = replace(self.spec.but(title=None, baseline=None), function="compare_runs")
        pairs = self.quality.pairs if self.quality else []
        is_among_several = len(pairs) > 1 and (min(i, j), max(i, j)) in pairs
        family = Family("Holm", len(pairs), partial(self._adjusted, i, j)) if is_among_several else None
        return RunsAnalysis(spec, (self.runs[i], self.runs[j]), self.collection, family)

    def _adjusted(self, i: int, j: int, measure: str, _: float) -> float:
        assert self.quality is not None
        return self.quality.pairwise_gains[measure, min(i, j), max(i, j)].adjusted

    def _check_similarity(self) -> Iterator[Finding | None]:
        if self.quality is None:
            first, *others = self.runs
            in_all = set(first.queries).intersection(*(answered_by_both(first, other) for other in others))
            yield about_missing(self.runs, in_all, "the overlap with some runs")
