"""The dashboard of raters, or the items of a scale."""

from dataclasses import dataclass
from typing import cast

import ipywidgets as widgets

from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.results.agree import RatersResult
from corrmagic.results.base import analysis_of
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import Clipboard, box, named_options
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import raters as page
from corrmagic.views.report import Report


@dataclass(frozen=True)
class RatersView:
    plot: str  # by its name


class RatersDashboard(UndoableDashboard):
    analysis: RatersAnalysis

    def __init__(self, result: RatersResult, report: Report) -> None:
        names = list(page.plot_names(cast(RatersAnalysis, analysis_of(result))))
        super().__init__(result, RatersView(names[0]))
        report = self._describe(self.analysis, self._view)
        self._chart = Chart(report.plots[0], self._tooltips, self._exclude_or_include)
        chooser = widgets.Dropdown(description="plot", options=named_options(names, names))
        self._plots = self._bind_view(chooser, "plot")
        self._clipboard = Clipboard(layout=self._plain)
        self._show(report)
        controls = box("controls", *([self._plots] if len(names) > 1 else []), self._undo, self._clipboard)
        self.children = [self._heading, box("row", self._chart, self._numbers), controls]

    def _describe(self, raters: RatersAnalysis, view: RatersView) -> Report:
        return page.report(raters, view.plot)

    def _draw(self, report: Report) -> None:
        self._chart.draw(report.plots[0])
        self._numbers.show(report.blocks)
        self._clipboard.offer(self.analysis.code(), page.paper_sentence(self.analysis))


build = RatersDashboard
