"""What is said about a fit with several predictors."""

import numpy as np

from corrmagic import wording
from corrmagic.analysis.regress import RegressAnalysis
from corrmagic.core.arrays import Floats
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, quantity_axis, span_of
from corrmagic.views.cloud import Cloud, cloud
from corrmagic.views.pages.corr import row_counts
from corrmagic.views.plot import Line, Plot
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number

_MOST_DRAWN = 11
_MOST_NAMED = 8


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
    rows, line = model.added_variable(predictor)
    x, across = quantity_axis(f"{name}, others removed", np.append(line.x, rows.x))
    y, up = quantity_axis(f"{model.y.name}, others removed", np.append(line.y, rows.y))
    points = _cloud(model, x[2:], y[2:])
    title = f"partial r {fixed(model.terms['partial'][predictor + 1], 2)}"
    return Plot(
        across,
        up,
        (Line("fit", x[:2], y[:2]), *points.points),
        f"Added-variable plot for {name}.",
        points.density,
        f"What {name} adds to the other predictors: the slope is its coefficient, and {title}. {points.note}",
        title,
    )


def _numbers(model: RegressAnalysis) -> list[Block]:
    terms = model.terms
    intervals = [
        "–" if np.isnan(low) else wording.span(low, high) for low, high in zip(terms["ci_low"], terms["ci_high"])
    ]
    columns = [
        TableColumn("", ["intercept", *shorten_apart(model.names, 40)], "text"),
        TableColumn("", [number(coef) for coef in terms["coef"]], "bold"),
        TableColumn(f"{wording.level(model.spec['confidence'])} interval", intervals),
        TableColumn("", [wording.p_value(pvalue) for pvalue in terms["pvalue"]]),
        TableColumn("partial r", ["", *(fixed(r, 2) for r in terms["partial"][1:])]),
    ]
    total, regression, residual = map(number, model.fit.sums_of_squares)
    return [
        Headline(f"adjusted R² {fixed(model.adj_r2)}", f"R² {fixed(model.fit.r2)}"),
        TableBlock(columns),
        Note(f"Sums of squares: total {total} = regression {regression} + residual {residual}."),
    ]


def _title(model: RegressAnalysis) -> str:
    terms = shorten_apart(model.names, 40)
    if len(terms) > _MOST_NAMED:
        terms[_MOST_NAMED - 1 :] = [f"{len(terms) - _MOST_NAMED + 1} more"]
    subject = model.spec["title"] or f"{model.y.name} ~ {' + '.join(terms)}"
    return f"{subject} · {row_counts(model.fit.n, model.dropped, model.sample)}"


def report(model: RegressAnalysis, chosen: int | None = None) -> Report:
    """`chosen` is the predictor whose plot is on screen."""
    drawn = list(range(min(len(model.names), _MOST_DRAWN)))
    if chosen is not None and chosen not in drawn:
        drawn[-1] = chosen
    more = []
    if len(drawn) < len(model.names):
        more.append(Note(f"The picture shows {len(drawn)} of the predictors; the dashboard has all."))
    plots = [_observed_against_fitted(model), *(_added_variable(model, predictor) for predictor in drawn)]
    return Report(_title(model), model.findings, plots, _numbers(model), caption(model), more=more)
