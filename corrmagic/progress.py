"""Telling the user about work that takes more than a second."""

import contextvars
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

Item = TypeVar("Item")
Write = Callable[[str], None]  # shows a line of progress; an empty one clears it
QUIET_SECONDS = 1.0
_EVERY_SECONDS = 0.5


class _CellLine:
    """This line is an output of the running cell."""

    handle: Any = None

    def __call__(self, text: str) -> None:
        bundle = {"text/plain": text} if text else {}
        if self.handle:
            self.handle.update(bundle, raw=True)
        elif text:
            self.handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)


class TerminalLine:
    def __init__(self) -> None:
        self._width = 0

    def __call__(self, text: str) -> None:
        print(f"\r{text:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(text))


class _Watch(threading.Thread):
    """A watch writes from its own thread, so that one long library call shows signs of life too."""

    def __init__(self, label: str, write: Write) -> None:
        super().__init__(daemon=True)
        self.label = label
        self.write = write
        self._done = threading.Event()
        self._has_written = False
        self._context = contextvars.copy_context()  # ipykernel finds the running cell through it

    def run(self) -> None:
        started = time.monotonic()
        self._done.wait(QUIET_SECONDS)
        while not self._done.is_set():
            self._has_written = True
            self._context.run(self.write, f"{self.label} … {time.monotonic() - started:.0f} s")
            self._done.wait(_EVERY_SECONDS)

    def finish(self) -> None:
        self._done.set()
        self.join()
        if self._has_written:
            self._has_written = False
            self.write("")


_current: contextvars.ContextVar[_Watch | None] = contextvars.ContextVar("progress", default=None)


def is_run_by_a_program(shell: Any) -> bool:
    """nbconvert, Quarto and Voilà tell the kernel that nobody is there to type an answer."""
    request = getattr(shell, "parent_header", {}).get("content", {})
    return not request.get("allow_stdin", True)


def _usual_line() -> Write | None:
    """Give the line to write on. Nobody watches a script, or a notebook that a program runs, so those get None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    if shell is None:
        return None
    if not hasattr(shell, "kernel"):
        return TerminalLine()
    return None if is_run_by_a_program(shell) else _CellLine()


@contextmanager
def working(label: str, write: Write | None = None) -> Iterator[None]:
    """Show the label once the outermost piece of work has run for a second."""
    watch = _current.get()
    if watch:
        outer = watch.label
        watch.label = label
        try:
            yield
        finally:
            watch.label = outer
        return
    write = write or _usual_line()
    if write is None:
        yield
        return
    watch = _Watch(label, write)
    _current.set(watch)
    try:
        watch.start()
        yield
    except KeyboardInterrupt as interrupt:
        # IPython shows this line in place of pages of our own frames.
        cast(Any, interrupt)._render_traceback_ = lambda: ["KeyboardInterrupt: corrmagic was stopped."]
        raise
    finally:
        _current.set(None)
        watch.finish()


def end_progress() -> Any:
    """Make way for the answer. Give the display handle of the progress's output, if a notebook holds one.

    An output cannot be removed, only replaced. So the picture takes its place, or it would stay behind empty.
    """
    watch = _current.get()
    if watch is None:
        return None
    watch.finish()
    if not isinstance(watch.write, _CellLine):
        return None
    handle, watch.write.handle = watch.write.handle, None
    return handle


def tracked(items: Collection[Item], label: str) -> Iterator[Item]:
    """Yield the items, and show the share done under whatever work is being watched."""
    watch = _current.get()
    outer = watch.label if watch else ""
    for done, item in enumerate(items):
        if watch:
            watch.label = f"{label}: {100 * done // len(items)}%"
        yield item
    if watch:
        watch.label = outer
