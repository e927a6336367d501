"""Two variables: their coefficients, their model, their groups and their findings."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import InitVar, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.analysis.family import Family
from corrmagic.analysis.pair import engine_source
from corrmagic.analysis.pair.categories import Categories, Means
from corrmagic.analysis.pair.contrast import Contrast
from corrmagic.analysis.pair.engine_source import EngineSource
from corrmagic.analysis.pair.inference import PairInference
from corrmagic.analysis.pair.odds import Odds, auc_of
from corrmagic.analysis.pair.review import PairReview
from corrmagic.analysis.pair.source import PairSource, RowSource
from corrmagic.core.association import Association
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, CoefficientKind, Kendall
from corrmagic.core.later import Later
from corrmagic.core.log_odds import LogOdds
from corrmagic.core.models.base import Model, NoFit, Scatter
from corrmagic.core.models.line import Fit, LeastSquaresLine, fit_of
from corrmagic.core.models.table import MODELS
from corrmagic.core.moments import moments_of
from corrmagic.core.units import stretch_of_means
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rows.categories import refuse_row_names
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec

STRENGTH = "strength"  # stands for r, η or V, whichever a pair has
Found = TypeVar("Found")


def _same_in_every_view(compute: Callable[[Any], Found]) -> "cached_property[Found]":
    """Make a cached property that a pair takes from the pair of which it is another view."""
    return cached_property(lambda pair: getattr(pair.viewed, compute.__name__) if pair.viewed else compute(pair))


def _same_for_every_fit(compute: Callable[[Any], Found]) -> "cached_property[Found]":
    """Make one that a pair also takes from the pair of which it is another fit."""
    return cached_property(
        lambda pair: getattr(other, compute.__name__) if (other := pair.viewed or pair.refitted) else compute(pair)
    )


@dataclass(frozen=True, eq=False)
class PairAnalysis(TableAnalysis):
    kind = "corr"

    summary: Summary | None = None  # if the rows stay in an engine; `observations` is then a sample of them
    picked_from: Family | None = None
    # What can be reused is passed in. These are no fields, so a pair that is made from this one inherits none.
    view_of: InitVar["PairAnalysis | None"] = None  # the same pair, with other options that change no number
    part_of: InitVar["PairAnalysis | None"] = None  # the same pair, with no row excluded
    refit_of: InitVar["PairAnalysis | None"] = None  # the same pair, with another curve through its rows
    viewed: ClassVar[Any] = None
    refitted: ClassVar[Any] = None
    _whole: ClassVar["PairAnalysis | None"] = None

    def __post_init__(
        self, view_of: "PairAnalysis | None", part_of: "PairAnalysis | None", refit_of: "PairAnalysis | None"
    ) -> None:
        object.__setattr__(self, "refitted", refit_of)
        object.__setattr__(self, "viewed", view_of)
        object.__setattr__(self, "_whole", part_of)
        super().__post_init__()

    @classmethod
    def in_engine(cls, spec: Spec, summary: Summary) -> Self:
        return cls(spec, summary.observations, summary)

    def changed(self, **changes: Any) -> Self:
        """Also takes `x` and `y`, the names of other columns of the table."""
        if self.summary:
            spec = self.spec.but(**changes)
            summary = engine_source.summary_for(self.summary, spec)
            return replace(self, spec=spec, observations=summary.observations, summary=summary).validated()
        if switched := changes.keys() & {"x", "y"}:
            observations = self.observations
            for axis in switched:
                observations = observations.with_axis(axis, changes[axis])
            x, y = (column.name for column in observations.columns)
            log = "".join(axis for axis in self.sample.log if axis not in switched)
            pair = replace(self, spec=self.spec.but(x=x, y=y, log=log), observations=observations)
            return pair.changed(**{name: value for name, value in changes.items() if name not in switched})
        if list(changes) == ["exclude"]:  # a click computes again only what it must
            spec = self.spec.but(exclude=tuple(sorted(changes["exclude"])))
            return replace(self, spec=spec, part_of=self.all_rows).validated()
        if list(changes) == ["fit"] and "logistic" not in (self.spec["fit"], changes["fit"]):  # which may recode y
            return replace(self, spec=self.spec.but(**changes), refit_of=self.refitted or self).validated()
        return super().changed(**changes)

    def shown_as(self, **changes: Any) -> Self:
        """With options that change no number, so all that has been computed still holds."""
        return replace(self, spec=self.spec.but(**changes), view_of=self.viewed or self)

    def at_lag(self, lag: int) -> Self:
        return replace(self, spec=self.spec.but(lag=lag))

    def validated(self) -> Self:
        sample = super().validated().sample
        if self.group is not None:
            return self
        for column in self.observations.columns if self.observations.numbered else ():
            refuse_row_names(column, self.observations.counts is not None)
        if self.observations.controls and all(column.is_category for column in sample.transformed):
            raise CorrmagicError(
                f"A table of two categories cannot hold a column fixed. To read each group apart, use {spell('by')}."
            )
        for before, after in zip(sample.uncontrolled, sample.columns) if self.observations.controls else ():
            if len(after) > 1 and self.is_numeric and not after.values.any() and not before.is_constant:
                raise CorrmagicError(
                    f"No variation is left in {after.name}: what is held fixed determines it. Hold less fixed."
                )
        if self.spec["fit"] and not (self.is_plain_line and self.is_numeric):
            self._refuse_unfit_model()
        return self

    def _refuse_unfit_model(self) -> None:
        kind = self.model_kind
        asked = spell("fit", kind.name)
        x = self.sample.x
        if not self.is_numeric:
            raise CorrmagicError(f"{asked} needs distances, which categories do not have. Give them numbers.")
        if self.spec["fit"] == "logistic" and self.observations.controls and self.has_yes_or_no_outcome:
            raise CorrmagicError(f"With something held fixed, {asked} has no one curve. Fit those as predictors.")
        if self.observations.controls and kind.needs_a_zero:
            raise CorrmagicError(
                f"What is left after holding columns fixed has no zero, which {asked} needs. "
                f"Use {spell('by')} or {spell('log')} in its place."
            )
        if self.observations.weights and kind.is_a_median:
            option = spell("counts" if self.observations.counts else "weights")
            raise CorrmagicError(f"{asked} is a median, which takes no {option}. Keep one of the two.")
        if len(x) and not kind.is_defined_at(x.absolute.min()):
            row = self.sample.rows[x.values.argmin()]
            raise CorrmagicError(
                f"A {kind.label} needs x {kind.needs_x}, but {x.title} is {wording.number(x.absolute.min())} in "
                f"row {row}. Exclude such rows, or use {spell('fit', 'curve')}."
            )

    def without(self, rows: Iterable[int]) -> Self:
        """Unlike a change, it refuses nothing: without these rows there may simply be no numbers."""
        return replace(self, spec=self.spec.but(exclude=tuple(sorted({*self.excluded, *rows}))))

    def require_rows(self, purpose: str) -> None:
        if self.summary:
            engine_source.refuse_rows(purpose, self.summary.scan)

    @_same_for_every_fit
    def sample(self) -> Sample:
        return Sample(self.observations, self.spec, self.group)

    @_same_for_every_fit
    def source(self) -> PairSource:
        return EngineSource(self.summary, self.group) if self.summary else self.rows_at_hand

    @_same_for_every_fit
    def rows_at_hand(self) -> RowSource:
        return RowSource(self.sample, self._whole.rows_at_hand if self._whole else None)

    @property
    def n(self) -> int:
        return self.source.n

    @property
    def dropped(self) -> int:
        return self.source.dropped

    @property
    def is_numeric(self) -> bool:
        return not any(column.is_category for column in self.observations.columns)

    @property
    def has_yes_or_no_outcome(self) -> bool:
        return self.is_numeric and self.sample.transformed[1].is_yes_or_no

    @_same_in_every_view
    def categories(self) -> Categories | None:
        """Where a column has levels, be they only yes and no."""
        has_answers = any(column.is_yes_or_no for column in self.sample.transformed) and not self.observations.controls
        return Categories(self.sample, self.summary) if has_answers or not self.is_numeric else None

    @property
    def association(self) -> Association | None:
        """What stands in for r, where a column is a category."""
        return self.categories.association if self.categories and not self.is_numeric else None

    @_same_in_every_view
    def odds(self) -> Odds | None:
        return Odds(self.sample) if self.has_yes_or_no_outcome and self.summary is None else None

    @_same_in_every_view
    def contrast(self) -> Contrast | None:
        return Contrast.of(self)

    @_same_in_every_view
    def means(self) -> Means:
        """These are the means or shares of the levels. With `cluster`, their intervals count whole units."""
        assert self.categories is not None
        found = self.categories.means
        units = self.sample.independent_groups
        if units is None or not self.observations.cluster:
            return found
        codes = self.categories.category.values.astype(int)
        left = self.categories.number.values - found.means[codes]
        stretch = stretch_of_means(left, codes, len(found.means), units, self.sample.cases, self.confidence)
        lows, highs = (found.means + (ends - found.means) * stretch for ends in (found.lows, found.highs))
        if self.categories.is_crossed:
            lows, highs = lows.clip(0, 1), highs.clip(0, 1)
        return replace(found, lows=lows, highs=highs)

    @property
    def auc(self) -> float:
        if not self.has_yes_or_no_outcome or self.observations.controls:
            return math.nan
        of_x = auc_of(self.source, cast(Kendall, self.inference.textbook("kendall")), 1)
        return 1 - of_x if self.source.moments.r < 0 else of_x  # the fitted chance falls with x where r does

    @_same_for_every_fit
    def inference(self) -> PairInference:
        rows = self.rows_at_hand
        if self.summary:  # the extremes that follow its random rows would inflate the variance
            extremes = range(self.summary.random_rows, len(self.observations))
            rows = RowSource(replace(self.sample, spec=self.spec.but(exclude=tuple(extremes))))
        return PairInference(self.source, rows, self.spec, None if self.is_numeric else self.categories, self.odds)

    @property
    def intervals(self) -> str:
        return "robust" if self.inference.is_robust else "textbook"

    @property
    def uncontrolled_r(self) -> float:
        """Pearson's r of the same rows, with nothing held fixed."""
        x, y = self.sample.uncontrolled
        return moments_of(x.values, y.values, self.sample.weights).r

    def coefficient(self, name: str) -> Coefficient:
        return self.inference.coefficient(name)

    @property
    def coefficients(self) -> dict[CoefficientKind, Coefficient]:
        """Those that are shown."""
        return {kind: self.coefficient(kind.name) for kind in self.inference.kinds}

    @property
    def leading(self) -> CoefficientKind:
        """The coefficient that stands for the pair, where there is room for only one."""
        if self.association:
            return self.association.kind
        return COEFFICIENTS["spearman" if self.model_kind.is_a_median else "pearson"]

    @property
    def strength(self) -> Coefficient:
        return self.coefficient(self.leading.name)

    @property
    def beyond_chance(self) -> float:
        """The strength, less what a category's number of levels adds to it."""
        return self.association.beyond_chance if self.association else self.strength.value

    @cached_property
    def adjusted_pvalue(self) -> float:
        """Of the leading coefficient, allowing for the other pairs that this one was picked from."""
        pvalue = self.strength.pvalue
        name = self.leading.name if self.model_kind.is_a_median else STRENGTH
        return self.picked_from.adjusted(name, pvalue) if self.picked_from else pvalue

    @cached_property
    def fit(self) -> Fit:
        if not self.is_numeric or self.n == 0:
            return Fit()
        inference = self.inference
        fit = fit_of(self.source.moments, float(self.sample.x.origin), float(self.sample.y.origin))
        return (
            fit
            if math.isnan(fit.slope)
            else replace(fit, _later=Later(lambda: inference.slope_interval(is_robust=inference.is_robust)))
        )

    @property
    def model_kind(self) -> type[Model]:
        asked = self.spec["fit"]
        if asked in (None, "logistic") and self.odds and not self.observations.controls:
            return LogOdds
        return MODELS[asked or "line"]

    @property
    def is_plain_line(self) -> bool:
        return self.model_kind is LeastSquaresLine

    @property
    def is_logistic(self) -> bool:
        return self.model_kind is LogOdds

    @property
    def follows_a_curve(self) -> bool:
        """Whether its model is one that r does not speak for. Log odds only rise or fall, as r does."""
        return self.model is not None and not (self.model.is_straight or self.is_logistic)

    @_same_in_every_view
    def line(self) -> Model | None:
        """The least-squares line, if there is one."""
        if math.isnan(self.fit.slope):
            return None
        x, y = self.sample.columns
        origins = float(x.origin), float(y.origin)
        return LeastSquaresLine(Scatter(x.values, y.values, self.source.moments, *origins, self.sample.weights))

    @_same_in_every_view
    def _fitted(self) -> tuple[Model | None, str]:
        if self.is_plain_line or self.line is None:
            return self.line, ""
        try:
            if self.is_logistic:
                return LogOdds(self.line.scatter, self.odds.fit if self.odds else None), ""
            return self.model_kind(self.line.scatter), ""
        except NoFit as failure:
            return None, str(failure)

    @property
    def model(self) -> Model | None:
        """What was asked for with `fit`. None where there is no line, or the curve could not be fitted."""
        return self._fitted[0]

    @property
    def curve_start(self) -> float | None:
        """The lowest x, if zero lies so far from it that a curve's parameters are better counted from there."""
        if not (self.model and self.model.can_start_anywhere):
            return None
        low, high = self.source.x_range
        x = self.sample.x
        sizes = np.abs(self.model.estimates[0])
        is_extreme = not ((sizes > 1e-12) & (sizes < 1e12)).all()
        is_far = high - low < abs(low + float(x.origin))
        return low if x.kind == "date" or (is_far and is_extreme) else None

    @property
    def written_model(self) -> Model | None:
        """The model as its equation and its parameters are given."""
        start = self.curve_start
        return self.model.starting_at(start) if self.model and start is not None else self.model

    @property
    def fit_failure(self) -> str:
        return self._fitted[1]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        if self.viewed:
            return {level: replace(group, spec=self.spec, view_of=group) for level, group in self.viewed.groups.items()}
        return {level: replace(group, picked_from=None) for level, group in super().groups.items()}

    @property
    def all_rows(self) -> "PairAnalysis":
        """The same without any exclusion."""
        return self._unexcluded if self.excluded else self

    @_same_in_every_view
    def _unexcluded(self) -> "PairAnalysis":
        return self._whole or replace(self, spec=self.spec.but(exclude=()))

    @_same_in_every_view
    def review(self) -> PairReview:
        return PairReview(self)

    def _check(self) -> Iterator[Finding | None]:
        return self.review.findings()


@dataclass(frozen=True, eq=False)
class OfOnePair(TableAnalysis):
    """Another question about a pair's rows."""

    summary: Summary | None = None

    @cached_property
    def pair(self) -> PairAnalysis:
        return PairAnalysis(self.spec, self.observations, self.summary, group=self.group)

    @cached_property
    def sample(self) -> Sample:
        return self.pair.sample

    def changed(self, **changes: Any) -> Self:
        """Give the same question about the changed pair."""
        if not self.summary:
            return super().changed(**changes)
        pair = self.pair.changed(**changes)
        return replace(self, spec=pair.spec, observations=pair.observations, summary=pair.summary)

    @property
    def n(self) -> int:
        return self.pair.n

    @property
    def dropped(self) -> int:
        return self.pair.dropped
