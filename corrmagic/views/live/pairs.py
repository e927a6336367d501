"""A heat map and a list of pairs, with the chosen pair's own dashboard beside them."""

from dataclasses import dataclass, replace
from typing import Any

from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.heatmap import HeatmapChart
from corrmagic.views.live.parts import ClickableTable, box, tabs
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Report, TableBlock


@dataclass(frozen=True)
class PairsView:
    measure: str
    cell: tuple[int, int] | None = None  # the opened pair; None for the first that is listed
    lists_marked: bool = False  # the misleading pairs stand in place of the strongest


class PairsDashboard(Dashboard):
    """`pair` is the chosen pair's dashboard."""

    def __init__(self, result: Any, first_measure: str) -> None:
        super().__init__(result, PairsView(first_measure))
        self._measure = self._bind_view(tabs(), "measure", lambda: {"options": self._measures()})
        self._heatmap = HeatmapChart(layout=self._plain)
        self._list = ClickableTable(layout=self._plain)
        self._heatmap.on("pick", self._open)
        self._list.on("pick", self._open)
        self._lists = box("plotted", self._list)
        self._tools = box("controls", self._measure)
        self.owned_widgets.append(self._list)

    @property
    def pair(self) -> Any:
        return self._opened

    def _lay_out(self, report: Report, *controls: Any) -> None:
        self._show(report)
        overview = box("overview", self._heatmap, self._tools, self._lists, self._numbers, *controls, self._actions)
        self.children = [self._heading, box("row", overview, self.pair)]

    def _measures(self) -> tuple[tuple[str, str], ...]:
        """Give the label and the name of each measure."""
        raise NotImplementedError

    def _open_pair(self, i: int, j: int) -> None:
        raise NotImplementedError

    def _view_for(self, old: Any, new: Any) -> Any:
        """Keep the chosen pair, wherever its columns now stand."""
        names = [old.names[index] for index in self._view.cell or ()]
        cell = tuple(map(new.names.index, names)) if names and set(names) <= set(new.names) else None
        return replace(self._view, cell=cell)

    def _draw(self, report: Report) -> None:
        heatmap = next(picture for picture in report.pictures if isinstance(picture, Heatmap))
        listed = next(block for block in report.blocks if isinstance(block, TableBlock))
        self._view = replace(self._view, cell=self._view.cell or listed.keys[0])
        self._heatmap.show(heatmap)
        self._list.show(listed)
        self._heatmap.store.chosen = self._list.store.chosen = list(self._view.cell)
        self._numbers.show([block for block in report.blocks if block is not listed])
        self._open_pair(*self._view.cell)

    def _open(self, cell: list[int]) -> None:
        column, row = cell
        if column != row:
            self._change_view(cell=(column, row))
