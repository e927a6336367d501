"""Two threads, for calls that release the interpreter lock. More gain little: the work is bound by memory."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Answer = TypeVar("Answer")
PAYS_FROM_ITEMS = 200_000


def in_parallel(first: Callable[[], Answer], second: Callable[[], Answer], items: int) -> tuple[Answer, Answer]:
    if items < PAYS_FROM_ITEMS:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()
