"""Weighted counts of inversions, where a pair weighs the product of its two weights."""

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints, blocks
from corrmagic.core.kernels.threads import in_parallel

_DIGIT_BITS = 4
_RADIX = 1 << _DIGIT_BITS
_CACHED_ITEMS = 1 << 16


def weighted_inversions(permutation: Ints, weights: Floats) -> float:
    """The total weight of the inversions. As in `inversions`, they are counted digit by digit, from the leading one."""
    n = len(permutation)
    shift = max((n - 1).bit_length() - 1, 0) // _DIGIT_BITS * _DIGIT_BITS
    unit = max(1 << shift, _RADIX)
    values = np.arange(-(-n // unit) * unit, dtype=np.int32)
    values[:n] = permutation
    padded_weights = np.append(weights, np.zeros(len(values) - n))
    return _within_groups(values[None, :], padded_weights[None, :], shift)


def _within_groups(groups: Array, weights: Array, shift: int) -> float:
    """The weight of the inversions in all rows of `groups`, each of which is a permutation."""
    digits = (groups >> shift).astype(np.uint8)
    if shift == 0:
        return _inside_chunks(digits, weights)

    def between_digits() -> float:
        return _inside_chunks(digits, weights) + _across_chunks(digits, weights)

    def within_digits() -> float:
        order = np.argsort(digits, kind="stable")
        order += np.arange(0, groups.size, groups.shape[1])[:, None]
        lower_digits = (groups.take(order) & ((1 << shift) - 1)).reshape(-1, 1 << shift)
        regrouped = weights.take(order).reshape(lower_digits.shape)
        batches = blocks(len(lower_digits), max(_CACHED_ITEMS >> shift, 1))
        return sum(_within_groups(lower_digits[batch], regrouped[batch], shift - _DIGIT_BITS) for batch in batches)

    return sum(in_parallel(between_digits, within_digits, groups.size))


def _inside_chunks(digits: Array, weights: Array) -> float:
    """The weight of the inversions inside each run of sixteen, found by comparing every pair."""
    total = 0.0
    for batch in blocks(digits.size // _RADIX, _CACHED_ITEMS // _RADIX):
        indexes = np.ascontiguousarray(digits.reshape(-1, _RADIX)[batch].T)
        masses = np.ascontiguousarray(weights.reshape(-1, _RADIX)[batch].T)
        for index in range(_RADIX - 1):
            smaller_after = np.einsum("ij,ij->j", indexes[index + 1 :] < indexes[index], masses[index + 1 :])
            total += float(np.einsum("j,j", smaller_after, masses[index]))
    return total


def _across_chunks(digits: Array, weights: Array) -> float:
    """The weight of the inversions between runs of sixteen, found from the weight of each digit in each run."""
    chunks = digits.size // _RADIX
    keys = digits.reshape(chunks, _RADIX).astype(np.int64) * chunks + np.arange(chunks)[:, None]
    masses = np.bincount(keys.ravel(), weights.ravel(), digits.size).reshape(_RADIX, len(digits), -1)
    total = 0.0
    larger = np.zeros_like(masses[0])
    for digit in range(_RADIX - 1, 0, -1):
        larger += masses[digit]
        total += float(np.einsum("ij,ij", larger.cumsum(axis=1)[:, :-1], masses[digit - 1][:, 1:]))
    return total


def discordant_weight_per_item(permutation: Ints, weights: Floats) -> Floats:
    """For each position, the weight of the others that it stands in the wrong order with.

    One stable partition per bit, from the top: a 0 moves left past exactly the larger values before it that share its
    higher bits.
    """
    n = len(permutation)
    indexes = np.arange(n)
    values = permutation.astype(np.int64)
    masses = weights.copy()
    larger_before = np.zeros(n)
    for bit in reversed(range(max(n - 1, 0).bit_length())):
        ones = (values >> bit) & 1
        start = indexes >> (bit + 1) << (bit + 1)
        mass_of_ones = np.cumsum(ones * masses) - ones * masses
        larger_before += (mass_of_ones - mass_of_ones[start]) * (1 - ones)
        order = np.argsort(values >> bit, kind="stable")
        values, masses, larger_before = values[order], masses[order], larger_before[order]
    all_smaller = (np.cumsum(masses) - masses)[permutation]
    all_before = np.cumsum(weights) - weights
    both_ways: Floats = 2 * larger_before[permutation] + all_smaller - all_before
    return both_ways
