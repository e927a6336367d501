"""The layer over a chart that answers the pointer and the keys. It has all it needs, so it never waits for Python."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from corrmagic.core.arrays import Ints
from corrmagic.views.assets import asset
from corrmagic.views.live.parts import Part
from corrmagic.views.palette import style_of
from corrmagic.views.plot import Mark, Plot, Points
from corrmagic.views.text import printable

Describe = Callable[[Ints], Iterable[Sequence[str]]]  # for each id, the lines of its tooltip
_CROWD = 600


def is_in_a_crowd(mark: Mark, plot: Plot) -> bool:
    """The overlay paints such points itself. bqplot makes an element of each, which takes long to redraw."""
    is_plain = isinstance(mark, Points) and mark.ids is not None and mark.sizes is None
    return is_plain and plot.crowd > _CROWD and mark.role not in ("flagged", "excluded")


def _style_to_paint(mark: Mark, plot: Plot) -> dict[str, Any] | None:
    return asdict(style_of(mark, plot.crowd)) if is_in_a_crowd(mark, plot) else None


class Overlay(Part):
    """It sends {click: id}, and where rows can be explored {lasso: …}, {toggle: id}, {clear: true} and {zoom: …}.

    Its `chosen` holds the ids that have a ring.
    """

    _esm = asset("overlay.js")

    def __init__(self, describe: Describe | None, **traits: Any) -> None:
        super().__init__("corrmagic-overlay", **traits)
        self._describe = describe
        self.ids: Ints = np.empty(0, int)

    def show(self, plot: Plot, abilities: dict[str, Any]) -> None:
        marks = [mark for mark in plot.marks if isinstance(mark, Points) and mark.ids is not None]
        self.ids = np.concatenate([np.empty(0, int), *(mark.ids for mark in marks if mark.ids is not None)])
        x = np.concatenate([np.empty(0), *(mark.x for mark in marks)])
        y = np.concatenate([np.empty(0), *(mark.y for mark in marks)])
        tips = ["\n".join(map(printable, lines)) for lines in self._describe(self.ids)] if self._describe else None
        self.store.content = abilities | {
            "alt": printable(plot.alt),
            "ends": [plot.x.ends, plot.y.ends],
            "points": np.concatenate([self.ids, x, y]).astype("<f8").tobytes(),
            "tips": tips,
            "marks": [{"count": len(mark.x), "style": _style_to_paint(mark, plot)} for mark in marks],
            "margins": [(bars.edges.tolist(), bars.heights.round(3).tolist()) for bars in plot.margins or ()],
        }

    def answer(self) -> None:
        """Tell the page that its last zoom has been dealt with, done or refused."""
        self.store.send({"answered": True})

    def ring(self, ids: Ints | Sequence[int]) -> None:
        self.store.chosen = self.ids[np.isin(self.ids, ids)].tolist()
