"""The views of a pair, and the scatter plots among them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import prediction, traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.influence import shifts_in_r
from corrmagic.analysis.pair.reading import BetterReading, split_by
from corrmagic.analysis.pair.traces import Trace, trace_of
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.core.arrays import seeded_rows
from corrmagic.inputs.columns.column import Column
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import segments
from corrmagic.views.pages import groups, level_plots, series_plots, share_bars
from corrmagic.views.pages.pair_canvas import PairCanvas
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Area, Line, Mark, Plot, Points

_MOST_STROKES = 120


def _model_marks(canvas: PairCanvas, band: Trace) -> list[Mark]:
    pair = canvas.pair
    noun = "line" if pair.model_kind.is_straight else "curve"
    if pair.groups:
        marks: list[Mark] = [canvas.line("guide", trace_of(pair, pair), f"{noun} for all rows")]
        for series, group in enumerate(list(pair.groups.values())[:SERIES_COUNT]):
            marks.append(canvas.line("fit", trace_of(group, pair), series=series))
        return marks
    marks = [
        Area("band", *canvas.placed(band), f"{wording.level(pair.confidence)} band for the {noun}"),
        canvas.line("fit", trace_of(pair, pair), pair.model_kind.label),
    ]
    if pair.is_logistic and pair.n:
        shares = traces.binned_shares(pair)
        x = canvas.across.place(shares.predicted)
        label = "share among similar rows, 95% interval"
        marks += [Line("summary", *segments(x, shares.low, shares.high)), Points("summary", x, shares.observed, label)]
    elif not pair.is_plain_line:
        marks.append(canvas.line("faint", trace_of(pair, pair, pair.line), "least-squares line"))
    if pair.review.rows_flagged_as("influential") and pair.review.without_flagged and pair.model_kind.name != "robust":
        rest = trace_of(pair.review.without_flagged, pair)
        marks.append(canvas.line("alternative", rest, f"{noun} without the flagged rows"))
    elif pair.excluded:
        marks.append(canvas.line("guide", trace_of(pair.all_rows, pair), f"{noun} for all rows"))
    return marks


def values(pair: PairAnalysis, predict_at: Column | None = None, name_width: int = 24) -> Plot:
    if pair.categories and pair.categories.is_crossed and len(pair.sample):
        return level_plots.crossed(pair, name_width)
    if pair.contrast and pair.has_yes_or_no_outcome and pair.observations.controls and not pair.groups:
        return share_bars.adjusted(pair, pair.contrast, name_width)
    if pair.association and pair.categories and pair.categories.has_means and len(pair.sample):
        return level_plots.strips(pair, name_width)
    canvas = PairCanvas(pair)
    band = traces.band(pair)
    marks = _model_marks(canvas, band)
    if predict_at is not None:
        return _with_prediction(canvas, marks, predict_at)
    low, high = canvas.up.place(np.array(canvas.y_span))
    room = high / 4 - low / 4  # for the band, unless it would squash the points
    band_heights = np.clip(canvas.up.place(band.y), low - room, high + room)
    model_heights = canvas.up.place(trace_of(pair, pair).y)
    if not (pair.contrast and pair.sample.x.is_yes_or_no and pair.is_plain_line) or pair.groups:
        return canvas.scatter(marks, Trace(np.empty(0), np.append(band_heights, model_heights)))
    # Nothing lies between two groups, so their means stand in for the band.
    means = pair.means
    at = canvas.across.place(np.array([0.0, 1.0]))
    heights, lows, highs = (
        canvas.up.place(np.where(np.isnan(one), means.means, one)) for one in (means.means, means.lows, means.highs)
    )
    plot = canvas.scatter(
        [replace(marks[1], role="faint", label=""), *marks[2:]],
        Trace(np.empty(0), np.clip([*lows, *highs], low - room, high + room)),
    )
    label = f"mean, {wording.level(pair.confidence)} interval"
    summary = Line("summary", *segments(at, lows, highs)), Points("summary", at, heights, label)
    return replace(plot, marks=(*plot.marks, *summary))


def as_read(pair: PairAnalysis, reading: BetterReading) -> Plot:
    """Return the scatter plot of the better reading: its groups in colour, its log scale, its changes or its curve."""
    other = reading.pair
    code = reading.warning.code
    if code in ("simpson", "clusters"):
        return values(other if other.groups else split_by(pair, reading.warning.columns[0]))
    if code == "serial" or (code == "skewed" and other.sample.log != pair.sample.log):
        return values(other)
    if code != "curved":  # the band would be that of the line which the far rows decide
        plot = values(pair)
        if code != "influential" or not pair.is_plain_line:
            return plot
        no_band = Area("band", np.empty(0), np.empty(0))
        return replace(plot, marks=tuple(no_band if mark.role == "band" else mark for mark in plot.marks))
    canvas = PairCanvas(pair)
    curve = trace_of(other, pair)
    if pair.has_yes_or_no_outcome:
        curve = Trace(curve.x, curve.y.clip(0, 1))
    band, line, *others = _model_marks(canvas, traces.NO_TRACE)
    shares = [mark for mark in others if mark.role == "summary"]
    return canvas.scatter(
        [band, canvas.line("fit", curve, other.model_kind.label), replace(line, role="faint"), *shares]
    )


def _with_prediction(canvas: PairCanvas, marks: list[Mark], at: Column) -> Plot:
    pair = canvas.pair
    if pair.groups:
        return _with_group_predictions(canvas, marks, at)
    found = prediction.predict(pair, at)
    x = prediction.measured(pair, at)
    extension = prediction.extension(pair, at)
    if len(extension.x):
        marks = [*marks, canvas.line("extension", extension)]
    meaning = "interval for the chance" if pair.is_logistic else "interval for a new row"
    interval = canvas.line("interval", Trace(x.repeat(2), found.widest_interval), meaning)
    plot = canvas.scatter([*marks, interval], Trace(interval.x, interval.y))
    role, label = ("extrapolated", "extrapolation") if len(extension.x) else ("predicted", "prediction")
    return replace(plot, marks=(*plot.marks, Points(role, *canvas.placed(Trace(x, found.value)), label)))


def _with_group_predictions(canvas: PairCanvas, marks: list[Mark], at: Column) -> Plot:
    pair = canvas.pair
    x = prediction.measured(pair, at)
    points = []
    for series, group in enumerate(list(pair.groups.values())[:SERIES_COUNT]):
        if prediction_point(group) is not None:
            value = prediction.predict(group, at).value + float(group.sample.y.origin - pair.sample.y.origin)
            points.append(Points("extrapolated", *canvas.placed(Trace(x, value)), series=series))
    heights = np.concatenate([np.empty(0), *(point.y for point in points)])
    plot = canvas.scatter(marks, Trace(canvas.across.place(x), heights))
    note = f"A hollow mark is a group's prediction. {plot.note}".strip()
    return replace(plot, marks=(*plot.marks, *points), note=note)


def explained(pair: PairAnalysis) -> Plot:
    canvas = PairCanvas(pair)
    some = seeded_rows(len(pair.sample), _MOST_STROKES)
    on_the_line, mean_of_y = traces.variation(pair, some)
    x, observed = canvas.placed(Trace(pair.sample.x.values[some], pair.sample.y.values[some]))
    fitted = canvas.up.place(on_the_line)
    mean = canvas.up.place(np.full(len(some), mean_of_y))
    ends = canvas.across.place(np.array(canvas.x_span))
    nudge = (ends[1] - ends[0]) * 0.005  # side by side, so that none hides another
    marks: list[Mark] = [
        Line("total", *segments(x - nudge, mean, observed), "total: mean to point"),
        Line("regression", *segments(x + nudge, mean, fitted), "regression: mean to line"),
        Line("residual", *segments(x, fitted, observed), "residual: line to point"),
        Line("guide", ends, mean[:1].repeat(2), "mean"),
        canvas.line("fit", trace_of(pair, pair, pair.line)),
    ]
    plot = canvas.scatter(marks, Trace(np.empty(0), fitted))
    if len(some) == len(pair.sample):
        return plot
    return replace(plot, note=f"{plot.note} Strokes for {len(some)} of the rows.".strip())


def ranks(pair: PairAnalysis) -> Plot:
    ranked, line = traces.ranks(pair)
    x, y = pair.sample.columns
    across = plain_axis(f"rank of {x.name}", *span_of(ranked.x, np.array([1.0, 2])), whole=True)
    up = plain_axis(f"rank of {y.name}", *span_of(ranked.y, np.array([1.0, 2])), whole=True)
    points = PairCanvas(pair).cloud(ranked.x, ranked.y)
    marks = (Line("fit", line.x, line.y, "line through the ranks"), *points.points)
    note = f"Spearman's ρ is Pearson's r of these points. {points.note}"
    return Plot(across, up, marks, "Scatter plot of the ranks.", points.density, note, cloud=points)


def residuals(pair: PairAnalysis) -> Plot:
    assert pair.model is not None
    label = f"residual of {pair.sample.y.title}"
    if pair.groups:
        return PairCanvas(pair).against_zero(f"{label} within its group", traces.residuals_by_group(pair))
    return PairCanvas(pair).against_zero(label, *traces.residuals(pair, pair.model))


def influence(pair: PairAnalysis) -> Plot:
    canvas = PairCanvas(pair)
    moved = shifts_in_r(pair)
    plot = canvas.against_zero("r with the row − r without it", moved)
    if len(moved) > _MOST_STROKES:
        return plot
    stems = Line("total", *segments(canvas.across.place(pair.sample.x.values), np.zeros(len(moved)), moved))
    return replace(plot, marks=(stems, *plot.marks))


VIEWS: dict[str, Callable[[PairAnalysis], Plot]] = {
    "ranks": ranks,
    "residuals": residuals,
    "r2": explained,
    "influence": influence,
    "time": series_plots.over_time,
    "lags": series_plots.by_lag,
    "means": groups.means,
}
NEED_A_LINE = ("residuals", "r2", "influence")
