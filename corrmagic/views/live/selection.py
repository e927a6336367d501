"""The rows that a user has selected, as a table with what can be done to them."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.views.live.browser import Browser
from corrmagic.views.live.parts import box, button
from corrmagic.views.pages.selection import listing


class SelectionPanel(widgets.Box):
    def __init__(self, exclude: Callable[[], None], include: Callable[[], None], clear: Callable[[], None]) -> None:
        self._count = widgets.Label(_dom_classes=["corrmagic-count"])
        # One button with two labels, so that the keyboard's focus stays where it is.
        self._action = button("Exclude", lambda: include() if self._are_all_excluded else exclude())
        self._are_all_excluded = False
        actions = box("controls", self._count, self._action, button("Clear", clear, tooltip="Select nothing"))
        self._rows = Browser("")
        hint = widgets.Label("In Python, these rows are the result's .selected", _dom_classes=["corrmagic-note"])
        super().__init__([actions, self._rows, hint], _dom_classes=["corrmagic-selection"])

    def show(self, pair: PairAnalysis, rows: Ints) -> None:
        self._count.value = f"{wording.count(len(rows), 'row')} selected"
        self._are_all_excluded = bool(np.isin(rows, pair.excluded).all())
        self._action.description = "Include again" if self._are_all_excluded else "Exclude"
        self._rows.show(listing(pair, rows))
