"""Where each item stands in two lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints
from corrmagic.inputs.rankings.run import Run


@dataclass(frozen=True, eq=False)
class Standing:
    """For each item, the first and the last place of its tie in one list, from 1. NaN where the list lacks it."""

    first: Floats
    last: Floats

    @classmethod
    def of(cls, items: Sequence[Any], ranking: Run) -> Self:
        return cls.at(np.fromiter(map(ranking.places().get, items, repeat(-1)), int, len(items)), ranking)

    @classmethod
    def at(cls, places: Ints, ranking: Run) -> Self:
        """Return the standing of the items at these places, where −1 is none."""
        lists = ranking.lists
        return cls(np.append(lists.top + 1.0, np.nan)[places], np.append(lists.bottom, np.nan)[places])

    @property
    def ranks(self) -> Floats:
        return (self.first + self.last) / 2


@dataclass(frozen=True, eq=False)
class Moves:
    items: list[Any]
    a: Standing
    b: Standing

    @classmethod
    def of(cls, items: list[Any], a: Run, b: Run) -> Self:
        return cls(items, Standing.of(items, a), Standing.of(items, b))

    @cached_property
    def outcomes(self) -> Array:
        """This says of each item "entered", "left", "up", "down" or "same". Within its tie, an item has not moved."""
        cases: Mapping[str, Array] = {
            "entered": np.isnan(self.a.first),
            "left": np.isnan(self.b.first),
            "up": self.b.last < self.a.first,
            "down": self.b.first > self.a.last,
        }
        return np.select(list(cases.values()), list(cases), "same")

    def that(self, outcome: str) -> Ints:
        return np.flatnonzero(self.outcomes == outcome)

    def largest_first(self, persistence: float) -> Ints:
        """Return the places of the items that moved, entered or left, by the change in the weight of their rank."""
        changed = np.flatnonzero(self.outcomes != "same")
        before, after = (np.nan_to_num(persistence ** side.ranks[changed]) for side in (self.a, self.b))
        return changed[np.argsort(-np.abs(after - before), kind="stable")]
