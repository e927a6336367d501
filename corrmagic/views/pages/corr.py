"""What is said about a pair."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis import influence, prediction
from corrmagic.analysis.pair import PairAnalysis, coefficients_for
from corrmagic.analysis.pair_view import prediction_point
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.inputs.sample import Sample
from corrmagic.names import shorten_apart
from corrmagic.views.axes import span_of
from corrmagic.views.exploring import with_margins, zoomed
from corrmagic.views.pages import corr_plots, groups
from corrmagic.views.pages.equation import equation, parameters, r2_of
from corrmagic.views.pages.intervals import coefficient_table, robust_note, slope_note
from corrmagic.views.plot import Plot
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, number


def adjustment(pair: PairAnalysis) -> str:
    return pair.picked_from.in_words if pair.picked_from else ""


def caption(pair: PairAnalysis) -> str:
    kinds = [COEFFICIENTS[name] for name in coefficients_for(pair.given)]
    coefficients = [f"{kind.label} {fixed(pair.coefficient(kind.name).value)}" for kind in kinds]
    return ", ".join([*coefficients, f"{r2_name(pair)} {fixed(r2_of(pair))}", f"n = {pair.n:,}"])


def row_counts(n: int, dropped: int, sample: Sample) -> str:
    counts = {"dropped": dropped, "excluded": int(sample.usable[list(sample.excluded)].sum())}
    left_out = [f"{count:,} {why}" for why, count in counts.items() if count]
    used = wording.count(n, "row")
    return f"{used} ({', '.join(left_out)})" if left_out else used


def how_it_was_computed(pair: PairAnalysis) -> list[str]:
    """In words, what the names of the columns do not say."""
    phrases = [pair.sample.held_fixed] if pair.given.controls else []
    if pair.given.weights:
        phrases.append(f"weighted by {pair.given.weights.name}")
    if time := pair.given.extras.get("time"):
        phrases.append(f"in order of {time.name}")
    by = pair.given.by
    if by and pair.group is not None:
        phrases.append(f"{by.name} = {level_name(by.levels[pair.group])}")
    return phrases


def title(pair: PairAnalysis) -> str:
    x, y = pair.sample.transformed
    subject = " against ".join(shorten_apart([y.title, x.title], 80))
    parts = [pair.spec["title"] or ", ".join([subject, *how_it_was_computed(pair)])]
    if not pair.is_plain_line:
        parts.append(pair.model_kind.label)
    return " · ".join([*parts, row_counts(pair.n, pair.source.dropped, pair.sample)])


def _bounds(pair: PairAnalysis) -> Iterator[Block]:
    ranges = {}
    for row in pair.coefficient_rows:
        low, high = row.bounds
        if low < high:  # rounded outwards, so that the guarantee holds for what is printed
            ranges[row.kind.label] = (
                f"{fixed(math.floor(low * 1e4) / 1e4, 4)} to {fixed(math.ceil(high * 1e4) / 1e4, 4)}"
            )
    if ranges:
        yield TableBlock.of_facts(ranges, "The exact values are guaranteed to lie within")


def _numbers(pair: PairAnalysis) -> Iterator[Block]:
    yield Headline(equation(pair), f"{r2_name(pair)} {fixed(r2_of(pair))}")
    if pair.excluded:
        yield Note(f"All rows: {equation(pair.all_rows)}, {r2_name(pair)} {fixed(r2_of(pair.all_rows))}")
    yield from parameters(pair)
    yield coefficient_table(pair)
    if adjustment(pair):
        yield Note(adjustment(pair))
    yield from slope_note(pair)
    yield from robust_note(pair)
    yield from _for_comparison(pair)
    yield from _bounds(pair)
    if pair.groups and pair.given.by:
        yield from groups.numbers(pair, pair.given.by.name)


def r2_name(pair: PairAnalysis) -> str:
    return "partial R²" if pair.given.controls else "R²"


def _for_comparison(pair: PairAnalysis) -> Iterator[Block]:
    if pair.given.controls:
        yield Note(f"With nothing held fixed, r is {fixed(pair.uncontrolled_r)}.")
    if pair.given.weights:
        yield Note(f"With these weights, the rows count as {number(pair.source.moments.n, 3)} equal ones.")
    if pair.model and not pair.model.is_straight:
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
    rows = pair.sample.rows[influence.largest(influence.pulls(pair), 5)]
    without_each = [pair.without([row]) for row in rows.tolist()]
    columns = [TableColumn("without", pair.given.row_names(rows), "text")]
    for name in coefficients_for(pair.given):
        values = [fixed(rest.coefficient(name).value) for rest in without_each]
        columns.append(TableColumn(COEFFICIENTS[name].symbol, values))
    columns.append(TableColumn("slope", [number(rest.fit.slope, 3) for rest in without_each]))
    return TableBlock(columns, "The rows that move r most")


def predicted(value: float | np.datetime64) -> str:
    return str(value)[:16].replace("T", " ") if isinstance(value, np.datetime64) else number(value)


def _prediction(pair: PairAnalysis, at: Column) -> Iterator[Block]:
    x, y = pair.sample.columns
    found = {name: values[0] for name, values in prediction.predict(pair, at).in_user_units().items()}
    yield Headline(f"At {x.name} = {at.spell(at.values[0])}", f"{y.name} = {predicted(found['value'])}")
    level = wording.level(pair.confidence)
    mean = "geometric mean" if y.logged else "mean"
    intervals = {
        f"{level} interval for one new row": f"{predicted(found['pi_low'])} to {predicted(found['pi_high'])}",
        f"{level} interval for their {mean}": f"{predicted(found['ci_low'])} to {predicted(found['ci_high'])}",
    }
    yield TableBlock.of_facts(intervals)
    if y.kind == "number" and found["pi_low"] < 0 < span_of(y.absolute)[0] and not y.logged:
        yield Note(f"The interval reaches below zero, though {y.name} never does. Try log y.", warns=True)
    if found["extrapolated"]:
        low, high = map(x.spell, pair.source.x_range)
        yield Note(f"Extrapolation: the data runs from {low} to {high}, and the fit may not hold beyond.", warns=True)
    other = prediction.without_flagged_rows(pair, at)
    if other is not None:
        yield Note(f"The flagged rows change this: without them it is {predicted(other[0])}.", warns=True)


def _checked(pair: PairAnalysis) -> str:
    if not pair.passed_review:
        return ""
    if pair.source.has_rows:
        return "Checked for outliers, curves, groups, uneven spread, skew, drift and shapes; none stood out."
    return "Checked a sample for outliers, curves, groups, uneven spread, skew and shapes; none stood out."


def _inscription(pair: PairAnalysis) -> list[str]:
    row = pair.leading_row
    robust = "robust " if row.textbook_ci else ""
    partial = "partial " if pair.given.controls else ""
    stated = f"{partial}{row.kind.symbol} = {fixed(row.value, 2)}"
    if not math.isnan(row.ci[0]):
        stated += f", {robust}{wording.level(pair.confidence)} CI {wording.interval(*row.ci)}"
    return [*([equation(pair)] if pair.model else []), f"{stated}, n = {pair.n:,}"]


def _plot(pair: PairAnalysis, view: str, predict_at: Column | None) -> Plot:
    plot = corr_plots.values(pair, predict_at) if view == "values" else corr_plots.VIEWS[view](pair)
    if window := pair.spec["zoom"]:
        plot = zoomed(plot, window)
    return with_margins(plot) if view in ("values", "residuals") else plot


def report(pair: PairAnalysis) -> Report:
    blocks = list(_numbers(pair))
    view = pair.spec["view"]
    if view in corr_plots.NEED_A_LINE and pair.model is None:
        view = "values"
        blocks.append(Note("This view needs a fit, and there is none."))
    predict_at = prediction_point(pair)
    plot = _plot(pair, view, predict_at)
    if view == "r2":
        blocks += _explanation(pair)
    elif view == "influence":
        blocks.append(_most_influential(pair))
    if predict_at is not None:
        blocks += _prediction(pair, predict_at)
    plots = [plot, groups.forest(pair)] if pair.groups else [plot]
    return Report(
        title(pair), pair.findings, plots, blocks, caption(pair), _checked(pair), inscription=_inscription(pair)
    )
