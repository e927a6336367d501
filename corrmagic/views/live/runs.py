"""The dashboard of two runs: an overview, and under it whichever query is clicked."""

from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from corrmagic.names import shorten
from corrmagic.results.runs import RunsResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import ClickableTable, box, tabs
from corrmagic.views.live.rank import RankDashboard, RankSettings
from corrmagic.views.pages import runs as page
from corrmagic.views.report import Report

_MOST_LISTED = 200


@dataclass(frozen=True)
class RunsView:
    plot: int = -1  # its place in the report, where change against gain comes last
    query: int | None = None  # the opened one's place


class RunsDashboard(RankSettings):
    result: RunsResult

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

    def _longest(self) -> int:
        return max(len(ranking) for side in self.result._lists for ranking in side)

    def _view_for(self, old: RunsResult, new: RunsResult) -> Any:
        if self._view.query is None or old._ids == new._ids:
            return self._view
        return replace(self._view, query=int(page.by_change(new)[0]))

    def _describe(self, result: RunsResult, view: RunsView) -> Report:
        return page.report(result)

    def _draw(self, report: Report) -> None:
        self._chart.draw(report.plots[self._view.plot])
        self._numbers.show(report.blocks)
        self._toolbar.children = [*self._tools, self._plots] if len(report.plots) > 1 else self._tools
        self._list_queries()
        place = self._view.query
        if place is not None:
            self._table.store.chosen = place
            self._chart.light([place])
            self._show_opened(self.result[self.result._ids[place]], RankDashboard.opened)
            self._below.children = [self._opened]

    def _list_queries(self) -> None:
        wanted, ids = self._search.value.strip().casefold(), self.result._ids
        found = [place for place in page.by_change(self.result).tolist() if wanted in ids[place].casefold()]
        shown = found[:_MOST_LISTED]
        footer = f"{len(found) - len(shown):,} more: search to find them." if len(found) > len(shown) else ""
        self._table.show(page.query_grid(self.result, np.array(shown, int)), footer if found else "No query matches.")

    def _tooltip(self, place: int) -> list[str]:
        grid = page.query_grid(self.result, np.array([place]))
        numbers = [f"{name}: {value}" for name, value in zip(grid.header[1:], grid.rows[0][1:])]
        return [f"Query {shorten(self.result._ids[place], 200)}", *numbers, "Click to open it"]

    def _open(self, place: int) -> None:
        self._change_view(query=place)


build = RunsDashboard
