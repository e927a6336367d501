"""The result of a fit with several predictors."""

from typing import TYPE_CHECKING, Any

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.rows.new_values import new_rows
from corrmagic.results.base import OfRows, Result, fields_of, frame

if TYPE_CHECKING:
    import pandas as pd


class RegressResult(Result, OfRows, wraps=RegressAnalysis):
    """A fit of one response on several predictors. For a yes or no it is logistic, and in log odds."""

    _analysis: RegressAnalysis

    @property
    def intervals(self) -> str:
        """Which standard errors, intervals and p-values are shown: "textbook" or "robust"."""
        return self._analysis.intervals

    @property
    def coef(self) -> "pd.Series":
        """The intercept, each number's slope and each level's contrast with its base, the others held fixed."""
        return self.to_frame()["coef"]

    @property
    def odds_ratios(self) -> "pd.DataFrame":
        """For a yes-or-no response, each term's factor on its odds: `value`, `ci_low` and `ci_high`."""
        if not self._analysis.is_logistic:
            raise CorrmagicError(
                "There are odds ratios only for a logistic fit: of a yes or no, and not within groups."
            )
        return frame(self._analysis.odds_ratios, index=self._analysis.coefficient_names[1:])

    @property
    def auc(self) -> float:
        """For a yes-or-no response, the chance that a yes has a higher fitted chance than a no. Otherwise NaN."""
        return self._analysis.auc

    @property
    def se(self) -> "pd.Series":
        """The standard error of each coefficient."""
        return self.to_frame()["se"]

    @property
    def robust_se(self) -> "pd.Series":
        """Standard errors that allow for uneven spread, and in a series for neighbours that are alike."""
        return self.to_frame()["robust_se"]

    @property
    def robust_method(self) -> str:
        """How `robust_se` was found: "HC3", "Newey–West" with its lags, or "clustered"."""
        return self._analysis.robust_method

    @property
    def terms(self) -> "pd.DataFrame":
        """A row for each term, with the F test of leaving it out (type II): `df`, `f` and `pvalue`."""
        return frame(self._analysis.tests, index=self._analysis.names)

    @property
    def pvalue(self) -> "pd.Series":
        """The two-sided p-value of each coefficient, against zero."""
        return self.to_frame()["pvalue"]

    @property
    def ci_low(self) -> "pd.Series":
        """The lower end of each coefficient's confidence interval."""
        return self.to_frame()["ci_low"]

    @property
    def ci_high(self) -> "pd.Series":
        """The upper end of each coefficient's confidence interval."""
        return self.to_frame()["ci_high"]

    @property
    def vif(self) -> "pd.Series":
        """Each predictor's variance inflation factor. Above 10, the others nearly determine it."""
        return self.to_frame()["vif"].iloc[1:]

    @property
    def r2(self) -> float:
        """The share of the response's variation that the fit explains."""
        return self._analysis.fit.r2

    @property
    def adj_r2(self) -> float:
        """R², adjusted for the number of predictors."""
        return self._analysis.adj_r2

    @property
    def ss_total(self) -> float:
        """The response's sum of squares around its mean."""
        return self._analysis.sums_of_squares[0]

    @property
    def ss_regression(self) -> float:
        """The part of `ss_total` that the fit explains."""
        return self._analysis.sums_of_squares[1]

    @property
    def ss_residual(self) -> float:
        """The part of `ss_total` that the fit leaves."""
        return self._analysis.sums_of_squares[2]

    def predict(self, data: Any) -> "pd.DataFrame":
        """Give the value and its intervals for each row of a table that has the predictors' columns.

        A row is `extrapolated` when a predictor is outside its range, or their combination is further out
        than any fitted row's.
        """
        columns, index = new_rows(data, self._analysis.design.predictors)
        return frame(self._analysis.predict(columns).in_user_units(), index=index)

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for the intercept and for each term."""
        analysis = self._analysis
        return frame(analysis.coefficients | {"robust_se": analysis.robust_se}, index=analysis.coefficient_names)

    def _answered_groups(self) -> dict[Any, Analysis]:
        return {level: group for level, group in self._analysis.groups.items() if not group.failure}

    def _fields(self) -> dict[str, Any]:
        whole = fields_of(self, "n", "dropped", "excluded", "r2", "adj_r2", "ss_total", "ss_regression", "ss_residual")
        by_term = fields_of(self, "coef", "se", "pvalue", "ci_low", "ci_high", "vif", "robust_se", "robust_method")
        others = {"intervals": self.intervals, "terms": self.terms.to_dict("index")}
        if self._analysis.is_logistic:
            others |= {"odds_ratios": self.odds_ratios.to_dict("index"), "auc": self.auc}
        analysis = self._analysis
        asked = {"y": analysis.y.name, "confidence": analysis.confidence, "changes": analysis.spec["changes"]}
        asked["log"] = [column.name for column in analysis.sample.transformed if column.logged]
        asked |= analysis.observations.names_of("within", "cluster", "weights", "counts", "time")
        return asked | whole | by_term | others | self._group_fields()
