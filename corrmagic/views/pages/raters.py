"""What is said about raters, or the items of a scale."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.core.coefficients import Coefficient
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, span_of
from corrmagic.views.cloud import cloud_of
from corrmagic.views.pages import level_plots
from corrmagic.views.pages.answer import WHOLE_NAMES, Answer, Estimate, Name, in_full, verdict_of
from corrmagic.views.pages.corr import row_counts, subject_of
from corrmagic.views.pages.pair_canvas import swarm_of
from corrmagic.views.pages.verdicts import conditions
from corrmagic.views.plot import Line, Plot
from corrmagic.views.report import Block, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_MOST_DRAWN = 6
_AGREEMENT = (
    (0.2, "hardly agree"),
    (0.4, "agree poorly"),
    (0.6, "agree moderately"),
    (0.8, "agree well"),
    (math.inf, "agree very well"),
)
_RELIABILITY = ((0.5, "an unreliable"), (0.7, "a weak"), (0.8, "a fairly reliable"), (math.inf, "a reliable"))


def label_of(raters: RatersAnalysis, name: str) -> str:
    whose = "Cohen's" if len(raters.names) == 2 else "Fleiss's"
    return {"kappa": f"{whose} κ", "weighted_kappa": "weighted κ", "icc": "ICC", "alpha": "Cronbach's α"}[name]


def _defined(raters: RatersAnalysis) -> dict[str, Coefficient]:
    """By their labels, the leading one first."""
    names = sorted(raters.coefficients, key=lambda name: (name != raters.leading, "kappa" in name))
    found = {wording.sentence_case(label_of(raters, name)): raters.coefficients[name] for name in names}
    return {label: one for label, one in found.items() if not math.isnan(one.value)}


def caption(raters: RatersAnalysis) -> str:
    return ", ".join([*(f"{label} {fixed(one.value)}" for label, one in _defined(raters).items()), f"n = {raters.n:,}"])


def verdict(raters: RatersAnalysis) -> str:
    return verdict_of(partial(_claim, raters))


def paper_sentence(raters: RatersAnalysis) -> str:
    return f"{in_full(partial(_claim, raters))} There were {raters.n:,} complete rows."


def _claim(raters: RatersAnalysis, width: int) -> Answer:
    is_few = len(raters.names) <= 3 or width == WHOLE_NAMES
    subject = Name(wording.listing(raters.names, 100, width=width)) if is_few else f"the {len(raters.names)} columns"
    opening = conditions(raters.sample, width)

    def estimate(name: str) -> Estimate:
        found = raters.coefficients[name]
        return Estimate(label_of(raters, name), found.value, found.ci, raters.confidence)

    agreement = estimate(raters.measure_of_agreement)
    if math.isnan(agreement.value):
        why = "for want of rows that vary" if raters.n else "as no row has a value in all of them"
        return Answer(subject, f"cannot be compared, {why}", opening)
    agree = next(words for limit, words in _AGREEMENT if agreement.value < limit)
    agree = f"{'do not clearly agree beyond chance' if agreement.ci[0] <= 0 else agree} ({agreement})"
    if raters.leading == "alpha":
        alpha = estimate("alpha")
        scale = next(words for limit, words in _RELIABILITY if alpha.value < limit)
        said, aside = f"add up to {scale} scale ({alpha})", f"As raters, they {agree}."
    elif raters.has_labels:
        who = "They" if len(raters.names) == 2 else "Any two"
        said, aside = agree, f"{who} give the same label to {wording.percent(raters.share_alike)} of the rows."
    else:
        said, aside = agree, f"As one scale, their sum has {estimate('alpha')}."
    return Answer(subject, said, opening, asides=[aside], findings=raters.findings)


def plot_names(raters: RatersAnalysis) -> dict[str, Any]:
    """For each plot, its pair of raters or its one rater. Those that agree least come first."""
    if raters.has_labels:
        pairs = sorted(raters.pair_kappas, key=lambda two: np.nan_to_num(raters.pair_kappas[two]))
        return {f"{raters.names[b]} ~ {raters.names[a]}": (a, b) for a, b in pairs}
    return {raters.names[index]: index for index in np.argsort(raters.with_the_others, kind="stable").tolist()}


def _kappa_of_two(raters: RatersAnalysis) -> str:
    return "weighted κ" if raters.measure_of_agreement == "weighted_kappa" else "κ"


def _plot(raters: RatersAnalysis, which: Any, width: int) -> Plot:
    sample = raters.sample
    if raters.has_labels:
        present = np.unique(np.concatenate([sample.transformed[one].values[sample.usable] for one in which])).astype(
            int
        )
        plot = level_plots.grid(sample, which, raters.cross_table(*which), (present, present), (), width)
        return replace(plot, title=f"{_kappa_of_two(raters)} {fixed(raters.pair_kappas[which], 2)}")
    x, y = raters.mean_of_the_others(which), raters.scores[which]
    span = span_of(x, y)
    ruler = Ruler.in_units_of(sample.x, *span)
    ends = ruler.place(np.array(span))
    swarm = swarm_of(sample, ruler.place(x), ruler.place(y))
    points = cloud_of(replace(swarm, flagged=raters.rows_flagged_as("influential")))
    return Plot(
        ruler.axis(ends[0], ends[1], "mean of the others"),
        ruler.axis(ends[0], ends[1], raters.names[which]),
        (Line("guide", ends, ends, "perfect agreement"), *points.points),
        f"Scatter plot of {raters.names[which]} against the mean of the others.",
        points.density,
        points.note,
        f"r {fixed(raters.with_the_others[which], 2)}",
    )


def _numbers(raters: RatersAnalysis) -> Iterator[Block]:
    found = _defined(raters)
    columns = [
        TableColumn("", list(found), "text"),
        TableColumn("", [fixed(one.value) for one in found.values()], "bold"),
        TableColumn(
            f"{wording.level(raters.confidence)} interval", [wording.interval(*one.ci) for one in found.values()]
        ),
    ]
    yield TableBlock(columns)
    if len(raters.names) > 2:
        header = f"{_kappa_of_two(raters) if raters.has_labels else 'r'} with the others"
        values = [wording.in_a_cell(fixed(value, 2)) for value in raters.with_the_others]
        yield TableBlock([TableColumn("", shorten_apart(raters.names, 30), "text"), TableColumn(header, values)])
    if raters.observations.by and (groups := raters.listed_groups):
        own = [group.coefficients[raters.leading] for group in groups.values()]
        columns = [
            TableColumn("", shorten_apart(groups, 30), "text"),
            TableColumn("n", [f"{group.n:,}" for group in groups.values()]),
            TableColumn(label_of(raters, raters.leading), [wording.in_a_cell(fixed(one.value)) for one in own], "bold"),
            TableColumn("", [wording.interval(*one.ci) for one in own]),
        ]
        yield TableBlock(columns, f"By {raters.observations.by.name}")


def report(raters: RatersAnalysis, chosen: str = "") -> Report:
    """With `chosen`, only the plot of that name."""
    names = plot_names(raters)
    drawn = [names[chosen]] if chosen in names else list(names.values())[:_MOST_DRAWN]
    plots = [_plot(raters, which, 24 if len(drawn) == 1 else 10) for which in drawn]
    title = f"{subject_of(raters, wording.listing(raters.names, 6, width=30))} · {row_counts(raters)}"
    return Report(title, verdict(raters), raters.findings, plots, list(_numbers(raters)), caption(raters))
