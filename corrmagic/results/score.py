"""The result of holding predictions against the truth."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import Coefficient, Kendall
from corrmagic.core.scores import Errors, errors_of, gap_intervals
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.findings.constant import constant
from corrmagic.findings.models import biased, carried_by_few, worse_than_mean
from corrmagic.findings.review import in_order
from corrmagic.findings.small_n import small_n
from corrmagic.results.base import Result, fields_of, frame
from corrmagic.results.corr import CorrResult
from corrmagic.results.summarised import SummarisedResult

if TYPE_CHECKING:
    import pandas as pd

_NUMBERS = "n r2 r2_fitted rmse mae bias"


@dataclass(frozen=True, eq=False, repr=False)
class ScoreResult(Result):
    """One model's predictions against the truth."""

    _kind = "score"
    _pair: CorrResult  # the prediction is x, and the truth y

    @property
    def _name(self) -> str:
        return self._pair._sample.x.name

    @cached_property
    def _misses(self) -> Floats:
        predicted, truth = self._pair._sample.columns
        return predicted.minus(truth)

    @cached_property
    def _errors(self) -> Errors:
        pair = self._pair
        return pair._errors if isinstance(pair, SummarisedResult) else errors_of(self._misses, pair._moments)

    @property
    def n(self) -> int:
        return self._pair.n

    @property
    def dropped(self) -> int:
        return self._pair.dropped

    @property
    def excluded(self) -> tuple[int, ...]:
        return self._pair.excluded

    @property
    def r2(self) -> float:
        """1 − Se/Syy. Negative when the model does worse than the mean."""
        return self._errors.r2

    @property
    def r2_fitted(self) -> float:
        """The squared correlation of truth and prediction, which is blind to bias."""
        return self._pair.fit.r2

    @property
    def rmse(self) -> float:
        return self._errors.rmse

    @property
    def mae(self) -> float:
        return self._errors.mae

    @property
    def bias(self) -> float:
        """The mean of predicted − truth."""
        return self._errors.bias

    @property
    def pearson(self) -> Coefficient:
        return self._pair.pearson

    @property
    def spearman(self) -> Coefficient:
        return self._pair.spearman

    @property
    def kendall(self) -> Kendall:
        return self._pair.kendall

    @cached_property
    def groups(self) -> Mapping[Any, "ScoreResult"]:
        return MappingProxyType({level: replace(self, _pair=part) for level, part in self._pair.groups.items()})

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        pair, errors = self._pair, self._errors
        predicted, truth = pair._sample.columns
        return in_order(
            [
                constant((truth,), "R²") or constant((predicted,), "r²"),
                worse_than_mean(self._name, errors),
                biased(self._name, errors, pair._moments),
                carried_by_few(self._name, pair._sample, self._misses, errors, pair._moments),
                small_n(self.n),
                *pair._input_findings,
            ]
        )

    def to_frame(self) -> "pd.DataFrame":
        return frame([fields_of(self, _NUMBERS)], index=[self._name])

    def _fields(self) -> dict[str, Any]:
        return fields_of(self, f"{_NUMBERS} dropped excluded pearson spearman kendall groups")


@dataclass(frozen=True, eq=False, repr=False)
class ModelsResult(Result):
    """Several models on the same rows. `result["ridge"]` is one model's score."""

    _kind = "score"
    _scores: tuple[ScoreResult, ...]

    @property
    def models(self) -> Mapping[str, ScoreResult]:
        return MappingProxyType({score._name: score for score in self._scores})

    def __getitem__(self, name: str) -> ScoreResult:
        if name not in self.models:
            raise CorrmagicError(f"There is no model {name!r}.{did_you_mean(str(name), self.models)}")
        return self.models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    @property
    def n(self) -> int:
        return self._scores[0].n

    @cached_property
    def _gaps(self) -> dict[str, dict[str, float]]:
        first, gaps = self._scores[0], dict[str, dict[str, float]]()
        rows = first._pair._random_rows if isinstance(first._pair, SummarisedResult) else slice(None)
        truth = first._pair._sample.y.values[rows]
        for other in self._scores[1:]:
            ends = gap_intervals(truth, first._misses[rows], other._misses[rows], 0.95)
            gaps[other._name] = {}
            for name, (low, high) in zip(("r2", "rmse"), ends.tolist()):
                gap = getattr(other, name) - getattr(first, name)
                if not first._pair._has_rows:
                    low, high = _narrowed(low, high, len(truth) / self.n, gap)
                gaps[other._name] |= {name: gap, f"{name}_low": low, f"{name}_high": high}
        return gaps

    @property
    def gaps(self) -> "pd.DataFrame":
        """Each later model's R² and RMSE less the first's, with 95% paired bootstrap intervals."""
        return frame(list(self._gaps.values()), index=list(self._gaps))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return in_order(dict.fromkeys(finding for score in self._scores for finding in score.findings))

    def to_frame(self) -> "pd.DataFrame":
        return frame([fields_of(score, _NUMBERS) for score in self._scores], index=list(self.models))

    def _fields(self) -> dict[str, Any]:
        return {"n": self.n, "models": self.models, "gaps": self._gaps}


def _narrowed(low: float, high: float, sampled_share: float, exact: float) -> tuple[float, float]:
    """An interval found on a sample of an engine's rows, scaled to all rows around their exact gap."""
    reach = (high - low) / 2 * sampled_share**0.5
    return exact - reach, exact + reach
