"""The dashboard of two ranked lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import ipywidgets as widgets

from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.names import shorten
from corrmagic.results.rank import RankResult
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import BlocksPanel, SlopeChart, box, more_button, tabs
from corrmagic.views.pages import rank as page
from corrmagic.views.pages import rank_plots
from corrmagic.views.report import Report

_SLOPE_DEPTH = 200
_BOTH_LISTS = "Both lists"
_ALL_ITEMS = "All items"
_BY_DEPTH = "Overlap by depth"
_FIELDS = {
    "k": partial(widgets.BoundedIntText, min=1, description="top k"),
    "penalty": partial(widgets.FloatText, step=0.1, description="penalty"),
    "persistence": partial(widgets.FloatText, step=0.01, description="persistence"),
}


class RankSettings(Dashboard):
    """A dashboard with fields for k, penalty and persistence."""

    def _settings(self) -> Any:
        """The box of its fields."""
        self._fields: dict[str, Any] = {}
        self._more = more_button(self._unfold, layout=self._plain)
        self._settings_box = box("controls", self._field("k"), self._more)
        return self._settings_box

    def _unfold(self) -> None:
        rarely_used = map(self._field, ("penalty", "persistence")) if self._more.value else ()
        self._settings_box.children = [self._field("k"), self._more, *rarely_used]

    def _field(self, name: str) -> Any:
        if name not in self._fields:
            field = _FIELDS[name](**self._field_traits(name), layout=self._plain)
            self._fields[name] = self._bind(field, partial(self._field_traits, name), partial(self._set, name))
        return self._fields[name]

    def _field_traits(self, name: str) -> dict[str, Any]:
        value = self.analysis.spec[name]
        if name != "k":
            return {"value": value}
        longest = self.analysis.longest
        return {"max": longest, "value": min(value or longest, longest)}

    def _set(self, name: str, value: float, **others: Any) -> None:
        is_all = name == "k" and value >= self.analysis.longest
        self._change_spec(**{name: None if is_all else value}, **others)


@dataclass(frozen=True)
class RankView:
    beside: str = _BOTH_LISTS  # what stands beside the scatter plot


class RankDashboard(RankSettings):
    analysis: RankAnalysis

    def __init__(self, result: RankResult, report: Report, *, with_settings: bool = True) -> None:
        super().__init__(result, RankView())
        self._chart = Chart(report.plots[0], self._tooltips)
        self._slopes = SlopeChart("corrmagic-side")
        self._depths: Chart | None = None
        self._items: Browser | None = None
        self._changes = BlocksPanel("changes")
        self._charts = box("row pair")
        self._beside = self._bind_view(tabs([_BOTH_LISTS, _ALL_ITEMS, _BY_DEPTH]), "beside")
        self.owned_widgets.append(self._slopes)
        settings = self._settings() if with_settings else box("controls")
        self._show(report)
        self.children = [
            self._heading,
            self._charts,
            box("controls spread", settings, self._beside),
            box("row measures", self._numbers, self._changes),
        ]

    @classmethod
    def opened(cls, result: RankResult, report: Report) -> Self:
        """For one pair of many, whose settings belong to the overview."""
        return cls(result, report, with_settings=False)

    def _describe(self, lists: RankAnalysis, view: RankView) -> Report:
        return page.report(lists, by_depth=view.beside == _BY_DEPTH)

    def _draw(self, report: Report) -> None:
        self._chart.draw(report.plots[0])
        self._chart.overlay.ring([])
        self._numbers.show(report.blocks)
        self._changes.show(report.more)
        self._charts.children = [self._chart, self._draw_beside(report)]

    def _draw_beside(self, report: Report) -> Any:
        """All but the two lists are built on first use."""
        if self._view.beside == _BOTH_LISTS:
            self._slopes.show(rank_plots.slopes(self.analysis, _SLOPE_DEPTH))
            return self._slopes
        if self._view.beside == _ALL_ITEMS:
            if self._items is None:
                self._items = Browser("items", lambda item: self._chart.overlay.ring([item]))
                self.owned_widgets.append(self._items)
            self._items.show(page.item_listing(self.analysis))
            return self._items
        if self._depths is None:
            self._depths = Chart(report.plots[1])
            self.owned_widgets.append(self._depths)
        self._depths.draw(report.plots[1])
        return self._depths

    def _tooltips(self, items: Ints) -> Iterable[Sequence[str]]:
        lists = self.analysis
        lines = [[shorten(name, 200) for name in rank_plots.item_names(lists, items)]]
        for top, standing in zip(lists.tops, (lists.true_moves.a, lists.true_moves.b)):
            ranks = rank_plots.rank_texts(standing, items)
            lines.append([f"{top.name}: {rank.replace('–', 'absent')}" for rank in ranks])
        return zip(*lines)


build = RankDashboard
