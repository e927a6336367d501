"""Array types, and the block size that keeps a pass over long columns in the cache."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
OneOrMany = Any  # a float for one pair, or an array with one for each of many


_ONE_BLAS_THREAD = 10_000  # past so many products it wakes more, which costs more than a block's worth of them


def blocks(n: int, size: int = 1 << 15) -> Iterator[slice]:
    for start in range(0, n, size):
        yield slice(start, min(start + size, n))


def dot(a: Array, b: Array) -> float:
    return float(a.dot(b) if len(a) <= _ONE_BLAS_THREAD else np.einsum("i,i", a, b))


def quantile(values: Floats, share: float) -> float:
    """The quantile that np.quantile gives, which itself takes ten times as long on a short column."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def seeded_rows(n: int, most: int) -> Ints:
    """A sample of up to `most` of the positions 0..n-1. It ascends, and is the same on every call."""
    return np.arange(n) if n <= most else _drawn_rows(n, most)


@lru_cache(16)
def _drawn_rows(n: int, count: int) -> Ints:
    rows = np.sort(np.random.default_rng(0).choice(n, count, replace=False))
    rows.flags.writeable = False
    return rows


def locate(sorted_rows: Ints, wanted: Ints) -> Ints:
    """The positions in `sorted_rows` of those wanted rows that it holds."""
    indexes = np.searchsorted(sorted_rows, wanted)
    inside = indexes < len(sorted_rows)
    found: Ints = indexes[inside][sorted_rows[indexes[inside]] == wanted[inside]]
    return found
