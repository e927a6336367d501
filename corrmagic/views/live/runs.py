"""The dashboard of two runs: an overview, and under it whichever query is clicked."""

from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from corrmagic.analysis.runs import RunsAnalysis
from corrmagic.names import shorten
from corrmagic.results.runs import RunsResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import ClickableTable, box, tabs
from corrmagic.views.live.rank import RankDashboard, RankSettings
from corrmagic.views.pages import rank as query_page
from corrmagic.views.pages import runs as page
from corrmagic.views.report import Report

_MOST_LISTED = 200


@dataclass(frozen=True)
class RunsView:
    plot: int = -1  # its place in the report, where change against gain comes last
    query: int | None = None  # the opened one's place


class RunsDashboard(RankSettings):
    analysis: RunsAnalysis

    def __init__(self, result: RunsResult, report: Report) -> None:
        super().__init__(result, RunsView())
        self._plots = self._bind_view(tabs([("Change and gain", -1), ("Overlap", 0)]), "plot")
        self._chart = Chart(report.plots[-1], self._tooltip, self._open)
        self._search = widgets.Text(placeholder="Search queries")
        self._search.observe(lambda _: self._list_queries(), "value")
        self._table = ClickableTable()
        self._table.on("pick", self._open)
        self._tools = [self._search, *self._settings()]
        self._toolbar = box("controls")
        self._below = box("opened")
        self._show(report)
        self.children = [self._heading, box("row", self._chart, self._numbers), self._toolbar, self._table, self._below]

    @property
    def query(self) -> Any:
        """The opened query's dashboard."""
        return self._opened

    def _view_for(self, old: RunsAnalysis, new: RunsAnalysis) -> Any:
        if self._view.query is None or old.ids == new.ids:
            return self._view
        return replace(self._view, query=int(new.most_changed_first[0]))

    def _describe(self, runs: RunsAnalysis, view: RunsView) -> Report:
        return page.report(runs)

    def _draw(self, report: Report) -> None:
        self._chart.draw(report.plots[self._view.plot])
        self._numbers.show(report.blocks)
        self._toolbar.children = [*self._tools, self._plots] if len(report.plots) > 1 else self._tools
        self._list_queries()
        place = self._view.query
        if place is not None:
            self._table.store.chosen = place
            self._chart.light([place])
            self._show_opened(self.analysis.query(place), RankDashboard.opened, query_page)
            self._below.children = [self._opened]

    def _list_queries(self) -> None:
        wanted = self._search.value.strip().casefold()
        ids = self.analysis.ids
        found = [place for place in self.analysis.most_changed_first.tolist() if wanted in ids[place].casefold()]
        shown = found[:_MOST_LISTED]
        footer = f"{len(found) - len(shown):,} more: search to find them." if len(found) > len(shown) else ""
        self._table.show(
            page.query_table(self.analysis, np.array(shown, int)), footer if found else "No query matches."
        )

    def _tooltip(self, place: int) -> list[str]:
        table = page.query_table(self.analysis, np.array([place]))
        numbers = [f"{column.header}: {column.cells[0]}" for column in table.columns[1:]]
        return [f"Query {shorten(self.analysis.ids[place], 200)}", *numbers, "Click to open it"]

    def _open(self, place: int) -> None:
        self._change_view(query=place)


build = RunsDashboard
