"""What is said about a pair."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis import influence, prediction
from corrmagic.analysis.pair import CHECKED_GROUPS, PairAnalysis
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.inputs.sample import Sample
from corrmagic.names import shorten_apart
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.equation import equation
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, interval, number, p_value


def adjustment(pairs: int) -> str:
    return f"p-values are adjusted for {pairs:,} pairs (Bonferroni)." if pairs > 1 else ""


def caption(pair: PairAnalysis) -> str:
    coefficients = [f"{row.kind.label} {fixed(row.value)}" for row in pair.coefficient_rows]
    return ", ".join([*coefficients, f"R² {fixed(pair.fit.r2)}", f"n = {pair.n:,}"])


def row_counts(n: int, dropped: int, sample: Sample) -> str:
    counts = {"dropped": dropped, "excluded": int(sample.usable[list(sample.excluded)].sum())}
    left_out = [f"{count:,} {why}" for why, count in counts.items() if count]
    used = wording.count(n, "row")
    return f"{used} ({', '.join(left_out)})" if left_out else used


def title(pair: PairAnalysis) -> str:
    sample = pair.sample
    subject = " against ".join(shorten_apart([sample.y.title, sample.x.title], 80))
    by = pair.given.by
    if by and pair.group is not None:
        subject += f", {by.name} = {level_name(by.levels[pair.group])}"
    return f"{pair.spec['title'] or subject} · {row_counts(pair.n, pair.source.dropped, sample)}"


def coefficient_table(pair: PairAnalysis) -> TableBlock:
    rows = pair.coefficient_rows
    columns = [
        TableColumn("", [row.kind.label for row in rows], "text"),
        TableColumn("", [fixed(row.value) for row in rows], "bold"),
    ]
    if pair.excluded:
        columns.append(TableColumn("all rows", [fixed(row.value) for row in pair.all_rows.coefficient_rows]))
    columns.append(TableColumn(f"{wording.level(pair.confidence)} interval", [interval(*row.ci) for row in rows]))
    columns.append(TableColumn("", [p_value(row.pvalue) for row in rows]))
    return TableBlock(columns)


def _group_table(pair: PairAnalysis, by: str) -> TableBlock:
    levels = list(pair.groups)[:CHECKED_GROUPS]
    groups = [pair.groups[level] for level in levels]
    names = shorten_apart(map(level_name, levels), 40)
    columns = [
        TableColumn("", [f"{name} ⚠" if group.shape_warnings else name for name, group in zip(names, groups)], "text"),
        TableColumn("n", [f"{group.n:,}" for group in groups]),
        TableColumn("slope", [in_a_cell(number(group.fit.slope, 3)) for group in groups]),
    ]
    for name, kind in COEFFICIENTS.items():
        values = [group.coefficient(name).value for group in groups]
        columns.append(TableColumn(kind.symbol, [in_a_cell(fixed(value, 2)) for value in values]))
    unlisted = len(pair.groups) - len(groups)
    return TableBlock(columns, f"By {by} ({unlisted} more in .groups)" if unlisted else f"By {by}")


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
    yield Headline(equation(pair), f"R² {fixed(pair.fit.r2)}")
    if pair.excluded:
        yield Note(f"All rows: {equation(pair.all_rows)}, R² {fixed(pair.all_rows.fit.r2)}")
    yield coefficient_table(pair)
    yield Note(f"Each has its own scale: don't compare them with each other. {adjustment(pair.picked_from)}".strip())
    yield from _bounds(pair)
    if pair.groups and pair.given.by:
        yield _group_table(pair, pair.given.by.name)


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
    without_each = influence.influence(pair)
    places = influence.largest(influence.pulls(pair), 5)
    columns = [TableColumn("without", pair.given.row_names(pair.sample.rows[places]), "text")]
    for name, kind in COEFFICIENTS.items():
        columns.append(TableColumn(kind.symbol, [fixed(value) for value in getattr(without_each, name)[places]]))
    columns.append(TableColumn("slope", [number(slope, 3) for slope in without_each.slope[places]]))
    return TableBlock(columns, "The rows that move r most")


def _predicted(value: float | np.datetime64) -> str:
    return str(value)[:16].replace("T", " ") if isinstance(value, np.datetime64) else number(value)


def _prediction(pair: PairAnalysis, at: Column) -> Iterator[Block]:
    x, y = pair.sample.columns
    found = {name: values[0] for name, values in prediction.predict(pair, at).in_user_units().items()}
    yield Headline(f"At {x.name} = {at.spell(at.values[0])}", f"{y.name} = {_predicted(found['value'])}")
    level = wording.level(pair.confidence)
    intervals = {
        f"{level} interval for one new row": f"{_predicted(found['pi_low'])} to {_predicted(found['pi_high'])}",
        f"{level} interval for their mean": f"{_predicted(found['ci_low'])} to {_predicted(found['ci_high'])}",
    }
    yield TableBlock.of_facts(intervals)
    if found["extrapolated"]:
        low, high = map(x.spell, pair.source.x_range)
        yield Note(f"Extrapolation: the data runs from {low} to {high}, and the line may not hold beyond.", warns=True)
    other = prediction.without_flagged_rows(pair, at)
    if other is not None:
        yield Note(f"The flagged rows change this: without them it is {_predicted(other[0])}.", warns=True)


def _checked(pair: PairAnalysis) -> str:
    if not pair.passed_review:
        return ""
    if pair.source.has_rows:
        return "Checked for outliers, curves, groups, uneven spread, skew, drift and shapes; none stood out."
    return "Checked a sample for outliers, curves, groups, uneven spread, skew and shapes; none stood out."


def views_of(pair: PairAnalysis) -> list[str]:
    return list(corr_plots.VIEWS) if pair.source.has_rows else ["Values"]


def report(pair: PairAnalysis, view: str = "Values", predict_at: Column | None = None) -> Report:
    blocks = list(_numbers(pair))
    if view in corr_plots.NEED_A_LINE and pair.model is None:
        view = "Values"
        blocks.append(Note("This view needs a line, and there is none."))
    plot = corr_plots.values(pair, predict_at) if view == "Values" else corr_plots.VIEWS[view](pair)
    if view == "R² explained":
        blocks += _explanation(pair)
    elif view == "Influence":
        blocks.append(_most_influential(pair))
    if predict_at is not None:
        blocks += _prediction(pair, predict_at)
    return Report(title(pair), pair.findings, [plot], blocks, caption(pair), _checked(pair))
