"""What the analyses of runs share, be they of two runs or of any number."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.family import Family
from corrmagic.analysis.rankings.quality import USUAL_DEPTH, Quality
from corrmagic.analysis.rankings.rank import Query, RankAnalysis
from corrmagic.analysis.rankings.reach import items_shown
from corrmagic.analysis.rankings.unjudged import Unjudged
from corrmagic.checks.rankings.concentrated import concentrated
from corrmagic.checks.rankings.depth import short_lists, unequal_depth
from corrmagic.checks.rankings.lists import about_runs
from corrmagic.core.arrays import Floats
from corrmagic.core.means import Mean
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.collection import SearchCollection
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.ranking import is_score
from corrmagic.inputs.rankings.run import Run
from corrmagic.spec.language import spell


@dataclass(frozen=True, eq=False)
class OverQueries(Analysis):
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
        """None without judgments."""
        return Quality.of(self.runs, self.collection, self.spec)

    @cached_property
    def macro(self) -> Quality | None:
        """With each segment counting once. None without segments."""
        return self.quality.each_segment_once() if self.quality and self.quality.segments else None

    @cached_property
    def unjudged(self) -> Unjudged | None:
        return Unjudged.of(self.quality) if self.quality else None

    @property
    def depth(self) -> int:
        """Of the top that users see."""
        return int((self.quality and self.quality.measures[0].depth) or self.spec["k"] or USUAL_DEPTH)

    @cached_property
    def items_shown(self) -> list[int]:
        return items_shown(self.runs, self.depth)

    def _opened(
        self, query: str, a: GivenList, b: GivenList, measures: Mapping[str, tuple[float, ...]]
    ) -> RankAnalysis:
        """One query's two lists, with all that is known of it."""
        if silent := dict.fromkeys(given.name for given in (a, b) if not len(given)):
            raise CorrmagicError(
                f"The query {wording.quoted(query)} has no results in {wording.listing(silent)}, "
                "so there are no two lists to compare."
            )
        known = Query(query, self.collection.topics.get(query, ""))
        if self.quality and (grades := self.quality.judgments.by_query.get(query)):
            quality = self.quality
            known = Query(
                query, known.text, grades, measures, quality.measures[0], quality.least_grade, quality.is_against_exact
            )
        return RankAnalysis(self.spec.but(title=None), a, b, self.collection.titles, known)

    def failing(self, tolerance: float) -> list[int]:
        """The places of the runs that may be worse than the first by more than the tolerance."""
        quality = self.quality
        if quality is None or len(self.runs) < 2:
            raise CorrmagicError(f"A gate needs two or more runs, and {spell('qrels')} to say which is better.")
        if not (is_score(tolerance) and tolerance >= 0):
            raise CorrmagicError(f"A gate's tolerance is a loss from 0, such as 0.01, not {tolerance!r}.")
        if incomplete := next((one for one in self.findings if one.code == "incomplete"), None):
            raise CorrmagicError(f"A gate cannot judge incomplete responses. {incomplete}")
        if not quality.scores[quality.leading][0].any():
            raise CorrmagicError(
                f"{self.names[0]} scores 0 on every query, so any run would pass. Check its ids against the judgments."
            )
        if tolerance >= (most_to_lose := quality.mean(quality.leading, 0).value):
            raise CorrmagicError(
                f"A gate of {tolerance:g} could never fail, as {self.names[0]} has only {wording.fixed(most_to_lose)} "
                f"of {quality.leading} to lose. Give a loss in those units, such as {most_to_lose / 50:.1g}."
            )
        gains = {run: quality.gain(quality.leading, run) for run in range(1, len(self.runs))}
        return [run for run, gain in gains.items() if gain.by_query.any() and not gain.mean.ci[0] > -tolerance]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        """The same analysis for each segment of the queries."""
        segments = self.collection.segments
        return {level: self._only(queries) for level, queries in segments.queries.items()} if segments else {}

    def _only(self, queries: Sequence[str]) -> Self:
        runs = [run.only(queries) for run in self.runs]
        return replace(self, runs=runs, collection=self.collection.only(queries), picked_from=None, notes=())

    @abstractmethod
    def rbo_with_first(self, run: int) -> tuple[Floats, Mean]:
        """Return a run's rank-biased overlap with the first run, for each query and on average."""

    @abstractmethod
    def _check_similarity(self) -> Iterator[Finding | None]: ...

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
