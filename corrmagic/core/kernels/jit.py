"""The loops that numba compiles. Fixed signatures compile them on import, once, and keep them in its cache."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from corrmagic.core.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])
TOP_BITS = 16
_SMALL = 24
u64 = np.uint64


def _compiled(signature: str) -> Callable[[Function], Function]:
    return cast(Callable[[Function], Function], numba.njit(signature, cache=True, nogil=True))


@_compiled("u8(u8, b1)")
def _key(bits: Any, is_float: bool) -> Any:
    """An unsigned integer in the order of the float or signed integer with these bits."""
    sign = u64(1) << u64(63)
    if is_float and bits >= sign:
        return u64(0) - bits  # which also folds −0.0 into 0.0
    return bits ^ sign


@_compiled("i8(u8)")
def _bit_length(value: Any) -> int:
    length = 0
    while value:
        value >>= u64(1)
        length += 1
    return length


_BITS = "Array(u8, 1, 'C', readonly=True)"


@_compiled(f"UniTuple(u8, 2)({_BITS}, b1)")
def key_range(bits: Array, is_float: bool) -> tuple[Any, Any]:
    low, high = ~u64(0), u64(0)
    for i in range(len(bits)):
        key = _key(bits[i], is_float)
        low, high = min(low, key), max(high, key)
    return low, high


@_compiled(f"i8[::1]({_BITS}, b1, u8, u8)")
def histogram(bits: Array, is_float: bool, low: Any, shift: Any) -> Array:
    counts = np.zeros(1 << TOP_BITS, np.int64)
    for i in range(len(bits)):
        counts[(_key(bits[i], is_float) - low) >> shift] += 1
    return counts


@_compiled(f"void({_BITS}, b1, u8, u8, i8, u2[::1], u8[::1], u8[::1], i4[::1])")
def distribute(
    bits: Array, is_float: bool, low: Any, shift: Any, first: int, bucket: Array, free: Array, keys: Array, rows: Array
) -> None:
    for i in range(len(bits)):
        key = _key(bits[i], is_float)
        target = bucket[(key - low) >> shift]
        index = free[target]
        free[target] = index + u64(1)
        keys[index], rows[index] = key, first + i


@_compiled("void(u8[::1], i4[::1], u8[::1], i4[::1], u4[::1])")
def _sort_bucket(keys: Array, rows: Array, spare_keys: Array, spare_rows: Array, counts: Array) -> None:
    """Sorts a bucket in place, by stable radix passes on the leading bits that differ, until insertion can finish."""
    waiting = [(0, len(keys))]
    while waiting:
        start, end = waiting.pop()
        part, part_rows, n = keys[start:end], rows[start:end], end - start
        low, high = ~u64(0), u64(0)
        for i in range(n):
            low, high = min(low, part[i]), max(high, part[i])
        if n <= _SMALL or low == high:
            continue
        shift = u64(max(_bit_length(high - low) - min(_bit_length(u64(n)) + 1, TOP_BITS), 0))
        digits = np.int64((high - low) >> shift) + 1
        counts[:digits] = 0
        for i in range(n):
            counts[(part[i] - low) >> shift] += 1
        filled = 0
        for digit in range(digits):
            size = counts[digit]
            if size > _SMALL:
                waiting.append((start + filled, start + filled + size))
            counts[digit] = filled
            filled += size
        for i in range(n):
            digit = (part[i] - low) >> shift
            spare_keys[counts[digit]], spare_rows[counts[digit]] = part[i], part_rows[i]
            counts[digit] += 1
        for i in range(n):
            part[i], part_rows[i] = spare_keys[i], spare_rows[i]
    for i in range(1, len(keys)):
        key, row, index = keys[i], rows[i], i
        while index and keys[index - 1] > key:
            keys[index], rows[index] = keys[index - 1], rows[index - 1]
            index -= 1
        keys[index], rows[index] = key, row


@_compiled("void(i8[::1], u8[::1], i4[::1], b1[::1])")
def sort_buckets(bounds: Array, keys: Array, rows: Array, tied: Array) -> None:
    longest = 0
    for bucket in range(len(bounds) - 1):
        longest = max(longest, bounds[bucket + 1] - bounds[bucket])
    spare_keys, spare_rows = np.empty(longest, np.uint64), np.empty(longest, np.int32)
    counts = np.empty(1 << TOP_BITS, np.uint32)
    for bucket in range(len(bounds) - 1):
        start, end = bounds[bucket], bounds[bucket + 1]
        _sort_bucket(keys[start:end], rows[start:end], spare_keys, spare_rows, counts)
        for index in range(start + 1, end):
            tied[index] = keys[index] == keys[index - 1]


@_compiled("i8(u8)")
def _ones(word: Any) -> Any:
    """The number of set bits. The compiler turns this into one instruction."""
    word -= (word >> u64(1)) & u64(0x5555555555555555)
    word = (word & u64(0x3333333333333333)) + ((word >> u64(2)) & u64(0x3333333333333333))
    word = (word + (word >> u64(4))) & u64(0x0F0F0F0F0F0F0F0F)
    return (word * u64(0x0101010101010101)) >> u64(56)


_BELOW = (np.arange(16) < np.arange(16)[:, None]).astype(np.uint32).ravel()


@_compiled("i8(i4[:], i8, b1)")
def larger_before(values: Array, n: int, flipped: bool) -> int:
    """The number of inversions. Bitsets hold the values seen, and a 16-way tree counts those above each branch."""
    words = np.zeros((n >> 6) + 1, np.uint64)
    levels = (_bit_length(u64(n >> 6)) + 3) // 4
    starts = np.zeros(levels + 1, np.uint64)
    for level in range(levels):
        starts[level + 1] = starts[level] + u64((n >> (10 + 4 * level)) * 16 + 16)
    tree = np.zeros(np.int64(starts[levels]), np.uint32)
    total = 0
    for i in range(len(values)):
        value = u64(n - 1 - values[i] if flipped else values[i])
        branch, bit = value >> u64(6), value & u64(63)
        total += _ones(words[branch] >> bit)
        words[branch] |= u64(1) << bit
        for level in range(levels):
            digit = branch & u64(15)
            node = starts[level] + branch - digit
            total += tree[node + digit]
            for lane in range(16):
                tree[node + u64(lane)] += _BELOW[digit * u64(16) + u64(lane)]
            branch >>= u64(4)
    return total


@_compiled("i8(i4[::1])")
def _to_offsets(sizes: Array) -> int:
    """Turns group sizes into start offsets, and returns the pairs within groups."""
    filled = pairs = 0
    for group in range(len(sizes)):
        size: Any = np.int64(sizes[group])
        sizes[group] = filled
        filled += size
        pairs += size * (size - 1) // 2
    return pairs


@_compiled("void(i4[::1], i4[::1], i4[:, :], i8[:, :])")
def pair_counts(rows: Array, codes: Array, others: Array, counts: Array) -> None:
    """Fills `counts` as `counting.pair_counts` would. Counting sorts put each pair in order by x, then y."""
    x, y, by_y, sequence = np.empty((4, len(rows) + 1), np.int32)
    for j in range(len(others)):
        x_free, y_free, n = np.zeros(len(codes), np.int32), np.zeros(len(codes), np.int32), 0
        for row in rows:
            x[n], y[n] = codes[row], others[j, row]
            n += y[n] >= 0
        for i in range(n):
            x_free[x[i]] += 1
            y_free[y[i]] += 1
        tied_x, tied_y, tied_both = _to_offsets(x_free), _to_offsets(y_free), 0
        if tied_x:
            free = y_free.copy()
            for i in range(n):
                by_y[free[y[i]]] = i
                free[y[i]] += 1
            for i in by_y[:n]:
                sequence[x_free[x[i]]] = y[i]
                x_free[x[i]] += 1
            y[:n], run = sequence[:n], 0
            for i in range(1, n):
                run = run + 1 if x[i] == x[i - 1] and y[i] == y[i - 1] else 0
                tied_both += run
        for i in range(n):
            sequence[i] = y_free[y[i]]
            y_free[y[i]] += 1
        counts[j, 0], counts[j, 1] = larger_before(sequence[:n], n, False), tied_x
        counts[j, 2], counts[j, 3] = tied_y, tied_both
