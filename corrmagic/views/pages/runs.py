"""What is said about two runs over many queries."""

from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.names import shorten_apart
from corrmagic.results.runs import RunsResult
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import cloud
from corrmagic.views.pages.rank import MEASURE_NAMES, weight_sentence
from corrmagic.views.plot import Axis, Line, Plot, Points
from corrmagic.views.report import Block, Grid, Headline, Note, Report
from corrmagic.wording import fixed, percent

_LISTED = 8


def _ndcg_name(result: RunsResult) -> str:
    return f"nDCG@{result._options.k}" if result._options.k else "nDCG"


def caption(result: RunsResult) -> str:
    means = result._means
    said = f"Mean rank-biased overlap {fixed(means['rbo'].value)}, mean Kendall {fixed(means['kendall'].value)}"
    if result._judgments is None:
        return said
    return f"{said}, {_ndcg_name(result)} {fixed(means['ndcg_a'].value)} → {fixed(means['ndcg_b'].value)}"


def overview(result: RunsResult) -> Plot:
    points = cloud(result._overlap, result._measured["rbo"], np.arange(len(result._ids)))
    across = Axis("share of items in both lists", -0.04, 1.04, tuple((i / 5, f"{20 * i}%") for i in range(6)))
    note = f"One point per query; lower means more change at the top. {points.note.replace('rows', 'queries')}"
    up = plain_axis("rank-biased overlap", 0, 1)
    return Plot(across, up, points.points, "Scatter plot with one point per query.", points.density, note.strip())


def change_against_gain(result: RunsResult) -> Plot:
    judged = np.flatnonzero(~np.isnan(result._gain))
    change, gain = 1 - result._measured["rbo"][judged], result._gain[judged]
    points = cloud(change, gain, judged)
    dots = points.points[0]
    ids = np.empty(0, int) if dots.ids is None else dots.ids
    outcomes = (
        ("up", "better", result._gain[ids] > 0),
        ("down", "worse", result._gain[ids] < 0),
        ("same", "equal", result._gain[ids] == 0),
    )
    marks = [Points(role, dots.x[keep], dots.y[keep], label, ids=ids[keep]) for role, label, keep in outcomes]
    across, reach = plain_axis("change: 1 − rank-biased overlap", 0, 1), max(*span_of(np.abs(gain)), 0.05)
    zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
    up = plain_axis(f"gain in {_ndcg_name(result)}", -reach, reach)
    note = f"One point per query. {points.note.replace('rows', 'queries')}".strip()
    return Plot(
        across,
        up,
        (zero, *marks),
        "Scatter plot of each query's gain against its change.",
        points.density,
        note,
    )


def by_change(result: RunsResult) -> Ints:
    return np.argsort(result._measured["rbo"], kind="stable")


def query_grid(result: RunsResult, places: Ints) -> Grid:
    numbers = result._measured
    gain: Floats | None = None if result._judgments is None else result._gain
    rows = [
        [
            label,
            fixed(numbers["rbo"][p], 2),
            fixed(numbers["kendall"][p], 2).replace(wording.UNDEFINED, "–"),
            f"{numbers['n_shared'][p]:,}",
            *([] if gain is None else [wording.signed(gain[p]).replace(wording.UNDEFINED, "–")]),
        ]
        for p, label in zip(places, shorten_apart((result._ids[p] for p in places), 60))
    ]
    header = ["Query, most changed first", "RBO", "Kendall", "shared", *([] if gain is None else ["gain"])]
    return Grid(header, rows, "lb" + "r" * (len(header) - 2), keys=places.tolist())


def _quality(result: RunsResult) -> Iterator[Block]:
    verdict, means = result._verdict, result._means
    gain = verdict["gain"]
    _, b = shorten_apart([result._a.name, result._b.name], 40)
    yield Headline(
        f"{_ndcg_name(result)} {fixed(means['ndcg_a'].value)} → {fixed(means['ndcg_b'].value)}",
        fixed(gain.value, signed=True),
    )
    rows = [
        [f"{b} wins, loses, draws", f"{verdict['wins']:,}, {verdict['losses']:,}, {verdict['draws']:,}"],
        ["Gain, paired t-test", f"{wording.interval(*gain.ci)}, {wording.p_value(gain.pvalue)}"],
        ["Results nobody judged", f"{percent(verdict['unjudged_a'])} → {percent(verdict['unjudged_b'])}"],
    ]
    yield Grid([], rows, "lr")


def summary(result: RunsResult) -> Iterator[Block]:
    if result._judgments is not None:
        yield from _quality(result)
    changed = result._measured["_top_changed"]
    yield Headline(f"The top result changed in {changed.sum():,} of {len(changed):,}", percent(changed.mean()))
    means = {label: result._means[name] for name, label in MEASURE_NAMES.items()}
    rows = [[label, fixed(mean.value), wording.interval(*mean.ci)] for label, mean in means.items()]
    yield Grid(["Mean over queries", "", "95% interval"], rows, "lbr")
    undefined = len(changed) - min(mean.n for mean in means.values())
    skipped = f" The means on shared items skip {wording.count(undefined, 'query', 'queries')} with too few." * bool(
        undefined
    )
    yield Note(weight_sentence(result._options) + skipped)


def report(result: RunsResult) -> Report:
    depth = f", top {result._options.k}" if result._options.k else ""
    subject = result._title or f"{result._a.name} → {result._b.name}"
    return Report(
        f"{subject} · {wording.count(len(result._ids), 'query', 'queries')}{depth}",
        result.findings,
        [overview(result), *([] if result._judgments is None else [change_against_gain(result)])],
        list(summary(result)),
        caption(result),
        more=[query_grid(result, by_change(result)[:_LISTED])],
    )
