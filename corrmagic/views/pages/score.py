"""What is said about predictions, of one model or several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.inputs.grouping import level_name
from corrmagic.names import shorten_apart
from corrmagic.results.score import ModelsResult, ScoreResult
from corrmagic.views.axes import Ruler, span_of
from corrmagic.views.pages.corr import coefficient_grid, row_counts
from corrmagic.views.pages.corr_plots import against_zero, cloud_of
from corrmagic.views.plot import Line, Plot
from corrmagic.views.report import Block, Grid, Headline, Note, Report
from corrmagic.wording import fixed, number

_MOST_PICTURES = 6


def scores_of(result: ScoreResult | ModelsResult) -> Sequence[ScoreResult]:
    return [result] if isinstance(result, ScoreResult) else result._scores


def caption(result: ScoreResult | ModelsResult) -> str:
    if isinstance(result, ModelsResult):
        return "R²: " + ", ".join(f"{name} {fixed(score.r2)}" for name, score in result.models.items())
    return f"R² {fixed(result.r2)}, RMSE {number(result.rmse)}, MAE {number(result.mae)}, bias {number(result.bias)}"


def _flagged(score: ScoreResult) -> tuple[int, ...]:
    return next((finding.rows for finding in score.findings if finding.code == "influential"), ())


def against_truth(score: ScoreResult, beside: Sequence[ScoreResult] = ()) -> Plot:
    """On equal axes, which are also those of the models beside it."""
    predicted, truth = score._pair._sample.columns
    everything = span_of(truth.values, *(truth.measure(other._pair._sample.x) for other in (score, *beside)))
    ruler = Ruler.of(truth, *everything)
    ends = ruler.place(np.array(everything))
    counted = score._pair._histogram
    shift = float(predicted.origin - truth.origin)
    counted = counted and replace(counted, x=ruler.place(counted.x + shift), y=ruler.place(counted.y))
    x, y = ruler.place(truth.measure(predicted)), ruler.place(truth.values)
    points = cloud_of(score._pair, x, y, _flagged(score), counted)
    marks = (Line("guide", ends, ends, "perfect prediction"), *points.points)
    across, up = (
        ruler.axis(ends[0], ends[1], f"predicted: {predicted.name}"),
        ruler.axis(ends[0], ends[1], f"truth: {truth.name}"),
    )
    alt = f"Scatter plot of {truth.name} against its prediction {predicted.name}."
    return Plot(across, up, marks, alt, points.density, points.note, square=True)


def residuals(score: ScoreResult) -> Plot:
    """Against the prediction: against the truth, even a flawless model's residuals would slope."""
    plot = against_zero(score._pair, "residual: truth − predicted", -score._misses, flagged=_flagged(score))
    return replace(plot, x=replace(plot.x, label=f"predicted: {plot.x.label}"))


def _worst_rows(score: ScoreResult) -> Grid:
    sample, sizes = score._pair._sample, -np.abs(score._misses)
    places = np.argpartition(sizes, min(3, len(sizes) - 1))[:4]
    places = places[np.argsort(sizes[places])]
    rows = [
        [name, *(c.spell(c.values[p], 4) for c in (sample.y, sample.x)), number(score._misses[p], 3)]
        for name, p in zip(sample.given.row_names(sample.rows[places]), places)
    ]
    caption = f"Worst rows of {score._name}"
    return Grid(["", "truth", "predicted", "too high by"], rows, "lrrr", caption)


def _numbers(score: ScoreResult) -> list[str]:
    return [fixed(score.r2), number(score.rmse), number(score.mae), number(score.bias, 3)]


def details(score: ScoreResult) -> Iterator[Block]:
    if score.groups and (by := score._pair._sample.given.by):
        labels = shorten_apart(map(level_name, list(score.groups)[:20]), 40)
        rows = [[label, f"{group.n:,}", *_numbers(group)] for label, group in zip(labels, score.groups.values())]
        yield Grid(
            ["", "n", "R²", "RMSE", "MAE", "bias"],
            rows,
            "lrrrrr",
            f"{score._name} by {by.name}",
        )
    if score.n and score._pair._has_rows:
        yield _worst_rows(score)
    yield replace(coefficient_grid(score._pair), title="Correlation of truth and prediction", folded=True)


def summary(result: ScoreResult | ModelsResult) -> Iterator[Block]:
    if isinstance(result, ScoreResult):
        yield Headline("R² = 1 − Se/Syy", fixed(result.r2))
        yield Grid(["RMSE", "MAE", "bias"], [_numbers(result)[1:]], "lrr")
        yield Note(
            f"r² is {fixed(result.r2_fitted)}: what R² would be after a straight-line correction. "
            "Bias is the mean of predicted − truth."
        )
        return
    labels = dict(zip(result.models, shorten_apart(result.models, 40)))
    rows = [[labels[name], *_numbers(s), fixed(s.r2_fitted)] for name, s in result.models.items()]
    yield Grid(["", "R²", "RMSE", "MAE", "bias", "r²"], rows, "lbrrrr")
    gaps = [
        [labels[name], fixed(gap["r2"], signed=True), wording.interval(gap["r2_low"], gap["r2_high"]),
         "could be chance" if gap["r2_low"] <= 0 <= gap["r2_high"] else ""]
        for name, gap in result._gaps.items()
    ]  # fmt: skip
    first = labels[result._scores[0]._name]
    if gaps:
        yield Grid(["", "gap", "95% paired interval", ""], gaps, "lbrq", f"R² against {first}, on the same rows")


def report(result: ScoreResult | ModelsResult, chosen: int = 0) -> Report:
    scores = scores_of(result)
    score, truth = scores[chosen], scores[0]._pair._sample.y.name
    shown = list(scores[:_MOST_PICTURES])
    if score not in shown:
        shown[-1] = score
    pictures = [against_truth(each, scores) for each in shown]
    subject = f"{truth} against {wording.listing((each._name for each in scores), 4)}"
    return Report(
        f"{result._title or subject} · {row_counts(score.n, score.dropped, score._pair._sample)}",
        result.findings,
        [*pictures, residuals(score)] if len(scores) == 1 else pictures,
        list(summary(result)),
        caption(result),
        more=list(details(score)),
    )
