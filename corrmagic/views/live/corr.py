"""The dashboard of a pair."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic.analysis.pair import view as pair_view
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.view import views_of
from corrmagic.core.arrays import Ints
from corrmagic.finding import Finding
from corrmagic.inputs.rows.picked_rows import rows_as_frame
from corrmagic.results.corr import CorrResult
from corrmagic.views.exploring import rounded_window, rows_inside
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.controls import COLUMN_ROLES, CONTROLS, columns_for
from corrmagic.views.live.dashboard import Dashboard, NoView
from corrmagic.views.live.parts import box, more_button
from corrmagic.views.live.remedies import label_for
from corrmagic.views.live.selection import SelectionPanel
from corrmagic.views.pages import corr as page
from corrmagic.views.pages.sentence import paper_sentence
from corrmagic.views.plot import Plot
from corrmagic.views.report import Report

if TYPE_CHECKING:
    import pandas as pd

_IN_VIEW = ("view", "log x", "log y")
_FOLDED = ("x", "y", "by", "fit", "predict", "label", "control", "within", "weights", "time", "changes", "lag")
_WITHOUT_ROWS = ("log x", "log y", "predict")
_NO_ROWS = np.empty(0, int)


class CorrDashboard(Dashboard):
    analysis: PairAnalysis
    draws_rows = True
    stands_alone = True

    def __init__(self, result: CorrResult, report: Report, *, switch_columns: bool = True) -> None:
        super().__init__(result, NoView())
        plain = self._plain
        self._switch_columns = switch_columns
        self._built_controls: dict[str, Any] = {}  # each is built when it is first shown
        self._selected: Ints = _NO_ROWS
        self._selection: SelectionPanel | None = None
        self._chart = Chart(report.plots[0], self._tooltips, self._exclude_or_include, self._abilities)
        self._chart.overlay.on("lasso", self._select_inside)
        self._chart.overlay.on("toggle", lambda row: self._select(np.setxor1d(self._selected, [row])))
        self._chart.overlay.on("clear", lambda _: self._select(_NO_ROWS))
        self._chart.overlay.on("zoom", self._zoom)
        self._forest: Chart | None = None
        self._more = more_button(lambda: self._show(self._report), layout=plain)
        self._beside = box("beside", layout=plain)
        self._plotted = box("plotted", layout=plain)
        self._tools = box("controls", layout=plain)
        self.owned_widgets.append(self._more)
        self._show(report)
        self.children = [self._heading, box("row", self._plotted, self._beside, layout=plain)]

    @property
    def selected(self) -> "pd.DataFrame":
        """The rows that are selected in the plot."""
        return rows_as_frame(self.analysis.observations, self._selected)

    def _describe(self, pair: PairAnalysis, view: NoView) -> Report:
        return page.report(pair)

    def _changed(self, changes: dict[str, Any]) -> PairAnalysis:
        return pair_view.changed(self.analysis, changes)

    def _result_was_set(self, change: dict[str, Any]) -> None:
        if not self._is_drawing:
            self._selected = _NO_ROWS
        super()._result_was_set(change)

    def _draw(self, report: Report) -> None:
        pair = self.analysis
        self._chart.draw(report.plots[0])
        self._chart.overlay.ring(self._selected)
        self._numbers.show(report.blocks)
        self._beside.children = [self._numbers, *self._draw_forest(report), self._clipboard]
        if pair.source.has_rows:
            unfolded = self._controls_for(_FOLDED) if self._more.value else []
            self._tools.children = [*self._controls_for(_IN_VIEW), self._undo, self._more, *unfolded]
        else:
            self._tools.children = self._controls_for(_WITHOUT_ROWS)
        self._plotted.children = [self._chart, self._tools, *self._draw_selection()]

    def _draw_forest(self, report: Report) -> list[Chart]:
        if len(report.plots) < 2:
            return []
        if self._forest is None:
            self._forest = Chart(report.plots[1]).add_class("corrmagic-forest")
            self.owned_widgets.append(self._forest)
        self._forest.draw(report.plots[1])
        return [self._forest]

    def _draw_selection(self) -> list[SelectionPanel]:
        if not len(self._selected):
            return []
        if self._selection is None:
            self._selection = SelectionPanel(
                exclude=lambda: self._change_spec(exclude={*self.analysis.excluded, *self._selected.tolist()}),
                include=lambda: self._change_spec(exclude={*self.analysis.excluded} - {*self._selected.tolist()}),
                clear=lambda: self._select(_NO_ROWS),
            )
            self.owned_widgets.append(self._selection)
        self._selection.show(self.analysis, self._selected)
        return [self._selection]

    def _controls_for(self, names: Iterable[str]) -> list[Any]:
        return [self._control(name) for name in names if self._offers(name)]

    def _offers(self, name: str) -> bool:
        if name in ("x", "y") and not self._switch_columns:
            return False
        if name in ("fit", "predict", "changes", "lag") and not self.analysis.is_numeric:
            return False
        if name in ("log x", "log y"):
            column = self.analysis.observations.columns["xy".index(name[-1])]
            return not (column.levels or column.is_yes_or_no)
        if name == "view" and len(views_of(self.analysis)) == 1:
            return False
        if name == "predict":
            return not self.analysis.observations.controls
        return name not in COLUMN_ROLES or bool(columns_for(self.analysis, name))

    def _control(self, name: str) -> Any:
        if name not in self._built_controls:
            adjustment = CONTROLS[name]
            self._built_controls[name] = self._bind(
                adjustment.build(layout=self._plain),
                lambda: adjustment.traits(self.analysis),
                lambda value: self._change_spec(**adjustment.changes(self.analysis, value)),
            )
        return self._built_controls[name]

    def _sentence(self) -> str:
        return paper_sentence(self.analysis)

    def _remedies(self, finding: Finding) -> dict[str, Any]:
        """Give the finding's own remedy, and a second way to answer it where a pair has one."""
        pair, remedy = self.analysis, finding.remedy
        buttons = super()._remedies(finding)
        other: dict[str, Any] = {}
        if "within" in remedy and finding.code == "simpson" and pair.observations.by is None:
            other = {"by": remedy["within"]}
        elif "exclude" in remedy and finding.level == "warning" and pair.line and pair.is_plain_line:
            other = {} if pair.observations.weights else {"fit": "robust"}
        return buttons | {label_for(other): other} if buttons and other else buttons

    def _abilities(self, plot: Plot) -> dict[str, Any]:
        pair = self.analysis
        has_cloud = plot.cloud is not None  # bars of shares have none
        return {
            "canZoom": has_cloud or pair.spec["view"] != "values",
            "isZoomed": bool(pair.spec["zoom"]),
            "canClick": pair.source.has_rows,
            "canSelect": pair.source.has_rows and has_cloud,
        }

    def _tooltips(self, rows: Ints) -> Iterable[Sequence[str]]:
        return super()._tooltips(rows) if self.analysis.source.has_rows else self.analysis.sample.describe(rows)

    def _select_inside(self, lasso: dict[str, Any]) -> None:
        caught = rows_inside(self._chart.plot, np.array(lasso["corners"], float))
        self._select(np.union1d(self._selected, caught) if lasso["adds"] else caught)

    def _select(self, rows: Ints) -> None:
        self._selected = rows
        self._show(self._report)

    def _zoom(self, window: list[float] | None) -> None:
        self._change_spec(zoom=window and rounded_window(window))
        self._chart.overlay.answer()


build = CorrDashboard
