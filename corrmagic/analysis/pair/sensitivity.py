"""How far a pair's numbers move when each unit is dropped or doubled, and what its design adds to that."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corrmagic.analysis.pair.source import RowSource
from corrmagic.core.adjusted import kendall_reweighted
from corrmagic.core.arrays import Floats, Ints, locate, seeded_rows
from corrmagic.core.coefficients import CoefficientKind
from corrmagic.core.concordance import cosine
from corrmagic.core.influence import ranks_reweighted
from corrmagic.core.models import line
from corrmagic.core.moments import Moments
from corrmagic.core.pair import Pair
from corrmagic.core.reweighting import (
    DROP_AND_DOUBLE,
    Changes,
    Reweighted,
    TwoSidedError,
    Uncertainty,
    moves_in_t,
    reweighted,
    two_sided_error,
)
from corrmagic.core.series import autocorrelation, independent_share
from corrmagic.core.units import by_unit
from corrmagic.inputs.rows.sample import Sample

FIRST_SAMPLE = 4000
_ENOUGH_DF = 300
_NEIGHBOURS = 20_000


class _OfTheLine(NamedTuple):
    r: TwoSidedError
    slope: TwoSidedError  # in the units of the moments


class Sensitivity:
    def __init__(self, rows: RowSource, moments: Moments) -> None:
        """`moments` are of all rows, of which in an engine `rows` are a random sample."""
        self._rows = rows
        self._moments = moments
        self._is_sample = not rows.sample.observations.numbered

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self._rows.moments.r)

    @property
    def groups(self) -> Ints | None:
        """Each row's group, if whole groups are the units."""
        return self._rows.sample.independent_groups

    @cached_property
    def independent_share(self) -> float:
        """What a row counts for, where neighbours in time are alike. Taking groups as the units allows for that too."""
        is_series = self._rows.sample.is_series and self.groups is None and self.is_defined
        return share_in_order(self._rows.sample, self._moments) if is_series else 1.0

    @property
    def method(self) -> str:
        if self.groups is not None:
            return "drop or double, by group"
        if self.independent_share < 1:
            return "drop or double, allowing for autocorrelation"
        return "drop or double, on a sample" if self._is_sample else "drop or double"

    def of_coefficient(self, kind: CoefficientKind) -> TwoSidedError | None:
        """On the scale of t. None for a coefficient that has no robust interval."""
        own = self._line.r if kind.name == "pearson" else self._of_ranks(kind.name)
        return own and self._allowing_for_the_design(own, kind.z_variance / max(self._moments.df - 1, 1))

    @property
    def of_slope(self) -> TwoSidedError:
        return self._allowing_for_the_design(self._line.slope, self._residual_variance / self._moments.sxx)

    def of_level(self, confidence: float) -> tuple[float, float]:
        """Half its interval, and the correlation of its error with the slope's."""
        own, correlation = self._level
        sides = self._allowing_for_the_design(own, self._residual_variance / self._moments.n)
        return float(sum(side.half_width(confidence) for side in sides) / 2), correlation

    @property
    def _residual_variance(self) -> float:
        return self._moments.sse / max(self._moments.df, 1)

    def _allowing_for_the_design(self, own: TwoSidedError, textbook_variance: float) -> TwoSidedError:
        n = self._rows.n
        df = n - 2 - self._moments.controlled
        share = self.independent_share

        def allowed(side: Uncertainty) -> Uncertainty:
            if self.groups is not None:
                return side.scaled(1, most_df=int(self.groups.max()))
            if self._is_sample:
                return side.scaled(n / self._moments.n, df)
            side = side.scaled((n - 2) / df, df)
            if share == 1:
                return side
            # On a drifting series, changing one row at a time sees too little.
            side = Uncertainty(max(side.variance, textbook_variance), side.df)
            return side.scaled(1 / share, max(share * n - 2, 1))

        return TwoSidedError(*map(allowed, own))

    def _reweighted_lines(self) -> Iterator[tuple[Reweighted, Floats | None]]:
        """Block by block. In a tally the unit is one case, so each row comes with its number of copies."""
        sample = self._rows.sample
        counts = sample.counts if self.groups is None else None
        weights = sample.weights if counts is None else None
        x, y = sample.x.values, sample.y.values
        for part in reweighted(x, y, self._rows.moments, DROP_AND_DOUBLE, weights, self.groups):
            yield part, None if counts is None else counts[part.block]

    @property
    def _scales(self) -> tuple[float, float]:
        """For x and y, from the units of an engine's sample to those of all its rows."""
        own = self._rows.moments
        return own.x.unit / self._moments.x.unit, own.y.unit / self._moments.y.unit

    @cached_property
    def _line(self) -> _OfTheLine:
        r, slope = Changes(), Changes()
        for part, copies in self._reweighted_lines():
            r.add(moves_in_t(self._rows.moments.r, part.r), part.leverage, copies=copies)
            slope.add(part.slope_change, part.leverage, copies=copies)
        x_scale, y_scale = self._scales
        return _OfTheLine(r.sides(), slope.sides().times(y_scale / x_scale))

    @cached_property
    def _level(self) -> tuple[TwoSidedError, float]:
        """Of the line's height at the mean of x, with the correlation of its error with the slope's."""
        level = Changes()
        products = np.zeros((2, 2))
        for part, copies in self._reweighted_lines():
            changes = part.level_change
            level.add(changes, 0, copies=copies)
            on_dropping = np.array([part.slope_change[0], changes[0]])
            products += np.einsum("ai,bi->ab", on_dropping * (1 if copies is None else copies), on_dropping)
        correlation = cosine(products[0, 1], products[0, 0], products[1, 1])
        return level.sides().times(self._scales[1]), 0.0 if math.isnan(correlation) else correlation

    def _of_ranks(self, name: str) -> TwoSidedError | None:
        adjusted = self._rows.adjusted
        sample = self._rows.sample
        if self.groups is not None and not sample.observations.controls:
            return self._of_ranks_by_unit(name, self.groups)
        if adjusted is None:
            return self._of_plain_ranks.get(name)
        counts = self._rows.sample.counts if self.groups is None else None
        if counts is not None and adjusted.concordance:
            found = ranks_reweighted(adjusted.arrangement, DROP_AND_DOUBLE, counts)
            return two_sided_error(*found[name], copies=counts[adjusted.arrangement.rows]) if name in found else None
        if name == "spearman":
            return two_sided_error(
                adjusted.rho, adjusted.spearman_reweighted(DROP_AND_DOUBLE, self.groups), copies=counts
            )
        if name != "kendall" or adjusted.weights is None:
            return None
        if len(adjusted.weights) <= 2 * FIRST_SAMPLE:
            return two_sided_error(*kendall_reweighted(*adjusted.keys, adjusted.weights, DROP_AND_DOUBLE))
        # Heavy rows decide a weighted coefficient, so they are the likeliest to be drawn.
        chances = np.minimum(adjusted.weights * (2 * FIRST_SAMPLE / adjusted.moments.n), 1)
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(chances)) < chances)
        x, y = (keys[drawn] for keys in adjusted.keys)
        weights = adjusted.weights[drawn] / chances[drawn]
        return two_sided_error(*kendall_reweighted(x, y, weights, DROP_AND_DOUBLE), chances[drawn])

    def _of_ranks_by_unit(self, name: str, units: Ints) -> TwoSidedError | None:
        adjusted = self._rows.adjusted
        counts = self._rows.sample.counts
        if adjusted is not None and name == "spearman":
            return two_sided_error(adjusted.rho, adjusted.spearman_reweighted(DROP_AND_DOUBLE, units))
        if adjusted is not None and adjusted.weights is not None and counts is None:
            value, by_row = kendall_reweighted(*adjusted.keys, adjusted.weights, DROP_AND_DOUBLE)
            return two_sided_error(value, by_unit(value, by_row, units))
        arranged = (adjusted or self._rows.pair).arrangement
        found, by_row = ranks_reweighted(arranged, DROP_AND_DOUBLE, counts)[name]
        copies = None if counts is None else counts[arranged.rows]
        return two_sided_error(found, by_unit(found, by_row, units[arranged.rows], copies))

    @cached_property
    def _of_plain_ranks(self) -> dict[str, TwoSidedError]:
        """No row can move a rank coefficient far, so a sample tells the variance. Rare values need a larger one."""
        pair = self._rows.pair
        n = len(pair.x)
        size = FIRST_SAMPLE
        while True:
            some = seeded_rows(n, size)
            part = pair if size >= n else Pair(pair.x_keys[some], pair.y_keys[some])
            chances = None if size >= n else np.full(size, size / n)
            moved = ranks_reweighted(part.arrangement, DROP_AND_DOUBLE)
            found = {name: two_sided_error(*one, chances) for name, one in moved.items()}
            if size >= n or min(side.df for sides in found.values() for side in sides) > _ENOUGH_DF:
                return found
            size *= 8


def share_in_order(sample: Sample, moments: Moments) -> float:
    """What a row counts for against an independent one, if the rows follow each other as the timeline has them."""
    later = seeded_rows(len(sample), _NEIGHBOURS)
    previous = sample.timeline.previous[sample.rows[later]]
    has_neighbour = np.isin(previous, sample.rows[locate(sample.rows, previous)])
    later = later[has_neighbour]
    earlier = np.searchsorted(sample.rows, previous[has_neighbour])
    x = sample.x.values
    y = sample.y.values
    before, after = (line.residuals(moments, x[indexes], y[indexes]) for indexes in (earlier, later))
    length = len(sample) // sample.timeline.count_series(sample.rows)
    of_x = autocorrelation(x[earlier], x[later], length)
    of_y = autocorrelation(y[earlier], y[later], length)
    of_residuals = autocorrelation(before, after, length)
    # The residuals' memory is what counts. But the more they drift, the more of y's drift the line has soaked up.
    absorbed = max(of_residuals, 0) ** 2 * max(of_y - of_residuals, 0)
    return independent_share(of_x, of_residuals + absorbed)
