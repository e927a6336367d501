"""The dashboard of a fit with several predictors."""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.regress import RegressAnalysis
from corrmagic.results.regress import RegressResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.chips import chips
from corrmagic.views.live.parts import Clipboard, box, named_options, tabs
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import regress as page
from corrmagic.views.report import Report

_MOST_TABS = 8
_WHOLE_FIT = -1


@dataclass(frozen=True)
class RegressView:
    predictor: int = _WHOLE_FIT  # whose added-variable plot is shown


class RegressDashboard(UndoableDashboard):
    analysis: RegressAnalysis

    def __init__(self, result: RegressResult, report: Report) -> None:
        super().__init__(result, RegressView())
        self._chart = Chart(report.plots[0], lambda rows: self.analysis.sample.given.describe(rows))
        chooser = tabs() if len(self.analysis.names) < _MOST_TABS else widgets.Dropdown(description="plot")
        self._plots = self._bind_view(chooser, "predictor", self._options)
        self._clipboard = Clipboard(layout=self._plain)
        self._show(report)
        self.children = [
            self._heading,
            box("row", self._chart, self._numbers),
            box("controls", self._plots, self._undo, self._clipboard),
        ]

    def _chips(self) -> dict[str, dict[str, Any]]:
        return dict(chips(self.analysis.spec, self.analysis.sample.given))

    def _options(self) -> dict[str, Any]:
        names = self.analysis.names
        return {"options": (("Observed and fitted", _WHOLE_FIT), *named_options(names, range(len(names))))}

    def _view_for(self, old: RegressAnalysis, new: RegressAnalysis) -> Any:
        return self._view if old.names == new.names else RegressView()

    def _describe(self, model: RegressAnalysis, view: RegressView) -> Report:
        return page.report(model, None if view.predictor == _WHOLE_FIT else view.predictor)

    def _draw(self, report: Report) -> None:
        # The report has the whole fit's plot, then the predictors'. A chosen one beyond those takes the last place.
        self._chart.draw(report.plots[min(self._view.predictor + 1, len(report.plots) - 1)])
        self._numbers.show(report.blocks)
        self._clipboard.show({"Copy as code": self.analysis.spec.code()})


build = RegressDashboard
