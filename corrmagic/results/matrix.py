"""The result of relating every pair of a table's columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats
from corrmagic.core.matrix import Matrix
from corrmagic.finding import Finding
from corrmagic.findings.constant import is_constant
from corrmagic.findings.parts import PHRASES
from corrmagic.findings.review import in_order
from corrmagic.findings.screen import risks
from corrmagic.findings.small_n import small_n
from corrmagic.inputs.sample import Observations, Sample
from corrmagic.progress import tracked, working
from corrmagic.results.base import Result, frame, place_of
from corrmagic.results.corr import CorrResult

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("pearson", "spearman", "kendall")
_MOST_REVIEWED = 120
_CLEAR_RISK = 0.2


@dataclass(frozen=True, eq=False, repr=False)
class MatrixResult(Result):
    """Every pair of columns, each on its own complete rows. `result["a", "b"]` is one pair's result."""

    _kind = "matrix"
    _given: Observations
    _keys: Mapping[str, Any]  # each column's name as the user's table has it
    _confidence: float = 0.95
    __iter__ = None  # or Python would try result[0], result[1] …

    @property
    def _names(self) -> list[str]:
        return [column.name for column in self._given.columns]

    @property
    def _pairs(self) -> int:
        return len(self._names) * (len(self._names) - 1) // 2

    @cached_property
    def _matrix(self) -> Matrix:
        columns = self._given.columns
        return Matrix([c.values for c in columns], [c.values if c.keys is None else c.keys for c in columns])

    @cached_property
    def _pearson(self) -> Floats:
        r = self._matrix.pearson(lambda i, j: self._pair(i, j).pearson.value)
        ordinal = [column.kind == "ordinal" for column in self._given.columns]
        r[ordinal, :] = r[:, ordinal] = np.nan
        return r

    def _values(self, method: str) -> Floats:
        with working(method.title()):
            values: Floats = self._pearson if method == "pearson" else getattr(self._matrix, method)
        return values

    def _square(self, values: Array) -> "pd.DataFrame":
        labels = [key if str(key := self._keys.get(name, name)) == name else name for name in self._names]
        return frame(values, index=labels, columns=labels)

    @property
    def pearson(self) -> "pd.DataFrame":
        return self._square(self._values("pearson"))

    @property
    def spearman(self) -> "pd.DataFrame":
        return self._square(self._values("spearman"))

    @property
    def kendall(self) -> "pd.DataFrame":
        return self._square(self._values("kendall"))

    @property
    def n(self) -> "pd.DataFrame":
        return self._square(self._matrix.n)

    def __getitem__(self, pair: tuple[Any, Any]) -> CorrResult:
        return self._pair(*place_of(pair, self._names))

    def _pair(self, i: int, j: int, *, outside_groups_only: bool = False) -> CorrResult:
        given, x, y = self._given, self._given.columns[i], self._given.columns[j]
        taken = self._names if outside_groups_only else (x.name, y.name)
        others = tuple(suspect for suspect in given.suspects if suspect.name not in taken)
        sample = Sample(replace(given, columns=(x, y), suspects=others, findings=()))
        switched = {"x": x.name, "y": y.name}
        return CorrResult(sample, self._confidence, switched, _recipe=self._recipe.for_pair_of_table())

    def _strongest(self, values: Floats) -> list[tuple[int, int]]:
        i, j = np.triu_indices(len(values), 1)
        order = np.argsort(-np.nan_to_num(np.abs(values[i, j]), nan=-1), kind="stable")
        return list(zip(i[order].tolist(), j[order].tolist()))

    @cached_property
    def _risks(self) -> Floats:
        return risks(self._given.columns, self._pearson, self._values("spearman"), self._matrix.n.astype(float))

    @cached_property
    def _reviewed(self) -> dict[tuple[int, int], list[str]]:
        """The warnings of each pair that got the full review: all, or the strongest and the most at risk.

        That the matrix's own columns explain each other is what it shows, so they are not searched for groups.
        """
        pairs = self._strongest(self._pearson)
        budget = min(max(20_000_000 // len(self._given), 12), _MOST_REVIEWED)
        if len(pairs) > budget:
            at_risk = [pair for pair in self._strongest(np.maximum(self._risks, 0)) if self._risks[pair] > 0.05]
            pairs = list(dict.fromkeys(pairs[: budget // 4] + at_risk))[: budget // 2]
        with working("Checking the pairs"):
            return {
                pair: [f.code for f in self._pair(*pair, outside_groups_only=True)._shape_warnings]
                for pair in tracked(pairs, "Checking the pairs")
            }

    @cached_property
    def _marked(self) -> Bools:
        marked = (
            np.zeros_like(self._matrix.n, bool) if len(self._reviewed) == self._pairs else self._risks > _CLEAR_RISK
        )
        marked |= (self._matrix.n < 10) & (len(self._given) >= 20)
        for (i, j), codes in self._reviewed.items():
            marked[i, j] = marked[j, i] = bool(codes) or self._matrix.n[i, j] < 10 <= len(self._given) / 2
        np.fill_diagonal(marked, False)
        return marked

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        names, n, rows = self._names, self._matrix.n, len(self._given)
        by_code: dict[str, list[str]] = {}
        for (i, j), codes in self._reviewed.items():
            for code in codes:
                by_code.setdefault(code, []).append(f"{names[j]} ~ {names[i]}")
        found = [
            Finding(
                code,
                "warning",
                f"{PHRASES[code]} in {wording.count(len(pairs), 'pair')}: {wording.listing(pairs, 3)}.",
            )
            for code, pairs in by_code.items()
        ]
        if flat := [
            c.name for c, present in zip(self._given.columns, self._matrix.present.T) if is_constant(c.take(present))
        ]:
            found.append(Finding("constant", "note", f"Constant, so without a correlation: {wording.listing(flat)}."))
        undefined = np.isnan(self._values("spearman"))
        varies = ~undefined.diagonal()
        if pairs := [f"{names[j]} ~ {names[i]}" for i, j in np.argwhere(np.triu(undefined & np.outer(varies, varies)))]:
            message = f"Undefined, as a column does not vary on the pair's complete rows: {wording.listing(pairs, 3)}."
            found.append(Finding("constant", "note", message))
        if ordinal := [column.name for column in self._given.columns if column.kind == "ordinal"]:
            found.append(Finding("ties", "note", f"Ordered categories have no Pearson: {wording.listing(ordinal)}."))
        if n.min() < rows:
            gaps = tuple(np.flatnonzero(~self._matrix.present.all(axis=1)).tolist())
            message = f"{wording.count(len(gaps), 'row')} with gaps. "
            message += f"Each pair uses its complete rows, {n.min():,} at the least."
            found.append(Finding("dropped-rows", "note", message, gaps))
        return in_order([*found, small_n(rows), *self._given.findings])

    def to_frame(self) -> "pd.DataFrame":
        """One row per pair."""
        names, (i, j) = np.array(self._names, dtype=object), np.triu_indices(len(self._names), 1)
        numbers = {method: self._values(method)[i, j] for method in METHODS}
        return frame({"x": names[i], "y": names[j], "n": self._matrix.n[i, j], **numbers})

    def _fields(self) -> dict[str, Any]:
        return {
            "columns": self._names,
            "n": self._matrix.n,
            **{method: self._values(method) for method in METHODS},
        }
