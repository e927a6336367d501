"""What a pair shows within the groups of `by`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.comparison import GroupComparison
from corrmagic.names import shorten
from corrmagic.views.pages.answer import Answer
from corrmagic.views.pages.claim import Claim, estimate_of, symbol_of
from corrmagic.views.pages.effects import Effect, two_levels
from corrmagic.views.pages.level_claims import both_heights
from corrmagic.views.pages.verdicts import conditions, levels_in_words
from corrmagic.wording import fixed

_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class GroupClaim(Claim):
    @cached_property
    def groups(self) -> dict[Any, PairAnalysis]:
        """These are the groups with a value, and with enough rows to say something."""
        groups = self.pair.groups.items()
        return {level: group for level, group in groups if level is not None and not math.isnan(group.strength.value)}

    @property
    def _by(self) -> str:
        assert self.pair.observations.by is not None
        return shorten(self.pair.observations.by.name, self.width)

    def _range_of(self, levels: list[Any]) -> str:
        values = [self.groups[level].strength.value for level in levels]
        return f"{symbol_of(self.pair, self.pair.leading)} = {wording.range_of(values)}"

    def _where(self, levels: list[Any]) -> str:
        if len(levels) > _MOST_NAMED and not self.for_a_paper:
            return f"in {len(levels)} of the {len(self.groups)} groups of {self._by}"
        return f"where {self._by} is {wording.listing(levels, 100, 'or', self.width)}"

    def _size(self, levels: list[Any]) -> str:
        """Return the smallest and the largest of these groups' own effects, such as " by 0.28 (A) to 0.39 (B)"."""
        pair = self.pair
        if not (pair.contrast or pair.is_plain_line):
            return ""
        step = pair.contrast.levels[1] - pair.contrast.levels[0] if pair.contrast else self.step.size
        changes = {level: self.groups[level].fit.slope * step for level in levels}
        ends = dict.fromkeys(pick(changes, key=lambda level: abs(changes[level])) for pick in (min, max))
        effects = [Effect(pair.sample.uncontrolled[1], changes[level]) for level in ends]
        if any(effect.is_a_factor for effect in effects):
            return ""
        if len({effect.size for effect in effects}) == 1:
            return f" by {effects[0].size}"
        least, most = levels_in_words(self._by, list(ends), self.width)
        return f" by between {effects[0].figure} ({least}) and {effects[1].size} ({most})"

    @property
    def answer(self) -> Answer:
        found: dict[int, list[Any]] = {1: [], -1: [], 0: []}
        for level, group in self.groups.items():
            found[estimate_of(group).direction].append(level)
        found = {direction: levels for direction, levels in found.items() if levels}
        if 0 in found and (pooled := self._pooled):
            return replace(Claim(pooled, self.width, self.for_a_paper).answer, asides=[self._overall])
        has_all = all(level is None or level in self.groups or not group.n for level, group in self.pair.groups.items())
        is_everywhere = has_all and (len(found) == 1 or self.pair.follows_a_curve)
        if self.pair.association:
            said = self._of_categories(found, is_everywhere)
        elif self.pair.follows_a_curve:
            said = self._of_curves(is_everywhere)
        else:
            said = self._of_numbers(found, is_everywhere)
        opening = conditions(self.pair.sample, self.width, by_group=is_everywhere)
        return replace(said, conditions=opening + said.conditions, asides=[self._overall])

    @property
    def _pooled(self) -> PairAnalysis | None:
        """This is the one relation within the groups, if they do not clearly differ. Each alone may be too small."""
        pair = self.pair
        if pair.observations.within or pair.summary or not (pair.is_plain_line or pair.is_logistic) or pair.spec["fit"]:
            return None
        if not pair.is_numeric or not difference_of_groups(pair)[1] >= 1 - pair.confidence:
            return None
        extras = {"within" if name == "by" else name: one for name, one in pair.observations.extras.items()}
        pooled = replace(pair, observations=replace(pair.observations, extras=extras), picked_from=None)
        return None if math.isnan(pooled.strength.value) else pooled

    def _of_curves(self, is_everywhere: bool) -> Answer:
        fitted = {level: max(group.model.r2, 0) for level, group in self.groups.items() if group.model}
        if not fitted:
            return Answer(self.y, f"has no {self.pair.model_kind.label} in {self.x} that could be fitted")
        where = "" if is_everywhere and len(fitted) == len(self.groups) else f" {self._where(list(fitted))}"
        shares = wording.range_of(list(fitted.values()), wording.percent)
        return Answer(
            f"the {self.pair.model_kind.label} in {self.x}", f"explains {shares} of the variation in {self.y}{where}"
        )

    def _of_categories(self, found: dict[int, list[Any]], is_everywhere: bool) -> Answer:
        where = "" if is_everywhere else f" {self._where(found.get(1) or found[0])}"
        relation = "differs clearly by" if 1 in found else "has no clear relation to"
        return Answer(self.y, f"{relation} {self.x}{where} ({self._range_of(found.get(1) or found[0])})")

    def _of_numbers(self, found: dict[int, list[Any]], is_everywhere: bool) -> Answer:
        pair = self.pair
        verbs = {1: "rises", -1: "falls", 0: "shows no clear relation"}
        has_sizes = all(self._size(levels) for direction, levels in found.items() if direction)
        along = f"for {self.step.words}" if has_sizes else f"as {self.x} rises"
        if pair.contrast:
            first, second = two_levels(pair.sample.uncontrolled[0], pair.contrast.levels, self.width)
            along = f"where {self.x} is {second} rather than {first}"
            verbs = {1: "is higher", -1: "is lower", 0: "shows no clear difference"}

        def told(direction: int, between: str) -> str:
            levels = found[direction]
            evidence = "" if pair.contrast and has_sizes else f" ({self._range_of(levels)})"
            return f"{verbs[direction]}{self._size(levels) if direction and has_sizes else ''} {between}{evidence}"

        if not is_everywhere:
            *parts, last = (told(direction, self._where(levels)) for direction, levels in found.items())
            return Answer(self.outcome, f"{', '.join(parts)}, and {last}" if parts else last, f"{along}, ")
        (direction,) = found
        return Answer(
            self.outcome, told(direction, along if direction else f"{'by' if pair.contrast else 'to'} {self.x}")
        )

    @property
    def _overall(self) -> str:
        pair = self.pair
        overall = pair.strength.value
        assert pair.observations.by is not None
        by = (pair.observations.by.name,)
        is_turned = any(found.code == "simpson" and found.columns == by for found in pair.review.shape_warnings)
        has_shrunk = max(abs(group.strength.value) for group in self.groups.values()) < abs(overall) / 2
        if is_turned or (self.estimate.direction and has_shrunk):
            if pair.contrast:
                first, second = both_heights(pair, pair.contrast)
                return f"The overall {second} against {first} comes from the mix of the groups."
            return f"The overall {pair.leading.symbol} of {fixed(overall, 2)} comes from the gaps between the groups."
        what, pvalue = difference_of_groups(pair)
        if math.isnan(pvalue):
            return f"Over all rows, {self.evidence()}."
        differ = "differ" if pvalue < 1 - pair.confidence else "do not clearly differ"
        return (
            f"Their {what}s {differ} ({wording.p_value(pvalue)}); over all rows, {self.evidence(with_interval=False)}."
        )


def difference_of_groups(pair: PairAnalysis) -> tuple[str, float]:
    """Return what is compared between the groups, and the p of its being the same in all."""
    comparison = GroupComparison(pair)
    if pair.sample.independent_groups is not None:  # these tests count rows
        return "slope", math.nan
    if pair.is_logistic:
        return "odds ratio", comparison.odds_ratio_pvalue
    if not pair.model_kind.is_straight:
        return "curve", comparison.model_pvalue
    if pair.contrast:
        return "gap", comparison.slope_pvalue
    return "slope" if pair.is_plain_line else "least-squares slope", comparison.slope_pvalue
