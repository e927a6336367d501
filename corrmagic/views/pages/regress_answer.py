"""What a regression says. It answers for the first predictor, which is the one that the user asks about."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.design import Term
from corrmagic.names import shorten
from corrmagic.views.pages.answer import Answer
from corrmagic.views.pages.effects import Effect, Step, event_of, heights_of, roughly, two_levels
from corrmagic.views.pages.regress_plots import r2_name
from corrmagic.views.pages.verdicts import conditions, levels_in_words, outcome_in_words, spoken
from corrmagic.wording import p_value


def answer(model: RegressAnalysis, width: int) -> Answer:
    """Return the effect of the first predictor, with the model's share of the variation as an aside."""
    y = spoken(model.y, width)
    if math.isnan(model.fit.r2) or model.fit.df == 0:
        why = "it does not vary" if model.fit.df else "there are no more rows than coefficients"
        return Answer(y, f"cannot be explained, as {why}", conditions(model.sample, width))
    index = _leading_term(model)
    term = model.terms[index]
    if len(term) == 1 and (interactions := model.design.containing(term)):
        return _without_interactions(model, interactions, width)
    powers = model.design.powers_of(0) if len(term) == 1 else []
    others = sorted(set(chain(*model.terms)) - {*term, *powers})
    held = [model.design.predictors[member].name for member in others]
    has_one_effect = model.design.slices[0] == slice(0, 1) and term == (0,) and not powers
    if has_one_effect and (by_group := _in_each_group(model, held, width)):
        return by_group
    if powers:
        said = _along_a_curve(model, powers, width)
    elif len(term) > 1:
        said = _of_an_interaction(model, index, width)
    else:
        said = _of_a_predictor(model, index, width)
    opening = "over all rows, " * bool(model.groups) + conditions(model.sample, width, also_held=held)
    # Predictors that overlap do not matter to one that stands apart from them.
    stands_apart = any(one.code == "collinear" and model.names[index] not in one.columns for one in model.findings)
    is_too_sure = any(one.code == "repeated" for one in model.findings)  # which matters more than a bend
    asides = [] if said.rest else list(_asides(model, (*term, *powers), width))
    accounts_for = [*said.accounts_for, *["collinear"] * stands_apart, *["curved"] * is_too_sure]
    said = replace(said, conditions=opening, asides=asides, findings=model.findings, accounts_for=accounts_for)
    return replace(said, instead=partial(_without_far_rows, model, said, width)) if has_one_effect else said


def _step_of(x: Column, width: int) -> Step:
    """Return the step of a predictor that its one coefficient is told for, in words that follow an effect."""
    values = np.unique(x.values) if x.is_category or x.is_yes_or_no else np.empty(0)
    if len(values) == 2:
        before, after = two_levels(x, (values[0], values[1]), width)
        return Step(1, f"as {spoken(x, width)} goes from {before} to {after}")
    step = Step.of(x, width)
    return Step(step.size, f"for {step.words}")


def _first_effect(model: RegressAnalysis, step: Step) -> str:
    """Return "+1.4" or "a factor of 2.5", for the first coefficient."""
    return Effect(model.y, model.coefficients["coef"][1] * step.size, is_in_log_odds=model.is_logistic).signed


def _changes(model: RegressAnalysis) -> str:
    return "the odds change" if model.is_logistic else "it changes"


def _odds_of(model: RegressAnalysis, width: int) -> str:
    return f"the odds that {spoken(model.y, width)} is {event_of(model.y, width)}"


def _in_each_group(model: RegressAnalysis, held: list[str], width: int) -> Answer | None:
    """Return the first predictor's lowest and highest effect among the groups, and the pooled one as an aside."""
    effects = {name: group.coefficients["coef"][1] for name, group in model.fitted_groups.items()}
    if len(effects) < 2 or np.isnan([*effects.values(), model.coefficients["coef"][1]]).any():
        return None
    step = _step_of(model.design.predictors[0], width)
    ends = [pick(effects, key=effects.__getitem__) for pick in (min, max)]
    low, high = (
        f"{_first_effect(model.fitted_groups[name], step)} ({short})"
        for name, short in zip(
            ends, levels_in_words(shorten(model.observations.names_of("by")["by"], width), ends, width)
        )
    )
    fitted = "fitted " if len(effects) < len(model.groups) else ""
    clear = sum(_is_clear(group, 0) for group in model.fitted_groups.values())
    subject, verb = (
        (_odds_of(model, width), "change") if model.is_logistic else (outcome_in_words(model.y, width), "changes")
    )
    how_many = f"{clear or 'none'} of {len(effects)} {fitted}groups"
    return Answer(
        subject,
        f"{verb} by between {low} and {high} {step.words}, clearly in {how_many}",
        conditions(model.sample, width, by_group=True, also_held=held),
        asides=[f"Over all rows, {_changes(model)} by {_first_effect(model, step)}."],
        findings=_but_for_shapes(model, "influential", "missing-code"),
    )


def _but_for_shapes(model: RegressAnalysis, *kept: str) -> list[Finding]:
    """Return the findings, but none on the shape of the residuals, where groups or far rows would explain that."""
    return [one for one in model.findings if one not in model.shape_findings or one.code in kept]


def _along_a_curve(model: RegressAnalysis, powers: list[int], width: int) -> Answer:
    """Return the fit at a low, a middle and a high value of a predictor that stands with its powers."""
    predictors = model.design.predictors
    x = predictors[0]
    rows = np.argsort(x.values)[(np.array([0.05, 0.5, 0.95]) * len(x)).astype(int)]
    at = {member: predictors[member].values[rows] for member in (0, *powers)}
    fitted = (model.chances if model.is_logistic else model.effect)(at)[0]
    heights = heights_of(model.y, fitted.tolist(), float(np.ptp(fitted)))
    low, middle, high = (roughly(x, value) for value in at[0])
    course = f"{heights[0]} where {spoken(x, width)} is {low}, {heights[1]} at {middle} and {heights[2]} at {high}"
    bends = [index for index, term in enumerate(model.terms) if set(term) <= set(powers)]
    shape = "bends" if any(_is_clear(model, index) for index in bends) else "shows no clear bend"
    test = f" ({p_value(model.tests['pvalue'][bends[0]])})" if len(bends) == 1 else ""
    return Answer(outcome_in_words(model.y, width), f"{shape}{test}: it is about {course}")


def _without_far_rows(model: RegressAnalysis, said: Answer, width: int, warning: Finding) -> Answer | None:
    """Return the answer with and without the far rows. It leads without them if they move its effect."""
    rest = model.without_far_rows if warning.code == "influential" else None
    if rest is None:
        return None
    rows = wording.count(len(warning.rows), "far row", spell=True)
    step = _step_of(model.design.predictors[0], width)
    if abs(model.coefficients["coef"][1] - rest.coefficients["coef"][1]) < rest.coefficients["se"][1]:
        aside = f"Without {rows}, {_changes(model)} by {_first_effect(rest, step)}."
        return replace(said, findings=_but_for_shapes(model), asides=[aside])
    aside = f"With all rows, {_changes(model)} by {_first_effect(model, step)}."
    return replace(_of_a_predictor(rest, 0, width), conditions=f"without {rows}, {said.conditions}", asides=[aside])


def _without_interactions(model: RegressAnalysis, interactions: list[int], width: int) -> Answer:
    """Return the first predictor's one effect, where it does not clearly depend on the others."""
    plain = replace(model, terms=tuple(term for index, term in enumerate(model.terms) if index not in interactions))
    members = dict.fromkeys(member for index in interactions for member in model.terms[index] if member)
    others = wording.listing((spoken(model.design.predictors[member], width) for member in members), width=width)
    pvalue = float(np.fmin.reduce([model.tests["pvalue"][index] for index in interactions]))
    why = "cannot be tested" if math.isnan(pvalue) else f"is not clear ({p_value(pvalue)})"
    aside = f"That leaves out its interaction with {others}, which {why}."
    return replace(answer(plain, width), rest=aside, asides=(), findings=model.findings, instead=None)


def _is_clear(model: RegressAnalysis, index: int) -> bool:
    return model.tests["pvalue"][index] < 1 - model.confidence


def _leading_term(model: RegressAnalysis) -> int:
    """Return the index of the first predictor's widest clear interaction, or else of its plainest term."""
    own = [index for index, term in enumerate(model.terms) if 0 in term]
    return next((index for index in reversed(own) if _is_clear(model, index)), own[0])


def _of_an_interaction(model: RegressAnalysis, index: int, width: int) -> Answer:
    first, *others = (spoken(model.design.predictors[member], width) for member in sorted(model.terms[index]))
    depends = "depends" if _is_clear(model, index) else "does not clearly depend"
    on = f"{wording.listing(others, width=width + 20)} ({p_value(model.tests['pvalue'][index])})"
    is_told = len(others) == 1 and _is_clear(model, index)
    rest = _at_either_end(model, *sorted(model.terms[index]), width=width) if is_told else ""
    return Answer(f"the relation of {spoken(model.y, width)} to {first}", f"{depends} on {on}", rest=rest)


def _at_either_end(model: RegressAnalysis, first: int, other: int, *, width: int) -> str:
    """Return the first predictor's lowest and highest effect, over the values of the one that it interacts with."""
    x, z = model.design.predictors[first], model.design.predictors[other]
    step = _step_of(x, width)
    if x.is_category or x.is_yes_or_no:
        start, end, *more = np.unique(x.values)
        if more:
            return ""
    else:
        start = float(np.median(x.values))
        end = start + step.size
    at = np.unique(z.values if z.is_category else np.quantile(z.values, [0.1, 0.9], method="nearest"))
    at_start, at_end = (model.effect({first: np.full(len(at), value), other: at})[0] for value in (start, end))
    changes = at_end - at_start
    if len(at) < 2 or not np.isfinite(changes).all():
        return ""
    ends = sorted((changes.argmin(), changes.argmax()))
    sizes = (Effect(model.y, changes[end], is_in_log_odds=model.is_logistic).signed for end in ends)
    (low, at_low), (high, at_high) = ((size, shorten(z.spell(at[end], 3), width)) for size, end in zip(sizes, ends))
    what = f"{wording.sentence_case(step.words)}, {_changes(model)}"
    return f"{what} by {low} where {spoken(z, width)} is {at_low}, and by {high} where it is {at_high}."


def _of_a_predictor(model: RegressAnalysis, index: int, width: int) -> Answer:
    design = model.design
    (member,) = model.terms[index]
    x = design.predictors[member]
    name = spoken(x, width)
    outcome = outcome_in_words(model.y, width)
    own = design.slices[index]
    test = p_value(model.tests["pvalue"][index])
    is_clear = _is_clear(model, index)
    if model.separating[own].all():
        parts = f"parts the classes of {spoken(model.y, width)} completely, so it has no odds ratio"
        return Answer(name, parts, accounts_for=["separation"])
    if model.separating[own].any():
        alone = wording.listing(np.array(design.coefficient_names((member,)))[model.separating[own]], 3, width=width)
        why = f"cannot be compared across all levels of {name}, as there is only one class at {alone}"
        return Answer(outcome, why, accounts_for=["separation"])
    if own.stop - own.start > 1:
        if not is_clear:
            return Answer(outcome, f"does not clearly differ by {name} ({test})")
        return Answer(outcome, f"differs by {name}{_range_of_levels(model, member, width)} ({test})")
    values = np.unique(x.values) if x.is_category or x.is_yes_or_no else np.empty(0)
    step = Step.of(x, width) if len(values) != 2 else None
    size = step.size if step else 1
    change, low, high = (model.coefficients[part][own.start + 1] * size for part in ("coef", "ci_low", "ci_high"))
    effect = Effect(model.y, change, (low, high), model.confidence, model.is_logistic)
    verb = "is"
    if model.is_logistic:
        outcome, verb = _odds_of(model, width), "are"
    if step is None:
        first, second = two_levels(x, (values[0], values[1]), width)
        between = f"where {name} is {second} {'as' if is_clear and effect.is_a_factor else 'than'} where it is {first}"
        if not is_clear:
            gap = f"{'ratio' if effect.is_a_factor else 'difference'} of {effect.size}{effect.interval}"
            return Answer(outcome, f"{verb} not clearly higher or lower {between}: a {gap}")
        return Answer(outcome, f"{verb} {effect.comparison} {between}{effect.interval}")
    if not is_clear:
        change_of = f"{'a factor' if effect.is_a_factor else 'a change'} of {effect.size}"
        has = "have" if model.is_logistic else "has"
        return Answer(outcome, f"{has} no clear relation to {name}: {change_of} for {step.words}{effect.interval}")
    course = f"are multiplied by {effect.size}" if model.is_logistic else effect.course()
    return Answer(outcome, f"{course} for {step.words}{effect.interval}")


def _range_of_levels(model: RegressAnalysis, member: int, width: int) -> str:
    """Return a factor's lowest and highest fitted level, with the other predictors at their means."""
    x = model.design.predictors[member]
    if not (x.is_category or x.is_yes_or_no) or model.observations.within:
        return ""
    codes = np.unique(x.values)
    fitted = (model.chances if model.is_logistic else model.effect)({member: codes})[0]
    ends = [int(fitted.argmin()), int(fitted.argmax())]
    low, high = heights_of(model.y, fitted[ends].tolist(), float(np.ptp(fitted)))
    lowest, highest = (event_of(x, width, int(codes[end])) for end in ends)
    return f", from {low} for {lowest} to {high} for {highest}"


def _asides(model: RegressAnalysis, told: Term, width: int) -> Iterator[str]:
    if shares := [group.fit.r2 for group in model.fitted_groups.values() if not math.isnan(group.fit.r2)]:
        yield f"Fitted within each group, the model explains {wording.range_of(shares, wording.percent)}."
    measure = f" ({r2_name(model)})" if model.is_logistic else ""
    said = f"The model explains {wording.percent(model.fit.r2)} of the variation{measure}"
    clear = [
        name
        for index, name in enumerate(model.names)
        if _is_clear(model, index) and not set(model.terms[index]) <= set(told)
    ]
    if clear:
        said += f", and {wording.listing(clear, 3, width=width)} clearly {'matters' if len(clear) == 1 else 'matter'}"
    yield f"{said}."
