"""The dashboard of any number of runs: their standings, or whichever pair was clicked in them."""

from typing import Any, cast

import ipywidgets as widgets

from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.names import shorten
from corrmagic.results.base import analysis_of
from corrmagic.results.leaderboard import LeaderboardResult
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.overview import OverviewDashboard, OverviewView
from corrmagic.views.live.parts import BlocksPanel, ClickableTable, HeatmapChart, box
from corrmagic.views.live.rank import RankDashboard
from corrmagic.views.live.runs import RunsDashboard
from corrmagic.views.pages import leaderboard as page
from corrmagic.views.pages import rank as query_page
from corrmagic.views.pages import runs as pair_page
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Report, TableBlock


class LeaderboardDashboard(OverviewDashboard):
    analysis: LeaderboardAnalysis

    def __init__(self, result: LeaderboardResult, report: Report) -> None:
        runs = cast(LeaderboardAnalysis, analysis_of(result)).runs
        super().__init__(result, "All runs" if len(runs) > 1 else "All queries", with_settings=True)
        self._chart = Chart(report.plots[0])
        self._standings = ClickableTable(layout=self._plain)
        self._heatmap = HeatmapChart(layout=self._plain)
        self._heatmap_title = widgets.Label("How alike the runs are: the mean rank-biased overlap", layout=self._plain)
        self._standings.on("pick", self._open_pair)
        self._heatmap.on("pick", self._open_pair)
        self._queries = Browser("queries", lambda place: self._open(self._judged_queries[place]))
        self._segments = BlocksPanel("segments")
        self._plotted = box("plotted", self._chart, self._fields_box)
        self._beside = box("beside")
        self._top = box("row", self._plotted, self._beside)
        self.owned_widgets += [
            self._top,
            self._standings,
            self._heatmap_title,
            self._heatmap,
            self._queries,
            self._segments,
        ]
        self._show(report)

    @property
    def pair(self) -> Any:
        """The opened pair's dashboard."""
        return None if self._view.opened is None else self._opened

    @property
    def _judged_queries(self) -> list[str]:
        return self.analysis.quality.judgments.queries if self.analysis.quality else []

    def _can_open(self, board: LeaderboardAnalysis, key: tuple[str, str] | str) -> bool:
        """A run alone opens its queries, and several open their pairs."""
        if isinstance(key, str):
            return len(board.runs) == 1 and board.quality is not None and key in board.quality.judgments.by_query
        return set(key) <= set(board.names)

    def _describe(self, board: LeaderboardAnalysis, view: OverviewView) -> Report:
        if isinstance(view.opened, str):
            board.query(view.opened)  # refuses one that the run leaves unanswered
        return page.report(board)

    def _draw_overview(self, report: Report) -> list[Any]:
        self._chart.draw(report.plots[0])
        leading, *others = report.blocks
        if isinstance(leading, TableBlock) and leading.keys:
            self._standings.show(leading, f"Click a run to open it against {shorten(self.analysis.names[0], 30)}.")
            self._numbers.show(others)
            beside = [self._standings, self._numbers]
        else:
            self._numbers.show(report.blocks)
            beside = [self._numbers]
        if isinstance(heatmap := report.pictures[-1], Heatmap):
            self._heatmap.show(heatmap)
        self._beside.children = beside
        shown = [self._top]
        if self.analysis.groups:
            self._segments.show(report.more[:1])
            shown.append(self._segments)
        if isinstance(heatmap, Heatmap):
            shown += [self._heatmap_title, self._heatmap]
        if listing := page.query_listing(self.analysis):
            self._queries.show(listing)
            shown.append(self._queries)
        return shown

    def _draw_opened(self, key: tuple[str, str] | str) -> None:
        if isinstance(key, str):
            self._show_opened(self.analysis.query(key), RankDashboard.opened, query_page)
        else:
            self._show_opened(self.analysis.pair(*map(self.analysis.names.index, key)), RunsDashboard.opened, pair_page)

    def _open_pair(self, cell: list[int]) -> None:
        if cell[0] != cell[1]:
            self._heatmap.store.chosen = self._standings.store.chosen = cell
            self._open(tuple(self.analysis.names[run] for run in sorted(cell)))


build = LeaderboardDashboard
