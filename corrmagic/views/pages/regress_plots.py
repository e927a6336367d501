"""The pictures of a fit with several predictors: the whole fit, and what each term adds to it."""

import math
from collections.abc import Sequence

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.inputs.rows.design import Design
from corrmagic.inputs.rows.grouping import level_name
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, quantity_axis, span_of
from corrmagic.views.cloud import Cloud, Swarm, cloud_of, segments
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Axis, Line, Mark, Plot, Points
from corrmagic.wording import fixed

_GOLDEN = 0.6180339887
_STRIP_WIDTH = 0.4
_THREE_VALUES = (0.1, 0.5, 0.9)


def _cloud(model: RegressAnalysis, x: Floats, y: Floats, codes: Ints | None = None, names: Sequence[str] = ()) -> Cloud:
    """Coloured by `codes`, one for each used row, or else by the groups of `by`."""
    sample = model.sample
    by = sample.observations.by if model.groups else None
    by_row = by.codes if by else None
    if codes is not None:
        by_row = np.zeros(len(sample.observations), int)
        by_row[sample.rows] = codes
    elif by:
        names = [level_name(level) for level in by.levels]
    flagged = model.rows_flagged_as("influential")
    return cloud_of(Swarm(x, y, sample.rows, flagged, by_row, names, sample.weights))


def observed_against_fitted(model: RegressAnalysis) -> Plot:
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
        title=f"{r2_name(model)} {fixed(model.fit.r2)}",
    )


def r2_name(model: RegressAnalysis) -> str:
    return "within R²" if model.observations.within else "R²"


def drawable_terms(model: RegressAnalysis) -> list[int]:
    """A member of an interaction has no one slope, and is shown in that interaction's plot."""
    return [place for place, term in enumerate(model.terms) if not model.design.containing(term)]


def of_term(model: RegressAnalysis, place: int) -> Plot:
    term = model.terms[place]
    if len(term) == 1 and not model.design.is_factor(term[0]):
        return _added_variable(model, place)
    return _effect(model, place)


def _added_variable(model: RegressAnalysis, term: int) -> Plot:
    name = model.design.predictors[model.terms[term][0]].title
    rows, line, partial_r = model.added_variable(term)
    x, across = quantity_axis(f"{name}, others removed", np.append(line.x, rows.x))
    y, up = quantity_axis(f"{model.y.title}, others removed", np.append(line.y, rows.y))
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


def _settings(design: Design, place: int) -> tuple[Floats, list[str], Ints]:
    """A factor's levels or three values of a number, their names, and the one that is nearest to each row."""
    column = design.predictors[place]
    if design.is_factor(place):
        values, labels = np.array(design.codes[place], float), design.levels(place)
    else:
        values = np.unique(np.quantile(column.values, _THREE_VALUES, method="nearest"))
        labels = [column.spell(value, 3) for value in values]
    return values, labels, np.searchsorted(values[:-1] / 2 + values[1:] / 2, column.values)


def _effect(model: RegressAnalysis, place: int) -> Plot:
    """The fit along one predictor, for each setting of a second one if they interact, over the partial residuals."""
    design = model.design
    along, *others = sorted(model.terms[place], key=design.is_factor)[:2]
    column = design.predictors[along]
    settings, labels, setting_of_row = _settings(design, others[0]) if others else (np.zeros(1), [], None)
    if design.is_factor(along):
        grid, levels, level_of_row = _settings(design, along)
        places: Floats = np.arange(len(grid), dtype=float)
        x: Floats = level_of_row + _STRIP_WIDTH * (model.sample.rows * _GOLDEN % 1 - 0.5)
        ticks = tuple(zip(places.tolist(), shorten_apart(levels, max(60 // len(levels), 6))))
        across = Axis(column.name, -0.6, len(levels) - 0.4, ticks[:: math.ceil(len(levels) / 10)])
    else:
        grid = np.array(span_of(column.values))
        ruler = Ruler.of(column, *grid)
        places = ruler.place(grid)
        x = ruler.place(column.values)
        across = ruler.axis(*span_of(places))
    fits = [
        model.effect({along: grid} | {other: np.full(len(grid), setting) for other in others})
        for setting in settings[:SERIES_COUNT]
    ]
    heights = model.partial_residuals([along, *others])
    means, reach = fits[0][0], np.nan_to_num(fits[0][1])
    span = span_of(heights, *([fit for fit, _ in fits] if others else [means - reach, means + reach]))
    up = Ruler.of(model.y, *span)
    names = [f"{design.predictors[other].name} {label}" for other in others for label in labels]
    points = _cloud(model, x, up.place(heights), setting_of_row, names)
    marks: list[Mark] = [Line("fit", places, up.place(fit), series=series) for series, (fit, _) in enumerate(fits)]
    if not others:
        label = f"adjusted mean, {wording.level(model.confidence)} interval"
        marks = [
            Line("summary", *segments(places, up.place(means - reach), up.place(means + reach))),
            Points("summary", places, up.place(means), label),
        ]
    return Plot(
        across,
        up.axis(*span_of(up.place(np.array(span))), f"{model.y.name}, others held fixed"),
        (*points.points, *marks),
        f"The fit of {model.y.name} by {model.names[place]}, over the partial residuals.",
        points.density,
        f"Each row as if its other predictors were at their means. {points.note}",
        f"{model.names[place]}: {wording.p_value(model.tests['pvalue'][place])}",
    )
