"""A dashboard whose findings have buttons, and whose changes can be taken back."""

from copy import copy
from typing import Any

from corrmagic.finding import Finding
from corrmagic.views.live.controls import label_of
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import button

_MOST_UNDOS = 20


class UndoableDashboard(Dashboard):
    draws_rows = True

    def __init__(self, result: Any, view: Any) -> None:
        super().__init__(result, view)
        self._history: list[Any] = []
        self._undo = button("Undo", self._step_back, layout=self._plain, disabled=True)
        self.owned_widgets.append(self._undo)

    def _remedies(self, finding: Finding) -> dict[str, Any]:
        return {label_of(finding): finding.remedy} if finding.remedy else {}

    def _change_spec(self, **changes: Any) -> None:
        before = self.analysis
        super()._change_spec(**changes)
        if self.analysis is not before:
            # Without what it has computed, so that the history of a long table stays small.
            self._remember([*self._history[1 - _MOST_UNDOS :], copy(before)])

    def _step_back(self) -> None:
        if self._history:
            *rest, earlier = self._history
            self._remember(rest)
            self._change(lambda: earlier)

    def _result_was_set(self, change: dict[str, Any]) -> None:
        if not self._is_drawing:
            self._remember([])
        super()._result_was_set(change)

    def _remember(self, history: list[Any]) -> None:
        self._history = history
        self._undo.disabled = not history
