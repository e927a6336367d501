"""Where a pair's numbers come from: the protocol, and the source whose rows are in memory."""

from functools import cached_property
from typing import Protocol

from corrmagic.checks.dropped import dropped_rows
from corrmagic.core.adjusted import AdjustedPair
from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import Coefficient, CoefficientKind
from corrmagic.core.counted import CountedPair
from corrmagic.core.density import Histogram
from corrmagic.core.influence import Influence, adjusted_influence, influence_of
from corrmagic.core.moments import Moments
from corrmagic.core.pair import Pair
from corrmagic.core.scores import Errors, errors_of
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample


class PairSource(Protocol):
    has_rows: bool  # every row is at hand, and so can be named or excluded

    @property
    def n(self) -> int: ...

    @property
    def dropped(self) -> int: ...

    @property
    def moments(self) -> Moments: ...

    @property
    def tied_pairs(self) -> tuple[float, float]:
        """The pairs of rows that are equal in x, and in y. With weights or controls they are not counted."""

    @property
    def x_range(self) -> tuple[float, float]: ...

    @property
    def histogram(self) -> Histogram | None:
        """The density of all rows, where they are not at hand to be counted."""

    def coefficient(self, kind: CoefficientKind, confidence: float) -> Coefficient: ...

    def errors(self, row_errors: Floats) -> Errors:
        """Of x as a prediction of y. `row_errors` are those of the sample's rows."""

    def findings(self) -> list[Finding | None]:
        """About the rows that were left out, and about how exact the numbers are."""


class RowSource:
    has_rows = True
    histogram = None

    def __init__(self, sample: Sample, whole: "RowSource | None" = None) -> None:
        """`whole` has the same rows with none excluded. What has been counted there need not be counted again."""
        self.sample = sample
        self._whole = whole

    @cached_property
    def pair(self) -> Pair:
        """The rows as they are drawn, each counting alike."""
        x, y = self.sample.columns
        if self._whole and not self.sample.is_adjusted:
            is_kept = self._whole.sample.of_used_rows(self.sample.used)
            return self._whole.pair.without(is_kept, x.values, y.values, x.keys, y.keys)
        return Pair(x.values, y.values, x.keys, y.keys)

    @cached_property
    def adjusted(self) -> AdjustedPair | None:
        """With the weights and the controls, if there are any."""
        sample = self.sample
        if not (sample.is_adjusted and len(sample)):
            return None
        x_keys, y_keys = (column.values if column.keys is None else column.keys for column in sample.uncontrolled)
        factors, numbers = sample.used_control_columns
        controlled = sample.controls.count if sample.controls else 0
        values = sample.x.values, sample.y.values
        kind = AdjustedPair if sample.counts is None else CountedPair
        return kind(values, (x_keys, y_keys), sample.weights, factors, numbers, controlled)

    @property
    def statistics(self) -> AdjustedPair | Pair:
        return self.adjusted or self.pair

    @cached_property
    def influence(self) -> Influence:
        if self.adjusted is None:
            return influence_of(self.pair)
        return adjusted_influence(self.adjusted, self.sample.leverage_of_controls)

    @property
    def n(self) -> int:
        return self.sample.size

    @property
    def dropped(self) -> int:
        return self.sample.cases_in(self.sample.dropped_rows) + self.sample.left_behind

    @property
    def moments(self) -> Moments:
        return self.statistics.moments

    @property
    def tied_pairs(self) -> tuple[float, float]:
        if self.adjusted:
            return 0, 0
        counts = self.pair.concordance
        return counts.x_ties.pairs, counts.y_ties.pairs

    @cached_property
    def x_range(self) -> tuple[float, float]:
        values = self.sample.x.values
        return float(values.min()), float(values.max())

    def coefficient(self, kind: CoefficientKind, confidence: float) -> Coefficient:
        return kind.of(self.statistics, confidence)

    def errors(self, row_errors: Floats) -> Errors:
        return errors_of(row_errors, self.moments, self.sample.weights)

    def findings(self) -> list[Finding | None]:
        return [dropped_rows(self.sample), *self.sample.observations.findings]
