"""Pictures of two runs, with one point per query."""

import numpy as np

from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.views.axes import plain_axis, span_of
from corrmagic.views.cloud import cloud, split_points
from corrmagic.views.pages.strips import Strip, strip_plot
from corrmagic.views.plot import Axis, Line, Plot

_OUTCOMES = {"up": "better", "down": "worse", "same": "equal"}
MOST_SEGMENTS = 20


def plot_names(runs: RunsAnalysis) -> list[str]:
    """The leading one first."""
    names = {"Change and gain": runs.quality, "By segment": runs.groups, "Overlap": True}
    return [name for name, is_possible in names.items() if is_possible]


def plot(runs: RunsAnalysis, name: str) -> Plot:
    return {"Change and gain": _change_against_gain, "By segment": _by_segment, "Overlap": _overlap}[name](runs)


def _note(opening: str, about_cloud: str) -> str:
    return f"{opening} {about_cloud.replace('rows', 'queries')}".strip()


def _overlap(runs: RunsAnalysis) -> Plot:
    compared = np.flatnonzero(~np.isnan(runs.numbers["rbo"]))
    points = cloud(runs.overlap[compared], runs.numbers["rbo"][compared], compared)
    across = Axis("share of items in both lists", -0.04, 1.04, tuple((i / 5, f"{20 * i}%") for i in range(6)))
    up = plain_axis("rank-biased overlap", 0, 1)
    note = _note("One point per query; lower means more change at the top.", points.note)
    return Plot(across, up, points.points, "Scatter plot with one point per query.", points.density, note)


def _change_against_gain(runs: RunsAnalysis) -> Plot:
    assert runs.quality is not None
    judged = np.flatnonzero(~np.isnan(runs.gain))
    points = cloud(runs.change[judged], runs.gain[judged], judged)
    outcomes = np.select([runs.gain > 0, runs.gain < 0], ["up", "down"], "same")
    _, largest = span_of(np.abs(runs.gain))
    extent = max(largest, 0.05)
    across = plain_axis("change: 1 − rank-biased overlap", 0, 1)
    up = plain_axis(f"gain in {runs.quality.leading}", -extent, extent)
    zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
    marks = (zero, *split_points(points, outcomes, _OUTCOMES))
    alt = "Scatter plot of each query's gain against its change."
    return Plot(across, up, marks, alt, points.density, _note("One point per query.", points.note))


def _by_segment(runs: RunsAnalysis) -> Plot:
    strips = []
    for level, group in list(runs.groups.items())[:MOST_SEGMENTS]:
        if runs.quality is None:
            strips.append(Strip(level_name(level), group.numbers["rbo"], group.means["rbo"]))
        elif group.quality:
            gain = group.quality.gain(runs.quality.leading)
            strips.append(Strip(level_name(level), gain.by_query, gain.mean))
    if not strips:
        return _overlap(runs)
    label = f"gain in {runs.quality.leading}" if runs.quality else "rank-biased overlap"
    return strip_plot(strips, label, runs.spec["confidence"], are_gains=runs.quality is not None)
