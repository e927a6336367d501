"""A power law, which is an exponential of log x."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.models.exponential import Exponential


class Power(Exponential):
    name = "power"
    label = "power law"
    formula = "{a} × {x}^{b}"
    needs_x = "above zero"
    can_start_anywhere = False

    @classmethod
    def is_defined_at(cls, x: float) -> bool:
        return x > 0

    @cached_property
    def _log_middle_and_scale(self) -> tuple[float, float]:
        low, high = np.log(np.array([self.x_low, self.x_high]) + self.scatter.x_origin)
        return (low + high) / 2, (high - low) / 2

    def inner_x(self, x: Floats) -> Floats:
        middle, scale = self._log_middle_and_scale
        u: Floats = (np.log(x + self.scatter.x_origin) - middle) / scale
        return u

    def outer_parameters(self, coefficients: Array, shape: Array) -> Sequence[complex]:
        middle, scale = self._log_middle_and_scale
        b = shape[0] / scale
        return coefficients[0] * np.exp(-b * middle), b
