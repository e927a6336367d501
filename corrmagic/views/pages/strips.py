"""A strip of points for each run or segment, one point per query, with the mean and its interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.names import shorten_apart
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import MOST_POINTS
from corrmagic.views.plot import Axis, Line, Mark, Plot, Points

_THICKNESS = 0.36
_POINTS_ABOVE = 0.12  # so that they do not hide the mean
_MEAN_BELOW = 0.2
_GOLDEN = 0.6180339887


class _Mean(Protocol):
    @property
    def value(self) -> float: ...

    @property
    def ci(self) -> tuple[float, float]: ...


@dataclass(frozen=True, eq=False)
class Strip:
    name: str
    values: Floats
    mean: _Mean


def strip_plot(strips: Sequence[Strip], label: str, confidence: float, *, are_gains: bool) -> Plot:
    room = MOST_POINTS // len(strips)
    shown = [_drawn(strip.values[~np.isnan(strip.values)], room) for strip in strips]
    heights = [
        row - _POINTS_ABOVE + _THICKNESS * (np.arange(len(x)) * _GOLDEN % 1 - 0.5) for row, x in enumerate(shown)
    ]
    marks: list[Mark] = [Points("same", np.concatenate(shown), np.concatenate(heights), "one query")]
    if are_gains:
        marks.insert(0, Line("guide", np.zeros(2), np.array([-0.6, len(strips) - 0.4])))
    for row, strip in enumerate(strips):
        if not math.isnan(strip.mean.ci[0]):
            marks.append(Line("fit", np.array(strip.mean.ci), np.full(2, row + _MEAN_BELOW)))
    means = np.array([strip.mean.value for strip in strips])
    rows = np.flatnonzero(~np.isnan(means))
    marks.append(Points("mean", means[rows], rows + _MEAN_BELOW, f"mean, {wording.level(confidence)} interval"))
    low, high = span_of(np.array([-0.05, 0.05] if are_gains else [0, 1]), *(mark.x for mark in marks))
    names = shorten_apart([strip.name for strip in strips], 18)
    up = Axis("", -0.6, len(strips) - 0.4, tuple(enumerate(names)), reverse=True)
    is_sample = any(len(strip.values) > room for strip in strips)
    note = f"Points: at most {room:,} queries a row, with the extremes." if is_sample else ""
    return Plot(plain_axis(label, low, high), up, tuple(marks), f"Strip plot of each query's {label}.", note=note)


def _drawn(values: Floats, room: int) -> Floats:
    if len(values) <= room:
        return values
    return np.append(values[seeded_rows(len(values), room - 2)], [values.min(), values.max()])
