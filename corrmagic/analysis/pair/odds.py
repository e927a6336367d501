"""What a yes-or-no outcome adds to a pair: its odds ratio, and how well x ranks the two classes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.analysis.pair.source import PairSource
from corrmagic.core.coefficients import Coefficient, Inference, Interval, Kendall, Robust
from corrmagic.core.distributions import normal_critical, normal_two_sided
from corrmagic.core.log_odds import LogisticRegression
from corrmagic.core.regression import determines_every_slope
from corrmagic.core.reweighting import TwoSidedError, Uncertainty
from corrmagic.core.sandwich import jackknifed
from corrmagic.inputs.rows.sample import Sample

_MOST_DUMMIES = 100


def auc_of(source: PairSource, counts: Kendall, distance: float) -> float:
    """Of the pairs of rows from two classes, the share that x orders rightly. The classes lie `distance` apart in y."""
    moments = source.moments
    if not moments.syy > 0:
        return math.nan
    pairs = moments.n * moments.syy / (distance / moments.y.unit) ** 2  # the product of the classes' sizes
    return 0.5 + (counts.concordant - counts.discordant) / (2 * pairs)


@dataclass(frozen=True, eq=False)
class Odds:
    sample: Sample

    @cached_property
    def fit(self) -> LogisticRegression | None:
        """x comes first, and then the controls. None where the rows do not determine x's slope.

        There is none within groups either, as an intercept for each would inflate it.
        """
        sample = self.sample
        x, y = sample.uncontrolled
        if len(x) < 2 or x.is_constant or y.is_constant or sample.observations.within:
            return None
        factors, numbers = sample.used_control_columns
        dummies = [(codes == code) * 1.0 for codes in factors for code in np.unique(codes)[1 : _MOST_DUMMIES + 2]]
        columns = [x.values, *numbers, *dummies]
        if len(columns) > 1:
            if len(dummies) > min(_MOST_DUMMIES, sample.size / 20):  # so many intercepts would inflate the slope
                return None
            if not determines_every_slope(y.values, columns):
                return None
        return LogisticRegression(y.values, columns, sample.weights, counts=sample.counts)

    @property
    def is_separated(self) -> bool:
        return self.fit is not None and bool(self.fit.separating[0])

    @property
    def slope(self) -> float:
        """In log odds."""
        return float(self.fit.slopes[0]) if self.fit and not self.is_separated else math.nan

    def textbook(self, confidence: float) -> Coefficient:
        if self.fit is None or self.is_separated:
            return Coefficient(name="odds ratio")
        error = float(self.fit.slope_errors[0])
        found = Inference(
            self._ratios(normal_critical(confidence) * error), normal_two_sided(self.slope / error), "Wald"
        )
        value = self._ratios(0)[0]
        return Coefficient(value, found, (value, value), name="odds ratio")

    def robust(self, pvalue: float, confidence: float) -> Robust:
        """It shares Pearson's p, and its interval agrees with that about 1."""
        if self.fit is None or self.is_separated or math.isnan(pvalue):
            return Robust()
        anywhere = [np.zeros(1)] * self.fit.p
        units = self.sample.independent_groups
        fit = self.fit
        covariance = fit.hc3() if units is None else jackknifed(fit.basis, fit.scaled_residuals, units)
        df = math.inf if units is None else self.sample.unit_count - 1
        sandwiched = self.fit.errors_from(covariance, anywhere, needs_every_row=False)[1]
        doubt = Uncertainty(float(max(sandwiched, self.fit.slope_errors[0])) ** 2, df)
        return Robust(
            self._ratios(*TwoSidedError(doubt, doubt).half_widths(self.slope, pvalue, confidence)), pvalue, "sandwich"
        )

    def _ratios(self, down: float, up: float | None = None) -> Interval:
        with np.errstate(over="ignore"):
            low, high = np.exp([self.slope - down, self.slope + (down if up is None else up)]).tolist()
        return low, high
