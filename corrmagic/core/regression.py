"""Least squares with several predictors, by QR of the centred, scaled columns."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.distributions import f_tail
from corrmagic.core.moments import centre_of

_LARGEST = 1e305
_SINGULAR = 1e-10


class Regression:
    """No predictor may be constant. Check `dependent` before reading anything else."""

    def __init__(self, y: Floats, predictors: Sequence[Floats]) -> None:
        self.n, self.p = len(y), len(predictors)
        self.df = self.n - self.p - 1
        self._centres, self._y_centre = [centre_of(x) for x in predictors], centre_of(y)
        design = self._deviations(predictors)
        self._lengths = np.linalg.norm(design, axis=0)
        self._q, self._r = np.linalg.qr(design / self._lengths)
        self._units = self._lengths * [centre.unit for centre in self._centres]
        deviations, self._y_unit = self._y_centre.deviations(y), self._y_centre.unit
        self._projection = self._q.T @ deviations
        self._residuals = deviations - self._q @ self._projection
        self._syy, self._sse = dot(deviations, deviations), dot(self._residuals, self._residuals)
        self._sigma = math.sqrt(self._sse / self.df) * self._y_unit if self.df > 0 else math.nan

    def _deviations(self, predictors: Sequence[Floats]) -> Floats:
        found: Floats = np.array([centre.deviations(x) for centre, x in zip(self._centres, predictors)]).T
        return found

    def collinear(self, below: float) -> Ints:
        """The predictors that take part in a combination shorter than `below`."""
        _, sizes, combinations = np.linalg.svd(self._r)
        weights = np.abs(combinations[sizes < below]).max(axis=0, initial=0)
        return np.flatnonzero(weights > 1e-6)

    @property
    def dependent(self) -> Ints:
        return self.collinear(_SINGULAR)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self._r)

    @property
    def vif(self) -> Floats:
        inflation: Floats = (self._inverse**2).sum(axis=1)
        return inflation

    def joint_vif(self, terms: slice) -> float:
        """Fox and Monette's (1992) generalised factor, per term. It does not depend on a factor's base."""
        own = self._r[:, terms]
        inverse = self._inverse[terms]
        log_factor = np.linalg.slogdet(own.T @ own)[1] + np.linalg.slogdet(inverse @ inverse.T)[1]
        return math.exp(log_factor / len(inverse))

    def f_test(self, terms: slice) -> tuple[float, float]:
        """F and its p, for leaving these terms out."""
        directions, _ = np.linalg.qr(self._inverse[terms].T)
        explained = float(np.sum((self._projection @ directions) ** 2))
        count = directions.shape[1]
        if self.df <= 0 or not self._syy > 0:
            return math.nan, math.nan
        f = (explained / count) / (self._sse / self.df) if self._sse else math.inf
        return f, f_tail(explained, count, self._sse, self.df)

    def row_weights(self, at: Sequence[Floats]) -> Iterator[Floats]:
        """Each estimate is a weighted sum of y. First come the weights of the value at one point, then each slope's."""
        rotated = (self._deviations(at) / self._lengths) @ self._inverse
        yield 1 / self.n + self._q @ rotated[0]
        for row, unit in zip(self._inverse, self._units):
            yield self._q @ row / unit

    def overflows(self, zero: Sequence[Floats]) -> bool:
        """Whether a coefficient, or its interval, could leave the range of floats. The intercept is at `zero`."""
        with np.errstate(over="ignore", invalid="ignore"):
            sizes = np.concatenate([self.slopes, self.slope_errors, self.vif / self._units, *self.at(zero)[:2]])
        return bool((np.abs(sizes) > _LARGEST).any())

    @property
    def means(self) -> list[float]:
        return [centre.mean for centre in self._centres]

    @property
    def slopes(self) -> Floats:
        found: Floats = np.linalg.solve(self._r, self._projection) * self._y_unit / self._units
        return found

    @property
    def slope_errors(self) -> Floats:
        errors: Floats = self._sigma * np.sqrt(self.vif) / self._units
        return errors

    @property
    def sums_of_squares(self) -> tuple[float, float, float]:
        """Total, regression and residual."""
        scale = self._y_unit * self._y_unit
        return self._syy * scale, dot(self._projection, self._projection) * scale, self._sse * scale

    @property
    def r2(self) -> float:
        return 1 - self._sse / self._syy if self._syy > 0 else math.nan

    @property
    def residuals(self) -> Floats:
        found: Floats = self._residuals * self._y_unit
        return found

    @cached_property
    def leverage(self) -> Floats:
        hat: Floats = 1 / self.n + (self._q**2).sum(axis=1)
        return hat

    @property
    def cooks(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            hat = self.leverage
            distances: Floats = (self.residuals / self._sigma / (1 - hat)) ** 2 * hat / (self.p + 1)
            distances[hat > 1 - 1e-9] = np.nan
        return distances

    def joint_cooks(self, sets: Ints) -> tuple[Floats, Floats]:
        """Cook's distance of leaving out each set of rows at once, and the p of their lying off the others' fit."""
        basis = self._q[sets]
        hat = 1 / self.n + basis @ basis.transpose(0, 2, 1)
        free = np.eye(sets.shape[1]) - hat
        is_settled = np.linalg.eigvalsh(free)[:, 0] > 1e-9
        deleted = np.linalg.pinv(free) @ (self.residuals[sets, None] / self._sigma)
        distances = (deleted * (hat @ deleted)).sum(axis=(1, 2)) / (self.p + 1)
        removed = (deleted[:, :, 0] * self.residuals[sets]).sum(axis=1) / self._sigma
        pvalues = [f_tail(part, sets.shape[1], self.df - part, self.df - sets.shape[1]) for part in removed]
        return np.where(is_settled, distances, 0.0), np.array(pvalues)

    def at(self, predictors: Sequence[Floats]) -> tuple[Floats, Floats, Floats, Floats]:
        """The fitted value, its standard error, that of one new row, and the leverage."""
        rotated = (self._deviations(predictors) / self._lengths) @ self._inverse
        hat = 1 / self.n + (rotated**2).sum(axis=1)
        value = self._y_centre.mean + rotated @ self._projection * self._y_unit
        return value, self._sigma * np.sqrt(hat), self._sigma * np.sqrt(1 + hat), hat

    def added_variable(self, j: int) -> tuple[Floats, Floats]:
        """Predictor j and y, each less what the other predictors explain."""
        own = self._q @ self._inverse[j] / self.vif[j]
        gradient = self._inverse[j] @ self._projection
        return own * self._units[j], (self._residuals + gradient * own) * self._y_unit

    @property
    def partial_correlations(self) -> Floats:
        own = self._inverse @ self._projection / np.sqrt(self.vif)
        with np.errstate(invalid="ignore"):
            partial: Floats = own / np.sqrt(own * own + self._sse)
        return partial
