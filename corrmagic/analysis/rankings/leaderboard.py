"""Any number of runs: how good each is, and how alike they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.family import Family
from corrmagic.analysis.rankings.quality import USUAL_DEPTH, Quality
from corrmagic.analysis.rankings.rank import Query, RankAnalysis
from corrmagic.analysis.rankings.reach import items_shown
from corrmagic.analysis.rankings.similarity import answered_by_both, in_batches
from corrmagic.analysis.rankings.unjudged import Unjudged
from corrmagic.checks.rankings.concentrated import concentrated
from corrmagic.checks.rankings.depth import short_lists, unequal_depth
from corrmagic.checks.rankings.lists import about_runs
from corrmagic.checks.rankings.queries import about_missing
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.means import Mean, mean_of
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.collection import SearchCollection
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.run import Run, with_numbered_items
from corrmagic.progress import working
from corrmagic.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class LeaderboardAnalysis(Analysis):
    kind = "runs"

    runs: Sequence[Run]
    collection: SearchCollection = field(default_factory=SearchCollection)
    picked_from: Family | None = None  # the pairs of a leaderboard, if these runs are one of them

    def changed(self, **changes: Any) -> Self:
        return super().changed(**changes).validated()

    def validated(self) -> Self:
        for measure, judgments in self.quality.judgments_of.items() if self.collection.exact and self.quality else ():
            self.collection.refuse_shallow_truth(self.runs, measure.name, judgments.most_to_find or 1)
        return self

    @property
    def names(self) -> list[str]:
        return [run.name for run in self.runs]

    @property
    def longest(self) -> int:
        return max(int(run.lists.lengths.max(initial=1)) for run in self.runs)

    @cached_property
    def quality(self) -> Quality | None:
        """This is None without judgments."""
        return Quality.of(self.runs, self.collection, self.spec)

    @cached_property
    def macro(self) -> Quality | None:
        """This is the quality with each segment counting once, or None without segments."""
        return self.quality.each_segment_once() if self.quality and self.quality.segments else None

    @cached_property
    def unjudged(self) -> Unjudged | None:
        return Unjudged.of(self.quality) if self.quality else None

    @property
    def depth(self) -> int:
        """This is the depth of the top that users see."""
        return int((self.quality and self.quality.measures[0].depth) or self.spec["k"] or USUAL_DEPTH)

    @cached_property
    def items_shown(self) -> list[int]:
        return items_shown(self.runs, self.depth)

    @cached_property
    def _rbo_by_query(self) -> dict[tuple[int, int], tuple[Floats, Mean]]:
        """These are the overlaps of each pair of runs, in the queries that both answer and on average."""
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

    @cached_property
    def queries(self) -> list[str]:
        """These are the judged queries, or without judgments all that some run has."""
        if self.quality:
            return self.quality.judgments.queries
        return list(dict.fromkeys(chain.from_iterable(run.queries for run in self.runs)))

    def worst_of(self, run: int) -> Ints:
        """Return the places of the queries, first those that cost a run most."""
        assert self.quality is not None
        return np.argsort(self._weighted(self.quality.scores[self.quality.leading][run] - 1), kind="stable")

    def _weighted(self, by_query: Floats) -> Floats:
        weights = self.collection.weights_of(self.queries)
        return by_query if weights is None else by_query * weights

    def query(self, place: int) -> RankAnalysis:
        return self.beside_ideal(place, 0)

    def beside_ideal(self, place: int, run: int) -> RankAnalysis:
        """Open a run's list beside the exact one, or beside the best that the judgments allow."""
        assert self.quality is not None
        query = self.queries[place]
        if self.collection.exact:
            best = GivenList.of_query(self.collection.exact, query)
        else:
            relevant = {item: grade for item, grade in self.quality.judgments.by_query[query].items() if grade > 0}
            best = GivenList("the ideal order", list(relevant), list(relevant.values()))
        return self._opened(self.spec.but(title=None), query, best, [run])

    def _opened(self, spec: Spec, query: str, first: GivenList, scored: list[int]) -> RankAnalysis:
        """Open a query, with `first` beside the list of the last of the `scored` runs."""
        second = GivenList.of_query(self.runs[scored[-1]], query)
        if silent := dict.fromkeys(given.name for given in (first, second) if not len(given)):
            raise CorrmagicError(
                f"The query {wording.quoted(query)} has no results in {wording.listing(silent)}, "
                "so there are no two lists to compare."
            )
        known = Query(query, self.collection.topics.get(query, ""))
        if (quality := self.quality) and (grades := quality.judgments.by_query.get(query)):
            place = quality.places_of([query])[0]
            measures = {name: tuple(scores[scored, place]) for name, scores in quality.scores.items()}
            known = Query(
                query, known.text, grades, measures, quality.measures[0], quality.least_grade, quality.is_against_exact
            )
        return RankAnalysis(spec, first, second, self.collection.titles, known)

    @cached_property
    def groups(self) -> dict[Any, Self]:
        """These are the same analysis for each segment of the queries."""
        segments = self.collection.segments
        return {level: self._only(queries) for level, queries in segments.queries.items()} if segments else {}

    def _only(self, queries: Sequence[str]) -> Self:
        runs = [run.only(queries) for run in self.runs]
        return replace(self, runs=runs, collection=self.collection.only(queries), picked_from=None, notes=())

    def _check_similarity(self) -> Iterator[Finding | None]:
        if self.quality is None:
            first, *others = self.runs
            in_all = set(first.queries).intersection(*(answered_by_both(first, other) for other in others))
            yield about_missing(self.runs, in_all, "the overlap with some runs")

    def _check(self) -> Iterator[Finding | None]:
        k = self.spec["k"]
        quality = self.quality
        yield from (note for run in self.runs for note in run.notes if note.code == "incomplete")  # it comes first
        if quality:
            yield from quality.check()
        yield from self._check_similarity()
        yield unequal_depth(self.runs, k, quality.depth_effects if quality else None) or short_lists(self.runs, k)
        yield concentrated(self.runs, k or USUAL_DEPTH, self.collection.titles)
        yield from about_runs(self.runs, k, quality.queries_that_ties_change if quality else None)
