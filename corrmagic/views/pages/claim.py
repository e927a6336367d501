"""What a pair shows, in words. The verdict and the sentence for a paper make this same claim."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.comparison import GroupComparison
from corrmagic.analysis.pair.prediction import predict
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.core.coefficients import Coefficient, CoefficientKind
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages import levels
from corrmagic.views.pages.verdicts import (
    amount_of,
    caveats,
    chance_in_words,
    conditions,
    factor_on_the_odds,
    outcome_in_words,
    round_step,
    sentence,
    spoken,
    strength_of,
    with_interval,
)
from corrmagic.wording import fixed

_MOST_NAMED = 3
_MOSTLY = 0.8  # of η or V: so large a ρ shows that the relation is mostly a trend


@dataclass(frozen=True, eq=False)
class Claim:
    pair: PairAnalysis
    width: int  # of a name
    for_a_paper: bool = False

    @property
    def sentences(self) -> list[str]:
        """The answer, and then second sentences, the best first."""
        pair = self.pair
        if math.isnan(pair.strength.value):
            return [self._undefined]
        if trend := self._trend:
            return [trend, *self._caveats]
        if self._groups:
            return [self._by_group, *self._caveats_of_groups, self._overall]
        way_out = "" if pair.spec["changes"] else ": compare their changes"
        drift = [f"Both series drift, so their rows count for too few independent ones to tell{way_out}."]
        return [self._answer, *(drift if self._drifts else ()), *self._caveats, *self._prediction, *self._doubt]

    @property
    def _trend(self) -> str:
        """The answer by ρ, where ordered levels rise or fall together. η and V are blind to an order."""
        pair = self.pair
        rho = pair.coefficient("spearman") if pair.association and not self._groups else Coefficient()
        if not (rho.pvalue < 1 - pair.confidence and abs(rho.value) > _MOSTLY * pair.beyond_chance):
            return ""
        if self._is_clear and pair.categories and pair.categories.has_means:  # the means say more
            return ""
        evidence = with_interval("ρ", rho.value, rho.ci, pair.confidence)
        course = f"{'rises' if rho.value > 0 else 'falls'} {strength_of(rho.value)}ly"
        return sentence(self._opening, f"{self._y} {course} as {self._x} rises ({evidence})")

    @property
    def _drifts(self) -> bool:
        """Whether it is for that reason that nothing is clear."""
        pair = self.pair
        if self._is_clear or not (pair.sample.is_series and pair.inference.is_robust and pair.is_numeric):
            return False
        return pair.inference.sensitivity.independent_share * pair.n < min(10, pair.n / 4)

    @property
    def _x(self) -> str:
        return spoken(self.pair.sample.transformed[0], self.width)

    @property
    def _y(self) -> str:
        return spoken(self.pair.sample.transformed[1], self.width)

    @property
    def _outcome(self) -> str:
        return outcome_in_words(self.pair.sample.transformed[1], self.width)

    @property
    def _opening(self) -> str:
        return conditions(self.pair.sample, self.width)

    @property
    def _undefined(self) -> str:
        flat = [spoken(column, self.width) for column in self.pair.sample.uncontrolled if column.is_constant]
        why = f"{flat[0]} does not vary" if flat else "too few rows have both values"
        if self.pair.n > 2 and not flat:
            why = "no variation is left"
        return sentence(self._opening, f"{self._y} cannot be related to {self._x}, as {why}")

    def evidence(self) -> str:
        """The coefficient with its doubt, for parentheses."""
        pair = self.pair
        found = pair.strength
        symbol = f"partial {pair.leading.symbol}" if pair.observations.controls else pair.leading.symbol
        if self.for_a_paper:
            stated = f"n = {pair.n:,}, {for_a_paper(pair, pair.leading, found, symbol)}"
        else:
            stated = with_interval(symbol, found.value, found.ci, pair.confidence)
        if pair.sample.logged:
            stated += ", on the log scale"
        if pair.picked_from and not math.isnan(pair.adjusted_pvalue):
            stated += f"; adjusted for {pair.picked_from.size:,} pairs, {wording.p_value(pair.adjusted_pvalue)}"
        return stated

    @property
    def _is_clear(self) -> bool:
        return direction_of(self.pair) != 0

    @property
    def _may_be_chance(self) -> bool:
        """Clear on its own, but not as one of many."""
        return self._is_clear and not self.pair.adjusted_pvalue < 1 - self.pair.confidence

    @property
    def _answer(self) -> str:
        pair = self.pair
        if pair.follows_a_curve:
            return sentence(self._opening, self._curve)
        if not self._is_clear:
            is_bent = any(found.code in ("curved", "structure") for found in pair.review.shape_warnings)
            along = " along a straight line" if is_bent and not self._drifts else ""
            said = f"there is no clear relation{along} between {self._y} and {self._x} ({self.evidence()})"
            return sentence(self._opening, said, starts_with_a_name=False)
        return sentence(self._opening, f"{self.relation} ({self.evidence()})")

    @property
    def relation(self) -> str:
        """A clear one, with its direction, its strength and its size."""
        pair = self.pair
        x = pair.sample.transformed[0]
        if pair.association:
            return levels.relation(pair, self.width, self._may_be_chance)
        if x.is_yes_or_no:
            return levels.between_two_levels(pair, self.width, self._may_be_chance)
        subject = self._outcome
        value = pair.strength.value
        verb = "rise" if value > 0 else "fall"
        how = "exactly" if abs(value) == 1 else f"{strength_of(value)}ly"
        said = f"{subject} seems to {verb}" if self._may_be_chance else f"{subject} {verb}s {how}"
        return f"{said} as {self._x} rises{self._size}"

    @property
    def _size(self) -> str:
        pair = self.pair
        if pair.model is None:
            return ""
        x, y = pair.sample.uncontrolled
        step, words = round_step(x)
        change = float(pair.model.estimates[0][1]) * step
        line = "" if pair.is_plain_line else ", along the robust line"
        if not math.isfinite(change) or change * pair.strength.value <= 0:
            return ""
        if pair.is_logistic:
            return f": its odds are multiplied by {factor_on_the_odds(change)} for {words.format(self._x)}"
        return f": by {amount_of(y, change)} for {words.format(self._x)}{line}"

    @property
    def _curve(self) -> str:
        pair = self.pair
        model = pair.model
        assert model is not None
        share = wording.percent(max(model.r2, 0))
        named = f"{'an' if model.label[0] in 'aeiou' else 'a'} {model.label}"
        if not traces.curve_pvalue(model) < 1 - pair.confidence:
            return f"{self._y} has no clear relation to {self._x}: {named} explains {share}, as chance could"
        path = traces.model_trace(model, *pair.source.x_range)
        rise, fall = (float(np.clip(sign * np.diff(path.y), 0, None).sum()) for sign in (1, -1))
        if min(rise, fall) > 0.15 * max(rise, fall):
            is_a_hump = path.y.max() - max(path.y[[0, -1]]) > min(path.y[[0, -1]]) - path.y.min()
            turn = pair.sample.x.spell(float(path.x[path.y.argmax() if is_a_hump else path.y.argmin()]), 3)
            course = f"is {'highest' if is_a_hump else 'lowest'} where {self._x} is near {turn}"
        else:
            start, end = (pair.sample.y.spell(float(height), 3) for height in path.y[[0, -1]])
            change = "" if pair.observations.controls else f" from about {start} to {end}"
            course = f"{'rises' if rise > fall else 'falls'}{change} as {self._x} rises"
        test = wording.p_value(traces.curve_pvalue(model))
        return f"{self._y} {course}, along {named} that explains {share} of its variation ({test})"

    @property
    def _caveats(self) -> list[str]:
        if any(found.code == "tally" for found in self.pair.findings):
            return ["But the rows look like a tally, and were not counted as one."]
        return caveats(self.pair.review.shape_findings, (column.title for column in self.pair.sample.columns))

    @property
    def _prediction(self) -> list[str]:
        at = prediction_point(self.pair)
        return [] if at is None or self.for_a_paper else [predicted_in_words(self.pair, at, self.width)]

    @property
    def _doubt(self) -> list[str]:
        pair = self.pair
        if pair.follows_a_curve:
            return []
        if self._may_be_chance:
            return ["Among so many pairs, that may be chance."]
        low, high = pair.strength.ci
        if self._is_clear:
            return []
        if not low < high:
            return [f"With only {pair.n} rows, nothing can be ruled out."]
        largest = max(-low, high)
        if largest < 0.3:
            between = " between changes of one step" if pair.spec["changes"] else ""
            return [f"Any relation{between} is at most {strength_of(largest)}."]
        if pair.association:
            return [f"A {strength_of(largest)} relation cannot be ruled out."]
        is_open = strength_of(low) == strength_of(high) and low < 0 < high
        which = "rise or fall" if is_open else "rise" if high > -low else "fall"
        return [f"A {strength_of(largest)} {which} cannot be ruled out."]

    @cached_property
    def _groups(self) -> dict[Any, PairAnalysis]:
        """Those with a value, and enough rows to say something."""
        groups = self.pair.groups.items()
        return {level: group for level, group in groups if level is not None and not math.isnan(group.strength.value)}

    @property
    def _by(self) -> str:
        assert self.pair.observations.by is not None
        return shorten(self.pair.observations.by.name, self.width)

    def _range_of(self, levels: Iterable[Any]) -> str:
        values = sorted(self._groups[level].strength.value for level in levels)
        ends = dict.fromkeys(fixed(value, 2) for value in (values[0], values[-1]))
        return f"{self.pair.leading.symbol} = {' to '.join(ends)}"

    def _where(self, levels: list[Any]) -> str:
        if len(levels) > _MOST_NAMED and not self.for_a_paper:
            return f"in {len(levels)} of the {len(self._groups)} groups of {self._by}"
        return f"where {self._by} is {wording.listing(levels, 100, 'or', self.width)}"

    @property
    def _by_group(self) -> str:
        found: dict[int, list[Any]] = {1: [], -1: [], 0: []}
        for level, group in self._groups.items():
            found[direction_of(group)].append(level)
        if self.pair.association:
            clear = len(found[1])
            where = f"in {clear} of the {len(self._groups)} groups of {self._by}"
            where = f"within each {self._by}" if clear in (0, len(self._groups)) else where
            relation = "goes clearly with" if clear else "has no clear relation to"
            said = f"{where}, {self._y} {relation} {self._x} ({self._range_of(found[1] or found[0])})"
            return sentence(self._opening, said, starts_with_a_name=False)
        verbs = {1: "rises", -1: "falls"}
        x = self.pair.sample.transformed[0]
        rises = f"goes from {' to '.join(shorten_apart(x.levels, self.width))}" if x.levels else "rises"
        if len(only := [direction for direction, levels in found.items() if levels]) == 1:
            relation = f"{verbs[only[0]]} as {self._x} {rises}" if only[0] else f"has no clear relation to {self._x}"
            said = f"within each {self._by}, {self._outcome} {relation} ({self._range_of(self._groups)})"
            return sentence(self._opening, said, starts_with_a_name=False)
        parts = [
            f"{verbs.get(direction, 'shows no clear relation')} {self._where(levels)} ({self._range_of(levels)})"
            for direction, levels in found.items()
            if levels
        ]
        said = f"as {self._x} {rises}, {self._outcome} {', '.join(parts[:-1])}, and {parts[-1]}"
        return sentence(self._opening, said, starts_with_a_name=False)

    @property
    def _caveats_of_groups(self) -> list[str]:
        """That the groups have lines of their own is what was asked, and no caveat."""
        found = [one for one in self.pair.review.shape_findings if one.code in ("influential", "missing-code")]
        return caveats(found, (column.title for column in self.pair.sample.columns))

    @property
    def _overall(self) -> str:
        pair = self.pair
        overall = pair.strength.value
        values = [group.strength.value for group in self._groups.values()]
        is_opposite = self._is_clear and all(value * overall < 0 for value in values)
        is_turned = any(found.code == "simpson" and self._by in found.message for found in pair.review.shape_warnings)
        if is_opposite or is_turned or (self._is_clear and max(map(abs, values)) < abs(overall) / 2):
            return f"The overall {pair.leading.symbol} of {fixed(overall, 2)} comes from the gaps between the groups."
        what, pvalue = difference_of_groups(pair)
        if math.isnan(pvalue):
            return f"Over all rows, {self.evidence()}."
        differ = "differ" if pvalue < 1 - pair.confidence else "do not clearly differ"
        return f"Their {what}s {differ} ({wording.p_value(pvalue)}); over all rows, {self.evidence()}."


def direction_of(pair: PairAnalysis) -> int:
    """1 for a clear rise, −1 for a clear fall, and else 0."""
    found = pair.strength
    return int(np.sign(found.value)) if found.pvalue < 1 - pair.confidence else 0


def difference_of_groups(pair: PairAnalysis) -> tuple[str, float]:
    """What is compared between the groups, and the p of its being the same in all."""
    comparison = GroupComparison(pair)
    if not pair.model_kind.is_straight:
        return "curve", comparison.model_pvalue
    return "slope" if pair.is_plain_line else "least-squares slope", comparison.slope_pvalue


def interval_name(pair: PairAnalysis) -> str:
    return f"{'robust ' if pair.inference.is_robust else ''}{wording.level(pair.confidence)} CI"


def for_a_paper(pair: PairAnalysis, kind: CoefficientKind, found: Coefficient, symbol: str = "") -> str:
    parts = [f"{kind.title or kind.name.title()} {symbol or kind.symbol} = {fixed(found.value, 2)}"]
    if not math.isnan(found.ci[0]):
        parts.append(f"{interval_name(pair)} {wording.interval(*found.ci)}")
    return ", ".join(parts if math.isnan(found.pvalue) else [*parts, wording.p_value(found.pvalue)])


def predicted(value: float | np.datetime64) -> str:
    return str(value)[:16].replace("T", " ") if isinstance(value, np.datetime64) else wording.number(value)


def predicted_in_words(pair: PairAnalysis, at: Column, width: int) -> str:
    x, y = (spoken(column, width) for column in pair.sample.columns)
    found = {name: values[0] for name, values in predict(pair, at).in_user_units().items()}
    value, low, high = (predicted(found[name]) for name in ("value", "pi_low", "pi_high"))
    beyond = ", beyond the data" if found["extrapolated"] else ""
    if pair.is_logistic:
        value, low, high = (wording.percent(found[name]) for name in ("value", "ci_low", "ci_high"))
        chance = f"the {chance_in_words(pair.sample.y, width)} is {value}"
        interval = f"{wording.level(pair.confidence)} interval {low} to {high}"
        return f"At {x} = {at.spell(at.values[0])}{beyond}, {chance} ({interval})."
    interval = f"{wording.level(pair.confidence)} prediction interval {low} to {high}"
    return f"At {x} = {at.spell(at.values[0])}{beyond}, the predicted {y} is {value} ({interval})."
