"""The line or curve of a pair."""

import math
from typing import TYPE_CHECKING, Any

from corrmagic.analysis.pair.analysis import PairAnalysis

if TYPE_CHECKING:
    import pandas as pd


def model_fields(pair: PairAnalysis) -> dict[str, Any]:
    """Give a pair's model as plain data, with NaN where it could not be fitted."""
    names = pair.model_kind.parameters
    model = pair.written_model
    start = pair.curve_start
    values, errors = model.estimates if model else ([math.nan] * len(names),) * 2
    return {
        "name": pair.model_kind.name,
        "params": dict(zip(names, values)),
        "se": dict(zip(names, errors)),
        "origin": 0.0 if start is None else start + float(pair.sample.x.origin),
        "r2": model.r2 if model else math.nan,
        "rmse": model.rmse if model else math.nan,
    }


class FittedModel:
    """The line or curve that `fit` chose. Its numbers are NaN if it could not be fitted, and a finding says why."""

    def __init__(self, pair: PairAnalysis) -> None:
        self._fields = model_fields(pair)

    @property
    def name(self) -> str:
        """As `fit` takes it, such as "line" or "saturating"."""
        return str(self._fields["name"])

    @property
    def params(self) -> "pd.Series":
        """The parameters, on the plotted scales. A free curve has none."""
        return self._series("params")

    @property
    def se(self) -> "pd.Series":
        """The standard error of each parameter."""
        return self._series("se")

    @property
    def origin(self) -> float:
        """What the parameters count x from: 0, or for a curve far from zero the lowest x. A date is days since 1970."""
        return float(self._fields["origin"])

    @property
    def r2(self) -> float:
        """The share of y's variation that it explains."""
        return float(self._fields["r2"])

    @property
    def rmse(self) -> float:
        """The root of the mean squared residual, over n."""
        return float(self._fields["rmse"])

    def _series(self, field: str) -> "pd.Series":
        import pandas as pd

        return pd.Series(self._fields[field], name=field, dtype=float)

    def __repr__(self) -> str:
        parameters = "".join(f", {name} = {value:.4g}" for name, value in self._fields["params"].items())
        return f"<FittedModel: {self.name}{parameters}, R² {self.r2:.3f}>"
