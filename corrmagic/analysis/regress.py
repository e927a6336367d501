"""A least-squares fit of one response on several predictors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.prediction import Prediction
from corrmagic.analysis.traces import Trace
from corrmagic.checks.constant import constant, is_constant
from corrmagic.checks.dropped import dropped_rows
from corrmagic.checks.predictors import about_residuals, collinear
from corrmagic.checks.small_n import small_n
from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import t_critical, t_two_sided
from corrmagic.core.regression import Regression
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.sample import Sample
from corrmagic.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class RegressAnalysis(Analysis):
    kind = "regress"
    sample: Sample  # the response, then the predictors
    fit: Regression

    @classmethod
    def solved(cls, spec: Spec, given: Observations) -> Self:
        sample = Sample(given, spec)
        return cls(spec, sample, _solve(sample))

    def changed(self, **changes: Any) -> Self:
        return self.solved(self.spec.but(**changes), self.sample.given)

    @property
    def y(self) -> Column:
        return self.sample.columns[0]

    @property
    def predictors(self) -> tuple[Column, ...]:
        return self.sample.columns[1:]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.predictors]

    @property
    def dropped(self) -> int:
        return len(self.sample.dropped_rows)

    @property
    def adj_r2(self) -> float:
        fit = self.fit
        return 1 - (1 - fit.r2) * (fit.n - 1) / fit.df if fit.df else math.nan

    @cached_property
    def terms(self) -> dict[str, Floats]:
        """Each array has the intercept's number, then the predictors'."""
        fit = self.fit
        zeros = [np.array([-float(column.origin)]) for column in self.predictors]
        intercept, intercept_se, _, _ = fit.at(zeros)
        coef = np.append(intercept + float(self.y.origin), fit.slopes)
        se = np.append(intercept_se, fit.slope_errors)
        with np.errstate(divide="ignore", invalid="ignore"):
            pvalue = np.array([t_two_sided(t, fit.df) for t in coef / se])
        half_width = t_critical(fit.df, self.spec["confidence"]) * se
        return {
            "coef": coef,
            "se": se,
            "pvalue": pvalue,
            "ci_low": coef - half_width,
            "ci_high": coef + half_width,
            "vif": np.append(np.nan, fit.vif),
            "partial": np.append(np.nan, fit.partial_correlations),
        }

    @property
    def fitted(self) -> Floats:
        return self.y.values - self.fit.residuals

    def added_variable(self, predictor: int) -> tuple[Trace, Trace]:
        """The points of a predictor's added-variable plot, and the line through them."""
        x, y = self.fit.added_variable(predictor)
        ends = np.array([x.min(), x.max()])
        return Trace(x, y), Trace(ends, self.fit.slopes[predictor] * ends)

    def predict(self, columns: Sequence[Column]) -> Prediction:
        at = [predictor.measure(column) for predictor, column in zip(self.predictors, columns)]
        at = [np.where(np.isfinite(values), values, np.nan) for values in at]
        value, mean_error, row_error, leverage = self.fit.at(at)
        extrapolated = leverage > self.fit.leverage.max() * (1 + 1e-9)
        for predictor, values in zip(self.predictors, at):
            extrapolated |= (values < predictor.values.min()) | (values > predictor.values.max())
        t = t_critical(self.fit.df, self.spec["confidence"])
        return Prediction(self.y, value, t * mean_error, t * row_error, extrapolated)

    def _check(self) -> Iterator[Finding | None]:
        fit = self.fit
        yield constant((self.y,), "R²")
        yield collinear(fit, self.names)
        yield from about_residuals(fit, self.sample, self.y)
        if fit.n < 3 * (fit.p + 1) and fit.p > 1:
            message = f"Only {fit.n} rows for {fit.p} predictors: R² flatters the fit. Read the adjusted R²."
            yield Finding("small-n", "warning", message)
        else:
            yield small_n(fit.n)
        yield dropped_rows(self.sample)
        yield from self.sample.given.findings


def _solve(sample: Sample) -> Regression:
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
