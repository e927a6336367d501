"""The results of comparing ranked lists."""

from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.rank_matrix import RankMatrixAnalysis
from corrmagic.core.coefficients import Coefficient
from corrmagic.results.base import Result, frame, place_of
from corrmagic.spec.spec import Spec

if TYPE_CHECKING:
    import pandas as pd


def rank_settings(spec: Spec) -> dict[str, Any]:
    """Give the settings that every export of ranked lists repeats."""
    return {name: spec[name] for name in ("k", "penalty", "persistence")}


class RankResult(Result, wraps=RankAnalysis):
    """How two ranked lists differ. `rankcompare` returns it."""

    _analysis: RankAnalysis

    @property
    def n_shared(self) -> int:
        """The number of items in both lists."""
        return int(self._analysis.numbers["n_shared"])

    @property
    def n_union(self) -> int:
        """The number of items in either list."""
        return int(self._analysis.numbers["n_union"])

    @property
    def concordant(self) -> int:
        """The pairs of items that both lists order alike. An absent item counts as ranked last."""
        return int(self._analysis.numbers["concordant"])

    @property
    def discordant(self) -> int:
        """The pairs of items that the lists order differently."""
        return int(self._analysis.numbers["discordant"])

    @property
    def undecided(self) -> int:
        """The pairs of items that one list does not order, being tied there or both absent."""
        return int(self._analysis.numbers["undecided"])

    @property
    def kendall(self) -> float:
        """Fagin's Kendall, over every pair of items from either list. Its zero moves with the overlap."""
        return float(self._analysis.numbers["kendall"])

    @property
    def kendall_shared(self) -> float:
        """Kendall's tau-b of the shared items."""
        return float(self._analysis.numbers["kendall_shared"])

    @property
    def spearman(self) -> float:
        """Pearson's r of the shared items' original ranks."""
        return float(self._analysis.numbers["spearman"])

    @property
    def spearman_reranked(self) -> float:
        """Spearman's ρ of the shared items, ranked again among themselves."""
        return float(self._analysis.numbers["spearman_reranked"])

    @property
    def rbo(self) -> float:
        """Extrapolated rank-biased overlap: 0 shares nothing, 1 is identical, and the top counts most."""
        return float(self._analysis.numbers["rbo"])

    @property
    def tau_ap(self) -> float:
        """The AP correlation of the shared items, with the first list as the truth. Errors near the top count most."""
        return self._analysis.tau_ap

    @property
    def moves(self) -> "pd.DataFrame":
        """Each item's rank in both lists: 1 is best, and NaN means absent."""
        moves = self._analysis.moves
        return frame({"item": moves.items, "rank_a": moves.a.ranks, "rank_b": moves.b.ranks})

    def to_frame(self) -> "pd.DataFrame":
        """Give the measures as one row."""
        return frame([self._analysis.numbers])

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        moves = zip(analysis.moves.items, analysis.moves.a.ranks, analysis.moves.b.ranks)
        listed = [{"item": item, "rank_a": in_a, "rank_b": in_b} for item, in_a, in_b in moves]
        names = {"a": analysis.a.name, "b": analysis.b.name}
        return names | rank_settings(analysis.spec) | analysis.numbers | {"tau_ap": self.tau_ap, "moves": listed}


class RankMatrixResult(Result, wraps=RankMatrixAnalysis):
    """Every pair of several lists. `result["a", "b"]` is one pair's result."""

    _analysis: RankMatrixAnalysis
    __iter__ = None  # or Python would try result[0], result[1] …

    @property
    def kendall(self) -> "pd.DataFrame":
        """Fagin's Kendall of every pair, as a square frame."""
        return self._square("kendall")

    @property
    def spearman(self) -> "pd.DataFrame":
        """Spearman on the shared items of every pair, as a square frame."""
        return self._square("spearman")

    @property
    def rbo(self) -> "pd.DataFrame":
        """The rank-biased overlap of every pair, as a square frame."""
        return self._square("rbo")

    @property
    def n_shared(self) -> "pd.DataFrame":
        """The number of shared items of every pair, as a square frame."""
        return self._square("n_shared")

    @property
    def concordance(self) -> Coefficient:
        """Kendall's W, from 0 to 1, with the p-value of Friedman's test. What a list lacks ties for its last place."""
        return self._analysis.concordance

    @property
    def consensus(self) -> "pd.DataFrame":
        """The items by their mean rank, best first, each with its best and its worst rank."""
        return frame(self._analysis.consensus)

    def __getitem__(self, pair: tuple[Any, Any]) -> RankResult:
        """Give the result of two of the lists."""
        return RankResult(self._analysis.pair(*place_of(pair, self._analysis.names)))

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each pair of lists, with all its measures."""
        names = np.array(self._analysis.names, dtype=object)
        i, j = np.triu_indices(len(names), 1)
        measures = {name: square[i, j] for name, square in self._analysis.squares.items()}
        return frame({"a": names[i], "b": names[j], **measures})

    def _square(self, measure: str) -> "pd.DataFrame":
        return frame(self._analysis.squares[measure], index=self._analysis.names, columns=self._analysis.names)

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        together = {"concordance": analysis.concordance, "consensus": analysis.consensus}
        return {"lists": analysis.names} | rank_settings(analysis.spec) | analysis.squares | together
