"""The five views of a pair: values, ranks, residuals, R² explained and influence."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.core import line
from corrmagic.core.arrays import Floats, Ints, seeded_rows
from corrmagic.core.density import Histogram
from corrmagic.core.moments import moments_of
from corrmagic.core.ranks import average_ranks
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.results.corr import CorrResult
from corrmagic.views.axes import Ruler, plain_axis, quantity_axis, span_of
from corrmagic.views.cloud import MOST_MARKED, MOST_POINTS, Cloud, cloud, sample_pool, segments
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Area, Axis, Line, Mark, Plot, Points

_NOTHING = np.empty(0)
_MOST_STROKES = 120


def has_line(result: CorrResult) -> bool:
    return not math.isnan(result.fit.slope)


def cloud_of(
    result: CorrResult, x: Floats, y: Floats, flagged: tuple[int, ...] | None = None, counted: Histogram | None = None
) -> Cloud:
    sample, by = result._sample, result._sample.given.by
    grouped = by is not None and sample.group is None
    return cloud(
        x,
        y,
        sample.rows,
        flagged=result._flagged if flagged is None else flagged,
        codes=by.codes if by and grouped else None,
        names=[level_name(level) for level in by.levels] if by else (),
        counted=counted,
        out_of=result.n,
        pool=sample_pool(np.flatnonzero(sample.usable)) if len(x) > MOST_POINTS else None,
    )


class Values:
    """The plain scatter plot, which the other views on the same axes build on."""

    def __init__(self, result: CorrResult) -> None:
        self.result, self.sample = result, result._sample
        self.spans = [span_of(column.values) for column in self.sample.columns]
        self.across, self.up = (Ruler.of(c, *span) for c, span in zip(self.sample.columns, self.spans))
        self.ends = np.array(self.spans[0])

    def excluded(self) -> tuple[Ints, Floats, Floats]:
        """The excluded rows that can be drawn, and their values from the sample's origins."""
        rows = np.array(self.sample.excluded, dtype=int)
        rows = rows[self.sample.usable[rows]]
        rows = rows[seeded_rows(len(rows), MOST_POINTS if len(self.sample) <= MOST_POINTS else MOST_MARKED)]
        x, y = (kept.measure(scaled.take(rows)) for kept, scaled in zip(self.sample.columns, self.sample.scaled))
        return rows, x, y

    def line_of(self, other: CorrResult, role: str, label: str = "", series: int | None = None) -> Line:
        """Another result's line: a group's over its own range, any other over this plot's."""
        if not has_line(other) or not len(other._sample):
            return Line(role, _NOTHING, _NOTHING, label, series)
        (x, y), (own_x, own_y) = self.sample.columns, other._sample.columns
        to_x, to_y = float(own_x.origin - x.origin), float(own_y.origin - y.origin)
        at = self.ends - to_x if series is None else np.array(span_of(own_x.values))
        heights = line.fitted(other._moments, at) + to_y
        return Line(role, self.across.place(at + to_x), self.up.place(heights), label, series)

    def band(self) -> Area:
        result = self.result
        if not has_line(result) or result.n < 3:
            return Area("band", _NOTHING, _NOTHING)
        at = self.ends[0] * np.linspace(1, 0, 41) + self.ends[1] * np.linspace(0, 1, 41)
        middle, reach = (
            line.fitted(result._moments, at),
            line.half_widths(result._moments, at, result._confidence)[0],
        )
        outline = np.concatenate([middle + reach, (middle - reach)[::-1]])
        label = f"{result._confidence * 100:g}% band for the line"
        return Area("band", self.across.place(np.concatenate([at, at[::-1]])), self.up.place(outline), label)

    def lines(self) -> Iterator[Mark]:
        result = self.result
        if result.groups:
            yield self.line_of(result, "guide", "line for all rows")
            for series, group in enumerate(list(result.groups.values())[:SERIES_COUNT]):
                yield self.line_of(group, "fit", series=series)
            return
        yield self.band()
        yield self.line_of(result, "fit", "least-squares line")
        if any(finding.code == "influential" for finding in result.findings) and result._flagged and result._has_rows:
            yield self.line_of(result.without(result._flagged), "alternative", "line without the flagged rows")
        elif result.excluded:
            yield self.line_of(result._all_rows, "guide", "line for all rows")

    def plot(self, marks: list[Mark], include: tuple[Floats, Floats] = (_NOTHING, _NOTHING)) -> Plot:
        """`include` holds further places that the axes must reach."""
        x, y = self.sample.columns
        counted = self.result._histogram
        counted = counted and replace(counted, x=self.across.place(counted.x), y=self.up.place(counted.y))
        points = cloud_of(self.result, self.across.place(x.values), self.up.place(y.values), counted=counted)
        rows, *excluded = self.excluded()
        axes, places, pinned = [], [], False
        for ruler, span, values, more in zip((self.across, self.up), self.spans, excluded, include):
            own = ruler.place(np.array(span)) if len(x) else _NOTHING
            drawn = [mark.x if ruler is self.across else mark.y for mark in points.points]
            low, high = span_of(own, more, *drawn)
            near = wanted = ruler.place(values)
            if len(x) and high > low:  # a far-off excluded row must not squash the rest
                near = np.clip(wanted, low - 1.5 * (high - low), high + 1.5 * (high - low))
            pinned |= bool((near != wanted).any())
            axes.append(ruler.axis(*span_of(own, more, near, *drawn)))
            places.append(near)
        hollow = Points("excluded", places[0], places[1], "excluded", ids=rows)
        note = " ".join(filter(None, [points.note, "Far-off excluded rows are drawn at the edge." * pinned]))
        alt = f"Scatter plot of {y.title} against {x.title}, {wording.count(self.result.n, 'row')}."
        # The same marks in the same order in every state, so that a click only updates them.
        back, front = (marks, []) if points.density is None else (marks[:1], marks[1:])
        return Plot(axes[0], axes[1], (*back, *points.points, hollow, *front), alt, points.density, note)


def values(result: CorrResult, predict_at: Column | None = None) -> Plot:
    view = Values(result)
    marks = list(view.lines())
    if predict_at is None:
        low, high = view.up.place(np.array(view.spans[1]))
        room = high / 4 - low / 4  # for the band, unless it would squash the points
        band = np.clip(view.band().y, low - room, high + room)
        return view.plot(marks, (_NOTHING, np.append(band, view.line_of(result, "fit").y)))
    x, moments = result._sample.x, result._moments
    at = x.measure(predict_at.log10() if x.logged else predict_at)
    middle, reach = (
        line.fitted(moments, at),
        np.nan_to_num(line.half_widths(moments, at, result._confidence)[1]),
    )
    across, ends = view.across.place(at), view.up.place(np.concatenate([middle - reach, middle + reach]))
    nearest = np.clip(at, *view.ends)
    if outside := bool(nearest != at):
        path = np.concatenate([nearest, at])
        marks.append(Line("extension", view.across.place(path), view.up.place(line.fitted(moments, path))))
    plot = view.plot([*marks, Line("interval", across.repeat(2), ends, "interval for a new row")], (across, ends))
    role, label = ("extrapolated", "extrapolation") if outside else ("predicted", "prediction")
    return replace(plot, marks=(*plot.marks, Points(role, across, view.up.place(middle), label)))


def explained(result: CorrResult) -> Plot:
    view, (x, y), moments = Values(result), result._sample.columns, result._moments
    some = seeded_rows(result.n, _MOST_STROKES)
    at, observed = view.across.place(x.values[some]), view.up.place(y.values[some])
    fitted = view.up.place(line.fitted(moments, x.values[some]))
    mean, ends = view.up.place(np.full(len(some), moments.y.mean)), view.across.place(view.ends)
    nudge = (ends[1] - ends[0]) * 0.005  # side by side, so that none hides another
    marks: list[Mark] = [
        Line("total", *segments(at - nudge, mean, observed), "total: mean to point"),
        Line("regression", *segments(at + nudge, mean, fitted), "regression: mean to line"),
        Line("residual", *segments(at, fitted, observed), "residual: line to point"),
        Line("guide", ends, mean[:1].repeat(2), "mean"),
        view.line_of(result, "fit"),
    ]
    plot = view.plot(marks, (_NOTHING, fitted))
    return (
        plot
        if len(some) == result.n
        else replace(plot, note=f"{plot.note} Strokes for {len(some)} of the rows.".strip())
    )


def ranks(result: CorrResult) -> Plot:
    x, y = average_ranks(result._pair.x_keys), average_ranks(result._pair.y_keys)
    axes = [plain_axis(f"rank of {c.name}", 1, max(result.n, 2), whole=True) for c in result._sample.columns]
    points, moments, ends = cloud_of(result, x, y), moments_of(x, y), np.array(span_of(x))
    lines = [Line("fit", ends, line.fitted(moments, ends), "line through the ranks")] if moments.sxx > 0 else []
    note = f"Spearman's ρ is Pearson's r of these points. {points.note}"
    return Plot(axes[0], axes[1], (*lines, *points.points), "Scatter plot of the ranks.", points.density, note)


def against_zero(
    result: CorrResult,
    label: str,
    heights: Floats,
    hollow: tuple[Ints, Floats, Floats] | None = None,
    flagged: tuple[int, ...] | None = None,
) -> Plot:
    """Something that should scatter around zero, against x."""
    view = Values(result)
    rows, more_x, more_y = hollow or (np.empty(0, int), _NOTHING, _NOTHING)
    x, more_x = view.across.place(view.sample.x.values), view.across.place(more_x)
    places, up = quantity_axis(label, np.concatenate([heights, more_y, [0.0]]))
    across: Axis = view.across.axis(*span_of(x, more_x))
    points = cloud_of(view.result, x, places[: len(x)], flagged)
    zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
    excluded = Points("excluded", more_x, places[len(x) : -1], "excluded", ids=rows)
    alt = f"Scatter plot of {label} against {view.sample.x.title}."
    return Plot(across, up, (zero, *points.points, excluded), alt, points.density, points.note)


def residuals(result: CorrResult) -> Plot:
    view, (x, y), moments = Values(result), result._sample.columns, result._moments
    rows, more_x, more_y = view.excluded()
    hollow = rows, more_x, line.residuals(moments, more_x, more_y)
    return against_zero(result, f"residual of {y.title}", line.residuals(moments, x.values, y.values), hollow)


def pulls(result: CorrResult) -> Floats:
    """How far each row moves r. A row without which there is no r accounts for all of it."""
    pull: Floats = np.nan_to_num(result.pearson.value - np.nan_to_num(result._influence.pearson))
    return pull


def influence(result: CorrResult) -> Plot:
    view, moved = Values(result), pulls(result)
    plot = against_zero(result, "r with the row − r without it", moved)
    if result.n > _MOST_STROKES:
        return plot
    stems = Line("total", *segments(view.across.place(result._sample.x.values), 0 * moved, moved))
    return replace(plot, marks=(stems, *plot.marks))


VIEWS: dict[str, Callable[[CorrResult], Plot]] = {
    "Values": values,
    "Ranks": ranks,
    "Residuals": residuals,
    "R² explained": explained,
    "Influence": influence,
}
NEED_A_LINE = ("Residuals", "R² explained", "Influence")
