"""An S-curve between two levels: the four-parameter logistic."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.models.curve_fitting import BasisCurve


class Logistic(BasisCurve):
    """Its shape is the middle, and the logarithm of the width."""

    name = "logistic"
    label = "logistic curve"
    parameters = ("left", "right", "middle", "width")
    formula = "{left} + ({right} − {left}) / (1 + exp(({middle} − {x}) / {width}))"
    has_intercept = True
    can_start_anywhere = True

    def shapes(self) -> Iterable[Sequence[float]]:
        return product(np.linspace(-1.2, 1.2, 13), np.log([0.02, 0.06, 0.15, 0.4, 1]))

    def basis(self, u: Floats, shape: Floats) -> list[Floats]:
        middle, log_width = shape
        rising = 1 / (1 + np.exp((middle - u) / np.exp(log_width)))
        return [1 - rising, rising]

    def shape_slopes(self, u: Floats, basis: list[Floats], coefficients: Floats, shape: Floats) -> list[Floats]:
        middle, log_width = shape
        by_middle = (coefficients[0] - coefficients[1]) / np.exp(log_width) * basis[0] * basis[1]
        return [by_middle, by_middle * (u - middle)]

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        left, right = coefficients + self.y_shift + self.scatter.y_origin
        middle = self.scatter.x_origin + self.x_middle + shape[0] * self.x_scale
        return left, right, middle, np.exp(shape[1]) * self.x_scale
