"""What is said about a pair."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.core.coefficients import Coefficient
from corrmagic.findings.review import FEWEST_ROWS, SHAPE_CODES
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.inputs.sample import Sample
from corrmagic.names import shorten_apart
from corrmagic.results.corr import SHOWN_GROUPS, CorrResult
from corrmagic.views.axes import span_of
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.corr_plots import has_line
from corrmagic.views.report import Bar, Block, Grid, Headline, Note, Report
from corrmagic.wording import fixed, interval, number, p_value

_COEFFICIENTS = {"pearson": "Pearson r", "spearman": "Spearman ρ", "kendall": "Kendall τ"}


def _coefficients(result: CorrResult) -> dict[str, Coefficient]:
    return {label: getattr(result, name) for name, label in _COEFFICIENTS.items()}


def _p_value(result: CorrResult, coefficient: Coefficient) -> str:
    return p_value(min(coefficient.pvalue * result._among, 1.0))


def adjustment(pairs: int) -> str:
    return f"p-values are adjusted for {pairs:,} pairs (Bonferroni)." if pairs > 1 else ""


def caption(result: CorrResult) -> str:
    numbers = {**{label: c.value for label, c in _coefficients(result).items()}, "R²": result.fit.r2}
    return ", ".join(f"{label} {fixed(value)}" for label, value in numbers.items()) + f", n = {result.n:,}"


def row_counts(n: int, dropped: int, sample: Sample) -> str:
    excluded = int(sample.usable[list(sample.excluded)].sum())
    left_out = [f"{count:,} {why}" for count, why in ((dropped, "dropped"), (excluded, "excluded")) if count]
    return wording.count(n, "row") + (f" ({', '.join(left_out)})" if left_out else "")


def title(result: CorrResult) -> str:
    sample, by = result._sample, result._sample.given.by
    subject = " against ".join(shorten_apart([sample.y.title, sample.x.title], 80))
    if by and sample.group is not None:
        subject += f", {by.name} = {level_name(by.levels[sample.group])}"
    return f"{result._title or subject} · {row_counts(result.n, result.dropped, sample)}"


def equation(result: CorrResult) -> str:
    if not has_line(result):
        return "No line"
    (x, y), fit = result._sample.columns, result.fit
    start = fit.intercept
    response, term = shorten_apart([y.title, x.title], 44)
    low, high = span_of(x.values)
    # Far from zero, an intercept to four digits would not reproduce the line.
    if x.kind == "date" or (high - low) * 1e4 < abs(low + float(x.origin)):
        start = float(y.origin) + result._moments.y.mean + fit.slope * (low - result._moments.x.mean)
        term = f"days since {x.spell(low)}" if x.kind == "date" else f"({term} − {x.spell(low)})"
    spread = abs(fit.slope) * (high - low) or abs(start)
    digits = 4 + (
        min(max(int(math.log10(abs(start) / spread)) - 1, 0), 11) if 0 < abs(start) / (spread or 1) < math.inf else 0
    )
    constant = y.spell(start - float(y.origin)) if y.kind == "date" else number(start, digits)
    slope = f"{'−' if fit.slope < 0 else '+'} {number(abs(fit.slope))}{' days' * (y.kind == 'date')}"
    return f"{response} = {constant} {slope} × {term}"


def coefficient_grid(result: CorrResult) -> Grid:
    rows = [[label, fixed(c.value), interval(*c.ci), _p_value(result, c)] for label, c in _coefficients(result).items()]
    header = ["", "", f"{result._confidence * 100:g}% interval", ""]
    if not result.excluded:
        return Grid(header, rows, "lbrr")
    before = [fixed(c.value) for c in _coefficients(result._all_rows).values()]
    return Grid([*header[:2], "all rows", *header[2:]], [[*r[:2], b, *r[2:]] for r, b in zip(rows, before)], "lbrrr")


def _group_grid(result: CorrResult, name: str) -> Grid:
    shown = list(result.groups.items())[:SHOWN_GROUPS]
    labels = shorten_apart((level_name(level) for level, _ in shown), 40)
    rows = [
        [
            label + " ⚠" * bool(result._warnings_by_group[level]),
            f"{group.n:,}",
            number(group.fit.slope, 3).replace(wording.UNDEFINED, "–"),
            *(fixed(c.value, 2).replace(wording.UNDEFINED, "–") for c in _coefficients(group).values()),
        ]
        for label, (level, group) in zip(labels, shown)
    ]
    rest = len(result.groups) - len(rows)
    heading = f"By {name}" + (f" ({rest} more in .groups)" if rest else "")
    return Grid(["", "n", "slope", "r", "ρ", "τ"], rows, "lrrrrr", heading)


def _bounds(result: CorrResult) -> Iterator[Block]:
    loose = {label: c.bounds for label, c in _coefficients(result).items() if c.bounds[0] < c.bounds[1]}
    if loose:
        rows = [
            [label, f"{fixed(math.floor(a * 1e4) / 1e4, 4)} to {fixed(math.ceil(b * 1e4) / 1e4, 4)}"]
            for label, (a, b) in loose.items()
        ]
        yield Grid([], rows, "lr", "The exact values are guaranteed to lie within")


def numbers(result: CorrResult) -> Iterator[Block]:
    yield Headline(equation(result), f"R² {fixed(result.fit.r2)}")
    if result.excluded:
        yield Note(f"All rows: {equation(result._all_rows)}, R² {fixed(result._all_rows.fit.r2)}")
    yield coefficient_grid(result)
    yield Note(f"Each has its own scale: don't compare them with each other. {adjustment(result._among)}".strip())
    yield from _bounds(result)
    if result.groups and (by := result._sample.given.by):
        yield _group_grid(result, by.name)


def explanation(result: CorrResult) -> Iterator[Block]:
    fit = result.fit
    yield Grid(
        [],
        [
            ["Total, Syy", number(fit.ss_total)],
            ["Regression, Sŷŷ", number(fit.ss_regression)],
            ["Residual, Se", number(fit.ss_residual)],
        ],
        "lr",
        "Sums of the squared strokes: Syy = Sŷŷ + Se",
    )
    if not math.isnan(fit.r2):
        shares = (("regression", "Sŷŷ", fit.r2), ("residual", "Se", 1 - fit.r2))
        yield Bar([(role, f"{name} {wording.percent(share)}", share) for role, name, share in shares])
        yield Note(f"R² = 1 − Se/Syy = {fixed(fit.r2)}. For this line R² = r² = ({fixed(result.pearson.value)})².")


def most_influential(result: CorrResult) -> Grid:
    found, sizes = result._influence, -np.abs(corr_plots.pulls(result))
    places = np.argpartition(sizes, min(4, result.n - 1))[:5]
    places = places[np.argsort(sizes[places])]
    rows = [
        [
            name,
            fixed(found.pearson[p]),
            fixed(found.spearman[p]),
            fixed(found.kendall[p]),
            number(found.slope[p], 3),
        ]
        for name, p in zip(result._sample.given.row_names(result._sample.rows[places]), places)
    ]
    return Grid(["without", "r", "ρ", "τ", "slope"], rows, "lrrrr", "The rows that move r most")


def prediction(result: CorrResult, at: Column) -> Iterator[Block]:
    x, y = result._sample.columns
    found = {name: values[0] for name, values in result._prediction(at).items()}

    def spell(value: float | np.datetime64) -> str:
        return str(value)[:16].replace("T", " ") if isinstance(value, np.datetime64) else number(value)

    level = f"{result._confidence * 100:g}%"
    yield Headline(f"At {x.name} = {at.spell(at.values[0])}", f"{y.name} = {spell(found['value'])}")
    spans = (("one new row", "pi"), ("their mean", "ci"))
    yield Grid(
        [],
        [
            [f"{level} interval for {what}", f"{spell(found[f'{k}_low'])} to {spell(found[f'{k}_high'])}"]
            for what, k in spans
        ],
        "lr",
    )
    if found["extrapolated"]:
        low, high = map(x.spell, result._x_range)
        yield Note(
            f"Extrapolation: the data runs from {low} to {high}, and the line may not hold beyond.",
            warns=True,
        )
    if result._has_rows and result._flagged and has_line(rest := result.without(result._flagged)):
        other = rest._prediction(at)
        if abs(other["value"][0] - found["value"]) > (other["ci_high"][0] - other["ci_low"][0]) / 4:
            yield Note(f"The flagged rows change this: without them it is {spell(other['value'][0])}.", warns=True)


def checked(result: CorrResult) -> str:
    if (
        math.isnan(result.pearson.value)
        or result.n < FEWEST_ROWS
        or any(f.code in SHAPE_CODES for f in result.findings)
    ):
        return ""
    where = "" if result._has_rows else " a sample"
    return f"Checked{where} for {wording.listing(result._checks, 9)}; none stood out."


def sentence(result: CorrResult) -> str:
    """The result as a paper would report it."""
    (x, y), level = result._sample.columns, f"{result._confidence * 100:g}%"
    stated = []
    for label, c in _coefficients(result).items():
        if not math.isnan(c.value):
            span = "" if math.isnan(c.ci[0]) else f"{level} CI {interval(*c.ci)}, "
            stated.append(f"{label} = {fixed(c.value, 2)} ({span}{_p_value(result, c)})")
    said = f"The correlation between {x.title} and {y.title} (n = {result.n:,}) was {', '.join(stated) or 'undefined'}"
    said += (
        f"; the least-squares line was {equation(result)} (R² = {fixed(result.fit.r2, 2)})."
        if has_line(result)
        else "."
    )
    if result.excluded:
        symbol, before = ("r", result._all_rows.pearson) if result._has_distances else ("ρ", result._all_rows.spearman)
        said += (
            f" We excluded {wording.count(len(result.excluded), 'observation')}"
            f" ({wording.row_list(result.excluded, 20)}, counted from 0);"
            f" with all rows, {symbol} = {fixed(before.value, 2)}."
        )
    if result.dropped:
        said += f" We left out {wording.count(result.dropped, 'observation')} with a missing or unusable value."
    return f"{said} {adjustment(result._among)}".strip()


def views_of(result: CorrResult) -> list[str]:
    return list(corr_plots.VIEWS) if result._has_rows else ["Values"]


def report(result: CorrResult, view: str = "Values", predict_at: Column | None = None) -> Report:
    blocks = list(numbers(result))
    if view in corr_plots.NEED_A_LINE and not has_line(result):
        view = "Values"
        blocks.append(Note("This view needs a line, and there is none."))
    plot = corr_plots.values(result, predict_at) if view == "Values" else corr_plots.VIEWS[view](result)
    if view == "R² explained":
        blocks += explanation(result)
    elif view == "Influence":
        blocks.append(most_influential(result))
    if predict_at is not None:
        blocks += prediction(result, predict_at)
    return Report(title(result), result.findings, [plot], blocks, caption(result), checked(result))
