"""The slope chart's static twin."""

from matplotlib.axes import Axes

from corrmagic.views.palette import STYLES
from corrmagic.views.picture.fonts import INK, QUIET, lettering
from corrmagic.views.plot import Slopes
from corrmagic.views.text import clipped, printable

_LEFT, _RIGHT = 0.41, 0.59


def draw_slopes(axes: Axes, slopes: Slopes, inches: float) -> None:
    axes.set_axis_off()
    axes.set_xlim(0, 1)
    axes.set_ylim(max(slopes.depth, 12) - 0.4, -1.6)
    room = int(inches * 5.6)

    def write(x: float, row: float, text: str, colour: str, align: str, weight: str = "normal") -> None:
        axes.text(x, row, text, ha=align, va="center", fontweight=weight, **lettering(text, 7.5, colour))

    for x, name, align in ((_LEFT, slopes.names[0], "right"), (_RIGHT, slopes.names[1], "left")):
        write(x, -1.2, clipped(printable(name), room), INK, align, "bold")
    for item in slopes.items:
        colour = STYLES[item.role].colour
        label = "★ " * item.relevant + clipped(printable(item.label), room - 2 * item.relevant - 5)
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
