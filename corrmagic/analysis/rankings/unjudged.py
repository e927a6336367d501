"""The results that nobody judged, and what judging them could do to the verdict."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from corrmagic.analysis.rankings.quality import Quality
from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.means import Gain
from corrmagic.inputs.rankings.run import numbered


@dataclass(frozen=True, eq=False)
class Unjudged:
    """Each pair of a query and an unjudged item, once, that some run has within the leading measure's depth."""

    quality: Quality
    owners: Ints  # the places of their queries, among the judged ones
    items: Array
    rows: Ints  # a row for each run: where each item stands in its graded lists, or −1

    @classmethod
    def of(cls, quality: Quality) -> Self:
        judgments = quality.judgments
        depth = 0 if quality.is_against_exact else quality.measures[0].depth or np.inf
        found = []
        for place, run in enumerate(quality.runs):
            graded = judgments.graded(run)
            rows = np.flatnonzero(np.isnan(graded.grades) & (graded.lists.top < depth))
            owners = graded.lists.spread(np.arange(len(judgments.queries)))[rows]
            found.append((np.full(len(rows), place), rows, owners, run.select(judgments.queries).items[rows]))

        runs, rows, owners, items = map(np.concatenate, zip(*found))
        numbers = numbered(owners, items)
        firsts = np.unique(numbers, return_index=True)[1]
        table = np.full((len(found), len(firsts)), -1)
        table[runs, numbers] = rows
        return cls(quality, owners[firsts], items[firsts], table)

    @cached_property
    def ranks(self) -> Floats:
        """A row for each run, with NaN where it lacks the item."""
        graded = map(self.quality.judgments.graded, self.quality.runs)
        return np.array([np.append(one.lists.top + 1.0, np.nan)[rows] for one, rows in zip(graded, self.rows)])

    @cached_property
    def _worth(self) -> Floats:
        weights = 1.0 if self.quality.weights is None else self.quality.weights[self.owners]
        return self.quality.measures[0].worth_of(self.ranks) * weights

    @property
    def most_telling_first(self) -> Ints:
        """First those that would help another run most against the leader, if they were relevant."""
        leader, *others = self.quality.best_first
        pull = self._worth[others].max(axis=0) - self._worth[leader] if others else self._worth[leader]
        return np.lexsort((self.owners, -pull))

    def could_put_ahead(self, trailing: int, leading: int, *, clearly: bool) -> bool:
        """If those that favour the trailing run got the highest grade, and the others none."""
        quality = self.quality
        favour = self._worth[trailing] > self._worth[leading]
        if not (favour.any() and quality.judgments.relevant_grades):
            return False
        grade = quality.judgments.relevant_grades[-1]
        scores = []
        for run in (leading, trailing):
            rows = self.rows[run, favour]
            graded = quality.judgments.graded(quality.runs[run])
            scores.append(quality.measures[0].of(graded.with_more(rows[rows >= 0], self.owners[favour], grade)))
        gain = Gain.between(scores[0], scores[1], quality.confidence, quality.weights).mean
        return gain.value > 0 and (gain.pvalue < 1 - quality.confidence or not clearly)
