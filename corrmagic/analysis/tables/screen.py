"""Every other column against one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH
from corrmagic.analysis.tables.many_pairs import Cell, Estimate, ManyPairs
from corrmagic.checks.constant import constant
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.coefficients import COEFFICIENTS, CoefficientKind
from corrmagic.core.comparison import Difference, overlapping_difference
from corrmagic.core.moments import moments_of
from corrmagic.core.multiplicity import benjamini_hochberg
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample
from corrmagic.progress import tracked, working

LEADERS = 20


@dataclass(frozen=True, eq=False)
class ScreenAnalysis(ManyPairs):
    """The first column is y. A candidate is one of the others, counted from 0."""

    kind = "screen"
    correction = "Benjamini–Hochberg"

    @cached_property
    def cells(self) -> list[Cell]:
        return [(index, 0) for index in range(1, len(self.names))]

    @property
    def candidates(self) -> list[str]:
        return self.names[1:]

    @cached_property
    def n(self) -> Ints:
        """The one pass over the pairs gives their numbers of rows, and keeps their estimates."""
        with working("Relating the columns"):
            return np.array([self._estimate_in_full(cell).n for cell in tracked(self.cells, "Relating the columns")])

    @cached_property
    def turning(self) -> Floats:
        """This has the correlation of y with a curve in each column, where the opened pair warns of one that turns."""
        turning = np.zeros(len(self.cells))
        for cell, found in self.review.overturned.items():
            if found.curve and "curved" in self.pair(*cell).review.warning_codes:
                turning[self._places[cell]] = found.curve
        return turning

    @cached_property
    def leading(self) -> list[CoefficientKind]:
        return list(map(self.measure_of, self.cells))

    @cached_property
    def estimates(self) -> list[Estimate]:
        """These are of each candidate's leading coefficient."""
        _ = self.n
        return [self.estimate(cell, STRENGTH) for cell in self.cells]

    @cached_property
    def strengths(self) -> Floats:
        return np.array([estimate.value for estimate in self.estimates])

    def values(self, coefficient: str) -> Floats:
        return self._at_cells[coefficient]

    @cached_property
    def _at_cells(self) -> dict[str, Floats]:
        _ = self.n
        names = (*COEFFICIENTS, STRENGTH)
        return {name: np.append(np.nan, [one.value for one in self._all_estimates(name)])[:, None] for name in names}

    @property
    def strength_beyond_chance(self) -> Floats:
        return np.append(np.nan, self._sizes)[:, None]

    def _corrected(self, pvalues: Floats) -> Floats:
        return benjamini_hochberg(pvalues)

    @cached_property
    def adjusted_pvalues(self) -> Floats:
        """These are of each candidate's leading coefficient."""
        return self.inference(STRENGTH)["adjusted"]

    def adjusted(self, cell: Cell, coefficient: str, pvalue: float) -> float:
        pvalues = self.inference(coefficient)["pvalue"]
        pvalues[self._places[cell]] = pvalue
        return float(self._corrected(pvalues)[self._places[cell]])

    @cached_property
    def strongest(self) -> Ints:
        """These are the candidates by their strength beyond chance."""
        return self._by_size(self._sizes)

    @property
    def _sizes(self) -> Floats:
        return np.abs([estimate.beyond_chance for estimate in self.estimates])

    @cached_property
    def ranking(self) -> Ints:
        """These are the candidates by strength, with those lifted whose relation turns."""
        return self._by_size(np.maximum(self._sizes, self.turning))

    def _by_size(self, sizes: Floats) -> Ints:
        return np.lexsort((-np.nan_to_num(sizes, nan=-1), self.are_thin(self.n) | np.isnan(sizes)))

    @cached_property
    def leaders(self) -> list[Cell]:
        return [self.cells[candidate] for candidate in self.strongest[:LEADERS]]

    def misleads(self, candidate: int) -> bool:
        return self.is_marked(self.cells[candidate])

    def compare(self, first: int, second: int) -> Difference:
        """Compare two correlations on the rows that have y and both candidates."""
        indexes = (0, first + 1, second + 1)
        observations = self.observations.with_columns(indexes)
        for column in observations.columns:
            if column.is_category:
                raise CorrmagicError(f"{column.name} holds categories, which have no Pearson's r to compare.")
        logged = tuple(self.names[index] for index in indexes if index in self.sample.logged)
        sample = Sample(observations, self.spec.but(log=logged or None), self.group)
        y, a, b = (column.values for column in sample.columns)
        if not len(y):
            return Difference()
        between = moments_of(a, b, sample.weights)
        size = between.n - (sample.controls.count if sample.controls else 0)
        correlations = moments_of(a, y, sample.weights).r, moments_of(b, y, sample.weights).r, between.r
        return replace(overlapping_difference(*correlations, size, self.spec["confidence"]), n=sample.size)

    def _check(self) -> Iterator[Finding | None]:
        y = self.sample.pairwise_columns[0]
        yield constant((y.take(np.isfinite(y.values)),), "every coefficient")
        yield from (cause.finding for cause in self.review.causes)
        cannot_hold = y.is_category and bool(self.observations.controls)  # which another note says
        others = zip(self.observations.columns[1:], self.strengths)
        undefined = [one.name for one, value in others if math.isnan(value) and not (cannot_hold and one.is_category)]
        if undefined:
            message = f"Undefined, as nothing varies on the pair's complete rows: {wording.listing(undefined)}."
            yield Finding("constant", "note", message)
        yield from self._about_the_rows()
