"""The one set of rows that serves every statistic, the plot and the checks."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Bools, Ints
from corrmagic.inputs.column import Column
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.steps import STEPS
from corrmagic.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class Sample:
    given: Observations
    spec: Spec = field(default_factory=lambda: Spec("corr"))
    group: int | None = None  # only the rows with this code in given.by

    @property
    def log(self) -> str:
        return "".join(sorted(self.spec["log"] or ""))

    @property
    def excluded(self) -> tuple[int, ...]:
        return tuple(self.spec["exclude"])

    @cached_property
    def transformed(self) -> tuple[Column, ...]:
        """All rows, each still in its place, after the steps."""
        columns = self.given.columns
        for step in STEPS:
            columns = step(columns, self.given, self.spec)
        return columns

    @cached_property
    def _in_scope(self) -> Bools:
        if self.group is None or self.given.by is None:
            return np.ones(len(self.given), bool)
        in_group: Bools = self.given.by.codes == self.group
        return in_group

    @cached_property
    def usable(self) -> Bools:
        """Rows that can be drawn, excluded or not."""
        usable = self._in_scope.copy() if self.given.unusable is None else self._in_scope & ~self.given.unusable
        for column in self.transformed:
            usable &= np.isfinite(column.values)
        return usable

    @cached_property
    def _used(self) -> Bools:
        used = self.usable.copy()
        used[list(self.excluded)] = False
        return used

    @cached_property
    def dropped_rows(self) -> Ints:
        return np.flatnonzero(self._in_scope & ~self.usable)

    @property
    def left_behind(self) -> int:
        counts, by = self.given.left_behind, self.given.by
        return sum(counts.values()) if by is None or self.group is None else counts.get(by.levels[self.group], 0)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self._used)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.transformed if self._used.all() else tuple(column.take(self._used) for column in self.transformed)

    @property
    def x(self) -> Column:
        return self.columns[0]

    @property
    def y(self) -> Column:
        return self.columns[1]

    def __len__(self) -> int:
        return len(self.x)
