"""The least-squares line."""

import math
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import t_critical
from corrmagic.core.later import Later, known
from corrmagic.core.models.base import Model
from corrmagic.core.moments import Moments


@dataclass(frozen=True)
class Fit:
    """The least-squares line y = intercept + slope × x.

    Attributes
    ----------
    slope, intercept, slope_se : float
        The line, and the standard error of its slope.
    slope_ci : tuple of float
        The slope's interval that the report shows. `slope_se` is always the textbook's.
    r2, adj_r2 : float
        The share of y's variation that it explains, and that share adjusted for the number of rows.
    ss_total, ss_regression, ss_residual : float
        The variation of y, the part that the line explains, and the part that it leaves.
    sxx, syy, sxy : float
        The sums of squares and of products around the means.
    """

    slope: float = math.nan
    intercept: float = math.nan
    slope_se: float = math.nan
    r2: float = math.nan
    adj_r2: float = math.nan
    ss_total: float = math.nan
    ss_regression: float = math.nan
    ss_residual: float = math.nan
    sxx: float = math.nan
    syy: float = math.nan
    sxy: float = math.nan
    # The interval costs more than the line. It is no field, so `astuple` holds only numbers.
    _later: InitVar[Later[tuple[float, float]] | None] = None
    _slope_ci: ClassVar[Later[tuple[float, float]]] = known((math.nan, math.nan))

    def __post_init__(self, _later: Later[tuple[float, float]] | None) -> None:
        if _later:
            object.__setattr__(self, "_slope_ci", _later)

    @property
    def slope_ci(self) -> tuple[float, float]:
        return self._slope_ci()


def fit_of(m: Moments, x_origin: float = 0.0, y_origin: float = 0.0) -> Fit:
    """The origins are what was subtracted from the columns before their moments were taken."""
    ux, uy = m.x.unit, m.y.unit
    slope = m.slope * uy / ux
    r2 = m.r * m.r
    return Fit(
        slope=slope,
        intercept=y_origin + m.y.mean - slope * (x_origin + m.x.mean),
        slope_se=math.sqrt(_residual_variance(m) / m.sxx) * uy / ux if m.sxx > 0 else math.nan,
        r2=r2,
        adj_r2=1 - (1 - r2) * (m.df + 1) / m.df if m.df > 0 else math.nan,
        ss_total=m.syy * uy * uy,
        ss_regression=m.ssr * uy * uy,
        ss_residual=m.sse * uy * uy,
        sxx=m.sxx * ux * ux,
        syy=m.syy * uy * uy,
        sxy=m.sxy * ux * uy,
    )


def _residual_variance(m: Moments) -> float:
    return m.sse / m.df if m.df > 0 else math.nan


def fitted(m: Moments, x: Floats) -> Floats:
    with np.errstate(over="ignore"):  # far from the data, the line can leave the range of floats
        return m.y.mean + m.slope * m.x.deviations(x) * m.y.unit


def residuals(m: Moments, x: Floats, y: Floats) -> Floats:
    return (m.y.deviations(y) - m.slope * m.x.deviations(x)) * m.y.unit


def leverage(m: Moments, x: Floats) -> Floats:
    if not m.sxx > 0:
        return np.full(len(x), math.nan)
    return 1 / m.n + m.x.deviations(x) ** 2 / m.sxx


class LeastSquaresLine(Model):
    """It needs only the moments, so it also serves rows that stay in an engine."""

    name = "line"
    label = "least-squares line"
    parameters = ("intercept", "slope")
    formula = "{intercept} + {slope} × {x}"
    is_straight = True

    @cached_property
    def sse(self) -> float:
        return self.scatter.moments.sse

    @property
    def r2(self) -> float:
        return self.scatter.moments.r**2

    @property
    def estimates(self) -> tuple[Floats, Floats]:
        scatter = self.scatter
        moments = scatter.moments
        fit = fit_of(moments, scatter.x_origin, scatter.y_origin)
        error_at_the_mean = math.sqrt(_residual_variance(moments) / moments.n) * moments.y.unit
        intercept_se = math.hypot(error_at_the_mean, fit.slope_se * (scatter.x_origin + moments.x.mean))
        return np.array([fit.intercept, fit.slope]), np.array([intercept_se, fit.slope_se])

    def predict(self, x: Floats) -> Floats:
        return fitted(self.scatter.moments, x)

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return residuals(self.scatter.moments, x, y)

    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        moments = self.scatter.moments
        spread = math.sqrt(_residual_variance(moments)) * moments.y.unit
        half_width = t_critical(moments.df, confidence) * spread
        hat = leverage(moments, x)
        return half_width * np.sqrt(hat), half_width * np.sqrt(1 + hat)
