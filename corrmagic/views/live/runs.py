"""The dashboard of two runs: an overview, or whichever query was clicked in it."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.results.runs import RunsResult
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.overview import OverviewDashboard, OverviewView
from corrmagic.views.live.parts import BlocksPanel, box, tabs
from corrmagic.views.live.rank import RankDashboard
from corrmagic.views.pages import rank as query_page
from corrmagic.views.pages import runs as page
from corrmagic.views.pages.runs_plots import plot_names
from corrmagic.views.report import Report


class RunsDashboard(OverviewDashboard):
    analysis: RunsAnalysis

    def __init__(self, result: RunsResult, report: Report, *, with_settings: bool = True) -> None:
        super().__init__(result, "All queries", with_settings=with_settings)
        self._plots = self._bind(tabs(), self._tab_traits, lambda name: self._change_view(plot=name))
        self._listing = page.query_listing(self.analysis, with_reasons=False)
        self._chart = Chart(report.plots[0], self._tooltips, self._open_place)
        self._queries = Browser("queries", self._open_place)
        self._segments = BlocksPanel("segments")
        self._top = box(
            "row", box("plotted", self._chart, box("controls spread", self._fields_box, self._plots)), self._numbers
        )
        self.owned_widgets += [self._top, self._queries, self._segments]
        self._show(report)

    @classmethod
    def opened(cls, result: RunsResult, report: Report) -> Self:
        """For one pair of a leaderboard, whose settings belong to that."""
        return cls(result, report, with_settings=False)

    @property
    def query(self) -> Any:
        """The opened query's dashboard."""
        return None if self._view.opened is None else self._opened

    def _tab_traits(self) -> dict[str, Any]:
        names = tuple(plot_names(self.analysis))
        if len(names) == 1:
            return {"options": ()}
        return {"options": names, "value": self._view.plot if self._view.plot in names else names[0]}

    def _view_for(self, old: RunsAnalysis, new: RunsAnalysis) -> Any:
        """Another pair of a leaderboard starts afresh."""
        if old.names == new.names:
            return super()._view_for(old, new)
        self._queries.reset()
        return OverviewView()

    def _can_open(self, runs: RunsAnalysis, query: str) -> bool:
        return query in runs.compared

    def _describe(self, runs: RunsAnalysis, view: OverviewView) -> Report:
        if view.opened is not None:
            runs.query(runs.queries.index(view.opened))  # refuses one that a run leaves unanswered
        return page.report(runs, view.plot)

    def _draw_overview(self, report: Report) -> list[Any]:
        self._listing = page.query_listing(self.analysis, with_reasons=False)
        self._chart.draw(report.plots[0])
        self._numbers.show(report.blocks)
        self._queries.show(page.query_listing(self.analysis))
        last = self._view.last_opened
        seen = [] if last is None else [self.analysis.queries.index(last)]
        self._queries.table.store.chosen = seen[0] if seen else None
        self._chart.overlay.ring(seen)
        segments = report.more[1:]
        self._segments.show(segments)
        return [self._top, self._queries, self._segments] if segments else [self._top, self._queries]

    def _draw_opened(self, query: str) -> None:
        self._show_opened(self.analysis.query(self.analysis.queries.index(query)), RankDashboard.opened, query_page)

    def _tooltips(self, places: Ints) -> Iterable[Sequence[str]]:
        queries, *others = self._listing.table(places).columns
        lines = [[f"Query {query}" for query in queries.cells]]
        lines += [[cell if one.style == "text" else f"{one.header}: {cell}" for cell in one.cells] for one in others]
        return zip(*lines, ["Click to open it"] * len(places))

    def _open_place(self, place: int) -> None:
        self._open(self.analysis.queries[place])


build = RunsDashboard
