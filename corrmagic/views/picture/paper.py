"""A report's main plot for a paper. Its fonts, sizes, colours and frame are those of the user's matplotlib style."""

from dataclasses import replace
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from corrmagic.errors import CorrmagicError
from corrmagic.views.palette import SERIES_COUNT, STYLES, Style, style_of
from corrmagic.views.picture.artists import AS_TYPED, AxesPanel
from corrmagic.views.picture.heatmap import draw_heatmap, heatmap_spans
from corrmagic.views.picture.scatter import draw_density
from corrmagic.views.plot import Heatmap, Line, Mark, Plot, Points
from corrmagic.views.report import Report, marker
from corrmagic.views.text import printable, wrapped

_IN_THE_FIRST_COLOUR = ("point", "fit", "band", "estimate", "mean")
_USUAL_MARKER = 6
_CHARACTERS_AN_INCH = 13


def draw(report: Report, axes: Any, with_findings: bool) -> Figure:
    if axes is not None and not isinstance(axes, Axes):
        raise CorrmagicError(f"ax takes one matplotlib Axes, not a {type(axes).__name__}.")
    main, *others = report.pictures
    has_a_twin = axes is None and len(others) == 1 and isinstance(others[0], Plot) and not report.leads_with_overview
    if axes is None:
        width, height = rcParams["figure.figsize"]
        page = Figure((width * (1.6 if has_a_twin else 1), height), layout="constrained")
        FigureCanvasAgg(page)
        axes = page.add_subplot(1, 2 if has_a_twin else 1, 1)
    figure: Figure = axes.figure.figure  # the whole, if the axes are in a subfigure
    inches = axes.get_position().width * figure.get_figwidth()
    room = max(int(inches * _CHARACTERS_AN_INCH), 30)
    inscription = [line for text in report.inscription or [report.caption] for line in wrapped(text, room)]
    below = [f"{marker(finding)} {finding.message}" for finding in report.findings if with_findings]
    if isinstance(main, Plot):
        _draw_plot(axes, main if with_findings else _unflagged(main), "\n".join(inscription))
        below += filter(None, [main.note.strip()])
    elif isinstance(main, Heatmap):
        side = min(inches, axes.get_position().height * figure.get_figheight())
        axes.set(frame_on=False, xticks=[], yticks=[])
        keys = draw_heatmap(AxesPanel((0, 0, side, side), *heatmap_spans(main), axes), main)
        _draw_legend(axes, keys, loc="upper left", bbox_to_anchor=(1, 1), markerscale=2)
        axes.set_aspect("equal")
        below += ["▲ marks a pair whose number misleads."] if main.marked.any() else []
    if has_a_twin and isinstance(others[0], Plot):
        _draw_plot(figure.add_subplot(1, 2, 2), others[0] if with_findings else _unflagged(others[0]), "")
    if below:
        text = "\n".join(line for note in below for line in wrapped(note, room))
        under_the_label = ("axes fraction", axes.xaxis.label)
        axes.annotate(text, (0, 0), (0, -4), under_the_label, "offset points", va="top", fontsize="small", **AS_TYPED)
    return figure


def _unflagged(plot: Plot) -> Plot:
    """Flagged rows look like the others, unless colours tell groups apart."""
    has_groups = any(mark.series is not None for mark in plot.marks)
    kept = [mark for mark in plot.marks if mark.role != "alternative"]
    plain = [replace(mark, role="point", label="") if mark.role == "flagged" else mark for mark in kept]
    return replace(plot, marks=tuple(kept if has_groups else plain))


def _style(mark: Mark, crowd: int) -> Style:
    style = style_of(mark, crowd)
    if mark.series is not None and mark.series < SERIES_COUNT:
        style = replace(style, colour=f"C{mark.series}")
    elif mark.series is None and mark.role in _IN_THE_FIRST_COLOUR:
        style = replace(style, colour="C0")
    if isinstance(mark, Line):
        return replace(style, size=style.size / STYLES["fit"].size * rcParams["lines.linewidth"] / 0.75)
    return style


def _draw_plot(axes: Axes, plot: Plot, inscription: str) -> None:
    for side, axis in ((axes.xaxis, plot.x), (axes.yaxis, plot.y)):
        side.set_ticks([index for index, _ in axis.ticks], [printable(text) for _, text in axis.ticks], **AS_TYPED)
        side.set_label_text(printable(axis.label), **AS_TYPED)
    panel = AxesPanel((0, 0, 1, 1), plot.x.ends, plot.y.ends, axes)
    draw_density(panel, plot)
    scale = (rcParams["lines.markersize"] / _USUAL_MARKER) ** 2
    drawn = [(mark, panel.mark(mark, _style(mark, plot.crowd), scale)) for mark in plot.marks if len(mark.x)]
    if plot.square:
        axes.set_aspect("equal")
    if inscription:
        axes.set_title(inscription, loc="left", fontsize="medium", **AS_TYPED)
    # A line and its band need no key, as the inscription names them.
    keys = {
        mark.label: artist
        for mark, artist in drawn
        if mark.label and (isinstance(mark, Points) or mark.role not in ("fit", "band"))
    }
    _draw_legend(axes, keys)


def _draw_legend(axes: Axes, keys: dict[str, Any], **placing: Any) -> None:
    if keys:
        legend = axes.legend(list(keys.values()), [" "] * len(keys), fontsize="small", **placing)
        for text, label in zip(legend.get_texts(), keys):
            text.set(text=printable(label), **AS_TYPED)
