"""What is said about one run, or about three and more."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import gains, runs_verdict, standings
from corrmagic.views.pages.rank import weight_sentence
from corrmagic.views.pages.runs_plots import MOST_SEGMENTS
from corrmagic.views.pages.strips import Strip, strip_plot
from corrmagic.views.plot import Heatmap, Picture, Plot
from corrmagic.views.report import Block, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell

_LISTED = 8
_MOST_LINES_IN_PICTURE = 8
verdict = runs_verdict.verdict


def caption(board: LeaderboardAnalysis) -> str:
    quality = board.quality
    if quality is None:
        return f"{len(board.runs)} runs, pair by pair"
    means = [quality.mean(quality.leading, run).value for run in range(len(board.runs))]
    if len(means) == 1:
        return ", ".join(f"{name} {fixed(quality.mean(name, 0).value)}" for name in quality.scores)
    best = int(np.argmax(means))
    return f"The highest {quality.leading} is {fixed(means[best])}, of {shorten_apart(board.names, 40)[best]}"


def _strips(board: LeaderboardAnalysis) -> Plot:
    quality = board.quality
    confidence = board.spec["confidence"]
    first, *others = board.names
    if quality is None:
        strips = [Strip(name, *board.rbo_with_first(run)) for run, name in enumerate(others, 1)]
        return strip_plot(strips, f"rank-biased overlap with {first}", confidence, are_gains=False)
    if not others:
        strips = [Strip(name, scores[0], quality.mean(name, 0)) for name, scores in quality.scores.items()]
        return strip_plot(strips, f"score of {first}", confidence, are_gains=False)
    found = {board.names[run]: quality.gain(quality.leading, run) for run in quality.best_first if run}
    strips = [Strip(name, gain.by_query, gain.mean) for name, gain in found.items()]
    return strip_plot(strips, f"gain in {quality.leading} over {first}", confidence, are_gains=True)


def _heatmap(board: LeaderboardAnalysis) -> Heatmap:
    unmarked = np.zeros(board.rbo.shape, bool)
    return Heatmap(
        "Rank-biased overlap", tuple(board.names), board.rbo, unmarked, board.shared_queries, "queries", lowest=0
    )


def _one_run(quality: Quality) -> TableBlock:
    means = [quality.mean(name, 0) for name in quality.scores]
    return TableBlock(
        [
            TableColumn("", list(quality.scores), "text"),
            TableColumn("mean", [fixed(mean.value) for mean in means], "bold"),
            TableColumn(f"{wording.level(quality.confidence)} interval", [gains.interval(*mean.ci) for mean in means]),
        ]
    )


def _standings(board: LeaderboardAnalysis, quality: Quality, measure: str) -> TableBlock:
    """It shows just the comparisons that p is adjusted for. A click on a row opens it against the first run."""
    runs = standings.in_order_of_standing(quality)
    names = shorten_apart(board.names, 30)
    pairwise_gains = [quality.pairwise_gains.get((measure, 0, run)) for run in runs]
    found = [pairwise.gain if pairwise else None for pairwise in pairwise_gains]
    adjusted = [pairwise.adjusted if pairwise else math.nan for pairwise in pairwise_gains]
    columns = [
        TableColumn("Run", [names[run] for run in runs], "text"),
        TableColumn(measure, [fixed(quality.mean(measure, run).value) for run in runs]),
        *gains.gain_columns(found, quality.confidence, adjusted, "adjusted p"),
    ]
    if len(quality.pairs) >= len(runs):
        beaten = [standings.beaten_by(quality, measure, run, runs) for run in runs]
        numbers = TableColumn("#", [str(place + 1) for place in range(len(runs))], "quiet")
        columns = [numbers, *columns[:3], TableColumn("clearly beats", beaten, "text")]
    return TableBlock(columns, keys=[(0, run) for run in runs])


def _overlaps(board: LeaderboardAnalysis) -> TableBlock:
    others = range(1, len(board.runs))
    means = [board.rbo_with_first(run)[1] for run in others]
    first, *names = shorten_apart(board.names, 30)
    columns = [
        TableColumn(f"Against {first}", names, "text"),
        TableColumn("RBO", [in_a_cell(fixed(mean.value)) for mean in means], "bold"),
        TableColumn(f"{wording.level(board.spec['confidence'])} interval", [gains.interval(*m.ci) for m in means]),
    ]
    return TableBlock(columns, keys=[(0, run) for run in others])


def _blocks(board: LeaderboardAnalysis) -> Iterator[Block]:
    quality = board.quality
    if quality is None:
        yield _overlaps(board)
        yield Note(weight_sentence(board.spec))
    elif len(board.runs) == 1:
        yield _one_run(quality)
    else:
        yield from (_standings(board, quality, measure) for measure in quality.scores)
        pairs = len(quality.pairs)
        adjusted = f", adjusted by Holm for {pairs:,} pairs" if pairs > 1 else ""
        yield Note(f"Gains are over {shorten(board.names[0], 40)}. Pairs get the paired t-test{adjusted}.")
    yield from standings.coverage_notes(board)


def _segments(board: LeaderboardAnalysis) -> Iterator[Block]:
    if board.collection.segments is None:
        return
    listed = list(board.groups.items())[:MOST_SEGMENTS]
    quality = board.quality
    columns = [
        TableColumn("", shorten_apart((level_name(level) for level, _ in listed), 30), "text"),
        TableColumn("queries", [f"{group.query_count:,}" for _, group in listed]),
    ]
    if board.macro:
        columns = [replace(column, cells=[*column.cells, cell]) for column, cell in zip(columns, ("each once", ""))]

    def value(group: LeaderboardAnalysis, run: int) -> float:
        if quality is None:
            return float(group.rbo[0, run])
        return group.quality.mean(quality.leading, run).value if group.quality else math.nan

    for run, name in enumerate(shorten_apart(board.names, 16)):
        values = [value(group, run) for _, group in listed]
        values += [board.macro.mean(board.macro.leading, run).value] if board.macro else []
        columns.append(TableColumn(name, [in_a_cell(fixed(one)) for one in values]))
    title = f"{quality.leading if quality else 'Overlap with the first run'} by {board.collection.segments.name}"
    unlisted = len(board.groups) - len(listed)
    yield TableBlock(columns, f"{title} ({unlisted} more in .groups)" if unlisted else title)


def query_listing(board: LeaderboardAnalysis) -> Listing | None:
    """A run alone has no pair to open, so its own queries are listed."""
    quality = board.quality
    if quality is None or len(board.runs) > 1:
        return None
    queries = quality.judgments.queries
    columns: list[Words | Numbers] = [Words("Query", queries)]
    if board.collection.topics:
        columns.append(Words("text", [board.collection.topics.get(query, "") for query in queries], 90))
    columns += [Numbers(name, scores[0], fixed) for name, scores in quality.scores.items()]
    return Listing(columns, np.argsort(quality.scores[quality.leading][0], kind="stable"))


def _key_numbers(board: LeaderboardAnalysis) -> list[str]:
    names = shorten_apart(board.names, 30)
    pairwise_gains = board.quality.pairwise_gains.items() if board.quality else ()
    lines = [
        f"{names[b]}: {measure} {gains.in_one_line(one.gain, one.adjusted, 'adjusted ')}"
        for (measure, a, b), one in pairwise_gains
        if a == 0
    ]
    return lines if len(lines) <= _MOST_LINES_IN_PICTURE else []


def report(board: LeaderboardAnalysis) -> Report:
    subject = wording.listing(board.names, 5)
    if board.collection.exact:
        subject += f" against {board.collection.exact.name}"
    pictures: list[Picture] = [_strips(board), _heatmap(board)] if len(board.runs) > 2 else [_strips(board)]
    listing = query_listing(board)
    return Report(
        standings.subject(board, subject, board.query_count),
        verdict(board),
        board.findings,
        pictures,
        list(_blocks(board)),
        caption(board),
        more=[*_segments(board), *([listing.table(listing.order[:_LISTED], "Worst queries")] if listing else [])],
        key_numbers=_key_numbers(board),
    )
