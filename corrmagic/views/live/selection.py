"""The rows that a user has selected, as a table with what can be done to them."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.parts import box, button
from corrmagic.views.pages.selection import listing


class SelectionPanel(widgets.Box):
    def __init__(self, exclude: Callable[[], None], include: Callable[[], None], clear: Callable[[], None]) -> None:
        self._count = widgets.Label(_dom_classes=["corrmagic-count"])
        self._exclude = button("Exclude", exclude)
        self._include = button("Include again", include)
        self._clear = button("Clear", clear, tooltip="Select nothing")
        self._actions = box("controls")
        self._rows = Browser("")
        hint = widgets.Label("In Python, these rows are the result's .selected", _dom_classes=["corrmagic-note"])
        self.offstage: list[Any] = [self._exclude, self._include]
        super().__init__([self._actions, self._rows, hint], _dom_classes=["corrmagic-selection"])

    def show(self, pair: PairAnalysis, rows: Ints) -> None:
        self._count.value = f"{wording.count(len(rows), 'row')} selected"
        are_excluded = np.isin(rows, pair.excluded)
        offered = {self._exclude: not are_excluded.all(), self._include: are_excluded.any()}
        self._actions.children = [self._count, *(action for action in offered if offered[action]), self._clear]
        self._rows.show(listing(pair, rows))
