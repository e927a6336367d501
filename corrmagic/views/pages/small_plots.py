"""The rows behind the small plots of a whole table."""

import numpy as np

from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.inputs.columns.column import Column
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import MOST_IN_A_GRID, SmallPlots

_MOST_ROWS = 1000
_MOST_VALUES = 40_000  # the points of a grid, or the values of a wider table. A notebook holds about a byte for each
_FEWEST_ROWS = 150
_MOST_LEVELS = 7  # a column of numbers with more is a measurement
_STRIP = 0.7  # the share of a level's room that its rows fill


def small_plots(matrix: MatrixAnalysis) -> SmallPlots:
    """Give a sample of the rows, with each column's extremes and the far rows that decide a pair."""
    sample, observations = matrix.sample, matrix.observations
    rows = sample.pairwise_rows
    columns = [sample.transformed[index] for index in matrix.order]
    if observations.controls:
        columns = [one if one.is_category else matrix.alone(i).drawable[0] for i, one in zip(matrix.order, columns)]
    affordable = _MOST_VALUES // (matrix.pair_count if len(columns) <= MOST_IN_A_GRID else len(columns))
    count = int(np.clip(affordable, _FEWEST_ROWS, _MOST_ROWS))
    if observations.counts:
        rows = matrix.some_rows(count)
    elif len(rows) > 1.25 * count:  # to leave out only a few rows would save little
        far = [row for one in matrix.review.overturned.values() for row in one.warning.rows[:3]]
        ends = [row for column in columns for row in _extremes(column, rows)]
        rows = np.union1d(matrix.some_rows(count), np.array([*far, *ends], int))
    random = np.random.default_rng(0)
    places, levels = zip(*(_placed(column, rows, random.random(len(rows)) - 0.5) for column in columns))
    note = f"The small plots show {len(rows):,} of the rows." if len(rows) < matrix.row_count else ""
    if observations.by is None or matrix.group is not None:
        return SmallPlots(np.array(places), levels, note=note)
    labels = [*list(matrix.listed_groups)[:SERIES_COUNT], "others"][: len(matrix.groups)]
    return SmallPlots(np.array(places), levels, np.minimum(observations.by.codes[rows], SERIES_COUNT), labels, note)


def _extremes(column: Column, rows: Ints) -> Ints:
    values = column.values if len(rows) == len(column) else column.values[rows]
    is_there = np.isfinite(values)
    if not is_there.all():
        values, rows = values[is_there], rows[is_there]
    return rows[[values.argmin(), values.argmax()]] if len(rows) else rows


def _placed(column: Column, rows: Ints, jitter: Floats) -> tuple[Floats, int]:
    """Give the rows' places from 0 to 1, and the number of levels, which is 0 for a measurement."""
    values = np.where(np.isfinite(column.values[rows]), column.values[rows], np.nan)
    distinct = np.unique(values[np.isfinite(values)]) / 2  # halves, whose range cannot overflow
    if len(distinct) < 2:
        return np.where(np.isnan(values), np.nan, 0.5), 0
    span = distinct[-1] - distinct[0]
    is_even = np.allclose(np.diff(distinct) / span, 1 / (len(distinct) - 1))
    if not (column.is_category or (is_even and len(distinct) <= min(_MOST_LEVELS, len(rows) / 2))):
        return (values / 2 - distinct[0]) / span, 0
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values / 2))
    return (codes + 0.5 + _STRIP * jitter) / len(distinct), len(distinct)
