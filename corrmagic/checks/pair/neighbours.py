"""Rows that stand next to each other, and the columns that say why they would be alike."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corrmagic.core.arrays import Floats, Ints, seeded_rows
from corrmagic.core.moments import moments_of, variance
from corrmagic.core.within import less_the_means
from corrmagic.inputs.columns.variables import pick
from corrmagic.inputs.rows.other_columns import codes_at
from corrmagic.inputs.rows.sample import Sample
from corrmagic.inputs.rows.timeline import times_in

LEAST_AUTOCORRELATION = 0.3
MOST_NEIGHBOURS = 1500
_FEWEST_ROWS = 20
_MOST_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Some rows of a sample, and then the row that follows each."""

    sample: Sample
    places: Ints

    @classmethod
    def in_order_of(cls, sample: Sample) -> "Neighbours | None":
        if not sample.is_series:
            earlier = seeded_rows(len(sample) - 1, MOST_NEIGHBOURS)
            later = earlier + 1
        else:
            later = seeded_rows(len(sample), MOST_NEIGHBOURS)
            rows_before = sample.timeline.previous[sample.rows[later]]
            earlier = np.minimum(np.searchsorted(sample.rows, rows_before), len(sample) - 1)
            is_used = sample.rows[earlier] == rows_before
            earlier = earlier[is_used]
            later = later[is_used]
        return cls(sample, np.concatenate([earlier, later])) if len(earlier) + 1 >= _FEWEST_ROWS else None

    @property
    def beyond_chance(self) -> float:
        """The least autocorrelation that counts."""
        return max(LEAST_AUTOCORRELATION, 3 / math.sqrt(len(self.places) / 2))

    @cached_property
    def _other_columns(self) -> dict[str, Any]:
        """The table's own series."""
        observations = self.sample.observations
        if observations.table is None:
            return {}
        table = observations.table
        names = [name for name, content in table.contents.items() if content in ("number", "text")]
        return {name: table[name] for name in names[:_MOST_COLUMNS] if len(table[name]) == len(observations)}

    @cached_property
    def time_column(self) -> str | None:
        """A column that holds dates or is named as a time, and rises from each row to the next."""
        return next((name for name in self._other_columns if self._is_time(name)), None)

    def _is_time(self, name: str) -> bool:
        table = self.sample.observations.table
        assert table is not None
        times = times_in(name, table[name])
        return times is not None and bool((np.diff(times.values) > 0).all())

    def _is_measured(self, name: str) -> bool:
        """Return whether the column holds fractions, which name no groups."""
        series = self._other_columns[name]
        return any(isinstance(value, float) and value % 1 > 0 for value in pick(series, seeded_rows(len(series), 200)))

    def grouping_column(self, left: Floats) -> str | None:
        """The column that comes in runs of one value, and whose groups explain much of why neighbours are alike."""
        table = self.sample.observations.table
        own = {column.name for column in self.sample.observations.columns}
        rows = self.sample.rows[self.places]
        shares = {
            name: _share_between(left, codes_at(series, rows))
            for name, series in self._other_columns.items()
            if table and name not in own and not self._is_measured(name) and table.comes_in_runs(name)
        }
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] > 0.4 * autocorrelation(left) else None


def _share_between(values: Floats, codes: Ints) -> float:
    """The share of the variance that lies between the groups, beyond what so many groups take by chance."""
    groups = int(codes.max()) + 1
    within = less_the_means(values, codes)
    rows = len(values) / 2  # most rows stand twice among the neighbours
    return 1 - variance(within) / variance(values) * (rows - 1) / max(rows - groups, 1)


def autocorrelation(values: Floats) -> float:
    """`values` are those at the neighbours' places."""
    return moments_of(*values.reshape(2, -1)).r


def changes(values: Floats) -> Floats:
    earlier, later = values.reshape(2, -1)
    steps: Floats = later - earlier
    return steps


def is_sorted(values: Floats) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def is_sorted_in_blocks(y: Floats) -> bool:
    """Return whether y was sorted within blocks: it climbs in small steps, and falls back rarely but far."""
    steps = changes(y)
    rare, usual = sorted((steps[steps > 0], steps[steps < 0]), key=len)
    return bool(len(rare) and len(usual) > 2.5 * len(rare) and abs(rare.mean()) > 2.5 * abs(usual.mean()))
