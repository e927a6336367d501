"""What is said about a pair."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.analysis.pair import influence
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.reading import BetterReading, warnings_of
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten_apart
from corrmagic.views.exploring import with_margins, zoomed
from corrmagic.views.pages import corr_plots, groups, levels, predictions
from corrmagic.views.pages.answer import verdict_of
from corrmagic.views.pages.claim import interval_name, symbol_of
from corrmagic.views.pages.equation import equation, parameters, r2_of
from corrmagic.views.pages.intervals import (
    coefficient_table,
    is_two_by_two,
    robust_note,
    shown_coefficients,
    slope_note,
)
from corrmagic.views.pages.pair_answer import answer
from corrmagic.views.plot import Plot
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number


def verdict(pair: PairAnalysis) -> str:
    return verdict_of(partial(answer, pair))


def caption(pair: PairAnalysis) -> str:
    coefficients = [f"{kind.label} {fixed(found.value)}" for kind, found in shown_coefficients(pair).items()]
    r2 = [f"{r2_name(pair)} {fixed(r2_of(pair))}"] if _has_an_equation(pair) else []
    return ", ".join([*coefficients, *r2, f"n = {pair.n:,}"])


def row_counts(analysis: TableAnalysis) -> str:
    sample = analysis.sample
    excluded = np.array(sample.excluded, int)
    counts = {"dropped": analysis.dropped, "excluded": sample.cases_in(excluded[sample.usable[excluded]])}
    left_out = [f"{count:,} {why}" for why, count in counts.items() if count]
    used = wording.count(analysis.n, "case" if analysis.observations.counts else "row")
    return f"{used} ({', '.join(left_out)})" if left_out else used


def subject_of(analysis: TableAnalysis, columns: str) -> str:
    """The user's title, or else the columns and how their rows were taken."""
    return str(analysis.spec["title"] or ", ".join([columns, *analysis.sample.in_words]))


def title(pair: PairAnalysis) -> str:
    x, y = pair.sample.transformed
    subject = " against ".join(shorten_apart([y.title, x.title], 80))
    parts = [subject_of(pair, subject)]
    if not pair.is_plain_line and not (pair.categories and pair.categories.is_crossed):
        parts.append(pair.model_kind.label)
    return " · ".join([*parts, row_counts(pair)])


def _bounds(pair: PairAnalysis) -> Iterator[Block]:
    ranges = {}
    for kind, found in pair.coefficients.items():
        low, high = found.bounds
        if low < high:  # rounded outwards, so that the guarantee holds for what is printed
            ranges[kind.label] = f"{fixed(math.floor(low * 1e4) / 1e4, 4)} to {fixed(math.ceil(high * 1e4) / 1e4, 4)}"
    if ranges:
        yield TableBlock.of_facts(ranges, "The exact values are guaranteed to lie within")


def _numbers(pair: PairAnalysis) -> Iterator[Block]:
    if pair.groups and pair.observations.by:
        yield from groups.numbers(pair, pair.observations.by.name)
    else:
        yield from levels.blocks(pair)
    if _has_an_equation(pair):
        pooled = "All groups together: " if pair.groups else "Plain values: " if _is_drawn_otherwise(pair) else ""
        yield Headline(pooled + equation(pair), f"{r2_name(pair)} {fixed(r2_of(pair))}")
    if pair.excluded and _has_an_equation(pair):
        yield Note(f"All rows: {equation(pair.all_rows)}, {r2_name(pair)} {fixed(r2_of(pair.all_rows))}")
    yield from parameters(pair)
    yield replace(
        coefficient_table(pair), title="All groups together" if pair.groups and not _has_an_equation(pair) else ""
    )
    yield from levels.odds(pair)
    yield from () if pair.contrast else slope_note(pair)
    yield from robust_note(pair)
    yield from _for_comparison(pair)
    yield from _bounds(pair)


def _is_drawn_otherwise(pair: PairAnalysis) -> bool:
    """Return whether the better reading, and so the picture, is of logarithms or of changes."""
    reading = pair.review.reading
    other = reading.pair if reading else pair
    return (other.sample.log, other.spec["changes"]) != (pair.sample.log, pair.spec["changes"])


def _has_an_equation(pair: PairAnalysis) -> bool:
    """Return whether it has one worth showing. Two shares say all that a table of 2 × 2 holds."""
    return pair.is_numeric and not is_two_by_two(pair)


def r2_name(pair: PairAnalysis) -> str:
    return "partial R²" if pair.observations.controls else "R²"


def _for_comparison(pair: PairAnalysis) -> Iterator[Block]:
    if pair.observations.controls and pair.is_numeric:
        yield Note(f"With nothing held fixed, r is {fixed(pair.uncontrolled_r)}.")
    if pair.observations.has_weights:
        yield Note(f"With these weights, the rows count as {number(pair.source.moments.n, 3)} equal ones.")
    if pair.follows_a_curve:
        yield Note(f"The coefficients do not follow the curve. The straight line's R² is {fixed(pair.fit.r2)}.")


def _explanation(pair: PairAnalysis) -> Iterator[Block]:
    fit = pair.fit
    sums = {
        "Total, Syy": number(fit.ss_total),
        "Regression, Sŷŷ": number(fit.ss_regression),
        "Residual, Se": number(fit.ss_residual),
    }
    yield TableBlock.of_facts(sums, "Sums of the squared strokes: Syy = Sŷŷ + Se")
    if not math.isnan(fit.r2):
        shares = (("regression", "Sŷŷ", fit.r2), ("residual", "Se", 1 - fit.r2))
        yield Bar([(role, f"{name} {wording.percent(share)}", share) for role, name, share in shares])
        r = pair.coefficient("pearson").value
        yield Note(f"R² = 1 − Se/Syy = {fixed(fit.r2)}. For this line R² = r² = ({fixed(r)})².")


def _most_influential(pair: PairAnalysis) -> TableBlock:
    rows = pair.sample.rows[influence.largest(influence.shifts_in_r(pair), 5)]
    without_each = [pair.without([row]) for row in rows.tolist()]
    columns = [TableColumn.of_rows("without", pair.observations, rows)]
    for kind in pair.coefficients:
        columns.append(TableColumn(kind.symbol, [fixed(rest.coefficient(kind.name).value) for rest in without_each]))
    columns.append(TableColumn("slope", [number(rest.fit.slope, 3) for rest in without_each]))
    return TableBlock(columns, "The rows that move r most")


def _checked(pair: PairAnalysis) -> str:
    if not pair.review.found_nothing:
        return ""
    if pair.association:
        return "Checked for deciding rows, tiny levels and reversals; none stood out." if pair.source.has_rows else ""
    if pair.is_logistic:
        return "Checked for deciding rows, separation, a bend and reversals; none stood out."
    if pair.source.has_rows:
        return "Checked for outliers, curves, groups, uneven spread, skew, drift and shapes; none stood out."
    return "Checked a sample for outliers, curves, groups, uneven spread, skew and shapes; none stood out."


def _inscription(pair: PairAnalysis) -> list[str]:
    found = pair.strength
    stated = f"{symbol_of(pair, pair.leading)} = {fixed(found.value, 2)}"
    if not math.isnan(found.ci[0]):
        stated += f", {interval_name(pair)} {wording.interval(*found.ci)}"
    return [*([equation(pair)] if pair.model and _has_an_equation(pair) else []), f"{stated}, n = {pair.n:,}"]


def _plot(pair: PairAnalysis, view: str, predict_at: Column | None, reading: BetterReading | None) -> Plot:
    if view != "values":
        plot = corr_plots.VIEWS[view](pair)
    else:
        plot = (
            corr_plots.as_read(pair, reading) if reading and predict_at is None else corr_plots.values(pair, predict_at)
        )
    if window := pair.spec["zoom"]:
        plot = zoomed(plot, window)
    return with_margins(plot) if view in ("values", "residuals") and pair.categories is None else plot


def _codings(pair: PairAnalysis) -> list[Finding]:
    """Return the notes on which level counts as 1, where the verdict names the levels and no event was guessed."""
    x, y = pair.observations.columns
    named = [x, *[y] * (not y.is_order_guessed)] if pair.contrast else []
    return [column.notes[-1] for column in named if column.levels and column.notes and not column.is_category]


def _left_to_say(pair: PairAnalysis) -> Iterator[Finding]:
    """Yield the findings, without what the verdict has told."""
    codings = _codings(pair)
    leading = next(iter(warnings_of(pair)), None)
    for finding in pair.findings:
        if finding in codings:
            continue
        is_told = finding == leading and (pair.review.reading or finding.gist)
        yield pair.observations.with_guessed_labels(replace(finding, is_told=True)) if is_told else finding


def report(pair: PairAnalysis) -> Report:
    blocks = list(_numbers(pair))
    view = pair.spec["view"]
    if view in corr_plots.NEED_A_LINE and pair.model is None:
        view = "values"
        blocks.append(Note("This view needs a fit, and there is none."))
    predict_at = prediction_point(pair)
    reading = pair.review.reading
    plot = _plot(pair, view, predict_at, reading)
    if view == "r2":
        blocks += _explanation(pair)
    elif view == "influence":
        blocks.append(_most_influential(pair))
    if predict_at is not None:
        blocks += predictions.blocks(pair, predict_at)
    plots = [plot, groups.forest(pair)] if pair.groups else [plot]
    return Report(
        title(pair),
        verdict(pair),
        list(_left_to_say(pair)),
        plots,
        blocks,
        f"Plain values: {caption(pair)}" if _is_drawn_otherwise(pair) else caption(pair),
        _checked(pair),
        inscription=_inscription(pair),
    )
