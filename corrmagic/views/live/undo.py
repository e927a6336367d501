"""A dashboard whose findings have buttons, and whose changes can be taken back."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.finding import Finding
from corrmagic.views.live.chips import chips
from corrmagic.views.live.controls import label_of
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import button

_MOST_UNDOS = 20


class UndoableDashboard(Dashboard):
    draws_rows = True

    def __init__(self, result: Any, view: Any) -> None:
        super().__init__(result, view)
        self._history: list[Any] = []
        self._is_zooming = False
        self._undo = button("Undo", self._step_back, layout=self._plain, disabled=True)
        self.owned_widgets.append(self._undo)

    def _remedies(self, finding: Finding) -> dict[str, Any]:
        return {label_of(finding): finding.remedy} if finding.remedy else {}

    def _chips(self) -> dict[str, dict[str, Any]]:
        return dict(chips(self.analysis))

    def _exclude_or_include(self, row: int) -> None:
        self._change_spec(exclude=set(self.analysis.excluded) ^ {row})

    def _tooltips(self, rows: Ints) -> Iterable[Sequence[str]]:
        hints = np.where(np.isin(rows, self.analysis.excluded), "Click to include it again", "Click to exclude it")
        return [(*lines, hint) for lines, hint in zip(self.analysis.sample.describe(rows), hints.tolist())]

    def _change_spec(self, **changes: Any) -> None:
        before = self.analysis
        super()._change_spec(**changes)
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

    def _result_was_set(self, change: dict[str, Any]) -> None:
        if not self._is_drawing:
            self._remember([])
            self._is_zooming = False
        super()._result_was_set(change)

    def _remember(self, history: list[Any]) -> None:
        self._history = history
        self._undo.disabled = not history
