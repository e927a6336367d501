"""What every model offers. Its x and y are measured from the columns' origins, as a Column's values are."""

import copy
import math
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from corrmagic.core.arrays import Floats, blocks, dot
from corrmagic.core.moments import Moments


@dataclass(frozen=True, eq=False)
class Scatter:
    """What a model is fitted to. With an engine, the moments are of all rows, and x and y a sample of them."""

    x: Floats
    y: Floats
    moments: Moments
    x_origin: float = 0.0
    y_origin: float = 0.0
    weights: Floats | None = None  # they add up to moments.n


class NoFit(Exception):
    """These rows do not determine the model. The message completes "The curve …"."""


class Model(ABC):
    """The constructor fits it, or raises NoFit."""

    name: ClassVar[str]  # as --fit takes it
    label: ClassVar[str]  # for a legend
    parameters: ClassVar[tuple[str, ...]] = ()
    formula: ClassVar[str] = ""  # with {x} and each {parameter}
    is_straight: ClassVar[bool] = False
    is_least_squares: ClassVar[bool] = True  # and so has F tests
    is_a_median: ClassVar[bool] = False  # and so takes no weights, and goes with the ranks
    needs_a_zero: ClassVar[bool] = False  # shifting x or y changes its shape, so it suits no residuals
    needs_x: ClassVar[str] = ""  # in words, if `is_defined_at` leaves some out
    can_start_anywhere: ClassVar[bool] = False  # moving the zero of x changes its parameters, but not its formula

    def __init__(self, scatter: Scatter) -> None:
        self.scatter = scatter

    @classmethod
    def is_defined_at(cls, x: float) -> bool:
        """x is from zero here. A model that is defined at some x must be defined at every larger one."""
        return True

    @abstractmethod
    def predict(self, x: Floats) -> Floats: ...

    @abstractmethod
    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        """At each x, half the interval for the mean of y, and half the interval for one new y."""

    def around(self, x: Floats, half_widths: Floats) -> tuple[Floats, Floats]:
        """The ends of such an interval."""
        middle = self.predict(x)
        return middle - half_widths, middle + half_widths

    @property
    @abstractmethod
    def estimates(self) -> tuple[Floats, Floats]:
        """The parameters' values, and their standard errors."""

    @property
    def df(self) -> float:
        """The degrees of freedom that it leaves."""
        return self.scatter.moments.df

    def starting_at(self, x: float) -> Self:
        """The same model, with parameters for an x that is counted from here."""
        moved = copy.copy(self)
        moved.scatter = replace(self.scatter, x_origin=-x)
        with suppress(AttributeError):  # they may not have been found yet
            del moved.estimates
        return moved

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return y - self.predict(x)

    @cached_property
    def sse(self) -> float:
        """The sum of squared residuals, in the unit of the moments."""
        scatter = self.scatter
        total = 0.0
        for block in blocks(len(scatter.x)):
            residuals = self.residuals(scatter.x[block], scatter.y[block]) / scatter.moments.y.unit
            total += dot(residuals if scatter.weights is None else residuals * scatter.weights[block], residuals)
        return total

    @property
    def r2(self) -> float:
        syy = self.scatter.moments.syy
        return 1 - self.sse / syy if syy > 0 else math.nan

    @property
    def rmse(self) -> float:
        moments = self.scatter.moments
        return float(np.sqrt(self.sse / moments.n)) * moments.y.unit
