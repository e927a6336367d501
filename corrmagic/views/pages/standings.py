"""What two runs and a leaderboard both say: their settings, their reach, a table for a paper and a failed gate."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from corrmagic import wording
from corrmagic.analysis.rankings.over_queries import OverQueries
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages import gains
from corrmagic.views.report import Note, TableBlock, TableColumn
from corrmagic.wording import fixed


def subject(analysis: OverQueries, names: str, queries: int) -> str:
    spec = analysis.spec
    details = [wording.count(queries, "query", "queries")]
    details += [f"top {spec['k']}"] if spec["k"] else []
    details += [weighted(analysis, 30)] if analysis.collection.weights else []
    details += [f"relevant from grade {spec['relevant']:g}"] if spec["relevant"] else []
    return f"{spec['title'] or names} · {', '.join(details)}"


def weighted(analysis: OverQueries, width: int) -> str:
    if (weights := analysis.collection.weights) is None:
        return ""
    return "weighted" if weights.name == "weights" else f"weighted by {shorten(weights.name, width)}"


def coverage_notes(analysis: OverQueries) -> Iterator[Note]:
    if shown := analysis.items_shown:
        counts = [f"{count:,} for {name}" for name, count in zip(shorten_apart(analysis.names, 24), shown)]
        yield Note(f"The number of distinct items in the top {analysis.depth:,} is {wording.listing(counts, 12)}.")


def in_order_of_standing(quality: Quality) -> list[int]:
    """The best first, below the baseline if there is one."""
    return sorted(quality.best_first, key=lambda run: not (quality.has_baseline and run == 0))


def beaten_by(quality: Quality, measure: str, run: int, order: Sequence[int]) -> str:
    """The numbers in `order` of the runs that this one clearly beats, as in "3, 5–9"."""
    beaten = [number for number, other in enumerate(order, 1) if quality.clearly_beats(measure, run, other)]
    stretches = [
        [number for _, number in stretch] for _, stretch in groupby(enumerate(beaten), lambda one: one[1] - one[0])
    ]
    return ", ".join(f"{one[0]}–{one[-1]}" if len(one) > 2 else ", ".join(map(str, one)) for one in stretches)


def paper_table(analysis: OverQueries) -> TableBlock:
    quality = analysis.quality
    assert quality is not None
    order = range(len(analysis.runs))
    is_against_first = quality.has_baseline or len(order) <= 2

    def cell(measure: str, run: int) -> str:
        mean = fixed(quality.mean(measure, run).value)
        if is_against_first:
            return mean + "*" * (quality.clearly_beats(measure, run, 0) or quality.clearly_beats(measure, 0, run))
        beaten = beaten_by(quality, measure, run, order)
        return f"{mean} (> {beaten})" if beaten else mean

    columns = [TableColumn("", analysis.names, "text")]
    columns += [] if is_against_first else [TableColumn("#", [str(run + 1) for run in order])]
    columns += [TableColumn(name, [cell(name, run) for run in order]) for name in quality.scores]
    mark = f"* differs from {analysis.names[0]}" if is_against_first else "> names the rows that a run beats"
    test = f"paired t-test{', adjusted by Holm' if len(quality.pairs) > 1 else ''}, p < {1 - quality.confidence:.3g}"
    return TableBlock(columns, f"{mark} ({test})." if quality.pairs else "")


def failed_gate(analysis: OverQueries, failing: Sequence[int], tolerance: float) -> str:
    quality = analysis.quality
    assert quality is not None
    lows = {analysis.names[run]: quality.gain(quality.leading, run).mean.ci[0] for run in failing}
    losses = [
        f"{name} has too few queries to bound its loss"
        if math.isnan(low)
        else f"{name} may lose {gains.signed(-low).lstrip('+')}"
        for name, low in lows.items()
    ]
    return f"The gate fails: in {quality.leading}, {wording.listing(losses, width=200)}, and {tolerance:g} is allowed."
