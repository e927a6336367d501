"""The results of holding predictions against the truth."""

import math
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

from corrmagic.analysis.tables.score import ModelsAnalysis, ScoreAnalysis
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, Kendall
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.results.base import OfRows, Result, fields_of, frame

if TYPE_CHECKING:
    import pandas as pd

_NUMBERS = ("n", "r2", "r2_fitted", "rmse", "mae", "bias")


class ScoreResult(Result, OfRows, wraps=ScoreAnalysis):
    """One model's predictions against the truth. `score` returns it."""

    _analysis: ScoreAnalysis

    @property
    def r2(self) -> float:
        """1 − Se/Syy. It is negative when the model does worse than always predicting the mean."""
        return self._analysis.errors.r2

    @property
    def r2_fitted(self) -> float:
        """The squared correlation of truth and prediction, which is blind to bias."""
        return self._analysis.pair.fit.r2

    @property
    def rmse(self) -> float:
        """The root of the mean squared error, in the truth's units."""
        return self._analysis.errors.rmse

    @property
    def mae(self) -> float:
        """The mean absolute error, in the truth's units."""
        return self._analysis.errors.mae

    @property
    def bias(self) -> float:
        """The mean of predicted − truth."""
        return self._analysis.errors.bias

    @property
    def auc(self) -> float:
        """For a truth of two values, the chance that the higher has the higher prediction. Otherwise NaN."""
        return self._analysis.auc

    @property
    def auc_ci(self) -> tuple[float, float]:
        """DeLong's interval for `auc`."""
        return self._analysis.auc_ci

    @property
    def brier(self) -> float:
        """For a truth of two values and predictions from 0 to 1, their mean squared error as chances. Otherwise NaN."""
        return self._analysis.brier

    @property
    def pearson(self) -> Coefficient:
        """Pearson's r of truth and prediction."""
        return self._analysis.pair.coefficient("pearson")

    @property
    def spearman(self) -> Coefficient:
        """Spearman's ρ of truth and prediction."""
        return self._analysis.pair.coefficient("spearman")

    @property
    def kendall(self) -> Kendall:
        """Kendall's tau-b of truth and prediction."""
        return cast(Kendall, self._analysis.pair.coefficient("kendall"))

    def to_frame(self) -> "pd.DataFrame":
        """Give the model's errors as one row."""
        return frame([_numbers(self)], index=[self._analysis.name])

    def _fields(self) -> dict[str, Any]:
        coefficients = {name: self._analysis.pair.coefficient(name) for name in COEFFICIENTS}
        numbers = fields_of(self, *_NUMBERS, "auc", "auc_ci", "brier", "dropped", "excluded")
        return numbers | coefficients | {"groups": self.groups}


def _numbers(score: ScoreResult) -> dict[str, Any]:
    of_events = () if math.isnan(score.auc) else ("auc", "brier")
    return fields_of(score, *_NUMBERS, *of_events)


class ModelsResult(Result, wraps=ModelsAnalysis):
    """Several models on the same rows. `result["ridge"]` is one model's score, and iteration gives their names."""

    _analysis: ModelsAnalysis

    @property
    def n(self) -> int:
        """The number of rows that every model has a prediction for."""
        return self._analysis.scores[0].pair.n

    @property
    def models(self) -> Mapping[str, ScoreResult]:
        """Each model's own result, by its name."""
        return MappingProxyType({score.name: ScoreResult(score) for score in self._analysis.scores})

    @property
    def gaps(self) -> "pd.DataFrame":
        """Each later model's R² and RMSE less the first's, with paired intervals. For two classes, its AUC too."""
        return frame(list(self._analysis.gaps.values()), index=list(self._analysis.gaps))

    def __getitem__(self, name: str) -> ScoreResult:
        """Give one model's result."""
        if name not in self.models:
            raise CorrmagicError(f"There is no model {name!r}.{did_you_mean(str(name), self.models)}")
        return self.models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each model, with its errors."""
        return frame(list(map(_numbers, self.models.values())), index=list(self.models))

    def _fields(self) -> dict[str, Any]:
        return {"n": self.n, "models": self.models, "gaps": self._analysis.gaps}
