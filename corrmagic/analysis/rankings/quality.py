"""How good runs are, by their judgments. A judged query that a run does not answer scores 0."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import combinations, repeat
from typing import Any, Self

import numpy as np

from corrmagic.checks.rankings.depth import DepthEffect
from corrmagic.checks.rankings.queries import about_grades, about_unanswered, about_unjudged, about_weights
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.kernels.ordering import repeats
from corrmagic.core.means import Gain, Mean, mean_of
from corrmagic.core.measures.table import Measure, measures_named
from corrmagic.core.multiplicity import holm
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.collection import SearchCollection
from corrmagic.inputs.rankings.judgments import Judgments
from corrmagic.inputs.rankings.run import Run
from corrmagic.spec.spec import Spec

USUAL_DEPTH = 10
ALL_QUERIES = slice(None)


@dataclass(frozen=True)
class AdjustedGain:
    gain: Gain
    adjusted: float  # its p, allowing for all that it is tested with


def _adjusted(gains: Mapping[Any, Gain]) -> dict[Any, AdjustedGain]:
    pvalues = holm(np.array([gain.mean.pvalue for gain in gains.values()]))
    return dict(zip(gains, map(AdjustedGain, gains.values(), pvalues.tolist())))


@dataclass(frozen=True, eq=False)
class Quality:
    runs: Sequence[Run]
    judgments_of: Mapping[Measure, Judgments]  # the first one leads; an exact search is cut at each one's depth
    confidence: float
    is_against_exact: bool
    weights: Floats | None = None  # of each judged query
    has_baseline: bool = False  # then each run is compared with the first one only
    segments: Mapping[Any, Sequence[str]] = field(default_factory=dict)  # the queries of each

    @classmethod
    def of(cls, runs: Sequence[Run], collection: SearchCollection, spec: Spec) -> "Quality | None":
        depth = int(spec["k"] or collection.usual_depth(USUAL_DEPTH))
        usual = Measure("R" if collection.exact else "nDCG", depth)
        judgments_at = cache(collection.judgments)
        judgments_of = {}
        for measure in [usual] if spec["measures"] is None else measures_named(spec["measures"]):
            judgments = judgments_at(measure.depth or depth)
            if judgments is None or not judgments.by_query:
                return None
            judgments_of[replace(measure, usual_rel=spec["relevant"])] = judgments
        weights = collection.weights_of(next(iter(judgments_of.values())).queries)
        if weights is not None and not weights.any():
            return None
        segments = collection.segments.queries if collection.segments else {}
        is_against_exact = collection.exact is not None
        return cls(runs, judgments_of, spec["confidence"], is_against_exact, weights, bool(spec["baseline"]), segments)

    @cached_property
    def places_by_segment(self) -> dict[Any, Ints]:
        """These are the places of each segment's judged queries. A segment that counts for nothing is left out."""
        counts = np.append(self._weights > 0, False)  # the last is for the place −1
        found = {level: self.places_of(queries) for level, queries in self.segments.items()}
        return {level: places[places >= 0] for level, places in found.items() if counts[places].any()}

    @property
    def _weights(self) -> Floats:
        return np.ones(len(self.judgments.queries)) if self.weights is None else self.weights

    def each_segment_once(self) -> Self:
        """Return the quality under the weights that make a mean over queries the mean of the segments' means."""
        weights = self._weights.copy()
        for places in self.places_by_segment.values():
            weights[places] /= weights[places].sum()
        return replace(self, weights=weights)

    @property
    def measures(self) -> list[Measure]:
        return list(self.judgments_of)

    @property
    def judgments(self) -> Judgments:
        return self.judgments_of[self.measures[0]]

    @property
    def leading(self) -> str:
        return self.measures[0].name

    @property
    def least_grade(self) -> float:
        """This is the grade from which an item is shown as relevant, or 0 for any grade above that."""
        return self.measures[0].rel or self.measures[0].usual_rel or 0

    def by_query(self, measure: Measure) -> Floats:
        """Return a row for each run, and a column for each judged query."""
        judgments = self.judgments_of.get(measure, self.judgments)
        # A long list can hold more of the tied neighbours than there are to find.
        return np.minimum([measure.of(judgments.graded(run)) for run in self.runs], 1.0)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        return {measure.name: self.by_query(measure) for measure in self.measures}

    def places_of(self, queries: Sequence[str]) -> Ints:
        """Return the places of queries among the judged ones, with −1 for one that is not judged."""
        return np.fromiter(map(self._places.get, queries, repeat(-1)), int, len(queries))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {query: place for place, query in enumerate(self.judgments.queries)}

    def weights_at(self, places: Ints | slice) -> Floats | None:
        return None if self.weights is None else self.weights[places]

    def mean(self, measure: str, run: int, places: Ints | slice = ALL_QUERIES) -> Mean:
        return mean_of(self.scores[measure][run, places], self.confidence, self.weights_at(places)).within(0)

    @cached_property
    def best_first(self) -> list[int]:
        """These are the places of the runs, in the order of the leading measure."""
        return sorted(range(len(self.runs)), key=lambda run: -round(self.mean(self.leading, run).value, 12))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in combinations(range(len(self.runs)), 2) if a == 0 or not self.has_baseline]

    def clearly_beats(self, measure: str, run: int, other: int) -> bool:
        pair = self.pairwise_gains.get((measure, min(run, other), max(run, other)))
        return pair is not None and pair.adjusted < 1 - self.confidence and (pair.gain.mean.value > 0) == (run > other)

    def between(self, measure: str, a: int, b: int, places: Ints | slice = ALL_QUERIES) -> Gain:
        """Return the gain of run b over run a, on the judged queries at these places."""
        scores = self.scores[measure]
        return Gain.between(scores[a, places], scores[b, places], self.confidence, self.weights_at(places))

    def direction_of(self, gain: Mean) -> int:
        """Return 1 for a clear gain, −1 for a clear loss, and otherwise 0."""
        return int(np.sign(gain.value)) if gain.pvalue < 1 - self.confidence else 0

    @cached_property
    def pairwise_gains(self) -> dict[tuple[str, int, int], AdjustedGain]:
        """These are the gains for each measure and pair of runs, adjusted within each measure."""
        found: dict[tuple[str, int, int], AdjustedGain] = {}
        for measure in self.scores:
            found |= _adjusted({(measure, a, b): self.between(measure, a, b) for a, b in self.pairs})
        return found

    def by_segment(self, a: int, b: int) -> dict[Any, AdjustedGain]:
        """Return each segment's gain of run b over run a, in the leading measure."""
        segments = self.places_by_segment.items()
        return _adjusted({level: self.between(self.leading, a, b, places) for level, places in segments})

    def gain(self, measure: str, run: int = 1) -> Gain:
        """Return a run's gain over the first run."""
        return self.pairwise_gains[measure, 0, run].gain

    def unjudged(self, depth: int | None) -> list[float]:
        """Return, for each run, the share of its results down to this depth that nobody judged."""
        shares = []
        for run in self.runs:
            graded = self.judgments.graded(run)
            is_in_top = graded.lists.top < (depth or np.inf)
            shares.append(float(np.isnan(graded.grades[is_in_top]).mean()) if is_in_top.any() else np.nan)
        return shares

    def depth_effects(self, run: int) -> Iterator[DepthEffect]:
        """Return what is left of each gain over the first run, if each query's two lists are cut to one length."""
        for measure, judgments in self.judgments_of.items():
            a = judgments.graded(self.runs[0])
            b = judgments.graded(self.runs[run])
            shorter = np.minimum(a.lists.lengths, b.lists.lengths)
            depths = np.where(shorter > 0, shorter, np.iinfo(int).max)  # no answer at all is another matter
            at_equal_depth = measure.of(b.cut_at(depths)) - measure.of(a.cut_at(depths))
            yield DepthEffect(
                measure,
                self.gain(measure.name, run).mean.value,
                float(np.average(at_equal_depth, weights=self.weights)),
            )

    def queries_that_ties_change(self, run: Run) -> Bools:
        """Return for each judged query whether a measure sees a tie between different grades."""
        graded = self.judgments.graded(run)
        depth = max(math.inf if one.judged_only else one.depth or math.inf for one in self.measures)
        matters = graded.lists.tied & (graded.lists.top < depth) & ~repeats(np.nan_to_num(graded.grades))
        changed: Bools = graded.lists.sums(matters.astype(int)) > 0
        return changed

    def check(self) -> Iterator[Finding | None]:
        yield from self.judgments.notes
        yield from about_unanswered(self.runs, self.judgments.queries)
        yield about_grades(self.measures, self.judgments.relevant_grades)
        yield about_weights(self.weights)
        shares = dict(zip((run.name for run in self.runs), self.unjudged(self.measures[0].depth)))
        has_irrelevant = self.judgments.has_irrelevant
        yield about_unjudged(shares, self.leading, is_exact=self.is_against_exact, has_irrelevant=has_irrelevant)
