"""What a measure is computed from.

Every measure is the mean over all orders of the tied items (McSherry and Najork, 2008).
"""

from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.segments import Lists, Segments

LEAST_RELEVANT_GRADE = 1


@dataclass(frozen=True, eq=False)
class JudgedLists:
    """One run's lists for the judged queries, laid end to end, beside the judgments of those queries."""

    lists: Lists  # that of a query without an answer is empty
    grades: Floats  # of each listed item; NaN where nobody judged it
    judged: Segments  # how many judgments each query has
    ideal_grades: Floats  # each query's grades, the highest first

    def from_grade(self, least: int) -> "JudgedLists":
        """With every lower grade as not relevant."""
        grades = np.where(self.grades < least, 0, self.grades)
        return replace(self, grades=grades, ideal_grades=np.where(self.ideal_grades < least, 0, self.ideal_grades))

    def cut_at(self, depths: Ints) -> "JudgedLists":
        """With nothing judged below each query's own depth."""
        is_kept = self.lists.top < self.lists.spread(depths)
        return replace(self, grades=np.where(is_kept, self.grades, np.nan))

    @property
    def is_relevant(self) -> Ints:
        """1 or 0, for each listed item."""
        return (self.grades >= LEAST_RELEVANT_GRADE).astype(int)

    @property
    def relevant_in_all(self) -> Ints:
        """For each query, how many relevant items there are to find."""
        return self.judged.sums((self.ideal_grades >= LEAST_RELEVANT_GRADE).astype(int))

    @property
    def relevant_above_tie(self) -> Ints:
        """For each listed item, the relevant items that rank strictly above it."""
        is_relevant = self.is_relevant
        before: Ints = self.lists.running(is_relevant) - is_relevant
        return before[self.lists.first_of_tie]

    def expected_in_top(self, values: Array, k: int | None) -> Floats:
        """For each query, the sum of the items' values down to depth k."""
        return self.lists.sums_to_depth(self.lists.sum_of_tie(values) / self.lists.size_of_tie, k)


def share(part: Floats, whole: Array) -> Floats:
    """0 where there is no whole, as in trec_eval."""
    found: Floats = np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)
    return found
