"""The dashboard of any number of runs: an overview, whose place is taken by the pair or query that is clicked."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.names import shorten
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.heatmap import HeatmapChart
from corrmagic.views.live.overview import OverviewDashboard, OverviewView
from corrmagic.views.live.parts import BlocksPanel, ClickableTable, box, tabs
from corrmagic.views.live.rank import RankDashboard, RankSettings
from corrmagic.views.pages import rank as query_page
from corrmagic.views.pages import runs as page
from corrmagic.views.pages import runs_plots, runs_queries
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Report, TableBlock


class RunsDashboard(OverviewDashboard, RankSettings):
    analysis: LeaderboardAnalysis

    def __init__(self, result: Any, report: Report) -> None:
        super().__init__(result, "All queries")
        self._plots = self._bind(tabs(), self._tab_traits, lambda name: self._change_view(plot=name))
        is_pair = isinstance(self.analysis, RunsAnalysis)
        self._chart = (
            Chart(report.plots[0], self._query_tooltips, self._open_query) if is_pair else Chart(report.plots[0])
        )
        self._queries = Browser("queries", self._open_query)
        self._queries_title = widgets.Label(layout=self._plain)
        self._standings = ClickableTable(layout=self._plain)
        self._standings.on("pick", self._open_pair)
        self._heatmap = HeatmapChart(layout=self._plain)
        self._heatmap.on("pick", self._open_pair)
        self._heatmap_title = widgets.Label("How alike the runs are: the mean rank-biased overlap", layout=self._plain)
        self._details = BlocksPanel("segments")
        self._beside = box("beside")
        self._top = box(
            "row", box("plotted", self._chart, box("controls spread", self._settings, self._plots)), self._beside
        )
        self._way_back.children += (self._settings,)
        self._way_back.add_class("corrmagic-spread")
        self.owned_widgets += [self._top, self._queries, self._queries_title, self._standings, self._details]
        self.owned_widgets += [self._heatmap, self._heatmap_title]
        self._show(report)

    def _tab_traits(self) -> dict[str, Any]:
        names = tuple(runs_plots.plots(self.analysis))
        if len(names) == 1:
            return {"options": ()}
        return {"options": names, "value": self._view.plot if self._view.plot in names else names[0]}

    def _view_for(self, old: LeaderboardAnalysis, new: LeaderboardAnalysis) -> Any:
        """Keep the view, but start afresh with other runs or queries."""
        if old.names == new.names and old.queries == new.queries:
            return self._view
        self._queries.reset()
        return OverviewView()

    def _set(self, name: str, value: float) -> None:
        """Keep the usual measure, whose depth would follow k, since the field is for comparing the lists."""
        quality = self.analysis.quality
        is_usual = name == "k" and quality and not quality.is_against_exact and self.analysis.spec["measures"] is None
        self._change_spec(**{name: value}, **({"measures": quality.leading} if quality and is_usual else {}))

    def _describe(self, board: LeaderboardAnalysis, view: OverviewView) -> Report:
        if isinstance(view.opened, str):
            board.query(board.queries.index(view.opened))  # refuses one that a run leaves unanswered
        return page.report(board, view.plot)

    def _draw_opened(self, key: str | tuple[str, str]) -> None:
        """Open a query by its id, or a pair of runs by their names."""
        board = self.analysis
        if isinstance(key, str):
            self._show_opened(board.query(board.queries.index(key)), RankDashboard, query_page)
        else:
            self._show_opened(RunsAnalysis.of_pair(board, *map(board.names.index, key)), RunsDashboard, page)
        self._back.store.content = {"label": "All queries" if isinstance(key, str) else "All runs"}

    def _draw_overview(self, report: Report) -> list[Any]:
        """Draw the plot and the means, and under them the queries or how alike the runs are."""
        board = self.analysis
        self._chart.draw(report.plots[0])
        leading, *others = report.blocks
        if isinstance(leading, TableBlock) and leading.keys:
            self._standings.show(leading, f"Click a run to open it against {shorten(board.names[0], 30)}.")
            self._numbers.show(others)
            self._beside.children = [self._standings, self._numbers]
        else:
            self._numbers.show(report.blocks)
            self._beside.children = [self._numbers]

        listing = runs_queries.listing(board)
        self._details.show(report.more[1:] if listing else report.more)
        if listing:
            self._queries_title.value = "Queries" if listing.subsets else runs_queries.order_in_words(board)
            self._queries.show(listing)
            seen = [board.queries.index(last)] if isinstance(last := self._view.last_opened, str) else []
            self._queries.table.store.chosen = seen[0] if seen else None
            if isinstance(board, RunsAnalysis):
                self._chart.overlay.ring(seen)
            return [self._top, self._queries_title, self._queries, self._details]
        if isinstance(heatmap := report.pictures[-1], Heatmap):
            self._heatmap.show(heatmap)
            return [self._top, self._details, self._heatmap_title, self._heatmap]
        return [self._top, self._details]

    def _query_tooltips(self, places: Ints) -> Iterable[Sequence[str]]:
        listing = runs_queries.listing(self.analysis, with_reasons=False)
        assert listing is not None
        queries, *others = listing.table(places).columns
        lines = [[f"Query {query}" for query in queries.cells]]
        lines += [[cell if one.style == "text" else f"{one.header}: {cell}" for cell in one.cells] for one in others]
        return zip(*lines, ["Click to open it"] * len(places))

    def _open_query(self, place: int) -> None:
        self._open(self.analysis.queries[place])

    def _open_pair(self, cell: list[int]) -> None:
        if cell[0] != cell[1]:
            self._heatmap.store.chosen = self._standings.store.chosen = cell
            self._open(tuple(self.analysis.names[run] for run in sorted(cell)))


build = RunsDashboard
