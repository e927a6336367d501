"""What is said about any number of runs over many queries."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.names import shorten_apart
from corrmagic.views.pages import gains, runs_plots, runs_queries, standings
from corrmagic.views.pages.answer import verdict_of
from corrmagic.views.pages.rank import MEASURE_NAMES, weight_sentence
from corrmagic.views.pages.runs_verdict import answer_of
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, percent

_MOST_LINES_IN_PICTURE = 8
_OPENED = 5  # of each sort of query, in a saved page
_NOTABLY_MORE = 1.2  # distinct items
paper_table = standings.paper_table


def verdict(board: LeaderboardAnalysis) -> str:
    return verdict_of(partial(answer_of, board))


def _gain_lines(board: LeaderboardAnalysis) -> list[str]:
    """Return a line for each gain over the first run."""
    names = shorten_apart(board.names, 30)
    tested = board.quality.pairwise_gains.items() if board.quality else ()
    if len(names) == 2:
        return [f"{measure} {gains.in_one_line(one.gain, one.adjusted)}" for (measure, _, _), one in tested]
    return [
        f"{names[b]}: {measure} {gains.in_one_line(one.gain, one.adjusted, 'adjusted ')}"
        for (measure, a, b), one in tested
        if a == 0
    ]


def caption(board: LeaderboardAnalysis) -> str:
    quality = board.quality
    if quality is None and isinstance(board, RunsAnalysis):
        rbo, kendall = (fixed(board.means[name].value) for name in ("rbo", "kendall"))
        return f"Mean rank-biased overlap {rbo}, mean Kendall {kendall}"
    if quality is None:
        return f"{len(board.runs)} runs, pair by pair"
    if len(board.runs) == 1:
        return ", ".join(f"{name} {fixed(quality.mean(name, 0).value)}" for name in quality.scores)
    if len(board.runs) == 2:
        return _gain_lines(board)[0]
    best = quality.best_first[0]
    highest = fixed(quality.mean(quality.leading, best).value)
    return f"The highest {quality.leading} is {highest}, of {shorten_apart(board.names, 40)[best]}"


def _title(board: LeaderboardAnalysis) -> str:
    spec = board.spec
    names = " → ".join(board.names) if isinstance(board, RunsAnalysis) else wording.listing(board.names, 5)
    names += f" against {board.collection.exact.name}" if board.collection.exact else ""
    details = [
        wording.count(len(board.queries), "query", "queries"),
        spec["k"] and f"top {spec['k']}",
        standings.weighted(board, 30),
        spec["relevant"] and f"relevant from grade {spec['relevant']:g}",
    ]
    return f"{spec['title'] or names} · {', '.join(filter(None, details))}"


def _similarity(runs: RunsAnalysis) -> Iterator[Block]:
    """Yield the rank correlations, which are folded once judgments say what matters more."""
    compared = len(runs.compared)
    changed = f"The top result changed in {runs.top_changed:,} of {compared:,}"
    means = [runs.means[name] for name in MEASURE_NAMES]
    labels = TableColumn("Mean over queries", list(MEASURE_NAMES.values()), "text")
    columns = [labels, *standings.mean_columns("", means, runs.spec["confidence"])]
    if runs.quality:
        yield TableBlock(columns, f"How alike the lists are. {changed}", folded=True)
        return

    yield Headline(changed, percent(runs.top_changed_share))
    yield TableBlock(columns)
    note = weight_sentence(runs.spec)
    if skipped := compared - min(mean.n for mean in means):
        note += f" The means on shared items skip {wording.count(skipped, 'query', 'queries')} with too few."
    yield Note(note)


def _means(board: LeaderboardAnalysis) -> Iterator[Block]:
    is_pair = isinstance(board, RunsAnalysis)
    if board.quality:
        table = standings.by_measure if is_pair or len(board.runs) == 1 else standings.by_run
        yield from table(board, board.quality)
    elif not is_pair:
        first, *names = shorten_apart(board.names, 30)
        others = range(1, len(board.runs))
        means = [board.rbo_with_first(run)[1] for run in others]
        columns = [
            TableColumn(f"Against {first}", names, "text"),
            *standings.mean_columns("RBO", means, board.spec["confidence"]),
        ]
        yield TableBlock(columns, keys=[(0, run) for run in others])
        yield Note(weight_sentence(board.spec))
    yield from standings.by_segment(board)
    if isinstance(board, RunsAnalysis):
        yield from _similarity(board)


def _reach(board: LeaderboardAnalysis) -> Iterator[Block]:
    """Yield from how deep a reranker takes its top, and how many items the runs show, where that differs."""
    if isinstance(board, RunsAnalysis) and (found := board.origins):
        columns = [
            TableColumn("Rank before", [origin.ranks for origin in found], "text"),
            TableColumn("results", [f"{origin.results:,}" for origin in found]),
        ]
        if board.quality:
            columns.append(TableColumn("relevant", [f"{origin.relevant:,}" for origin in found]))
        yield TableBlock(columns, f"Where the new top {board.depth:,} came from")
    shown = board.items_shown
    if shown and (len(shown) == 1 or max(shown) > _NOTABLY_MORE * min(shown)):
        names = shorten_apart(board.names, 24)
        ends = dict.fromkeys(f"{shown[run]:,} for {names[run]}" for run in (np.argmin(shown), np.argmax(shown)))
        yield Note(f"The number of distinct items in the top {board.depth:,} is {' and '.join(ends)}.")


def report(board: LeaderboardAnalysis, leading_plot: str = "") -> Report:
    lines = _gain_lines(board)[1 if len(board.runs) == 2 else 0 :]
    return Report(
        _title(board),
        verdict(board),
        board.findings,
        runs_plots.pictures(board, leading_plot),
        list(_means(board)),
        caption(board),
        more=[*runs_queries.first_queries(board), *_reach(board), *runs_queries.to_judge_next(board)],
        key_numbers=lines if len(lines) <= _MOST_LINES_IN_PICTURE else [],
    )


def worth_opening(board: LeaderboardAnalysis) -> dict[str, list[Analysis]]:
    """Return, by their headings, the parts that a saved page holds and a dashboard would open on a click."""
    quality = board.quality
    if isinstance(board, RunsAnalysis):
        answered = board.worst_first[board.is_compared[board.worst_first]]
        sorts = {"The most changed queries": answered}
        if quality:
            sorts = {
                "The queries that lost most": answered[board.gain[answered] < 0],
                "The queries that gained most": answered[board.gain[answered] > 0][::-1],
            }
        return {heading: list(map(board.query, places[:_OPENED].tolist())) for heading, places in sorts.items()}

    if quality is None:
        return {}
    if len(board.runs) > 1 and not quality.is_against_exact:
        others = [run for run in quality.best_first if run][:_OPENED]
        return {f"The best runs against {board.names[0]}": [RunsAnalysis.of_pair(board, 0, run) for run in others]}
    opened: dict[str, list[Analysis]] = {}
    for run in quality.best_first[:_OPENED]:
        can_open = (board.runs[run].lengths_of(board.queries) > 0) & (
            quality.judgments.graded(board.runs[run]).relevant_in_all > 0
        )
        worst = [place for place in board.worst_of(run).tolist() if can_open[place]][:_OPENED]
        opened[f"The worst queries of {board.names[run]}"] = [board.beside_ideal(place, run) for place in worst]
    return opened
