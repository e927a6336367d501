"""A parabola."""

from collections.abc import Sequence

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.models.curve_fitting import BasisCurve


class Quadratic(BasisCurve):
    name = "quadratic"
    label = "parabola"
    parameters = ("a", "b", "c")
    formula = "{a} + {b} × {x} + {c} × {x}²"
    has_intercept = True
    can_start_anywhere = True

    def basis(self, u: Floats, shape: Floats) -> list[Floats]:
        return [np.ones(len(u)), u, u * u]

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        height, slope, bend = coefficients
        zero = -(self.x_middle + self.scatter.x_origin) / self.x_scale  # where x = 0 lies in u
        a = self.scatter.y_origin + self.y_shift + height + slope * zero + bend * zero * zero
        b = (slope + 2 * bend * zero) / self.x_scale
        c = bend / self.x_scale / self.x_scale
        return a, b, c
