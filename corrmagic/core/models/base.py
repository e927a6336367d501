"""What every model offers. Its x and y are measured from the columns' origins, as a Column's values are."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from corrmagic.core.arrays import Floats
from corrmagic.core.moments import Moments


@dataclass(frozen=True, eq=False)
class Scatter:
    """What a model is fitted to. With an engine, the moments are of all rows, and x and y a sample of them."""

    x: Floats
    y: Floats
    moments: Moments
    x_origin: float = 0.0
    y_origin: float = 0.0


class Model(ABC):
    name: ClassVar[str]
    label: ClassVar[str]  # for a legend
    is_straight: ClassVar[bool] = False

    def __init__(self, scatter: Scatter) -> None:
        self.scatter = scatter

    @abstractmethod
    def predict(self, x: Floats) -> Floats: ...

    @abstractmethod
    def half_widths(self, x: Floats, confidence: float) -> tuple[Floats, Floats]:
        """At each x, half the interval for the mean of y, and half the interval for one new y."""

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return y - self.predict(x)
