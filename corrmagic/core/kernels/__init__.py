"""The three operations that every rank statistic rests on, in numpy or, where that repays, compiled."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from types import ModuleType

from corrmagic.core.arrays import Array, Ints
from corrmagic.core.kernels import counting, ordering
from corrmagic.core.kernels import inversions as _inversions
from corrmagic.core.kernels.ordering import Ordering

__all__ = ["Ordering", "count_inversions", "order", "pair_counts"]

_LOADING_PAYS_FROM = 4_000_000  # rows: numba takes most of a second to load, even from its cache
_CALLING_PAYS_FROM = 30_000


@cache
def load_compiled() -> ModuleType | None:
    pool = ThreadPoolExecutor(1)  # on the main thread, the compiler's callbacks would swallow an interrupt
    try:
        return pool.submit(import_module, "corrmagic.core.kernels.compiled").result()
    except Exception:  # a missing or broken numba changes only the speed
        return None
    finally:
        pool.shutdown(wait=False)


def _compiled_for(rows: int) -> ModuleType | None:
    already_tried = load_compiled.cache_info().currsize
    return load_compiled() if rows >= (_CALLING_PAYS_FROM if already_tried else _LOADING_PAYS_FROM) else None


def order(values: Array) -> Ordering:
    compiled = _compiled_for(len(values)) if values.dtype.itemsize > 2 else None
    found: Ordering = (compiled or ordering).order(values)
    return found


def count_inversions(permutation: Ints) -> int:
    return int((_compiled_for(len(permutation)) or _inversions).inversions(permutation))


def pair_counts(rows: Ints, codes: Ints, others: Ints, work: int) -> Ints:
    """Kendall's counts for one column against `others`. `work` is the rows in all calls that belong together."""
    counts: Ints = (_compiled_for(work) or counting).pair_counts(rows, codes, others)
    return counts
