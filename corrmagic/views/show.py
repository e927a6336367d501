"""Putting a result on screen, in the way that suits the shell. Heavy libraries load only here, at need."""

import base64
import secrets
import traceback
from importlib import import_module
from typing import TYPE_CHECKING, Any

from corrmagic.progress import working
from corrmagic.results.base import Result
from corrmagic.views import html
from corrmagic.views import text as plain_text
from corrmagic.views.assets import asset
from corrmagic.views.cells import cells_of
from corrmagic.views.plot import Plot
from corrmagic.views.report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A saved widget dies with its kernel, so the picture is an output of its own. The first rule hides the
# static outputs once the live plot has drawn; the second hides the dead widget's error.
_ONE_AT_A_TIME = """
body:has(.KEY-live .bqplot svg) :is(.KEY, .jp-OutputArea-child:has(+ .jp-OutputArea-child .KEY)) { display: none }
.jp-OutputArea-child:has(.KEY) + .jp-OutputArea-child:not(:has(.KEY-live)) { display: none }
"""


def _page(result: Result) -> Any:
    return import_module(f"corrmagic.views.pages.{result._kind}")


def _report(result: Result) -> Report:
    with working("Calculating"):
        report: Report = _page(result).report(result)
    return report


def _shell() -> Any:
    from IPython.core.getipython import get_ipython

    return get_ipython()


def headline(result: Result) -> str:
    return str(_page(result).caption(result))


def text(result: Result) -> str:
    return plain_text.render(_report(result))


def figure(result: Result) -> "Figure":
    from corrmagic.views.picture.page import draw

    return draw(_report(result))


def dashboard(result: Result, report: Report | None = None) -> Any:
    widget = import_module(f"corrmagic.views.live.{result._kind}").build(result, report or _report(result))
    if shell := _shell():
        cells_of(shell).own(widget)
    return widget


def on_display(result: Result) -> None:
    shell = _shell()
    if not (shell and cells_of(shell).just_drawn is result and _ends_a_cell(shell)):
        show(result, shell)


def _ends_a_cell(shell: Any) -> bool:
    """As against a call of display(). The hook's own `is_active` stays false in a Jupyter kernel."""
    hook = type(shell.displayhook).compute_format_data.__code__
    return any(frame.f_code is hook for frame, _ in traceback.walk_stack(None))


def show(result: Result, shell: Any, *, static: bool = False) -> None:
    if shell is None or any(kind.__name__ == "TerminalInteractiveShell" for kind in type(shell).__mro__):
        print(text(result))
        return
    from IPython.display import display

    from corrmagic.views.picture.page import png

    report, key = _report(result), f"corrmagic-{secrets.token_hex(6)}"
    image, width = png(report)
    widget = None if static else dashboard(result, report).add_class(f"{key}-live")
    alt = " ".join(picture.alt for picture in report.pictures if isinstance(picture, Plot))
    picture = {"image/png": base64.b64encode(image).decode(), "text/plain": plain_text.printable(alt)}
    display(picture, metadata={"image/png": {"width": width, "alt": picture["text/plain"]}}, raw=True)
    rules = asset("report.css") + ("" if static else _ONE_AT_A_TIME.replace("KEY", key))
    columns = "".join(html.blocks(blocks) for blocks in (report.blocks, report.more) if blocks)
    numbers = (
        f'<div class="corrmagic corrmagic-static {key}"><style>{rules}</style>'
        f'{html.findings(report.findings, report.checked)}<div class="corrmagic-columns">{columns}</div></div>'
    )
    display({"text/html": numbers, "text/plain": plain_text.render(report)}, raw=True)
    if widget is not None:
        display(widget)
