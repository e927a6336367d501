"""How good runs are, by their judgments. A judged query that a run does not answer scores 0."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, repeat

import numpy as np

from corrmagic.checks.rankings.depth import DepthEffect
from corrmagic.checks.rankings.queries import about_unanswered, about_unjudged
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.means import Gain, Mean, mean_of
from corrmagic.core.measures.table import Measure, measures_named
from corrmagic.core.multiplicity import holm
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.collection import SearchCollection
from corrmagic.inputs.rankings.judgments import Judgments
from corrmagic.inputs.rankings.run import Run
from corrmagic.spec.spec import Spec

USUAL_DEPTH = 10


@dataclass(frozen=True)
class PairwiseGain:
    """One run against another, in one measure."""

    a: int  # the places of the two runs
    b: int
    measure: str
    gain: Gain
    adjusted: float  # p, allowing for all pairs of runs


@dataclass(frozen=True, eq=False)
class Quality:
    runs: Sequence[Run]
    judgments_of: Mapping[Measure, Judgments]  # the first one leads; an exact search is cut at each one's depth
    confidence: float
    is_against_exact: bool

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
            judgments_of[measure] = judgments
        return cls(runs, judgments_of, spec["confidence"], collection.exact is not None)

    @property
    def measures(self) -> list[Measure]:
        return list(self.judgments_of)

    @property
    def judgments(self) -> Judgments:
        return self.judgments_of[self.measures[0]]

    @property
    def leading(self) -> str:
        return self.measures[0].name

    def by_query(self, measure: Measure) -> Floats:
        """A row for each run, and a column for each judged query."""
        judgments = self.judgments_of.get(measure, self.judgments)
        # A long list can hold more of the tied neighbours than there are to find.
        return np.minimum([measure.of(judgments.graded(run)) for run in self.runs], 1.0)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        return {measure.name: self.by_query(measure) for measure in self.measures}

    def places_of(self, queries: Sequence[str]) -> Ints:
        """Among the judged queries; −1 for one that is not."""
        return np.fromiter(map(self._places.get, queries, repeat(-1)), int, len(queries))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {query: place for place, query in enumerate(self.judgments.queries)}

    def mean(self, measure: str, run: int) -> Mean:
        return mean_of(self.scores[measure][run], self.confidence).within(0)

    @cached_property
    def pairwise_gains(self) -> dict[tuple[str, int, int], PairwiseGain]:
        """For each measure and pair of runs, in order."""
        pairs = list(combinations(range(len(self.runs)), 2))
        found = {}
        for measure, scores in self.scores.items():
            gains = [Gain.between(scores[a], scores[b], self.confidence) for a, b in pairs]
            adjusted = holm(np.array([gain.mean.pvalue for gain in gains]))
            for (a, b), gain, pvalue in zip(pairs, gains, adjusted.tolist()):
                found[measure, a, b] = PairwiseGain(a, b, measure, gain, pvalue)
        return found

    def gain(self, measure: str, run: int = 1) -> Gain:
        """Over the first run."""
        return self.pairwise_gains[measure, 0, run].gain

    def unjudged(self, depth: int | None) -> list[float]:
        """For each run, the share of its results down to this depth that nobody judged."""
        shares = []
        for run in self.runs:
            graded = self.judgments.graded(run)
            is_in_top = graded.lists.top < (depth or np.inf)
            shares.append(float(np.isnan(graded.grades[is_in_top]).mean()) if is_in_top.any() else np.nan)
        return shares

    def depth_effects(self, run: int) -> Iterator[DepthEffect]:
        """What is left of each gain over the first run, if each query's two lists are cut to one length."""
        for measure, judgments in self.judgments_of.items():
            a = judgments.graded(self.runs[0])
            b = judgments.graded(self.runs[run])
            shorter = np.minimum(a.lists.lengths, b.lists.lengths)
            depths = np.where(shorter > 0, shorter, np.iinfo(int).max)  # no answer at all is another matter
            at_equal_depth = measure.of(b.cut_at(depths)) - measure.of(a.cut_at(depths))
            yield DepthEffect(measure, self.gain(measure.name, run).mean.value, float(at_equal_depth.mean()))

    def check(self) -> Iterator[Finding | None]:
        yield from self.judgments.notes
        yield from about_unanswered(self.runs, self.judgments.queries)
        shares = self.unjudged(self.measures[0].depth)
        names = [run.name for run in self.runs]
        yield about_unjudged(dict(zip(names, shares)), self.leading, is_against_exact=self.is_against_exact)
