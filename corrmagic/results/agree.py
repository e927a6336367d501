"""The result of asking whether two measurements agree."""

from typing import TYPE_CHECKING, Any

from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.core.coefficients import Coefficient
from corrmagic.results.base import OfRows, Result, fields_of, frame

if TYPE_CHECKING:
    import pandas as pd


class OfRaters(OfRows):
    """The coefficients of agreement. Each is undefined where the columns do not suit it."""

    @property
    def _coefficients(self) -> dict[str, Coefficient]:
        raters: RatersAnalysis = getattr(self._analysis, "raters", self._analysis)
        return raters.coefficients

    @property
    def kappa(self) -> Coefficient:
        """For labels or grades, agreement beyond chance: Cohen's κ, or Fleiss's from three raters."""
        return self._coefficients["kappa"]

    @property
    def weighted_kappa(self) -> Coefficient:
        """For grades, κ with each disagreement weighted by its square."""
        return self._coefficients["weighted_kappa"]

    @property
    def icc(self) -> Coefficient:
        """For scores, ICC(2,1): how far one rater's score can stand for another's."""
        return self._coefficients["icc"]

    @property
    def alpha(self) -> Coefficient:
        """For scores, Cronbach's α: how consistent their sum is."""
        return self._coefficients["alpha"]


class RatersResult(Result, OfRaters, wraps=RatersAnalysis):
    """Raters who give labels, or three or more columns of scores. `agree` returns it."""

    _analysis: RatersAnalysis

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each coefficient, with its p-value and interval."""
        rows = [(one.value, one.pvalue, *one.ci, self.n) for one in self._coefficients.values()]
        return frame(rows, index=list(self._coefficients), columns=["value", "pvalue", "ci_low", "ci_high", "n"])

    def _fields(self) -> dict[str, Any]:
        asked = {"columns": self._analysis.names, "confidence": self._analysis.confidence}
        return asked | fields_of(self, "n", "dropped", "excluded", "groups") | self._coefficients


class AgreeResult(Result, OfRaters, wraps=AgreeAnalysis):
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
        return frame([fields_of(self, "n", "bias", "concordance") | ends | {"log": bool(self._analysis.sample.log)}])

    def _fields(self) -> dict[str, Any]:
        pair = self._analysis.pair
        a, b = pair.observations.columns
        asked = {"a": a.name, "b": b.name, "confidence": pair.confidence, "log": pair.sample.log}
        numbers = fields_of(self, "n", "dropped", "excluded", "bias", "bias_ci", "limits", "concordance", "groups")
        return asked | numbers | self._coefficients
