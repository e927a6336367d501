"""The lists of queries: what each one scores, why it lost, and what nobody judged."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rankings.run import texts_of
from corrmagic.names import shorten_apart
from corrmagic.views.listing import Listing, Numbers, Selection, Words
from corrmagic.views.pages import gains
from corrmagic.views.pages.rank import first_of
from corrmagic.views.pages.rank_plots import item_names, rank_texts
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell

_LISTED = 8
_two_places = partial(fixed, places=2)


def _why(runs: RunsAnalysis, place: int) -> str:
    """Return the move that did most to the query's gain."""
    gain = runs.gain[place]
    if not abs(gain) > 0:
        return ""
    try:
        lists = runs.query(place)
    except CorrmagicError:
        return f"no results {'after' if gain < 0 else 'before'}"
    effects = lists.effects * np.sign(gain)
    if effects.max(initial=0) <= 0:
        return ""
    moves, item = lists.relevant_moves, effects.argmax(keepdims=True)
    before, after = (rank_texts(side, item)[0].replace("–", "absent") for side in (moves.a, moves.b))
    why = f"★ {item_names(lists, [moves.items[item[0]]], 24)[0]}: {before} → {after}"
    assert runs.quality is not None
    old, new = lists.unjudged_within(runs.quality.measures[0].depth or lists.longest)
    is_a_cause = gain < 0 and new > old + 1 and runs.quality.judgments.has_irrelevant
    return f"{why}; {new - old} more unjudged" if is_a_cause else why


def _descriptions(board: LeaderboardAnalysis) -> Iterator[Words | Numbers]:
    collection = board.collection
    yield Words("Query", board.queries, 30 if collection.topics else 60)
    if collection.topics:
        yield Words("text", [collection.topics.get(query, "") for query in board.queries], 90)
    if collection.segments:
        segments = {query: level for level, queries in collection.segments.queries.items() for query in queries}
        yield Words("segment", [level_name(segments[query]) for query in board.queries], 20)
    if (weights := collection.weights_of(board.queries)) is not None:
        yield Numbers("weight", weights, wording.number)


def listing(board: LeaderboardAnalysis, *, with_reasons: bool = True) -> Listing | None:
    """Return the queries of one run or of two. A leaderboard of more lists them once a pair is opened."""
    quality = board.quality
    if not isinstance(board, RunsAnalysis):
        if quality is None or len(board.runs) > 1:
            return None
        scores = [Numbers(name, scores[0], fixed) for name, scores in quality.scores.items()]
        return Listing([*_descriptions(board), *scores], board.worst_of(0))

    numbers = board.numbers
    if quality is None:
        columns = [
            Numbers("RBO", numbers["rbo"], _two_places, "bold"),
            Numbers("Kendall", numbers["kendall"], _two_places),
            Numbers("shared", numbers["n_shared"], partial(fixed, places=0)),
        ]
        return Listing([*_descriptions(board), *columns], board.worst_first)

    columns = [
        Numbers("gain", board.gain, gains.signed, "bold"),
        Numbers(f"{quality.leading} before", numbers[f"{quality.leading}_a"], _two_places),
        Numbers("after", numbers[f"{quality.leading}_b"], _two_places),
    ]
    if with_reasons:
        columns.append(Numbers("why", board.gain, partial(_why, board), "quiet", np.arange(len(board.queries))))
    return Listing(
        [*_descriptions(board), *columns],
        board.worst_first,
        {"Worse": board.gain < 0, "Better": board.gain > 0},
        "Better",
    )


def order_in_words(board: LeaderboardAnalysis) -> str:
    if board.quality is None:
        return "Most changed queries"
    title = "Queries that lost most" if len(board.runs) > 1 else "Worst queries"
    return f"{title}, by weighted loss" if board.collection.weights else title


def first_queries(board: LeaderboardAnalysis) -> Iterator[Block]:
    if queries := listing(board):
        rows = queries.rows(Selection(subset="Worse"))
        title = first_of(order_in_words(board), _LISTED, len(rows))
        yield queries.table(rows[:_LISTED], title) if len(rows) else Note("No query got worse.")


def to_judge_next(board: LeaderboardAnalysis) -> Iterator[Block]:
    """Yield the unjudged results that could change the verdict most, if the judgments are of a pool."""
    found = board.unjudged
    if found is None or not (found.quality.judgments.has_irrelevant and len(found.items)):
        return
    first = found.most_telling_first[:_LISTED]
    titles = [board.collection.titles.get(item) or item for item in texts_of(found.items[first].tolist())]
    columns = [
        TableColumn(
            "Query", shorten_apart((found.quality.judgments.queries[q] for q in found.owners[first]), 30), "text"
        ),
        TableColumn("item", shorten_apart(titles, 34), "text"),
    ]
    names = shorten_apart(board.names, 16)
    for run in found.quality.best_first[:3]:
        columns.append(TableColumn(f"rank in {names[run]}", [in_a_cell(fixed(r, 0)) for r in found.ranks[run, first]]))
    yield TableBlock(columns, first_of("Unjudged results to judge next", _LISTED, len(found.items)), folded=True)
