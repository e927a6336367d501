"""Every pair of a table's columns, each on its own complete rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.many_pairs import Cell, ManyPairs, Numbers, numbers_of
from corrmagic.checks.constant import is_constant
from corrmagic.checks.screen import risks
from corrmagic.checks.small_n import small_n
from corrmagic.checks.subsets import PHRASES
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient
from corrmagic.core.matrix import Matrix
from corrmagic.core.moments import centre_of
from corrmagic.core.scores import standard_deviation
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.sample import Sample
from corrmagic.progress import tracked, working

_BUDGET = 5_000_000  # pairs × rows that get the full review
_LEAST_COST = 10_000  # in rows: a review of fewer takes about as long
_REVIEWED_BEYOND_THE_BUDGET = 60
_SOME_RISK = 0.05
_CLEAR_RISK = 0.2
_UNDEFINED = numbers_of(Coefficient())


@dataclass(frozen=True, eq=False)
class MatrixAnalysis(ManyPairs):
    kind = "matrix"
    adjustment = "Holm"
    keys: Mapping[str, Any]  # each column's name as the user's table has it

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.given.controls:
            way_out = "Name the columns that you need."
            limits.enforce(len(self.names), limits.CONTROLLED_COLUMNS, "A table with controls", "columns", way_out)

    @cached_property
    def cells(self) -> list[Cell]:
        return list(combinations(range(len(self.names)), 2))

    @property
    def pair_count(self) -> int:
        return len(self.names) * (len(self.names) - 1) // 2

    @cached_property
    def _matrix(self) -> Matrix:
        columns = self.given.columns
        keys = [column.values if column.keys is None else column.keys for column in columns]
        values = [column.values for column in columns]
        if self.given.controls:
            has_controls = np.all([is_present for _, is_present in Sample(self.given).further_columns], axis=0)
            values = [np.where(has_controls, column, np.nan) for column in values]
        return Matrix(values, keys)

    @cached_property
    def _partial(self) -> dict[str, Floats]:
        """Squares of `Numbers`. Each pair takes the controls out on its own complete rows."""
        size = len(self.names)
        numbers = {name: np.full((size, size, len(_UNDEFINED)), np.nan) for name in COEFFICIENTS}
        with working("Holding the controls fixed"):
            cells = list(combinations_with_replacement(range(size), 2))
            for i, j in tracked(cells, "Holding the controls fixed"):
                pair = self.pair(i, j)
                for name in self.coefficients:
                    numbers[name][i, j] = numbers[name][j, i] = numbers_of(pair.plain_coefficient(name))
        return numbers

    def _numbers(self, coefficient: str) -> list[Numbers]:
        if self.given.controls:
            return [self._partial[coefficient][cell] for cell in self.cells]
        values = self.values(coefficient)
        compute = COEFFICIENTS[coefficient].compute
        confidence = self.spec["confidence"]

        def of_cell(cell: Cell) -> Numbers:
            value = float(values[cell])
            return value, *numbers_of(compute(self._matrix.statistics(*cell, value), confidence))[1:]

        return [_UNDEFINED if np.isnan(values[cell]) else of_cell(cell) for cell in self.cells]

    @property
    def _too_costly(self) -> tuple[str, ...]:
        is_large = self.pair_count * len(self.given) > _BUDGET
        return ("kendall",) if is_large and not self.given.controls else ()

    @cached_property
    def spreads(self) -> list[tuple[float, float]]:
        """Each column's mean and standard deviation, over all its values."""
        present = [column.values[np.isfinite(column.values)] for column in self.given.columns]
        return [(centre_of(values).mean, standard_deviation(values)) for values in present]

    @property
    def n(self) -> Ints:
        return self._matrix.n

    @cached_property
    def _pearson(self) -> Floats:
        r = self._matrix.pearson(lambda i, j: self.pair(i, j).coefficient("pearson").value)
        is_ordinal = [column.kind == "ordinal" for column in self.given.columns]
        r[is_ordinal, :] = np.nan
        r[:, is_ordinal] = np.nan
        return r

    def values(self, coefficient: str) -> Floats:
        if self.given.controls:
            return self._partial[coefficient][..., 0]
        with working(coefficient.title()):
            values: Floats = self._pearson if coefficient == "pearson" else getattr(self._matrix, coefficient)
        return values

    def strongest(self, coefficient: str) -> list[Cell]:
        """Pairs with few rows come last."""
        return _largest_first(np.abs(self.values(coefficient)) - 2 * self._are_thin(self.n))

    @cached_property
    def _risks(self) -> Floats:
        return risks(self.given.columns, self.values("pearson"), self.values("spearman"), self.n.astype(float))

    @cached_property
    def reviewed(self) -> dict[Cell, list[str]]:
        """What moves the number of each pair that got the full review: all, or the strongest and the most at risk."""
        cells = self.strongest("pearson")
        affordable = max(_BUDGET // max(len(self.given), _LEAST_COST), 12)
        if len(cells) > affordable:
            count = min(affordable, _REVIEWED_BEYOND_THE_BUDGET)
            at_risk = [cell for cell in _largest_first(self._risks) if self._risks[cell] > _SOME_RISK]
            cells = list(dict.fromkeys(cells[: count // 2] + at_risk))[:count]
        with working("Checking the pairs"):
            return {cell: self._misleads_by(*self._by_name(cell)) for cell in tracked(cells, "Checking the pairs")}

    def _by_name(self, cell: Cell) -> list[int]:
        """The names decide which column is x, so that the order of the columns does not."""
        return sorted(cell, key=self.names.__getitem__)

    def causes(self, cell: Cell) -> str:
        """Why a marked pair is marked, in words."""
        if self._are_thin(self.n[cell]):
            return "Few rows have both values"
        return ". ".join(PHRASES[code] for code in self.reviewed.get(cell, ())) or "Outliers or a bend, it seems"

    @cached_property
    def marked(self) -> Bools:
        """The cells whose number misleads."""
        marked = np.zeros_like(self.n, bool)
        if len(self.reviewed) < self.pair_count:
            marked = self._risks > _CLEAR_RISK
        for (i, j), codes in self.reviewed.items():
            marked[i, j] = marked[j, i] = bool(codes)
        marked |= self._are_thin(self.n)
        marked &= ~np.isnan(self.values("spearman"))
        np.fill_diagonal(marked, False)
        return marked

    def _check(self) -> Iterator[Finding | None]:
        yield from self._misleading_pairs()
        yield from self._undefined_pairs()
        yield self._thin_columns()
        yield self._gaps()
        yield small_n(len(self.given))
        yield from self.given.findings

    def _undefined_pairs(self) -> Iterator[Finding]:
        columns = self.given.columns
        present = self._matrix.present.T
        flat = [column.name for column, rows in zip(columns, present) if is_constant(column.take(rows))]
        if flat:
            yield Finding("constant", "note", f"Constant, so without a correlation: {wording.listing(flat)}.")
        undefined = np.isnan(self.values("spearman"))
        varies = ~undefined.diagonal()
        pairs = [self._pair_name(i, j) for i, j in np.argwhere(np.triu(undefined & np.outer(varies, varies)))]
        if pairs:
            message = f"Undefined, as a column does not vary on the pair's complete rows: {wording.listing(pairs, 3)}."
            yield Finding("constant", "note", message)
        ordinal = [column.name for column in columns if column.kind == "ordinal"]
        if ordinal:
            yield Finding("ties", "note", f"Ordered categories have no Pearson: {wording.listing(ordinal)}.")

    def _gaps(self) -> Finding | None:
        if self.n.min() == len(self.given):
            return None
        rows = tuple(np.flatnonzero(~self._matrix.present.all(axis=1)).tolist())
        message = f"{wording.count(len(rows), 'row')} with gaps. "
        message += f"Each pair uses its complete rows, {self.n.min():,} at the least."
        return Finding("dropped-rows", "note", message, rows)


def _largest_first(values: Floats) -> list[Cell]:
    """The cells above the diagonal, from the largest. Undefined ones come last."""
    i, j = np.triu_indices(len(values), 1)
    order = np.argsort(-np.nan_to_num(values[i, j], nan=-np.inf), kind="stable")
    return list(zip(i[order].tolist(), j[order].tolist()))
