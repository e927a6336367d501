"""A pair over time, and at other lags."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.moments import standardised
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.progress import tracked, working

_MOST_ROWS_FOR_LAGS = 20_000
_STRONG = 0.5


def largest_lag(pair: PairAnalysis) -> int:
    return pair.observations.timeline.longest - 1 - int(pair.spec["changes"])


def at_lags(pair: PairAnalysis, most: int) -> dict[int, PairAnalysis]:
    """The pair at each lag from −most to most, whatever lag it has itself."""
    pair.require_rows("lags()")
    if isinstance(most, bool) or not isinstance(most, int | np.integer) or most < 0:
        raise CorrmagicError(f"lags() takes the largest lag, a whole number such as 12, not {most!r}.")
    if most > largest_lag(pair):
        raise CorrmagicError(
            f"A lag of {most:,} reaches past the data, which allows {largest_lag(pair):,} at the most."
        )
    return {lag: pair.at_lag(lag) for lag in range(-most, most + 1)}


def by_lag(pair: PairAnalysis, most: int) -> dict[str, list[float]]:
    columns: dict[str, list[float]] = {"pearson": [], "spearman": [], "n": []}
    lagged = at_lags(pair, most)
    with working("Trying the lags"):
        for lag in tracked(list(lagged), "Trying the lags"):
            one = lagged.pop(lag)  # each holds its own copy of the columns
            columns["pearson"].append(one.coefficient("pearson").value)
            columns["spearman"].append(one.coefficient("spearman").value)
            columns["n"].append(one.n)
    return columns


def lags_to_draw(pair: PairAnalysis) -> int:
    """As R's acf chooses, but within the data and always taking in the applied lag."""
    usual = min(int(10 * math.log10(max(pair.n, 2) / 2)), largest_lag(pair) // 2, 24)
    return max(usual, min(abs(int(pair.spec["lag"])), 200), 0)


@dataclass(frozen=True, eq=False)
class OverTime:
    """The used rows in the order of time, series by series."""

    time: Column
    x: Floats  # in standard deviations from the mean
    y: Floats
    series: Ints
    rows: Ints


def over_time(pair: PairAnalysis) -> OverTime:
    sample = pair.sample
    timeline = sample.timeline
    place_of_row = np.full(len(sample.observations), -1)
    place_of_row[sample.rows] = np.arange(len(sample))
    is_used = place_of_row[timeline.order] >= 0
    rows = timeline.order[is_used]
    time = timeline.time.take(rows) if timeline.time else Column("row", rows.astype(float))
    x, y = (standardised(column.values)[place_of_row[rows]] for column in sample.columns)
    return OverTime(time, x, y, timeline.series[is_used], rows)


def telling_lag(pair: PairAnalysis) -> PairAnalysis | None:
    """Return the pair at the lag where it is strong beyond the chance of trying so many, if there is one."""
    if not (pair.sample.is_series and pair.is_numeric and pair.source.has_rows) or pair.n > _MOST_ROWS_FOR_LAGS:
        return None
    most = lags_to_draw(pair)
    try:
        lagged = [pair.at_lag(lag) for lag in range(-most, most + 1) if lag != pair.spec["lag"]]
    except CorrmagicError:
        return None
    best = max(lagged, key=lambda one: np.nan_to_num(abs(one.source.moments.r)), default=None)
    if best is None or not abs(best.source.moments.r) > _STRONG:
        return None
    return best if best.strength.pvalue * len(lagged) < 1 - pair.confidence else None
