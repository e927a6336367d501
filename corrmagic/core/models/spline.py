"""A free curve: a natural cubic spline, with as many knots as the data bears out."""

import math
from collections.abc import Sequence

import numpy as np

from corrmagic.core.arrays import Array, Floats, dot, seeded_rows
from corrmagic.core.models.curve_fitting import BasisCurve
from corrmagic.core.splines import knots_for, natural_basis

_DEGREES_OF_FREEDOM = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
_ROWS_FOR_THE_CHOICE = 3000


class Spline(BasisCurve):
    name = "curve"
    label = "smooth curve"
    has_intercept = True

    def prepare(self, u: Floats, v: Floats, root_weights: Floats | None) -> None:
        """Chooses the knots by Akaike's criterion, corrected for small samples (Hurvich and Tsai, 1989)."""
        some = seeded_rows(len(u), _ROWS_FOR_THE_CHOICE)
        scale = np.ones(len(some)) if root_weights is None else root_weights[some]
        distinct = np.union1d(u[some], [-1.0, 1.0])
        n = min(self.scatter.moments.n, len(some))
        heights = v[some] * scale
        rounding = 1e-20 * dot(heights, heights) + 1e-300
        best = math.inf
        for df in _DEGREES_OF_FREEDOM:
            if df > 1 and (df >= len(distinct) or n < df + 4):
                break
            knots = knots_for(distinct, df)
            orthogonal, triangle = np.linalg.qr(natural_basis(u[some], knots).T * scale[:, None])
            left = heights - orthogonal @ (orthogonal.T @ heights)
            criterion = n * math.log(dot(left, left) + rounding) + 2 * (df + 2) * n / max(n - df - 3, 1)
            if criterion < best:
                best = criterion
                self._knots = knots
                # The plain basis is nearly dependent. Rotated, its normal equations keep their digits.
                self._rotation = np.linalg.pinv(triangle).T

    def basis(self, u: Floats, shape: Floats) -> list[Floats]:
        return list(self._rotation @ natural_basis(u, self._knots))

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        return ()
