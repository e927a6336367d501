"""The picture of two categories: for each level of x, a bar of y's shares, named with its counts."""

from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.contrast import Contrast
from corrmagic.core.arrays import Floats, Ints
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.axes import named_axis, plain_axis
from corrmagic.views.cloud import segments
from corrmagic.views.pages.effects import event_of, two_levels
from corrmagic.views.pages.verdicts import chance_in_words
from corrmagic.views.palette import WARM_TO_COOL
from corrmagic.views.plot import Area, Axis, Line, Mark, Plot, Points

_THICKNESS = 0.6
_ROOM_FOR_COUNTS = 24  # a small plot has narrower names
_MOST_BARS_BY_GROUP = 24


def boxes(lefts: Floats, rights: Floats, rows: Floats, thickness: float) -> tuple[Floats, Floats]:
    """Return some boxes as one polygon, which goes from the first to each other one and back along the same line."""
    x = np.column_stack([lefts, rights, rights, lefts, lefts])
    y = rows[:, None] + thickness / 2 * np.array([-1, -1, 1, 1, -1])
    x, y = (np.column_stack([corners, np.repeat(corners[:1, 0], len(rows))]).ravel() for corners in (x, y))
    return x, y


def bars(pair: PairAnalysis, orders: tuple[Ints, Ints], width: int) -> Plot:
    """Return a bar for each level of x, and with `by` for each of those in each group."""
    x, y = pair.sample.transformed
    levels = dict(zip(orders[0].tolist(), shorten_apart((x.level_names[code] for code in orders[0]), width)))
    parts = {"": pair}
    if 0 < len(pair.groups) * len(levels) <= _MOST_BARS_BY_GROUP:
        parts = {
            f"{shorten(name, width // 2, among=pair.listed_groups)}, ": part
            for name, part in pair.listed_groups.items()
        }
    shown = [
        (prefix + name, part, code, part.categories.counts[code])
        for prefix, part in parts.items()
        for code, name in levels.items()
        if part.n and part.categories and part.categories.counts[code].any()
    ]
    counts = np.array([row for *_, row in shown])
    totals = counts.sum(axis=1)
    rows = np.arange(len(shown), dtype=float)
    marks: list[Mark]
    if y.is_yes_or_no:
        names = [f"{name}: {wording.number(row[1])} of {wording.number(row.sum())}" for name, *_, row in shown]
        shares = counts[:, 1] / totals
        ends = np.array([[part.means.lows[code], part.means.highs[code]] for _, part, code, _ in shown])
        lows, highs = np.where(np.isnan(ends), shares[:, None], ends).T
        strokes_y, strokes_x = segments(rows, lows, highs)
        marks = [
            Area("bar", *boxes(0 * shares, shares, rows, _THICKNESS)),
            Line("summary", np.nan_to_num(strokes_x), np.where(np.isnan(strokes_x), np.nan, strokes_y)),
            Points("summary", shares, rows, f"share, {wording.level(pair.confidence)} interval"),
        ]
        across = _percent_axis(
            f"share {event_of(y, width)}"
            if width < _ROOM_FOR_COUNTS
            else f"share where {shorten(y.name, 40)} is {event_of(y, width)}",
            min(1.08 * highs.max(), 1),
        )
    else:
        names = [f"{name}: {wording.number(row.sum())}" for name, *_, row in shown]
        edges = np.column_stack([0 * totals, np.cumsum(counts[:, orders[1]], axis=1) / totals[:, None]])
        colours = WARM_TO_COOL.get(len(orders[1])) if y.is_ordered else None
        marks = [
            Area(
                "bar",
                *boxes(edges[:, at], edges[:, at + 1], rows, _THICKNESS),
                event_of(y, width, code),
                at,
                colour=colours[at] if colours else "",
            )
            for at, code in enumerate(orders[1].tolist())
        ]
        across = _percent_axis(f"{shorten(y.name, 40)}, as shares of each bar", 1)
    if width < _ROOM_FOR_COUNTS:
        names = [name for name, *_ in shown]
    by = pair.observations.by
    up = named_axis(f"{by.name}, {x.name}" if by and "" not in parts else x.name, names, 2 * width + 24, reverse=True)
    return Plot(
        across, up, tuple(marks), f"Bar chart of the shares of {y.name} by {x.name}, {wording.count(pair.n, 'row')}."
    )


def adjusted(pair: PairAnalysis, contrast: Contrast, width: int) -> Plot:
    """Return the two chances with the controls held fixed. What those leave of two yes-or-nos is only streaks."""
    x, y = pair.sample.uncontrolled
    chances, rows = np.array(contrast.heights), np.arange(2.0)
    marks = Area("bar", *boxes(0 * chances, chances, rows, _THICKNESS)), Points("summary", chances, rows)
    across = _percent_axis(f"{chance_in_words(y, width)}, {pair.sample.held_fixed}", min(1.2 * chances.max(), 1))
    up = named_axis(x.name, two_levels(x, contrast.levels, width), width, reverse=True)
    return Plot(across, up, marks, f"Bar chart of the adjusted chances of {y.name} by {x.name}.")


def _percent_axis(label: str, high: float) -> Axis:
    axis = plain_axis(label, 0, high or 1)
    ticks = tuple((at, f"{100 * at:g}%") for at, _ in axis.ticks if 0 <= at <= 1)
    return replace(axis, low=0.0, ticks=ticks, ticks_between=None)
