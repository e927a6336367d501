"""The table of models, by the names that --fit takes."""

from corrmagic.core.models.base import Model
from corrmagic.core.models.exponential import Exponential
from corrmagic.core.models.line import LeastSquaresLine
from corrmagic.core.models.logistic import Logistic
from corrmagic.core.models.power import Power
from corrmagic.core.models.quadratic import Quadratic
from corrmagic.core.models.saturating import Saturating
from corrmagic.core.models.spline import Spline
from corrmagic.core.models.theil_sen import TheilSen

_TABLE: tuple[type[Model], ...] = (
    LeastSquaresLine,
    TheilSen,
    Spline,
    Quadratic,
    Exponential,
    Power,
    Saturating,
    Logistic,
)

MODELS = {model.name: model for model in _TABLE}
