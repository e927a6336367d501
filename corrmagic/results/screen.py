"""The result of relating every other column to one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from corrmagic.analysis.tables.screen import ScreenAnalysis
from corrmagic.core.comparison import Difference
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.results.base import Grouped, Result, Selectable, frame
from corrmagic.results.corr import CorrResult
from corrmagic.results.matrix import inference_columns

if TYPE_CHECKING:
    import pandas as pd


class ScreenResult(Result, Grouped, Selectable, wraps=ScreenAnalysis):
    """Each column against y, one at a time. `result["a"]` is one column's pair, and iteration gives their names."""

    _analysis: ScreenAnalysis

    def __getitem__(self, column: Any) -> CorrResult:
        """Give the result of y against one column. Its verdict gives the adjusted p, and its fields do not."""
        return CorrResult(self._analysis.pair(*self._analysis.cells[self._place(column)]))

    def __iter__(self) -> Iterator[str]:
        return (self._analysis.candidates[index] for index in self._analysis.strongest)

    def compare(self, a: Any, b: Any) -> Difference:
        """Say whether two columns' correlations with y differ, on the rows that have all three."""
        return self._analysis.compare(self._place(a), self._place(b))

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each column, strongest r first, with intervals and p adjusted by Benjamini and Hochberg."""
        return frame(self._columns(), index=list(self)).rename_axis("column")

    def _place(self, column: Any) -> int:
        names = self._analysis.candidates
        if str(column) not in names:
            raise CorrmagicError(f"The result has no column {column!r}.{did_you_mean(str(column), names)}")
        return names.index(str(column))

    def _columns(self) -> dict[str, Any]:
        columns = {"n": self._analysis.n} | inference_columns(self._analysis)
        return {name: values[self._analysis.strongest] for name, values in columns.items()}

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        asked = {"y": analysis.names[0], "confidence": analysis.confidence, "columns": list(self)}
        return asked | self._columns() | self._group_fields()
