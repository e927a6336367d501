"""The slope chart's static twin."""

from dataclasses import replace

import numpy as np

from corrmagic.names import shorten_apart
from corrmagic.views.palette import STYLES
from corrmagic.views.picture.fonts import QUIET, Font
from corrmagic.views.picture.surface import Panel, Span
from corrmagic.views.plot import Line, Points, SlopeItem, Slopes
from corrmagic.views.text import printable

_LEFT, _RIGHT = 0.43, 0.57
_ROOM_FOR_RANK = 5
_SIGN_AREA = 24


def slopes_spans(slopes: Slopes) -> tuple[Span, Span]:
    return (0, 1), (max(slopes.depth, 12) - 0.4, -1.6)


def draw_slopes(panel: Panel, slopes: Slopes) -> None:
    room = int(panel.width * 6.6)
    left_name, right_name = shorten_apart(map(printable, slopes.names), room)
    panel.text(_LEFT, -1.2, left_name, Font(7.5, weight="bold"), "right")
    panel.text(_RIGHT, -1.2, right_name, Font(7.5, weight="bold"), "left")
    taken = _ROOM_FOR_RANK + max(len(item.verdict + item.remark) for item in slopes.items) // 2
    labels = shorten_apart((printable(item.label) for item in slopes.items), room - taken)
    for item, name in zip(slopes.items, labels):
        _join(panel, item)
        label = " ".join(filter(None, [item.verdict, name, item.remark]))
        if item.a is not None and item.a < slopes.depth:
            panel.text(_LEFT, item.a, f"{label}  {item.ranks[0]}", Font(7.5), "right")
        if item.b is not None and item.b < slopes.depth:
            panel.text(_RIGHT, item.b, f"{item.ranks[1]}  {label}", Font(7.5), "left")
    panel.text(0.5, panel.beyond("y", -panel.height - 0.17), slopes.note, Font(8, QUIET), "center")


def _join(panel: Panel, item: SlopeItem) -> None:
    """Draw a line between the item's two places, or a sign at its only one."""
    style = STYLES[item.role]
    if item.a is not None and item.b is not None:
        ends = np.array([_LEFT + 0.01, _RIGHT - 0.01]), np.array([item.a, item.b], float)
        panel.mark(Line(item.role, *ends), replace(style, size=1.3))
    else:
        x, row = (_RIGHT - 0.02, item.b) if item.a is None else (_LEFT + 0.02, item.a)
        sign = Points(item.role, np.array([x]), np.array([row], float))
        panel.mark(sign, replace(style, size=style.size * _SIGN_AREA))
