"""The kernel interface on the compiled loops, each half of the work on its own thread."""

from functools import partial

import numpy as np

from corrmagic.core.arrays import Array, Ints
from corrmagic.core.kernels import jit
from corrmagic.core.kernels.ordering import Ordering
from corrmagic.core.kernels.threads import in_parallel

_BUCKETS = 512


def order(values: Array) -> Ordering:
    """The stable order of the values. One pass deals them into even buckets, which are then sorted inside the cache."""
    n, is_float = len(values), values.dtype.kind == "f"
    bits = np.ascontiguousarray(values, float if is_float else np.int64).view(np.uint64)
    halves = bits[: n // 2], bits[n // 2 :]
    lows, highs = zip(*(jit.key_range(half, is_float) for half in halves))
    low, shift = np.uint64(min(lows)), max((max(highs) - min(lows)).bit_length() - jit.TOP_BITS, 0)
    first, second = (partial(jit.histogram, half, is_float, low, shift) for half in halves)
    counts = in_parallel(first, second, n)
    bucket = (np.cumsum(counts[0] + counts[1]) * _BUCKETS // n).astype(np.uint16)
    sizes = [np.bincount(bucket, half).astype(np.int64) for half in counts]
    bounds = np.append(0, np.cumsum(sizes[0] + sizes[1]))
    keys, rows, tied = np.empty(n, np.uint64), np.empty(n, np.int32), np.zeros(n, bool)
    deal_first, deal_second = (
        partial(jit.distribute, half, is_float, low, shift, start, bucket, free.astype(np.uint64), keys, rows)
        for half, start, free in zip(halves, (0, n // 2), (bounds[:-1], bounds[:-1] + sizes[0]))
    )
    in_parallel(deal_first, deal_second, n)
    middle = len(bounds) // 2
    in_parallel(
        lambda: jit.sort_buckets(bounds[: middle + 1], keys, rows, tied),
        lambda: jit.sort_buckets(bounds[middle:], keys, rows, tied),
        n,
    )
    return Ordering(rows, tied)


def inversions(permutation: Ints) -> int:
    """The number of inversions. The second half counts smaller values after each, which differs by value − index."""
    values, n = permutation.astype(np.int32, copy=False), len(permutation)
    half = n // 2
    counts = in_parallel(
        lambda: jit.larger_before(values[:half], n, False), lambda: jit.larger_before(values[half:][::-1], n, True), n
    )
    return sum(counts) - int(values[half:].sum(dtype=np.int64)) + (n - half) * (half + n - 1) // 2


def pair_counts(rows: Ints, codes: Ints, others: Ints) -> Ints:
    counts = np.zeros((len(others), 4), np.int64)
    in_parallel(
        lambda: jit.pair_counts(rows, codes, others[::2], counts[::2]),
        lambda: jit.pair_counts(rows, codes, others[1::2], counts[1::2]),
        others.size * 4,
    )
    return counts
