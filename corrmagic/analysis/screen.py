"""Every other column against one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.analysis.many_pairs import Cell, ManyPairs, Numbers, numbers_of
from corrmagic.analysis.pair import CoefficientRow
from corrmagic.checks.constant import constant
from corrmagic.checks.screen import turning_strength
from corrmagic.checks.small_n import small_n
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.core.comparison import Difference, overlapping_difference
from corrmagic.core.moments import moments_of
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Sample
from corrmagic.progress import tracked, working

LEADERS = 20


@dataclass(frozen=True)
class _Summary:
    """All that is kept of a pair. Its sorted rows, for hundreds of columns, would outweigh the table."""

    n: int
    numbers: dict[str, Numbers]
    turning: float


@dataclass(frozen=True, eq=False)
class ScreenAnalysis(ManyPairs):
    """The first column is y. A candidate is one of the others, counted from 0."""

    kind = "screen"
    adjustment = "Benjamini–Hochberg"

    @cached_property
    def cells(self) -> list[Cell]:
        return [(place, 0) for place in range(1, len(self.names))]

    @property
    def candidates(self) -> list[str]:
        return self.names[1:]

    @cached_property
    def _summaries(self) -> list[_Summary]:
        with working("Relating the columns"):
            return [self._summary(cell) for cell in tracked(self.cells, "Relating the columns")]

    def _summary(self, cell: Cell) -> _Summary:
        pair = self.pair(*cell)
        numbers = {name: numbers_of(pair.plain_coefficient(name)) for name in COEFFICIENTS}
        x, y = pair.sample.columns
        return _Summary(pair.n, numbers, turning_strength(x.values, y.values, len(self.cells)))

    def _numbers(self, coefficient: str) -> list[Numbers]:
        return [summary.numbers[coefficient] for summary in self._summaries]

    @cached_property
    def n(self) -> Ints:
        return np.array([summary.n for summary in self._summaries])

    @cached_property
    def values(self) -> Floats:
        """Pearson's r, or Spearman's ρ for ordered categories."""
        pearson = self.inference("pearson")["value"]
        return np.where(np.isnan(pearson), self.inference("spearman")["value"], pearson)

    @cached_property
    def turning(self) -> Floats:
        """The correlation of y with a curve in the column, where that curve changes direction. Elsewhere 0."""
        return np.array([summary.turning for summary in self._summaries])

    @cached_property
    def strongest(self) -> Ints:
        """The candidates by the size of r."""
        return self._by_size(np.abs(self.values))

    @cached_property
    def ranking(self) -> Ints:
        """The same, with those lifted whose relation turns."""
        return self._by_size(np.maximum(np.abs(self.values), self.turning))

    def _by_size(self, sizes: Floats) -> Ints:
        return np.lexsort((-np.nan_to_num(sizes, nan=-1), self._are_thin(self.n) | np.isnan(sizes)))

    @cached_property
    def _rows(self) -> dict[int, CoefficientRow]:
        return {}

    def row(self, candidate: int) -> CoefficientRow:
        """As the opened pair shows it, and so with a robust interval where that leads."""
        if candidate not in self._rows:
            self._rows[candidate] = self.picked_pair(*self.cells[candidate]).leading_row
        return self._rows[candidate]

    @cached_property
    def reviewed(self) -> dict[Cell, list[str]]:
        cells = [self.cells[candidate] for candidate in self.ranking[:LEADERS]]
        with working("Checking the leaders"):
            return {cell: self._misleads_by(*cell) for cell in tracked(cells, "Checking the leaders")}

    def misleads(self, candidate: int) -> bool:
        return bool(self.reviewed.get(self.cells[candidate]) or self.turning[candidate])

    def compare(self, first: int, second: int) -> Difference:
        """On the rows that have y and both candidates."""
        columns = tuple(self.given.columns[place] for place in (0, first + 1, second + 1))
        for column in columns:
            if column.kind == "ordinal":
                raise CorrmagicError(f"{column.name} holds ordered categories, which have no Pearson's r to compare.")
        sample = Sample(replace(self.given, columns=columns), self.spec)
        y, a, b = (column.values for column in sample.columns)
        if not len(y):
            return Difference()
        size = len(y) - (sample.controls.count if sample.controls else 0)
        correlations = moments_of(a, y).r, moments_of(b, y).r, moments_of(a, b).r
        return replace(overlapping_difference(*correlations, size, self.spec["confidence"]), n=len(y))

    def _check(self) -> Iterator[Finding | None]:
        y = self.given.columns[0]
        yield constant((y.take(np.isfinite(y.values)),), "every coefficient")
        yield self._turning_columns()
        yield from self._misleading_pairs()
        undefined = [name for name, value in zip(self.candidates, self.values) if math.isnan(value)]
        if undefined:
            message = f"Undefined, as nothing varies on the pair's complete rows: {wording.listing(undefined)}."
            yield Finding("constant", "note", message)
        yield self._thin_columns()
        if self.n.min() < len(self.given):
            message = f"Each column uses the rows that it shares with {y.name}, {self.n.min():,} at the least."
            yield Finding("dropped-rows", "note", message)
        yield small_n(len(self.given))
        yield from self.given.findings

    def _turning_columns(self) -> Finding | None:
        lifted = [self.candidates[candidate] for candidate in self.ranking if self.turning[candidate]]
        if not lifted:
            return None
        message = (
            f"{self.names[0]} goes with {wording.listing(lifted, 4)}, but along a curve that r misses. "
            f"So {'it is' if len(lifted) == 1 else 'they are'} listed by how well a curve fits."
        )
        return Finding("curved", "warning", message)

    def _misleading_pairs(self) -> Iterator[Finding]:
        is_said = self.turning.any() and not any(
            "curved" in codes and not self.turning[cell[0] - 1] for cell, codes in self.reviewed.items()
        )
        return (found for found in super()._misleading_pairs() if not (is_said and found.code == "curved"))
