"""The pictures of categories: a strip of points for each level, and a grid of them for many levels of two."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.traces import Rows
from corrmagic.analysis.tables.many_pairs import Cell
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.association import CrossTable
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.sample import Sample
from corrmagic.views.axes import Ruler, named_axis, span_of
from corrmagic.views.cloud import Cloud, cloud_of, jitter, segments
from corrmagic.views.pages import share_bars
from corrmagic.views.pages.pair_canvas import swarm_of
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import MOST_NAMES, Area, Axis, Line, Plot, Points

_STRIP = 0.55  # the thickness of the points, in levels
_CELL = 0.94
_POINTS_IN_A_CELL = 0.76
_CHARACTERS_ACROSS = 84
_SHADES = (  # by the least adjusted residual that gets each
    (-math.inf, "large deficit", "far fewer than by chance"),
    (-4, "deficit", "fewer"),
    (-2, "as expected", ""),
    (2, "surplus", "more"),
    (4, "large surplus", "far more"),
)


def _places(column: Column, order: Ints) -> Floats:
    """For each code, the place of its level in the picture."""
    indexes = np.zeros(len(column.level_names))
    indexes[order] = np.arange(len(order))
    return indexes


def _names_axis(column: Column, order: Ints, width: int, *, reverse: bool = False) -> Axis:
    return named_axis(column.name, [column.level_names[code] for code in order], width, reverse=reverse)


def _cloud(sample: Sample, x: Floats, y: Floats, excluded: Rows, flagged: Sequence[int], rows_in_all: int) -> Cloud:
    swarm = swarm_of(sample, x, y, excluded)
    return cloud_of(replace(swarm, flagged=flagged, out_of=rows_in_all, steps=(0, 0)))


def strips(pair: PairAnalysis, width: int = 24) -> Plot:
    """The levels run down the side, where many long names can still be read."""
    categories = pair.categories
    assert categories is not None
    category, number = categories.category, categories.number
    order = categories.order(categories.places[0])
    indexes = _places(category, order)
    ruler = Ruler.of(number, *span_of(number.values))

    def heights(codes: Floats, rows: Ints) -> Floats:
        found: Floats = indexes[codes.astype(int)] + _STRIP * jitter(rows)
        return found

    left_out = traces.excluded_rows(pair)
    their_codes, their_values = ((left_out.x, left_out.y)[index] for index in categories.places)
    excluded = Rows(left_out.numbers, ruler.place(their_values), heights(their_codes, left_out.numbers))
    x = ruler.place(number.values)
    y = heights(category.values, pair.sample.rows)
    points = _cloud(pair.sample, x, y, excluded, pair.review.flagged, 0 if pair.source.has_rows else pair.n)

    found = pair.means
    drawn = order[found.sizes[order] > 0]
    across = ruler.axis(*span_of(x, excluded.x))
    lows, highs = (np.clip(ruler.place(ends[drawn]), across.low, across.high) for ends in (found.lows, found.highs))
    rows = indexes[drawn]
    strokes_y, strokes_x = segments(rows, np.nan_to_num(lows), np.nan_to_num(highs))
    label = f"mean, {wording.level(pair.confidence)} interval"
    marks = (
        *points.points,
        Line("summary", np.nan_to_num(strokes_x), np.where(np.isnan(strokes_x), np.nan, strokes_y)),
        Points("summary", ruler.place(found.means[drawn]), rows, label),
    )
    alt = f"Strip plot of {number.title} by {category.name}, {wording.count(pair.n, 'row')}."
    up = _names_axis(category, order, width, reverse=True)
    return Plot(across, up, marks, alt, points.density, points.note, cloud=points)


def crossed(pair: PairAnalysis, width: int = 24) -> Plot:
    categories = pair.categories
    assert categories is not None
    orders = categories.order(0), categories.order(1)
    is_too_many = len(orders[1]) > SERIES_COUNT or len(orders[0]) > MOST_NAMES  # for colours, or for bars
    if is_too_many or not categories.counts.any():
        return grid(pair.sample, (0, 1), categories.cross_table, orders, pair.review.flagged, width)
    return share_bars.bars(pair, orders, width)


def grid(
    sample: Sample, indexes: Cell, table: CrossTable, orders: tuple[Ints, Ints], flagged: Sequence[int], width: int
) -> Plot:
    """Of two of the sample's columns, in the orders of their levels. The one with more levels runs down the side."""
    down = int(len(orders[1]) > len(orders[0]))
    sides = 1 - down, down
    columns = [sample.transformed[indexes[side]] for side in sides]
    level_places = [_places(column, orders[side]) for column, side in zip(columns, sides)]

    room_for_points = _POINTS_IN_A_CELL if sample.weights is None else _POINTS_IN_A_CELL / 2  # bubbles are larger

    def placed(rows: Ints) -> tuple[Floats, Floats]:
        x, y = (
            level_places[axis][column.values[rows].astype(int)] + room_for_points * jitter(rows, axis)
            for axis, column in enumerate(columns)
        )
        return x, y

    left_out = np.array([row for row in sample.excluded if sample.usable[row]], int)
    points = _cloud(sample, *placed(sample.rows), Rows(left_out, *placed(left_out)), flagged, 0)
    residuals = table.surplus[np.ix_(*orders)]
    shades = np.searchsorted([least for least, _, _ in _SHADES], residuals.T if down else residuals, "right") - 1
    cells = [
        Area(role, *_squares(*np.nonzero(shades == shade)), label) for shade, (_, role, label) in enumerate(_SHADES)
    ]
    drawn = sum(len(mark.x) for mark in points.points)
    note = points.note
    if points.density or not sample.observations.numbered:
        note = f"Points: {drawn:,} of the rows. The shading counts them all."
    alt = f"Grid of {columns[1].name} against {columns[0].name}, with a point for each row."
    room = _CHARACTERS_ACROSS * width // 24 // max(len(orders[1 - down]), 1) - 2
    across = _names_axis(columns[0], orders[1 - down], min(max(room, 4), width))
    up = _names_axis(columns[1], orders[down], width, reverse=True)
    return Plot(across, up, (*cells, *points.points), alt, note=note, cloud=points)


def _squares(rows: Ints, columns: Ints) -> tuple[Floats, Floats]:
    return share_bars.boxes(columns - _CELL / 2, columns + _CELL / 2, rows * 1.0, _CELL)
