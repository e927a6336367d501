"""Putting a result on screen, in the way that suits the shell. Heavy libraries load only here, at need."""

import gc
import traceback
from importlib import import_module
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, ref

from corrmagic.analysis.base import Analysis
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.picked_rows import no_rows
from corrmagic.progress import end_progress, is_run_by_a_program, working
from corrmagic.results.base import Result, analysis_of
from corrmagic.views import text as plain_text
from corrmagic.views.assets import asset
from corrmagic.views.ownership import widgets_by_cell
from corrmagic.views.report import Report, TableBlock

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_LATEST_DASHBOARD: "WeakKeyDictionary[Result, ref[Any]]" = WeakKeyDictionary()


def _load(*modules: str) -> None:
    """Importing makes many objects and no garbage. Looking for some would add a fifth to a kernel's first picture."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        for module in modules:
            import_module(f"corrmagic.views.{module}")
    finally:
        if was_collecting:
            gc.enable()


def _page(analysis: Analysis) -> Any:
    return import_module(f"corrmagic.views.pages.{analysis.kind}")


def report_of(analysis: Analysis) -> Report:
    with working("Calculating"):
        report: Report = _page(analysis).report(analysis)
    return report


def _shell() -> Any:
    from IPython.core.getipython import get_ipython

    return get_ipython()


def caption(analysis: Analysis) -> str:
    return str(_page(analysis).caption(analysis))


def verdict(analysis: Analysis) -> str:
    with working("Calculating"):
        return str(_page(analysis).verdict(analysis))


def text(analysis: Analysis, width: int = plain_text.USUAL_WIDTH) -> str:
    return plain_text.render(report_of(analysis), width)


def save(result: Result, path: Any) -> None:
    _load("saving")
    from corrmagic.views import saving

    saving.save(result, path)


def figure(analysis: Analysis, axes: Any, *, with_findings: bool) -> "Figure":
    _load("picture.artists")
    from corrmagic.views.picture import artists, page, paper

    report = report_of(analysis)
    if axes is None and with_findings:
        return page.draw(report, artists.FigureSheet, with_findings=True).figure
    return paper.draw(report, axes, with_findings)


def paper_table(analysis: Analysis, coefficient: str) -> TableBlock:
    table: TableBlock = _page(analysis).paper_table(analysis, coefficient)
    return table


def as_one_page(analysis: Analysis) -> str:
    from corrmagic.views import static

    return static.as_one_page(report_of(analysis))


def _live(result: Result, report: Report) -> Any:
    from corrmagic.views.live.plots import BY_KIND

    kind = analysis_of(result).kind
    build = BY_KIND.get(kind) or import_module(f"corrmagic.views.live.{kind}").build
    built = build(result, report)
    _LATEST_DASHBOARD[result] = ref(built)
    return built


def selected(result: Result, observations: Observations) -> "pd.DataFrame":
    latest = _LATEST_DASHBOARD[result]() if result in _LATEST_DASHBOARD else None
    return no_rows(observations) if latest is None else latest.selected


def _owned(widget: Any) -> Any:
    if shell := _shell():
        widgets_by_cell(shell).own(widget)
    return widget


def dashboard(result: Result) -> Any:
    _load("live.chart")
    from corrmagic.views.live.frame import on_its_own

    return _owned(on_its_own(_live(result, report_of(analysis_of(result)))))


def on_display(result: Result) -> None:
    shell = _shell()
    if not (shell and widgets_by_cell(shell).just_drawn is result and _ends_a_cell(shell)):
        show(result, shell)


def _ends_a_cell(shell: Any) -> bool:
    """Tell a cell's last value from a call of display(). The hook's `is_active` stays false in a Jupyter kernel."""
    hook = type(shell.displayhook).compute_format_data.__code__
    return any(frame.f_code is hook for frame, _ in traceback.walk_stack(None))


def show(result: Result, shell: Any, *, static: bool = False) -> None:
    if shell is None or any(kind.__name__ == "TerminalInteractiveShell" for kind in type(shell).__mro__):
        printed = text(analysis_of(result))
        end_progress()
        print(printed)
        return
    _load("static", *([] if static else ["live.chart"]))
    from IPython.display import display

    from corrmagic.views.static import StaticCopy

    with working("Drawing"):
        report = report_of(analysis_of(result))
        copy = StaticCopy(report, has_dashboard=not static)
    if static:
        return
    from corrmagic.views.live.frame import Frame

    display(_owned(Frame(_live(result, report), copy, can_be_saved=not is_run_by_a_program(shell))))
    display({"application/javascript": asset("standby.js"), "text/plain": ""}, raw=True)
