"""Two threads, for calls that release the interpreter lock. More gain little: the work is bound by memory."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Answer = TypeVar("Answer")
PAYS_FROM_ITEMS = 200_000


def in_parallel(first: Callable[[], Answer], second: Callable[[], Answer], items: int) -> tuple[Answer, Answer]:
    if items < PAYS_FROM_ITEMS:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def mapped_in_parallel(work: Callable[[Any], Answer], parts: Iterable[Any]) -> Iterator[Answer]:
    """The results of `work` on the parts, in order. An interrupt drops the parts that have not begun."""
    pool = ThreadPoolExecutor(2)
    try:
        yield from pool.map(work, parts)
    finally:
        pool.shutdown(cancel_futures=True)
