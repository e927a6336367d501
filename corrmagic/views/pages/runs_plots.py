"""Pictures of runs, with one point per query."""

from collections.abc import Callable
from functools import partial

import numpy as np

from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import cloud, split_points
from corrmagic.views.pages.standings import MOST_SEGMENTS
from corrmagic.views.pages.strips import Strip, strip_plot
from corrmagic.views.plot import Axis, Heatmap, Line, Picture, Plot

_OUTCOMES = {"up": "better", "down": "worse", "same": "equal"}


def plots(board: LeaderboardAnalysis) -> dict[str, Callable[[], Plot]]:
    """Return, by their names, the plots that have something to show. The first one leads."""
    found: dict[str, Callable[[], Plot]] = {}
    if isinstance(board, RunsAnalysis):
        if board.quality:
            found["Change and gain"] = partial(_change_against_gain, board)
        if board.collection.segments:
            found["By segment"] = partial(_by_segment, board)
        if (board.overlap < 1).any():  # a reranker's lists hold the same items
            found["Overlap"] = partial(_overlap, board)
    return found or {"Queries": partial(_by_run, board)}


def pictures(board: LeaderboardAnalysis, leading: str) -> list[Picture]:
    drawers = plots(board)
    drawn: list[Picture] = [drawers[name]() for name in sorted(drawers, key=lambda name: name != leading)[:2]]
    if len(board.runs) > 2:
        unmarked = np.zeros(board.rbo.shape, bool)
        names = tuple(board.names)
        drawn.append(
            Heatmap("Rank-biased overlap", names, board.rbo, unmarked, board.shared_queries, "queries", lowest=0)
        )
    return drawn


def _by_run(board: LeaderboardAnalysis) -> Plot:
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


def _note(opening: str, about_cloud: str) -> str:
    return f"{opening} {about_cloud.replace('rows', 'queries')}".strip()


def _overlap(runs: RunsAnalysis) -> Plot:
    compared = np.flatnonzero(~np.isnan(runs.numbers["rbo"]))
    points = cloud(runs.overlap[compared], runs.numbers["rbo"][compared], compared)
    across = Axis("share of items in both lists", -0.04, 1.04, tuple((i / 5, f"{20 * i}%") for i in range(6)))
    up = plain_axis("rank-biased overlap", 0, 1)
    note = _note("One point per query; lower means more change at the top.", points.note)
    return Plot(across, up, points.points, "Scatter plot with one point per query.", points.density, note)


def _change_against_gain(runs: RunsAnalysis) -> Plot:
    assert runs.quality is not None
    judged = np.flatnonzero(~np.isnan(runs.gain))
    points = cloud(runs.change[judged], runs.gain[judged], judged)
    outcomes = np.select([runs.gain > 0, runs.gain < 0], ["up", "down"], "same")
    _, largest = span_of(np.abs(runs.gain))
    extent = max(largest, 0.05)
    across = plain_axis("change: 1 − rank-biased overlap", 0, 1)
    up = plain_axis(f"gain in {runs.quality.leading}", -extent, extent)
    zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
    marks = (zero, *split_points(points, outcomes, _OUTCOMES))
    alt = "Scatter plot of each query's gain against its change."
    return Plot(across, up, marks, alt, points.density, _note("One point per query.", points.note))


def _by_segment(runs: RunsAnalysis) -> Plot:
    if quality := runs.quality:
        tested = quality.by_segment(0, 1).items()
        strips = [Strip(level_name(level), one.gain.by_query, one.gain.mean) for level, one in tested]
    else:
        strips = [Strip(level_name(level), *group.rbo_with_first(1)) for level, group in runs.groups.items()]
    label = f"gain in {quality.leading}" if quality else "rank-biased overlap"
    return strip_plot(strips[:MOST_SEGMENTS], label, runs.spec["confidence"], are_gains=quality is not None)
