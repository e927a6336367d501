"""What the analyses of runs share, be they of two runs or of any number."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.quality import USUAL_DEPTH, Quality
from corrmagic.checks.rankings.concentrated import concentrated
from corrmagic.checks.rankings.depth import short_lists, unequal_depth
from corrmagic.checks.rankings.lists import about_runs
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.collection import SearchCollection
from corrmagic.inputs.rankings.run import Run


@dataclass(frozen=True, eq=False)
class OverQueries(Analysis):
    runs: Sequence[Run]
    collection: SearchCollection = field(default_factory=SearchCollection)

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
    def groups(self) -> dict[Any, Self]:
        """The same analysis for each segment of the queries."""
        segments = self.collection.segments
        return {level: self._only(queries) for level, queries in segments.queries.items()} if segments else {}

    def _only(self, queries: Sequence[str]) -> Self:
        runs = [run.only(queries) for run in self.runs]
        return replace(self, runs=runs, collection=self.collection.only(queries), notes=())

    @abstractmethod
    def _check_likeness(self) -> Iterator[Finding | None]: ...

    def _check(self) -> Iterator[Finding | None]:
        k = self.spec["k"]
        quality = self.quality
        if quality:
            yield from quality.check()
        yield from self._check_likeness()
        yield unequal_depth(self.runs, k, quality.depth_effects if quality else None) or short_lists(self.runs, k)
        yield concentrated(self.runs, k or USUAL_DEPTH, self.collection.titles)
        yield from about_runs(self.runs, k, is_judged=quality is not None)
