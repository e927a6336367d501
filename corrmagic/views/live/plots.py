"""The dashboards that are one or two plots of rows and their numbers: agreement, raters, regressions and scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.tables.agree import AgreeAnalysis
from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.analysis.tables.regress import RegressAnalysis
from corrmagic.analysis.tables.score import ModelsAnalysis, ScoreAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import BlocksPanel, box, named_options, tabs
from corrmagic.views.pages import agree, raters, regress, score
from corrmagic.views.pages.regress_plots import drawable_terms
from corrmagic.views.plot import Plot
from corrmagic.views.report import Report

_MOST_TABS = 8


@dataclass(frozen=True)
class PlotsView:
    chosen: str | None = None  # by its name; without, the one that the report leads with


class PlotsDashboard(Dashboard):
    draws_rows = True
    can_exclude = True  # a row, by a click on its point

    def __init__(self, result: Any, report: Report) -> None:
        super().__init__(result, PlotsView())
        choices = self._choices(self.analysis)
        report = self._report_for_a_screen(report)
        on_click = self._exclude_or_include if self.can_exclude else None
        self._charts = [Chart(plot, self._tooltips, on_click) for plot in self._plots(report)]
        self._chart = self._charts[0]
        self._details = BlocksPanel(layout=self._plain)
        toolbar = box("controls", self._actions, layout=self._plain)
        if len(choices) > 1:
            chooser = tabs() if len(choices) <= _MOST_TABS else widgets.Dropdown(description="plot")
            self._chooser = self._bind(chooser, self._chooser_traits, lambda name: self._change_view(chosen=name))
            toolbar.children = [self._chooser, self._actions]
        self._show(report)
        if len(self._charts) == 1:
            self.owned_widgets.append(self._details)
            self.children = [self._heading, toolbar, box("row", self._chart, self._numbers)]
        else:
            self._chart.add_class("corrmagic-square")
            numbers = box("row", self._numbers, self._details)
            self.children = [self._heading, toolbar, box("row pair", *self._charts), numbers]

    def _choices(self, analysis: Any) -> Mapping[str, Any]:
        """Give the name of each tab, with what the page calls it."""
        return {}

    def _report_for_a_screen(self, report: Report) -> Report:
        """Give the first report to show, which is the static copy's unless that draws its plots small."""
        return report

    def _plots(self, report: Report) -> Sequence[Plot]:
        """Give the plots that are on screen."""
        return report.plots[:1]

    def _chosen(self, analysis: Any, view: PlotsView) -> str:
        return view.chosen if view.chosen and view.chosen in self._choices(analysis) else self._leading(analysis)

    def _leading(self, analysis: Any) -> str:
        """Give the name of the tab that is open at the start."""
        return next(iter(self._choices(analysis)))

    def _chooser_traits(self) -> dict[str, Any]:
        names = list(self._choices(self.analysis))
        return {"options": named_options(names, names), "value": self._chosen(self.analysis, self._view)}

    def _draw(self, report: Report) -> None:
        for chart, plot in zip(self._charts, self._plots(report)):
            chart.draw(plot)
        self._numbers.show(report.blocks)
        self._details.show(report.more)


class AgreeDashboard(PlotsDashboard):
    def _describe(self, measured: AgreeAnalysis, view: PlotsView) -> Report:
        return agree.report(measured)

    def _plots(self, report: Report) -> Sequence[Plot]:
        return report.plots

    def _sentence(self) -> str:
        return agree.paper_sentence(self.analysis)


class RatersDashboard(PlotsDashboard):
    def _choices(self, scale: RatersAnalysis) -> Mapping[str, Any]:
        return raters.plot_names(scale)

    def _report_for_a_screen(self, report: Report) -> Report:
        return self._describe(self.analysis, self._view)

    def _describe(self, scale: RatersAnalysis, view: PlotsView) -> Report:
        return raters.report(scale, self._chosen(scale, view))

    def _sentence(self) -> str:
        return raters.paper_sentence(self.analysis)


class RegressDashboard(PlotsDashboard):
    def _choices(self, model: RegressAnalysis) -> Mapping[str, int | None]:
        return {"Observed and fitted": None} | {model.names[term]: term for term in drawable_terms(model)}

    def _describe(self, model: RegressAnalysis, view: PlotsView) -> Report:
        return regress.report(model, self._choices(model)[self._chosen(model, view)])

    def _sentence(self) -> str:
        return regress.paper_sentence(self.analysis)


class ScoreDashboard(PlotsDashboard):
    can_exclude = False  # to leave out a model's worst rows would only flatter it

    def _choices(self, models: ScoreAnalysis | ModelsAnalysis) -> Mapping[str, int]:
        return {one.name: index for index, one in enumerate(models.scores)}

    def _leading(self, models: ScoreAnalysis | ModelsAnalysis) -> str:
        return models.scores[models.best].name

    def _index(self, models: ScoreAnalysis | ModelsAnalysis, view: PlotsView) -> int:
        return self._choices(models)[self._chosen(models, view)]

    @property
    def _score(self) -> ScoreAnalysis:
        one: ScoreAnalysis = self.analysis.scores[self._index(self.analysis, self._view)]
        return one

    def _describe(self, models: ScoreAnalysis | ModelsAnalysis, view: PlotsView) -> Report:
        return score.report(models, self._index(models, view))

    def _plots(self, report: Report) -> Sequence[Plot]:
        return [score.against_truth(self._score, self.analysis.scores), score.second_plot(self._score)]

    def _tooltips(self, rows: Ints) -> list[tuple[str, ...]]:
        return self._score.sample.describe(rows)


BY_KIND = {"agree": AgreeDashboard, "raters": RatersDashboard, "regress": RegressDashboard, "score": ScoreDashboard}
