"""Pictures of two ranked lists."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.moves import Standing
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.inputs.rankings.run import Run
from corrmagic.names import shorten_apart
from corrmagic.views.axes import number_ticks, plain_axis
from corrmagic.views.cloud import cloud, split_points
from corrmagic.views.plot import Area, Axis, Line, Mark, Plot, Points, SlopeItem, Slopes

_LABELS = {"up": "moved up", "down": "moved down", "same": "same place", "entered": "entered", "left": "left"}
_MOST_DEPTHS = 400
_TOLD_APART = 100  # the items at the top, from which a shortened title must differ


def rank_texts(standing: Standing, places: Ints) -> list[str]:
    """Tied items share the first of their places, as in "=3"."""
    ends = zip(standing.first[places].tolist(), standing.last[places].tolist())
    return ["–" if np.isnan(first) else f"{'' if first == last else '='}{first:,.0f}" for first, last in ends]


def item_names(lists: RankAnalysis, ids: Iterable[str], width: int = 200) -> list[str]:
    """Return the items' titles, or else their ids, each shortened so that it differs from the lists' other items."""
    others = [*lists.a.texts[:_TOLD_APART], *lists.b.texts[:_TOLD_APART]]
    return shorten_apart((lists.titles.get(item) or item for item in (*others, *ids)), width)[len(others) :]


def grade_text(grade: float) -> str:
    return "?" if np.isnan(grade) else wording.number(grade)


@dataclass(frozen=True)
class _RankAxis:
    """The best rank is at the far end. Past the worst comes a margin for the items that the list lacks."""

    axis: Axis
    margin_start: float
    absent: float


def _rank_axis(ranking: Run, is_cut: bool) -> _RankAxis:
    length = len(ranking.items)
    gap = max(0.5, 0.025 * length)
    margin_start = length + gap
    margin_width = 0.1 * margin_start
    absent = margin_start + margin_width / 2
    if length <= 10:
        between = [(float(rank), str(rank)) for rank in range(2, length + 1)]
    else:  # clear of the labels "1" and "absent"
        ticks = number_ticks(1, length, whole=True)
        between = [tick for tick in ticks if 1 + length / 14 < tick[0] <= margin_start - length / 11]
    labelled = ((1.0, "1"), *between, (absent, "lower" if is_cut else "absent"))
    axis = Axis(f"rank in {ranking.name}", 1 - gap, margin_start + margin_width, labelled, reverse=True)
    return _RankAxis(axis, margin_start, absent)


def rank_scatter(lists: RankAnalysis, title: str = "") -> Plot:
    moves = lists.moves
    across = _rank_axis(lists.a, lists.is_cut)
    up = _rank_axis(lists.b, lists.is_cut)
    x = np.nan_to_num(moves.a.ranks, nan=across.absent)
    y = np.nan_to_num(moves.b.ranks, nan=up.absent)
    drawn = cloud(x, y, np.arange(len(x)))
    corners = [
        (across.axis.low, up.margin_start),
        (across.axis.low, up.axis.high),
        (across.axis.high, up.axis.high),
        (across.axis.high, up.axis.low),
        (across.margin_start, up.axis.low),
        (across.margin_start, up.margin_start),
    ]
    corners_x, corners_y = np.array(corners).T
    diagonal = np.array([1.0, min(len(lists.a.items), len(lists.b.items))])
    has_ties = lists.a.lists.has_ties or lists.b.lists.has_ties
    marks = (
        Area("margin", corners_x, corners_y),
        Line("guide", diagonal, diagonal),
        *split_points(drawn, moves.outcomes, _LABELS | ({"same": "same place or tie"} if has_ties else {})),
    )
    alt = f"Scatter plot of each item's rank in {lists.b.name} against its rank in {lists.a.name}."
    return Plot(across.axis, up.axis, marks, alt, drawn.density, drawn.note.replace("rows", "items"), title)


def slopes(lists: RankAnalysis, depth: int) -> Slopes:
    moves = lists.moves
    rows_in_a = lists.a.places()
    rows_in_b = lists.b.places()
    highest_rows = [min(rows_in_a.get(item, depth), rows_in_b.get(item, depth)) for item in moves.items]
    places = np.flatnonzero(np.array(highest_rows) < depth)
    true_ranks = zip(rank_texts(lists.true_moves.a, places), rank_texts(lists.true_moves.b, places))
    relevant = lists.is_relevant
    items = []
    for place, label, ranks in zip(
        places.tolist(), item_names(lists, (lists.ids[place] for place in places)), true_ranks
    ):
        rows = rows_in_a.get(moves.items[place]), rows_in_b.get(moves.items[place])
        remark = _other_rank(rows, ranks, depth)
        role = str(lists.true_moves.outcomes[place])
        items.append(SlopeItem(place, label, *rows, ranks, role, _verdict(lists, place), bool(relevant[place]), remark))
    longest = max(len(lists.a.items), len(lists.b.items))
    notes = [f"The top {depth} of {longest:,}."] if longest > depth else []
    if lists.query and lists.grades is not None:
        is_exact = lists.query.is_against_exact
        notes.append("★ is an exact neighbour." if is_exact else "★ is relevant, with its grade; ? is unjudged.")
    return Slopes((lists.a.name, lists.b.name), tuple(items), min(longest, depth), " ".join(notes))


def _verdict(lists: RankAnalysis, place: int) -> str:
    if lists.grades is None:
        return ""
    grade = lists.grades[place]
    if lists.is_relevant[place]:
        return "★" if lists.query and lists.query.is_against_exact else f"★{grade_text(grade)}"
    return "?" if np.isnan(grade) else ""


def _other_rank(rows: tuple[int | None, int | None], ranks: tuple[str, str], depth: int) -> str:
    """Return where an item went to or came from, if that is below the rows in sight."""
    for row, rank, word in zip(rows, ranks, ("was", "now")):
        if (row is None or row >= depth) and rank != "–":
            return f"({word} {rank})"
    return ""


def overlap_by_depth(lists: RankAnalysis) -> Plot:
    overlap = lists.overlap_by_depth
    some = np.unique(np.linspace(0, len(overlap.x) - 1, _MOST_DEPTHS).astype(int))
    depths = overlap.x[some]
    shares = overlap.y[some]
    marks: list[Mark] = [Line("fit", depths, shares)]
    if len(depths) <= 30:
        marks.append(Points("point", depths, shares))
    across = plain_axis("depth", 1, max(depths[-1], 2), whole=True)
    up = Axis("share of the top in both lists", -0.04, 1.04, tuple((i / 4, f"{25 * i}%") for i in range(5)))
    return Plot(across, up, tuple(marks), "Overlap of the two lists by depth.")
