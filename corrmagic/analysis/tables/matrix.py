"""Every pair of a table's columns, each on its own complete rows."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement, compress
from typing import Any, Self, cast

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH
from corrmagic.analysis.pair.categories import plain_association
from corrmagic.analysis.tables.batches import BATCHED, PlainPairs, can_be_batched, suits_batches
from corrmagic.analysis.tables.many_pairs import DRAWN, Cell, Estimate, ManyPairs
from corrmagic.core.all_pairs import Matrix
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.association import CRAMERS_V, Association
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.core.moments import moments_of
from corrmagic.core.multiplicity import holm
from corrmagic.core.seriation import similar_together
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.progress import tracked, working

_NEAR_COPY = 0.975  # it reads as 0.98
_FEWEST_ROWS_OF_A_COPY = 10
_MISSED_BY_RANKS = 0.2
_UNSEEN = 0.0005  # every p below this is written alike


@dataclass(frozen=True, eq=False)
class MatrixAnalysis(ManyPairs):
    kind = "matrix"
    correction = "Holm"

    keys: Mapping[str, Any]  # each column's name as the user's table has it
    in_words: frozenset[str] = frozenset()  # the columns of text that came along with a whole table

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

    @property
    def measures(self) -> list[str]:
        """These are the measures that a heat map can show. The first one leads."""
        return [STRENGTH, *self.coefficients] if self.has_categories else self.coefficients

    @cached_property
    def ranked(self) -> list[int]:
        """These are the places of the columns that the squares of r, ρ and τ hold."""
        columns = self.observations.columns
        return [index for index, one in enumerate(columns) if one.is_ordered and one.name not in self.in_words]

    @cached_property
    def _matrix(self) -> Matrix:
        columns = self.sample.pairwise_columns
        keys = [column.values if column.keys is None else column.keys for column in columns]
        nothing = np.full(len(self.sample.pairwise_rows), np.nan)
        return Matrix([column.values if column.is_ordered else nothing for column in columns], keys)

    @cached_property
    def _associations(self) -> dict[Cell, Estimate]:
        """These are the pairs' η and V, with the textbook's p and without intervals."""
        columns = self.sample.pairwise_columns
        found = {}
        for i, j in tracked(self.cells, "Relating the categories"):
            if columns[i].is_category or columns[j].is_category:
                if self.sample.is_adjusted:
                    one = cast(Association, self.pair(i, j).association)
                else:
                    one = plain_association(columns[i], columns[j], self.measure_of((i, j)) is CRAMERS_V)
                found[i, j] = Estimate(one.value, pvalue=one.pvalue, beyond_chance=one.beyond_chance)
        return found

    @cached_property
    def _strengths(self) -> tuple[Floats, Floats]:
        return self._with_associations("value"), self._with_associations("beyond_chance")

    def _with_associations(self, field: str) -> Floats:
        square = self.values("pearson").copy()
        for (i, j), found in self._associations.items():
            square[i, j] = square[j, i] = getattr(found, field)
        for index, column in enumerate(self.observations.columns):
            square[index, index] = 1.0 if column.is_category else square[index, index]
        return square

    @property
    def strength_beyond_chance(self) -> Floats:
        return self._strengths[1]

    @cached_property
    def _by_ranks(self) -> Bools:
        """These pairs have an ordered scale, so ρ stands for them with its sign, unless it misses most of η or V."""
        is_scale = [column.is_category for column in self.observations.columns]
        is_enough = np.abs(self.values("spearman")) > self.strength_beyond_chance - _MISSED_BY_RANKS
        by_ranks: Bools = np.logical_or.outer(is_scale, is_scale) & is_enough
        return by_ranks

    def coefficient_of(self, cell: Cell, measure: str) -> str:
        """Give the name of the coefficient that a pair shows under one of the `measures`."""
        return "spearman" if measure == STRENGTH and self._by_ranks[cell] else measure

    def shown(self, measure: str, *, beyond_chance: bool = False) -> Floats:
        """Give the square of those coefficients. The order and the colours go by what they have beyond chance."""
        if measure != STRENGTH:
            return self.values(measure)
        return np.where(self._by_ranks, self.values("spearman"), self._strengths[beyond_chance])

    def symbols(self, measure: str) -> Array:
        """Give the square of their symbols."""
        symbols = np.full(self.n.shape, COEFFICIENTS.get(measure, COEFFICIENTS["pearson"]).symbol)
        for i, j in self._associations if measure == STRENGTH else ():
            kind = COEFFICIENTS["spearman"] if self._by_ranks[i, j] else self.measure_of((i, j))
            symbols[i, j] = symbols[j, i] = kind.symbol
        return symbols

    def is_unsigned(self, measure: str) -> Bools:
        """Give the square that says which pairs show η or V, which have no direction."""
        is_unsigned = np.zeros(self.n.shape, bool)
        for i, j in self._associations if measure == STRENGTH else ():
            is_unsigned[i, j] = is_unsigned[j, i] = not self._by_ranks[i, j]
        return is_unsigned

    def shown_estimate(self, cell: Cell, measure: str) -> tuple[Estimate, float]:
        """Give a pair's coefficient under one of the `measures`, and its adjusted p."""
        coefficient = self.coefficient_of(cell, measure)
        found = self.estimate(cell, coefficient)
        return found, self.adjusted(cell, coefficient, found.pvalue)

    def is_clear(self, cell: Cell, measure: str) -> bool:
        return self.shown_estimate(cell, measure)[1] < 1 - self.confidence

    def _has_shortcut(self, coefficient: str) -> bool:
        """Return whether all pairs can be computed at once, and not each as when it is opened."""
        is_known = coefficient == STRENGTH or hasattr(Matrix, coefficient)
        return is_known and not self.sample.is_adjusted and self.row_count > 0

    @cached_property
    def _textbook(self) -> dict[str, list[Estimate]]:
        return {}

    def _by_the_textbook(self, coefficient: str) -> list[Estimate]:
        """Give every pair's textbook estimate from the squares, which is far quicker than pair by pair."""
        if coefficient == STRENGTH:
            return [self._associations.get(cell, r) for cell, r in zip(self.cells, self._by_the_textbook("pearson"))]
        if coefficient not in self._textbook:
            values = self.values(coefficient)
            self._textbook[coefficient] = [
                self._textbook_estimate(coefficient, cell, float(values[cell])) for cell in self.cells
            ]
        return self._textbook[coefficient]

    def _textbook_estimate(self, coefficient: str, cell: Cell, value: float) -> Estimate:
        if math.isnan(value):
            return Estimate()
        found = COEFFICIENTS[coefficient].of(self._matrix.statistics(*cell, value), self.confidence).textbook
        return Estimate(value, *found.ci, found.pvalue)

    def _all_estimates(self, coefficient: str) -> list[Estimate]:
        needs_each_pair = coefficient == STRENGTH and self.has_categories
        if self.spec["intervals"] == "textbook" and self._has_shortcut(coefficient) and not needs_each_pair:
            return self._by_the_textbook(coefficient)
        self._estimate_in_batches(self.cells, coefficient)
        return super()._all_estimates(coefficient)

    def _estimate_in_batches(self, cells: list[Cell], coefficient: str) -> None:
        """Estimate the pairs that need no special care. The others are left to be opened one by one."""
        cells = self._not_yet_estimated(cells, coefficient)
        repays_the_squares = 8 * len(cells) > self.pair_count  # which are found for all pairs
        if not (repays_the_squares and self._has_shortcut(coefficient) and suits_batches(self.sample)):
            return
        i, j = np.array(cells).T
        values = np.array([self.values(name)[i, j] for name in BATCHED])
        is_plain = can_be_batched(self.sample, np.array(cells), self.n[i, j], values)
        if not (cells := list(compress(cells, is_plain))):
            return
        textbook = [
            [self._textbook_estimate(name, cell, value)[:4] for cell, value in zip(cells, own.tolist())]
            for name, own in zip(BATCHED, values[:, is_plain])
        ]
        columns = np.array([column.values for column in self.sample.pairwise_columns])
        pairs = PlainPairs(columns, self._matrix.codes, np.array(cells), self.n[i, j][is_plain])
        with working("Relating the columns"):
            self._estimates.update(zip(cells, pairs.estimates(np.array(textbook).transpose(0, 2, 1), self.spec)))

    def _corrected(self, pvalues: Floats) -> Floats:
        return holm(pvalues)

    def adjusted(self, cell: Cell, coefficient: str, pvalue: float) -> float:
        """Holm's p depends only on the smaller ones. No p is below the textbook's, so few others need a look."""
        bonferroni = min(pvalue * len(self.cells), 1.0)
        if not bonferroni > _UNSEEN:
            return bonferroni
        estimates = self._by_the_textbook if self._has_shortcut(coefficient) else self._all_estimates
        pvalues = np.array([estimate.pvalue for estimate in estimates(coefficient)])
        index = self._places[cell]
        pvalues[index] = pvalue
        if holm(pvalues)[index] == 1:
            return 1.0
        rivals = [rival for rival in np.flatnonzero(pvalues <= pvalue).tolist() if rival != index]
        if self.spec["intervals"] != "textbook":
            if len(rivals) > 4 * self.affordable:
                return bonferroni
            self._estimate_in_batches([self.cells[rival] for rival in rivals], coefficient)
            pvalues[rivals] = [self.estimate(self.cells[rival], coefficient).pvalue for rival in rivals]
        return float(holm(pvalues)[index])

    @cached_property
    def spreads(self) -> list[tuple[float, float]]:
        """These are each column's mean and standard deviation, over all its values."""
        found = []
        for column in self.sample.pairwise_columns:
            is_there = np.isfinite(column.values)
            values = column.values[is_there]
            moments = moments_of(values, values, self.sample.weights_at(self.sample.pairwise_rows[is_there]))
            deviation = math.sqrt(moments.sxx / (moments.n - 1)) * moments.x.unit if moments.n > 1 else math.nan
            found.append((moments.x.mean, deviation))
        return found

    @cached_property
    def n(self) -> Ints:
        counts = self.observations.counts
        if counts is None and all(column.is_ordered for column in self.observations.columns):
            return self._matrix.n
        present = np.array([np.isfinite(column.values) for column in self.sample.pairwise_columns], float)
        cases = present * counts.values[self.sample.pairwise_rows] if counts else present
        n: Ints = (cases @ present.T).astype(np.int64)
        return n

    @cached_property
    def _pearson(self) -> Floats:
        r = self._matrix.pearson(lambda i, j: self.pair(i, j).coefficient("pearson").value)
        is_category = [column.is_category for column in self.sample.transformed]
        r[is_category, :] = np.nan
        r[:, is_category] = np.nan
        return r

    def values(self, coefficient: str) -> Floats:
        if coefficient == STRENGTH:
            return self._strengths[0]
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

    def strongest(self, measure: str) -> list[Cell]:
        """Give the first few pairs. Those with few rows come last, and near copies only if there are no others."""
        copies = set(self.near_copies)
        sizes = np.abs(self.shown(measure, beyond_chance=True)) - 2 * self.are_thin(self.n)
        cells = largest_first(sizes, DRAWN + len(copies))
        return ([cell for cell in cells if cell not in copies] or cells)[:DRAWN]

    @cached_property
    def leaders(self) -> list[Cell]:
        return self.strongest(self.measures[0])

    @cached_property
    def near_copies(self) -> list[Cell]:
        """In these pairs, one column all but determines the other, and no far row only makes it seem so."""
        is_copy = (np.abs(self.strength_beyond_chance) >= _NEAR_COPY) & ~(np.abs(self.values("spearman")) < 0.9)
        is_copy &= (self.n >= _FEWEST_ROWS_OF_A_COPY) & ~self.are_thin(self.n)
        cells = [(i, j) for i, j in np.argwhere(np.triu(is_copy, 1)).tolist() if not self._rests_on_few(i, j)]
        return cells if len(cells) < self.pair_count else []  # if all are, that is the table's answer

    def _rests_on_few(self, i: int, j: int) -> bool:
        """Return whether a few rows decide a pair that has no ranks to vouch for it."""
        return math.isnan(self.values("spearman")[i, j]) and "influential" in self.pair(i, j).review.warning_codes

    @cached_property
    def order(self) -> list[int]:
        """In this order, columns that go together stand together."""
        return similar_together(np.abs(self.shown(self.measures[0], beyond_chance=True)))

    @cached_property
    def marked(self) -> Bools:
        """This square holds where a pair's own plot overturns its number."""
        marked = np.zeros_like(self.n, bool)
        for i, j in self.review.overturned:
            marked[i, j] = marked[j, i] = True
        return marked

    def _check(self) -> Iterator[Finding | None]:
        yield from (cause.finding for cause in self.review.causes)
        yield self._copies()
        yield from self._undefined_pairs()
        yield from self._about_the_rows()

    def _copies(self) -> Finding | None:
        if not self.near_copies:
            return None
        pairs = wording.listing((self.pair_name(*cell) for cell in self.near_copies), 3, width=100)
        columns = tuple(self.names[index] for index in sorted({index for cell in self.near_copies for index in cell}))
        message = f"Near copies, in which one column all but determines the other: {pairs}."
        return Finding("collinear", "note", message, columns=columns)

    def _undefined_pairs(self) -> Iterator[Finding]:
        columns = self.sample.pairwise_columns
        flat = [column.name for column in columns if column.take(np.isfinite(column.values)).is_constant]
        if flat:
            yield Finding("constant", "note", f"Constant, so without a correlation: {wording.listing(flat)}.")
        undefined = np.isnan(self.values(STRENGTH))
        varies = ~undefined.diagonal() & [name not in flat for name in self.names]
        if self.observations.controls:  # another note says why
            is_category = [column.is_category for column in columns]
            undefined &= ~np.outer(is_category, is_category)
        pairs = [self.pair_name(i, j) for i, j in np.argwhere(np.triu(undefined & np.outer(varies, varies)))]
        if pairs:
            listed = wording.listing(pairs, 3, width=100)
            message = f"Undefined, as a column does not vary on the pair's complete rows: {listed}."
            yield Finding("constant", "note", message)


def largest_first(values: Floats, most: int | None = None) -> list[Cell]:
    """Give the cells above the diagonal, from the largest. Undefined ones come last."""
    i, j = np.triu_indices(len(values), 1)
    order = np.argsort(-np.nan_to_num(values[i, j], nan=-np.inf), kind="stable")[:most]
    return list(zip(i[order].tolist(), j[order].tolist()))
