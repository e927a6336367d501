"""The dashboard of two ranked lists."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from corrmagic.results.rank import RankOptions, RankResult
from corrmagic.views import html
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard, first_plot
from corrmagic.views.live.parts import SlopeChart, box, on_change, tabs
from corrmagic.views.pages import rank as page
from corrmagic.views.pages import rank_plots
from corrmagic.views.palette import STYLES
from corrmagic.views.report import Report

_SLOPE_DEPTH = 200


def option_controls(dashboard: Dashboard, longest: int) -> list[Any]:
    """Fields for k, penalty and persistence, which change the dashboard's result."""
    options: RankOptions = dashboard.result._options
    k = widgets.BoundedIntText(min(options.k or longest, longest), min=1, max=longest, description="top k")
    penalty = widgets.FloatText(options.penalty, step=0.1, description="penalty")
    persistence = widgets.FloatText(options.persistence, step=0.01, description="persistence")

    def change(name: str, value: float) -> None:
        result = dashboard.result
        dashboard._attempt(lambda: replace(result, _options=replace(result._options, **{name: value})))

    controls = {"k": k, "penalty": penalty, "persistence": persistence}
    return [on_change(control, partial(change, name)) for name, control in controls.items()]


class RankDashboard(Dashboard):
    result: RankResult

    def __init__(self, result: RankResult, report: Report, *, with_options: bool = True) -> None:
        super().__init__(result)
        self._chart = Chart(first_plot(report), self._describe, on_hover=self._light)
        self._slopes = SlopeChart(_dom_classes=["corrmagic-side"])
        self._slopes.observe(lambda change: self._chart.light([change["new"]]), "lit")
        self._depths: Chart | None = None
        self._changes = widgets.HTML(_dom_classes=["corrmagic-changes"])
        self._charts = box("row pair", self._chart, self._slopes)
        self._offstage.append(self._slopes)
        options = option_controls(self, max(len(result._a), len(result._b))) if with_options else []
        self.children = [
            self._heading,
            self._charts,
            box(
                "controls spread",
                box("controls", *options),
                tabs(["Both lists", "Overlap by depth"], self._show_beside),
            ),
            box("row measures", self._numbers, self._changes),
        ]
        self._present(report)

    def _refresh(self) -> None:
        report = page.report(self.result)
        self._chart.draw(first_plot(report))
        if self._depths:
            self._depths.draw(rank_plots.overlap_by_depth(self.result))
        self._present(report)

    def _present(self, report: Report) -> None:
        self._say(report)
        self._changes.value = html.blocks(report.more)
        chart = asdict(rank_plots.slopes(self.result, _SLOPE_DEPTH))
        self._slopes.chart = chart | {"colours": {item["role"]: STYLES[item["role"]].colour for item in chart["items"]}}

    def _show_beside(self, choice: str) -> None:
        if self._depths is None:
            self._depths = Chart(rank_plots.overlap_by_depth(self.result))
            self._offstage.append(self._depths)
        self._charts.children = [self._chart, self._slopes if choice == "Both lists" else self._depths]

    def _light(self, item: int | None) -> None:
        self._slopes.lit = -1 if item is None else item

    def _describe(self, item: int) -> list[str]:
        moves, names = self.result._moves, (self.result._a.name, self.result._b.name)
        ranks = (rank_plots.rank_text(side[item]).replace("–", "absent") for side in (moves.rank_a, moves.rank_b))
        return [str(moves.items[item])[:200], *(f"{name}: {rank}" for name, rank in zip(names, ranks))]


build = RankDashboard
