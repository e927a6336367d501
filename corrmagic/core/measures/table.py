"""The table of measures. The first one leads the report."""

from collections.abc import Callable
from dataclasses import dataclass

from corrmagic.core.arrays import Floats
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.measures.ndcg import ndcg


@dataclass(frozen=True)
class Measure:
    name: str  # in column names, such as ndcg_a
    label: str
    compute: Callable[[JudgedLists, int | None], Floats]  # for each query at depth k; NaN if it has no judgments


MEASURES: tuple[Measure, ...] = (
    Measure("ndcg", "nDCG", ndcg),
)  # fmt: skip
