"""The result of a fit with several predictors."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import t_critical, t_two_sided
from corrmagic.core.regression import Regression
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.findings.constant import constant, is_constant
from corrmagic.findings.dropped import dropped_rows
from corrmagic.findings.predictors import about_residuals, collinear
from corrmagic.findings.review import in_order
from corrmagic.findings.small_n import small_n
from corrmagic.inputs.column import Column
from corrmagic.inputs.files import open_table
from corrmagic.inputs.new_values import new_values, one_or_many
from corrmagic.inputs.pairing import index_of, pair_up
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.sample import Sample
from corrmagic.inputs.variables import Named
from corrmagic.results.base import Result, fields_of, frame, prediction_columns

if TYPE_CHECKING:
    import pandas as pd


def solved(sample: Sample) -> Regression:
    """The fit of the first column on the others, or the reason why there is none."""
    y, *predictors = sample.columns
    if ordinal := [column.name for column in sample.columns if column.kind == "ordinal"]:
        raise CorrmagicError(f"{ordinal[0]} holds ordered categories, which have no distances. Give them numbers.")
    if len(y) <= len(predictors):
        raise CorrmagicError(
            f"{wording.count(len(predictors), 'predictor')} and an intercept need at least {len(predictors) + 1} "
            f"complete rows, and there are {len(y)}. Use fewer predictors or more rows."
        )
    if any(column.name == "intercept" for column in predictors):
        raise CorrmagicError(
            "A predictor is called intercept, as the fit's own constant is. Rename it or leave it out."
        )
    if flat := [column.name for column in predictors if is_constant(column)]:
        raise CorrmagicError(f"{flat[0]} is constant, so it is collinear with the intercept. Leave it out.")
    fit = Regression(y.values, [column.values for column in predictors])
    if len(fit.dependent):
        names = wording.listing((predictors[j].name for j in fit.dependent), 10)
        raise CorrmagicError(f"{names} are exactly collinear: one follows from the rest. Leave one of them out.")
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class RegressResult(Result):
    """A least-squares fit of one response on several predictors."""

    _kind = "regress"
    _sample: Sample
    _fit: Regression
    _confidence: float = 0.95

    @property
    def _y(self) -> Column:
        return self._sample.columns[0]

    @property
    def _names(self) -> list[str]:
        return [column.name for column in self._sample.columns[1:]]

    @cached_property
    def _terms(self) -> dict[str, Floats]:
        fit = self._fit
        at_zero, error, _, _ = fit.at([np.array([-float(column.origin)]) for column in self._sample.columns[1:]])
        coef, se = np.append(at_zero + float(self._y.origin), fit.slopes), np.append(error, fit.slope_errors)
        with np.errstate(divide="ignore", invalid="ignore"):
            pvalue = np.array([t_two_sided(t, fit.df) for t in coef / se])
        reach = t_critical(fit.df, self._confidence) * se
        return {"coef": coef, "se": se, "pvalue": pvalue, "ci_low": coef - reach, "ci_high": coef + reach}

    def to_frame(self) -> "pd.DataFrame":
        fit = self._fit
        per_predictor = {
            "vif": np.append(np.nan, fit.vif),
            "partial": np.append(np.nan, fit.partial_correlations),
        }
        return frame(self._terms | per_predictor, index=["intercept", *self._names])

    @property
    def n(self) -> int:
        return self._fit.n

    @property
    def dropped(self) -> int:
        return len(self._sample.dropped_rows)

    @property
    def excluded(self) -> tuple[int, ...]:
        return self._sample.excluded

    @property
    def coef(self) -> "pd.Series":
        return self.to_frame()["coef"]

    @property
    def se(self) -> "pd.Series":
        return self.to_frame()["se"]

    @property
    def pvalue(self) -> "pd.Series":
        return self.to_frame()["pvalue"]

    @property
    def ci_low(self) -> "pd.Series":
        return self.to_frame()["ci_low"]

    @property
    def ci_high(self) -> "pd.Series":
        return self.to_frame()["ci_high"]

    @property
    def vif(self) -> "pd.Series":
        """Each predictor's variance inflation factor."""
        return self.to_frame()["vif"].iloc[1:]

    @property
    def r2(self) -> float:
        return self._fit.r2

    @property
    def adj_r2(self) -> float:
        return 1 - (1 - self.r2) * (self.n - 1) / self._fit.df if self._fit.df else math.nan

    @property
    def ss_total(self) -> float:
        return self._fit.sums_of_squares[0]

    @property
    def ss_regression(self) -> float:
        return self._fit.sums_of_squares[1]

    @property
    def ss_residual(self) -> float:
        return self._fit.sums_of_squares[2]

    def predict(self, data: Any) -> "pd.DataFrame":
        """For each row of a table with the predictors' columns: the value and its intervals.

        A row is `extrapolated` when a predictor is outside its range, or their combination is further out
        than any fitted row's.
        """
        if hasattr(data, "items") and not hasattr(data, "columns"):
            data = {name: one_or_many(value) for name, value in data.items()}
        elif isinstance(data, list) and data and isinstance(data[0], list | tuple):
            data = np.array(data, dtype=object)
        table, predictors = open_table(data, Reading()), self._sample.columns[1:]
        by_place = isinstance(data, np.ndarray) and not data.dtype.names and len(table.names) == len(predictors)
        given, _ = pair_up([Named(name, table[name]) for name in (table.names if by_place else self._names)])
        at = [like.measure(new_values(variable.value, like)[1]) for like, variable in zip(predictors, given)]
        at = [np.where(np.isfinite(values), values, np.nan) for values in at]
        value, mean_error, row_error, hat = self._fit.at(at)
        t = t_critical(self._fit.df, self._confidence)
        outside = hat > self._fit.leverage.max() * (1 + 1e-9)
        for like, values in zip(predictors, at):
            outside |= (values < like.values.min()) | (values > like.values.max())
        columns = prediction_columns(self._y, value, t * mean_error, t * row_error)
        return frame({**columns, "extrapolated": outside}, index=index_of(given[0].value))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        fit, sample = self._fit, self._sample
        crowded = None
        if self.n < 3 * (fit.p + 1) and fit.p > 1:
            message = f"Only {self.n} rows for {fit.p} predictors: R² flatters the fit. Read the adjusted R²."
            crowded = Finding("small-n", "warning", message)
        return in_order(
            [
                constant((self._y,), "R²"),
                collinear(fit, self._names),
                *about_residuals(fit, sample, self._y),
                crowded or small_n(self.n),
                dropped_rows(sample),
                *sample.given.findings,
            ]
        )

    def _fields(self) -> dict[str, Any]:
        numbers = "n dropped excluded r2 adj_r2 ss_total ss_regression ss_residual coef se pvalue ci_low ci_high vif"
        return {"y": self._y.name, **fields_of(self, numbers)}
