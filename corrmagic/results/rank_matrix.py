"""The result of comparing three or more ranked lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array
from corrmagic.finding import Finding
from corrmagic.findings.rankings import LOW_OVERLAP, about_lists
from corrmagic.findings.review import in_order
from corrmagic.inputs.ranking import Ranking
from corrmagic.progress import tracked, working
from corrmagic.results.base import Result, frame, place_of
from corrmagic.results.rank import Comparisons, RankOptions, RankResult

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class RankMatrixResult(Result):
    """Every pair of several lists. `result["a", "b"]` is one pair's result."""

    _kind = "rank_matrix"
    _rankings: tuple[Ranking, ...]
    _options: RankOptions
    _notes: tuple[Finding, ...] = ()
    __iter__ = None  # or Python would try result[0], result[1] …

    @property
    def _names(self) -> list[str]:
        return [ranking.name for ranking in self._rankings]

    @cached_property
    def _squares(self) -> dict[str, Array]:
        lists, squares = self._rankings, dict[str, Array]()
        with working("Comparing the lists"):
            for i in tracked(range(len(lists)), "Comparing the lists"):
                for name, row in Comparisons([lists[i]] * (len(lists) - i), lists[i:], self._options).numbers.items():
                    square = squares.setdefault(name, np.zeros((len(lists), len(lists)), row.dtype))
                    square[i, i:] = square[i:, i] = row
        return squares

    def _square(self, name: str) -> "pd.DataFrame":
        return frame(self._squares[name], index=self._names, columns=self._names)

    @property
    def kendall(self) -> "pd.DataFrame":
        return self._square("kendall")

    @property
    def spearman(self) -> "pd.DataFrame":
        return self._square("spearman")

    @property
    def rbo(self) -> "pd.DataFrame":
        return self._square("rbo")

    @property
    def n_shared(self) -> "pd.DataFrame":
        return self._square("n_shared")

    def __getitem__(self, pair: tuple[Any, Any]) -> RankResult:
        return self._pair(*place_of(pair, self._names))

    def _pair(self, i: int, j: int) -> RankResult:
        return RankResult(self._rankings[i], self._rankings[j], self._options)

    @property
    def _sparse(self) -> Array:
        shared = self._squares["n_shared"]
        sparse: Array = shared < LOW_OVERLAP * np.minimum.outer(shared.diagonal(), shared.diagonal())
        return sparse

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        names = self._names
        pairs = [f"{names[i]} with {names[j]}" for i, j in zip(*np.nonzero(np.triu(self._sparse)))]
        message = f"Few items are shared by {wording.listing(pairs, 3)}. There, read the rank-biased overlap."
        sparse = Finding("low-overlap", "warning", message) if pairs else None
        return in_order([sparse, *about_lists([r.top(self._options.k) for r in self._rankings]), *self._notes])

    def to_frame(self) -> "pd.DataFrame":
        """One row per pair."""
        names, (i, j) = np.array(self._names, dtype=object), np.triu_indices(len(self._names), 1)
        return frame({"a": names[i], "b": names[j], **{name: square[i, j] for name, square in self._squares.items()}})

    def _fields(self) -> dict[str, Any]:
        return {"lists": self._names, **vars(self._options), **self._squares}
