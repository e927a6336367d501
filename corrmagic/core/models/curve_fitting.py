"""Least squares for a curve that is a weighted sum of a few basis functions, whose shape may have parameters too.

A curve finds its own start: for each shape on a grid, the weights follow directly. From the best, Levenberg and
Marquardt's method goes on, first on a sample of the rows and then on all.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from corrmagic.core.arrays import Array, Floats, blocks, dot, seeded_rows
from corrmagic.core.distributions import t_critical
from corrmagic.core.models.base import Model, NoFit, Scatter

_ROWS_FOR_THE_START = 400
_ROWS_FOR_THE_SEARCH = 20_000
_MOST_STEPS = 200
_SETTLED = 1e-12  # the share of the residual sum of squares that a further step could remove
_SINGULAR = 1e-13
_FAILURE = "did not converge: these rows do not settle its parameters"


@dataclass(frozen=True, eq=False)
class _Rows:
    u: Floats  # x, as the curve's basis takes it
    v: Floats  # y, shifted and scaled
    root_weights: Floats | None

    def sample(self, most: int) -> "_Rows":
        if len(self.u) <= most:
            return self
        # The ends stay, as they hold a curve's tails.
        rows = np.append(seeded_rows(len(self.u), most), [self.u.argmin(), self.u.argmax()])
        return _Rows(self.u[rows], self.v[rows], None if self.root_weights is None else self.root_weights[rows])


@dataclass(frozen=True, eq=False)
class _Linearised:
    """The normal equations at one point."""

    gram: Floats
    slope: Floats
    sse: float

    @cached_property
    def _lengths(self) -> Floats:
        return np.sqrt(np.maximum(self.gram.diagonal(), 1e-300))

    @cached_property
    def scaled_gram(self) -> Floats:
        return self.gram / np.outer(self._lengths, self._lengths)

    def inverse(self, damping: float = 0.0) -> Floats:
        damped = self.scaled_gram + damping * np.eye(len(self.gram))
        inverse: Floats = np.linalg.pinv(damped, rcond=1e-15, hermitian=True) / np.outer(self._lengths, self._lengths)
        return inverse


class BasisCurve(Model):
    """y = y_shift + y_scale × Σ coefficient × basis(u, shape).

    Its inner parameters are the coefficients, and then the shape.
    """

    has_intercept: ClassVar[bool] = False  # so that shifting y changes nothing else

    def __init__(self, scatter: Scatter) -> None:
        super().__init__(scatter)
        moments = scatter.moments
        self.x_low = float(scatter.x.min())
        self.x_high = float(scatter.x.max())
        self.x_middle = self.x_low / 2 + self.x_high / 2
        self.x_scale = self.x_high / 2 - self.x_low / 2
        self.y_shift = moments.y.mean if self.has_intercept else -scatter.y_origin
        self.y_scale = math.sqrt(moments.syy / moments.n) * moments.y.unit or moments.y.unit
        with np.errstate(all="ignore"):
            root_weights = None if scatter.weights is None else np.sqrt(scatter.weights)
            rows = _Rows(self.inner_x(scatter.x), (scatter.y - self.y_shift) / self.y_scale, root_weights)
            self._fit(rows)
        if not np.isfinite(self.estimates[0]).all():
            raise NoFit("has parameters too large to write")

    def inner_x(self, x: Floats) -> Floats:
        """By default from −1 to 1."""
        return (x - self.x_middle) / self.x_scale

    def shapes(self) -> Iterable[Sequence[float]]:
        """The grid to start from."""
        return [()]

    @abstractmethod
    def basis(self, u: Floats, shape: Floats) -> list[Floats]: ...

    def shape_slopes(self, u: Floats, basis: list[Floats], coefficients: Floats, shape: Floats) -> list[Floats]:
        """The derivative of the curve by each parameter of its shape."""
        return []

    @abstractmethod
    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        """In the user's units. `coefficients` are scaled back already. It must also work on complex numbers."""

    def prepare(self, u: Floats, v: Floats, root_weights: Floats | None) -> None:
        """A chance to choose the basis from a sample of the rows."""

    def _fit(self, rows: _Rows) -> None:
        searched = rows.sample(_ROWS_FOR_THE_SEARCH)
        self.prepare(searched.u, searched.v, searched.root_weights)
        inner = self._start(searched.sample(_ROWS_FOR_THE_START))
        if len(np.unique(searched.u)) < len(inner):
            raise NoFit(f"needs at least {len(inner)} different values of x")
        inner, self._at_best = self._descend(searched, inner)
        if searched is not rows:
            inner, self._at_best = self._descend(rows, inner)
        self._inner = inner
        if np.linalg.eigvalsh(self._at_best.scaled_gram)[0] < _SINGULAR:
            raise NoFit(_FAILURE)

    def _start(self, rows: _Rows) -> Floats:
        root_weights = np.ones(len(rows.u)) if rows.root_weights is None else rows.root_weights
        candidates = []
        for shape in self.shapes():
            design = np.array(self.basis(rows.u, np.array(shape))) * root_weights
            if np.isfinite(design).all():
                coefficients = np.linalg.lstsq(design.T, rows.v * root_weights)[0]
                left = rows.v * root_weights - coefficients @ design
                candidates.append((dot(left, left), np.append(coefficients, shape)))
                self._basis_size = len(coefficients)
        if not candidates:
            raise NoFit(_FAILURE)
        return min(candidates, key=lambda candidate: candidate[0])[1]

    def _descend(self, rows: _Rows, inner: Floats) -> tuple[Floats, _Linearised]:
        here = self._linearise(rows, inner)
        rounding = 1e-28 * dot(rows.v, rows.v)  # all that an exact curve leaves
        is_linear = len(inner) == self._basis_size
        damping = 0.0
        for _ in range(_MOST_STEPS):
            if not math.isfinite(here.sse + here.gram.sum()):
                break
            full_step = here.inverse() @ here.slope
            promised = float(full_step @ here.slope)
            if promised <= _SETTLED * here.sse + rounding or (is_linear and promised < here.sse):
                return inner + full_step, _Linearised(here.gram, here.slope, max(here.sse - promised, 0.0))
            trial = inner + here.inverse(damping) @ here.slope
            there = self._linearise(rows, trial)
            if there.sse < here.sse:
                inner, here = trial, there
                damping /= 10
            else:
                damping = max(damping * 10, 1e-9)
        raise NoFit(_FAILURE)

    def _linearise(self, rows: _Rows, inner: Floats) -> _Linearised:
        gram = np.zeros((len(inner), len(inner)))
        slope = np.zeros(len(inner))
        sse = 0.0
        for block in blocks(len(rows.u), 1 << 13):
            heights, slopes = self._heights_and_slopes(rows.u[block], inner)
            residuals = rows.v[block] - heights
            if rows.root_weights is not None:
                residuals *= rows.root_weights[block]
                slopes *= rows.root_weights[block]
            gram += slopes @ slopes.T
            slope += slopes @ residuals
            sse += dot(residuals, residuals)
        return _Linearised(gram, slope, sse)

    def _heights_and_slopes(self, u: Floats, inner: Floats) -> tuple[Floats, Floats]:
        coefficients, shape = np.split(inner, [self._basis_size])
        basis = self.basis(u, shape)
        slopes = np.array([*basis, *self.shape_slopes(u, basis, coefficients, shape)])
        return coefficients @ slopes[: len(basis)], slopes

    def _evaluated(self, x: Floats) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            return self._heights_and_slopes(self.inner_x(x), self._inner)

    @property
    def df(self) -> float:
        return self.scatter.moments.df + 2 - len(self._inner)

    @property
    def _residual_variance(self) -> float:
        return self._at_best.sse / self.df if self.df > 0 else math.nan

    @cached_property
    def _covariance(self) -> Floats:
        return self._at_best.inverse() * self._residual_variance

    @cached_property
    def sse(self) -> float:
        return self._at_best.sse * (self.y_scale / self.scatter.moments.y.unit) ** 2

    def predict(self, x: Floats) -> Floats:
        heights = [self._evaluated(x[block])[0] for block in blocks(len(x))]
        with np.errstate(over="ignore"):
            return self.y_shift + self.y_scale * np.concatenate([np.empty(0), *heights])

    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        """By the delta method, which is exact for a curve without a shape to fit."""
        _, slopes = self._evaluated(x)
        with np.errstate(over="ignore", invalid="ignore"):
            of_the_mean = np.maximum(((self._covariance @ slopes) * slopes).sum(axis=0), 0)
            scale = t_critical(self.df, confidence) * self.y_scale
            return scale * np.sqrt(of_the_mean), scale * np.sqrt(of_the_mean + self._residual_variance)

    @cached_property
    def estimates(self) -> tuple[Floats, Floats]:
        def outer(inner: Array) -> Array:
            coefficients, shape = np.split(inner, [self._basis_size])
            return np.array(self.outer_parameters(coefficients * self.y_scale, shape))

        # A tiny imaginary step gives a derivative to the last digit (Squire and Trapp, 1998).
        step = 1e-30
        with np.errstate(all="ignore"):
            derivatives = np.array(
                [outer(self._inner + 1j * step * axis).imag / step for axis in np.eye(len(self._inner))]
            )
            sizes = np.abs(derivatives).max(axis=0, initial=1e-300)  # or the squares could overflow
            relative = derivatives / sizes
            errors = sizes * np.sqrt(((self._covariance @ relative) * relative).sum(axis=0))
            return outer(self._inner).real, errors
