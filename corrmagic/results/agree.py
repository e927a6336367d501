"""The result of asking whether two measurements agree."""

from typing import TYPE_CHECKING, Any

from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.results.base import OfRows, Result, fields_of, frame

if TYPE_CHECKING:
    import pandas as pd


class AgreeResult(Result, OfRows, face_of=AgreeAnalysis):
    """Two measurements of the same thing. With `log="xy"`, the differences are those of base-10 logarithms."""

    _analysis: AgreeAnalysis

    @property
    def bias(self) -> float:
        """The mean of b − a."""
        return self._analysis.agreement.bias

    @property
    def bias_ci(self) -> tuple[float, float]:
        """Student's confidence interval for the bias."""
        return self._analysis.agreement.bias_ci

    @property
    def limits(self) -> tuple[float, float]:
        """The limits of agreement, bias ± z·SD. Of normal differences, the share `confidence` lies between them."""
        return self._analysis.agreement.limits

    @property
    def concordance(self) -> float:
        """Lin's coefficient. Unlike r, it is 1 only if the two measurements are equal."""
        return self._analysis.agreement.concordance

    def to_frame(self) -> "pd.DataFrame":
        """Give the numbers as one row."""
        ends = dict(zip(("bias_low", "bias_high", "limit_low", "limit_high"), (*self.bias_ci, *self.limits)))
        return frame([fields_of(self, "n", "bias", "concordance") | ends])

    def _fields(self) -> dict[str, Any]:
        pair = self._analysis.pair
        a, b = pair.observations.columns
        asked = {"a": a.name, "b": b.name, "confidence": pair.confidence, "log": pair.sample.log}
        return asked | fields_of(self, "n", "dropped", "excluded", "bias", "bias_ci", "limits", "concordance", "groups")
