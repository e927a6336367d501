"""What all dashboards share. All on screen is drawn from the result's Spec and a view of it."""

import time
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.names import shorten
from corrmagic.progress import working
from corrmagic.results.base import analysis_of, result_of
from corrmagic.spec.language import using_language
from corrmagic.views.cloud import MOST_POINTS
from corrmagic.views.html import is_folded
from corrmagic.views.live.chips import chips, is_allowed
from corrmagic.views.live.lifetime import close_all
from corrmagic.views.live.parts import BlocksPanel, Clipboard, Heading, box, button
from corrmagic.views.live.remedies import label_of
from corrmagic.views.plot import Points
from corrmagic.views.report import Report, wording_of
from corrmagic.views.text import printable

Traits = Callable[[], dict[str, Any]]
_MOST_UNDOS = 20


def _drawn_among(rows: tuple[int, ...], report: Report) -> list[int]:
    if len(rows) <= MOST_POINTS:
        return list(map(int, rows))
    marks = [mark for plot in report.plots for mark in plot.marks if isinstance(mark, Points)]
    return [int(row) for mark in marks if mark.ids is not None for row in np.intersect1d(mark.ids, rows)]


@dataclass(frozen=True)
class NoView:
    """This is the view of a dashboard whose Spec says all that there is to say."""


class ClosingBox(widgets.Box):
    """A box that is displayed and closed as one piece."""

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            close_all(self)

    def __repr__(self) -> str:
        return ""  # where widgets cannot run, the static copy says it all


class Dashboard(ClosingBox):
    """The heading with its chips and remedies, and `_actions`: Undo and the buttons that copy. A kind lays them out."""

    result: Any = traitlets.Any()
    on_screen: Any = traitlets.Any()  # the Report, with that of whatever is opened in it
    draws_rows = False  # its points are rows, so a finding can point at them
    stands_alone = False  # when it is opened from an overview, it has options of its own, and not the overview's

    def __init__(self, result: Any, view: Any) -> None:
        """`view` is a frozen dataclass: the choices that change what is shown of the result."""
        super().__init__(result=result, _dom_classes=["corrmagic", "corrmagic-dashboard"])
        self._view = view
        self._plain = widgets.Layout()  # shared, or each part would open a model of its own for an empty layout
        self._heading = Heading(layout=self._plain)
        self._heading.on("apply", self._apply)
        self._heading.on("remove", self._remove)
        self._numbers = BlocksPanel(layout=self._plain)
        self._clipboard = Clipboard(layout=self._plain)
        self._undo = button("Undo", self._step_back, layout=self._plain, disabled=True)
        self._actions = box("controls actions", self._undo, self._clipboard, layout=self._plain)
        self._history: list[Any] = []
        self._is_zooming = False
        self._change_overview: Callable[..., None] | None = None  # if this one follows the options of one
        self._controls: list[tuple[Any, Traits]] = []
        self._opened: Dashboard | None = None
        self._opened_as: tuple[Any, Any] | None = None  # the result that it is a part of, and its key there
        self._left: dict[tuple[Any, Any], Any] = {}
        self._is_drawing = False
        self.owned_widgets: list[Any] = [self._heading, self._numbers, self._actions, self._undo]  # shown or not
        self.observe(self._result_was_set, "result")

    @property
    def analysis(self) -> Any:
        return analysis_of(self.result)

    def follow(self, change_overview: Callable[..., None]) -> None:
        """Hand each change of options to the overview that this was opened from, which also has the Undo."""
        self._change_overview = change_overview
        self._actions.children = [self._clipboard]

    def _describe(self, analysis: Any, view: Any) -> Report:
        """Write the report of a state, which need not be the current one."""
        raise NotImplementedError

    def _draw(self, report: Report) -> None:
        """Draw all but the heading and the controls."""
        raise NotImplementedError

    def _view_for(self, old: Any, new: Any) -> Any:
        """Give what is left of the view when one analysis follows another."""
        return self._view

    def _remedies(self, finding: Finding) -> dict[str, Any]:
        """Give, for the label of each of the finding's buttons, the options that it sets."""
        has_one = finding.remedy and is_allowed(self.analysis, finding.remedy)
        return {label_of(finding): finding.remedy} if has_one else {}

    def _chips(self) -> dict[str, dict[str, Any]]:
        """Give, for each thing that has been applied, the options that take it away."""
        return chips(self.analysis)

    def _sentence(self) -> str:
        """Give what Copy sentence copies."""
        return self._report.verdict

    def _copies(self) -> dict[str, str | Callable[[], str]]:
        """Give the text of each button that copies, by its label. A costly one is a function."""
        return {"Copy as code": self.analysis.code(), "Copy sentence": self._sentence()}

    def _exclude_or_include(self, row: int) -> None:
        self._change_spec(exclude=set(self.analysis.excluded) ^ {row})

    def _tooltips(self, rows: Ints) -> Iterable[Sequence[str]]:
        hints = np.where(np.isin(rows, self.analysis.excluded), "Click to include it again", "Click to exclude it")
        return [(*lines, hint) for lines, hint in zip(self.analysis.sample.describe(rows), hints.tolist())]

    def _remove(self, label: str) -> None:
        """Remove a chip by its label: while the kernel was busy, an earlier click may have moved it."""
        if changes := {printable(shown): changes for shown, changes in self._chips().items()}.get(label):
            self._change_spec(**changes)

    def _apply(self, pressed: list[Any]) -> None:
        index, label = pressed
        finding = self._finding_at(index)
        with using_language(self.analysis.spec.caller.language):
            remedies = self._remedies(finding) if finding else {}
        if changes := {printable(shown): changes for shown, changes in remedies.items()}.get(label):
            self._change_spec(**changes)

    def _bind(self, control: Any, traits: Traits, changed: Callable[[Any], None]) -> Any:
        """After every change, done or refused, the control gets these traits. So it cannot disagree with the state."""
        self._controls.append((control, traits))
        self.owned_widgets.append(control)
        control.observe(lambda change: None if self._is_drawing else changed(change["new"]), "value")
        return control

    def _bind_view(self, control: Any, field: str, traits: Traits = dict) -> Any:
        """Bind a control to one field of the view."""
        return self._bind(
            control,
            lambda: traits() | {"value": getattr(self._view, field)},
            lambda value: self._change_view(**{field: value}),
        )

    def _change_view(self, **changes: Any) -> None:
        self._change(lambda: self.analysis, **changes)

    def _change_spec(self, **changes: Any) -> None:
        if self._change_overview:
            self._change_overview(**changes)
            return
        before = self.analysis
        self._change(lambda: self._changed(changes))
        if self.analysis is before:
            return
        # A drag is many small zooms, which are undone as one.
        was_zooming, self._is_zooming = self._is_zooming, bool(changes.get("zoom"))
        if not (was_zooming and self._is_zooming):
            # Without what it has computed, so that the history of a long table stays small.
            self._remember([*self._history[1 - _MOST_UNDOS :], copy(before)])

    def _step_back(self) -> None:
        if self._history:
            *rest, earlier = self._history
            self._remember(rest)
            self._is_zooming = False
            self._change(lambda: earlier)

    def _remember(self, history: list[Any]) -> None:
        self._history = history
        self._undo.disabled = not history

    def _changed(self, changes: dict[str, Any]) -> Any:
        return self.analysis.changed(**changes)

    def _change(self, new_analysis: Callable[[], Any], **view_changes: Any) -> None:
        """An error in a callback would go to a log that nobody reads, so it is shown above the unchanged state."""
        old_report = self._report
        old_state = (self.result, self._view)
        try:
            with working("Calculating", self._show_progress), using_language(self.analysis.spec.caller.language):
                analysis = new_analysis()
                result = self.result if analysis is self.analysis else result_of(analysis)
                view = replace(self._view_for(self.analysis, analysis), **view_changes)
                self._show(self._describe(analysis, view), (result, view))
        except CorrmagicError as error:
            self._show(old_report, old_state, refusal=str(error))
        except KeyboardInterrupt:
            self._show(old_report, old_state, refusal="Interrupted, so nothing was changed.")
        except Exception as error:
            self._show(
                old_report, old_state, refusal=f"That failed, so nothing was changed: {shorten(repr(error), 200)}"
            )
            raise

    def _result_was_set(self, change: dict[str, Any]) -> None:
        if not self._is_drawing:
            self._remember([])
            self._is_zooming = False
            self._view = self._view_for(analysis_of(change["old"]), self.analysis)
            self._show(self._describe(self.analysis, self._view))

    def _show_progress(self, text: str) -> None:
        self._heading.store.status = text

    def _show(self, report: Report, state: tuple[Any, Any] | None = None, refusal: str = "") -> None:
        self._is_drawing = True
        try:
            if state:
                self.result, self._view = state
            self._report = report
            with using_language(self.analysis.spec.caller.language):
                self._clipboard.show(self._copies())
                self._draw(report)
                self._draw_heading(report, refusal)
            for control, traits in self._controls:
                for name, value in traits().items():
                    if getattr(control, name) != value:
                        setattr(control, name, value)
        finally:
            self._is_drawing = False
        self._publish()

    def _draw_heading(self, report: Report, refusal: str) -> None:
        self._heading.store.content = {
            "title": printable(report.title),
            "verdict": report.verdict,
            "refusal": printable(refusal),
            "refusedAt": time.monotonic() if refusal else None,  # so that the same refusal comes into view again
            "findings": [
                {
                    "level": finding.level,
                    "isFolded": is_folded(finding, place),
                    "message": printable(wording_of(finding)),
                    "actions": list(map(printable, self._remedies(finding))),
                    "ids": _drawn_among(finding.rows, report) if self.draws_rows else [],
                }
                for place, finding in enumerate(report.findings)
            ],
            "chips": list(map(printable, self._chips())),
            "checked": report.checked,
        }

    def _show_opened(self, analysis: Any, build: Callable[[Any, Report], "Dashboard"], page: Any) -> None:
        """Show a part of the result, such as one pair, in a dashboard of its own. That is built on first use."""
        if self._opened:
            self._opened.result = result_of(analysis)
            return
        self._opened = build(result_of(analysis), page.report(analysis))
        if not self._opened.stands_alone:
            self._opened.follow(self._change_spec)
        self.owned_widgets.append(self._opened)
        self._opened.observe(lambda _: None if self._is_drawing else self._publish(), "on_screen")

    def _show_as_it_was_left(self, key: Any, fresh: Callable[[], Any], build: Any, page: Any) -> None:
        """Open a part. What the user did in it, such as excluding rows, survives a visit to another one."""
        wanted = (self.result, key)
        if wanted == self._opened_as:
            return
        if self._opened and self._opened_as:
            self._left[self._opened_as] = copy(self._opened.analysis)  # without what it has computed
        self._left = {was: analysis for was, analysis in self._left.items() if was[0] is self.result}
        self._show_opened(self._left.get(wanted) or fresh(), build, page)
        self._opened_as = wanted

    def _publish(self) -> None:
        self.on_screen = replace(self._report, opened=self._opened.on_screen if self._opened else None)

    def _finding_at(self, index: int) -> Finding | None:
        """An event can arrive for a finding that a redraw has since removed."""
        findings = self._report.findings
        return findings[index] if index < len(findings) else None
