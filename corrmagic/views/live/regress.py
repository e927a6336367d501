"""The dashboard of a fit with several predictors."""

import ipywidgets as widgets

from corrmagic import wording
from corrmagic.results.regress import RegressResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard, first_plot
from corrmagic.views.live.parts import box, on_change, tabs
from corrmagic.views.pages import regress as page
from corrmagic.views.report import Report

_MOST_TABS = 8


class RegressDashboard(Dashboard):
    def __init__(self, result: RegressResult, report: Report) -> None:
        super().__init__(result)
        self._chart = Chart(first_plot(report), lambda row: self.result._sample.given.describe(row))
        self._heading.on("point", lambda place: self._chart.light(self._rows_of(place)))
        views = [
            ("Observed and fitted", -1),
            *((wording.shorten(name, 24), j) for j, name in enumerate(result._names)),
        ]
        if len(views) <= _MOST_TABS:
            self._view = tabs(views, lambda _: self._refresh())
        else:
            self._view = on_change(widgets.Dropdown(options=views, description="plot"), lambda _: self._refresh())
        self.children = [self._heading, box("row", self._chart, self._numbers), box("controls", self._view)]
        self._say(report)

    def _refresh(self) -> None:
        j = self._view.value
        self._chart.draw(page.observed_against_fitted(self.result) if j < 0 else page.added_variable(self.result, j))


build = RegressDashboard
