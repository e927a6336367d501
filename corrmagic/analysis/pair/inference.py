"""A pair's intervals and p-values: the textbook's, the robust ones, and the one choice between them."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.analysis.base import FEWEST_UNITS
from corrmagic.analysis.pair.categories import Categories
from corrmagic.analysis.pair.odds import Odds
from corrmagic.analysis.pair.sensitivity import Sensitivity
from corrmagic.analysis.pair.source import PairSource, RowSource
from corrmagic.checks.small_n import FEWEST_ROWS
from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, CoefficientKind, Inference, Interval, Robust, widened
from corrmagic.core.distributions import t_critical
from corrmagic.core.moments import standardised
from corrmagic.core.reweighting import ALMOST_ONE
from corrmagic.core.units import among_units, design_effect
from corrmagic.inputs.rows.observations import Observations
from corrmagic.spec.spec import Spec

ODDS_RATIO = "odds_ratio"
_BALANCED = 0.25  # the units' totals of x vary this much, or less, against those of rows drawn at random


class PairInference:
    def __init__(
        self, source: PairSource, rows: RowSource, spec: Spec, categories: Categories | None, odds: Odds | None
    ) -> None:
        """In an engine, `rows` are a random sample of the source's. `categories` are given where there is no r."""
        self._source = source
        self._sample = rows.sample
        self._categories = categories
        self._association = categories.association if categories else None
        self._odds = odds
        self._asked = spec["intervals"]
        self._confidence = float(spec["confidence"])
        self._textbook: dict[str, Coefficient] = {}
        self._robust: dict[str, Robust] = {}
        self._rows = rows

    @cached_property
    def sensitivity(self) -> Sensitivity:
        return Sensitivity(self._rows, self._source.moments)

    @cached_property
    def kinds(self) -> list[CoefficientKind]:
        """Those that are shown."""
        usual = coefficients_for(self._sample.observations)
        return [self._association.kind, *filter(self._is_possible, usual)] if self._association else usual

    def _is_possible(self, kind: CoefficientKind) -> bool:
        """Of categories, only ordered ones have ranks, and nothing can be subtracted from those."""
        observations = self._sample.observations
        has_ranks = all(column.is_ordered for column in observations.columns) and not observations.controls
        return self._association is None or (has_ranks and not kind.needs_numbers)

    def textbook(self, name: str) -> Coefficient:
        """Each is computed on its own first use: Pearson's value should not wait for a sort."""
        if name not in self._textbook:
            self._textbook[name] = self._find_textbook(name)
        return self._textbook[name]

    def _find_textbook(self, name: str) -> Coefficient:
        if name == ODDS_RATIO:
            return self._odds.textbook(self._confidence) if self._odds else Coefficient(name="odds ratio")
        if self._association and name == self._association.kind.name:
            return self._association.textbook(self._confidence)
        kind = COEFFICIENTS[name]
        is_possible = self._is_possible(kind) and (kind in self.kinds or kind.works_on_summaries)
        found = self._source.coefficient(kind, self._confidence) if is_possible else Coefficient()
        return replace(found, name=kind.letters)

    def coefficient(self, name: str) -> Coefficient:
        """Return the coefficient with both kinds of interval, of which it shows the chosen one."""
        return self.textbook(name).with_robust(lambda: self.robust(name), lambda: self.is_robust)

    def robust(self, name: str) -> Robust:
        if name not in self._robust:
            self._robust[name] = self._find_robust(name, self.textbook(name))
        return self._robust[name]

    @property
    def _can_be_robust(self) -> bool:
        if self._sample.observations.cluster and self._sample.unit_count < FEWEST_UNITS:
            return False
        if self._association:
            return not math.isnan(self._association.value)
        return self._sample.size - self._source.moments.controlled >= FEWEST_ROWS and self.sensitivity.is_defined

    def _find_robust(self, name: str, found: Coefficient) -> Robust:
        value, textbook = found.value, found.textbook
        if math.isnan(value) or not self._can_be_robust:
            return Robust()
        if self._odds and name == ODDS_RATIO:
            return self._odds.robust(self.robust("pearson").pvalue, self._confidence)
        if self._association and name == self._association.kind.name:
            return self._of_categories(self._association.robust(textbook, self._confidence))
        if abs(value) > ALMOST_ONE:
            return Robust((value, value), textbook.pvalue, self.sensitivity.method)
        sides = self.sensitivity.of_coefficient(COEFFICIENTS[name]) if self._sample.size >= FEWEST_ROWS else None
        if sides is None:
            return Robust.same_as(textbook)
        # Rows of one unit at both ends of x, as before and after, make the estimate surer than the textbook knows.
        least = 0.0 if self._sample.observations.cluster and self._x_varies_within_units else textbook.pvalue
        low, high, pvalue = map(float, sides.around(value, least, self._confidence))
        return Robust(widened((low, high), value, found.bounds), pvalue, self.sensitivity.method)

    @cached_property
    def _x_varies_within_units(self) -> bool:
        units = self._sample.independent_groups
        assert units is not None
        return design_effect(standardised(self._sample.x.values), units, self._sample.counts) < _BALANCED

    def _of_categories(self, by_row: Robust) -> Robust:
        units = self._sample.independent_groups
        if not self._sample.observations.cluster or units is None or self._categories is None:
            return by_row
        found = self._categories.association
        x, y = (
            one - np.average(one, weights=self._sample.weights) for one in map(standardised, self._categories.scores)
        )
        weights = 1 if self._sample.weights is None or self._sample.counts is not None else self._sample.weights
        effect = design_effect(x * y * weights, units, self._sample.counts)
        statistic = found.robust_statistic if self._sample.observations.has_weights else found.statistic
        return among_units(
            by_row, found.value, (statistic, found.df), effect, self._sample.unit_count, self._confidence
        )

    @cached_property
    def is_robust(self) -> bool:
        """One choice for the whole report: the textbook's numbers stand, unless they promise too much."""
        if self._sample.observations.cluster:  # the textbook's would count rows, so no interval is better
            return True
        if self._asked == "textbook" or not self._can_be_robust:
            return False
        has_weighted_levels = bool(self._association) and self._sample.observations.has_weights
        return self._asked == "robust" or has_weighted_levels or self._textbook_promises_too_much

    @property
    def _textbook_promises_too_much(self) -> bool:
        level = 1 - self._confidence
        for kind in self.kinds:
            textbook = self.textbook(kind.name).textbook
            if kind.name not in COEFFICIENTS and not textbook.pvalue < level:  # η or V then promises nothing
                continue
            if any(objections(kind, textbook, self.robust(kind.name), level).values()):
                return True
        r = self.textbook("pearson")
        if abs(r.value) <= ALMOST_ONE and self.widening > self.kinds[0].too_narrow:
            return True
        pvalues = self.textbook(ODDS_RATIO).pvalue, r.pvalue
        return min(pvalues) < level <= max(pvalues)

    @property
    def _textbook_half_widths(self) -> tuple[float, float]:
        """Of the slope's interval, in the units of the moments."""
        moments = self._source.moments
        error = math.sqrt(moments.sse / moments.df / moments.sxx) if moments.df > 0 else math.nan
        return (t_critical(moments.df, self._confidence) * error,) * 2

    @cached_property
    def _robust_half_widths(self) -> tuple[float, float]:
        """The slope shares Pearson's p."""
        if not self._can_be_robust:
            return math.nan, math.nan
        if not abs(self.textbook("pearson").value) <= ALMOST_ONE:
            return self._textbook_half_widths
        pvalue = self.robust("pearson").pvalue
        down, up = self.sensitivity.of_slope.half_widths(self._source.moments.slope, pvalue, self._confidence)
        return float(down), float(up)

    def slope_interval(self, *, is_robust: bool) -> Interval:
        moments = self._source.moments
        down, up = self._robust_half_widths if is_robust else self._textbook_half_widths
        unit = moments.y.unit / moments.x.unit
        return (moments.slope - down) * unit, (moments.slope + up) * unit

    @property
    def widening(self) -> float:
        """This is how much wider the slope's robust interval is than the textbook's."""
        textbook = sum(self._textbook_half_widths)
        return sum(self._robust_half_widths) / textbook if textbook > 0 else 1.0

    def robust_band(self, x: Floats) -> Floats:
        """Half the interval for the line's height at each x."""
        moments = self._source.moments
        from_slope = sum(self._robust_half_widths) / 2 * moments.x.deviations(x)
        from_level, correlation = self.sensitivity.of_level(self._confidence)
        squares = from_level**2 + 2 * correlation * from_level * from_slope + from_slope**2
        half_widths: Floats = np.sqrt(np.maximum(squares, 0)) * moments.y.unit
        return half_widths


def objections(kind: CoefficientKind, textbook: Inference, robust: Inference, level: float) -> dict[str, Any]:
    """Whether each reason against the textbook's numbers applies. They may be arrays, for many pairs."""
    low, high = textbook.ci
    is_clear = textbook.pvalue < level
    return {
        "too sure": is_clear & (level <= robust.pvalue),
        "too narrow": _width(robust.ci) > kind.too_narrow * _width(textbook.ci),
        "at odds": (high > low) & (is_clear == ((low <= 0) & (high >= 0))),
    }


def coefficients_for(observations: Observations) -> list[CoefficientKind]:
    """Those that can do what is asked."""
    return [
        kind
        for kind in COEFFICIENTS.values()
        if (kind.takes_controls or not observations.controls)
        and (kind.takes_weights or not observations.weights)
        and (kind.works_on_summaries or observations.numbered)
    ]


def _width(ci: Interval) -> float:
    return ci[1] - ci[0]
