"""The dashboard of every other column against one."""

from dataclasses import replace
from functools import partial
from typing import Any

from corrmagic.analysis.tables.screen import ScreenAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.inputs.rows.picked_rows import no_rows
from corrmagic.names import shorten_apart
from corrmagic.results.screen import ScreenResult
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.corr import CorrDashboard
from corrmagic.views.live.overview import OverviewDashboard, OverviewView
from corrmagic.views.live.parts import box
from corrmagic.views.pages import corr as pair_page
from corrmagic.views.pages import screen as page
from corrmagic.views.report import Report

_LABEL_WIDTH = 20  # a small plot has room for this many letters, besides its coefficient


class ScreenDashboard(OverviewDashboard):
    analysis: ScreenAnalysis

    def __init__(self, result: ScreenResult, report: Report) -> None:
        super().__init__(result, "All columns")
        self._dots = Chart(report.plots[0], self._tooltips, self._open_candidate).add_class("corrmagic-dots")
        self._leaders: list[Chart] = []
        self._small = box("small-plots")
        self._top = box("row", self._dots, self._small)
        self._columns = Browser("columns", self._open_candidate)
        self.owned_widgets += [self._top, self._columns]
        self._show(report)

    @property
    def selected(self) -> Any:
        """These are the rows that are selected in the opened pair's plot."""
        return self.pair.selected if self.pair else no_rows(self.analysis.observations)

    def _view_for(self, _old: ScreenAnalysis, new: ScreenAnalysis) -> Any:
        """Keep the view, unless its column is gone."""
        return self._view if self._view.last_opened in (None, *new.candidates) else OverviewView()

    def _describe(self, screen: ScreenAnalysis, view: OverviewView) -> Report:
        return self._report if screen is self.analysis and view is not self._view else page.report(screen)

    def _draw_overview(self, report: Report) -> list[Any]:
        dots, *plots = report.plots
        self._dots.draw(dots)
        labels = shorten_apart([axis.label for plot in plots for axis in (plot.x, plot.y)], _LABEL_WIDTH)
        for index, plot in enumerate(plots):
            x, y = labels[2 * index : 2 * index + 2]
            compact = replace(plot, x=replace(plot.x, label=f"{x} ({plot.title})"), y=replace(plot.y, label=y), note="")
            if index == len(self._leaders):
                self._leaders.append(Chart(compact, on_click=partial(self._open_leader, index)))
                self.owned_widgets.append(self._leaders[index])
            self._leaders[index].draw(compact)
        self._small.children = self._leaders[: len(plots)]
        self._columns.show(page.listing(self.analysis))
        self._numbers.show(report.blocks[1:])
        return [self._top, self._columns, self._numbers]

    def _draw_opened(self, name: str) -> None:
        cell = self.analysis.cells[self.analysis.candidates.index(name)]
        build = partial(CorrDashboard, switch_columns=False)
        self._show_as_it_was_left(cell, partial(self.analysis.pair, *cell), build, pair_page)

    def _tooltips(self, candidates: Ints) -> list[tuple[str, str]]:
        names = self.analysis.candidates
        return [(names[candidate], "Click to open the pair") for candidate in candidates]

    def _open_candidate(self, candidate: int) -> None:
        self._open(self.analysis.candidates[candidate])

    def _open_leader(self, index: int, _row: int) -> None:
        self._open_candidate(int(self.analysis.ranking[index]))


build = ScreenDashboard
