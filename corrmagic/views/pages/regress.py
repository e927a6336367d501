"""What is said about a fit with several predictors."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.regress import RegressAnalysis
from corrmagic.core.arrays import Floats
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, quantity_axis, span_of
from corrmagic.views.cloud import Cloud, cloud, segments
from corrmagic.views.pages.corr import row_counts
from corrmagic.views.plot import Axis, Line, Plot, Points
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number

_MOST_DRAWN = 11
_MOST_NAMED = 8
_GOLDEN = 0.6180339887
_STRIP_WIDTH = 0.4


def caption(model: RegressAnalysis) -> str:
    return f"R² {fixed(model.fit.r2)}, adjusted R² {fixed(model.adj_r2)}, n = {model.fit.n:,}"


def _cloud(model: RegressAnalysis, x: Floats, y: Floats) -> Cloud:
    return cloud(x, y, model.sample.rows, flagged=model.rows_flagged_as("influential"))


def _observed_against_fitted(model: RegressAnalysis) -> Plot:
    y = model.y
    fitted = model.fitted
    span = span_of(y.values, fitted)
    ruler = Ruler.of(y, *span)
    ends = ruler.place(np.array(span))
    points = _cloud(model, ruler.place(fitted), ruler.place(y.values))
    return Plot(
        ruler.axis(ends[0], ends[1], f"fitted {y.name}"),
        ruler.axis(ends[0], ends[1], f"observed {y.name}"),
        (Line("guide", ends, ends), *points.points),
        f"Scatter plot of observed against fitted {y.name}.",
        points.density,
        points.note,
        title=f"R² {fixed(model.fit.r2)}",
    )


def _added_variable(model: RegressAnalysis, predictor: int) -> Plot:
    name = model.names[predictor]
    rows, line, partial_r = model.added_variable(predictor)
    x, across = quantity_axis(f"{name}, others removed", np.append(line.x, rows.x))
    y, up = quantity_axis(f"{model.y.name}, others removed", np.append(line.y, rows.y))
    points = _cloud(model, x[2:], y[2:])
    title = f"partial r {fixed(partial_r, 2)}"
    return Plot(
        across,
        up,
        (Line("fit", x[:2], y[:2]), *points.points),
        f"Added-variable plot for {name}.",
        points.density,
        f"What {name} adds to the other predictors: the slope is its coefficient, and {title}. {points.note}",
        title,
    )


def _adjusted_means(model: RegressAnalysis, predictor: int) -> Plot:
    name = model.names[predictor]
    levels = model.predictors[predictor].levels
    found = model.adjusted_means(predictor)
    half_widths = np.nan_to_num(found.half_widths)
    ends = found.means - half_widths, found.means + half_widths
    span = span_of(found.partial_residuals, *ends)
    ruler = Ruler.of(model.y, *span)
    x = found.level_of_row + _STRIP_WIDTH * (model.sample.rows * _GOLDEN % 1 - 0.5)
    points = _cloud(model, x, ruler.place(found.partial_residuals))
    places = np.arange(len(levels), dtype=float)
    label = f"adjusted mean, {wording.level(model.spec['confidence'])} interval"
    ticks = tuple(zip(places.tolist(), shorten_apart(levels, max(60 // len(levels), 6))))
    return Plot(
        Axis(name, -0.6, len(levels) - 0.4, ticks[:: math.ceil(len(levels) / 10)]),
        ruler.axis(*span_of(ruler.place(np.array(span))), f"{model.y.name}, others held fixed"),
        (
            *points.points,
            Line("summary", *segments(places, *map(ruler.place, ends))),
            Points("summary", places, ruler.place(found.means), label),
        ),
        f"Adjusted means of {model.y.name} by {name}, over the partial residuals.",
        points.density,
        f"Each row as if its other predictors were at their means. {points.note}",
        f"{name}: {wording.p_value(model.tests['pvalue'][predictor])}",
    )


def _of_predictor(model: RegressAnalysis, predictor: int) -> Plot:
    draw = _adjusted_means if model.predictors[predictor].is_factor else _added_variable
    return draw(model, predictor)


def _coefficients(model: RegressAnalysis) -> TableBlock:
    shown, is_robust = model.shown
    intervals = [
        "–" if np.isnan(low) else ("*" if starred else "") + wording.span(low, high)
        for low, high, starred in zip(shown["ci_low"], shown["ci_high"], is_robust)
    ]
    columns = [
        TableColumn("", shorten_apart(model.term_names, 40), "text"),
        TableColumn("", [number(coef) for coef in model.terms["coef"]], "bold"),
        TableColumn(f"{wording.level(model.spec['confidence'])} interval", intervals),
        TableColumn("", [wording.p_value(pvalue) for pvalue in shown["pvalue"]]),
        TableColumn("partial r", ["", *(fixed(r, 2) for r in model.terms["partial"][1:])]),
    ]
    return TableBlock(columns)


def _factors(model: RegressAnalysis) -> TableBlock:
    places = [place for place, predictor in enumerate(model.predictors) if predictor.is_factor]
    df, f, pvalue = ([model.tests[name][place] for place in places] for name in ("df", "f", "pvalue"))
    columns = [
        TableColumn("Factor", shorten_apart((model.names[place] for place in places), 24), "text"),
        TableColumn("against", shorten_apart((model.predictors[place].levels[0] for place in places), 20), "text"),
        TableColumn("", [f"F({count}, {model.fit.df:,}) = {number(value, 3)}" for count, value in zip(df, f)]),
        TableColumn("", list(map(wording.p_value, pvalue))),
    ]
    return TableBlock(columns)


def _numbers(model: RegressAnalysis) -> Iterator[Block]:
    yield Headline(f"adjusted R² {fixed(model.adj_r2)}", f"R² {fixed(model.fit.r2)}")
    yield _coefficients(model)
    has_factors = any(predictor.is_factor for predictor in model.predictors)
    if model.shown[1].any():
        allows_for = "neighbours in time" if model.sample.is_series else "uneven spread"
        exception = " The F tests do not." if has_factors else ""
        yield Note(f"*Robust ({model.robust_method}), which allows for {allows_for}.{exception}")
    if has_factors:
        yield _factors(model)
    total, regression, residual = map(number, model.fit.sums_of_squares)
    yield Note(f"Sums of squares: total {total} = regression {regression} + residual {residual}.")


def _title(model: RegressAnalysis) -> str:
    terms = shorten_apart(model.names, 40)
    if len(terms) > _MOST_NAMED:
        terms[_MOST_NAMED - 1 :] = [f"{len(terms) - _MOST_NAMED + 1} more"]
    subject = model.spec["title"] or f"{model.y.name} ~ {' + '.join(terms)}"
    if time := model.sample.given.extras.get("time"):
        subject += f", in order of {time.name}"
    return f"{subject} · {row_counts(model.fit.n, model.dropped, model.sample)}"


def report(model: RegressAnalysis, chosen: int | None = None) -> Report:
    """`chosen` is the predictor whose plot is on screen."""
    drawn = list(range(min(len(model.names), _MOST_DRAWN)))
    if chosen is not None and chosen not in drawn:
        drawn[-1] = chosen
    more = []
    if len(drawn) < len(model.names):
        more.append(Note(f"The picture shows {len(drawn)} of the predictors; the dashboard has all."))
    plots = [_observed_against_fitted(model), *(_of_predictor(model, predictor) for predictor in drawn)]
    return Report(_title(model), model.findings, plots, list(_numbers(model)), caption(model), more=more)
