"""A least-squares fit of one response on several predictors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.prediction import Prediction
from corrmagic.analysis.robust import robust_should_lead
from corrmagic.analysis.traces import Trace
from corrmagic.checks.codes import missing_code
from corrmagic.checks.constant import constant, is_constant
from corrmagic.checks.dropped import dropped_rows
from corrmagic.checks.predictors import about_residuals, collinear
from corrmagic.checks.small_n import small_n
from corrmagic.core import sandwich
from corrmagic.core.arrays import Bools, Floats, Ints, locate
from corrmagic.core.distributions import t_critical, t_two_sided
from corrmagic.core.regression import Regression
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.column import Column
from corrmagic.inputs.factors import Predictor
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.sample import Sample
from corrmagic.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class AdjustedMeans:
    """A factor's levels, with all the other predictors at their means."""

    means: Floats
    half_widths: Floats
    level_of_row: Ints
    partial_residuals: Floats


@dataclass(frozen=True, eq=False)
class RegressAnalysis(Analysis):
    """A term is one coefficient. A predictor has one term, unless it is a factor."""

    kind = "regress"
    sample: Sample  # the response, then the predictors
    predictors: tuple[Predictor, ...]
    fit: Regression

    @classmethod
    def solved(cls, spec: Spec, given: Observations) -> Self:
        _ = given.timeline  # refuses repeated times
        sample = Sample(given, spec)
        predictors = tuple(map(Predictor.of, sample.columns[1:]))
        _refuse_unfit_columns(sample, predictors)
        model = cls(spec, sample, predictors, _solve(sample.columns[0], predictors))
        if model.fit.overflows(model._at_zero):
            raise CorrmagicError(
                "The columns differ so much in size that a coefficient is too large for a float. "
                "Divide or multiply them by constants first."
            )
        return model

    def changed(self, **changes: Any) -> Self:
        given = self.sample.given
        if "time" in changes:
            given = given.with_extra("time", changes["time"])
        return self.solved(self.spec.but(**changes), given)

    @property
    def y(self) -> Column:
        return self.sample.columns[0]

    @property
    def names(self) -> list[str]:
        return [predictor.column.name for predictor in self.predictors]

    @property
    def term_names(self) -> list[str]:
        return ["intercept", *_term_names(self.predictors)]

    @cached_property
    def _terms_of(self) -> list[slice]:
        """For each predictor, its places among the slopes."""
        ends = accumulate((len(predictor.term_names) for predictor in self.predictors), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    @property
    def dropped(self) -> int:
        return len(self.sample.dropped_rows)

    @property
    def adj_r2(self) -> float:
        fit = self.fit
        return 1 - (1 - fit.r2) * (fit.n - 1) / fit.df if fit.df else math.nan

    @property
    def _at_zero(self) -> list[Floats]:
        return [np.array([-float(one.column.origin)]) for one in self.predictors for _ in one.term_names]

    @cached_property
    def terms(self) -> dict[str, Floats]:
        """Each array has the intercept's number, then the other terms'."""
        fit = self.fit
        intercept, intercept_se, _, _ = fit.at(self._at_zero)
        coef = np.append(intercept + float(self.y.origin), fit.slopes)
        se = np.append(intercept_se, fit.slope_errors)
        return {
            "coef": coef,
            "se": se,
            **self._inference(coef, se),
            "vif": np.append(np.nan, fit.vif),
            "partial": np.append(np.nan, fit.partial_correlations),
        }

    def _inference(self, coef: Floats, se: Floats) -> dict[str, Floats]:
        with np.errstate(divide="ignore", invalid="ignore"):
            pvalue = np.array([t_two_sided(t, self.fit.df) for t in coef / se])
        half_width = t_critical(self.fit.df, self.spec["confidence"]) * se
        return {"pvalue": pvalue, "ci_low": coef - half_width, "ci_high": coef + half_width}

    @cached_property
    def tests(self) -> dict[str, list[float]]:
        """For each predictor, the F test of leaving it out."""
        found = [self.fit.f_test(terms) for terms in self._terms_of]
        return {
            "df": [terms.stop - terms.start for terms in self._terms_of],
            "f": [f for f, _ in found],
            "pvalue": [pvalue for _, pvalue in found],
        }

    @cached_property
    def _in_time(self) -> Ints | None:
        """The used rows' places, from early to late, if they are a series."""
        return locate(self.sample.rows, self.sample.timeline.order) if self.sample.is_series else None

    @cached_property
    def _lags(self) -> int:
        return sandwich.lags_for(self.fit.residuals[self._in_time])

    @property
    def robust_method(self) -> str:
        return "HC3" if self._in_time is None else f"Newey–West with {wording.count(self._lags, 'lag')}"

    @cached_property
    def robust_se(self) -> Floats:
        fit = self.fit
        if fit.df <= 0:
            return np.full(fit.p + 1, np.nan)
        residuals = fit.residuals
        all_weights = fit.row_weights(self._at_zero)
        order = self._in_time
        if order is None:
            return np.array([sandwich.hc3(weights, residuals, fit.leverage) for weights in all_weights])
        return np.array([sandwich.newey_west(weights[order], residuals[order], self._lags) for weights in all_weights])

    @cached_property
    def shown(self) -> tuple[dict[str, Floats], Bools]:
        """The terms' intervals and p-values, and which of them are the robust ones."""
        robust = self._inference(self.terms["coef"], self.robust_se)
        intervals = [zip(found["ci_low"], found["ci_high"]) for found in (self.terms, robust)]
        leads = np.array(list(map(robust_should_lead, *intervals))) & (self.fit.r2 < 1 - 1e-12)
        return {name: np.where(leads, values, self.terms[name]) for name, values in robust.items()}, leads

    @property
    def fitted(self) -> Floats:
        return self.y.values - self.fit.residuals

    def added_variable(self, predictor: int) -> tuple[Trace, Trace, float]:
        """The points of a number's added-variable plot, the line through them, and their correlation."""
        term = self._terms_of[predictor].start
        x, y = self.fit.added_variable(term)
        ends = np.array([x.min(), x.max()])
        return Trace(x, y), Trace(ends, self.fit.slopes[term] * ends), float(self.terms["partial"][term + 1])

    def adjusted_means(self, predictor: int) -> AdjustedMeans:
        factor = self.predictors[predictor]
        codes = np.array(factor.codes, float)
        at = [np.full(len(codes), mean) for mean in self.fit.means]
        at[self._terms_of[predictor]] = factor.terms(codes)
        means, errors, _, _ = self.fit.at(at)
        level_of_row = np.searchsorted(codes, factor.column.values)
        half_widths = t_critical(self.fit.df, self.spec["confidence"]) * errors
        return AdjustedMeans(means, half_widths, level_of_row, means[level_of_row] + self.fit.residuals)

    def predict(self, columns: Sequence[Column]) -> Prediction:
        at = [predictor.column.measure(column) for predictor, column in zip(self.predictors, columns)]
        at = [np.where(np.isfinite(values), values, np.nan) for values in at]
        terms = [term for predictor, values in zip(self.predictors, at) for term in predictor.terms(values)]
        value, mean_error, row_error, leverage = self.fit.at(terms)
        extrapolated = leverage > self.fit.leverage.max() * (1 + 1e-9)
        for predictor, values in zip(self.predictors, at):
            extrapolated |= (values < predictor.column.values.min()) | (values > predictor.column.values.max())
        t = t_critical(self.fit.df, self.spec["confidence"])
        return Prediction(self.y, value, t * mean_error, t * row_error, extrapolated)

    def _check(self) -> Iterator[Finding | None]:
        fit = self.fit
        yield missing_code(self.sample)
        yield constant((self.y,), "R²")
        yield collinear(dict(zip(self.names, map(fit.joint_vif, self._terms_of))))
        yield from about_residuals(fit, self.sample, self.y)
        if fit.n < 3 * (fit.p + 1) and fit.p > 1:
            noun = "predictors" if fit.p == len(self.predictors) else "terms"
            message = f"Only {fit.n} rows for {fit.p} {noun}: R² flatters the fit. Read the adjusted R²."
            yield Finding("small-n", "warning", message)
        else:
            yield small_n(fit.n)
        yield dropped_rows(self.sample)
        yield from self.sample.given.findings


def _term_names(predictors: Sequence[Predictor]) -> list[str]:
    return [name for predictor in predictors for name in predictor.term_names]


def _refuse_unfit_columns(sample: Sample, predictors: Sequence[Predictor]) -> None:
    y, *columns = sample.columns
    if y.kind == "ordinal":
        raise CorrmagicError(f"{y.name} holds ordered categories, which have no distances. Give them numbers.")
    if any(column.name == y.name and np.array_equal(column.values, y.values) for column in columns):
        raise CorrmagicError(
            f"{y.name} is among its own predictors, so the fit would be perfect. Leave it out of them."
        )
    terms = max(len(_term_names(predictors)), len(predictors))
    limits.enforce(terms, limits.MATRIX_COLUMNS, "The model", "terms", "Use fewer predictors or levels.")
    if len(y) <= terms:
        counted = wording.count(terms, "predictor" if terms == len(predictors) else "term")
        raise CorrmagicError(
            f"{counted} and an intercept need at least {terms + 1} complete rows, and there are {len(y)}. "
            "Use fewer predictors or more rows."
        )
    if terms > len(predictors):
        limits.enforce(terms * len(y), limits.CELLS, "The table of terms", "cells", "Use fewer levels or rows.")
    if any(column.name == "intercept" for column in columns):
        raise CorrmagicError(
            "A predictor is called intercept, as the fit's own constant is. Rename it or leave it out."
        )
    if flat := [column.name for column in columns if is_constant(column)]:
        raise CorrmagicError(f"{flat[0]} is constant, so it is collinear with the intercept. Leave it out.")


def _solve(y: Column, predictors: Sequence[Predictor]) -> Regression:
    fit = Regression(y.values, [term for one in predictors for term in one.terms(one.column.values)])
    if len(fit.dependent):
        owners = [one.column.name for one in predictors for _ in one.term_names]
        names = wording.listing(dict.fromkeys(owners[term] for term in fit.dependent), 10)
        raise CorrmagicError(f"{names} are exactly collinear: one follows from the rest. Leave one of them out.")
    return fit
