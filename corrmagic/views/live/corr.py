"""The dashboard of a pair."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.new_values import typed_value
from corrmagic.results.corr import CorrResult
from corrmagic.views import html
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard, first_plot
from corrmagic.views.live.parts import Clipboard, box, button, on_change, tabs
from corrmagic.views.pages import corr as page
from corrmagic.views.report import Note, Report


class CorrDashboard(Dashboard):
    result: CorrResult

    def __init__(self, result: CorrResult, report: Report, *, switch_columns: bool = True) -> None:
        super().__init__(result)
        self._syncing, plain = False, self._plain
        self._chart = Chart(first_plot(report), self._describe, self._toggle if result._has_rows else None)
        self._view = tabs(page.views_of(result), lambda _: self._refresh())
        self._lasso = widgets.ToggleButton(
            description="Lasso", tooltip="Draw around points to exclude them", layout=plain
        )
        on_change(self._lasso, lambda on: self._chart.lasso(self._catch if on else None))
        self._reset = button("Reset", lambda: setattr(self, "result", self.result._all_rows), layout=plain)
        self._clipboard = Clipboard(layout=plain)
        self._logs = {axis: widgets.Checkbox(description=f"log {axis}", indent=False, layout=plain) for axis in "xy"}
        for control in self._logs.values():
            on_change(control, self._log_changed)
        self._predict = widgets.Text(description="Predict at", placeholder="x", continuous_update=False, layout=plain)
        on_change(self._predict, lambda _: self._refresh())
        self._pickers = self._column_pickers(switch_columns)
        self._heading.on("point", lambda place: self._chart.light(self._rows_of(place)))
        self._heading.on("apply", self._apply)
        self._offstage += [self._lasso, self._reset]
        row_tools = [self._lasso, self._reset] if result._has_rows else []
        self.children = [
            self._heading,
            box("row", self._chart, self._numbers, layout=plain),
            box("controls", self._view, *row_tools, self._clipboard, layout=plain),
            box("controls", *self._pickers.values(), *self._logs.values(), self._predict, layout=plain),
        ]
        self._present(report)

    def _column_pickers(self, switch_columns: bool) -> dict[str, Any]:
        given = self.result._sample.given
        if given.table is None or self.result._sample.group is not None:
            return {}
        numeric = given.table.named_as("number")
        others = [name for name, role in given.table.roles.items() if role in ("number", "text", "index")]
        choices = {}
        if switch_columns and all(column.name in numeric for column in given.columns):
            choices = {"x": numeric, "y": numeric}
        if len(others) > 2:
            choices |= {"by": others, "label": others}
        pickers = {}
        for role, names in choices.items():
            options: list[tuple[str, str | bool]] = [(wording.shorten(name, 40), name) for name in names]
            if role in ("by", "label"):
                current = self._column_in(role)
                options = [
                    ("none", False),
                    *([(current, current)] if current and current not in names else []),
                    *options,
                ]
            picker = widgets.Dropdown(
                options=options, description="group" if role == "by" else role, layout=self._plain
            )
            pickers[role] = on_change(picker, partial(self._switch, role))
        return pickers

    def _column_in(self, role: str) -> str | None:
        given = self.result._sample.given
        chosen: Any = {"x": given.columns[0], "y": given.columns[1], "by": given.by, "label": given.labels}[role]
        return None if chosen is None else str(chosen.name)

    def _refresh(self) -> None:
        try:
            report, problem = page.report(self.result, self._view.value, self._prediction_point()), ""
        except CorrmagicError as error:
            report, problem = page.report(self.result, self._view.value), str(error)
        self._lasso.value = False
        self._chart.draw(first_plot(report))
        self._present(report, problem)

    def _prediction_point(self) -> Column | None:
        text = self._predict.value.strip()
        if not text:
            return None
        at = typed_value(text, self.result._sample.given.columns[0])
        self.result._prediction(at)  # refuses what cannot be predicted
        return at

    def _present(self, report: Report, problem: str = "") -> None:
        result = self.result
        self._say(report)
        if problem:
            self._numbers.value = html.blocks([*report.blocks, Note(problem, warns=True)])
        self._clipboard.entries = [
            ["Copy as code", result._as_code()],
            ["Copy sentence", page.sentence(result)],
        ]
        self._reset.disabled = not result.excluded
        self._syncing = True
        for (axis, control), column in zip(self._logs.items(), result._sample.given.columns):
            control.value, control.disabled = axis in result._sample.log, column.kind in ("date", "ordinal")
        for role, picker in self._pickers.items():
            picker.value = self._column_in(role) or False  # None would show as a blank
        self._syncing = False

    def _describe(self, row: int) -> list[str]:
        if not self.result._has_rows:
            return self.result._sample.given.describe(row)
        hint = "Click to include it again" if row in self.result.excluded else "Click to exclude it"
        return [*self.result._sample.given.describe(row), hint]

    def _toggle(self, row: int) -> None:
        self.result = self.result._excluding(set(self.result.excluded) ^ {row})

    def _catch(self, rows: list[int]) -> None:
        self._lasso.value = False
        self.result = self.result.without(rows)

    def _log_changed(self, _: bool) -> None:
        if not self._syncing:
            log = "".join(axis for axis, control in self._logs.items() if control.value)
            self._attempt(lambda: self.result._with_log(log))

    def _switch(self, role: str, name: str | bool) -> None:
        if not self._syncing:
            self._attempt(lambda: self.result._with_column(role, name if isinstance(name, str) else None))

    def _action(self, finding: Finding) -> str:
        remedy = finding._remedy
        if remedy is None:
            return ""
        if remedy.action == "exclude":
            return f"Exclude {'it' if len(finding.rows) == 1 else 'them'}"
        if remedy.action == "log":
            return f"Try log {' and '.join(remedy.argument)}"
        return f"Split by {wording.shorten(remedy.argument, 20)}" if self.result._sample.group is None else ""

    def _apply(self, place: int) -> None:
        finding = self._findings[place] if place < len(self._findings) else None
        if finding is None or (remedy := finding._remedy) is None:
            return
        if remedy.action == "exclude":
            self._attempt(lambda: self.result.without(finding.rows))
        elif remedy.action == "log":
            self._attempt(lambda: self.result._with_log(remedy.argument))
        else:
            self._switch("by", remedy.argument)


build = CorrDashboard
