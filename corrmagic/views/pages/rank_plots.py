"""Pictures of two ranked lists."""

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.inputs.ranking import as_text
from corrmagic.results.rank import RankResult
from corrmagic.views.axes import number_ticks, plain_axis
from corrmagic.views.cloud import cloud
from corrmagic.views.plot import Area, Axis, Line, Plot, Points, SlopeItem, Slopes

_LABELS = {"up": "moved up", "down": "moved down", "same": "same place", "entered": "entered", "left": "left"}


def rank_text(rank: float) -> str:
    return "–" if np.isnan(rank) else f"{rank:,.1f}".removesuffix(".0")


def roles(result: RankResult) -> Array:
    """For each of the moves, what happened to the item."""
    a, b = result._moves.rank_a, result._moves.rank_b
    return np.select([np.isnan(a), np.isnan(b), b < a, b > a], ["entered", "left", "up", "down"], "same")


def _rank_axis(name: str, length: int) -> tuple[Axis, float, float]:
    """Best at the far end, and a margin past the worst place. Also the margin's start and middle."""
    gap = max(0.5, 0.025 * length)
    start, width = length + gap, 0.1 * (length + gap)
    ticks = [
        tick
        for tick in number_ticks(1, max(length, 2), smallest_step=1)
        if 1 + length / 14 < tick[0] <= start - length / 11
    ]
    if length <= 10:
        ticks = [(float(place), str(place)) for place in range(2, length + 1)]
    ticks = [(1.0, "1"), *ticks, (start + width / 2, "absent")]
    return (
        Axis(f"rank in {name}", 1 - gap, start + width, tuple(ticks), reverse=True),
        start,
        start + width / 2,
    )


def rank_scatter(result: RankResult, title: str = "") -> Plot:
    (a,), (b,), moves = result._compared.a, result._compared.b, result._moves
    (across, x_start, x_absent), (up, y_start, y_absent) = (_rank_axis(r.name, len(r)) for r in (a, b))
    x, y = np.nan_to_num(moves.rank_a, nan=x_absent), np.nan_to_num(moves.rank_b, nan=y_absent)
    drawn = cloud(x, y, np.arange(len(x)))
    dots, kinds = drawn.points[0], roles(result)
    ids = np.empty(0, int) if dots.ids is None else dots.ids
    points = [
        Points(role, dots.x[chosen], dots.y[chosen], label, ids=ids[chosen])
        for role, label in _LABELS.items()
        for chosen in [kinds[ids] == role]
    ]
    margin = Area(
        "margin",
        np.array([across.low, across.low, across.high, across.high, x_start, x_start]),
        np.array([y_start, up.high, up.high, up.low, up.low, y_start]),
    )
    diagonal: Floats = np.array([1.0, min(len(a), len(b))])
    alt = f"Scatter plot of each item's rank in {b.name} against its rank in {a.name}."
    marks = (margin, Line("guide", diagonal, diagonal), *points)
    return Plot(across, up, marks, alt, drawn.density, drawn.note.replace("rows", "items"), title)


def slopes(result: RankResult, most: int) -> Slopes:
    (a,), (b,), moves, kinds = result._compared.a, result._compared.b, result._moves, roles(result)
    grades, longest = result._grades or {}, max(len(a), len(b))
    in_a, in_b = a.places(), b.places()
    items = tuple(
        SlopeItem(
            place,
            str(item),
            in_a.get(item),
            in_b.get(item),
            (rank_text(moves.rank_a[place]), rank_text(moves.rank_b[place])),
            str(kinds[place]),
            grades.get(str(as_text(item)), 0) > 0,
        )
        for place, item in enumerate(moves.items)
        if min(in_a.get(item, most), in_b.get(item, most)) < most
    )
    notes = [f"The top {most} of {longest:,}."] * (longest > most) + ["★ judged relevant"] * bool(grades)
    return Slopes((a.name, b.name), items, min(longest, most), " ".join(notes))


def overlap_by_depth(result: RankResult) -> Plot:
    overlap = result._compared.overlap
    some = np.unique(np.linspace(0, len(overlap.depth) - 1, 400).astype(int))
    depth, share = overlap.depth[some].astype(float), (overlap.seen / overlap.depth)[some]
    up = Axis("share of the top in both lists", -0.04, 1.04, tuple((i / 4, f"{25 * i}%") for i in range(5)))
    marks = (Line("fit", depth, share), *([Points("point", depth, share)] if len(depth) <= 30 else []))
    return Plot(plain_axis("depth", 1, max(depth[-1], 2), whole=True), up, marks, "Overlap of the two lists by depth.")
