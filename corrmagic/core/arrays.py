"""Array types, and the block size that keeps a pass over long columns in the cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def blocks(n: int, size: int = 1 << 15) -> Iterator[slice]:
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def dot(a: Array, b: Array) -> float:
    # Not BLAS: waking its threads costs more than a block's worth of products.
    return float(np.einsum("i,i", a, b))


def seeded_rows(n: int, most: int) -> Ints:
    """Up to `most` of the positions 0..n-1, ascending, and the same on every call."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def locate(sorted_rows: Ints, wanted: Ints) -> Ints:
    """The positions in `sorted_rows` of those wanted rows that it holds."""
    places = np.searchsorted(sorted_rows, wanted)
    inside = places < len(sorted_rows)
    found: Ints = places[inside][sorted_rows[places[inside]] == wanted[inside]]
    return found
