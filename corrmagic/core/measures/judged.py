"""What a measure is computed from.

Every measure is the mean over all orders of the tied items (McSherry and Najork, 2008).
"""

from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.core.kernels.ordering import repeats
from corrmagic.core.segments import Lists, Segments


@dataclass(frozen=True, eq=False)
class JudgedLists:
    """One run's lists for the judged queries, laid end to end, beside the judgments of those queries."""

    lists: Lists  # that of a query without an answer is empty
    grades: Floats  # of each listed item; NaN where nobody judged it
    judged: Segments  # how many judgments each query has
    ideal_grades: Floats  # each query's grades, the highest first

    def from_grade(self, least: float) -> "JudgedLists":
        """Return the lists with every lower grade as not relevant."""
        grades, ideal = (np.where((one > 0) & (one < least), 0, one) for one in (self.grades, self.ideal_grades))
        return replace(self, grades=grades, ideal_grades=ideal)

    def judged_only(self) -> "JudgedLists":
        """Close the gaps that unjudged items leave. To trec_eval, a negative grade is no judgment."""
        is_kept = self.grades >= 0
        lists = Lists(self.lists.sums(is_kept.astype(int)), repeats(self.lists.first_of_tie[is_kept]))
        return replace(self, lists=lists, grades=self.grades[is_kept])

    def with_more(self, rows: Ints, owners: Ints, more: Floats) -> "JudgedLists":
        """Return the lists with more grades. Each has its query's place in `owners`, and its row or −1 in `rows`."""
        grades = self.grades.copy()
        grades[rows[rows >= 0]] = more[rows >= 0]
        queries = np.append(self.judged.spread(np.arange(len(self.judged.lengths))), owners)
        ideal = np.append(self.ideal_grades, more)
        return JudgedLists(self.lists, grades, Segments(np.bincount(queries)), ideal[np.lexsort((-ideal, queries))])

    def cut_at(self, depths: Ints) -> "JudgedLists":
        """Return the lists with nothing judged below each query's own depth."""
        is_kept = self.lists.top < self.lists.spread(depths)
        return replace(self, grades=np.where(is_kept, self.grades, np.nan))

    @property
    def is_relevant(self) -> Ints:
        """This is 1 or 0, for each listed item."""
        return (self.grades > 0).astype(int)

    @property
    def relevant_in_all(self) -> Ints:
        """This counts, for each query, the relevant items that there are to find."""
        return self.judged.sums((self.ideal_grades > 0).astype(int))

    @property
    def relevant_above_tie(self) -> Ints:
        """This counts, for each listed item, the relevant items that rank strictly above it."""
        return self.above_tie(self.is_relevant)

    def above_tie(self, counts: Ints) -> Ints:
        before: Ints = self.lists.running(counts) - counts
        return before[self.lists.first_of_tie]

    def expected_in_top(self, values: Array, k: int | None) -> Floats:
        """Return, for each query, the sum of the items' values down to depth k."""
        return self.lists.sums_to_depth(self.lists.mean_of_tie(values), k)


def share(part: Floats, whole: Array) -> Floats:
    """Return 0 where there is no whole, as in trec_eval."""
    found: Floats = np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)
    return found
