"""What reaches all the rows behind a plot's points: a lasso, a zoom and the marginal histograms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.density import GridAxis
from corrmagic.views.cloud import Swarm, cloud_of
from corrmagic.views.plot import Axis, Bars, Mark, Plot, Points

_MOST_BARS = 40
_FEWEST_ROWS_FOR_BARS = 20  # fewer are read from the points themselves
_NARROWEST = 1e-9  # of an axis's own numbers: any narrower, and its ticks would look alike


def rows_inside(plot: Plot, corners: Floats) -> Ints:
    """Find the rows inside a polygon, by where they are drawn or would be. Excluded ones count too."""
    from matplotlib.path import Path

    if plot.cloud is None or len(corners) < 3:
        return np.empty(0, int)
    swarm = plot.cloud.swarm
    x, y, rows = swarm.x, swarm.y, swarm.rows
    if swarm.excluded and swarm.excluded.ids is not None:
        x, y, rows = np.append(x, swarm.excluded.x), np.append(y, swarm.excluded.y), np.append(rows, swarm.excluded.ids)
    indexes = np.column_stack(swarm.spread(x, y, rows))
    is_near = ((indexes >= corners.min(axis=0)) & (indexes <= corners.max(axis=0))).all(axis=1)
    return np.sort(rows[is_near][Path(corners).contains_points(indexes[is_near])])


def rounded_window(window: Sequence[float]) -> tuple[float, ...]:
    """To a thousandth of its width and height, so that it reads well as code."""
    rounded: list[float] = []
    for low, high in (window[:2], window[2:]):
        high = max(high, low + _NARROWEST * max(abs(low), 1e-290))
        indexes = 3 - math.floor(math.log10(high - low))
        rounded += [round(low, indexes), round(high, indexes)]
    return tuple(rounded)


def zoomed(plot: Plot, window: Sequence[float]) -> Plot:
    """`window` has the two ends of x, then those of y. Once few enough rows are in view, all of them are drawn."""
    across = plot.x.showing(window[0], window[1])
    up = plot.y.showing(window[2], window[3])

    def are_in_view(x: Floats, y: Floats) -> Bools:
        return (across.low <= x) & (x <= across.high) & (up.low <= y) & (y <= up.high)

    marks: list[Mark] = list(plot.marks)
    old = plot.cloud
    if old is not None:
        new = cloud_of(_part(old.swarm, are_in_view))
        successors: dict[Mark, Mark] = dict(zip(old.points, new.points))
        marks = [successors.get(mark, mark) for mark in marks]
        note = f"{plot.note.replace(old.note, '').strip()} {new.note}".strip()
        plot = replace(plot, cloud=new, density=plot.density and new.density, note=note)
    seen = [mark.at(are_in_view(mark.x, mark.y)) if isinstance(mark, Points) else mark for mark in marks]
    note = f"Zoomed in: the numbers are still of all rows. {plot.note}".strip()
    return replace(plot, x=across, y=up, marks=tuple(seen), note=note)


def _part(swarm: Swarm, are_in_view: Callable[[Floats, Floats], Bools]) -> Swarm:
    some = are_in_view(*swarm.spread(swarm.x, swarm.y, swarm.rows))
    excluded = swarm.excluded
    if excluded and excluded.ids is not None:
        excluded = excluded.at(are_in_view(*swarm.spread(excluded.x, excluded.y, excluded.ids)))
    return replace(
        swarm,
        x=swarm.x[some],
        y=swarm.y[some],
        rows=swarm.rows[some],
        weights=None if swarm.weights is None else swarm.weights[some],
        excluded=excluded,
        pool=None,
        out_of=swarm.out_of if swarm.out_of > len(swarm.x) else 0,
        where=" in view",
    )


def with_margins(plot: Plot) -> Plot:
    """Return the plot with a histogram of the rows in view beside each axis."""
    if plot.cloud is None or len(plot.cloud.swarm.x) < _FEWEST_ROWS_FOR_BARS:
        return plot
    swarm, counted = plot.cloud.swarm, plot.cloud.counted
    if counted:
        across = _bars(counted.x, counted.counts.sum(axis=0), plot.x)
        up = _bars(counted.y, counted.counts.sum(axis=1), plot.y)
    else:
        across = _bars(*_counted(swarm.x), plot.x)
        up = _bars(*_counted(swarm.y), plot.y)
    return replace(plot, margins=(across, up))


def _counted(values: Floats) -> tuple[Floats, Floats]:
    """The two ends of the bins, and the rows in each."""
    about = min(round(2 * math.sqrt(len(values))), _MOST_BARS)
    bins = GridAxis.over(float(values.min()), float(values.max()), values, about)
    return bins.ends, np.bincount(((values - bins.start) / bins.width).astype(int), minlength=bins.count) * 1.0


def _bars(ends: Floats, counts: Floats, axis: Axis) -> Bars:
    edges = np.clip(np.linspace(ends[0], ends[1], len(counts) + 1), axis.low, axis.high)
    seen = counts * (edges[1:] > edges[:-1])
    return Bars(edges, seen / max(seen.max(), 1))
