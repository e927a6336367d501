"""A heat map and a list of pairs, with the chosen pair's own dashboard beside them."""

from collections.abc import Sequence
from typing import Any

from corrmagic.views import html
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import ClickableTable, HeatmapChart, box, tabs
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Grid, Note, Report


class PairsDashboard(Dashboard):
    """`pair` is the chosen pair's dashboard."""

    pair: Dashboard

    def __init__(self, result: Any, measures: Sequence[tuple[str, str]]) -> None:
        super().__init__(result)
        self._measure = tabs(measures, lambda _: self._show_measure())
        self._heatmap, self._list = HeatmapChart(), ClickableTable()
        self._heatmap.on("pick", lambda cell: self._open(*cell))
        self._list.on("pick", lambda place: self._open(*self._listed[place]))
        self._listed: list[tuple[int, int]] = []
        self._show_measure()
        self._heatmap.chosen = list(self._listed[0])

    def _lay_out(self, report: Report, *controls: Any) -> None:
        self._list_findings(report.title, list(report.findings), report.checked)
        overview = box("overview", box("controls", self._measure), self._heatmap, self._list, self._numbers, *controls)
        self.children = [self._heading, box("row", overview, self.pair)]

    def _content(self, measure: str) -> tuple[Heatmap, list[tuple[int, int]], Grid, str]:
        """The heat map, the listed pairs, their table, and a line on how to read them."""
        raise NotImplementedError

    def _pair_result(self, i: int, j: int) -> Any:
        raise NotImplementedError

    def _show_measure(self) -> None:
        heatmap, self._listed, grid, key = self._content(self._measure.value)
        self._heatmap.show(heatmap)
        self._list.show(grid, range(len(self._listed)))
        self._numbers.value = html.blocks([Note(key)])

    def _open(self, i: int, j: int) -> None:
        if i != j:
            self._heatmap.chosen = [i, j]
            self.pair.result = self._pair_result(i, j)

    def _refresh(self) -> None:
        self._show_measure()
        self._list_findings(self._heading.title, list(self.result.findings), "")
        self._open(*self._heatmap.chosen)
