"""The result of relating every pair of a table's columns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH
from corrmagic.analysis.tables.many_pairs import ManyPairs
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.core.arrays import Array
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.errors import CorrmagicError
from corrmagic.results.base import Grouped, Result, Selectable, as_text_frame, frame, place_of, views
from corrmagic.results.corr import CorrResult

if TYPE_CHECKING:
    import pandas as pd


def inference_columns(pairs: ManyPairs) -> dict[str, Array]:
    """Give the three coefficients by pair, and then each one's interval and p-values."""
    found = {name: pairs.inference(name) for name in COEFFICIENTS}
    parts = ("low", "high", "pvalue", "adjusted")
    values = {name: numbers["value"] for name, numbers in found.items()}
    found[STRENGTH] = pairs.inference(STRENGTH)
    columns = values | {f"{name}_{part}": found[name][part] for name in COEFFICIENTS for part in parts}
    columns |= {
        STRENGTH: found[STRENGTH]["value"],
        "measure": np.array([pairs.measure_of(c).letters for c in pairs.cells]),
    }
    columns |= {f"{STRENGTH}_{part}": found[STRENGTH][part] for part in parts}
    return columns | {"marked": np.array(list(map(pairs.is_marked, pairs.cells)), bool)}


class MatrixResult(Result, Grouped, Selectable, wraps=MatrixAnalysis):
    """Every pair of columns, each on its own complete rows. `result["a", "b"]` is one pair's result."""

    _analysis: MatrixAnalysis
    __iter__ = None  # or Python would try result[0], result[1] …

    @property
    def strength(self) -> "pd.DataFrame":
        """Give every pair's r, η or V, as a square frame that has the categories too."""
        return self._square(self._analysis.values(STRENGTH), range(len(self._analysis.names)))

    @property
    def pearson(self) -> "pd.DataFrame":
        """Give Pearson's r of every pair, as a square frame."""
        return self._square(self._analysis.values("pearson"))

    @property
    def spearman(self) -> "pd.DataFrame":
        """Give Spearman's ρ of every pair, as a square frame."""
        return self._square(self._analysis.values("spearman"))

    @property
    def kendall(self) -> "pd.DataFrame":
        """Give Kendall's tau-b of every pair, as a square frame."""
        return self._square(self._analysis.values("kendall"))

    @property
    def n(self) -> "pd.DataFrame":
        """Give the number of complete rows of every pair, as a square frame."""
        return self._square(self._analysis.n)

    def __getitem__(self, pair: tuple[Any, Any]) -> CorrResult:
        """Give the result of two columns, the first as x. Its verdict gives the adjusted p, and its fields do not."""
        return CorrResult(self._analysis.pair(*place_of(pair, self._analysis.names)))

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each pair, with its coefficients, their intervals, p before and after Holm, and its mark."""
        analysis = self._analysis
        names = np.array(analysis.names, dtype=object)
        i, j = np.triu_indices(len(names), 1)
        return frame({"x": names[i], "y": names[j], "n": analysis.n[i, j], **inference_columns(analysis)})

    def to_table(self, coefficient: str = "pearson") -> "pd.DataFrame":
        """Give the lower triangle as a paper prints it, with means, SDs and intervals, as text."""
        if coefficient not in self._analysis.measures:
            known = wording.listing(self._analysis.measures, conjunction="or")
            raise CorrmagicError(f"to_table takes {known}, not {coefficient!r}.")
        return as_text_frame(views().paper_table(self._analysis, coefficient))

    def _square(self, values: Array, indexes: Sequence[int] = ()) -> "pd.DataFrame":
        """Label it as the user's table does, where a column may be called 0 and not "0"."""
        keys = {str(key): key for name, key in self._analysis.keys.items() if str(key) == name}
        indexes = indexes or self._analysis.ranked
        labels = [keys.get(name, name) for name in map(self._analysis.names.__getitem__, indexes)]
        return frame(values[np.ix_(indexes, indexes)], index=labels, columns=labels)

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        ranked = np.ix_(analysis.ranked, analysis.ranked)
        squares = {"n": analysis.n[ranked]} | {name: analysis.values(name)[ranked] for name in COEFFICIENTS}
        of_all = {"all_columns": analysis.names, STRENGTH: analysis.values(STRENGTH)}
        return (
            {"columns": [analysis.names[index] for index in analysis.ranked]} | squares | of_all | self._group_fields()
        )
