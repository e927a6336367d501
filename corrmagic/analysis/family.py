"""The other pairs that one pair was picked from, for which its p-values must allow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.multiplicity import benjamini_hochberg, holm

ADJUSTMENTS: Mapping[str, Callable[[Floats], Floats]] = {"Holm": holm, "Benjamini–Hochberg": benjamini_hochberg}


@dataclass(frozen=True, eq=False)
class Family:
    method: str
    size: int
    place: int
    pvalues_of: Callable[[str], Floats]  # a coefficient's, for all pairs
    too_costly: tuple[str, ...] = ()  # coefficients that are not computed for all pairs just to adjust one

    def adjusted(self, coefficient: str, pvalue: float) -> float:
        """The pair's own p may be a robust one, or come after exclusions. It takes its place among the others."""
        # With all others at 1, either method is Bonferroni's.
        pvalues = np.ones(self.size) if coefficient in self.too_costly else self.pvalues_of(coefficient).copy()
        pvalues[self.place] = pvalue
        return float(ADJUSTMENTS[self.method](pvalues)[self.place])

    @property
    def in_words(self) -> str:
        exceptions = "".join(f"; {name.title()}'s by Bonferroni" for name in self.too_costly)
        return f"p-values are adjusted for {self.size:,} pairs ({self.method}{exceptions})." if self.size > 1 else ""
