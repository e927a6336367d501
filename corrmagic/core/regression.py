"""Least squares with several predictors, by QR of the centred, scaled columns."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corrmagic.core import sandwich
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.distributions import f_tail
from corrmagic.core.moments import centre_of
from corrmagic.core.sandwich import FITTED_EXACTLY

_LARGEST = 1e305
_SINGULAR = 1e-10
_ROUNDING = 8 * np.finfo(float).eps


class Regression:
    """Check `flat` and `dependent` before reading anything else."""

    def __init__(
        self,
        y: Floats,
        predictors: Sequence[Floats],
        weights: Floats | None = None,
        groups: Ints | None = None,
        counts: Floats | None = None,
    ) -> None:
        """With `groups`, each row's code, every group has an intercept of its own. R² is then that within them.

        In a tally, each row stands for `counts` cases, and its weight is that of them all.
        """
        self.n = len(y) if counts is None else round(counts.sum())
        self.p = len(predictors)
        self._cases = 1.0 if counts is None else counts
        self._weights = np.ones(self.n) if weights is None else weights * (self.n / weights.sum())
        self._roots = np.sqrt(self._weights)
        self._groups = groups
        self.intercepts = 1 if groups is None else len(np.unique(groups))
        self.df = self.n - self.p - self.intercepts
        self._centres, self._y_centre = [centre_of(x, weights) for x in predictors], centre_of(y, weights)
        design = np.array([self._prepared(centre.deviations(x)) for centre, x in zip(self._centres, predictors)]).T
        self._lengths = np.linalg.norm(design, axis=0)
        self.flat: Ints = np.flatnonzero(self._lengths == 0)
        self._lengths[self.flat] = 1
        self._q, self._r = np.linalg.qr(design / self._lengths)
        self._units = self._lengths * [centre.unit for centre in self._centres]
        deviations, self._y_unit = self._prepared(self._y_centre.deviations(y)), self._y_centre.unit
        self._projection = self._q.T @ deviations
        self._residuals = deviations - self._q @ self._projection
        self._syy, self._sse = dot(deviations, deviations), dot(self._residuals, self._residuals)
        self._sigma = math.sqrt(self._sse / self.df) * self._y_unit if self.df > 0 else math.nan
        self.test_df: float = self.df
        self._y_length = math.hypot(math.sqrt(self._syy), math.sqrt(self.n) * self._y_centre.mean / self._y_unit)

    def _prepared(self, deviations: Floats) -> Floats:
        """Less the groups' means, and weighted."""
        if self._groups is not None:
            sizes = np.maximum(np.bincount(self._groups, self._weights), 1e-300)
            left = deviations - (np.bincount(self._groups, self._weights * deviations) / sizes)[self._groups]
            deviations = left if dot(left, left) > 1e-20 * dot(deviations, deviations) else 0 * left
        prepared: Floats = deviations * self._roots
        return prepared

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

    @cached_property
    def _rounding_error(self) -> float:
        """The length of the residuals that rounding alone can leave: that of y, and of each predictor's part in it."""
        means = np.array([centre.mean / centre.unit for centre in self._centres])
        parts = (self._inverse @ self._projection) * np.hypot(1, math.sqrt(self.n) * means / self._lengths)
        return _ROUNDING * (self._y_length + float(np.abs(parts).sum()))

    @property
    def is_exact(self) -> bool:
        return math.sqrt(self._sse) < self._rounding_error

    def _beyond_rounding(self, parts: Floats) -> Floats:
        """What predictors add to the fit. In an exact one, an idle predictor adds rounding error, which counts as 0."""
        return np.where(np.abs(parts) < self._rounding_error, 0.0, parts) if self.is_exact else parts

    @property
    def _own_parts(self) -> Floats:
        """What each predictor adds to the others."""
        return self._beyond_rounding(self._inverse @ self._projection / np.sqrt(self.vif))

    def joint_vif(self, terms: slice) -> float:
        """Fox and Monette's (1992) generalised factor, per term. It does not depend on a factor's base."""
        own = self._r[:, terms]
        inverse = self._inverse[terms]
        log_factor = np.linalg.slogdet(own.T @ own)[1] + np.linalg.slogdet(inverse @ inverse.T)[1]
        return math.exp(log_factor / len(inverse))

    def directions(self, terms: slice, after: Sequence[slice] = ()) -> Floats:
        """In the basis, what these terms add to the rest, once those `after` them are left out (type II)."""
        own = self._inverse[terms]
        directions, _ = np.linalg.qr(np.concatenate([*(self._inverse[later] for later in after), own]).T)
        added: Floats = directions[:, -len(own) :]
        return added

    def f_test(self, directions: Floats, covariance: Floats | None, df: float) -> tuple[float, float]:
        """F and its p. With the covariance of the coordinates, it is Wald's test."""
        count = directions.shape[1]
        if self.df <= 0 or not self._syy > 0:
            return math.nan, math.nan
        parts = self._beyond_rounding(self._projection @ directions)
        if not parts.any():
            return 0.0, 1.0
        if covariance is None:
            f = (dot(parts, parts) / count) / (self._sigma / self._y_unit) ** 2 if self._sigma else math.inf
        else:
            spread = directions.T @ covariance[1:, 1:] @ directions
            if np.linalg.matrix_rank(spread) < count:  # too few groups or rows for so many terms
                return math.nan, math.nan
            f = float(parts @ np.linalg.solve(spread, parts)) / count
        return f, f_tail(f * count, count, df, df)

    @property
    def basis(self) -> Floats:
        """Orthonormal columns that span the mean and the slopes."""
        return np.column_stack([self._roots / math.sqrt(self.n), self._q])

    @property
    def scaled_residuals(self) -> Floats:
        """Weighted, and in the unit of the basis' coordinates."""
        return np.asarray(self._residuals)

    def hc3(self) -> Floats:
        covariance: Floats = sandwich.hc3(self.basis, self._residuals / np.sqrt(self._cases), self.leverage)
        return covariance

    def errors_from(self, covariance: Floats, at: Sequence[Floats], *, needs_every_row: bool) -> Floats:
        """The standard error of the value at one point, and then each slope's.

        With `needs_every_row`, it is NaN for an estimate that rests on a row which fits itself.
        """
        rotated = (self._deviations(at) / self._lengths) @ self._inverse
        estimates = np.column_stack([np.eye(self.p + 1)[0] / math.sqrt(self.n), np.vstack([rotated, self._inverse])])
        sizes = np.abs(estimates).max(axis=1)
        estimates /= sizes[:, None]  # or the squares could overflow
        errors: Floats = np.sqrt(np.maximum(((estimates @ covariance) * estimates).sum(axis=1), 0))
        if needs_every_row:
            alone = self.basis[self.leverage > FITTED_EXACTLY]
            errors[(np.abs(estimates @ alone.T) > 1e-8).any(axis=1)] = np.nan
        errors *= sizes * self._y_unit / np.append(1, self._units)
        return errors

    def overflows(self, zero: Sequence[Floats]) -> bool:
        """Whether a coefficient, or its interval, could leave the range of floats. The intercept is at `zero`."""
        with np.errstate(over="ignore", invalid="ignore"):
            sizes = np.concatenate([self.slopes, self.slope_errors, self.vif / self._units, *self.at(zero)[:2]])
        return bool((np.abs(sizes) > _LARGEST).any())

    @property
    def slopes(self) -> Floats:
        found: Floats = np.linalg.solve(self._r, self._projection) * self._y_unit / self._units
        return np.where(self._own_parts == 0, 0.0, found)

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
        found: Floats = self._residuals / self._roots * self._y_unit
        return found

    @cached_property
    def leverage(self) -> Floats:
        sizes = self.n if self._groups is None else np.bincount(self._groups, self._weights)[self._groups]
        hat: Floats = (self._weights / sizes + (self._q**2).sum(axis=1)) / self._cases
        return hat

    @property
    def _standardised(self) -> Floats:
        standardised: Floats = self._residuals * (self._y_unit / self._sigma)
        return standardised

    @property
    def cooks(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            hat = self.leverage
            distances: Floats = (self._standardised / (1 - hat)) ** 2 * hat / (self.n - self.df) / self._cases
            distances[hat > 1 - 1e-9] = np.nan
        return distances

    def joint_cooks(self, sets: Ints) -> tuple[Floats, Floats]:
        """Cook's distance of leaving out each set of rows at once, and the p of their lying off the others' fit."""
        basis = self._q[sets]
        roots = self._roots[sets]
        groups = np.zeros(len(self._roots), int) if self._groups is None else self._groups
        shares = roots / np.bincount(groups, self._weights)[groups[sets]]
        share_an_intercept = groups[sets][:, :, None] == groups[sets][:, None]
        hat = shares[:, :, None] * roots[:, None] * share_an_intercept + basis @ basis.transpose(0, 2, 1)
        free = np.eye(sets.shape[1]) - hat
        is_settled = np.linalg.eigvalsh(free)[:, 0] > 1e-9
        deleted = np.linalg.pinv(free) @ self._standardised[sets, None]
        distances = (deleted * (hat @ deleted)).sum(axis=(1, 2)) / (self.n - self.df)
        removed = (deleted[:, :, 0] * self._standardised[sets]).sum(axis=1)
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
        slope = self._inverse[j] @ self._projection
        return own / self._roots * self._units[j], (self._residuals + slope * own) / self._roots * self._y_unit

    @property
    def partial_correlations(self) -> Floats:
        own = self._own_parts
        with np.errstate(invalid="ignore"):
            partial: Floats = own / np.sqrt(own * own + self._sse)
        return partial


def determines_every_slope(y: Floats, columns: Sequence[Floats]) -> bool:
    """Whether there are more rows than columns, and no column is constant or follows from the others."""
    if len(y) <= len(columns):
        return False
    fit = Regression(y, columns)
    return not (len(fit.flat) or len(fit.dependent))
