"""What is said about one run, or about three and more."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import gains, standings
from corrmagic.views.pages.rank import weight_sentence
from corrmagic.views.pages.runs_plots import MOST_SEGMENTS
from corrmagic.views.pages.strips import Strip, strip_plot
from corrmagic.views.pages.verdicts import short_enough
from corrmagic.views.plot import Heatmap, Picture, Plot
from corrmagic.views.report import Block, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell

_LISTED = 8
_MOST_LINES_IN_PICTURE = 8


def caption(board: LeaderboardAnalysis) -> str:
    quality = board.quality
    if quality is None:
        return f"{len(board.runs)} runs, pair by pair"
    means = [quality.mean(quality.leading, run).value for run in range(len(board.runs))]
    if len(means) == 1:
        return ", ".join(f"{name} {fixed(quality.mean(name, 0).value)}" for name in quality.scores)
    best = int(np.argmax(means))
    return f"The highest {quality.leading} is {fixed(means[best])}, of {shorten_apart(board.names, 40)[best]}"


def verdict(board: LeaderboardAnalysis) -> str:
    return short_enough(partial(_of_quality if board.quality else _of_similarity, board))


def _of_similarity(board: LeaderboardAnalysis, width: int) -> list[str]:
    first, *others = shorten_apart(board.names, width)
    overlaps = np.nan_to_num(board.rbo[0, 1:])
    most, least = int(overlaps.argmax()), int(overlaps.argmin())
    answer = f"{others[most]} is the most like {first} (mean rank-biased overlap {fixed(overlaps[most], 2)})"
    if most != least:
        answer += f", and {others[least]} the least ({fixed(overlaps[least], 2)})"
    return [f"{answer}.", "Only judgments can say which is better."]


def _of_quality(board: LeaderboardAnalysis, width: int) -> list[str]:
    quality = board.quality
    assert quality is not None
    names = shorten_apart(board.names, width)
    means = [quality.mean(quality.leading, run) for run in range(len(board.runs))]
    measure = standings.measure_in_words(board, width)
    if quality.has_baseline and len(names) > 1:
        return _against_baseline(board, quality, names, measure)
    best, *others = quality.best_first
    low, high = means[best].ci
    doubt = f" ({wording.level(quality.confidence)} interval {fixed(low)} to {fixed(high)})" if low < high else ""
    if not others:
        return [f"{names[best]} has a mean {measure} of {fixed(means[best].value)}{doubt}."]
    pairs = [quality.pairwise_gains[quality.leading, min(best, run), max(best, run)] for run in others]
    close = [(run, pair) for run, pair in zip(others, pairs) if not pair.adjusted < 1 - quality.confidence]
    rival, pair = close[0] if close else (others[0], pairs[0])
    test = "" if math.isnan(pair.adjusted) else f", adjusted {wording.p_value(pair.adjusted)}"
    lead = "It clearly leads all others"
    if close:
        lead = f"Its lead over {wording.listing((names[run] for run, _ in close), 3, width=width)} could be chance"
    evidence = f"{names[rival]} has {fixed(means[rival].value)}{test}"
    return [
        f"{names[best]} has the highest {measure.rstrip(',')}, {fixed(means[best].value)}{doubt}.",
        *_with_doubt(board, quality, f"{lead} ({evidence})", names, best, rival),
    ]


def _with_doubt(
    board: LeaderboardAnalysis, quality: Quality, said: str, names: list[str], leading: int, trailing: int
) -> list[str]:
    """Second sentences, which say so if unjudged results could reverse these two."""
    if any(one.code == "incomplete" for one in board.findings):
        return ["But some responses are incomplete."]
    is_clear = quality.clearly_beats(quality.leading, leading, trailing)
    if board.unjudged and board.unjudged.could_put_ahead(trailing, leading, clearly=not is_clear):
        doubt = f"unjudged results could put {names[trailing]} ahead"
        return [f"{said}, but {doubt}.", f"But {doubt}."]
    return [f"{said}."]


def _against_baseline(board: LeaderboardAnalysis, quality: Quality, names: list[str], measure: str) -> list[str]:
    others = [run for run in quality.best_first if run]
    better = [names[run] for run in others if quality.clearly_beats(quality.leading, run, 0)]
    worse = [names[run] for run in others if quality.clearly_beats(quality.leading, 0, run)]
    found = [
        f"{wording.listing(some, 3)} {'is' if len(some) == 1 else 'are'} clearly {how}"
        for how, some in (("better", better), ("worse", worse))
        if some
    ]
    outcome = ", and ".join(found) or "no run clearly differs"
    best = quality.pairwise_gains[quality.leading, 0, others[0]]
    test = "" if math.isnan(best.adjusted) else f" (adjusted {wording.p_value(best.adjusted)})"
    ahead, behind = (others[0], 0) if best.gain.mean.value > 0 else (0, others[0])
    return [
        f"Against {names[0]}, whose {measure} is {fixed(best.gain.a)}, {outcome}.",
        *_with_doubt(
            board,
            quality,
            f"The best other run is {names[others[0]]}, with {fixed(best.gain.b)}{test}",
            names,
            ahead,
            behind,
        ),
    ]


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
    pairwise_gains = board.quality.pairwise_gains.values() if board.quality else ()
    against_first = [pairwise for pairwise in pairwise_gains if pairwise.a == 0]
    lines = [
        f"{names[one.b]}: {one.measure} {gains.in_one_line(one.gain, one.adjusted, 'adjusted ')}"
        for one in against_first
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
