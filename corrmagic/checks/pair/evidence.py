"""The rows that the checks look at, in a form that no scale, offset or row order affects."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from corrmagic.core.arrays import Bools, Floats, Ints, locate, seeded_rows
from corrmagic.core.models.base import Model
from corrmagic.core.models.line import residuals
from corrmagic.core.moments import Moments, moments_of, standardised, variance
from corrmagic.core.ranks import Arrangement, average_ranks
from corrmagic.core.splines import Curve, best_curve
from corrmagic.core.tails import LongTail, long_tail
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.other_columns import PROBED_ROWS
from corrmagic.inputs.rows.sample import Sample

SCALE_LEVELS = 7  # a column with no more distinct values is a rating scale
Remedy = dict[str, Any]  # keyword arguments
Found = TypeVar("Found")


@dataclass(frozen=True)
class Outcome:
    """The pair, once a remedy is applied."""

    n: int
    moments: Moments
    find_warnings: Callable[[], list[str]]  # which a remedy that is too weak is never asked for

    @cached_property
    def warnings(self) -> set[str]:
        """These are their codes."""
        return set(self.find_warnings())

    @property
    def r(self) -> float:
        return self.moments.r


Trial = Callable[[Remedy], Outcome | None]  # None where the remedy is refused, or remedies are not wanted


def no_trial(_: Remedy) -> None:
    return None


@dataclass(frozen=True)
class Scaling:
    """Centres on the median and scales by the middle of the data, so that a wild row costs no precision."""

    half_middle: float
    half_spread: float

    @classmethod
    def of(cls, values: Floats) -> "Scaling":
        ordered = np.sort(values)
        ends = [float(ordered[int(share * (len(values) - 1))]) / 2 for share in (0, 0.2, 0.5, 0.8, 1)]
        return cls(ends[2], (ends[3] - ends[1]) or (ends[4] - ends[0]) or 1.0)

    def __call__(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return ((values / 2 - self.half_middle) / self.half_spread).clip(-1e50, 1e50)


@dataclass(frozen=True, eq=False)
class Variable:
    column: Column
    scaling: Scaling
    values: Floats

    @property
    def name(self) -> str:
        return self.column.title

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values)

    @property
    def is_scale(self) -> bool:
        return len(self.distinct) <= min(SCALE_LEVELS, len(self.values) / 2)

    @cached_property
    def step(self) -> float:
        """What the values were rounded to; 0 if too few repeat for that to matter."""
        if not 1 < len(self.distinct) < 0.9 * len(self.values):
            return 0.0
        gaps = np.sort(np.diff(self.distinct))
        return float(gaps[int(0.4 * (len(gaps) - 1))])

    @cached_property
    def standard(self) -> Floats:
        return standardised(self.values)

    @cached_property
    def long_tail(self) -> LongTail | None:
        return None if self.is_scale else long_tail(self.standard, self.values)

    def unrounded(self, seed: int) -> Floats:
        return self.values + self.step * _rounding_errors(seed, len(self.values)) if self.step else self.values


@dataclass(frozen=True, eq=False)
class Evidence:
    """At most a few thousand rows, in a seeded random order."""

    sample: Sample
    places: Ints  # in the sample's columns
    x: Variable
    y: Variable
    r: float  # of all the rows that these stand for
    outliers: Bools
    model: Model | None  # if it is not the least-squares line
    trial: Trial
    found: dict[Any, Any] = field(default_factory=dict, init=False)  # by the checks that run `once`

    @classmethod
    def of(cls, sample: Sample, r: float, model: Model | None = None, trial: Trial = no_trial) -> "Evidence":
        indexes = np.arange(len(sample)) if len(sample) <= PROBED_ROWS else _probe(sample)
        indexes = indexes[Arrangement.of(sample.x.values[indexes], sample.y.values[indexes]).rows]
        indexes = indexes[_shuffled(len(indexes))]
        x, y = (_variable(column, indexes) for column in (sample.x, sample.y))
        return cls(sample, indexes, x, y, r, np.zeros(len(indexes), bool), model, trial)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def rows(self) -> Ints:
        """Their numbers in the input."""
        return self.sample.rows[self.places]

    @property
    def about(self) -> str:
        """Goes before a figure that was computed from these rows, where they are not all."""
        return "about " if len(self.sample) > PROBED_ROWS else ""

    def without_outliers(self, r: float) -> "Evidence":
        keep = ~self.outliers
        x, y = (replace(variable, values=variable.values[keep]) for variable in (self.x, self.y))
        return replace(self, places=self.places[keep], x=x, y=y, r=r, outliers=self.outliers[keep])

    @cached_property
    def rho(self) -> float:
        return moments_of(average_ranks(self.x.values), average_ranks(self.y.values)).r

    @cached_property
    def residuals(self) -> Floats:
        if self.model:
            return self.y.values - self.y.scaling(self.model.predict(self.sample.x.values[self.places]))
        return residuals(moments_of(self.x.values, self.y.values), self.x.values, self.y.values)

    @cached_property
    def is_exact_line(self) -> bool:
        return not variance(self.residuals) > 1e-12 * variance(self.y.values)

    @property
    def has_a_robust_line(self) -> bool:
        return self.model is not None and self.model.is_a_median

    @cached_property
    def curve(self) -> Curve | None:
        return best_curve(self.x.values, self.residuals if self.model else self.y.values)


def once(check: Callable[[Evidence], Found]) -> Callable[[Evidence], Found]:
    """For a check that others consult too."""

    @wraps(check)
    def remembered(evidence: Evidence) -> Found:
        if check not in evidence.found:
            evidence.found[check] = check(evidence)
        return cast(Found, evidence.found[check])

    return remembered


@lru_cache(16)
def _rounding_errors(seed: int, n: int) -> Floats:
    return np.random.default_rng(seed).random(n) - 0.5


@lru_cache(16)
def _shuffled(n: int) -> Ints:
    return np.random.default_rng(0).permutation(n)


def _probe(sample: Sample) -> Ints:
    """The rows whose other columns were kept, if enough of them are in the sample."""
    probed = locate(sample.rows, seeded_rows(len(sample.observations), PROBED_ROWS))
    return probed if 3 * len(probed) >= PROBED_ROWS else seeded_rows(len(sample), PROBED_ROWS)


def _variable(column: Column, indexes: Ints) -> Variable:
    scaling = Scaling.of(values := column.values[indexes])
    return Variable(column, scaling, scaling(values))
