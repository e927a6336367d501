"""What is said about a fit with several predictors."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.corr import row_counts, subject_of
from corrmagic.views.pages.regress_plots import drawable_terms, observed_against_fitted, of_term, r2_name
from corrmagic.views.pages.verdicts import (
    WHOLE_NAMES,
    amount_of,
    conditions,
    factor_on_the_odds,
    round_step,
    sentence,
    short_enough,
    spoken,
)
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number, p_value

_MOST_DRAWN = 11

_MOST_NAMED = 8
_OVERTURNED = {
    "influential": "a few rows decide the coefficients",
    "separation": "some predictors separate the classes, and so have no odds ratio",
    "curved": "the fit misses a bend",
    "collinear": "some predictors carry nearly the same information, so single coefficients are unstable",
    "serial": "neighbouring rows are alike, so the intervals are too confident",
    "missing-code": "a code for missing values seems to count as a number",
    "small-n": "with so few rows, that flatters the fit",
}
_MOST_GROUPS = 6


def caption(model: RegressAnalysis) -> str:
    other = f"AUC {fixed(model.auc)}" if model.is_logistic else f"adjusted R² {fixed(model.adj_r2)}"
    return f"{r2_name(model)} {fixed(model.fit.r2)}, {other}, n = {model.fit.n:,}"


def verdict(model: RegressAnalysis) -> str:
    return short_enough(partial(_claim, model))


def paper_sentence(model: RegressAnalysis) -> str:
    shown = model.coefficients
    interval = f"{'robust ' if model.is_robust else ''}{wording.level(model.confidence)} CI"
    what, values, lows, highs = "coefficients", *(shown[name][1:] for name in ("coef", "ci_low", "ci_high"))
    if model.is_logistic:
        what, values, lows, highs = "odds ratios", *model.odds_ratios.values()
    stated = [
        f"{name} {number(b, 3)} ({interval} {wording.span(low, high)}, {p_value(p)})"
        for name, b, low, high, p in zip(model.coefficient_names[1:], values, lows, highs, shown["pvalue"][1:])
        if not math.isnan(p)
    ]
    details = f"The {what} (n = {model.n:,}) are: {'; '.join(stated)}." if stated else ""
    return " ".join([*_claim(model, WHOLE_NAMES)[:2], details]).strip()


def _claim(model: RegressAnalysis, width: int) -> list[str]:
    y = spoken(model.y, width)
    opening = conditions(model.sample, width)
    if math.isnan(model.fit.r2) or model.fit.df == 0:
        why = "it does not vary" if model.fit.df else "there are no more rows than coefficients"
        return [sentence(opening, f"{y} cannot be explained, as {why}")]
    names = [spoken(column, width) for column in model.design.predictors]
    subject = wording.listing(names, width=width + 20) if len(names) <= 3 else f"the {len(names)} predictors"
    share = f"explain{'s' if len(names) == 1 else ''} {wording.percent(model.fit.r2)} of the variation in {y}"
    share += f" ({r2_name(model)})" if model.is_logistic else ""
    pvalues = np.nan_to_num(model.tests["pvalue"], nan=1)
    clear = [
        term for term in sorted(drawable_terms(model), key=pvalues.__getitem__) if pvalues[term] < 1 - model.confidence
    ]
    if not clear:  # where no interaction is clear, its members may be
        clear = [term for term in np.argsort(pvalues).tolist() if pvalues[term] < 1 - model.confidence]
    effect = _effect_in_words(model, clear[0], width) if clear else "no term clearly matters"
    effect = "some terms cannot be estimated" if model.separating.any() and not clear else effect
    warned = [one for one in model.findings if one.level == "warning" and one.code in _OVERTURNED]
    seconds = [f"But {_OVERTURNED[one.code]}." for one in warned[:1]]
    if shares := sorted(group.fit.r2 for group in model.fitted_groups.values() if not math.isnan(group.fit.r2)):
        ends = " to ".join(dict.fromkeys(map(wording.percent, (shares[0], shares[-1]))))
        seconds.append(f"Fitted within each group, the model explains {ends}.")
    unclear = [shorten(model.names[term], width) for term in drawable_terms(model) if term not in clear]
    if clear and unclear:
        seconds.append(f"Nothing clear is added by {wording.listing(unclear, 3, 'or', width)}.")
    return [sentence(opening, f"{subject} {share}, and {effect}", starts_with_a_name=len(names) <= 3), *seconds]


def _effect_in_words(model: RegressAnalysis, index: int, width: int) -> str:
    design = model.design
    term = sorted(model.terms[index], key=design.is_factor)
    first, *others = (spoken(design.predictors[member], width) for member in term)
    test = p_value(model.tests["pvalue"][index])
    y = spoken(model.y, width)
    if others:
        return f"how {y} goes with {first} depends on {wording.listing(others, width=width + 20)} ({test})"
    if design.is_factor(term[0]) or design.containing(model.terms[index]):
        return f"{y} differs most clearly by {first} ({test})"
    step, words = round_step(design.predictors[term[0]])
    slope = design.slices[index].start + 1
    change, *ends = (model.coefficients[name][slope] * step for name in ("coef", "ci_low", "ci_high"))
    held = ", with the rest held fixed" if len(design.predictors) > 1 else ""
    if model.is_logistic:
        odds = f"the odds that it is {shorten(model.y.level_names[1], width)}"
        course = f"{odds} are multiplied by {factor_on_the_odds(change)}"
        doubt = " to ".join(map(factor_on_the_odds, ends))
    else:
        course = f"{y} {'rises' if change > 0 else 'falls'} by {amount_of(model.y, change)}"
        doubt = " to ".join(amount_of(model.y, end) for end in sorted(ends, key=abs))
    return f"{course} for {words.format(first)}{held} ({wording.level(model.confidence)} interval {doubt})"


def _coefficients(model: RegressAnalysis) -> TableBlock:
    shown = model.coefficients
    intervals = [
        "–" if np.isnan(low) else wording.span(low, high) for low, high in zip(shown["ci_low"], shown["ci_high"])
    ]
    columns = [
        TableColumn("", shorten_apart(model.coefficient_names, 40), "text"),
        TableColumn("", [wording.in_a_cell(number(coef)) for coef in shown["coef"]], "bold"),
        TableColumn(f"{wording.level(model.confidence)} interval", intervals),
        TableColumn("", [p_value(pvalue) for pvalue in shown["pvalue"]]),
        TableColumn("partial r", ["", *(fixed(r, 2) for r in shown["partial"][1:])]),
    ]
    return TableBlock(columns)


def _odds_ratios(model: RegressAnalysis) -> TableBlock:
    values, lows, highs = model.odds_ratios.values()
    shown = model.coefficients
    columns = [
        TableColumn("", shorten_apart(model.coefficient_names[1:], 40), "text"),
        TableColumn("odds ratio", [wording.in_a_cell(number(value)) for value in values], "bold"),
        TableColumn(f"{wording.level(model.confidence)} interval", list(map(wording.span, lows, highs))),
        TableColumn("", list(map(p_value, shown["pvalue"][1:]))),
        TableColumn("log odds", [wording.in_a_cell(number(value, 3)) for value in shown["coef"][1:]]),
    ]
    return TableBlock(columns)


def _factors(model: RegressAnalysis) -> Iterator[TableBlock]:
    design = model.design
    indexes = [index for index, term in enumerate(model.terms) if any(map(design.is_factor, term))]
    df, f, pvalue = ([model.tests[name][index] for index in indexes] for name in ("df", "f", "pvalue"))
    bases = [design.levels(term[0])[0] if len(term) == 1 else "" for term in map(model.terms.__getitem__, indexes)]
    tests = [
        f"F({count}, {model.test_df:,}) = {number(value, 3)}"
        if math.isfinite(model.test_df)
        else f"χ²({count}) = {number(value * count, 3)}"
        for count, value in zip(df, f)
    ]
    columns = [
        TableColumn("Factor", shorten_apart((model.names[index] for index in indexes), 24), "text"),
        TableColumn("against", shorten_apart(bases, 20), "text"),
        TableColumn("", list(map(wording.in_a_cell, tests))),
        TableColumn("", list(map(p_value, pvalue))),
    ]
    if indexes:
        yield TableBlock(columns)


def _by_group(model: RegressAnalysis) -> Iterator[TableBlock]:
    groups = dict(islice(model.fitted_groups.items(), _MOST_GROUPS))
    if not (model.observations.by and groups):
        return
    columns = [TableColumn("", [*shorten_apart(model.coefficient_names, 40), "R²", "n"], "text")]
    for name, group in zip(shorten_apart(groups, 14), groups.values()):
        own = dict(zip(group.coefficient_names, group.coefficients["coef"]))
        cells = [wording.in_a_cell(number(own.get(term, math.nan), 3)) for term in model.coefficient_names]
        columns.append(TableColumn(name, [*cells, wording.in_a_cell(fixed(group.fit.r2, 2)), f"{group.n:,}"]))
    unlisted = len(model.groups) - len(groups)
    yield TableBlock(
        columns, f"By {model.observations.by.name}" + (f" ({unlisted} more in .groups)" if unlisted else "")
    )


def _robust_note(model: RegressAnalysis) -> Note:
    """With the textbook's numbers for the slope whose interval differs most."""
    textbook = model.textbook
    with np.errstate(invalid="ignore", divide="ignore"):
        slope = 1 + int(np.argmax(np.nan_to_num(model.coefficients["se"] / textbook["se"])[1:]))
    why = "asked" if model.spec["intervals"] == "robust" else "the textbook's promise too much for these rows"
    low, high = textbook["ci_low"][slope], textbook["ci_high"][slope]
    interval = wording.span(*np.exp(np.minimum([low, high], 700))) if model.is_logistic else wording.span(low, high)
    numbers = f"{interval}, {p_value(textbook['pvalue'][slope])}"
    name = shorten(model.coefficient_names[slope], 40)
    return Note(f"These are robust intervals ({model.robust_method}), as {why}. The textbook gives {name} {numbers}.")


def _numbers(model: RegressAnalysis) -> Iterator[Block]:
    aside = f"AUC {fixed(model.auc)}" if model.is_logistic else f"adjusted R² {fixed(model.adj_r2)}"
    yield Headline(aside, f"{r2_name(model)} {fixed(model.fit.r2)}")
    yield _odds_ratios(model) if model.is_logistic else _coefficients(model)
    if model.is_robust:
        yield _robust_note(model)
    yield from _factors(model)
    yield from _by_group(model)
    if not model.is_logistic:
        total, regression, residual = map(number, model.fit.sums_of_squares)
        yield Note(f"Sums of squares: total {total} = regression {regression} + residual {residual}.")


def _title(model: RegressAnalysis) -> str:
    titles = [":".join(model.design.predictors[index].title for index in term) for term in model.terms]
    terms = shorten_apart(titles, 40)
    if len(terms) > _MOST_NAMED:
        terms[_MOST_NAMED - 1 :] = [f"{len(terms) - _MOST_NAMED + 1} more"]
    formula = f"{model.y.title} ~ {' + '.join(terms)}"
    return " · ".join([subject_of(model, formula), *["logistic"] * model.is_logistic, row_counts(model)])


def report(model: RegressAnalysis, chosen: int | None = None) -> Report:
    """`chosen` is the term whose plot comes first, in place of that of the whole fit."""
    drawable = drawable_terms(model)
    drawn = [term for term in drawable[:_MOST_DRAWN] if term != chosen][: _MOST_DRAWN - (chosen is not None)]
    more = []
    if len(drawable) > _MOST_DRAWN:
        more.append(Note(f"The picture shows {_MOST_DRAWN} of the predictors; the dashboard has all."))
    plots = [observed_against_fitted(model), *(of_term(model, term) for term in drawn)]
    if chosen is not None:
        plots.insert(0, of_term(model, chosen))
    return Report(
        _title(model), verdict(model), model.findings, plots, list(_numbers(model)), caption(model), more=more
    )
