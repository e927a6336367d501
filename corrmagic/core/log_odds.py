"""Logistic regression. At its maximum likelihood it is a weighted least-squares fit, with all that such a fit has."""

import math
from collections.abc import Sequence

import numpy as np

from corrmagic.core.arrays import Bools, Floats, dot
from corrmagic.core.distributions import chi2_tail, expit, normal_critical
from corrmagic.core.models.base import Model, NoFit, Scatter
from corrmagic.core.moments import standardised
from corrmagic.core.regression import Regression

_MOST_ROUNDS = 40
_FARTHEST = 32  # in log odds: beyond, a chance rounds to 0 or 1
_STILL_MOVING = 0.01  # in log odds across a predictor's range


def _newton_step(design: Floats, row_errors: Floats, precisions: Floats) -> tuple[Floats, Floats]:
    """What a weighted fit to the misses adds to each row's log odds, and to each slope."""
    columns = np.concatenate([design, row_errors[None]])
    means = (columns @ precisions)[:, None] / precisions.sum()
    columns -= means
    weighted = columns * np.sqrt(precisions)
    slopes = np.linalg.lstsq(weighted[:-1].T, weighted[-1], rcond=0)[0]
    return means[-1] + slopes @ columns[:-1], slopes


class LogisticRegression(Regression):
    """Its slopes, errors and fitted values are in log odds."""

    def __init__(
        self,
        y: Floats,
        predictors: Sequence[Floats],
        weights: Floats | None = None,
        counts: Floats | None = None,
    ) -> None:
        """y is 0 or 1, and has both. `weights` add up to the number of rows that they are worth."""
        self._outcomes = y
        self._prior = np.ones(len(y)) if weights is None else weights
        self.share = dot(y, self._prior) / float(self._prior.sum())
        self._signs = 2 * y - 1
        log_odds: Floats = np.full(len(y), math.log(self.share / (1 - self.share)))
        self.null_deviance = self.deviance = self._deviance(log_odds)
        design = np.array(list(map(standardised, predictors)))
        typical_weight = float(self._prior.mean())
        for _ in range(_MOST_ROUNDS):  # Newton's method
            bounded = (self._signs * log_odds).clip(-_FARTHEST, _FARTHEST)
            chances = expit(bounded)  # of what each row has
            precisions = self._prior * chances * expit(-bounded)
            row_errors = self._signs / chances
            self.working = log_odds + row_errors
            step, slope_steps = _newton_step(design, row_errors, precisions)
            limit = self.deviance * (1 + 1e-12)
            while (deviance := self._deviance(log_odds + step)) > limit and np.abs(step).max() > 1e-9:
                step /= 2
            log_odds = log_odds + step
            self.deviance = deviance
            if dot(precisions, step * step) < 1e-16 * typical_weight:
                break
        super().__init__(self.working, predictors, precisions, counts=counts)
        self.log_odds = log_odds
        self._sigma = math.sqrt(self.n / precisions.sum())  # the spread of a yes or no follows from its chance
        self.test_df = math.inf
        # Where a predictor separates the classes, its slope grows with every round, and the fit hardly changes.
        is_perfect = self.deviance < 1e-6 * typical_weight
        self.separating: Bools = (np.abs(slope_steps) * np.ptp(design, axis=1) > _STILL_MOVING) | is_perfect

    @property
    def is_exact(self) -> bool:
        return False

    def _deviance(self, log_odds: Floats) -> float:
        return 2 * dot(self._prior, np.logaddexp(0, -self._signs * log_odds))

    def score_pvalue(self, predictors: Sequence[Floats], further: Sequence[Floats]) -> float:
        """Rao's test of adding further columns to the predictors."""
        larger = Regression(self.working, [*predictors, *further], self._weights)
        return chi2_tail(max(self.sums_of_squares[2] - larger.sums_of_squares[2], 0) / self._sigma**2, len(further))

    @property
    def r2(self) -> float:
        """Efron's: 1 − Se/Syy of the fitted chances."""
        row_errors = self._outcomes - expit(self.log_odds)
        return 1 - float(np.average(row_errors**2, weights=self._prior)) / (self.share * (1 - self.share))


class LogOdds(Model):
    """The chance of a yes, along one predictor."""

    name = "logistic"
    label = "logistic curve"
    parameters = ("intercept", "slope")
    formula = "{intercept} + {slope} × {x}"
    is_least_squares = False
    can_start_anywhere = True

    def __init__(self, scatter: Scatter, fit: LogisticRegression | None = None) -> None:
        super().__init__(scatter)
        if fit is None:
            raise NoFit("needs both a yes and a no")
        if fit.separating.any():
            raise NoFit("would be a step, as the two classes do not overlap")
        self.fit = fit

    def predict(self, x: Floats) -> Floats:
        return expit(self.fit.at([x])[0])

    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        """In log odds. One new row is a yes or a no, which has no interval."""
        return normal_critical(confidence) * self.fit.at([x])[1], np.full(len(x), np.nan)

    def around(self, x: Floats, half_widths: Floats) -> tuple[Floats, Floats]:
        middle = self.fit.at([x])[0]
        return expit(middle - half_widths), expit(middle + half_widths)

    @property
    def estimates(self) -> tuple[Floats, Floats]:
        intercept, error, _, _ = self.fit.at([np.array([-self.scatter.x_origin])])
        return np.append(intercept, self.fit.slopes), np.append(error, self.fit.slope_errors)
