"""Where x has two levels: y at the second against y at the first, as a difference and as a ratio."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.core.coefficients import Coefficient, Inference, Interval, Robust
from corrmagic.core.distributions import expit, normal_critical, t_of
from corrmagic.core.moments import moments_of
from corrmagic.core.shares import TwoShares

if TYPE_CHECKING:
    from corrmagic.analysis.pair.analysis import PairAnalysis

_GLIMPSE = 50


@dataclass(frozen=True, eq=False)
class Contrast:
    """The line between two levels. It shares the p of Pearson's r."""

    pair: "PairAnalysis"
    levels: tuple[float, float]  # the two values of x

    @classmethod
    def of(cls, pair: "PairAnalysis") -> "Contrast | None":
        """Return None unless x has just two values, and there is a line."""
        x = pair.sample.uncontrolled[0]
        if not pair.is_numeric or len(set(x.values[:_GLIMPSE].tolist())) > 2 or math.isnan(pair.fit.slope):
            return None
        if pair.summary:  # the rows at hand are only a sample, so only a column of 0 and 1 is taken at its word
            return cls(pair, (0, 1)) if x.is_yes_or_no and pair.source.x_range == (0, 1) else None
        low, high = float(x.values.min()), float(x.values.max())
        at_low, at_high = (np.count_nonzero(x.values == level) for level in (low, high))
        are_groups = x.is_yes_or_no or pair.sample.counts is not None or min(at_low, at_high) > 1  # or one is a far row
        return cls(pair, (low, high)) if at_low + at_high == len(x) and are_groups else None

    @property
    def _gap(self) -> float:
        return self.levels[1] - self.levels[0]

    @cached_property
    def _averages(self) -> tuple[float, float]:
        """These are the share of the rows that are at the second level, and the mean of y."""
        sample = self.pair.sample
        x, y = sample.uncontrolled
        moments = moments_of(x.values, y.values, sample.weights) if sample.controls else self.pair.source.moments
        return (moments.x.mean - self.levels[0]) / self._gap, moments.y.mean

    def _heights_with(self, difference: float) -> tuple[float, float]:
        at_second, mean = self._averages
        first, second = mean - difference * at_second, mean + difference * (1 - at_second)
        if self.pair.has_yes_or_no_outcome:  # rounding error must not turn none into a few
            first, second = (min(max(round(share, 13), 0.0), 1.0) for share in (first, second))
        return first, second

    @cached_property
    def _odds(self) -> Coefficient | None:
        """This is the odds ratio, where something is held fixed. A line there can give chances below zero."""
        if not (self.pair.odds and self.pair.observations.controls):
            return None
        found = self.pair.coefficient(ODDS_RATIO)
        return found if 0 < found.value < math.inf else None

    def _chances_with(self, odds_ratio: float) -> tuple[float, float]:
        """Return the mean chance if every row were at the first level, and if at the second."""
        assert self.pair.odds is not None
        assert self.pair.odds.fit is not None
        sample = self.pair.sample
        x = sample.uncontrolled[0].values
        middle = self.levels[0] + self._averages[0] * self._gap
        at_the_middle = self.pair.odds.fit.log_odds - self.pair.odds.slope * (x - middle)
        slope = math.log(min(max(odds_ratio, 1e-300), 1e300))
        chances = (expit(at_the_middle + slope * (level - middle)) for level in self.levels)
        first, second = (float(np.average(of_rows, weights=sample.weights)) for of_rows in chances)
        return first, second

    @cached_property
    def heights(self) -> tuple[float, float]:
        """These are y's means or shares at the two levels, with any controls held fixed."""
        if self._odds:
            return self._chances_with(self._odds.value)
        return self._heights_with(self.pair.fit.slope * self._gap)

    @cached_property
    def _shares(self) -> TwoShares | None:
        """These are the two shares, where each row is an independent case and nothing is held fixed."""
        sample = self.pair.sample
        is_plain = not (sample.is_series or sample.observations.controls or sample.observations.cluster)
        n = self.pair.source.moments.n
        if not (self.pair.has_yes_or_no_outcome and is_plain and n > 2) or sample.observations.has_weights:
            return None
        at_second = self._averages[0]
        return TwoShares(self.heights, (n * (1 - at_second), n * at_second))

    def _critical(self, shares: TwoShares, pvalue: float) -> float:
        """Return the usual critical value, or the nearest one with which the interval agrees with p."""
        usual = normal_critical(self.pair.confidence)
        if math.isnan(pvalue) or (shares.z > usual) == (pvalue < 1 - self.pair.confidence):
            return usual
        return usual * shares.z / float(t_of(max(pvalue, 1e-12), math.inf))

    def _ratio_with(self, difference: float) -> float:
        if self.pair.has_yes_or_no_outcome:
            return TwoShares(self._heights_with(difference), (1, 1)).ratio
        return float(10 ** min(difference, 300))

    def _interval(self, pvalue: float, *, as_ratio: bool, is_robust: bool) -> Interval:
        if shares := self._shares:
            critical = self._critical(shares, pvalue)
            return shares.ratio_ci(critical) if as_ratio else shares.difference_ci(critical)
        if odds := self._odds:
            ends = (odds.robust if is_robust else odds.textbook).ci
            below, above = (TwoShares(self._chances_with(end), (1, 1)) for end in ends)
            return (below.ratio, above.ratio) if as_ratio else (below.difference, above.difference)
        low, high = (end * self._gap for end in self.pair.inference.slope_interval(is_robust=is_robust))
        if self.pair.has_yes_or_no_outcome:
            low, high = max(low, -1.0), min(high, 1.0)
        return (self._ratio_with(low), self._ratio_with(high)) if as_ratio and not math.isnan(low) else (low, high)

    def _coefficient(self, name: str, value: float) -> Coefficient:
        r = self.pair.coefficient("pearson")

        def inference(of_r: Inference, *, is_robust: bool) -> Inference:
            ci = self._interval(of_r.pvalue, as_ratio=name == "ratio", is_robust=is_robust)
            return Inference(ci, of_r.pvalue, "score" if self._shares else of_r.method)

        def robust() -> Robust:
            return Robust() if math.isnan(r.robust.pvalue) else Robust.same_as(inference(r.robust, is_robust=True))

        found = Coefficient(value, inference(r.textbook, is_robust=False), (value, value), name=name)
        return found.with_robust(robust, lambda: self.pair.inference.is_robust)

    @cached_property
    def difference(self) -> Coefficient:
        first, second = self.heights
        return self._coefficient("difference", second - first if self._odds else self.pair.fit.slope * self._gap)

    @cached_property
    def ratio(self) -> Coefficient:
        """This is the ratio of two shares or of two geometric means. Other means have none."""
        if not (self.pair.has_yes_or_no_outcome or self.pair.sample.uncontrolled[1].logged):
            return Coefficient(name="ratio")
        value = TwoShares(self.heights, (1, 1)).ratio if self._odds else self._ratio_with(self.difference.value)
        return self._coefficient("ratio", value)
