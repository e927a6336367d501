"""The dashboard of a whole table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from corrmagic.analysis.tables.many_pairs import Cell
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.results.base import analysis_of
from corrmagic.results.matrix import MatrixResult
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.corr import CorrDashboard
from corrmagic.views.live.pairs import PairsDashboard, PairsView
from corrmagic.views.live.parts import box, tabs
from corrmagic.views.pages import corr as pair_page
from corrmagic.views.pages import matrix as page
from corrmagic.views.report import Report

_MOST_COPIED_COLUMNS = 60


class MatrixDashboard(PairsDashboard):
    analysis: MatrixAnalysis

    def __init__(self, result: MatrixResult, report: Report) -> None:
        super().__init__(result, cast(MatrixAnalysis, analysis_of(result)).measures[0])
        self._which = self._bind_view(tabs(), "lists_marked", self._list_options)
        self._list_tabs = box("controls", self._which)
        self._marked: Browser | None = None
        self._marked_cells: list[Cell] = []
        self.owned_widgets.append(self._list_tabs)
        self._lay_out(report)

    @property
    def selected(self) -> Any:
        """These are the rows that are selected in the chosen pair's plot."""
        return self.pair.selected

    def _list_options(self) -> dict[str, Any]:
        return {"options": (("Strongest", False), (f"Misleading ({self.analysis.marked.sum() // 2:,})", True))}

    def _view_for(self, old: MatrixAnalysis, new: MatrixAnalysis) -> Any:
        view = super()._view_for(old, new)
        return view if old.measures == new.measures else replace(view, measure=new.measures[0])

    def _copies(self) -> dict[str, str | Callable[[], str]]:
        if len(self.analysis.names) > _MOST_COPIED_COLUMNS:
            return super()._copies()
        return super()._copies() | {"Copy table": lambda: page.copied_table(self.analysis, self._view.measure)}

    def _draw(self, report: Report) -> None:
        super()._draw(report)
        listed = self._marked_pairs() if self._view.lists_marked else self._list
        self._lists.children = [self._list_tabs, listed] if self.analysis.marked.any() else [self._list]

    def _marked_pairs(self) -> Browser:
        if self._marked is None:
            self._marked = Browser("pairs", lambda index: self._open(list(self._marked_cells[index])))
            self.owned_widgets.append(self._marked)
        self._marked_cells, listing = page.marked_pairs(self.analysis, self._view.measure)
        self._marked.show(listing)
        return self._marked

    def _measures(self) -> tuple[tuple[str, str], ...]:
        return tuple((name.title(), name) for name in self.analysis.measures)

    def _describe(self, matrix: MatrixAnalysis, view: PairsView) -> Report:
        return page.report(matrix, view.measure)

    def _open_pair(self, i: int, j: int) -> None:
        cell = min(i, j), max(i, j)  # as it is listed and checked
        build = partial(CorrDashboard, switch_columns=False)
        self._show_as_it_was_left(cell, partial(self.analysis.pair, *cell), build, pair_page)


build = MatrixDashboard
