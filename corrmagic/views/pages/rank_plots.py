"""Pictures of two ranked lists."""

from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.rank import RankAnalysis
from corrmagic.inputs.ranking import Ranking, as_text
from corrmagic.views.axes import number_ticks, plain_axis
from corrmagic.views.cloud import cloud, split_points
from corrmagic.views.plot import Area, Axis, Line, Mark, Plot, Points, SlopeItem, Slopes

_LABELS = {"up": "moved up", "down": "moved down", "same": "same place", "entered": "entered", "left": "left"}
_MOST_DEPTHS = 400


def rank_text(rank: float) -> str:
    return "–" if np.isnan(rank) else f"{rank:,.1f}".removesuffix(".0")


@dataclass(frozen=True)
class _RankAxis:
    """The best rank is at the far end. Past the worst comes a margin for the items that the list lacks."""

    axis: Axis
    margin_start: float
    absent: float


def _rank_axis(ranking: Ranking) -> _RankAxis:
    length = len(ranking)
    gap = max(0.5, 0.025 * length)
    margin_start = length + gap
    margin_width = 0.1 * margin_start
    absent = margin_start + margin_width / 2
    if length <= 10:
        between = [(float(rank), str(rank)) for rank in range(2, length + 1)]
    else:  # clear of the labels "1" and "absent"
        ticks = number_ticks(1, length, whole=True)
        between = [tick for tick in ticks if 1 + length / 14 < tick[0] <= margin_start - length / 11]
    labelled = ((1.0, "1"), *between, (absent, "absent"))
    axis = Axis(f"rank in {ranking.name}", 1 - gap, margin_start + margin_width, labelled, reverse=True)
    return _RankAxis(axis, margin_start, absent)


def rank_scatter(lists: RankAnalysis, title: str = "") -> Plot:
    moves = lists.moves
    across = _rank_axis(lists.a)
    up = _rank_axis(lists.b)
    x = np.nan_to_num(moves.rank_a, nan=across.absent)
    y = np.nan_to_num(moves.rank_b, nan=up.absent)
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
    diagonal = np.array([1.0, min(len(lists.a), len(lists.b))])
    marks = (
        Area("margin", corners_x, corners_y),
        Line("guide", diagonal, diagonal),
        *split_points(drawn, moves.outcomes, _LABELS),
    )
    alt = f"Scatter plot of each item's rank in {lists.b.name} against its rank in {lists.a.name}."
    return Plot(across.axis, up.axis, marks, alt, drawn.density, drawn.note.replace("rows", "items"), title)


def slopes(lists: RankAnalysis, depth: int) -> Slopes:
    moves = lists.moves
    grades = lists.grades or {}
    places_in_a = lists.a.places()
    places_in_b = lists.b.places()
    items = tuple(
        SlopeItem(
            id=place,
            label=str(item),
            a=places_in_a.get(item),
            b=places_in_b.get(item),
            ranks=(rank_text(moves.rank_a[place]), rank_text(moves.rank_b[place])),
            role=str(moves.outcomes[place]),
            relevant=grades.get(str(as_text(item)), 0) > 0,
        )
        for place, item in enumerate(moves.items)
        if min(places_in_a.get(item, depth), places_in_b.get(item, depth)) < depth
    )
    longest = max(len(lists.a), len(lists.b))
    notes = [f"The top {depth} of {longest:,}."] if longest > depth else []
    if grades:
        notes.append("★ judged relevant")
    return Slopes((lists.a.name, lists.b.name), items, min(longest, depth), " ".join(notes))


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
