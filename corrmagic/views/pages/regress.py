"""What is said about a fit with several predictors."""

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.names import shorten_apart
from corrmagic.results.regress import RegressResult
from corrmagic.views.axes import Ruler, quantity_axis, span_of
from corrmagic.views.cloud import Cloud, cloud
from corrmagic.views.pages.corr import row_counts
from corrmagic.views.plot import Line, Plot
from corrmagic.views.report import Block, Grid, Headline, Note, Report
from corrmagic.wording import fixed, number

_MOST_PICTURES = 12
_MOST_NAMED = 8


def caption(result: RegressResult) -> str:
    return f"R² {fixed(result.r2)}, adjusted R² {fixed(result.adj_r2)}, n = {result.n:,}"


def _cloud(result: RegressResult, x: Floats, y: Floats) -> Cloud:
    flagged = next((finding.rows for finding in result.findings if finding.code == "influential"), ())
    return cloud(x, y, result._sample.rows, flagged=flagged)


def observed_against_fitted(result: RegressResult) -> Plot:
    y = result._y
    fitted = y.values - result._fit.residuals
    ruler = Ruler.of(y, *(span := span_of(y.values, fitted)))
    ends, points = ruler.place(np.array(span)), _cloud(result, ruler.place(fitted), ruler.place(y.values))
    across, up = ruler.axis(ends[0], ends[1], f"fitted {y.name}"), ruler.axis(ends[0], ends[1], f"observed {y.name}")
    alt = f"Scatter plot of observed against fitted {y.name}."
    return Plot(
        across,
        up,
        (Line("guide", ends, ends), *points.points),
        alt,
        points.density,
        points.note,
        f"R² {fixed(result.r2)}",
    )


def added_variable(result: RegressResult, j: int) -> Plot:
    name, fit = result._names[j], result._fit
    own, response = fit.added_variable(j)
    x, across = quantity_axis(f"{name}, others removed", own)
    ends = [int(own.argmin()), int(own.argmax())]
    y, up = quantity_axis(f"{result._y.name}, others removed", np.append(response, fit.slopes[j] * own[ends]))
    points, title = _cloud(result, x, y[:-2]), f"partial r {fixed(fit.partial_correlations[j], 2)}"
    note = f"What {name} adds to the other predictors: the slope is its coefficient, and {title}."
    alt = f"Added-variable plot for {name}."
    return Plot(
        across,
        up,
        (Line("fit", x[ends], y[-2:]), *points.points),
        alt,
        points.density,
        f"{note} {points.note}",
        title,
    )


def blocks(result: RegressResult) -> list[Block]:
    terms, partial = result._terms, ["", *(fixed(r, 2) for r in result._fit.partial_correlations)]
    rows = [
        [
            name,
            number(coef),
            "–" if np.isnan(low) else wording.span(low, high),
            wording.p_value(p),
            r,
        ]
        for name, coef, low, high, p, r in zip(
            ["intercept", *shorten_apart(result._names, 40)],
            terms["coef"],
            terms["ci_low"],
            terms["ci_high"],
            terms["pvalue"],
            partial,
        )
    ]
    sums = (number(value) for value in (result.ss_total, result.ss_regression, result.ss_residual))
    return [
        Headline(f"adjusted R² {fixed(result.adj_r2)}", f"R² {fixed(result.r2)}"),
        Grid(["", "", f"{result._confidence * 100:g}% interval", "", "partial r"], rows, "lbrrr"),
        Note("Sums of squares: total {} = regression {} + residual {}.".format(*sums)),
    ]


def report(result: RegressResult, chosen: int | None = None) -> Report:
    """`chosen` is the predictor whose plot is on screen."""
    terms = shorten_apart(result._names, 40)
    if len(terms) > _MOST_NAMED:
        terms[_MOST_NAMED - 1 :] = [f"{len(terms) - _MOST_NAMED + 1} more"]
    subject = f"{result._y.name} ~ {' + '.join(terms)}"
    shown = list(range(min(result._fit.p, _MOST_PICTURES - 1)))
    if chosen is not None and chosen not in shown:
        shown[-1] = chosen
    rest = [Note(f"The picture shows {len(shown)} of the predictors; the dashboard has all.")] * (
        len(shown) < result._fit.p
    )
    return Report(
        f"{result._title or subject} · {row_counts(result.n, result.dropped, result._sample)}",
        result.findings,
        [observed_against_fitted(result), *(added_variable(result, j) for j in shown)],
        blocks(result),
        caption(result),
        more=rest,
    )
