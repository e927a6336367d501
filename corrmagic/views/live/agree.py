"""The dashboard of two measurements of the same thing."""

from dataclasses import dataclass

from corrmagic.analysis.agree import AgreeAnalysis
from corrmagic.results.agree import AgreeResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import Panel, box
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import agree as page
from corrmagic.views.report import Report


@dataclass(frozen=True)
class AgreeView:
    """Both plots always show."""


class AgreeDashboard(UndoableDashboard):
    analysis: AgreeAnalysis

    def __init__(self, result: AgreeResult, report: Report) -> None:
        super().__init__(result, AgreeView())
        self._charts = [Chart(plot, lambda row: self.analysis.pair.given.describe(row)) for plot in report.plots]
        self._charts[0].add_class("corrmagic-square")
        self._groups = Panel()
        self._heading.on("point", self._point_at)
        self._show(report)
        numbers = box("row", self._numbers, self._groups)
        self.children = [self._heading, box("row pair", *self._charts), numbers, box("controls", self._undo)]

    def _describe(self, measured: AgreeAnalysis, view: AgreeView) -> Report:
        return page.report(measured)

    def _draw(self, report: Report) -> None:
        for chart, plot in zip(self._charts, report.plots):
            chart.draw(plot)
        self._numbers.show(report.blocks)
        self._groups.show(report.more)

    def _point_at(self, place: int | None) -> None:
        for chart in self._charts:
            chart.light(self._rows_of(place))


build = AgreeDashboard
