"""Every pair of a table's columns, each on its own complete rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair import PairAnalysis, coefficients_for
from corrmagic.checks.constant import is_constant
from corrmagic.checks.screen import risks
from corrmagic.checks.small_n import small_n
from corrmagic.checks.subsets import PHRASES
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.core.matrix import Matrix
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.sample import Sample
from corrmagic.progress import tracked, working

Cell = tuple[int, int]  # the places of x and y among the columns
_BUDGET = 5_000_000  # pairs × rows that get the full review
_LEAST_COST = 10_000  # in rows: a review of fewer takes about as long
_REVIEWED_BEYOND_THE_BUDGET = 60
_MOVES_R = 0.15  # a pair is marked if a better account of it differs from r by more than this
_SOME_RISK = 0.05
_CLEAR_RISK = 0.2


@dataclass(frozen=True, eq=False)
class MatrixAnalysis(Analysis):
    kind = "matrix"
    given: Observations
    keys: Mapping[str, Any]  # each column's name as the user's table has it

    def __post_init__(self) -> None:
        if self.given.controls:
            way_out = "Name the columns that you need."
            limits.enforce(len(self.names), limits.CONTROLLED_COLUMNS, "A table with controls", "columns", way_out)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.given.columns]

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
        """Each pair takes the controls out on its own complete rows."""
        size = len(self.names)
        values = {name: np.full((size, size), np.nan) for name in COEFFICIENTS}
        with working("Holding the controls fixed"):
            cells = list(combinations_with_replacement(range(size), 2))
            for i, j in tracked(cells, "Holding the controls fixed"):
                pair = self.pair(i, j)
                for name in self.coefficients:
                    values[name][i, j] = values[name][j, i] = pair.coefficient(name).value
        return values

    @property
    def coefficients(self) -> list[str]:
        return coefficients_for(self.given)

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
            return self._partial[coefficient]
        with working(coefficient.title()):
            values: Floats = self._pearson if coefficient == "pearson" else getattr(self._matrix, coefficient)
        return values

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
        return replace(self.pair(i, j), picked_from=self.pair_count)

    def strongest(self, coefficient: str) -> list[Cell]:
        return _largest_first(self.values(coefficient))

    @cached_property
    def _risks(self) -> Floats:
        return risks(self.given.columns, self.values("pearson"), self.values("spearman"), self.n.astype(float))

    @cached_property
    def reviewed(self) -> dict[Cell, list[str]]:
        """What moves the number of each pair that got the full review: all, or the strongest and the most at risk.

        That the matrix's own columns explain each other is what it shows, so they are not searched for groups.
        """
        cells = self.strongest("pearson")
        affordable = max(_BUDGET // max(len(self.given), _LEAST_COST), 12)
        if len(cells) > affordable:
            count = min(affordable, _REVIEWED_BEYOND_THE_BUDGET)
            at_risk = [cell for cell in _largest_first(np.maximum(self._risks, 0)) if self._risks[cell] > _SOME_RISK]
            cells = list(dict.fromkeys(cells[: count // 2] + at_risk))[:count]
        with working("Checking the pairs"):
            return {cell: self._misleads_by(cell) for cell in tracked(cells, "Checking the pairs")}

    def _misleads_by(self, cell: Cell) -> list[str]:
        """The names decide which column is x, so that the order of the columns does not."""
        pair = self.pair(*sorted(cell, key=self.names.__getitem__), outside_groups_only=True)
        return [fault.finding.code for fault in pair.faults if fault.shift > _MOVES_R]

    @cached_property
    def marked(self) -> Bools:
        """The cells whose number misleads."""
        marked = np.zeros_like(self.n, bool)
        if len(self.reviewed) < self.pair_count:
            marked = self._risks > _CLEAR_RISK
        for (i, j), codes in self.reviewed.items():
            marked[i, j] = marked[j, i] = bool(codes)
        if len(self.given) >= 20:
            marked |= self.n < 10
        np.fill_diagonal(marked, False)
        return marked

    def _check(self) -> Iterator[Finding | None]:
        yield from self._misleading_pairs()
        yield from self._undefined_pairs()
        yield self._gaps()
        yield small_n(len(self.given))
        yield from self.given.findings

    def _pair_name(self, i: int, j: int) -> str:
        return f"{self.names[j]} ~ {self.names[i]}"

    def _misleading_pairs(self) -> Iterator[Finding]:
        pairs_by_code = defaultdict(list)
        for cell, codes in self.reviewed.items():
            for code in codes:
                pairs_by_code[code].append(self._pair_name(*cell))
        for code, pairs in pairs_by_code.items():
            count = wording.count(len(pairs), "pair")
            if len(self.reviewed) < self.pair_count:
                count = f"at least {count} (of {len(self.reviewed)} checked, among {self.pair_count:,})"
            message = f"{PHRASES[code]} in {count}: {wording.listing(pairs, 3)}."
            yield Finding(code, "warning", message)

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
    """The cells above the diagonal, by their size. Undefined ones come last."""
    i, j = np.triu_indices(len(values), 1)
    order = np.argsort(-np.nan_to_num(np.abs(values[i, j]), nan=-1), kind="stable")
    return list(zip(i[order].tolist(), j[order].tolist()))
