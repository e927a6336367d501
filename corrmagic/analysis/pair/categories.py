"""A pair of which one column is a category, or both are yes or no."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Bools, Floats, Ints, dot
from corrmagic.core.association import Association, CrossTable, HeldFixed, LevelMeans, LevelSums
from corrmagic.core.calibration import wilson_interval
from corrmagic.core.means import effective_sizes
from corrmagic.core.moments import Centre, centre_of
from corrmagic.engines.summary import Summary
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.sample import Sample
from corrmagic.inputs.text.cells import majority_kind

_MOST_CELLS = 5_000_000  # each group keeps a table of all the levels
_JOIN_LEVELS = "Join the rare levels, or split into fewer groups."


def counted_across(columns: Sequence[Column], observations: Observations) -> bool:
    """Say whether a table of counts says it all. With something held fixed, a yes or no is just a number."""
    return all(column.is_category or (column.is_yes_or_no and not observations.controls) for column in columns)


def cross_table_of(x: Column, y: Column, rows: Bools | slice, weights: Floats | None) -> CrossTable:
    shape = len(x.level_names), len(y.level_names)
    return CrossTable.of(x.values[rows].astype(int), y.values[rows].astype(int), weights, shape)


def plain_association(x: Column, y: Column, is_crossed: bool) -> Association:
    """Measure the association on the complete ones of these rows, without weights or controls."""
    rows = np.isfinite(x.values) & np.isfinite(y.values)
    if is_crossed:
        return cross_table_of(x, y, rows, None)
    category, number = (x, y) if x.is_category else (y, x)
    codes, values = category.values[rows].astype(int), number.values[rows]
    deviations = centre_of(values).deviations(values)
    return LevelMeans(LevelSums.of(codes, deviations, None, len(category.levels)), codes, deviations, None)


def category_first(columns: Sequence[Column]) -> list[Column]:
    """Put first, of two columns with levels, the one that is no yes or no. Of two of those, x is first."""
    return sorted(columns, key=lambda column: (not column.is_category, not column.is_yes_or_no))


@dataclass(frozen=True, eq=False)
class Means:
    """The means and their intervals go by the category's code, and are measured from the number's origin."""

    sizes: Floats
    means: Floats
    lows: Floats
    highs: Floats


@dataclass(frozen=True, eq=False)
class Categories:
    sample: Sample
    summary: Summary | None = None  # if the rows stay in an engine

    @cached_property
    def is_crossed(self) -> bool:
        return counted_across(self.sample.transformed, self.sample.observations)

    @cached_property
    def places(self) -> tuple[int, int]:
        """These are the indexes of the category and of the other column among the pair's columns."""
        columns = self.sample.transformed
        return (0, 1) if category_first(columns)[0] is columns[0] else (1, 0)

    @property
    def category(self) -> Column:
        return self.sample.columns[self.places[0]]

    @property
    def number(self) -> Column:
        return self.sample.columns[self.places[1]]

    @property
    def association(self) -> Association:
        return self.cross_table if self.is_crossed else self.level_means

    @cached_property
    def cross_table(self) -> CrossTable:
        sample = self.sample
        x, y = sample.uncontrolled
        shape = len(x.level_names), len(y.level_names)
        by = sample.observations.by
        cells = shape[0] * shape[1] * (len(by.levels) if by else 1)
        limits.enforce(cells, _MOST_CELLS, f"The table of {y.name} by {x.name}", "cells in all groups", _JOIN_LEVELS)
        if self.summary:
            return CrossTable(self.summary.cross_counts(shape, sample.group))
        if sample.observations.controls:  # which a table of counts cannot hold fixed
            return CrossTable(np.zeros(shape))
        table = cross_table_of(x, y, slice(None), sample.weights)
        if not self.sample.observations.has_weights:
            return table
        # The weights mostly go with one of the columns. Within its levels, they cost the fewest rows.
        down, across = (
            self._worth_of(column) / np.maximum(table.counts.sum(axis=1 - axis), 1e-300)
            for axis, column in enumerate((x, y))
        )
        return CrossTable(table.counts, max(table.counts * down[:, None], table.counts * across, key=np.sum))

    def _worth_of(self, column: Column) -> Floats:
        assert self.sample.weights is not None
        return effective_sizes(column.values.astype(int), self.sample.weights, len(column.level_names))

    @cached_property
    def _centre(self) -> Centre:
        return centre_of(self.number.values)

    @cached_property
    def level_means(self) -> LevelMeans:
        sample = self.sample
        codes = self.category.values.astype(int)
        deviations = self._centre.deviations(self.number.values)
        levels = len(self.category.level_names)
        if self.summary:
            sums = self.summary.level_sums(self.places[0], levels, self._centre, sample.group)
            random = sample.rows < self.summary.random_rows
            return LevelMeans(sums, codes[random], deviations[random], None)
        held = None
        if sample.controls and sample.level_effects:
            left = sample.among_usable(sample.level_effects.left_by_controls) / self._centre.unit
            total = dot(left if sample.weights is None else left * sample.weights, left)
            held = HeldFixed(total, sample.controls.count, sample.level_effects.rank)
        sums = LevelSums.of(codes, deviations, sample.weights, levels)
        worth = self._worth_of(self.category) if self.sample.observations.has_weights else None
        return LevelMeans(sums, codes, deviations, sample.weights, held, worth)

    @cached_property
    def means(self) -> Means:
        sums = self.level_means.sums
        confidence = self.sample.spec["confidence"]
        means = self._centre.mean + sums.means * self._centre.unit
        if self.is_crossed:
            shares = np.clip(means, 0, 1)
            ends = wilson_interval(shares, np.where(sums.sizes > 0, self.level_means.worth, np.nan), confidence)
        else:
            half_width = self.level_means.half_widths(confidence) * self._centre.unit
            ends = means - half_width, means + half_width
        if self.sample.transformed[self.places[1]].is_yes_or_no:  # with something held fixed, a line can pass 0 or 1
            means, ends = means.clip(0, 1), (ends[0].clip(0, 1), ends[1].clip(0, 1))
        sizes = sums.sizes
        if self.sample.observations.has_weights:
            sizes = np.bincount(self.category.values.astype(int), minlength=len(means)).astype(float)
        return Means(sizes.astype(float), means, *ends)

    @property
    def has_means(self) -> bool:
        return not self.number.is_category

    @property
    def counts(self) -> Floats:
        """The table holds counts of rows, or with weights their sums."""
        weights = self.sample.observations.extras.get("weights")
        table = self.cross_table
        return table.counts * self.sample.of_used_rows(weights.values).sum() / table.n if weights else table.counts

    @cached_property
    def scores(self) -> tuple[Floats, Floats]:
        """The scores are x and y as numbers. Each level gets the one with which the two go together best."""
        x, y = self.sample.columns
        if not self.is_crossed or not (x.is_category and y.is_category):
            scored = self.level_means.sums.means[self.category.values.astype(int)]
            return (scored, y.values) if self.places[0] == 0 else (x.values, scored)
        table = self.cross_table
        across, _, up = np.linalg.svd(table.residuals, full_matrices=False)
        of_x = across[:, 0] / np.sqrt(np.maximum(table.counts.sum(axis=1), 1e-300))
        of_y = up[0] / np.sqrt(np.maximum(table.counts.sum(axis=0), 1e-300))
        return of_x[x.values.astype(int)], of_y[y.values.astype(int)]

    def order(self, index: int) -> Ints:
        """Give the codes of a column's levels as they are drawn: in their own order, or by their mean or score."""
        column = self.sample.columns[index]
        usable = self.sample.transformed[index].values[self.sample.usable].astype(int)
        present = np.flatnonzero(np.bincount(usable, minlength=len(column.level_names)))
        if self.summary:
            sizes = self.cross_table.counts.sum(axis=1 - index) if self.is_crossed else self.means.sizes
            present = np.flatnonzero(sizes)
        if column.is_ordered or not len(column) or majority_kind(column.levels) != "text":
            return present
        scores = np.full(len(column.levels), np.nan)
        scores[column.values.astype(int)] = self.scores[index]
        ordered: Ints = present[np.argsort(-scores[present], kind="stable")]
        return ordered
