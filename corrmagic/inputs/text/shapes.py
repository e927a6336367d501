"""A long column of formatted cells, read through a few examples.

Cells that differ only in their digits have one shape, such as $1,111.11. The careful reader sees an example of each
shape, and numpy does the same to all the others.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints

_FEWEST_CELLS = 500
_WIDEST = 40
_EXACT_DIGITS = 15  # up to here, whole digits over a power of ten round as the written number does
_ZERO, _NINE = ord("0"), ord("9")


def characters_of(cells: Sequence[str]) -> Array | None:
    """The character codes, with a row for each position and a column for each cell. None if this way would not pay."""
    if len(cells) < _FEWEST_CELLS:
        return None
    listed = cells[:]
    if set(map(type, listed)) != {str}:
        return None
    joined = np.frombuffer("\0".join([*listed, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    joined = joined.astype(np.min_scalar_type(joined.max()))
    ends = np.flatnonzero(joined == 0)
    starts = np.append(0, ends[:-1] + 1)
    if len(ends) != len(listed) or not 0 < (width := int((ends - starts).max())) <= _WIDEST:
        return None
    return np.array([joined.take(np.minimum(starts + index, ends)) for index in range(width)])


def examples_of(characters: Array) -> tuple[Ints, Ints]:
    """The first cell of each distinct text, and for every cell the number of its example."""
    import pandas as pd

    codes = np.zeros(characters.shape[1], np.int64)
    room = 1
    for row in characters:
        lowest = int(row.min())
        size = int(row.max()) - lowest + 1
        if room * size >= 2**62:
            codes, distinct = pd.factorize(codes)
            room = len(distinct)
        codes = codes * size + (row - lowest)
        room *= size
    codes = pd.factorize(codes)[0]
    is_new = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
    return np.flatnonzero(is_new), codes


@dataclass(frozen=True, eq=False)
class Shapes:
    """The shapes of the cells in a column of numbers."""

    examples: Ints  # the first cell of each shape
    codes: Ints  # each cell's shape
    digits: Ints  # how many each shape has
    whole: Floats  # each cell's digits, as one whole number

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self | None:
        characters = characters_of(cells)
        if characters is None:
            return None
        is_digit = (characters >= _ZERO) & (characters <= _NINE)
        whole = np.zeros(len(cells))
        for row, is_one in zip(characters, is_digit):
            whole *= is_one * np.uint8(9) + np.uint8(1)
            whole += (row - _ZERO) * is_one
        digits = is_digit.sum(axis=0, dtype=np.uint8)
        # Zeros count: 0,123 and 1.200 say more of the decimal mark than 1,123 and 1.234, and 0 needs no unit.
        zeros = whole < (10.0 ** np.arange(-1, _WIDEST))[digits], np.rint(whole / 10) * 10 == whole, whole == 0
        examples, codes = examples_of(np.vstack([characters - (characters - _ZERO) * is_digit, *zeros]))
        return cls(examples, codes, digits[examples], whole)

    def numbers(self, spelled: Sequence[str]) -> Floats | None:
        """All the numbers, from the examples as Python spells them. None if any has other digits than its number."""
        divisors = []
        for text, digits in zip(spelled, self.digits.tolist()):
            parts = re.fullmatch(r"(-?)([0-9]*)\.?([0-9]*)", text)
            if text != "nan" and not (parts and len(parts[2] + parts[3]) == digits <= _EXACT_DIGITS):
                return None
            divisors.append(float(f"{parts[1]}1e{len(parts[3])}") if parts else math.nan)
        values: Floats = self.whole / np.array(divisors)[self.codes]
        return values


def day_and_clock(characters: Array) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints], Ints]:
    """The examples of each cell's two parts, of which far fewer are distinct, and where each clock starts."""
    is_colon = characters == ord(":")
    starts = np.where(is_colon.any(axis=0), is_colon.argmax(axis=0) - len("00"), len(characters))
    is_in_clock = np.arange(len(characters))[:, None] >= starts
    return examples_of(characters * ~is_in_clock), examples_of(characters * is_in_clock), starts
