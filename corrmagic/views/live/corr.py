"""The dashboard of a pair."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.prediction import predict
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.new_values import typed_value
from corrmagic.names import shorten
from corrmagic.results.corr import CorrResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import Clipboard, box, button, named_options, tabs
from corrmagic.views.pages import corr as page
from corrmagic.views.pages.sentence import sentence
from corrmagic.views.report import Report

_NO_COLUMN = False  # a drop-down list would show None as a blank


@dataclass(frozen=True)
class PairView:
    plot: str = "Values"
    predict_at: str = ""  # as typed


def _prediction_point(pair: PairAnalysis, typed: str) -> Column | None:
    if not typed.strip():
        return None
    table = pair.given.table
    at = typed_value(typed.strip(), pair.given.columns[0], table.decimal_mark if table else ".")
    predict(pair, at)  # refuses what cannot be predicted
    return at


class CorrDashboard(Dashboard):
    analysis: PairAnalysis

    def __init__(self, result: CorrResult, report: Report, *, switch_columns: bool = True) -> None:
        super().__init__(result, PairView())
        plain = self._plain
        self._switch_columns = switch_columns
        self._chart = Chart(report.plots[0], self._tooltip, self._toggle)
        self._plots = self._bind_view(tabs(), "plot", lambda: {"options": tuple(page.views_of(self.analysis))})
        lasso = widgets.ToggleButton(description="Lasso", tooltip="Draw around points to exclude them", layout=plain)
        self._lasso = self._bind(lasso, lambda: {"value": False}, self._switch_lasso)
        self._reset = button("Reset", lambda: self._change(lambda: self.analysis.all_rows), layout=plain)
        self._clipboard = Clipboard(layout=plain)
        self._logs = {axis: self._log_box(axis) for axis in "xy"}
        field = widgets.Text(description="Predict at", placeholder="x", continuous_update=False, layout=plain)
        self._predict = self._bind_view(field, "predict_at")
        self._pickers: dict[str, Any] = {}
        self._heading.on("point", lambda place: self._chart.light(self._rows_of(place)))
        self._heading.on("apply", self._apply)
        self._tools = box("controls", layout=plain)
        self._settings = box("controls", layout=plain)
        self.offstage.append(self._reset)
        self._show(report)
        self.children = [
            self._heading,
            box("row", self._chart, self._numbers, layout=plain),
            self._tools,
            self._settings,
        ]

    def _describe(self, pair: PairAnalysis, view: PairView) -> Report:
        return page.report(pair, view.plot, _prediction_point(pair, view.predict_at))

    def _view_for(self, old: PairAnalysis, new: PairAnalysis) -> PairView:
        view: PairView = self._view
        if view.plot not in page.views_of(new):
            view = replace(view, plot="Values")
        if old.given.columns != new.given.columns:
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
        self._clipboard.show({"Copy as code": pair.code(), "Copy sentence": sentence(pair)})
        self._reset.disabled = not pair.excluded
        row_tools = [self._plots, self._lasso, self._reset] if pair.source.has_rows else []
        self._tools.children = [*row_tools, self._clipboard]
        pickers = [self._picker(role) for role in self._choices()]
        self._settings.children = [*pickers, *self._logs.values(), self._predict]

    def _log_box(self, axis: str) -> Any:
        def traits() -> dict[str, Any]:
            sample = self.analysis.sample
            column = sample.given.columns["xy".index(axis)]
            return {"value": axis in sample.log, "disabled": column.kind in ("date", "ordinal")}

        def changed(_: bool) -> None:
            log = "".join(name for name, control in self._logs.items() if control.value)
            self._change_spec(log=log)

        return self._bind(
            widgets.Checkbox(description=f"log {axis}", indent=False, layout=self._plain), traits, changed
        )

    def _choices(self) -> dict[str, list[str]]:
        """For each role that can be switched, the table's columns that could take it."""
        given = self.analysis.given
        if given.table is None or self.analysis.group is not None:
            return {}
        numeric = given.table.named_as("number")
        others = [name for name, role in given.table.roles.items() if role in ("number", "text", "index")]
        choices = {}
        if self._switch_columns and all(column.name in numeric for column in given.columns):
            choices = {"x": numeric, "y": numeric}
        if len(others) > 2:
            choices |= {"by": others, "label": others}
        return choices

    def _picker(self, role: str) -> Any:
        if role not in self._pickers:
            picker = widgets.Dropdown(description="group" if role == "by" else role, layout=self._plain)
            self._pickers[role] = self._bind(picker, partial(self._picker_traits, role), partial(self._switch, role))
        return self._pickers[role]

    def _picker_traits(self, role: str) -> dict[str, Any]:
        given = self.analysis.given
        chosen: Any = {"x": given.columns[0], "y": given.columns[1], "by": given.by, "label": given.labels}[role]
        names = self._choices().get(role, [])
        if chosen is not None and chosen.name not in names:
            names = [chosen.name, *names]
        options = named_options(names, names)
        if role in ("by", "label"):
            options = (("none", _NO_COLUMN), *options)
        return {"options": options, "value": _NO_COLUMN if chosen is None else chosen.name}

    def _switch(self, role: str, name: str | bool) -> None:
        self._change_spec(**{role: None if name is _NO_COLUMN else name})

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
        self._change(lambda: self.analysis.without(rows))

    def _action(self, finding: Finding) -> str:
        remedy = finding.remedy
        if "exclude" in remedy:
            return "Exclude it" if len(finding.rows) == 1 else "Exclude them"
        if "log" in remedy:
            return f"Try log {' and '.join(remedy['log'])}"
        if "by" in remedy and self.analysis.group is None:
            return f"Split by {shorten(remedy['by'], 30)}"
        return ""

    def _apply(self, place: int) -> None:
        if finding := self._finding_at(place):
            self._change_spec(**finding.remedy)


build = CorrDashboard
