"""The dashboard of a fit with several predictors."""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.results.regress import RegressResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import Clipboard, box, named_options, tabs
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import regress as page
from corrmagic.views.pages.regress_plots import drawable_terms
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
        self._chart = Chart(report.plots[0], self._tooltips, self._exclude_or_include)
        chooser = tabs() if len(drawable_terms(self.analysis)) < _MOST_TABS else widgets.Dropdown(description="plot")
        self._plots = self._bind_view(chooser, "predictor", self._options)
        self._clipboard = Clipboard(layout=self._plain)
        self._show(report)
        self.children = [
            self._heading,
            box("row", self._chart, self._numbers),
            box("controls", self._plots, self._undo, self._clipboard),
        ]

    def _options(self) -> dict[str, Any]:
        terms = drawable_terms(self.analysis)
        names = [self.analysis.names[term] for term in terms]
        return {"options": (("Observed and fitted", _WHOLE_FIT), *named_options(names, terms))}

    def _view_for(self, old: RegressAnalysis, new: RegressAnalysis) -> Any:
        return self._view if old.names == new.names else RegressView()

    def _describe(self, model: RegressAnalysis, view: RegressView) -> Report:
        return page.report(model, None if view.predictor == _WHOLE_FIT else view.predictor)

    def _draw(self, report: Report) -> None:
        self._chart.draw(report.plots[0])
        self._numbers.show(report.blocks)
        self._clipboard.offer(self.analysis.code(), page.paper_sentence(self.analysis))


build = RegressDashboard
