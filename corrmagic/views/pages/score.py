"""What is said about predictions, of one model or several."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.score import ModelsAnalysis, ScoreAnalysis
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.axes import Ruler, plain_axis, span_of
from corrmagic.views.cloud import segments
from corrmagic.views.pages.answer import Answer, Estimate, Name, verdict_of
from corrmagic.views.pages.corr import row_counts, subject_of
from corrmagic.views.pages.effects import amount
from corrmagic.views.pages.intervals import coefficient_table, robust_note
from corrmagic.views.pages.pair_canvas import PairCanvas
from corrmagic.views.pages.verdicts import conditions
from corrmagic.views.plot import Line, Plot, Points
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_MOST_DRAWN = 6
_MOST_GROUPS = 20


def caption(models: ScoreAnalysis | ModelsAnalysis) -> str:
    if isinstance(models, ModelsAnalysis):
        return "R²: " + ", ".join(f"{score.name} {fixed(score.errors.r2)}" for score in models.scores)
    errors = models.errors
    if models.has_binary_truth:
        return f"AUC {fixed(models.auc)}, Brier score {fixed(models.brier)}, R² {fixed(errors.r2)}"
    rmse, mae, bias = (amount(models.sample.y, error, 4) for error in (errors.rmse, errors.mae, errors.bias))
    return f"R² {fixed(errors.r2)}, RMSE {rmse}, MAE {mae}, bias {bias}"


def verdict(models: ScoreAnalysis | ModelsAnalysis) -> str:
    if len(models.scores) == 1:
        return verdict_of(partial(_of_one_model, models.scores[0]))
    assert isinstance(models, ModelsAnalysis)
    return verdict_of(partial(_of_several_models, models))


def _classes(score: ScoreAnalysis, width: int) -> str:
    """The event above the other class, by their names where they have any."""
    truth = score.sample.y
    if truth.levels:
        other, event = shorten_apart(truth.levels, width)
        return f"the rows where {shorten(truth.name, width)} is {event} above those where it is {other}"
    return f"the higher class of {shorten(truth.name, width)} above the lower"


def _auc(score: ScoreAnalysis) -> Estimate:
    return Estimate("AUC", score.auc, score.auc_ci, score.confidence)


def _of_one_model(score: ScoreAnalysis, width: int) -> Answer:
    name, truth = shorten_apart((column.name for column in score.sample.columns), width)
    opening = conditions(score.sample, width)
    errors = score.errors
    if not score.n:
        return Answer(Name(name), "cannot be scored, as no row has both values", opening)
    missed = f"misses by {amount(score.sample.y, errors.mae)} on average"
    if not math.isnan(score.auc):
        said = f"ranks {_classes(score, width)} in {wording.percent(score.auc)} of pairs"
        said += f" ({_auc(score)}; guessing gives 0.50)"
    elif errors.r2 < 0:
        said = f"predicts {truth} worse than its plain mean would, and {missed} (R² = {fixed(errors.r2, 2)})"
    elif math.isnan(errors.r2):
        said = f"{missed}, and {truth} does not vary"
    else:
        said = f"explains {wording.percent(errors.r2)} of the variation in {truth}, and {missed}"
    asides = []
    measure = "AUC" if score.has_binary_truth else "R²"
    shares = {level: group.auc if score.has_binary_truth else group.errors.r2 for level, group in score.groups.items()}
    if len(shares := {level: share for level, share in shares.items() if not math.isnan(share)}) > 1:
        worst, best = (pick(shares, key=shares.__getitem__) for pick in (min, max))
        ends = [f"{fixed(shares[level], 2)} for {shorten(level_name(level), width)}" for level in (worst, best)]
        asides.append(f"{measure} runs from {ends[0]} to {ends[1]}.")
    return Answer(Name(name), said, opening, asides=asides, findings=score.findings)


def _of_several_models(models: ModelsAnalysis, width: int) -> Answer:
    names = shorten_apart((score.name for score in models.scores), width)
    first, second = models.best_first[:2]
    best = models.scores[first]
    errors = best.errors
    if math.isnan(errors.r2):
        return _of_one_model(best, width)
    truth = shorten(best.sample.y.name, width)
    by_auc = not math.isnan(best.auc)
    if by_auc:
        said = f"is best at ranking {_classes(best, width)} ({_auc(best)})"
    elif errors.r2 < 0:
        said = f"is the best, but predicts {truth} worse than its mean would (R² = {fixed(errors.r2, 2)})"
    else:
        misses = amount(best.sample.y, errors.mae)
        said = f"predicts {truth} best, with R² = {fixed(errors.r2, 2)} and misses of {misses} on average"
    key, label = ("auc", "AUC") if by_auc else ("r2", "R²")
    gap, low, high = (models.gap(second, first)[key + end] for end in ("", "_low", "_high"))
    size, *ends = wording.apart([gap, low, high], high - low)
    doubt = f"{size} in {label}, {wording.level(best.confidence)} interval {' to '.join(ends)}"
    lead = f"Its lead over {names[second]} {'is clear' if low > 0 else 'could be chance'} ({doubt})."
    if not gap:
        lead = f"It ties with {names[second]}, which has the same {label}."
    # What is wrong with a model that lost does not qualify the winner, but a code for missing values touches all.
    findings = [*best.findings, *models.notes, *(one for one in models.findings if one.code == "missing-code")]
    return Answer(Name(names[first]), said, conditions(best.sample, width), rest=lead, findings=findings)


def against_truth(score: ScoreAnalysis, all_scores: Sequence[ScoreAnalysis]) -> Plot:
    """On equal axes, which all the models share."""
    predicted, truth = score.pair.sample.columns
    span = span_of(truth.values, *(truth.measure(each.pair.sample.x) for each in all_scores))
    ruler = Ruler.in_units_of(truth, *span)
    ends = ruler.place(np.array(span))
    counted = score.pair.source.histogram
    if counted:
        shift = float(predicted.origin - truth.origin)
        counted = replace(counted, x=ruler.place(counted.x + shift), y=ruler.place(counted.y))
    x = ruler.place(truth.measure(predicted))
    y = ruler.place(truth.values)
    points = PairCanvas(score.pair).cloud(x, y, score.rows_flagged_as("influential"), counted)
    return Plot(
        ruler.axis(ends[0], ends[1], f"predicted: {predicted.name}"),
        ruler.axis(ends[0], ends[1], f"truth: {truth.name}"),
        (Line("guide", ends, ends, "perfect prediction"), *points.points),
        f"Scatter plot of {truth.name} against its prediction {predicted.name}.",
        points.density,
        points.note,
        square=True,
    )


def _row_errors(score: ScoreAnalysis) -> Plot:
    """Against the prediction: against the truth, even a flawless model's misses would slope."""
    flagged = score.rows_flagged_as("influential")
    plot = PairCanvas(score.pair).against_zero("too high by: predicted − truth", score.row_errors, flagged=flagged)
    return replace(plot, x=replace(plot.x, label=f"predicted: {plot.x.label}"))


def _calibration(score: ScoreAnalysis) -> Plot:
    bins = score.calibration
    ends = np.array([0.0, 1.0])
    marks = (
        Line("guide", ends, ends),
        Line("total", *segments(bins.predicted, bins.low, bins.high)),
        Line("fit", bins.predicted, bins.observed),
        Points("estimate", bins.predicted, bins.observed, "similar predictions, 95% interval"),
    )
    across = plain_axis(f"predicted probability: {score.name}", 0, 1)
    return Plot(across, plain_axis("share in the higher class", 0, 1), marks, f"Calibration curve of {score.name}.")


def second_plot(score: ScoreAnalysis) -> Plot:
    return _calibration(score) if score.predicts_probabilities else _row_errors(score)


def _worst_rows(score: ScoreAnalysis) -> TableBlock:
    sample = score.pair.sample
    predicted, truth = sample.columns
    indexes = score.worst(4)
    columns = [
        TableColumn.of_rows("", sample.observations, sample.rows[indexes]),
        TableColumn("truth", [truth.spell(value, 4) for value in truth.values[indexes]]),
        TableColumn("predicted", [predicted.spell(value, 4) for value in predicted.values[indexes]]),
        TableColumn("too high by", [amount(truth, miss) for miss in score.row_errors[indexes]]),
    ]
    return TableBlock(columns, f"Worst rows of {score.name}")


def _error_columns(scores: Sequence[ScoreAnalysis], *, with_auc: bool = True) -> list[TableColumn]:
    of_events = [
        TableColumn("AUC", [wording.in_a_cell(fixed(score.auc)) for score in scores]),
        TableColumn("Brier", [wording.in_a_cell(fixed(score.brier)) for score in scores]),
    ]
    truth = scores[0].sample.y
    return [
        TableColumn("R²", [fixed(score.errors.r2) for score in scores]),
        TableColumn("RMSE", [amount(truth, score.errors.rmse, 4) for score in scores]),
        TableColumn("MAE", [amount(truth, score.errors.mae, 4) for score in scores]),
        TableColumn("bias", [amount(truth, score.errors.bias) for score in scores]),
        *(of_events[not with_auc :] if any(score.has_binary_truth for score in scores) else []),
    ]


def _details(score: ScoreAnalysis) -> Iterator[Block]:
    by = score.pair.observations.by
    if by and score.groups:
        levels = list(score.groups)[:_MOST_GROUPS]
        groups = [score.groups[level] for level in levels]
        names = TableColumn("", shorten_apart(map(level_name, levels), 40), "text")
        sizes = TableColumn("n", [f"{group.pair.n:,}" for group in groups])
        yield TableBlock([names, sizes, *_error_columns(groups)], f"{score.name} by {by.name}")
    if score.pair.n and score.pair.source.has_rows:
        yield _worst_rows(score)
    yield replace(coefficient_table(score.pair), title="Correlation of truth and prediction", folded=True)
    yield from robust_note(score.pair)


def _one_model(score: ScoreAnalysis) -> Iterator[Block]:
    _, rmse, *others = _error_columns([score], with_auc=False)
    if score.has_binary_truth:
        yield Headline("AUC: how well it ranks the higher class above the lower", fixed(score.auc))
    yield Headline("R² = 1 − Se/Syy", fixed(score.errors.r2))
    yield TableBlock([replace(rmse, style="text"), *others])
    yield Note(
        f"r² is {fixed(score.pair.fit.r2)}: what R² would be after a straight-line correction. "
        "Bias is the mean of predicted − truth."
    )


def _several_models(models: ModelsAnalysis) -> Iterator[Block]:
    names = shorten_apart((score.name for score in models.scores), 40)
    r2, *others = _error_columns(models.scores)
    corrected = TableColumn("r²", [fixed(score.pair.fit.r2) for score in models.scores])
    yield TableBlock([TableColumn("", names, "text"), replace(r2, style="bold"), *others, corrected])
    key, label = ("auc", "AUC") if models.scores[0].has_binary_truth else ("r2", "R²")
    gaps = [[gap[key + end] for end in ("", "_low", "_high")] for gap in models.gaps.values()]
    if not gaps:
        return
    columns = [
        TableColumn("", names[1:], "text"),
        TableColumn("gap", [fixed(gap, signed=True) for gap, _, _ in gaps], "bold"),
        TableColumn(
            f"{wording.level(models.scores[0].confidence)} paired interval",
            [wording.interval(low, high) for _, low, high in gaps],
        ),
        TableColumn("", ["could be chance" if low <= 0 <= high else "" for _, low, high in gaps], "quiet"),
    ]
    yield TableBlock(columns, f"{label} against {names[0]}, on the same rows")


def report(models: ScoreAnalysis | ModelsAnalysis, chosen: int | None = None) -> Report:
    score = models.scores[models.best if chosen is None else chosen]
    pair = score.pair
    drawn = list(models.scores[:_MOST_DRAWN])
    if score not in drawn:
        drawn[-1] = score
    plots = [against_truth(each, models.scores) for each in drawn]
    if len(plots) == 1:
        plots.append(second_plot(score))
    subject = f"{pair.sample.y.name} against {wording.listing((each.name for each in models.scores), 4)}"
    return Report(
        f"{subject_of(score, subject)} · {row_counts(pair)}",
        verdict(models),
        models.findings,
        plots,
        list(_one_model(models) if isinstance(models, ScoreAnalysis) else _several_models(models)),
        caption(models),
        more=list(_details(score)),
    )
