"""The one set of rows that serves every statistic, the plot and the checks."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.core.adjusted import kish_weights
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.partial import Controls
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.column import Column, Kind
from corrmagic.inputs.grouping import Grouping
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.steps import STEPS
from corrmagic.inputs.timeline import Timeline
from corrmagic.spec.spec import Spec

FEWEST_GROUPS = 10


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

    @property
    def is_series(self) -> bool:
        """Whether the request, or an index of dates, says that the rows follow each other in time."""
        return bool(self.spec["changes"] or self.spec["lag"] or self.given.is_dated)

    @property
    def timeline(self) -> Timeline:
        return self.given.timeline

    @property
    def is_adjusted(self) -> bool:
        return bool(self.given.weights or self.given.controls)

    @cached_property
    def further_columns(self) -> list[tuple[str, Bools]]:
        """The other columns in which a row needs a value, each with the rows that have one."""
        needed = filter(None, (*self.given.controls, self.given.weights, self.given.extras.get("time")))
        return [(one.name, one.is_known if isinstance(one, Grouping) else np.isfinite(one.values)) for one in needed]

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
        for _, is_present in self.further_columns:
            usable &= is_present
        if self.given.weights:
            usable &= self.given.weights.values > 0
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

    def of_used_rows(self, values: Array) -> Array:
        return values if self._uses_all else values[self._used]

    @cached_property
    def _uses_all(self) -> bool:
        return bool(self._used.all())

    @cached_property
    def weights(self) -> Floats | None:
        return kish_weights(self.of_used_rows(self.given.weights.values)) if self.given.weights else None

    @cached_property
    def independent_groups(self) -> Ints | None:
        """Each used row's group of `within`, from 0, if there are enough groups to take each as one observation."""
        if self.given.within is None:
            return None
        codes = self.of_used_rows(self.given.within.codes)
        is_present = np.bincount(codes) > 1  # a row that is alone in its group says nothing
        if np.count_nonzero(is_present) < FEWEST_GROUPS:
            return None
        renumbered: Ints = np.maximum(np.cumsum(is_present) - 1, 0)[codes]
        return renumbered

    @cached_property
    def uncontrolled(self) -> tuple[Column, ...]:
        """The used rows, before the controls are taken out."""
        return self.transformed if self._uses_all else tuple(column.take(self._used) for column in self.transformed)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The used rows, as they are drawn and computed with."""
        if not self.given.controls:
            return self.uncontrolled
        return self.drawable if self._uses_all else tuple(column.take(self._used) for column in self.drawable)

    def control_columns(self, rows: Bools) -> tuple[list[Ints], list[Floats]]:
        """The controls that are groups, and those that are numbers."""
        some = slice(None) if rows.all() else rows
        factors = [control.codes[some] for control in self.given.controls if isinstance(control, Grouping)]
        numbers = [control.values[some] for control in self.given.controls if isinstance(control, Column)]
        return factors, numbers

    @property
    def used_control_columns(self) -> tuple[list[Ints], list[Floats]]:
        return self.control_columns(self._used)

    @cached_property
    def controls(self) -> Controls | None:
        """Fitted to the used rows. Excluded ones come along without weight, so that they get a place in the plot."""
        if not self.given.controls or not self._used.any():
            return None
        weights = self.weights
        if self.excluded:
            weights = np.zeros(np.count_nonzero(self.usable))
            weights[self._used[self.usable]] = 1.0 if self.weights is None else self.weights
        factors, numbers = self.control_columns(self.usable)
        n = int(np.count_nonzero(self.usable))
        dummies = sum(sorted(int(codes.max()) for codes in factors)[:-1])
        way_out = "Only one control can have very many groups."
        limits.enforce(dummies, limits.MATRIX_COLUMNS, "Besides the largest, the list of controls", "groups", way_out)
        limits.enforce(dummies * n, limits.CELLS, "The table of the controls' groups", "cells", way_out)
        return Controls(n, factors, numbers, weights)

    @property
    def leverage_of_controls(self) -> Floats | None:
        """Of the used rows."""
        return self.controls.leverage[self._used[self.usable]] if self.controls else None

    @cached_property
    def drawable(self) -> tuple[Column, ...]:
        """All rows, each in its place, less what the controls explain."""
        if not self.given.controls:
            return self.transformed
        self.refuse_controlled_categories()
        return tuple(map(self._less_the_controls, self.transformed))

    def refuse_controlled_categories(self) -> None:
        for column in self.given.columns if self.given.controls else ():
            if column.kind == "ordinal":
                raise CorrmagicError(
                    f"{column.name} holds ordered categories, from which nothing can be subtracted. "
                    "To hold other columns fixed, give it numbers."
                )

    def _less_the_controls(self, column: Column) -> Column:
        residuals = np.full(len(column), np.nan)
        if self.controls:
            some = slice(None) if self.usable.all() else self.usable
            residuals[some] = self.controls.residuals(column.values[some])
        kind: Kind = "number" if column.kind == "number" else "duration"
        return Column(f"{column.title} {self.held_fixed}", residuals, kind)

    @property
    def held_fixed(self) -> str:
        """In words: "given age, within subject"."""
        named_controls = [control.name for control in self.given.extras.get("control", ())]
        phrases = [f"given {wording.listing(named_controls, 4)}"] if named_controls else []
        if self.given.within:
            phrases.append(f"within {self.given.within.name}")
        return ", ".join(phrases)

    @property
    def x(self) -> Column:
        return self.columns[0]

    @property
    def y(self) -> Column:
        return self.columns[1]

    def __len__(self) -> int:
        return len(self.x)
