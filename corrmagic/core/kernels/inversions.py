"""The counts of inversions: pairs that stand in the wrong order."""

import math

import numpy as np

from corrmagic.core.arrays import Array, Ints, blocks

_DIRECT_UP_TO = 256  # runs this short fit in bytes, where comparing every pair is fastest
_SQUARE_UP_TO = 1200  # for a single run this short, one table of all comparisons is fastest
_DIGIT_BITS = 7  # at most
_ITEM_DIGIT_BITS = 5
_CACHED_ITEMS = 1 << 17


def inversions(permutation: Ints) -> int:
    """The number of pairs i < j with permutation[i] > permutation[j], in O(n log n).

    Take the values' leading digit first: count the inversions between different digits, group the
    values by that digit, and go on within each group.
    """
    n = len(permutation)
    if n <= _SQUARE_UP_TO:
        values, indexes = permutation.astype(np.int16), np.arange(n, dtype=np.int16)
        return int(np.count_nonzero((values[:, None] > values) & (indexes[:, None] < indexes)))
    all_bits = (n - 1).bit_length()
    digits = math.ceil(all_bits / _DIGIT_BITS)
    bits = math.ceil(all_bits / digits)  # the shorter a digit, the fewer pairs are compared directly
    shift = (digits - 1) * bits
    padded = np.arange(-(-n >> shift) << shift, dtype=np.int32)  # an ascending tail adds no inversion
    padded[:n] = permutation
    return _within_groups(padded[None, :], shift, bits)


def _within_groups(groups: Array, shift: int, bits: int) -> int:
    """The inversions in all rows, each of which is a permutation whose length is a multiple of 2**shift."""
    if shift == 0:
        return int(_direct(groups.astype(np.uint8)).sum())
    total = 0
    for batch in blocks(len(groups), max(_CACHED_ITEMS // groups.shape[1], 1)):
        digits = (groups[batch] >> shift).astype(np.uint8)
        total += _between_digits(digits, groups.shape[1] >> shift, 1 << bits)
        regrouped = np.take_along_axis(groups[batch], np.argsort(digits, kind="stable"), axis=1)
        regrouped &= (1 << shift) - 1
        total += _within_groups(regrouped.reshape(-1, 1 << shift), shift - bits, bits)
    return total


def _between_digits(digits: Array, radix: int, width: int) -> int:
    """The inversions in all rows of digits, counted directly inside chunks and by a table of counts across them."""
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
        for index in range(len(columns) - 1):
            larger_before[index + 1 :] += (columns[index] > columns[index + 1 :]).view(np.uint8)
        totals[batch] = larger_before.sum(axis=0, dtype=np.uint16)
    return totals


def inversions_involving(permutation: Ints, indexes: Ints) -> int:
    """The number of inversions in which any of a few ascending indexes takes part."""
    total = -inversions(permutation[indexes].argsort().argsort())  # which two places would each count
    for index in indexes.tolist():
        value = permutation[index]
        total += int(np.count_nonzero(permutation[:index] > value) + np.count_nonzero(permutation[index:] < value))
    return total


def inversions_per_segment(values: Ints, lengths: Ints) -> Ints:
    """Strict inversions within consecutive segments, each of which holds values below its own length."""
    starts = np.cumsum(lengths) - lengths
    is_short = lengths <= _DIRECT_UP_TO
    indexes = np.arange(min(int(lengths.max()), _DIRECT_UP_TO))
    padded = np.full((len(lengths), len(indexes)), 255, np.uint8)
    padded[indexes < (lengths * is_short)[:, None]] = values[is_short.repeat(lengths)]
    totals: Ints = _larger_before_directly(padded).sum(axis=1)
    for long in np.flatnonzero(~is_short):
        totals[long] = inversions(np.argsort(values[starts[long] :][: lengths[long]], kind="stable"))
    return totals


def inversions_per_item(permutations: Ints) -> Ints:
    """For each position, the number of inversions it takes part in. The last axis runs along one permutation."""
    n = permutations.shape[-1]
    shift = 0 if n <= _DIRECT_UP_TO else ((n - 1).bit_length() - 1) // _ITEM_DIGIT_BITS * _ITEM_DIGIT_BITS
    padded = np.empty((math.prod(permutations.shape[:-1]), -(-n >> shift) << shift), np.int32)
    padded[:, :n] = permutations
    padded[:, n:] = np.arange(n, padded.shape[1])
    larger_before = _larger_before(padded, shift)[:, :n].reshape(permutations.shape)
    both_ways: Ints = 2 * larger_before + permutations - np.arange(n)
    return both_ways


def _larger_before(groups: Array, shift: int) -> Ints:
    """The number of larger values before each item, found as in `_within_groups`."""
    if shift == 0:
        return _larger_before_directly(groups.astype(np.uint8))
    digits = (groups >> shift).astype(np.uint8)
    chunks = digits.reshape(-1, 1 << _ITEM_DIGIT_BITS)
    radix = groups.shape[1] >> shift
    keys = chunks + np.arange(0, len(chunks) * radix, radix)[:, None]
    counts = np.bincount(keys.ravel(), minlength=len(chunks) * radix).reshape(len(groups), -1, radix)
    earlier = (counts.cumsum(axis=1) - counts).cumsum(axis=2)
    found: Ints = ((earlier[..., -1:] - earlier).take(keys) + _larger_before_directly(chunks)).ravel()
    by_digit = (digits.argsort(kind="stable") + np.arange(0, groups.size, groups.shape[1])[:, None]).ravel()
    regrouped = groups.take(by_digit) & ((1 << shift) - 1)
    found[by_digit] += _larger_before(regrouped.reshape(-1, 1 << shift), shift - _ITEM_DIGIT_BITS).ravel()
    return found.reshape(groups.shape)


def _larger_before_directly(runs: Array) -> Ints:
    found = np.empty(runs.shape, np.int32)
    width = runs.shape[1]
    is_before = ~np.tri(width, dtype=bool)[:, :, None]
    for batch in blocks(len(runs), _CACHED_ITEMS * 8 // max(width * width, 1)):
        columns = np.ascontiguousarray(runs[batch].T)
        is_larger = columns[:, None] > columns
        is_larger &= is_before
        found[batch] = is_larger.view(np.uint8).sum(axis=0, dtype=np.uint8).T
    return found
