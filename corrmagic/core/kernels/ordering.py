"""A stable sort that also marks ties."""

from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Array, Bools, Ints
from corrmagic.core.kernels.threads import PAYS_FROM_ITEMS, in_parallel

_PACKING_PAYS_FROM = 2048


class Ordering(NamedTuple):
    rows: Ints  # the row at each sorted position; equal values keep their order
    tied: Bools  # whether a position's value equals the one before


def order(values: Array) -> Ordering:
    """The stable order of finite floats or integers."""
    if len(values) < _PACKING_PAYS_FROM or values.dtype.itemsize <= 2:
        rows = values.argsort(kind="stable")
        return Ordering(rows, repeats(values[rows]))
    # Sorting one integer that holds the value above the row number is much faster than argsort.
    row_bits = (len(values) - 1).bit_length()
    keys = _ordered_integers(values)
    keys -= keys.min()
    keys <<= 64 - max(int(keys.max()).bit_length(), 1)
    keys &= ~np.uint64((1 << row_bits) - 1)
    keys |= np.arange(len(values), dtype=np.uint32)
    if len(keys) < PAYS_FROM_ITEMS:
        keys.sort()
    else:
        keys.partition(half := len(keys) // 2)
        in_parallel(keys[:half].sort, keys[half:].sort, len(keys))
    rows = keys.astype(np.uint32).view(np.int32)
    rows &= (1 << row_bits) - 1
    keys >>= row_bits
    return settle_collisions(values, rows, repeats(keys))


def repeats(values: Array) -> Bools:
    same = np.zeros(len(values), bool)
    np.equal(values[1:], values[:-1], out=same[1:])
    return same


def _ordered_integers(values: Array) -> Array:
    if values.dtype.kind == "f":
        bits = (values + 0.0).view(np.int64)  # adding zero folds −0.0 into 0.0
        flips = bits >> 63
        flips |= np.int64(-(1 << 63))
        bits ^= flips
        return bits.view(np.uint64)
    return (values.astype(np.int64) ^ np.int64(-(1 << 63))).view(np.uint64)


def settle_collisions(values: Array, rows: Ints, collides: Bools) -> Ordering:
    """The exact ordering, from one by shortened keys. Where neighbours' keys collide, the values decide."""
    involved = collides.copy()
    involved[:-1] |= collides[1:]
    indexes = np.flatnonzero(involved)
    exact = values[rows[indexes]]
    if (exact[1:] < exact[:-1]).any():
        resorted = np.argsort(exact, kind="stable")
        rows[indexes] = rows[indexes[resorted]]
        exact = exact[resorted]
    collides[indexes] = repeats(exact)
    return Ordering(rows, collides)
