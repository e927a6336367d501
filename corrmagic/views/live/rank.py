"""The dashboard of two ranked lists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.core.arrays import Ints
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
    "k": partial(widgets.BoundedIntText, min=1, max=10**9, description="top k"),
    "penalty": partial(widgets.FloatText, step=0.1, description="penalty"),
    "persistence": partial(widgets.FloatText, step=0.01, description="persistence"),
}


class RankSettings(Dashboard):
    """A dashboard with fields for k, penalty and persistence."""

    @cached_property
    def _settings(self) -> Any:
        """This is the box of the fields."""
        self._fields: dict[str, Any] = {}
        self._more = more_button(self._unfold, layout=self._plain)
        self.owned_widgets.append(self._more)
        return box("controls", self._field("k"), self._more)

    def follow(self, change_overview: Callable[..., None]) -> None:
        super().follow(change_overview)
        self._settings.children = []

    def _unfold(self) -> None:
        rarely_used = map(self._field, ("penalty", "persistence")) if self._more.value else ()
        self._settings.children = [self._field("k"), self._more, *rarely_used]

    def _field(self, name: str) -> Any:
        if name not in self._fields:
            field = _FIELDS[name](**self._field_traits(name), layout=self._plain)
            self._fields[name] = self._bind(field, partial(self._field_traits, name), partial(self._set, name))
        return self._fields[name]

    def _field_traits(self, name: str) -> dict[str, Any]:
        value = self.analysis.spec[name]
        return {"value": self.analysis.longest if value is None else value}

    def _set(self, name: str, value: float) -> None:
        self._change_spec(**{name: value})


@dataclass(frozen=True)
class RankView:
    beside: str = _BOTH_LISTS  # what stands beside the scatter plot


class RankDashboard(RankSettings):
    analysis: RankAnalysis

    def __init__(self, result: RankResult, report: Report) -> None:
        super().__init__(result, RankView())
        self._chart = Chart(report.plots[0], self._item_tooltips)
        self._slopes = SlopeChart("corrmagic-side")
        self._depths: Chart | None = None
        self._items: Browser | None = None
        self._changes = BlocksPanel("changes")
        self._charts = box("row pair")
        self._beside = self._bind_view(tabs([_BOTH_LISTS, _ALL_ITEMS, _BY_DEPTH]), "beside")
        self.owned_widgets.append(self._slopes)
        self._show(report)
        self.children = [
            self._heading,
            self._charts,
            box("controls spread", self._settings, self._beside),
            box("row measures", self._numbers, self._changes),
            self._actions,
        ]

    def _view_for(self, old: RankAnalysis, new: RankAnalysis) -> Any:
        if self._items and (old.spec.key, old.query and old.query.id) != (new.spec.key, new.query and new.query.id):
            self._items.reset()
        return self._view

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

    def _item_tooltips(self, items: Ints) -> Iterable[Sequence[str]]:
        lists = self.analysis
        lines = [rank_plots.item_names(lists, (lists.ids[item] for item in items))]
        for top, standing in zip(lists.tops, (lists.true_moves.a, lists.true_moves.b)):
            ranks = rank_plots.rank_texts(standing, items)
            lines.append([f"{top.name}: {rank.replace('–', 'absent')}" for rank in ranks])
        return zip(*lines)


build = RankDashboard
