"""The table of models. The first is the default."""

from corrmagic.core.models.base import Model
from corrmagic.core.models.line import LeastSquaresLine

_TABLE: tuple[type[Model], ...] = (
    LeastSquaresLine,
)  # fmt: skip

MODELS = {model.name: model for model in _TABLE}
