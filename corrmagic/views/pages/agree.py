"""What is said about two measurements of the same thing."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.traces import Rows
from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, span_of
from corrmagic.views.pages import raters
from corrmagic.views.pages.answer import Answer, Name, verdict_of
from corrmagic.views.pages.corr import row_counts, subject_of
from corrmagic.views.pages.effects import Effect, amount
from corrmagic.views.pages.pair_canvas import PairCanvas, drawn_in
from corrmagic.views.pages.sentence import left_out
from corrmagic.views.pages.verdicts import conditions
from corrmagic.views.plot import Line, Plot
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_MOST_GROUPS = 20
_AT_THE_EDGE = "Far-off excluded rows are drawn at the edge."


def _difference(measured: AgreeAnalysis) -> str:
    a, b = shorten_apart((column.name for column in measured.pair.sample.columns), 30)
    return f"{b} / {a}" if measured.pair.sample.log else f"{b} − {a}"


def _bias(measured: AgreeAnalysis) -> str:
    found = measured.agreement
    is_only_rounding = abs(found.bias) < 1e-12 * found.sd
    return amount(measured.sample.x, measured.in_users_terms(0.0 if is_only_rounding else found.bias))


def _between(measured: AgreeAnalysis, ends: tuple[float, float]) -> str:
    if np.isnan(ends[0]):
        return "–"
    if measured.sample.x.kind != "number":
        return f"[{', '.join(amount(measured.sample.x, end, 2) for end in ends)}]"
    return wording.span(*map(measured.in_users_terms, ends))


def caption(measured: AgreeAnalysis) -> str:
    found = measured.agreement
    bias = "ratio" if measured.pair.sample.log else "bias"
    return (
        f"{bias} {_bias(measured)}, limits of agreement {_between(measured, found.limits)}, "
        f"concordance {fixed(found.concordance)}, n = {measured.pair.n:,}"
    )


def verdict(measured: AgreeAnalysis) -> str:
    return verdict_of(partial(_claim, measured))


def _claim(measured: AgreeAnalysis, width: int) -> Answer:
    found = measured.agreement
    sample = measured.sample
    a, b = shorten_apart((column.name for column in sample.columns), width)
    opening = conditions(sample, width)
    if math.isnan(found.bias_ci[0]):
        return Answer(Name(b), f"and {a} have too few rows to tell whether they agree", opening)
    scale = Column("", np.empty(0), sample.x.kind, logged=sample.x.logged)
    low, high = found.bias_ci
    bias = Effect(scale, found.bias, found.bias_ci, measured.confidence)
    if not found.sd > 1e-12 * float(np.abs(sample.x.values).max()):  # what is left is rounding error
        is_equal = not abs(found.bias) > 1e-12 * float(np.abs(sample.x.values).max())
        gap = f"is {Effect(scale, found.bias).comparison} than"
        return Answer(Name(b), f"{'equals' if is_equal else gap} {a} in every row", opening, findings=measured.findings)
    said = f"runs {bias.comparison} {'as' if bias.is_a_factor else 'than'} {a} on average{bias.interval}"
    if low <= 0 <= high:
        said = f"is not clearly higher or lower than {a}: they differ by {bias.size} on average{bias.interval}"
    ends = list(map(measured.in_users_terms, found.limits))
    is_a_time = sample.x.kind != "number"
    limits = " to ".join(
        [amount(scale, end, 2) for end in ends] if is_a_time else wording.apart(ends, ends[1] - ends[0])
    )
    difference = f"{b} / {a}" if sample.log else f"{b} − {a}"
    rest = f"For {wording.level(measured.confidence)} of single rows, expect {difference} to be {limits}."
    return Answer(Name(b), said, opening, rest=rest, findings=measured.findings)


def paper_sentence(measured: AgreeAnalysis) -> str:
    """As a paper would report it."""
    pair, found = measured.pair, measured.agreement
    a, b = (column.name for column in pair.sample.columns)
    level = wording.level(pair.confidence)
    subject = f"geometric mean of {b} / {a}" if pair.sample.log else f"mean of {b} − {a}"
    said = (
        f"The {subject} (n = {pair.n:,}) was {_bias(measured)} ({level} CI {_between(measured, found.bias_ci)}), "
        f"with {level} limits of agreement {_between(measured, found.limits)} and a concordance correlation of "
        f"{fixed(found.concordance, 2)}."
    )
    groups = [
        f"For {name}, it was {_bias(g)} {_between(g, g.agreement.bias_ci)}."
        for name, g in measured.listed_groups.items()
    ]
    return " ".join([said, *groups, *left_out(pair)])


def _against_each_other(measured: AgreeAnalysis) -> Plot:
    a, b = measured.pair.sample.columns
    span = span_of(a.values, a.measure(b))
    ruler = Ruler.in_units_of(a, *span)
    ends = ruler.place(np.array(span))
    flagged = measured.rows_flagged_as("influential")
    left_out, their_a, their_b = measured.excluded_rows
    excluded = Rows(left_out, *(drawn_in(ruler.place(theirs), ends, 0.15) for theirs in (their_a, their_b)))
    is_drawn_in = (excluded.x != ruler.place(their_a)).any() or (excluded.y != ruler.place(their_b)).any()
    points = PairCanvas(measured.pair).cloud(
        ruler.place(a.values), ruler.place(a.measure(b)), flagged, excluded=excluded
    )
    return Plot(
        ruler.axis(ends[0], ends[1], a.name),
        ruler.axis(ends[0], ends[1], b.name),
        (Line("guide", ends, ends, "perfect agreement"), *points.points),
        f"Scatter plot of {b.name} against {a.name}.",
        points.density,
        f"{points.note} {_AT_THE_EDGE if is_drawn_in else ''}".strip(),
        square=True,
    )


def _bland_altman(measured: AgreeAnalysis) -> Plot:
    a = measured.pair.sample.x
    found = measured.agreement
    levels = np.array([0, found.bias, *found.limits])
    means = measured.means
    across = Ruler.in_units_of(a, *span_of(means))
    unit = Column("", np.empty(0), "number" if a.kind == "number" else "duration", logged=a.logged)
    up = Ruler.of(unit, *span_of(measured.differences, levels))
    x = across.place(means)
    y = up.place(measured.differences)
    left_out, their_a, their_b = measured.excluded_rows
    at_x, at_y = across.place(their_a / 2 + their_b / 2), up.place(their_b - their_a)
    excluded = Rows(left_out, drawn_in(at_x, x, 0.15), drawn_in(at_y, np.append(y, up.place(levels)), 0.15))
    points = PairCanvas(measured.pair).cloud(x, y, measured.rows_flagged_as("influential"), excluded=excluded)
    x_axis = across.axis(*span_of(x), "mean of the two")
    ends = np.array([x_axis.low, x_axis.high])
    styles = (("guide", ""), ("fit", "bias"), ("extension", "limits of agreement"), ("extension", ""))
    heights = up.place(levels)
    lines = [Line(role, ends, np.full(2, at), label) for (role, label), at in zip(styles, heights) if np.isfinite(at)]
    return Plot(
        x_axis,
        up.axis(*span_of(y, heights), _difference(measured)),
        (*lines, *(replace(mark, label="") for mark in points.points)),
        "Bland and Altman's plot of each row's difference against its mean.",
        points.density,
        _AT_THE_EDGE if (excluded.x != at_x).any() or (excluded.y != at_y).any() else "",
    )


def _numbers(measured: AgreeAnalysis) -> Iterator[Block]:
    found = measured.agreement
    level = wording.level(measured.pair.confidence)
    yield Headline(f"{_difference(measured)}, on average", _bias(measured))
    facts = {
        f"Its {level} interval": _between(measured, found.bias_ci),
        f"Limits of agreement, for {level} of rows": _between(measured, found.limits),
        "Lin's concordance": fixed(found.concordance),
    }
    for name in ("weighted_kappa", "kappa"):
        if not math.isnan((kappa := measured.raters.coefficients[name]).value):
            facts[raters.label_of(measured.raters, name)] = f"{fixed(kappa.value)} {wording.interval(*kappa.ci)}"
    yield TableBlock.of_facts(facts)
    r = fixed(measured.pair.coefficient("pearson").value)
    yield Note(f"They agree if differences as large as the limits do not matter. r is {r}, but r is blind to a bias.")


def _by_group(measured: AgreeAnalysis) -> Iterator[Block]:
    by = measured.pair.observations.by
    if not (by and measured.groups):
        return
    levels = list(measured.groups)[:_MOST_GROUPS]
    groups = [measured.groups[level] for level in levels]
    columns = [
        TableColumn("", shorten_apart(map(level_name, levels), 30), "text"),
        TableColumn("n", [f"{group.pair.n:,}" for group in groups]),
        TableColumn("bias", [wording.in_a_cell(_bias(group)) for group in groups], "bold"),
        TableColumn("its interval", [_between(group, group.agreement.bias_ci) for group in groups]),
        TableColumn("limits", [_between(group, group.agreement.limits) for group in groups]),
        TableColumn("concordance", [wording.in_a_cell(fixed(group.agreement.concordance)) for group in groups]),
    ]
    unlisted = len(measured.groups) - len(groups)
    yield TableBlock(columns, f"By {by.name} ({unlisted} more in .groups)" if unlisted else f"By {by.name}")


def report(measured: AgreeAnalysis) -> Report:
    pair = measured.pair
    a, b = shorten_apart((column.name for column in pair.sample.columns), 60)
    subject = subject_of(measured, f"{b} against {a}")
    return Report(
        f"{subject} · {row_counts(pair)}",
        verdict(measured),
        measured.findings,
        [_against_each_other(measured), _bland_altman(measured)],
        list(_numbers(measured)),
        caption(measured),
        more=list(_by_group(measured)),
    )
