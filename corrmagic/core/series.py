"""Rows that follow each other in time."""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.moments import moments_of

_UNEVEN = 0.15  # of a step: months differ in length, and sensors run a little late
_LONGEST_GAP = 10**9
_THURSDAY = 3  # the first day of 1970, in a week that starts with Monday as 0


def autocorrelation(earlier: Floats, later: Floats, n: int) -> float:
    """Of values one row apart. In a short series it comes out too low, by about (1 + 3a)/n (Kendall, 1954)."""
    found = moments_of(earlier, later).r if len(earlier) > 2 else math.nan
    if math.isnan(found):
        return 0.0
    return min(max(found + (1 + 3 * found) / n, -0.999), 0.999)


def independent_share(first: float, second: float) -> float:
    """How much a row counts, against an independent one, in relating two series with these autocorrelations.

    Bartlett (1935). It is never above 1.
    """
    product = max(first * second, 0.0)
    return (1 - product) / (1 + product)


def steps_between(intervals: Floats) -> Ints:
    """How many of a series' usual steps each interval spans. In an irregular series, each is one step."""
    ones = np.ones(len(intervals), int)
    if len(intervals) < 2 or not intervals.min() > 0 or intervals.min() == intervals.max():
        return ones
    is_single = np.abs(intervals / np.quantile(intervals, 0.25, method="lower") - 1) < _UNEVEN
    spans = intervals / intervals[is_single].mean()
    steps = np.clip(np.rint(spans), 1, _LONGEST_GAP)
    is_regular = np.mean(np.abs(spans - steps) < _UNEVEN) >= 0.8 and is_single.sum() >= max(len(intervals) / 4, 2)
    return steps.astype(int) if is_regular else ones


def working_days(days: Floats) -> Floats:
    """Days since 1970, counted without the weekdays on which the series never has a row."""
    whole = np.rint(days - days.min()).astype(int) + math.floor(days.min())
    is_seen = np.bincount((whole + _THURSDAY) % 7, minlength=7) > 0
    if np.ptp(whole) < 21:  # too short to show any other habit than the weekend
        is_seen[:5] = True
    counted: Floats = np.busday_count(np.datetime64(0, "D"), whole.astype("M8[D]"), is_seen.tolist()).astype(float)
    return counted


def rows_before(order: Ints, series: Ints, clock: Ints, steps: int, n: int) -> Ints:
    """For each of n rows, the one that is `steps` earlier in its own series, or −1.

    `order` lists the rows series by series. `series` has the code of each of those, and `clock` its rising time.
    """
    found = np.full(n, -1)
    if len(order):
        has_gaps = clock[-1] - clock[0] >= len(clock)
        indexes = np.searchsorted(clock, clock - steps) if has_gaps else np.arange(len(clock)) - steps
        indexes = np.clip(indexes, 0, len(clock) - 1)
        is_there = (clock[indexes] == clock - steps) & (series[indexes] == series)
        found[order] = np.where(is_there, order[indexes], -1)
    return found
