"""What is said about two runs over many queries."""

from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.runs import RunsAnalysis, Verdict
from corrmagic.core.arrays import Ints
from corrmagic.core.measures.table import MEASURES, Measure
from corrmagic.names import shorten_apart
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import cloud, split_points
from corrmagic.views.pages.rank import MEASURE_NAMES, weight_sentence
from corrmagic.views.plot import Axis, Line, Plot
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, percent

_LISTED = 8
_OUTCOMES = {"up": "better", "down": "worse", "same": "equal"}


def _at_depth(measure: Measure, runs: RunsAnalysis) -> str:
    k = runs.spec["k"]
    return f"{measure.label}@{k}" if k else measure.label


def _both_means(measure: Measure, runs: RunsAnalysis) -> str:
    return " → ".join(fixed(runs.means[f"{measure.name}_{side}"].value) for side in "ab")


def caption(runs: RunsAnalysis) -> str:
    said = (
        f"Mean rank-biased overlap {fixed(runs.means['rbo'].value)}, mean Kendall {fixed(runs.means['kendall'].value)}"
    )
    if runs.verdict is None:
        return said
    return f"{said}, {_at_depth(MEASURES[0], runs)} {_both_means(MEASURES[0], runs)}"


def _overview(runs: RunsAnalysis) -> Plot:
    points = cloud(runs.overlap, runs.numbers["rbo"], np.arange(len(runs.ids)))
    across = Axis("share of items in both lists", -0.04, 1.04, tuple((i / 5, f"{20 * i}%") for i in range(6)))
    up = plain_axis("rank-biased overlap", 0, 1)
    note = f"One point per query; lower means more change at the top. {points.note.replace('rows', 'queries')}"
    return Plot(across, up, points.points, "Scatter plot with one point per query.", points.density, note.strip())


def _change_against_gain(runs: RunsAnalysis) -> Plot:
    judged = np.flatnonzero(~np.isnan(runs.gain))
    points = cloud(runs.change[judged], runs.gain[judged], judged)
    outcomes = np.select([runs.gain > 0, runs.gain < 0], ["up", "down"], "same")
    _, largest = span_of(np.abs(runs.gain))
    extent = max(largest, 0.05)
    across = plain_axis("change: 1 − rank-biased overlap", 0, 1)
    up = plain_axis(f"gain in {_at_depth(MEASURES[0], runs)}", -extent, extent)
    zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
    return Plot(
        across,
        up,
        (zero, *split_points(points, outcomes, _OUTCOMES)),
        "Scatter plot of each query's gain against its change.",
        points.density,
        f"One point per query. {points.note.replace('rows', 'queries')}".strip(),
    )


def query_table(runs: RunsAnalysis, places: Ints) -> TableBlock:
    numbers = {name: values[places] for name, values in runs.numbers.items()}
    columns = [
        TableColumn("Query, most changed first", shorten_apart((runs.ids[place] for place in places), 60), "text"),
        TableColumn("RBO", [fixed(rbo, 2) for rbo in numbers["rbo"]], "bold"),
        TableColumn("Kendall", [in_a_cell(fixed(kendall, 2)) for kendall in numbers["kendall"]]),
        TableColumn("shared", [f"{shared:,}" for shared in numbers["n_shared"]]),
    ]
    if runs.verdict:
        columns.append(TableColumn("gain", [in_a_cell(wording.signed(gain)) for gain in runs.gain[places]]))
    return TableBlock(columns, keys=places.tolist())


def _quality(runs: RunsAnalysis, verdict: Verdict) -> Iterator[Block]:
    leading, *others = MEASURES
    yield Headline(f"{_at_depth(leading, runs)} {_both_means(leading, runs)}", fixed(verdict.gain.value, signed=True))
    _, second_run = shorten_apart([runs.a.name, runs.b.name], 40)
    facts = {
        f"{second_run} wins, loses, draws": f"{verdict.wins:,}, {verdict.losses:,}, {verdict.draws:,}",
        "Gain, paired t-test": f"{wording.interval(*verdict.gain.ci)}, {wording.p_value(verdict.gain.pvalue)}",
        "Results nobody judged": f"{percent(verdict.unjudged_a)} → {percent(verdict.unjudged_b)}",
    }
    yield TableBlock.of_facts(facts | {_at_depth(measure, runs): _both_means(measure, runs) for measure in others})


def _summary(runs: RunsAnalysis) -> Iterator[Block]:
    if runs.verdict:
        yield from _quality(runs, runs.verdict)
    yield Headline(
        f"The top result changed in {runs.top_changed:,} of {len(runs.ids):,}", percent(runs.top_changed_share)
    )
    means = [runs.means[name] for name in MEASURE_NAMES]
    columns = [
        TableColumn("Mean over queries", list(MEASURE_NAMES.values()), "text"),
        TableColumn("", [fixed(mean.value) for mean in means], "bold"),
        TableColumn("95% interval", [wording.interval(*mean.ci) for mean in means]),
    ]
    yield TableBlock(columns)
    note = weight_sentence(runs.spec)
    skipped = len(runs.ids) - min(mean.n for mean in means)
    if skipped:
        note += f" The means on shared items skip {wording.count(skipped, 'query', 'queries')} with too few."
    yield Note(note)


def report(runs: RunsAnalysis) -> Report:
    subject = runs.spec["title"] or f"{runs.a.name} → {runs.b.name}"
    depth = f", top {runs.spec['k']}" if runs.spec["k"] else ""
    plots = [_overview(runs), _change_against_gain(runs)] if runs.verdict else [_overview(runs)]
    return Report(
        f"{subject} · {wording.count(len(runs.ids), 'query', 'queries')}{depth}",
        runs.findings,
        plots,
        list(_summary(runs)),
        caption(runs),
        more=[query_table(runs, runs.most_changed_first[:_LISTED])],
    )
