"""What is said about a fit with several predictors."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.answer import in_full, verdict_of
from corrmagic.views.pages.corr import row_counts, subject_of
from corrmagic.views.pages.regress_answer import answer
from corrmagic.views.pages.regress_plots import drawable_terms, observed_against_fitted, of_term, r2_name
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number, p_value

_MOST_DRAWN = 11

_MOST_NAMED = 8
_MOST_GROUPS = 6
_MOST_LEVELS = 5


def caption(model: RegressAnalysis) -> str:
    other = f"AUC {fixed(model.auc)}" if model.is_logistic else f"adjusted R² {fixed(model.adj_r2)}"
    return f"{r2_name(model)} {fixed(model.fit.r2)}, {other}, n = {model.fit.n:,}"


def verdict(model: RegressAnalysis) -> str:
    return verdict_of(partial(answer, model))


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
    return " ".join([in_full(partial(answer, model)), details]).strip()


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


def _with_long_factors_folded(model: RegressAnalysis, table: TableBlock) -> Iterator[TableBlock]:
    """Yield the table without the levels of each factor that has many, and then those, folded."""
    first_slope = len(table.rows) - model.fit.p  # after the intercept, if that is listed

    def part(rows: Iterable[int], **fields: Any) -> TableBlock:
        chosen = list(rows)
        return TableBlock([replace(one, cells=[one.cells[row] for row in chosen]) for one in table.columns], **fields)

    spans = zip(model.names, (range(first_slope + own.start, first_slope + own.stop) for own in model.design.slices))
    folded = {name: rows for name, rows in spans if len(rows) > _MOST_LEVELS}
    if shown := [row for row in range(len(table.rows)) if not any(row in rows for rows in folded.values())]:
        yield part(shown)
    for name, rows in folded.items():
        yield part(rows, title=f"The {len(rows)} coefficients of {shorten(name, 40)}", folded=True)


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
        columns, f"By {model.observations.by.name}" + (f" ({unlisted} more are not listed)" if unlisted else "")
    )


def _robust_note(model: RegressAnalysis) -> Note:
    """With the textbook's numbers for the slope whose interval differs most."""
    textbook = model.textbook
    with np.errstate(invalid="ignore", divide="ignore"):
        slope = 1 + int(np.argmax(np.nan_to_num(model.coefficients["se"] / textbook["se"])[1:]))
    low, high = textbook["ci_low"][slope], textbook["ci_high"][slope]
    interval = wording.span(*np.exp(np.minimum([low, high], 700))) if model.is_logistic else wording.span(low, high)
    numbers = f"{interval}, {p_value(textbook['pvalue'][slope])}"
    name = shorten(model.coefficient_names[slope], 40)
    return Note(f"These are robust intervals ({model.robust_method}). The textbook gives {name} {numbers}.")


def _numbers(model: RegressAnalysis) -> Iterator[Block]:
    aside = f"AUC {fixed(model.auc)}" if model.is_logistic else f"adjusted R² {fixed(model.adj_r2)}"
    yield Headline("All groups together: " * bool(model.groups) + aside, f"{r2_name(model)} {fixed(model.fit.r2)}")
    yield from _with_long_factors_folded(model, _odds_ratios(model) if model.is_logistic else _coefficients(model))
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
