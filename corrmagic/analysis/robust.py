"""A pair's robust intervals: which units are left out in turn, and what is allowed for besides."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrmagic.analysis.source import PairSource, RowSource
from corrmagic.core.adjusted import kendall_without_each
from corrmagic.core.arrays import Floats, Ints, dot, locate, seeded_rows
from corrmagic.core.coefficients import Coefficient, Interval, Robust
from corrmagic.core.concordance import from_arrangement
from corrmagic.core.influence import ranks_without_each
from corrmagic.core.jackknife import Changes, Uncertainty, changes_in_z, leave_out, score_limit
from corrmagic.core.models import line
from corrmagic.core.moments import Moments
from corrmagic.core.pair import Pair
from corrmagic.core.series import autocorrelation, independent_share

_FEWEST_ROWS = 5
_WIDER = 1.2
_FIRST_SAMPLE = 4000
_ENOUGH_DF = 300
_LEAST_DF_OF_RANKS = 8
_STRETCH_OF_RANKS = 1.25  # ranks land on ±1 far more easily than measurements do
_SCORE_MARGIN = 1.2
_NEIGHBOURS = 20_000


def robust_should_lead(textbook: Interval, robust: Interval) -> bool:
    """When it is a fifth wider, disagrees about zero, or is the only one."""
    if math.isnan(robust[0]) or math.isnan(textbook[0]):
        return not math.isnan(robust[0])
    is_wider = robust[1] - robust[0] > _WIDER * (textbook[1] - textbook[0]) + 1e-12 * abs(textbook[0])
    return is_wider or (robust[0] <= 0 <= robust[1]) != (textbook[0] <= 0 <= textbook[1])


@dataclass(frozen=True)
class _Linear:
    """Of Fisher's z, and of the line in the units of the moments."""

    z: Uncertainty
    slope: Uncertainty
    level: Uncertainty  # the line's height at the mean of x
    correlation: float  # between the errors of the slope and the level


class RobustIntervals:
    def __init__(self, rows: RowSource, source: PairSource, confidence: float) -> None:
        """In an engine, `rows` are a random sample of the source's."""
        self._rows = rows
        self._source = source
        self._confidence = confidence
        self._is_sample = not rows.sample.given.numbered

    @property
    def _moments(self) -> Moments:
        return self._source.moments

    @property
    def groups(self) -> Ints | None:
        """Each row's group, if whole groups are left out."""
        return self._rows.sample.independent_groups

    @cached_property
    def independent_share(self) -> float:
        """What a row counts for, where neighbours in time are alike. Leaving out whole groups allows for that too."""
        sample = self._rows.sample
        if not sample.is_series or self.groups is not None or math.isnan(self._moments.r):
            return 1.0
        later = seeded_rows(len(sample), _NEIGHBOURS)
        previous = sample.timeline.previous[sample.rows[later]]
        has_neighbour = np.isin(previous, sample.rows[locate(sample.rows, previous)])
        later = later[has_neighbour]
        earlier = np.searchsorted(sample.rows, previous[has_neighbour])
        x = sample.x.values
        y = sample.y.values
        before, after = (line.residuals(self._moments, x[places], y[places]) for places in (earlier, later))
        length = len(sample) // sample.timeline.count_series(sample.rows)
        of_x = autocorrelation(x[earlier], x[later], length)
        of_y = autocorrelation(y[earlier], y[later], length)
        of_residuals = autocorrelation(before, after, length)
        # The residuals' memory is what counts. But the more they drift, the more of y's drift the line has soaked up.
        soaked_up = max(of_residuals, 0) ** 2 * max(of_y - of_residuals, 0)
        return independent_share(of_x, of_residuals + soaked_up)

    @property
    def independent_rows(self) -> float:
        return self.independent_share * self._rows.n

    @property
    def method(self) -> str:
        if self.groups is not None:
            return "jackknife over groups"
        if self.independent_share < 1:
            return "jackknife, allowing for autocorrelation"
        return "jackknife on a sample" if self._is_sample else "jackknife"

    @property
    def _is_possible(self) -> bool:
        rows = self._rows
        return rows.n - self._moments.controlled >= _FEWEST_ROWS and not math.isnan(rows.moments.r)

    def of_coefficient(self, name: str, coefficient: Coefficient) -> Robust:
        value = coefficient.value
        if math.isnan(value) or not self._is_possible:
            return Robust()
        if abs(value) == 1:
            return Robust((value, value), coefficient.pvalue, self.method)
        own = self._linear.z if name == "pearson" else self._of_ranks(name)
        uncertainty = self._allowing_for_the_design(own, _textbook_variance(name, self._moments))
        z = math.atanh(value)
        half_width = uncertainty.half_width(self._confidence)
        low = math.tanh(z - half_width)
        high = math.tanh(z + half_width)
        pvalue = uncertainty.pvalue(z)
        if name != "pearson":
            # Next to ±1, z makes one swapped pair look like any doubt at all. The score interval stays sound there.
            cautious = uncertainty.scaled(_SCORE_MARGIN**2)
            nearer_zero = score_limit(value, cautious.half_width(self._confidence))
            low, high = (max(low, nearer_zero), high) if value > 0 else (low, min(high, nearer_zero))
            pvalue = min(pvalue, cautious.pvalue(math.sinh(z)))
        # An engine knows a rank coefficient only within bounds.
        low = max(low + coefficient.bounds[0] - value, -1.0)
        high = min(high + coefficient.bounds[1] - value, 1.0)
        return Robust((low, high), pvalue, self.method)

    @cached_property
    def slope(self) -> Uncertainty:
        """In the units of the moments."""
        moments = self._moments
        if not self._is_possible:
            return Uncertainty()
        return self._allowing_for_the_design(self._linear.slope, self._residual_variance / moments.sxx)

    @property
    def _residual_variance(self) -> float:
        return self._moments.sse / max(self._moments.df, 1)

    def band(self, x: Floats) -> Floats:
        """Half the interval for the line's height at each x."""
        moments = self._moments
        level = self._allowing_for_the_design(self._linear.level, self._residual_variance / moments.n)
        from_slope = math.sqrt(self.slope.variance) * moments.x.deviations(x)
        from_level = math.sqrt(level.variance)
        variance = from_level**2 + 2 * self._linear.correlation * from_level * from_slope + from_slope**2
        t = replace(self.slope, variance=1.0).half_width(self._confidence)
        half_widths: Floats = t * np.sqrt(np.maximum(variance, 0)) * moments.y.unit
        return half_widths

    def _allowing_for_the_design(self, own: Uncertainty, textbook_variance: float) -> Uncertainty:
        if self.groups is not None:
            return own.scaled(1, most_df=int(self.groups.max()))
        n = self._rows.n
        df = n - 2 - self._moments.controlled
        if self._is_sample:
            return own.scaled(n / self._moments.n, df)
        found = own.scaled((n - 2) / df, df)
        share = self.independent_share
        if share == 1:
            return found
        # On a drifting series, leaving out one row at a time sees too little.
        found = replace(found, variance=max(found.variance, textbook_variance))
        return found.scaled(1 / share, max(share * n - 2, 1))

    @cached_property
    def _linear(self) -> _Linear:
        sample = self._rows.sample
        moments = self._rows.moments
        z, slope, level = Changes(), Changes(), Changes()
        products = 0.0
        for part in leave_out(sample.x.values, sample.y.values, moments, sample.weights, self.groups):
            if abs(moments.r) < 1:
                z.add(changes_in_z(moments.r, part.r))
            slope.add(part.slope_change)
            level.add(part.level_change)
            products += dot(part.slope_change, part.level_change)
        of_z = z.uncertainty() if abs(moments.r) < 1 else Uncertainty(0, math.inf)
        # An engine's sample may have other units than all its rows.
        y_scale = moments.y.unit / self._moments.y.unit
        x_scale = moments.x.unit / self._moments.x.unit
        scale = math.sqrt(slope.uncertainty().variance * level.uncertainty().variance)
        correlation = max(min(products / scale, 1), -1) if 0 < scale < math.inf else 0.0
        of_slope = slope.uncertainty().scaled((y_scale / x_scale) ** 2)
        return _Linear(of_z, of_slope, level.uncertainty().scaled(y_scale**2), correlation)

    def _of_ranks(self, name: str) -> Uncertainty:
        adjusted = self._rows.adjusted
        if adjusted is None:
            return self._of_plain_ranks[name]
        if name == "spearman":
            return _on_z(adjusted.rho, adjusted.spearman_without_each(self.groups))
        assert adjusted.weights is not None
        # Heavy rows decide a weighted coefficient, so they are the likeliest to be drawn.
        chances = np.minimum(adjusted.weights * (2 * _FIRST_SAMPLE / adjusted.moments.n), 1)
        if len(chances) <= 2 * _FIRST_SAMPLE:
            return _on_z(*kendall_without_each(*adjusted.keys, adjusted.weights))
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(chances)) < chances)
        x, y = (keys[drawn] for keys in adjusted.keys)
        return _on_z(*kendall_without_each(x, y, adjusted.weights[drawn] / chances[drawn]), chances[drawn])

    @cached_property
    def _of_plain_ranks(self) -> dict[str, Uncertainty]:
        """No row can move a rank coefficient far, so a sample tells the variance. Rare values need a larger one."""
        pair = self._rows.pair
        n = len(pair.x)
        size = _FIRST_SAMPLE
        while True:
            some = seeded_rows(n, size)
            part = pair if size >= n else Pair(pair.x_keys[some], pair.y_keys[some])
            chances = None if size >= n else np.full(size, size / n)
            with np.errstate(divide="ignore", invalid="ignore"):
                spearman, kendall = ranks_without_each(part)
            counts = from_arrangement(part.arrangement)
            found = {"spearman": _on_z(counts.rho, spearman, chances), "kendall": _on_z(counts.tau_b, kendall, chances)}
            if size >= n or min(uncertainty.df for uncertainty in found.values()) > _ENOUGH_DF:
                return found
            size *= 8


def _on_z(value: float, without_each: Floats, chances: Floats | None = None) -> Uncertainty:
    if not abs(value) < 1:  # in a sample
        return Uncertainty(math.inf, 2)
    found = Changes().add(changes_in_z(value, without_each, _STRETCH_OF_RANKS), chances).uncertainty()
    # In an almost perfect order the one swapped pair carries all the variance. That is no sign of a heavy tail.
    return replace(found, df=max(found.df, _LEAST_DF_OF_RANKS))


def _textbook_variance(name: str, moments: Moments) -> float:
    """Of Fisher's z."""
    return (0.437 if name == "kendall" else 1.0) / max(moments.df - 1, 1)
