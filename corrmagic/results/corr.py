"""The result of relating two variables."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

from corrmagic.analysis.influence import influence
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.prediction import predict
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, Kendall
from corrmagic.core.models.line import Fit
from corrmagic.inputs.new_values import new_values
from corrmagic.results.base import Result, fields_of, frame

if TYPE_CHECKING:
    import pandas as pd


class CorrResult(Result, face_of=PairAnalysis):
    """The line, R², Pearson, Spearman and Kendall of one pair of variables. `corr` returns it."""

    _analysis: PairAnalysis

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self._analysis.n

    @property
    def dropped(self) -> int:
        """The number of rows left out for a missing or infinite value."""
        return self._analysis.source.dropped

    @property
    def excluded(self) -> tuple[int, ...]:
        """The rows left out on request, by their position in the input."""
        return self._analysis.excluded

    @property
    def pearson(self) -> Coefficient:
        """Pearson's r: how closely the points follow a straight line."""
        return self._analysis.coefficient("pearson")

    @property
    def spearman(self) -> Coefficient:
        """Spearman's ρ: Pearson's r of the ranks."""
        return self._analysis.coefficient("spearman")

    @property
    def kendall(self) -> Kendall:
        """Kendall's tau-b: how many more pairs of rows agree in their order than disagree."""
        return cast(Kendall, self._analysis.coefficient("kendall"))

    @property
    def fit(self) -> Fit:
        """The least-squares line, with R² and the sums of squares."""
        return self._analysis.fit

    @property
    def groups(self) -> Mapping[Any, "CorrResult"]:
        """With `by`, each value's own result. Rows without a value are under None."""
        return MappingProxyType({level: CorrResult(group) for level, group in self._analysis.groups.items()})

    def without(self, rows: int | Iterable[int]) -> "CorrResult":
        """Give a new result that also leaves out these rows, numbered by their position in the input."""
        self._analysis.require_rows("Excluding")
        return CorrResult(self._analysis.without(self._analysis.given.row_numbers(rows)))

    def influence(self) -> "pd.DataFrame":
        """Give, by row number, each coefficient and the slope without that row, Cook's distance and leverage."""
        return frame(vars(influence(self._analysis)), index=self._analysis.sample.rows).rename_axis("row")

    def predict(self, x: Any) -> "pd.DataFrame":
        """Give the line's value at one x or several, with intervals for the mean (ci) and for one new row (pi)."""
        given, column = new_values(x, self._analysis.given.columns[0])
        return frame(predict(self._analysis, column).in_user_units(), index=given).rename_axis(column.name)

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each coefficient, with its p-value and interval."""
        rows = []
        for name in COEFFICIENTS:
            found = self._analysis.coefficient(name)
            low, high = found.ci
            rows.append(
                {"value": found.value, "pvalue": found.pvalue, "ci_low": low, "ci_high": high, "method": found.method}
            )
        return frame(rows, index=list(COEFFICIENTS)).assign(n=self.n)

    def _fields(self) -> dict[str, Any]:
        sample = self._analysis.sample
        asked = {
            "x": sample.x.name,
            "y": sample.y.name,
            "log": sample.log or None,
            "confidence": self._analysis.confidence,
        }
        return asked | fields_of(self, "n", "dropped", "excluded", *COEFFICIENTS, "fit", "groups")
