"""A rise from zero that levels off: the Michaelis–Menten curve."""

from collections.abc import Iterable, Sequence

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.models.curve_fitting import BasisCurve


class Saturating(BasisCurve):
    """Its shape is the logarithm of `half`, which keeps the curve's pole left of zero."""

    name = "saturating"
    label = "saturating curve"
    parameters = ("top", "half")
    formula = "{top} × {x} / ({half} + {x})"
    needs_a_zero = True
    needs_x = "at or above zero"

    @classmethod
    def is_defined_at(cls, x: float) -> bool:
        return x >= 0

    def inner_x(self, x: Floats) -> Floats:
        """From 0 to 1. A negative x, as in a prediction, has no value."""
        from_zero = x + self.scatter.x_origin
        return np.where(from_zero < 0, np.nan, from_zero / (self.x_high + self.scatter.x_origin))

    def shapes(self) -> Iterable[Sequence[float]]:
        return [(log_half,) for log_half in np.arange(-14.0, 5)]

    def basis(self, u: Floats, shape: Floats) -> list[Floats]:
        return [u / (np.exp(shape[0]) + u)]

    def shape_slopes(self, u: Floats, basis: list[Floats], coefficients: Floats, shape: Floats) -> list[Floats]:
        return [-coefficients[0] * basis[0] * (1 - basis[0])]

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        return coefficients[0], np.exp(shape[0]) * (self.x_high + self.scatter.x_origin)
