"""What a table of all pairs and a screen of one column against the others share."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.family import ADJUSTMENTS, Family
from corrmagic.analysis.pair import PairAnalysis, coefficients_for
from corrmagic.checks.subsets import PHRASES
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.coefficients import Coefficient
from corrmagic.finding import Finding
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.sample import Sample

Cell = tuple[int, int]  # the places of x and y among the columns
Numbers = tuple[float, float, float, float]  # the value, the ends of its interval, and p
_MOVES_R = 0.15  # a pair is marked if a better account of it differs from r by more than this
_ENOUGH_ROWS = 20


def numbers_of(coefficient: Coefficient) -> Numbers:
    return coefficient.value, *coefficient.ci, coefficient.pvalue


@dataclass(frozen=True, eq=False)
class ManyPairs(Analysis):
    """Each pair has its own complete rows. Arrays by pair follow the order of `cells`."""

    adjustment: ClassVar[str]
    given: Observations

    def __post_init__(self) -> None:
        Sample(self.given).refuse_controlled_categories()

    @property
    @abstractmethod
    def cells(self) -> list[Cell]: ...

    @property
    @abstractmethod
    def reviewed(self) -> dict[Cell, list[str]]:
        """For each pair that got the full review, the codes of what moves its number."""

    @abstractmethod
    def _numbers(self, coefficient: str) -> list[Numbers]: ...

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.given.columns]

    @property
    def coefficients(self) -> list[str]:
        return coefficients_for(self.given)

    @cached_property
    def _inferences(self) -> dict[str, dict[str, Floats]]:
        return {}

    def inference(self, coefficient: str) -> dict[str, Floats]:
        """By pair: the "value", the textbook's "low", "high" and "pvalue", and that p "adjusted"."""
        if coefficient not in self._inferences:
            found = dict(zip(("value", "low", "high", "pvalue"), np.array(self._numbers(coefficient), float).T))
            self._inferences[coefficient] = found | {"adjusted": ADJUSTMENTS[self.adjustment](found["pvalue"])}
        return self._inferences[coefficient]

    def _pvalues(self, coefficient: str) -> Floats:
        return self.inference(coefficient)["pvalue"]

    @property
    def _too_costly(self) -> tuple[str, ...]:
        return ()

    def family(self, cell: Cell) -> Family:
        place = self._places.get(cell, self._places.get(cell[::-1], 0))
        return Family(self.adjustment, len(self.cells), place, self._pvalues, self._too_costly)

    @cached_property
    def _places(self) -> dict[Cell, int]:
        return {cell: place for place, cell in enumerate(self.cells)}

    def pair(self, i: int, j: int, *, outside_groups_only: bool = False) -> PairAnalysis:
        x = self.given.columns[i]
        y = self.given.columns[j]
        taken = self.names if outside_groups_only else (x.name, y.name)
        suspects = tuple(suspect for suspect in self.given.suspects if suspect.name not in taken)
        given = replace(self.given, columns=(x, y), suspects=suspects, findings=())
        spec = replace(self.spec, function="corr").but(x=x.name, y=y.name, title=None)
        return PairAnalysis(spec, given)

    def picked_pair(self, i: int, j: int) -> PairAnalysis:
        """With p-values that allow for having looked at every pair."""
        return replace(self.pair(i, j), picked_from=self.family((i, j)))

    def _misleads_by(self, i: int, j: int) -> list[str]:
        """That the table's own columns explain each other is what it shows, so they are not searched for groups."""
        return self.pair(i, j, outside_groups_only=True).warning_codes(_MOVES_R)

    def _are_thin(self, n: Ints) -> Bools:
        """Whether a pair has so few of the table's rows that a large r means little."""
        thin: Bools = n < min(_ENOUGH_ROWS, len(self.given) / 4)
        return thin

    def _thin_columns(self) -> Finding | None:
        counts = np.array([np.count_nonzero(np.isfinite(column.values)) for column in self.given.columns])
        thin = [f"{name} ({n})" for name, n, is_thin in zip(self.names, counts, self._are_thin(counts)) if is_thin]
        if not thin:
            return None
        return Finding("small-n", "note", f"Few values, so listed last: {wording.listing(thin)}.")

    def _pair_name(self, i: int, j: int) -> str:
        return f"{self.names[j]} ~ {self.names[i]}"

    def _misleading_pairs(self) -> Iterator[Finding]:
        pairs_by_code = defaultdict(list)
        for cell, codes in self.reviewed.items():
            for code in codes:
                pairs_by_code[code].append(self._pair_name(*cell))
        for code, pairs in pairs_by_code.items():
            count = wording.count(len(pairs), "pair")
            if len(self.reviewed) < len(self.cells):
                count = f"at least {count} (of {len(self.reviewed)} checked, among {len(self.cells):,})"
            yield Finding(code, "warning", f"{PHRASES[code]} in {count}: {wording.listing(pairs, 3)}.")
