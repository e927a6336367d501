"""The views of a pair that is a series: over time, and by lag."""

import numpy as np

from corrmagic.analysis.pair import series
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.views.axes import Ruler, plain_axis, span_of
from corrmagic.views.cloud import segments
from corrmagic.views.plot import Line, Plot, Points

_MOST_DRAWN = 2000


def over_time(pair: PairAnalysis) -> Plot:
    both = series.over_time(pair)
    ruler = Ruler.of(both.time, *span_of(both.time.values))
    times = ruler.place(both.time.values)
    lines = []
    for index, (column, heights) in enumerate(zip(pair.sample.columns, (both.x, both.y))):
        some = _outline(heights)
        lines.append(Line("series", *_broken(times[some], heights[some], both.series[some]), column.title, index))
    up = plain_axis("standard deviations from the mean", *span_of(both.x, both.y))
    note = "Each stretch is drawn by its highest and lowest rows." if len(times) > _MOST_DRAWN else ""
    alt = f"{pair.sample.x.title} and {pair.sample.y.title} over {both.time.name}."
    return Plot(ruler.axis(*span_of(times)), up, tuple(lines), alt, note=note)


def _outline(heights: Floats) -> Ints:
    """The places that a line must pass through to look the same."""
    if len(heights) <= _MOST_DRAWN:
        return np.arange(len(heights))
    stretches = np.array_split(np.arange(len(heights)), _MOST_DRAWN // 2)
    return np.unique([indexes[pick(heights[indexes])] for indexes in stretches for pick in (np.argmin, np.argmax)])


def _broken(x: Floats, y: Floats, series_codes: Ints) -> tuple[Floats, Floats]:
    """With a gap wherever one series ends and the next begins."""
    starts = np.flatnonzero(series_codes[1:] != series_codes[:-1]) + 1
    return np.insert(x, starts, x[starts]), np.insert(y, starts, np.nan)


def by_lag(pair: PairAnalysis) -> Plot:
    most = series.lags_to_draw(pair)
    lags = np.arange(-most, most + 1.0)
    r = np.array(series.by_lag(pair, most)["pearson"])
    lags = lags[~np.isnan(r)]
    r = r[~np.isnan(r)]
    x, y = pair.observations.columns
    across = plain_axis(f"lag: rows by which {x.name} leads {y.name}", -max(most, 1), max(most, 1), whole=True)
    is_applied = lags == pair.spec["lag"]
    marks = (
        Line("guide", np.array([across.low, across.high]), np.zeros(2)),
        Line("total", *segments(lags, np.zeros(len(r)), r)),
        Points("point", lags[~is_applied], r[~is_applied]),
        Points("predicted", lags[is_applied], r[is_applied], "the lag in use"),
    )
    note = "Among so many lags, one will stand out by chance. Choose it for a reason."
    return Plot(across, plain_axis("Pearson r", *span_of(r, np.zeros(1))), marks, "Pearson's r at each lag.", note=note)
