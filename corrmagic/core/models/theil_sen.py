"""The Theil–Sen line: the median of the slopes between all pairs of rows. It throws no row away."""

import math
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.distributions import t_critical
from corrmagic.core.models.base import Model, Scatter
from corrmagic.core.slopes import PairwiseSlopes

_MAD_TO_SD = 1.4826
_ROWS_FOR_THE_SPREAD = 50_000


class TheilSen(Model):
    name = "robust"
    label = "robust line"
    parameters = ("intercept", "slope")
    formula = "{intercept} + {slope} × {x}"
    is_straight = True
    is_least_squares = False
    is_a_median = True

    def __init__(self, scatter: Scatter) -> None:
        super().__init__(scatter)
        moments = scatter.moments
        self._some = seeded_rows(len(scatter.x), _ROWS_FOR_THE_SPREAD)
        self._x_middle = float(np.median(scatter.x[self._some]))
        slopes = PairwiseSlopes(scatter.x / moments.x.unit, scatter.y / moments.y.unit)
        # In the moments' units, as the slope itself may be too large or too small for a float.
        self._gradient = slopes.median()
        self._gradient_se = slopes.standard_error()
        self._level = float(np.median(scatter.y - self._rise(self._gradient, scatter.x)))

    def _rise(self, slope: float, x: Floats) -> Floats:
        """From the middle of x."""
        moments = self.scatter.moments
        with np.errstate(over="ignore", invalid="ignore"):
            return slope * (x / moments.x.unit - self._x_middle / moments.x.unit) * moments.y.unit

    def predict(self, x: Floats) -> Floats:
        return self._level + self._rise(self._gradient, x)

    @cached_property
    def _spread(self) -> float:
        """Of the residuals, as a standard deviation that far rows do not inflate."""
        residuals = self.residuals(self.scatter.x[self._some], self.scatter.y[self._some])
        return _MAD_TO_SD * float(np.median(np.abs(residuals))) if self.scatter.moments.df > 0 else math.nan

    def _errors(self, x: Floats) -> Floats:
        """Of the line's height. In its middle, that is the standard error of a median."""
        of_the_level = self._spread * math.sqrt(math.pi / 2 / len(self.scatter.x))
        errors: Floats = np.hypot(of_the_level, self._rise(self._gradient_se, x))
        return errors

    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        t = t_critical(self.scatter.moments.df, confidence)
        return t * self._errors(x), t * np.hypot(self._errors(x), self._spread)

    @property
    def estimates(self) -> tuple[Floats, Floats]:
        zero = np.array([-self.scatter.x_origin])
        intercept = self.predict(zero) + self.scatter.y_origin
        moments = self.scatter.moments
        slope, slope_se = (
            float(value) * moments.y.unit / moments.x.unit for value in (self._gradient, self._gradient_se)
        )
        return np.append(intercept, slope), np.append(self._errors(zero), slope_se)
