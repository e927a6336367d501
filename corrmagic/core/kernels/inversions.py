"""Counting the pairs that stand in the wrong order."""

import numpy as np

from corrmagic.core.arrays import Array, Ints, blocks

_DIRECT_UP_TO = 256  # runs this short fit in bytes, where comparing every pair is fastest
_SQUARE_UP_TO = 1200  # for a single run this short, one table of all comparisons is fastest
_DIGIT_BITS = 7
_CACHED_ITEMS = 1 << 17


def inversions(permutation: Ints) -> int:
    """The number of pairs i < j with permutation[i] > permutation[j], in O(n log n).

    Take the values' leading digit first: count the inversions between different digits, group the
    values by that digit, and go on within each group.
    """
    n = len(permutation)
    if n <= _SQUARE_UP_TO:
        values, places = permutation.astype(np.int16), np.arange(n, dtype=np.int16)
        return int(np.count_nonzero((values[:, None] > values) & (places[:, None] < places)))
    shift = ((n - 1).bit_length() - 1) // _DIGIT_BITS * _DIGIT_BITS
    padded = np.arange(-(-n >> shift) << shift, dtype=np.int32)  # an ascending tail adds no inversion
    padded[:n] = permutation
    return _within_groups(padded[None, :], shift)


def _within_groups(groups: Array, shift: int) -> int:
    """Each row is a permutation whose length is a multiple of 2**shift."""
    if shift == 0:
        return int(_direct(groups.astype(np.uint8)).sum())
    total = 0
    for batch in blocks(len(groups), max(_CACHED_ITEMS // groups.shape[1], 1)):
        digits = (groups[batch] >> shift).astype(np.uint8)
        total += _between_digits(digits, groups.shape[1] >> shift)
        regrouped = np.take_along_axis(groups[batch], np.argsort(digits, kind="stable"), axis=1)
        regrouped &= (1 << shift) - 1
        total += _within_groups(regrouped.reshape(-1, 1 << shift), shift - _DIGIT_BITS)
    return total


def _between_digits(digits: Array, radix: int) -> int:
    """Inversions in each row of digits: directly inside chunks, by a table of counts across them."""
    width = 1 << _DIGIT_BITS
    chunks = digits.reshape(len(digits), -1, width)
    total = int(_direct(chunks.reshape(-1, width)).sum())
    seen = np.zeros((len(digits), 1, radix), np.int64)
    for block in blocks(chunks.shape[1], _CACHED_ITEMS // width):
        part = chunks[:, block]
        cells = part.shape[0] * part.shape[1] * radix
        keys = part.reshape(-1, width) + np.arange(0, cells, radix)[:, None]
        counts = np.bincount(keys.ravel(), minlength=cells).reshape(len(digits), -1, radix)
        earlier = counts.cumsum(axis=1)
        earlier += seen
        seen = earlier[:, -1:].copy()
        earlier -= counts
        total += int(np.einsum("ijk,ijk", earlier[..., 1:], counts.cumsum(axis=2)[..., :-1]))
    return total


def _direct(runs: Array) -> Ints:
    """Strict inversions in each row of bytes, by comparing every pair."""
    totals = np.zeros(len(runs), np.int64)
    for batch in blocks(len(runs), _CACHED_ITEMS // max(runs.shape[1], 1)):
        columns = np.ascontiguousarray(runs[batch].T)
        larger_before = np.zeros_like(columns)
        for place in range(len(columns) - 1):
            larger_before[place + 1 :] += (columns[place] > columns[place + 1 :]).view(np.uint8)
        totals[batch] = larger_before.sum(axis=0, dtype=np.uint16)
    return totals


def inversions_per_segment(values: Ints, lengths: Ints) -> Ints:
    """Strict inversions within consecutive segments, each of which holds values below its own length."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    starts = np.cumsum(lengths) - lengths
    short = (lengths <= _DIRECT_UP_TO)[run]
    padded = np.full((len(lengths), min(int(lengths.max()), _DIRECT_UP_TO)), 255, np.uint8)
    padded[run[short], (np.arange(len(values)) - starts[run])[short]] = values[short]
    totals = _direct(padded)
    for long in np.flatnonzero(lengths > _DIRECT_UP_TO):
        totals[long] = inversions(np.argsort(values[starts[long] :][: lengths[long]], kind="stable"))
    return totals


def inversions_per_item(permutation: Ints) -> Ints:
    """For each position, the number of inversions it takes part in.

    One stable partition per bit, from the top: a 0 moves left past exactly the larger values before
    it that share its higher bits.
    """
    n = len(permutation)
    places = np.arange(n, dtype=np.int32)
    values, larger_before = permutation.astype(np.int32), np.zeros(n, np.int32)
    for bit in reversed(range(max(n - 1, 0).bit_length())):
        ones = (values >> bit) & 1
        start = places >> (bit + 1) << (bit + 1)
        # Every earlier group is full, so it holds as many ones as zeros.
        ones_before = np.cumsum(ones, dtype=np.int32) - ones - (start >> 1)
        larger_before += ones_before * (1 - ones)
        target = np.where(ones, start + (1 << bit) + ones_before, places - ones_before)
        values[target], larger_before[target] = values.copy(), larger_before.copy()
    both_ways: Ints = 2 * larger_before[permutation].astype(np.int64) + permutation - places
    return both_ways
