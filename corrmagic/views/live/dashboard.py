"""What all dashboards share: one piece of state, `result`, and one observer that redraws from it."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import traitlets

from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.views import html
from corrmagic.views.live.lifetime import close_all
from corrmagic.views.live.parts import Heading, text_panel
from corrmagic.views.plot import Plot
from corrmagic.views.report import Report
from corrmagic.views.text import printable


def first_plot(report: Report) -> Plot:
    return next(picture for picture in report.pictures if isinstance(picture, Plot))


class Dashboard(widgets.Box):
    result: Any = traitlets.Any()

    def __init__(self, result: Any) -> None:
        super().__init__(result=result, _dom_classes=["corrmagic", "corrmagic-dashboard"])
        self._plain = widgets.Layout()  # shared, or each part would open a model of its own for an empty layout
        self._heading = Heading(layout=self._plain)
        self._numbers = text_panel(layout=self._plain)
        self._findings: list[Finding] = []
        self._offstage: list[Any] = [self._heading, self._numbers]  # closed with the dashboard, shown or not
        self.observe(lambda _: self._refresh(), "result")

    def _refresh(self) -> None:
        raise NotImplementedError

    def _say(self, report: Report) -> None:
        self._list_findings(report.title, list(report.findings), report.checked)
        self._numbers.value = html.blocks(report.blocks)

    def _list_findings(self, title: str, findings: list[Finding], checked: str) -> None:
        self._findings = findings
        with self._heading.hold_sync():
            self._heading.title, self._heading.checked = printable(title), checked
            self._heading.findings = [
                {"level": f.level, "message": printable(f.message), "action": self._action(f)} for f in findings
            ]

    def _rows_of(self, place: int | None) -> tuple[int, ...]:
        """Those of the finding that is pointed at."""
        return self._findings[place].rows if place is not None and place < len(self._findings) else ()

    def _action(self, finding: Finding) -> str:
        """The label of the finding's button, if it has one."""
        return ""

    def _attempt(self, change: Callable[[], Any]) -> None:
        """An error in a callback would go to a log that nobody reads."""
        before = self.result
        try:
            self.result = change()
        except CorrmagicError as error:
            self.result = before
            self._refresh()
            refusal = Finding("", "warning", str(error))
            self._list_findings(self._heading.title, [refusal, *self._findings], self._heading.checked)

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            close_all(self)

    def __repr__(self) -> str:
        return ""  # where widgets cannot run, the static picture above says it all
