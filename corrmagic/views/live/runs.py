"""The dashboard of two runs: an overview, and under it whichever query is clicked."""

import ipywidgets as widgets
import numpy as np

from corrmagic import wording
from corrmagic.results.runs import RunsResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import ClickableTable, box, on_change, tabs
from corrmagic.views.live.rank import RankDashboard, option_controls
from corrmagic.views.pages import rank as query_page
from corrmagic.views.pages import runs as page
from corrmagic.views.plot import Plot
from corrmagic.views.report import Report

_MOST_LISTED = 200


class RunsDashboard(Dashboard):
    result: RunsResult

    def __init__(self, result: RunsResult, report: Report) -> None:
        super().__init__(result)
        self.query: RankDashboard | None = None  # built on the first click
        self._opened: int | None = None
        self._view = tabs([("Change and gain", -1), ("Overlap", 0)], lambda _: self._refresh())
        self._chart = Chart(self._plot(report), self._describe, self._open)
        self._search = on_change(widgets.Text(placeholder="Search queries"), lambda _: self._list_queries())
        self._table = ClickableTable()
        self._table.on("pick", self._open)
        self._offstage.append(self._view)
        longest = max(len(ranking) for side in result._lists for ranking in side)
        views = [] if result._judgments is None else [self._view]
        self.children = [
            self._heading,
            box("row", self._chart, self._numbers),
            box("controls", self._search, *option_controls(self, longest), *views),
            self._table,
        ]
        self._say(report)
        self._list_queries()

    def _plot(self, report: Report) -> Plot:
        plots = [picture for picture in report.pictures if isinstance(picture, Plot)]
        return plots[int(self._view.value)]

    def _refresh(self) -> None:
        report = page.report(self.result)
        self._chart.draw(self._plot(report))
        self._say(report)
        self._list_queries()
        if self._opened is not None:
            self._open(self._opened)

    def _list_queries(self) -> None:
        wanted, ids = self._search.value.strip().casefold(), self.result._ids
        found = [place for place in page.by_change(self.result).tolist() if wanted in ids[place].casefold()]
        shown = found[:_MOST_LISTED]
        footer = f"{len(found) - len(shown):,} more: search to find them." if len(found) > len(shown) else ""
        self._table.show(
            page.query_grid(self.result, np.array(shown, int)),
            shown,
            footer if found else "No query matches.",
        )

    def _describe(self, place: int) -> list[str]:
        grid = page.query_grid(self.result, np.array([place]))
        numbers = [f"{name}: {value}" for name, value in zip(grid.header[1:], grid.rows[0][1:])]
        return [f"Query {wording.shorten(self.result._ids[place], 200)}", *numbers, "Click to open it"]

    def _open(self, place: int) -> None:
        self._opened = self._table.chosen = place
        self._chart.light([place])
        result = self.result[self.result._ids[place]]
        if self.query is None:
            self.query = RankDashboard(result, query_page.report(result), with_options=False)
            self.children = [*self.children, self.query.add_class("corrmagic-opened")]
        else:
            self.query.result = result


build = RunsDashboard
