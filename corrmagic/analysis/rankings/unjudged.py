"""The results that nobody judged, and what judging them could do to the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from corrmagic.analysis.rankings.quality import Quality
from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.means import Gain
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.inputs.rankings.run import query_item_codes

_MOST_DRAWS = 20
_MOST_GRADES_DRAWN = 200_000  # many queries average out in fewer draws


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
        numbers = query_item_codes(owners, items)
        firsts = np.unique(numbers, return_index=True)[1]
        table = np.full((len(found), len(firsts)), -1)
        table[runs, numbers] = rows
        return cls(quality, owners[firsts], items[firsts], table)

    @cached_property
    def ranks(self) -> Floats:
        """These are the ranks, a row for each run, with NaN where it lacks the item."""
        graded = map(self.quality.judgments.graded, self.quality.runs)
        return np.array([np.append(one.lists.top + 1.0, np.nan)[rows] for one, rows in zip(graded, self.rows)])

    @cached_property
    def _worth(self) -> Floats:
        weights = 1.0 if self.quality.weights is None else self.quality.weights[self.owners]
        return self.quality.measures[0].worth_of(self.ranks) * weights

    @property
    def most_telling_first(self) -> Ints:
        """This order starts with the items that would help another run most against the leader, if relevant."""
        leader, *others = self.quality.best_first
        pull = self._worth[others].max(axis=0) - self._worth[leader] if others else self._worth[leader]
        return np.lexsort((self.owners, -pull))

    def likely_direction(self, a: int, b: int) -> int | None:
        """Return the direction of b's gain over a with the gaps filled in a likely way, or None if the answer stays.

        The answer stays if its direction does, or if its interval already holds the new gain.
        """
        quality = self.quality
        measure = quality.measures[0]
        gaps = np.flatnonzero((self.rows[[a, b]] >= 0).any(axis=0))
        # Judgments of right answers alone, such as held-out items, do not tell how often a result is right.
        if not (quality.judgments.has_irrelevant and measure.counts_unjudged_as_wrong and len(gaps)):
            return None

        graded = {run: quality.judgments.graded(quality.runs[run]) for run in (a, b)}
        scores = [
            [
                measure.of(lists.with_more(self.rows[run, gaps], self.owners[gaps], grades))
                for run, lists in graded.items()
            ]
            for grades in self._likely_grades(graded, gaps)
        ]
        of_a, of_b = np.mean(scores, axis=0)
        filled = Gain.between(of_a, of_b, quality.confidence, quality.weights).mean
        now = quality.between(quality.leading, a, b).mean
        stays = quality.direction_of(filled) == quality.direction_of(now) or now.ci[0] <= filled.value <= now.ci[1]
        return None if stays else quality.direction_of(filled)

    def _likely_grades(self, graded: Mapping[int, JudgedLists], gaps: Ints) -> Floats:
        """Return a row of grades for each draw. Each comes from the judged results of the runs that have its item."""
        depth = self.quality.measures[0].depth or np.inf
        known = [one.grades[(one.lists.top < depth) & ~np.isnan(one.grades)] for one in graded.values()]
        in_a, in_b = self.rows[list(graded)][:, gaps] >= 0
        draws = min(max(_MOST_GRADES_DRAWN // len(gaps), 1), _MOST_DRAWS)
        grades = np.zeros((draws, len(gaps)))
        random = np.random.default_rng(0)
        for items, pool in zip((~in_b, ~in_a, in_a & in_b), (*known, np.concatenate(known))):
            if len(pool):
                grades[:, items] = random.choice(pool, (draws, items.sum()))
        return grades
