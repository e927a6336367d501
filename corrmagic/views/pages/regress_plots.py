"""The pictures of a fit with several predictors: the whole fit, and what each term adds to it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rows.design import Design
from corrmagic.names import width_of
from corrmagic.views.axes import Ruler, chance_axis, named_axis, quantity_axis, span_of
from corrmagic.views.cloud import Cloud, Swarm, cloud_of, jitter, segments
from corrmagic.views.pages.verdicts import chance_in_words
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Area, Axis, Density, Line, Mark, Plot, Points
from corrmagic.wording import fixed

_STRIP_WIDTH = 0.4
_MOST_LEVELS_ACROSS = 5
_CHARACTERS_ACROSS = 36  # in a small plot
_CURVE_POINTS = 41
_THREE_VALUES = (0.1, 0.5, 0.9)


def _cloud(model: RegressAnalysis, x: Floats, y: Floats, codes: Ints | None = None, names: Sequence[str] = ()) -> Cloud:
    """Draw the rows, coloured by `codes`, one for each used row, or else by the groups of `by`."""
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


def _outcomes_against_chances(model: RegressAnalysis) -> Plot:
    points = _cloud(model, model.fitted, model.y.values + 0.06 * jitter(model.sample.rows))
    shares = model.calibration
    ends = np.array([0.0, 1.0])
    marks = (
        Line("guide", ends, ends),
        *points.points,
        Line("summary", *segments(shares.predicted, shares.low, shares.high)),
        Points("summary", shares.predicted, shares.observed, "share among similar rows, 95% interval"),
    )
    across, up = chance_axis(f"fitted {chance_in_words(model.y, 30)}", 0, 1), chance_axis("observed", 0, 1)
    alt = f"Scatter plot of {model.y.name} against its fitted chance."
    return Plot(across, up, marks, alt, points.density, points.note, title=f"AUC {fixed(model.auc, 2)}")


def observed_against_fitted(model: RegressAnalysis) -> Plot:
    if model.is_logistic:
        return _outcomes_against_chances(model)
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
    if model.is_logistic:
        return "Efron's R²"
    return "within R²" if model.observations.within else "R²"


def drawable_terms(model: RegressAnalysis) -> list[int]:
    """A member of an interaction has no one slope, and is shown in that interaction's plot."""
    return [index for index, term in enumerate(model.terms) if not model.design.containing(term)]


def _against_outcomes(model: RegressAnalysis, index: int) -> Plot:
    """Plot the fitted chance along a predictor, for each setting of a second one, over the rows at 0 and 1."""
    design = model.design
    along, *others = sorted(model.terms[index], key=design.is_factor)[:2]
    grid, indexes, x, across = _along(model, along, _CURVE_POINTS)
    settings, labels, setting_of_row = _settings(design, others[0]) if others else (np.zeros(1), [], None)
    names = [f"{design.predictors[other].name} {label}" for other in others for label in labels]
    points = _cloud(model, x, model.y.values + 0.06 * jitter(model.sample.rows, 1), setting_of_row, names)
    marks: list[Mark] = []
    for series, setting in enumerate(settings[:SERIES_COUNT]):
        chance, low, high = model.chances({along: grid} | {other: np.full(len(grid), setting) for other in others})
        if others or not design.is_factor(along):
            marks.append(Line("fit", indexes, chance, series=series if others else None))
        if not others and design.is_factor(along):
            marks += [Line("summary", *segments(indexes, low, high)), Points("summary", indexes, chance)]
        elif not others:
            marks.append(Area("band", np.append(indexes, indexes[::-1]), np.append(high, low[::-1])))
    return Plot(
        across,
        chance_axis(chance_in_words(model.y, 20), 0, 1),
        (*points.points, *marks),
        f"The fitted chance of {model.y.name} by {model.names[index]}, over the rows.",
        points.density,
        f"The fitted chance is that with the other predictors at their means. {points.note}",
        f"{model.names[index]}: {wording.p_value(model.tests['pvalue'][index])}",
    )


def of_term(model: RegressAnalysis, index: int) -> Plot:
    term = model.terms[index]
    design = model.design
    if len(term) == 1 and not design.is_factor(term[0]) and not model.is_logistic:
        return _added_variable(model, index)
    plot = _against_outcomes(model, index) if model.is_logistic else _effect(model, index)
    along = min(term, key=design.is_factor)
    levels = design.levels(along) if design.is_factor(along) else []
    is_crowded = len(levels) * max(map(width_of, levels), default=0) > _CHARACTERS_ACROSS
    return _turned(plot, levels) if is_crowded or len(levels) > _MOST_LEVELS_ACROSS else plot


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


def _settings(design: Design, index: int) -> tuple[Floats, list[str], Ints]:
    """Give a factor's levels or three values of a number, their names, and the one that is nearest to each row."""
    column = design.predictors[index]
    if design.is_factor(index):
        values, labels = np.array(design.codes[index], float), design.levels(index)
    else:
        values = np.unique(np.quantile(column.values, _THREE_VALUES, method="nearest"))
        labels = [column.spell(value, 3) for value in values]
    return values, labels, np.searchsorted(values[:-1] / 2 + values[1:] / 2, column.values)


def _along(model: RegressAnalysis, index: int, count: int) -> tuple[Floats, Floats, Floats, Axis]:
    """Give a predictor's levels or `count` even values, their places, the places of the rows, and its axis."""
    column = model.design.predictors[index]
    if model.design.is_factor(index):
        grid, levels, level_of_row = _settings(model.design, index)
        x = level_of_row + _STRIP_WIDTH * jitter(model.sample.rows)
        return grid, np.arange(len(grid), dtype=float), x, named_axis(column.name, levels, max(60 // len(levels), 8))
    grid = traces.evenly(*span_of(column.values), count)
    ruler = Ruler.of(column, grid[0], grid[-1])
    return grid, ruler.place(grid), ruler.place(column.values), ruler.axis(*span_of(ruler.place(grid)))


def _turned(plot: Plot, levels: Sequence[str]) -> Plot:
    """Redraw a plot with the levels down the side, where there is room for many."""
    marks = []
    for mark in plot.marks:
        is_gap = np.isnan(mark.y)
        marks.append(replace(mark, x=np.where(is_gap, plot.y.low, mark.y), y=np.where(is_gap, np.nan, mark.x)))
    old = plot.density
    density = old and Density(old.shade.T, old.y, old.x)
    return replace(
        plot, x=plot.y, y=named_axis(plot.x.label, levels, 16, reverse=True), marks=tuple(marks), density=density
    )


def _effect(model: RegressAnalysis, index: int) -> Plot:
    """Plot the fit along a predictor, for each setting of one that interacts with it, over the partial residuals."""
    design = model.design
    along, *others = sorted(model.terms[index], key=design.is_factor)[:2]
    settings, labels, setting_of_row = _settings(design, others[0]) if others else (np.zeros(1), [], None)
    grid, indexes, x, across = _along(model, along, 2)
    fits = [
        model.effect({along: grid} | {other: np.full(len(grid), setting) for other in others})
        for setting in settings[:SERIES_COUNT]
    ]
    heights = model.partial_residuals([along, *others])
    means, half_width = fits[0][0], np.nan_to_num(fits[0][1])
    span = span_of(heights, *([fit for fit, _ in fits] if others else [means - half_width, means + half_width]))
    up = Ruler.of(model.y, *span)
    names = [f"{design.predictors[other].name} {label}" for other in others for label in labels]
    points = _cloud(model, x, up.place(heights), setting_of_row, names)
    marks: list[Mark] = [Line("fit", indexes, up.place(fit), series=series) for series, (fit, _) in enumerate(fits)]
    if not others:
        label = f"adjusted mean, {wording.level(model.confidence)} interval"
        marks = [
            Line("summary", *segments(indexes, up.place(means - half_width), up.place(means + half_width))),
            Points("summary", indexes, up.place(means), label),
        ]
    return Plot(
        across,
        up.axis(*span_of(up.place(np.array(span))), f"{model.y.name}, others held fixed"),
        (*points.points, *marks),
        f"The fit of {model.y.name} by {model.names[index]}, over the partial residuals.",
        points.density,
        f"Each row as if its other predictors were at their means. {points.note}",
        f"{model.names[index]}: {wording.p_value(model.tests['pvalue'][index])}",
    )
