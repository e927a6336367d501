"""The slope chart's static twin."""

from matplotlib.axes import Axes

from corrmagic.names import shorten_apart
from corrmagic.views.palette import STYLES
from corrmagic.views.picture.fonts import INK, QUIET, lettering
from corrmagic.views.plot import Slopes
from corrmagic.views.text import printable

_LEFT, _RIGHT = 0.43, 0.57
_ROOM_FOR_RANK = 5


def draw_slopes(axes: Axes, slopes: Slopes, inches: float) -> None:
    axes.set_axis_off()
    axes.set_xlim(0, 1)
    axes.set_ylim(max(slopes.depth, 12) - 0.4, -1.6)
    room = int(inches * 6.6)

    def write(x: float, row: float, text: str, colour: str, align: str, weight: str = "normal") -> None:
        axes.text(x, row, text, ha=align, va="center", fontweight=weight, **lettering(text, 7.5, colour))

    left_name, right_name = shorten_apart(map(printable, slopes.names), room)
    write(_LEFT, -1.2, left_name, INK, "right", "bold")
    write(_RIGHT, -1.2, right_name, INK, "left", "bold")
    taken = _ROOM_FOR_RANK + max(len(item.verdict + item.remark) for item in slopes.items) // 2
    labels = shorten_apart((printable(item.label) for item in slopes.items), room - taken)
    for item, name in zip(slopes.items, labels):
        colour = STYLES[item.role].colour
        label = " ".join(filter(None, [item.verdict, name, item.remark]))
        if item.a is not None and item.b is not None:
            axes.plot([_LEFT + 0.01, _RIGHT - 0.01], [item.a, item.b], color=colour, linewidth=1)
        elif item.a is not None:
            axes.plot([_LEFT + 0.02], [item.a], "s", color=colour, markersize=3.5)
        elif item.b is not None:
            axes.plot([_RIGHT - 0.02], [item.b], "P", color=colour, markersize=5, markeredgewidth=0)
        if item.a is not None and item.a < slopes.depth:
            write(_LEFT, item.a, f"{label}  {item.ranks[0]}", INK, "right")
        if item.b is not None and item.b < slopes.depth:
            write(_RIGHT, item.b, f"{item.ranks[1]}  {label}", INK, "left")
    axes.text(0.5, -0.06, slopes.note, ha="center", transform=axes.transAxes, **lettering("", 8, QUIET))
