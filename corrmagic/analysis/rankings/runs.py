"""Two runs, query by query."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.analysis.rankings.over_queries import OverQueries
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.reach import Origin, origins
from corrmagic.analysis.rankings.similarity import LOWEST, NAMES, answered_by_both, in_batches
from corrmagic.checks.rankings.queries import about_missing, about_overlaps
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.means import Mean, mean_of
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.run import in_order
from corrmagic.progress import working

ByQuery = dict[str, Array]


@dataclass(frozen=True, eq=False)
class RunsAnalysis(OverQueries):
    """Arrays by query have a value for each of `queries`, which is NaN where it needs a list or a judgment it lacks."""

    kind = "runs"

    @cached_property
    def compared(self) -> list[str]:
        """The queries that both runs answer."""
        return in_order(answered_by_both(*self.runs))

    @cached_property
    def queries(self) -> list[str]:
        """Those that are compared or judged."""
        unanswered = self.quality.judgments.by_query.keys() - self.compared if self.quality else None
        return in_order([*self.compared, *unanswered]) if unanswered else self.compared

    @cached_property
    def _is_compared(self) -> Bools:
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
        padded[self._is_compared] = values
        return padded

    @cached_property
    def _judged_places(self) -> Ints:
        assert self.quality is not None
        return self.quality.places_of(self.queries)

    def _of_judged(self, values: Floats) -> Floats:
        """From a value for each judged query."""
        return np.append(values, np.nan)[self._judged_places]

    @cached_property
    def gain(self) -> Floats:
        """In the leading measure."""
        assert self.quality is not None
        return self._of_judged(self.quality.gain(self.quality.leading).by_query)

    @cached_property
    def numbers(self) -> ByQuery:
        numbers = {name: self.similarity(name) for name in NAMES}
        if self.quality is None:
            return numbers
        numbers["gain"] = self.gain
        for name, scores in self.quality.scores.items():
            numbers |= self._of_both(name, scores)
        return numbers

    def _of_both(self, name: str, scores: Floats) -> ByQuery:
        return {f"{name}_{side}": self._of_judged(row) for side, row in zip("ab", scores)}

    @property
    def topics(self) -> list[str | None]:
        return list(map(self.collection.topics.get, self.queries))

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
        """The share of the longer list that is in both."""
        share: Floats = self.similarity("n_shared") / self.similarity("longer")
        return share

    @property
    def change(self) -> Floats:
        """No answer at all shares nothing with the other run's."""
        answered_by_one = sum(run.lengths_of(self.queries) for run in self.runs) > 0
        return np.where(self._is_compared, 1 - self.numbers["rbo"], answered_by_one)

    @property
    def worst_first(self) -> Ints:
        """Without judgments, the most changed first."""
        if self.quality is None:
            return np.argsort(self.numbers["rbo"], kind="stable")
        weights = self.collection.weights_of(self.queries)
        return np.lexsort((self.numbers["rbo"], self.gain if weights is None else self.gain * weights))

    @property
    def top_changed(self) -> int:
        """In how many queries the first result is another."""
        return int(np.nansum(self.similarity("top_changed")))

    @property
    def top_changed_share(self) -> float:
        return self.top_changed / len(self.compared) if self.compared else math.nan

    def rbo_with_first(self, run: int) -> tuple[Floats, Mean]:
        return self.numbers["rbo"], self.means["rbo"]

    def query(self, place: int) -> RankAnalysis:
        query = self.queries[place]
        a, b = (run.list_of(query) for run in self.runs)
        names = self.quality.scores if self.quality else ()
        measures = {name: (self.numbers[f"{name}_a"][place], self.numbers[f"{name}_b"][place]) for name in names}
        return self._opened(query, a, b, measures)

    def _check_similarity(self) -> Iterator[Finding | None]:
        yield about_missing(self.runs, self.queries)
        shared = self.similarity("n_shared") / self.similarity("shorter")
        yield about_overlaps(shared[self._is_compared])
