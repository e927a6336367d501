"""The dashboard of a pair."""

from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.prediction import predict, scale_of_x
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.new_values import typed_value
from corrmagic.results.corr import CorrResult
from corrmagic.views.live.adjustments import ADJUSTMENTS, COLUMN_ROLES, columns_for, remedies
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.parts import Clipboard, box, button, tabs
from corrmagic.views.live.undo import UndoableDashboard
from corrmagic.views.pages import corr as page
from corrmagic.views.pages.sentence import sentence
from corrmagic.views.report import Report

_IN_VIEW = ("x", "y", "by", "log x", "log y", "fit")
_FOLDED = ("label", "control", "within", "weights", "time", "changes", "lag")
_WITHOUT_ROWS = ("log x", "log y")


@dataclass(frozen=True)
class PairView:
    plot: str = "Values"
    predict_at: str = ""  # as typed


def _prediction_point(pair: PairAnalysis, typed: str) -> Column | None:
    if not typed.strip():
        return None
    table = pair.given.table
    at = typed_value(typed.strip(), scale_of_x(pair), table.decimal_mark if table else ".")
    predict(pair, at)  # refuses what cannot be predicted
    return at


class CorrDashboard(UndoableDashboard):
    analysis: PairAnalysis

    def __init__(self, result: CorrResult, report: Report, *, switch_columns: bool = True) -> None:
        super().__init__(result, PairView())
        plain = self._plain
        self._switch_columns = switch_columns
        self._adjustments: dict[str, Any] = {}  # each is built when it is first shown
        self._chart = Chart(report.plots[0], self._tooltip, self._toggle)
        self._forest: Chart | None = None
        self._plots = self._bind_view(tabs(), "plot", lambda: {"options": tuple(page.views_of(self.analysis))})
        lasso = widgets.ToggleButton(description="Lasso", tooltip="Draw around points to exclude them", layout=plain)
        self._lasso = self._bind(lasso, lambda: {"value": False}, self._switch_lasso)
        self._reset = button("Reset", lambda: self._change_spec(exclude=()), layout=plain, style=self._undo.style)
        self._more = widgets.ToggleButton(description="More", tooltip="Controls, weights and time", layout=plain)
        self._more.observe(lambda _: self._show(self._report), "value")
        self._clipboard = Clipboard(layout=plain)
        field = widgets.Text(description="Predict at", placeholder="x", continuous_update=False, layout=plain)
        self._predict = self._bind_view(field, "predict_at")
        self._heading.on("point", lambda place: self._chart.light(self._rows_of(place)))
        self._beside = box("beside", layout=plain)
        self._tools = box("controls", layout=plain)
        self._settings = box("controls", layout=plain)
        self.offstage += [self._reset, self._more]
        self._show(report)
        self.children = [
            self._heading,
            box("row", self._chart, self._beside, layout=plain),
            self._tools,
            self._settings,
        ]

    def _describe(self, pair: PairAnalysis, view: PairView) -> Report:
        return page.report(pair, view.plot, _prediction_point(pair, view.predict_at))

    def _view_for(self, old: PairAnalysis, new: PairAnalysis) -> PairView:
        view: PairView = self._view
        if view.plot not in page.views_of(new):
            view = replace(view, plot="Values")
        if old.given.columns != new.given.columns or old.spec["changes"] != new.spec["changes"]:
            return replace(view, predict_at="")
        try:
            _prediction_point(new, view.predict_at)
        except CorrmagicError:  # such as a negative x, now on a log scale
            return replace(view, predict_at="")
        return view

    def _draw(self, report: Report) -> None:
        pair = self.analysis
        self._chart.lasso(None)
        self._chart.draw(report.plots[0])
        self._numbers.show(report.blocks)
        self._beside.children = [self._numbers, *self._draw_forest(report)]
        self._clipboard.show({"Copy as code": pair.code(), "Copy sentence": sentence(pair)})
        tools = [self._plots, self._lasso, self._undo] if pair.source.has_rows else []
        if pair.excluded:
            tools.append(self._reset)
        self._tools.children = [*tools, self._clipboard]
        self._settings.children = self._shown_settings()

    def _draw_forest(self, report: Report) -> list[Chart]:
        if len(report.plots) < 2:
            return []
        if self._forest is None:
            self._forest = Chart(report.plots[1]).add_class("corrmagic-forest")
            self.offstage.append(self._forest)
        self._forest.draw(report.plots[1])
        return [self._forest]

    def _shown_settings(self) -> list[Any]:
        pair = self.analysis
        if not pair.source.has_rows:
            return [*map(self._adjustment, _WITHOUT_ROWS), self._predict]
        shown = [self._adjustment(name) for name in _IN_VIEW if self._offers(name)]
        if not pair.given.controls:
            shown.append(self._predict)
        shown.append(self._more)
        if self._more.value:
            shown += [self._adjustment(name) for name in _FOLDED if self._offers(name)]
        return shown

    def _offers(self, name: str) -> bool:
        if name in ("x", "y") and not self._switch_columns:
            return False
        return name not in COLUMN_ROLES or bool(columns_for(self.analysis, name))

    def _adjustment(self, name: str) -> Any:
        if name not in self._adjustments:
            adjustment = ADJUSTMENTS[name]
            self._adjustments[name] = self._bind(
                adjustment.build(layout=self._plain),
                lambda: adjustment.traits(self.analysis),
                lambda value: self._change_spec(**adjustment.changes(self.analysis, value)),
            )
        return self._adjustments[name]

    def _tooltip(self, row: int) -> list[str]:
        lines = self.analysis.given.describe(row)
        if not self.analysis.source.has_rows:
            return lines
        return [*lines, "Click to include it again" if row in self.analysis.excluded else "Click to exclude it"]

    def _toggle(self, row: int) -> None:
        if self.analysis.source.has_rows:
            self._change_spec(exclude=set(self.analysis.excluded) ^ {row})

    def _switch_lasso(self, is_on: bool) -> None:
        self._chart.lasso(self._exclude if is_on else None)

    def _exclude(self, rows: list[int]) -> None:
        self._change_spec(exclude={*self.analysis.excluded, *rows})

    def _remedies(self, finding: Finding) -> dict[str, Any]:
        return remedies(self.analysis, finding)


build = CorrDashboard
