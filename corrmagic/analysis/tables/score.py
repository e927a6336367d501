"""Predictions against the truth, of one model or several."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.pair.analysis import OfOnePair
from corrmagic.analysis.pair.influence import largest
from corrmagic.analysis.pair.odds import auc_of
from corrmagic.checks.codes import missing_code
from corrmagic.checks.constant import constant
from corrmagic.checks.models import biased, carried_by_few, miscalibrated, worse_than_mean
from corrmagic.checks.small_n import small_n
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.auc import auc_error, placements
from corrmagic.core.calibration import Calibration
from corrmagic.core.coefficients import Interval, Kendall
from corrmagic.core.distributions import normal_critical
from corrmagic.core.scores import Errors, gap_intervals
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.spec.language import spell

_CLEARLY_REVERSED = 0.1  # in AUC, however few the rows


@dataclass(frozen=True, eq=False)
class ScoreAnalysis(OfOnePair):
    """The prediction is x, and the truth y."""

    kind = "score"

    @property
    def name(self) -> str:
        return self.pair.sample.x.name

    @property
    def scores(self) -> tuple["ScoreAnalysis", ...]:
        return (self,)

    @property
    def best(self) -> int:
        return 0

    @cached_property
    def row_errors(self) -> Floats:
        """Predicted − truth."""
        predicted, truth = self.pair.sample.columns
        return predicted.minus(truth)

    @cached_property
    def _classes(self) -> tuple[float, float] | None:
        """The two values that the truth can take, where it has no others. A group may have only one of them."""
        truth = self.pair.observations.columns[1]
        values = truth.absolute[np.isfinite(truth.values)]
        if truth.kind != "number" or not len(values):
            return None
        for low, high in ((0.0, 1.0), (float(values.min()), float(values.max()))):
            if low < high and ((values == low) | (values == high)).all():
                return low, high
        return None

    @property
    def has_binary_truth(self) -> bool:
        return self._classes is not None

    @property
    def _events(self) -> Floats:
        """1 where the truth is the higher class, and else 0."""
        assert self._classes is not None
        return np.where(self.pair.sample.y.absolute == self._classes[1], 1.0, 0.0)

    @cached_property
    def predicts_probabilities(self) -> bool:
        predicted = self.pair.sample.x.absolute
        return self.has_binary_truth and bool(len(predicted) and predicted.min() >= 0 and predicted.max() <= 1)

    @cached_property
    def auc(self) -> float:
        """Of the pairs of rows from two classes, the share that the predictions order rightly. A tie counts half."""
        if self._classes is None:
            return math.nan
        low, high = self._classes
        return auc_of(self.pair.source, cast(Kendall, self.pair.coefficient("kendall")), high - low)

    @property
    def random_rows(self) -> slice:
        return slice(self.pair.summary.random_rows if self.pair.summary else None)

    @cached_property
    def _placements(self) -> Floats:
        rows = self.random_rows
        return placements(self.sample.x.values[rows], self._events[rows] == 1, self.sample.weights)

    def auc_half_width(self, other: "ScoreAnalysis | None" = None) -> float:
        """Half of DeLong's interval: for the AUC, or for its gap to another model's on the same rows."""
        is_event = self._events[self.random_rows] == 1 if self._classes else np.zeros(0, bool)
        if is_event.all() or not is_event.any():
            return math.nan
        placed = self._placements - (other._placements if other else 0)  # noqa: SLF001
        share_at_hand = len(placed) / self.n if self.pair.summary else 1
        return (
            normal_critical(self.confidence)
            * auc_error(placed, is_event, self.sample.weights)
            * math.sqrt(share_at_hand)
        )

    @property
    def auc_ci(self) -> Interval:
        half_width = self.auc_half_width()
        return float(np.maximum(self.auc - half_width, 0)), float(np.minimum(self.auc + half_width, 1))

    @property
    def brier(self) -> float:
        if self.predicts_probabilities and self._classes == (0, 1):
            return self.errors.rmse**2
        if not (self.predicts_probabilities and self.pair.source.has_rows):
            return math.nan
        sample = self.pair.sample
        return float(np.average((sample.x.absolute - self._events) ** 2, weights=sample.weights))

    @cached_property
    def calibration(self) -> Calibration:
        rows, sample = self.random_rows, self.sample
        return Calibration.of(sample.x.absolute[rows], self._events[rows], sample.weights, sample.counts is not None)

    @cached_property
    def errors(self) -> Errors:
        return self.pair.source.errors(self.row_errors)

    def worst(self, count: int) -> Ints:
        """The places in the sample of the largest misses."""
        return largest(self.row_errors, count)

    def _check(self) -> Iterator[Finding | None]:
        pair = self.pair
        predicted, truth = pair.sample.columns
        yield constant((truth,), "R²") or constant((predicted,), "r²")
        yield missing_code(pair.sample)
        # Other classes are only names, which a score need not come near. Nor need one that is far from a chance.
        is_near_chances = self._classes == (0, 1) and bool((np.abs(predicted.absolute - 0.5) < 2).all())
        predicts_classes = self.has_binary_truth and bool(np.isin(predicted.absolute, self._classes or ()).all())
        aims_at_the_values = (self._classes is None or is_near_chances) and not predicts_classes
        if aims_at_the_values:
            yield worse_than_mean(self.name, self.errors)
        if self._classes and self.predicts_probabilities and not predicts_classes:
            yield miscalibrated(self.name, truth.spell(self._classes[1] - float(truth.origin)), self.calibration)
        elif aims_at_the_values:
            yield biased(self.name, self.errors, pair.source.moments)
        if not self.has_binary_truth and self.sample.counts is None:  # or a rare class would be its outliers
            yield carried_by_few(self.name, pair.sample, self.row_errors, self.errors, pair.source.moments)
        yield small_n(pair.n)
        yield from pair.source.findings()


@dataclass(frozen=True, eq=False)
class ModelsAnalysis(Analysis):
    kind = "score"
    scores: tuple[ScoreAnalysis, ...]  # on the same rows

    @cached_property
    def gaps(self) -> dict[str, dict[str, float]]:
        """For each later model, its R² and RMSE less the first's, with their intervals."""
        return {other.name: _gaps(self.scores[0], other) for other in self.scores[1:]}

    @property
    def best_first(self) -> list[int]:
        """These are the models' indexes, by their AUC where they have one, and else by their RMSE."""
        losses = [score.errors.rmse if math.isnan(score.auc) else -score.auc for score in self.scores]
        return sorted(range(len(losses)), key=losses.__getitem__)

    @property
    def best(self) -> int:
        return self.best_first[0]

    def changed(self, **changes: Any) -> Self:
        """Give the same comparison with other options."""
        scores = tuple(score.changed(**changes) for score in self.scores)
        return replace(self, spec=scores[0].spec, scores=scores)

    def gap(self, first: int, other: int) -> dict[str, float]:
        return self.gaps[self.scores[other].name] if first == 0 else _gaps(self.scores[first], self.scores[other])

    def _check(self) -> Iterator[Finding]:
        for score in self.scores:
            yield from score.findings


def refuse_a_doubtful_event(scores: Sequence[ScoreAnalysis]) -> None:
    """We guessed which of two words is the event. If the sharpest model points the other way, so may the user."""
    truth = scores[0].observations.columns[1]
    if not (truth.is_order_guessed and scores[0].auc <= 1):
        return
    sharpest = max(scores, key=lambda score: abs(score.auc - 0.5))
    if sharpest.auc < 0.5 - np.fmin(sharpest.auc_half_width(), _CLEARLY_REVERSED):
        other, event = truth.levels
        raise CorrmagicError(
            f"{sharpest.name} is higher for {wording.quoted(other)} than for {wording.quoted(event)}, so it is open "
            f"which is the event. For {wording.quoted(other)}, add {spell('levels', [event, other])}; "
            f"for {wording.quoted(event)}, {spell('levels', [other, event])}."
        )


def _gaps(first: ScoreAnalysis, other: ScoreAnalysis) -> dict[str, float]:
    summary = first.pair.summary
    rows = first.random_rows
    truth = first.pair.sample.y.values[rows]
    weights, is_a_tally = first.sample.weights, first.sample.counts is not None
    intervals = gap_intervals(
        truth, first.row_errors[rows], other.row_errors[rows], first.confidence, weights, is_a_tally
    )
    gaps: dict[str, float] = {}
    for name, (low, high) in zip(("r2", "rmse"), intervals.tolist()):
        gap = getattr(other.errors, name) - getattr(first.errors, name)
        if summary:
            # The interval was found on a sample. It is scaled to all rows, around their exact gap.
            half_width = (high - low) / 2 * (len(truth) / first.pair.n) ** 0.5
            low, high = gap - half_width, gap + half_width
        gaps |= {name: gap, f"{name}_low": low, f"{name}_high": high}
    if first.has_binary_truth:
        gap, half_width = other.auc - first.auc, other.auc_half_width(first)
        gaps |= {"auc": gap, "auc_low": gap - half_width, "auc_high": gap + half_width}
    return gaps
