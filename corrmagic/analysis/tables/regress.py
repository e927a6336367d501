"""A fit of one response on several predictors: by least squares, or logistic for a yes or no."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.analysis.pair.prediction import Prediction, counting_units, on_the_scale_of
from corrmagic.analysis.pair.traces import Trace
from corrmagic.analysis.tables.solving import solved
from corrmagic.checks.codes import missing_code
from corrmagic.checks.constant import constant
from corrmagic.checks.dropped import dropped_rows
from corrmagic.checks.predictors import about_residuals, about_shapes, collinear
from corrmagic.checks.repeated import repeated
from corrmagic.checks.small_n import small_n
from corrmagic.checks.subsets import in_groups
from corrmagic.checks.tally import in_the_tally, weights_that_count
from corrmagic.checks.yes_or_no import bend_in_log_odds, decisive_outcome, separation
from corrmagic.core import sandwich
from corrmagic.core.arrays import Bools, Floats, Ints, locate
from corrmagic.core.auc import placements
from corrmagic.core.calibration import Calibration
from corrmagic.core.distributions import expit, t_critical, t_two_sided
from corrmagic.core.log_odds import LogisticRegression
from corrmagic.core.regression import Regression
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rows.design import Design, Term
from corrmagic.spec.language import spell, using_language

_TOO_NARROW = 1.3
_CHECKED_FOR_A_BEND = 10
_CHECKED_FOR_POWERS = 10
_SOMEWHAT_INFLATED = 2
_TIED_DECIMALS = 9  # log odds that differ by less are tied, but for rounding error


@dataclass(frozen=True, eq=False)
class RegressAnalysis(TableAnalysis):
    """The first column is the response. A term is a predictor or a product of some, with one or more coefficients."""

    kind = "regress"

    terms: tuple[Term, ...]

    def validated(self) -> Self:
        super().validated()
        asked = self.spec["fit"]
        if asked == "logistic" and self.observations.within and self.sample.transformed[0].is_yes_or_no:
            raise CorrmagicError(
                f"An intercept for each group would inflate the odds ratios of a logistic fit. With "
                f"{spell('within')}, leave out {spell('fit')} for the line, or use statsmodels' ConditionalLogit."
            )
        if asked not in (None, "line") and not (asked == "logistic" and self.is_logistic):
            raise CorrmagicError(
                f"With several predictors, {spell('fit')} takes line, or logistic for a yes or no. "
                "For a curve, name one pair, as in y ~ x."
            )
        _ = self.fit
        return self

    @property
    def is_logistic(self) -> bool:
        """Within groups, a yes or no gets the line: an intercept for each small group would inflate the odds ratios."""
        is_yes_or_no = self.sample.transformed[0].is_yes_or_no
        return is_yes_or_no and self.spec["fit"] != "line" and not self.observations.within

    @property
    def separating(self) -> Bools:
        """For each slope, whether it has no finite value."""
        return self.fit.separating if isinstance(self.fit, LogisticRegression) else np.zeros(self.fit.p, bool)

    @property
    def odds_ratios(self) -> dict[str, Floats]:
        """For each slope."""
        shown = self.coefficients
        names = {"value": "coef", "ci_low": "ci_low", "ci_high": "ci_high"}
        with np.errstate(over="ignore"):
            return {name: np.exp(shown[own][1:]) for name, own in names.items()}

    def chances(self, values: Mapping[int, Floats]) -> tuple[Floats, Floats, Floats]:
        """As `effect`, for a yes or no: its chance, and the ends of that one's interval."""
        middle, half_width = self.effect(values)
        return expit(middle), expit(middle - half_width), expit(middle + half_width)

    @property
    def y(self) -> Column:
        return self.sample.uncontrolled[0]

    @cached_property
    def design(self) -> Design:
        names = tuple(column.name for column in self.observations.columns[1:])
        return Design(self.sample.uncontrolled[1:], names, self.terms, self.sample.weights)

    @cached_property
    def fit(self) -> Regression:
        return solved(self.sample, self.design, self.is_logistic)

    @cached_property
    def failure(self) -> str:
        """Why a group has no fit."""
        try:
            _ = self.fit
        except CorrmagicError as error:
            return str(error).split(". ")[0]
        return ""

    @property
    def fitted_groups(self) -> dict[str, Self]:
        return {name: group for name, group in self.listed_groups.items() if not group.failure}

    @property
    def names(self) -> list[str]:
        return list(map(self.design.name_of, self.terms))

    @property
    def coefficient_names(self) -> list[str]:
        return ["intercept", *chain.from_iterable(map(self.design.coefficient_names, self.terms))]

    @property
    def sums_of_squares(self) -> tuple[float, float, float]:
        """Total, regression and residual. Those of a logistic fit would not add up."""
        return (math.nan,) * 3 if self.is_logistic else self.fit.sums_of_squares

    @property
    def adj_r2(self) -> float:
        fit = self.fit
        return 1 - (1 - fit.r2) * (fit.n - fit.intercepts) / fit.df if fit.df else math.nan

    @cached_property
    def _estimates(self) -> tuple[Floats, Floats]:
        """The intercept and the slopes, and the textbook's standard errors."""
        intercept, error, _, _ = self.fit.at(self.design.at_zero)
        values = np.append(intercept + float(self.y.origin), self.fit.slopes)
        is_infinite = np.append(self.separating.any(), self.separating)
        return np.where(is_infinite, np.nan, values), np.where(
            is_infinite, np.nan, np.append(error, self.fit.slope_errors)
        )

    def _inference(self, errors: Floats, df: float) -> dict[str, Floats]:
        coef = self._estimates[0]
        with np.errstate(divide="ignore", invalid="ignore"):
            pvalue = np.array([t_two_sided(t, df) for t in coef / errors])
        half_width = t_critical(df, self.confidence) * errors
        return {"coef": coef, "se": errors, "pvalue": pvalue, "ci_low": coef - half_width, "ci_high": coef + half_width}

    @cached_property
    def textbook(self) -> dict[str, Floats]:
        return self._inference(self._estimates[1], self.fit.test_df)

    @cached_property
    def _robust(self) -> dict[str, Floats]:
        """A coefficient that rests on one row has no robust error, and keeps the textbook's."""
        errors = self._estimates[1]
        return self._inference(np.where(np.isnan(self.robust_se + errors), errors, self.robust_se), self._robust_df)

    @cached_property
    def is_robust(self) -> bool:
        """One choice for the whole report: the textbook's numbers stand, unless they promise too much of a slope."""
        if self.fit.is_exact:  # its residuals are rounding error, in which there is no spread to allow for
            return False
        if self.observations.cluster:
            return True
        if self.spec["intervals"] != "auto" or not self.fit.r2 < 1 - 1e-12:
            return self.spec["intervals"] == "robust" and self.fit.df > 0
        textbook, robust = self.textbook, self._robust
        level = 1 - self.confidence
        is_too_sure = (textbook["pvalue"] < level) & (robust["pvalue"] >= level)
        is_too_narrow = robust["ci_high"] - robust["coef"] > _TOO_NARROW * (textbook["ci_high"] - textbook["coef"])
        return bool((is_too_sure | is_too_narrow)[1:].any())

    @property
    def intervals(self) -> str:
        return "robust" if self.is_robust else "textbook"

    @cached_property
    def coefficients(self) -> dict[str, Floats]:
        """As they are shown. Each array has the intercept's number, then the slopes'."""
        fit = self.fit
        others = {"vif": np.append(np.nan, fit.vif), "partial": np.append(np.nan, fit.partial_correlations)}
        return (self._robust if self.is_robust else self.textbook) | others

    @property
    def test_df(self) -> float:
        return self._robust_df if self.is_robust else self.fit.test_df

    @cached_property
    def tests(self) -> dict[str, list[float]]:
        """For each term, the F test of leaving it out."""
        design = self.design
        found = []
        for term, own in zip(self.terms, design.slices):
            directions = self.fit.directions(own, [design.slices[index] for index in design.containing(term)])
            is_robust = self.is_robust and not np.isnan(self.robust_se[1:][own]).all()
            test = self.fit.f_test(directions, self._covariance if is_robust else None, self.test_df)
            found.append((math.nan, math.nan) if self.separating[own].any() else test)
        return {
            "df": [own.stop - own.start for own in design.slices],
            "f": [f for f, _ in found],
            "pvalue": [pvalue for _, pvalue in found],
        }

    @cached_property
    def _in_time(self) -> Ints:
        """The used rows' places, from early to late."""
        return locate(self.sample.rows, self.sample.timeline.order)

    @cached_property
    def _lags(self) -> int:
        return sandwich.lags_for(self.fit.scaled_residuals[self._in_time])

    @property
    def robust_method(self) -> str:
        units = self.observations.cluster or self.observations.within
        if units and self.sample.independent_groups is not None:
            return f"clustered by {units.name}"
        return f"Newey–West with {wording.count(self._lags, 'lag')}" if self.sample.is_series else "HC3"

    @property
    def _robust_df(self) -> float:
        groups = self.sample.independent_groups
        return self.fit.test_df if groups is None else int(groups.max())

    @cached_property
    def _covariance(self) -> Floats:
        fit = self.fit
        if (groups := self.sample.independent_groups) is not None:
            if self.observations.cluster:
                return sandwich.jackknifed(fit.basis, fit.scaled_residuals, groups)
            return sandwich.clustered(fit.basis, fit.scaled_residuals, groups, fit.n)
        if self.sample.is_series:
            return sandwich.newey_west(fit.basis[self._in_time], fit.scaled_residuals[self._in_time], self._lags)
        return fit.hc3()

    @cached_property
    def robust_se(self) -> Floats:
        if self.fit.df <= 0:
            return np.full(self.fit.p + 1, np.nan)
        is_by_row = self.sample.independent_groups is None and not self.sample.is_series
        return self.fit.errors_from(self._covariance, self.design.at_zero, needs_every_row=is_by_row)

    @property
    def fitted(self) -> Floats:
        """For a yes or no, its chance."""
        if isinstance(self.fit, LogisticRegression):
            return expit(self.fit.log_odds)
        return self.y.values - self.fit.residuals

    @property
    def calibration(self) -> Calibration:
        return Calibration.of(self.fitted, self.y.values, self.sample.weights, self.sample.counts is not None)

    @property
    def auc(self) -> float:
        if not self.is_logistic:
            return math.nan
        assert isinstance(self.fit, LogisticRegression)
        placed = placements(self.fit.log_odds.round(_TIED_DECIMALS), self.y.values == 1, self.sample.weights)
        return float(
            np.average(placed, weights=self.y.values * (1 if self.sample.weights is None else self.sample.weights))
        )

    def added_variable(self, term: int) -> tuple[Trace, Trace, float]:
        """The points of a number's added-variable plot, the line through them, and their correlation."""
        slope = self.design.slices[term].start
        x, y = self.fit.added_variable(slope)
        ends = np.array([x.min(), x.max()])
        return Trace(x, y), Trace(ends, self.fit.slopes[slope] * ends), float(self.fit.partial_correlations[slope])

    def effect(self, values: Mapping[int, Floats]) -> tuple[Floats, Floats]:
        """The fit at these values of some predictors, with the others at their means, and half its interval."""
        at = self.design.columns(values)
        means, errors, _, _ = self.fit.at(at)
        if self.is_robust:
            points = ([column[row : row + 1] for column in at] for row in range(len(means)))
            robust = [self.fit.errors_from(self._covariance, point, needs_every_row=False)[0] for point in points]
            errors = np.array(robust)
        return means, t_critical(self.test_df, self.confidence) * errors

    def partial_residuals(self, indexes: Iterable[int]) -> Floats:
        """Each row as if its other predictors were at their means."""
        own = self.design.values
        return self.fit.at(self.design.columns({index: own[index] for index in indexes}))[0] + self.fit.residuals

    def predict(self, columns: Sequence[Column]) -> Prediction:
        if within := self.observations.within:
            raise CorrmagicError(f"A prediction would need its {within.name}. Fit that as a predictor instead.")
        at = {index: on_the_scale_of(own, new) for index, (own, new) in enumerate(zip(self.design.predictors, columns))}
        value, mean_error, row_error, leverage = self.fit.at(self.design.columns(at))
        furthest = self.fit.at(self.design.columns(self.design.values))[3].max()
        extrapolated = leverage > furthest * (1 + 1e-9)
        for index, own in self.design.values.items():
            extrapolated |= (at[index] < own.min()) | (at[index] > own.max())
        t = t_critical(self.fit.test_df, self.confidence)
        half_widths = t * mean_error, t * row_error
        if self.observations.cluster:
            half_widths = counting_units(half_widths, self.effect(at)[1])
        for_the_mean, for_a_row = ((value - half_width, value + half_width) for half_width in half_widths)
        if not self.is_logistic:
            return Prediction(self.y, value, for_the_mean, for_a_row, extrapolated)
        chance, low, high = map(expit, (value, *for_the_mean))
        return Prediction(self.y, chance, (low, high), (value * np.nan, value * np.nan), extrapolated)

    @cached_property
    def without_far_rows(self) -> Self | None:
        """This is the fit without the rows that decide it, if there are such rows and it can be had."""
        rows = next((finding.rows for finding in self.shape_findings if finding.code == "influential"), ())
        try:
            rest = self.without(rows) if rows else None
        except CorrmagicError:
            return None
        return rest if rest and rest.fit.df > 0 and not math.isnan(rest.fit.r2) and not rest.separating.any() else None

    @cached_property
    def shape_findings(self) -> list[Finding]:
        with using_language(self.spec.caller.language):
            return list(filter(None, [missing_code(self.sample), *self._about_the_fit()]))

    def _about_the_fit(self) -> Iterator[Finding | None]:
        design = self.design
        if not isinstance(self.fit, LogisticRegression):
            yield from about_residuals(self.fit, self.sample, is_robust=self.is_robust)
            yield from self._about_a_tallys_residuals()
        elif self.separating.any():
            yield separation(self.y, np.array(self.coefficient_names[1:])[self.separating].tolist())
        else:
            yield decisive_outcome(self.sample, self.fit)
            numbers = [column for column in design.predictors if not column.is_category]
            columns = design.columns(design.values)
            yield bend_in_log_odds(self.sample, self.y, self.fit, columns, numbers[:_CHECKED_FOR_A_BEND])

    def _about_a_tallys_residuals(self) -> Iterator[Finding]:
        """A tally's rows are no sample of its residuals, so those of its cases are checked."""
        if self.sample.counts is None:
            return
        cases, rows = self.sample.some_cases
        of_cases = replace(self, spec=cases.spec, observations=cases.observations)
        found = () if of_cases.failure else about_shapes(of_cases.fit, cases, is_robust=self.is_robust)
        yield from (in_the_tally(finding, self.sample, rows) for finding in found)

    def _check(self) -> Iterator[Finding | None]:
        fit = self.fit
        design = self.design
        yield constant((self.y,), "R²")
        yield from self.shape_findings
        yield collinear(self._inflation)
        yield from self._about_groups()
        if self.group is None and self.fit.df > 0 and not self.separating.any():
            x, y = self.fit.added_variable(0)
            yield repeated(self.sample, x, y, self._widening)
        if fit.n < 3 * (fit.p + 1) and fit.p > 1:
            noun = "predictors" if fit.p == len(design.predictors) else "terms"
            message = f"Only {fit.n} rows for {fit.p} {noun}: R² flatters the fit. Read the adjusted R²."
            yield Finding("small-n", "warning", message)
        else:
            yield small_n(fit.n)
        yield weights_that_count(self.observations)
        yield dropped_rows(self.sample)
        yield from self.observations.findings

    @property
    def _inflation(self) -> dict[str, float]:
        """By term. A product goes with its members, and a power with its base, which is no fault."""
        design = self.design
        inflation = {
            term[0]: self.fit.joint_vif(own)
            for term, own in zip(self.terms, design.slices)
            if len(term) == 1 and not design.containing(term)
        }
        suspects = sorted(inflation, key=inflation.__getitem__, reverse=True)[:_CHECKED_FOR_POWERS]
        curves = {base: design.powers_of(base) for base in suspects if inflation[base] > _SOMEWHAT_INFLATED}
        in_a_curve = {member for base, powers in curves.items() if powers for member in (base, *powers)}
        return {design.names[index]: vif for index, vif in inflation.items() if index not in in_a_curve}

    def _widening(self, cluster: str) -> float:
        """Return how much wider the first slope's interval is with these units."""
        try:
            own, other = (model.coefficients for model in (self, self.changed(cluster=cluster)))
        except CorrmagicError:
            return 1.0
        return float((other["ci_high"] - other["coef"])[1] / (own["ci_high"] - own["coef"])[1])

    def _about_groups(self) -> Iterator[Finding]:
        by = self.observations.by
        if by is None:
            return
        if failures := {level_name(level): group.failure for level, group in self.groups.items() if group.failure}:
            message = f"{by.name} {wording.listing(failures, 4)} cannot be fitted. {next(iter(failures.values()))}."
            yield Finding("no-fit", "warning", message)
        warnings = {
            name: [finding for finding in group.shape_findings if finding.level == "warning"]
            for name, group in self.fitted_groups.items()
        }
        yield from in_groups(by.name, warnings, self.shape_findings)
