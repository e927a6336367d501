"""Whether the groups of a pair differ."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.core.arrays import Floats
from corrmagic.core.comparison import one_correlation_pvalue, one_slope_pvalue, pairwise_differences


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """Rows without a group take no part."""

    pair: PairAnalysis

    @property
    def groups(self) -> dict[Any, PairAnalysis]:
        return {level: group for level, group in self.pair.groups.items() if level is not None}

    @property
    def slope_pvalue(self) -> float:
        return one_slope_pvalue([group.source.moments for group in self.groups.values() if group.has_distances])

    @property
    def pearson_pvalue(self) -> float:
        return one_correlation_pvalue(*self._pearsons_and_moments())

    @property
    def pairs_of_levels(self) -> list[tuple[Any, Any]]:
        return list(combinations(self.groups, 2))

    @property
    def differences(self) -> dict[str, Floats]:
        """In the order of `pairs_of_levels`."""
        return pairwise_differences(*self._pearsons_and_moments())

    def _pearsons_and_moments(self) -> tuple[list[Any], list[Any]]:
        groups = self.groups.values()
        return [group.coefficient("pearson") for group in groups], [group.source.moments for group in groups]
