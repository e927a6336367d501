"""A leaderboard of two runs, which are also compared query by query."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from corrmagic.analysis.family import Family
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.reach import Origin, origins
from corrmagic.analysis.rankings.similarity import LOWEST, NAMES, answered_by_both, in_batches
from corrmagic.checks.rankings.queries import about_missing, about_overlaps
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.means import Mean, mean_of
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.run import in_order
from corrmagic.progress import working

ByQuery = dict[str, Array]


def _adjusted(quality: Quality, pair: tuple[int, int], measure: str, _: float) -> float:
    return quality.pairwise_gains[measure, *pair].adjusted


@dataclass(frozen=True, eq=False)
class RunsAnalysis(LeaderboardAnalysis):
    """Arrays by query have a value for each of `queries`, which is NaN where it needs a list or a judgment it lacks."""

    @classmethod
    def of_pair(cls, board: LeaderboardAnalysis, i: int, j: int) -> Self:
        spec = board.spec.part(board.names[i], board.names[j], function="compare_runs", title=None, baseline=None)
        quality, pair = board.quality, (min(i, j), max(i, j))
        family = None
        if quality and len(quality.pairs) > 1 and pair in quality.pairs:
            family = Family("Holm", len(quality.pairs), partial(_adjusted, quality, pair))
        return cls(spec, (board.runs[i], board.runs[j]), board.collection, family)

    @cached_property
    def compared(self) -> list[str]:
        """These are the queries that both runs answer."""
        return in_order(answered_by_both(*self.runs))

    @cached_property
    def queries(self) -> list[str]:
        """These are the queries that are compared or judged."""
        unanswered = self.quality.judgments.by_query.keys() - self.compared if self.quality else None
        return in_order([*self.compared, *unanswered]) if unanswered else self.compared

    @cached_property
    def is_compared(self) -> Bools:
        a, b = self.runs
        is_compared: Bools = a.lengths_of(self.queries) * b.lengths_of(self.queries) > 0
        return is_compared

    @cached_property
    def _similarity(self) -> ByQuery:
        parts = defaultdict(list)
        a, b = self.runs
        with working("Comparing the queries"):
            for batch in in_batches(a, b, self.compared, self.spec):
                lengths = batch.matched.a.lengths, batch.matched.b.lengths
                further = {
                    "top_changed": batch.top_changed,
                    "shorter": np.minimum(*lengths),
                    "longer": np.maximum(*lengths),
                }
                for name, values in (batch.numbers | further).items():
                    parts[name].append(values)
        return {name: np.concatenate(values) for name, values in parts.items()}

    def similarity(self, name: str) -> Array:
        values = self._similarity.get(name, np.empty(0))
        if len(values) == len(self.queries):
            return values
        padded = np.full(len(self.queries), np.nan)
        padded[self.is_compared] = values
        return padded

    @cached_property
    def _judged_places(self) -> Ints:
        assert self.quality is not None
        return self.quality.places_of(self.queries)

    def _of_judged(self, values: Floats) -> Floats:
        """Return a value for each of `queries`, from one for each judged query."""
        return np.append(values, np.nan)[self._judged_places]

    @cached_property
    def gain(self) -> Floats:
        """This is each query's gain in the leading measure."""
        assert self.quality is not None
        return self._of_judged(self.quality.gain(self.quality.leading).by_query)

    @cached_property
    def numbers(self) -> ByQuery:
        numbers = {name: self.similarity(name) for name in NAMES}
        if self.quality is None:
            return numbers
        numbers["gain"] = self.gain
        for name, scores in self.quality.scores.items():
            numbers |= {f"{name}_{side}": self._of_judged(row) for side, row in zip("ab", scores)}
        return numbers

    @cached_property
    def means(self) -> dict[str, Mean]:
        weights = self.collection.weights_of(self.queries)
        confidence = self.spec["confidence"]
        return {name: mean_of(self.numbers[name], confidence, weights).within(low) for name, low in LOWEST.items()}

    @cached_property
    def origins(self) -> list[Origin]:
        return origins(self.runs[0], self.runs[1], self.compared, self.depth, self.quality)

    @property
    def overlap(self) -> Floats:
        """This is the share of the longer list that is in both."""
        share: Floats = self.similarity("n_shared") / self.similarity("longer")
        return share

    @property
    def change(self) -> Floats:
        """This is 1 less the overlap. No answer at all shares nothing with the other run's."""
        answered_by_one = sum(run.lengths_of(self.queries) for run in self.runs) > 0
        return np.where(self.is_compared, 1 - self.numbers["rbo"], answered_by_one)

    @property
    def worst_first(self) -> Ints:
        """These are the places of the queries by their weighted loss, or without judgments the most changed first."""
        if self.quality is None:
            return np.argsort(self.numbers["rbo"], kind="stable")
        return np.lexsort((self.numbers["rbo"], self._weighted(self.gain)))

    @property
    def top_changed(self) -> int:
        """This is the number of queries whose first result is another."""
        return int(np.nansum(self.similarity("top_changed")))

    @property
    def top_changed_share(self) -> float:
        return self.top_changed / len(self.compared) if self.compared else math.nan

    def rbo_with_first(self, run: int) -> tuple[Floats, Mean]:
        return self.numbers["rbo"], self.means["rbo"]

    def query(self, place: int) -> RankAnalysis:
        query = self.queries[place]
        return self._opened(self.spec.part(query, title=None), query, GivenList.of_query(self.runs[0], query), [0, 1])

    def _check_similarity(self) -> Iterator[Finding | None]:
        yield about_missing(self.runs, self.queries)
        shared = self.similarity("n_shared") / self.similarity("shorter")
        yield about_overlaps(shared[self.is_compared], is_judged=self.quality is not None)
