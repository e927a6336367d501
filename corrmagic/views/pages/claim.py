"""What a pair shows, as an `Answer`. The verdict and the sentence for a paper make this same claim."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.analysis.pair.series import telling_lag
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, CoefficientKind
from corrmagic.views.pages import curves, level_claims
from corrmagic.views.pages.answer import Answer, Estimate
from corrmagic.views.pages.effects import Effect, Step, heights_of, roughly
from corrmagic.views.pages.verdicts import conditions, outcome_in_words, spoken, strength_of
from corrmagic.wording import fixed

_MOSTLY = 0.8  # of η or V: so large a ρ shows that the relation is mostly a trend
_AT_MOST_WEAK = 0.3
_STRICTER = 5  # a second coefficient is a second try


@dataclass(frozen=True, eq=False)
class Claim:
    """What the pair's own numbers say, before any warning."""

    pair: PairAnalysis
    width: int  # of a name
    for_a_paper: bool = False

    @property
    def x(self) -> str:
        return spoken(self.pair.sample.transformed[0], self.width)

    @property
    def y(self) -> str:
        return spoken(self.pair.sample.transformed[1], self.width)

    @property
    def outcome(self) -> str:
        return outcome_in_words(self.pair.sample.transformed[1], self.width)

    @property
    def estimate(self) -> Estimate:
        return estimate_of(self.pair)

    @property
    def step(self) -> Step:
        return Step.of(self.pair.sample.uncontrolled[0], self.width)

    def says(self, subject: str, predicate: str, rest: str = "") -> Answer:
        """Return these words as an answer under the pair's conditions."""
        return Answer(subject, predicate, conditions(self.pair.sample, self.width), self.estimate, rest)

    def evidence(self, *, with_interval: bool = True) -> str:
        """Return the coefficient, for parentheses. A paper gets its interval and p in any case."""
        pair = self.pair
        estimate = self.estimate
        stated = str(estimate) if with_interval else f"{estimate.symbol} = {fixed(estimate.value, 2)}"
        if self.for_a_paper:
            stated = f"n = {pair.n:,}, {for_a_paper(pair, pair.leading, pair.strength)}"
        if pair.sample.logged:
            stated += ", on the log scale"
        if estimate.picked_from and not math.isnan(estimate.adjusted_pvalue):
            stated += f"; adjusted for {estimate.picked_from:,} pairs, {wording.p_value(estimate.adjusted_pvalue)}"
        return stated

    @property
    def answer(self) -> Answer:
        pair = self.pair
        if math.isnan(pair.strength.value):
            return self._undefined
        has_clear_means = pair.categories and pair.categories.has_means and self.estimate.direction  # which say more
        if is_a_trend(pair) and not has_clear_means:
            return self.by_ranks
        if pair.follows_a_curve and not pair.contrast:
            return self.says(self.outcome, curves.course(pair, self.x))
        if pair.contrast:
            said = self.says(*level_claims.two_groups(pair, pair.contrast, self.width))
            return replace(said, accounts_for=("separation",))  # two shares need no odds ratio
        if self._only_the_ranks_show_it:
            said = replace(self.by_ranks, rest=f"A straight line does not show that clearly ({self.evidence()}).")
            return said if pair.review.reading else replace(said, accounts_for=("skewed",))
        if not self.estimate.direction:
            return replace(self._unclear, asides=list(self._doubt))
        if pair.association:
            subject, predicate = level_claims.several_levels(pair, self.width, seems=self.estimate.may_be_chance)
            return self.says(subject, f"{predicate} ({self.evidence()})")
        return self._chances if pair.is_logistic and pair.model else replace(self._line, asides=self._about_codes)

    @property
    def _only_the_ranks_show_it(self) -> bool:
        pair = self.pair
        if self.estimate.direction or pair.association or pair.picked_from:
            return False
        return pair.coefficient("spearman").pvalue < (1 - pair.confidence) / _STRICTER

    @property
    def _about_codes(self) -> list[str]:
        """This doubts the line where x may be the codes of a category: a few whole numbers whose means zigzag."""
        means = traces.means_at_few_values(self.pair)
        if len(means) < 3 or (np.diff(means) * self.estimate.direction >= 0).all():
            return []
        written = wording.listing(heights_of(self.pair.sample.y, means.tolist(), float(np.ptp(means))))
        return [f"But its means are not in order ({written}): if {self.x} holds codes, write C({self.x})."]

    @property
    def _undefined(self) -> Answer:
        flat = [spoken(column, self.width) for column in self.pair.sample.uncontrolled if column.is_constant]
        why = f"{flat[0]} does not vary" if flat else "too few rows have both values"
        if self.pair.n > 2 and not flat:
            why = "no variation is left"
        return self.says(self.y, f"cannot be related to {self.x}, as {why}")

    @property
    def by_ranks(self) -> Answer:
        """This is the answer by Spearman's ρ."""
        rho = estimate_of(self.pair, COEFFICIENTS["spearman"])
        if not rho.direction:
            return self.says("the ranks", f"show no clear relation between {self.y} and {self.x} ({rho})")
        verb = "rise" if rho.direction > 0 else "fall"
        return self.says(self.y, f"tends to {verb} as {self.x} rises, a {strength_of(rho.value)} relation ({rho})")

    def effect(self, step: Step) -> Effect:
        """Return what the straight line does over this step of x."""
        pair = self.pair
        y = pair.sample.uncontrolled[1]
        if pair.model and pair.model.is_straight and not pair.is_plain_line:
            return Effect(y, float(pair.model.estimates[0][1]) * step.size)
        low, high = pair.fit.slope_ci
        return Effect(y, pair.fit.slope * step.size, (low * step.size, high * step.size), pair.confidence)

    @property
    def _line(self) -> Answer:
        pair = self.pair
        estimate = self.estimate
        effect = self.effect(self.step)
        closeness = "an exact line" if abs(pair.source.moments.r) == 1 else f"a {strength_of(estimate.value)} relation"
        if not effect.change * estimate.direction > 0 or math.isinf(effect.change):
            verb = "rises" if estimate.direction > 0 else "falls"
            return self.says(self.outcome, f"{verb} as {self.x} rises, {closeness} ({self.evidence()})")
        along = " along the robust line" if pair.model_kind.is_a_median else ""
        size = f"{effect.course(seems=estimate.may_be_chance)} for {self.step.words}{along}{effect.interval}"
        return self.says(self.outcome, f"{size}, {closeness} ({self.evidence(with_interval=not effect.interval)})")

    @property
    def _chances(self) -> Answer:
        """This gives the chance of a yes at a low and at a high x."""
        pair = self.pair
        x, y = pair.sample.uncontrolled
        at, chances = traces.chances_at_the_ends(pair)
        shares = list(map(wording.percent, chances))
        if abs(chances[1] - chances[0]) < 0.1:
            shares = wording.percents(list(chances), abs(chances[1] - chances[0]))
        low, high = (f"{share} at {roughly(x, value)}" for share, value in zip(shares, at))
        verb = "rise" if self.estimate.direction > 0 else "fall"
        course = f"{f'seems to {verb}' if self.estimate.may_be_chance else f'{verb}s'} with {self.x}"
        odds = pair.coefficient(ODDS_RATIO)
        step = self.step
        if not 0 < odds.ci[0] < odds.ci[1] < math.inf or self.for_a_paper:
            return self.says(self.outcome, f"{course}, from {low} to {high} ({self.evidence()})")
        change, *ends = (math.log(ratio) * step.size for ratio in (odds.value, *odds.ci))
        effect = Effect(y, change, (ends[0], ends[1]), pair.confidence, is_in_log_odds=True)
        aside = f"Its odds are multiplied by {effect.size} for {step.words}{effect.interval}."
        return replace(self.says(self.outcome, f"{course}, from {low} to {high}"), asides=[aside])

    @property
    def _unclear(self) -> Answer:
        along = " along a straight line" if self._has_a_pattern and not self._drifts else ""
        return self.says("there", f"is no clear relation{along} between {self.y} and {self.x} ({self.evidence()})")

    @property
    def _has_a_pattern(self) -> bool:
        """This holds for a bend or a shape, and for waves along an x by which the rows are in order."""
        codes = {found.code for found in self.pair.review.shape_findings}
        has_waves = "serial" in codes and bool((np.diff(self.pair.sample.x.values) >= 0).all())
        return has_waves or bool(codes & {"curved", "structure"})

    @property
    def _drifts(self) -> bool:
        """This holds where a series' rows count for so few that nothing can be clear."""
        pair = self.pair
        if not (pair.sample.is_series and pair.inference.is_robust and pair.is_numeric):
            return False
        return pair.inference.sensitivity.independent_share * pair.n < min(10, pair.n / 4)

    @property
    def _doubt(self) -> Iterator[str]:
        """These say what an unclear result leaves open."""
        pair = self.pair
        low, high = pair.strength.ci
        largest = max(-low, high)
        if self._drifts:
            way_out = "" if pair.spec["changes"] else ": compare their changes"
            yield f"Both series drift, so their rows count for too few independent ones to tell{way_out}."
        elif self._has_a_pattern:
            yield f"But {self.y} is not random: it moves in waves or bends, which no line describes."
        elif not low < high:
            yield f"With only {pair.n} rows, nothing can be ruled out."
        elif largest < _AT_MOST_WEAK:
            between = " between changes of one step" if pair.spec["changes"] else ""
            yield f"Any relation{between} is at most {strength_of(largest)}."
        elif pair.association:
            yield f"A {strength_of(largest)} relation cannot be ruled out."
        else:
            is_open = strength_of(low) == strength_of(high) and low < 0 < high
            which = "rise or fall" if is_open else "rise" if high > -low else "fall"
            yield f"A {strength_of(largest)} {which} cannot be ruled out."

    @property
    def at_another_lag(self) -> str:
        """This names a lag with a strong relation, where the pair's own has none."""
        lagged = None if self.estimate.direction or self._drifts else telling_lag(self.pair)
        if lagged is None:
            return ""
        other = Claim(lagged, self.width)
        return f"But it goes {'with' if other.estimate.direction > 0 else 'against'} {other.x} ({other.evidence()})."


def is_a_trend(pair: PairAnalysis) -> bool:
    """Return whether ordered levels mostly rise or fall together. η and V are blind to an order."""
    if not pair.association:
        return False
    rho = estimate_of(pair, COEFFICIENTS["spearman"])
    return bool(rho.direction) and abs(rho.value) > _MOSTLY * pair.beyond_chance


def symbol_of(pair: PairAnalysis, kind: CoefficientKind) -> str:
    """Return the coefficient's symbol, which says so if something is held fixed."""
    return f"partial {kind.symbol}" if pair.observations.controls else kind.symbol


def estimate_of(pair: PairAnalysis, kind: CoefficientKind | None = None) -> Estimate:
    """Return the pair's leading coefficient, or another one, with its doubt."""
    found = pair.coefficient((kind or pair.leading).name)
    estimate = Estimate(symbol_of(pair, kind or pair.leading), found.value, found.ci, pair.confidence, found.pvalue)
    if kind or not pair.picked_from:
        return estimate
    return replace(estimate, picked_from=pair.picked_from.size, adjusted_pvalue=pair.adjusted_pvalue)


def interval_name(pair: PairAnalysis) -> str:
    return f"{'robust ' if pair.inference.is_robust else ''}{wording.level(pair.confidence)} CI"


def for_a_paper(pair: PairAnalysis, kind: CoefficientKind, found: Coefficient) -> str:
    parts = [f"{kind.title or kind.name.title()} {symbol_of(pair, kind)} = {fixed(found.value, 2)}"]
    if not math.isnan(found.ci[0]):
        parts.append(f"{interval_name(pair)} {wording.interval(*found.ci)}")
    return ", ".join(parts if math.isnan(found.pvalue) else [*parts, wording.p_value(found.pvalue)])
