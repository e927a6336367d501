"""What a measure is computed from."""

from dataclasses import dataclass

from corrmagic.core.arrays import Floats
from corrmagic.core.segments import Lists, Segments


@dataclass(frozen=True, eq=False)
class JudgedLists:
    """One run's lists for many queries, laid end to end, beside the judgments of those queries."""

    lists: Lists
    grades: Floats  # of each listed item; NaN where nobody judged it
    judged: Segments  # how many judgments each query has
    ideal_grades: Floats  # each query's grades, the highest first
