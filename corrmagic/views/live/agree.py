"""The dashboard of two measurements of the same thing."""

from typing import Any

from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.results.agree import AgreeResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.chips import chips
from corrmagic.views.live.dashboard import NoView
from corrmagic.views.live.parts import BlocksPanel, Clipboard, box
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import agree as page
from corrmagic.views.report import Report


class AgreeDashboard(UndoableDashboard):
    analysis: AgreeAnalysis

    def __init__(self, result: AgreeResult, report: Report) -> None:
        super().__init__(result, NoView())
        self._charts = [Chart(plot, self._tooltips, self._exclude_or_include) for plot in report.plots]
        self._charts[0].add_class("corrmagic-square")
        self._groups = BlocksPanel()
        self._clipboard = Clipboard(layout=self._plain)
        self._show(report)
        numbers = box("row", self._numbers, self._groups)
        self.children = [
            self._heading,
            box("row pair", *self._charts),
            numbers,
            box("controls", self._undo, self._clipboard),
        ]

    def _describe(self, measured: AgreeAnalysis, view: NoView) -> Report:
        return page.report(measured)

    def _draw(self, report: Report) -> None:
        for chart, plot in zip(self._charts, report.plots):
            chart.draw(plot)
        self._numbers.show(report.blocks)
        self._groups.show(report.more)
        measured = self.analysis
        self._clipboard.offer(measured.code(), page.paper_sentence(measured))

    def _chips(self) -> dict[str, dict[str, Any]]:
        pair = self.analysis.pair
        applied = {label: change for label, change in chips(pair) if "log" not in change}
        return ({"log scale": {"log": None}} if pair.spec["log"] else {}) | applied


build = AgreeDashboard
