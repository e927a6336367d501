"""Every pair of a table's columns, each on its own complete rows."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.many_pairs import Cell, Estimate, ManyPairs
from corrmagic.checks.constant import is_constant
from corrmagic.checks.quick_look import risks
from corrmagic.checks.subsets import PHRASES
from corrmagic.core.adjusted import kish_weights
from corrmagic.core.all_pairs import Matrix
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.core.moments import moments_of
from corrmagic.core.multiplicity import holm
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.progress import tracked, working

_BUDGET = 5_000_000  # pairs × rows that get the full review
_LEAST_COST = 10_000  # in rows: a review of fewer takes about as long
_REVIEWED_BEYOND_THE_BUDGET = 60
_SOME_RISK = 0.05
_UNSEEN = 0.0005  # every p below this is written alike


@dataclass(frozen=True, eq=False)
class MatrixAnalysis(ManyPairs):
    kind = "matrix"
    correction = "Holm"

    keys: Mapping[str, Any]  # each column's name as the user's table has it

    def validated(self) -> Self:
        if self.sample.is_adjusted:
            subject = "A table with controls or weights"
            limits.enforce(len(self.names), limits.CONTROLLED_COLUMNS, subject, "columns", "Name those that you need.")
        return super().validated()

    @cached_property
    def cells(self) -> list[Cell]:
        return list(combinations(range(len(self.names)), 2))

    @property
    def pair_count(self) -> int:
        return len(self.names) * (len(self.names) - 1) // 2

    @cached_property
    def _matrix(self) -> Matrix:
        columns = self.sample.pairwise_columns
        keys = [column.values if column.keys is None else column.keys for column in columns]
        return Matrix([column.values for column in columns], keys)

    def _has_shortcut(self, coefficient: str) -> bool:
        """Whether all pairs can be computed at once. Otherwise each is computed as when it is opened."""
        return hasattr(Matrix, coefficient) and not self.sample.is_adjusted and self.row_count > 0

    @cached_property
    def _textbook(self) -> dict[str, list[Estimate]]:
        return {}

    def _by_the_textbook(self, coefficient: str) -> list[Estimate]:
        """Far quicker than pair by pair."""
        values = self.values(coefficient)

        def of_cell(cell: Cell) -> Estimate:
            value = float(values[cell])
            found = COEFFICIENTS[coefficient].compute(self._matrix.statistics(*cell, value), self.confidence).textbook
            return Estimate(value, *found.ci, found.pvalue)

        if coefficient not in self._textbook:
            self._textbook[coefficient] = [Estimate() if np.isnan(values[c]) else of_cell(c) for c in self.cells]
        return self._textbook[coefficient]

    def _all_estimates(self, coefficient: str) -> list[Estimate]:
        if self.spec["intervals"] == "textbook" and self._has_shortcut(coefficient):
            return self._by_the_textbook(coefficient)
        return super()._all_estimates(coefficient)

    def _corrected(self, pvalues: Floats) -> Floats:
        return holm(pvalues)

    def adjusted(self, cell: Cell, coefficient: str, pvalue: float) -> float:
        """Holm's p depends only on the smaller ones. No p is below the textbook's, so few others need a look."""
        bonferroni = min(pvalue * len(self.cells), 1.0)
        if not bonferroni > _UNSEEN:
            return bonferroni
        estimates = self._by_the_textbook if self._has_shortcut(coefficient) else self._all_estimates
        pvalues = np.array([estimate.pvalue for estimate in estimates(coefficient)])
        place = self._places[cell]
        pvalues[place] = pvalue
        if holm(pvalues)[place] == 1:
            return 1.0
        rivals = [rival for rival in np.flatnonzero(pvalues <= pvalue).tolist() if rival != place]
        if self.spec["intervals"] != "textbook":
            if len(rivals) > 4 * self._affordable:
                return bonferroni
            pvalues[rivals] = [self.estimate(self.cells[rival], coefficient).pvalue for rival in rivals]
        return float(holm(pvalues)[place])

    @cached_property
    def spreads(self) -> list[tuple[float, float]]:
        """Each column's mean and standard deviation, over all its values."""
        weights = self.observations.weights
        found = []
        for column in self.sample.pairwise_columns:
            is_there = np.isfinite(column.values)
            values = column.values[is_there]
            own = kish_weights(weights.values[self.sample.pairwise_rows][is_there]) if weights else None
            moments = moments_of(values, values, own)
            deviation = math.sqrt(moments.sxx / (moments.n - 1)) * moments.x.unit if moments.n > 1 else math.nan
            found.append((moments.x.mean, deviation))
        return found

    @property
    def n(self) -> Ints:
        return self._matrix.n

    @cached_property
    def _pearson(self) -> Floats:
        r = self._matrix.pearson(lambda i, j: self.pair(i, j).coefficient("pearson").value)
        is_ordinal = [column.kind == "ordinal" for column in self.sample.transformed]
        r[is_ordinal, :] = np.nan
        r[:, is_ordinal] = np.nan
        return r

    def values(self, coefficient: str) -> Floats:
        if not self._has_shortcut(coefficient):
            return self._pair_by_pair(coefficient)
        with working(coefficient.title()):
            values: Floats = self._pearson if coefficient == "pearson" else getattr(self._matrix, coefficient)
        return values

    @cached_property
    def _squares(self) -> dict[str, Floats]:
        return {}

    def _pair_by_pair(self, coefficient: str) -> Floats:
        if coefficient not in self._squares:
            names = [name for name in COEFFICIENTS if not self._has_shortcut(name)]
            size = len(self.names)
            squares = np.empty((len(names), size, size))
            with working("Relating the columns"):
                for i, j in tracked(list(combinations_with_replacement(range(size), 2)), "Relating the columns"):
                    pair = self.pair(i, j)
                    squares[:, i, j] = squares[:, j, i] = [pair.coefficient(name).value for name in names]
            self._squares.update(zip(names, squares))
        return self._squares[coefficient]

    def strongest(self, coefficient: str) -> list[Cell]:
        """Pairs with few rows come last."""
        return _largest_first(np.abs(self.values(coefficient)) - 2 * self._are_thin(self.n))

    @cached_property
    def _risks(self) -> Floats:
        columns = self.sample.pairwise_columns
        return risks(columns, self.values("pearson"), self.values("spearman"), self.n.astype(float))

    @property
    def _affordable(self) -> int:
        """So many pairs can get the full review."""
        return max(_BUDGET // max(self.row_count, _LEAST_COST), 12)

    @cached_property
    def reviewed(self) -> dict[Cell, list[str]]:
        """All pairs, or the strongest and the most at risk."""
        cells = self.strongest("pearson")
        affordable = self._affordable
        if len(cells) > affordable:
            count = min(affordable, _REVIEWED_BEYOND_THE_BUDGET)
            at_risk = [cell for cell in _largest_first(self._risks) if self._risks[cell] > _SOME_RISK]
            cells = list(dict.fromkeys(cells[: count // 2] + at_risk))[:count]
        with working("Checking the pairs"):
            return {cell: self.pair(*cell).review.warning_codes for cell in tracked(cells, "Checking the pairs")}

    def warnings_of(self, cell: Cell) -> list[str]:
        """A pair that is listed is checked too, however large the table."""
        if cell not in self.reviewed:
            return self.pair(*cell).review.warning_codes
        return self.reviewed[cell]

    def causes(self, cell: Cell) -> str:
        """Why a marked pair is marked, in words."""
        return ". ".join(PHRASES[code] for code in dict.fromkeys(self.warnings_of(cell)))

    @cached_property
    def marked(self) -> Bools:
        """The cells whose pair was checked, and has a warning."""
        marked = np.zeros_like(self.n, bool)
        for (i, j), codes in self.reviewed.items():
            marked[i, j] = marked[j, i] = bool(codes)
        return marked

    def _check(self) -> Iterator[Finding | None]:
        yield from self._misleading_pairs()
        yield from self._undefined_pairs()
        yield from self._about_the_rows()

    def _undefined_pairs(self) -> Iterator[Finding]:
        columns = self.sample.pairwise_columns
        present = self._matrix.present.T
        flat = [column.name for column, rows in zip(columns, present) if is_constant(column.take(rows))]
        if flat:
            yield Finding("constant", "note", f"Constant, so without a correlation: {wording.listing(flat)}.")
        undefined = np.isnan(self.values("spearman"))
        varies = ~undefined.diagonal()
        pairs = [self.pair_name(i, j) for i, j in np.argwhere(np.triu(undefined & np.outer(varies, varies)))]
        if pairs:
            message = f"Undefined, as a column does not vary on the pair's complete rows: {wording.listing(pairs, 3)}."
            yield Finding("constant", "note", message)
        ordinal = [column.name for column in columns if column.kind == "ordinal"]
        if ordinal:
            yield Finding("ties", "note", f"Ordered categories have no Pearson: {wording.listing(ordinal)}.")


def _largest_first(values: Floats) -> list[Cell]:
    """The cells above the diagonal, from the largest. Undefined ones come last."""
    i, j = np.triu_indices(len(values), 1)
    order = np.argsort(-np.nan_to_num(values[i, j], nan=-np.inf), kind="stable")
    return list(zip(i[order].tolist(), j[order].tolist()))
