"""The tables of the runs' means: overall, by segment and for a paper."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages import gains
from corrmagic.views.pages.rank import first_of
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, percent

if TYPE_CHECKING:
    from corrmagic.core.means import Mean

MOST_SEGMENTS = 20
_FILE_SUFFIX = re.compile(r"(?<=.)\.(run|res|trec|txt|[ct]sv|jsonl?|parquet)(\.gz)?$", re.IGNORECASE)


def weighted(board: LeaderboardAnalysis, width: int) -> str:
    if (weights := board.collection.weights) is None:
        return ""
    return f"weighted by {shorten(weights.name, width)}"


def mean_columns(header: str, means: Sequence["Mean"], confidence: float) -> list[TableColumn]:
    return [
        TableColumn(header, [in_a_cell(fixed(mean.value)) for mean in means], "bold"),
        TableColumn(f"{wording.level(confidence)} interval", [gains.interval(*mean.ci) for mean in means]),
    ]


def by_measure(board: LeaderboardAnalysis, quality: Quality) -> Iterator[Block]:
    """Yield a row for each measure of one run or of two."""
    measures = TableColumn("", list(quality.scores), "text")
    if len(board.runs) == 1:
        means = [quality.mean(name, 0) for name in quality.scores]
        yield TableBlock([measures, *mean_columns("mean", means, quality.confidence)])
        return

    found = [quality.gain(name) for name in quality.scores]
    tests = gains.gain_columns(found, quality.confidence, [gain.mean.pvalue for gain in found])
    yield TableBlock([measures, TableColumn("means", list(map(gains.both_means, found))), *tests])
    leading = found[0]
    said = (
        f"In {quality.leading}, {shorten_apart(board.names, 40)[1]} wins {leading.wins:,}, loses {leading.losses:,} "
        f"and draws {leading.draws:,} of {wording.count(len(leading.by_query), 'judged query', 'judged queries')}."
    )
    if quality.judgments.has_irrelevant and any(unjudged := quality.unjudged(quality.measures[0].depth)):
        said += f" Results nobody judged: {' → '.join(map(percent, unjudged))}."
    yield Note(f"{said} p is from {leading.test}{'' if quality.weights is None else ', weighted'}.")


def by_run(board: LeaderboardAnalysis, quality: Quality) -> Iterator[Block]:
    """Yield a table for each measure, of just the comparisons that p is adjusted for."""
    runs = sorted(quality.best_first, key=lambda run: not (quality.has_baseline and run == 0))
    names = shorten_apart(board.names, 30)
    # A click opens a run against the first, and the first against the best of the others.
    keys = [(0, run) if run else (next(filter(None, runs)), 0) for run in runs]
    for measure in quality.scores:
        tested = [quality.pairwise_gains.get((measure, 0, run)) for run in runs]
        found = [one.gain if one else None for one in tested]
        adjusted = [one.adjusted if one else math.nan for one in tested]
        columns = [
            TableColumn("Run", [names[run] for run in runs], "text"),
            TableColumn(measure, [fixed(quality.mean(measure, run).value) for run in runs]),
            *gains.gain_columns(found, quality.confidence, adjusted, "adjusted p"),
        ]
        if len(quality.pairs) >= len(runs):
            beaten = [_beaten_by(quality, measure, run, runs) for run in runs]
            numbers = TableColumn("#", [str(place + 1) for place in range(len(runs))], "quiet")
            columns = [numbers, *columns[:3], TableColumn("clearly beats", beaten, "text")]
        yield TableBlock(columns, keys=keys)
    holm = f", adjusted by Holm for {len(quality.pairs):,} pairs" if len(quality.pairs) > 1 else ""
    yield Note(f"Gains are over {names[0]}. Pairs get the paired t-test{holm}.")


def by_segment(board: LeaderboardAnalysis) -> Iterator[Block]:
    """Yield each run's mean in each segment and over the segments, and of two runs also the gain."""
    segments, quality = board.collection.segments, board.quality
    if segments is None:
        return
    sizes = {
        level: len(places) for level, places in (quality.places_by_segment if quality else segments.queries).items()
    }
    levels = list(sizes)[:MOST_SEGMENTS]
    macro = [board.macro] if board.macro else []
    columns = [
        TableColumn("", [*shorten_apart(map(level_name, levels), 30), *["macro average" for _ in macro]], "text"),
        TableColumn("queries", [*(f"{sizes[level]:,}" for level in levels), *["" for _ in macro]]),
    ]
    for run, name in list(enumerate(shorten_apart(board.names, 16)))[0 if quality else 1 :]:
        if quality:
            means = [quality.mean(quality.leading, run, quality.places_by_segment[level]) for level in levels]
            means += [one.mean(one.leading, run) for one in macro]
        else:
            means = [board.groups[level].rbo_with_first(run)[1] for level in levels]
        columns.append(TableColumn(name, [in_a_cell(fixed(mean.value)) for mean in means]))
    if quality and len(board.runs) == 2:
        tested = quality.by_segment(0, 1)
        rows = [*(tested[level] for level in levels), *(one.pairwise_gains[one.leading, 0, 1] for one in macro)]
        found, adjusted = [row.gain for row in rows], [row.adjusted for row in rows]
        columns += gains.gain_columns(found, quality.confidence, adjusted, "adjusted p")
    title = f"{quality.leading if quality else 'Overlap with the first run'} by {segments.name}"
    yield TableBlock(columns, first_of(title, len(levels), len(sizes)))


def _beaten_by(quality: Quality, measure: str, run: int, order: Sequence[int]) -> str:
    """Return the numbers in `order` of the runs that this one clearly beats, as in "3, 5–9"."""
    beaten = [number for number, other in enumerate(order, 1) if quality.clearly_beats(measure, run, other)]
    stretches = [
        [number for _, number in stretch] for _, stretch in groupby(enumerate(beaten), lambda one: one[1] - one[0])
    ]
    return ", ".join(f"{one[0]}–{one[-1]}" if len(one) > 2 else ", ".join(map(str, one)) for one in stretches)


def paper_table(board: LeaderboardAnalysis, _: str) -> TableBlock:
    """Return the means with their marks. The keys are the row and column of each cell that is the best."""
    quality = board.quality
    assert quality is not None
    order = range(len(board.runs))
    is_against_first = quality.has_baseline or len(order) <= 2

    def cell(means: Quality, measure: str, run: int) -> str:
        mean = fixed(means.mean(measure, run).value)
        if is_against_first:
            return mean + "*" * (means.clearly_beats(measure, run, 0) or means.clearly_beats(measure, 0, run))
        beaten = _beaten_by(means, measure, run, order)
        return f"{mean} (> {beaten})" if beaten else mean

    names = [_FILE_SUFFIX.sub("", name) for name in board.names]
    names = names if len(set(names)) == len(names) else board.names
    columns = [TableColumn("", names, "text")]
    columns += [] if is_against_first else [TableColumn("#", [str(run + 1) for run in order])]
    best = []
    for means, suffix in [(quality, ""), *([(board.macro, ", macro")] if board.macro else [])]:
        for measure in quality.scores:
            printed = [round(means.mean(measure, run).value, 3) for run in order]
            best += [(run, len(columns)) for run in order if printed[run] == max(printed) > min(printed)]
            columns.append(TableColumn(measure + suffix, [cell(means, measure, run) for run in order]))
    mark = f"* differs from {names[0]}" if is_against_first else "> names the rows that a run beats"
    test = f"paired t-test{', adjusted by Holm' if len(quality.pairs) > 1 else ''}, p < {1 - quality.confidence:.3g}"
    return TableBlock(columns, f"{mark} ({test})." if quality.pairs else "", keys=best)
