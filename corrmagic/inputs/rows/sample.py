"""The one set of rows that serves every statistic, the plot and the checks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.core.adjusted import kish_weights
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.partial import Controls, LevelEffects, level_effects
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column, Kind
from corrmagic.inputs.columns.grouping import Grouping, level_name
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.other_columns import PROBED_ROWS
from corrmagic.inputs.rows.steps import STEPS, as_axes, changes, logged_columns, reversed_names
from corrmagic.inputs.rows.tally import EVERY_COLUMN
from corrmagic.inputs.rows.timeline import Timeline
from corrmagic.spec.spec import Spec

FEWEST_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Sample:
    observations: Observations
    spec: Spec = field(default_factory=lambda: Spec("corr"))
    group: int | None = None  # only the rows with this code in given.by

    @property
    def logged(self) -> list[int]:
        """The places of the columns that are on a log scale."""
        return logged_columns(self.observations, self.spec)

    @property
    def log(self) -> str:
        """The axes of a pair that are on a log scale."""
        return as_axes(self.logged)

    @property
    def excluded(self) -> tuple[int, ...]:
        return tuple(self.spec["exclude"])

    @cached_property
    def transformed(self) -> tuple[Column, ...]:
        """All rows, each still in its place, after the steps."""
        columns = self.observations.columns
        for step in STEPS:
            columns = step(columns, self.observations, self.spec)
        return columns

    @cached_property
    def held(self) -> tuple[Column | Grouping, ...]:
        """All that is held fixed. Under `changes`, a number among them becomes its changes too."""
        return tuple(
            changes((one,), self.observations, self.spec)[0] if isinstance(one, Column) else one
            for one in self.observations.controls
        )

    @property
    def is_series(self) -> bool:
        """Whether the request, or an index of dates, says that the rows follow each other in time."""
        is_dated = self.observations.is_dated and not self.observations.counts
        return bool(self.spec["changes"] or self.spec["lag"] or is_dated)

    @property
    def timeline(self) -> Timeline:
        return self.observations.timeline

    @property
    def is_adjusted(self) -> bool:
        return bool(self.observations.weights or self.observations.controls)

    @cached_property
    def further_columns(self) -> list[Column | Grouping]:
        """The other columns in which a row needs a value."""
        observations = self.observations
        return list(filter(None, (*observations.controls, observations.weights, observations.extras.get("time"))))

    @cached_property
    def _in_scope(self) -> Bools:
        """A row that counts no case is not there at all."""
        counts, by = self.observations.counts, self.observations.by
        in_scope: Bools = counts.values != 0 if counts else np.ones(len(self.observations), bool)
        return in_scope if self.group is None or by is None else in_scope & (by.codes == self.group)

    @cached_property
    def _eligible(self) -> Bools:
        """Rows that lack nothing, apart from their values in the columns themselves."""
        unusable = self.observations.unusable
        eligible = self._in_scope.copy() if unusable is None else self._in_scope & ~unusable
        for one in (*self.further_columns, *self.held):
            eligible &= one.is_known if isinstance(one, Grouping) else np.isfinite(one.values)
        if self.observations.weights:
            eligible &= self.observations.weights.values > 0
        return eligible

    @cached_property
    def usable(self) -> Bools:
        """Rows that can be drawn, excluded or not."""
        usable = self._eligible.copy()
        for column in self.transformed:
            usable &= np.isfinite(column.values)
        return usable

    @cached_property
    def pairwise_rows(self) -> Ints:
        """Those from which each pair of the columns takes its own complete ones."""
        is_kept = self._eligible.copy()
        is_kept[list(self.excluded)] = False
        return np.flatnonzero(is_kept)

    @cached_property
    def pairwise_columns(self) -> tuple[Column, ...]:
        rows = self.pairwise_rows
        if len(rows) == len(self.observations):
            return self.transformed
        return tuple(column.take(rows) for column in self.transformed)

    @cached_property
    def used(self) -> Bools:
        used = self.usable.copy()
        used[list(self.excluded)] = False
        return used

    @cached_property
    def dropped_rows(self) -> Ints:
        """A row that is excluded too counts as that alone."""
        dropped = np.flatnonzero(self._in_scope & ~self.usable)
        return np.setdiff1d(dropped, self.excluded) if self.excluded else dropped

    def describe(self, rows: Ints) -> list[tuple[str, ...]]:
        """With the values that are drawn, where those are changes or come from an earlier row."""
        is_moved = self.spec["changes"] or self.spec["lag"]
        return self.observations.describe(rows, self.transformed if is_moved else self.observations.columns)

    @property
    def left_behind(self) -> int:
        counts, by = self.observations.left_behind, self.observations.by
        return sum(counts.values()) if by is None or self.group is None else counts.get(by.levels[self.group], 0)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.used)

    def of_used_rows(self, values: Array) -> Array:
        return values if self._uses_all else values[self.used]

    @cached_property
    def _uses_all(self) -> bool:
        return bool(self.used.all())

    @cached_property
    def weights(self) -> Floats | None:
        """Of the used rows. They add up to the number of rows that they are worth."""
        return self.weights_at(self.used)

    def weights_at(self, rows: Ints | Bools) -> Floats | None:
        observations = self.observations
        if observations.counts:
            return observations.counts.values[rows]
        return kish_weights(observations.weights.values[rows]) if observations.weights else None

    @property
    def counts(self) -> Floats | None:
        return self.weights if self.observations.counts else None

    @property
    def cases(self) -> Floats:
        """How many each used row stands for: its count in a tally, and otherwise 1."""
        return np.ones(len(self)) if self.counts is None else self.counts

    def cases_in(self, rows: Ints) -> int:
        """In a tally, the sum of their counts. A row without a count is one unknown."""
        counts = self.observations.counts
        return int(np.nan_to_num(counts.values[rows], nan=1).sum()) if counts else len(rows)

    @cached_property
    def size(self) -> int:
        return self.cases_in(self.rows)

    @cached_property
    def some_cases(self) -> tuple["Sample", Ints]:
        """For the checks of a tally: its cases as rows, at most a few thousand evenly spaced ones, and their rows."""
        assert self.counts is not None
        count = min(self.size, PROBED_ROWS)
        indexes = (np.arange(count) + 0.5) * (self.size / max(count, 1))
        rows = self.rows[np.searchsorted(np.cumsum(self.counts), indexes, "right")]
        return Sample(self.observations.taken(rows), self.spec.but(exclude=()), self.group), rows

    @cached_property
    def independent_groups(self) -> Ints | None:
        """This is each used row's unit, from 0: that of `cluster`, or of `within` if there are enough of those."""
        if cluster := self.observations.cluster:
            alone = len(cluster.levels) + np.arange(len(cluster.codes))  # a row without a unit is one of its own
            units: Ints = np.unique(np.where(cluster.is_known, cluster.codes, alone)[self.used], return_inverse=True)[1]
            return units
        if self.observations.within is None:
            return None
        codes = self.of_used_rows(self.observations.within.codes)
        is_present = np.bincount(codes, self.counts) > 1  # a row that is alone in its group says nothing
        if np.count_nonzero(is_present) < FEWEST_GROUPS:
            return None
        renumbered: Ints = np.maximum(np.cumsum(is_present) - 1, 0)[codes]
        return renumbered

    @property
    def unit_count(self) -> int:
        """This is the number of units, or of rows where each row is one."""
        units = self.independent_groups
        return self.size if units is None else int(units.max(initial=-1)) + 1

    @cached_property
    def uncontrolled(self) -> tuple[Column, ...]:
        """The used rows, before the controls are taken out."""
        return self.transformed if self._uses_all else tuple(column.take(self.used) for column in self.transformed)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The used rows, as they are drawn and computed with."""
        if not self.observations.controls:
            return self.uncontrolled
        return self.drawable if self._uses_all else tuple(column.take(self.used) for column in self.drawable)

    def control_columns(self, rows: Bools) -> tuple[list[Ints], list[Floats]]:
        """The controls that are groups, and those that are numbers."""
        some = slice(None) if rows.all() else rows
        factors = [control.codes[some] for control in self.held if isinstance(control, Grouping)]
        numbers = [control.values[some] for control in self.held if isinstance(control, Column)]
        return factors, numbers

    @property
    def used_control_columns(self) -> tuple[list[Ints], list[Floats]]:
        return self.control_columns(self.used)

    @cached_property
    def controls(self) -> Controls | None:
        """Fitted to the used rows. Excluded ones come along without weight, so that they get a place in the plot."""
        if not self.observations.controls or not self.used.any():
            return None
        factors, numbers = self.control_columns(self.usable)
        n = int(np.count_nonzero(self.usable))
        dummies = sum(sorted(int(codes.max()) for codes in factors)[:-1])
        way_out = "Only one control can have very many groups."
        limits.enforce(dummies, limits.MATRIX_COLUMNS, "Besides the largest, the list of controls", "groups", way_out)
        limits.enforce(dummies * n, limits.CELLS, "The table of the controls' groups", "cells", way_out)
        return Controls(n, factors, numbers, self._weights_of_usable)

    @property
    def _weights_of_usable(self) -> Floats | None:
        if not self.excluded:
            return self.weights
        weights = np.zeros(np.count_nonzero(self.usable))
        weights[self.used[self.usable]] = 1.0 if self.weights is None else self.weights
        return weights

    @property
    def leverage_of_controls(self) -> Floats | None:
        """Of the used rows."""
        return self.among_usable(self.controls.leverage) if self.controls else None

    @cached_property
    def drawable(self) -> tuple[Column, ...]:
        """All rows, each in its place, less what the controls explain."""
        if not self.observations.controls:
            return self.transformed
        if any(column.is_category for column in self.transformed):
            return tuple(map(self._with_the_controls_at_their_means, self.transformed))
        return tuple(map(self._less_the_controls, self.transformed))

    @cached_property
    def level_effects(self) -> LevelEffects | None:
        """For a pair of a category and a number, with controls. Its arrays are of the used rows and excluded ones."""
        number, category = sorted(self.transformed, key=lambda column: column.is_category)
        if number.is_category or self.controls is None:
            return None
        codes = category.values[self.usable].astype(int)
        return level_effects(self.controls, codes, number.values[self.usable], self._weights_of_usable)

    def among_usable(self, values: Floats) -> Floats:
        """Those of the used rows, from one for each usable row."""
        used: Floats = values[self.used[self.usable]]
        return used

    def _with_the_controls_at_their_means(self, column: Column) -> Column:
        if column.is_category or self.level_effects is None:
            return column
        adjusted = np.full(len(column), np.nan)
        adjusted[self.usable] = self.level_effects.adjusted
        return replace(column.with_values(adjusted, f"{column.name} {self.held_fixed}"), levels=())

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
        named_controls = [control.name for control in self.observations.extras.get("control", ())]
        phrases = [f"given {wording.listing(named_controls, 4)}"] if named_controls else []
        if self.observations.within:
            phrases.append(f"within {self.observations.within.name}")
        return ", ".join(phrases)

    @property
    def in_words(self) -> list[str]:
        """How the rows were taken, as far as the names of the columns do not say it."""
        observations = self.observations
        phrases = [self.held_fixed] if observations.controls else []
        if observations.weights and observations.weights.name != EVERY_COLUMN:
            phrases.append(f"{'counted' if observations.counts else 'weighted'} by {observations.weights.name}")
        if names := reversed_names(observations, self.spec):
            phrases.append(f"with {wording.listing(names, 4)} reversed")
        if observations.cluster:
            phrases.append(f"clustered by {observations.cluster.name}")
        if time := observations.extras.get("time"):
            phrases.append(f"in order of {time.name}")
        if observations.by and self.group is not None:
            phrases.append(f"{observations.by.name} = {level_name(observations.by.levels[self.group])}")
        elif observations.by:
            phrases.append(f"by {observations.by.name}")
        return phrases

    @property
    def x(self) -> Column:
        return self.columns[0]

    @property
    def y(self) -> Column:
        return self.columns[1]

    def __len__(self) -> int:
        return len(self.rows)
