"""Timing, memory and tables for the benchmarks."""

import os
import platform
import re
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest import mock

from corrmagic.core import kernels

Work = Callable[[], Any]


def machine() -> str:
    info = Path("/proc/cpuinfo")
    found = (
        dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", info.read_text(), re.M)) if info.exists() else {}
    )
    cpu = (
        "{model name} (family {cpu family}, model {model})".format_map(found)
        if len(found) == 3
        else platform.processor()
    )
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "polars", "numba", "duckdb")
    )
    return f"{cpu}, {os.cpu_count()} cores; Python {platform.python_version()}, {libraries}"


def race(*works: Work, seconds: float = 3) -> tuple[list[float], list[Any]]:
    """Each one's best time and its answer. After a warm-up they run in turn, so drift affects all alike."""
    answers, best = [work() for work in works], [float("inf")] * len(works)
    rounds, deadline = 0, time.perf_counter() + seconds
    while rounds < 2 or (rounds < 100 and time.perf_counter() < deadline):
        for place, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[place] = min(best[place], time.perf_counter() - start)
        rounds += 1
    return best, answers


def peak_bytes(work: Work) -> int:
    """Allocated by Python and numpy during the call."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextmanager
def numpy_only() -> Iterator[None]:
    with mock.patch.object(kernels, "_compiled_for", lambda rows: None):  # noqa: PT008 (a Mock would be timed too)
        yield


def without_numba(work: Work) -> Work:
    return numpy_only()(work)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def against(ours: float, theirs: float) -> str:
    ratio = theirs / ours
    return f"{duration(ours)} ({ratio:.{2 if ratio < 2 else 1}f}×)"  # so that 0.96 does not pass for 1


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
