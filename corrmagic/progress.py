"""Telling the user about work that takes more than a second, and letting them interrupt it."""

import contextvars
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 1.0
_EVERY_SECONDS = 0.5


class _Watch(threading.Thread):
    """Writes from its own thread, so that one long library call shows signs of life too."""

    def __init__(self, shell: Any, label: str) -> None:
        super().__init__(daemon=True)
        self.label, self.done = label, threading.Event()
        self._in_notebook = hasattr(shell, "kernel")
        self._context = contextvars.copy_context()  # ipykernel finds the running cell through it
        self._output: Any = None
        self._width = 0

    def run(self) -> None:
        started = time.monotonic()
        self.done.wait(QUIET_SECONDS)
        while not self.done.is_set():
            self._context.run(self.write, f"{self.label} … {time.monotonic() - started:.0f} s")
            self.done.wait(_EVERY_SECONDS)

    def write(self, text: str) -> None:
        if not (text or self._width):
            return
        if self._in_notebook:
            display = sys.modules["IPython.display"].display
            bundle = {"text/plain": text} if text else {}
            self._output = self._output or display(bundle, raw=True, display_id=True)
            self._output.update(bundle, raw=True)
        else:
            print(f"\r{text:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(text))


_current: contextvars.ContextVar[_Watch | None] = contextvars.ContextVar("progress", default=None)


@contextmanager
def working(label: str) -> Iterator[None]:
    """Shows the label once the outermost piece of work has run for a second. Scripts stay silent."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    if watch := _current.get():
        outer, watch.label = watch.label, label
        try:
            yield
        finally:
            watch.label = outer
    elif shell is None:
        yield
    else:
        watch = _Watch(shell, label)
        _current.set(watch)
        try:
            watch.start()
            yield
        finally:
            _current.set(None)
            watch.done.set()
            watch.join()
            watch.write("")


def tracked(items: Collection[Item], label: str) -> Iterator[Item]:
    """The items, while the share done is shown under whatever work is being watched."""
    watch = _current.get()
    outer = watch.label if watch else ""
    for done, item in enumerate(items):
        if watch:
            watch.label = f"{label}: {100 * done // len(items)}%"
        yield item
    if watch:
        watch.label = outer
