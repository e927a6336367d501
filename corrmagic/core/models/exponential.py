"""Growth or decay at a constant rate."""

from collections.abc import Iterable, Sequence

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.models.curve_fitting import BasisCurve


class Exponential(BasisCurve):
    name = "exponential"
    needs_a_zero = True
    label = "exponential curve"
    parameters = ("a", "b")
    formula = "{a} × exp({b} × {x})"
    can_start_anywhere = True

    def shapes(self) -> Iterable[Sequence[float]]:
        return [(sign * rate,) for sign in (-1, 1) for rate in np.geomspace(0.01, 100, 17)]

    def basis(self, u: Floats, shape: Floats) -> list[Floats]:
        return [np.exp(shape[0] * u)]

    def shape_slopes(self, u: Floats, basis: list[Floats], coefficients: Floats, shape: Floats) -> list[Floats]:
        return [coefficients[0] * u * basis[0]]

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        b = shape[0] / self.x_scale
        return coefficients[0] * np.exp(-b * (self.x_middle + self.scatter.x_origin)), b
