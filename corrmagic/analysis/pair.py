"""Two variables: their coefficients, their model, their groups and their findings."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis import engine_source
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.engine_source import EngineSource
from corrmagic.analysis.family import Family
from corrmagic.analysis.robust import RobustIntervals, robust_should_lead
from corrmagic.analysis.source import PairSource, RowSource
from corrmagic.checks.codes import dates_as_numbers
from corrmagic.checks.constant import constant, is_constant
from corrmagic.checks.evidence import Fault, Outcome, Remedy, Trial, no_trial
from corrmagic.checks.review import FEWEST_ROWS, SHAPE_CODES, review
from corrmagic.checks.small_n import FEW, few_heavy_rows, small_n
from corrmagic.checks.subsets import in_groups
from corrmagic.checks.ties import ties
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, CoefficientKind, Interval, with_robust
from corrmagic.core.models.base import Model, NoFit, Scatter
from corrmagic.core.models.line import Fit, LeastSquaresLine, fit_of
from corrmagic.core.models.table import MODELS
from corrmagic.core.moments import moments_of
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.declared import codes_among
from corrmagic.inputs.grouping import level_name
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.sample import Sample
from corrmagic.spec.language import speaking, spell
from corrmagic.spec.options import OPTIONS
from corrmagic.spec.spec import Spec

CHECKED_GROUPS = 12


def coefficients_for(given: Observations) -> list[str]:
    """The names of those that are shown. Kendall has no partial form."""
    return [name for name in COEFFICIENTS if name != "kendall" or not given.controls]


@dataclass(frozen=True)
class CoefficientRow:
    """A coefficient as it is shown."""

    kind: CoefficientKind
    value: float
    ci: Interval
    pvalue: float  # adjusted, if the pair was picked from many
    bounds: Interval
    textbook_ci: Interval | None = None  # where `ci` and `pvalue` are the robust ones, what they replace


@dataclass(frozen=True, eq=False)
class PairAnalysis(Analysis):
    kind = "corr"
    given: Observations
    group: int | None = None  # only the rows with this code in given.by
    summary: Summary | None = None  # if the rows stay in an engine; `given` is then a sample of them
    picked_from: Family | None = None
    before_exclusion: "PairAnalysis | None" = None  # kept so that a click does not compute it again

    def __post_init__(self) -> None:
        _ = self.sample.transformed  # a step that cannot be taken is refused at once

    @classmethod
    def in_engine(cls, spec: Spec, summary: Summary) -> Self:
        return cls(spec, summary.observations, summary=summary)

    def changed(self, **changes: Any) -> Self:
        """Also takes `x` and `y`, the names of other columns of the table."""
        if list(changes) == ["exclude"]:
            spec = self.spec.but(exclude=tuple(sorted(changes["exclude"])))
            return replace(self, spec=spec, before_exclusion=self.all_rows)
        given = self.given
        for name, value in changes.items():
            if name in ("x", "y"):
                given = given.with_axis(name, value)
            elif OPTIONS[name].takes.is_column:
                given = given.with_extra(name, value)
        if switched := changes.keys() & {"x", "y"}:
            log = "".join(axis for axis in self.sample.log if axis not in switched)
            changes = {"x": given.columns[0].name, "y": given.columns[1].name, "log": log} | changes
        spec = self.spec.but(**changes)
        if codes := codes_among(Reading.of(spec).missing_marks):
            given = given.without_codes(codes)
        summary = self.summary and engine_source.summary_for(self.summary, spec)
        given = summary.observations if summary else given
        return replace(self, spec=spec, given=given, summary=summary, before_exclusion=None).validated()

    def shown_as(self, **changes: Any) -> Self:
        """With options that change no number, so all that has been computed still holds."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), spec=self.spec.but(**changes))
        return twin

    def at_lag(self, lag: int) -> Self:
        return replace(self, spec=self.spec.but(lag=lag), before_exclusion=None)

    def validated(self) -> Self:
        """Refuses a request that has no answer. A group or a table's pair without one just gets no numbers."""
        sample = self.sample
        _ = self.given.timeline
        if self.group is not None:
            return self
        for before, after in zip(sample.uncontrolled, sample.columns) if self.given.controls else ():
            if len(after) > 1 and not after.values.any() and not is_constant(before):
                raise CorrmagicError(
                    f"No variation is left in {after.name}: what is held fixed determines it. Hold less fixed."
                )
        if not self.is_plain_line:
            self._refuse_unfit_model()
        return self

    def _refuse_unfit_model(self) -> None:
        kind = self.model_kind
        asked = spell("fit", kind.name)
        x = self.sample.x
        if not self.has_distances:
            raise CorrmagicError(f"{asked} needs distances, which ordered categories do not have. Give them numbers.")
        if self.given.weights and not kind.takes_weights:
            raise CorrmagicError(f"{asked} is a median, which takes no {spell('weights')}. Keep one of the two.")
        if len(x) and not kind.is_defined_at(x.absolute.min()):
            row = self.sample.rows[x.values.argmin()]
            raise CorrmagicError(
                f"A {kind.label} needs x {kind.needs_x}, but {x.title} is {wording.number(x.absolute.min())} in "
                f"row {row}. Exclude such rows, or use {spell('fit', 'curve')}."
            )

    def without(self, rows: Iterable[int]) -> Self:
        return self.changed(exclude={*self.excluded, *rows})

    def require_rows(self, purpose: str) -> None:
        if self.summary:
            engine_source.refuse_rows(purpose, self.summary.scan)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.given, self.spec, self.group)

    @cached_property
    def source(self) -> PairSource:
        return EngineSource(self.summary, self.group) if self.summary else self.rows_at_hand

    @cached_property
    def rows_at_hand(self) -> RowSource:
        return RowSource(self.sample)

    @property
    def n(self) -> int:
        return self.source.n

    @property
    def excluded(self) -> tuple[int, ...]:
        return self.sample.excluded

    @property
    def confidence(self) -> float:
        return float(self.spec["confidence"])

    @property
    def has_distances(self) -> bool:
        return all(column.kind != "ordinal" for column in self.sample.columns)

    @cached_property
    def robust(self) -> RobustIntervals:
        rows = self.rows_at_hand
        if self.summary:  # the extremes that follow its random rows would inflate the variance
            extremes = range(self.summary.random_rows, len(self.given))
            rows = RowSource(replace(self.sample, spec=self.spec.but(exclude=tuple(extremes))))
        return RobustIntervals(rows, self.source, self.confidence)

    @property
    def uncontrolled_r(self) -> float:
        """Pearson's r of the same rows, with nothing held fixed."""
        x, y = self.sample.uncontrolled
        return moments_of(x.values, y.values, self.sample.weights).r

    @cached_property
    def _coefficients(self) -> dict[str, Coefficient]:
        return {}

    def coefficient(self, name: str) -> Coefficient:
        """Each is computed on its own first use: Pearson should not wait for a sort."""
        if name not in self._coefficients:
            found = self.plain_coefficient(name)
            self._coefficients[name] = with_robust(replace(found), partial(self.robust.of_coefficient, name, found))
        return self._coefficients[name]

    def plain_coefficient(self, name: str) -> Coefficient:
        """Without a robust interval, and so without a hold on the rows."""
        kind = COEFFICIENTS[name]
        is_defined = self.has_distances or not kind.needs_distances
        return self.source.coefficient(kind, self.confidence) if is_defined else Coefficient()

    def coefficient_row(self, name: str) -> CoefficientRow:
        found = self.coefficient(name)
        leads = robust_should_lead(found.ci, found.robust.ci)
        shown = found.robust if leads else found
        pvalue = self.picked_from.adjusted(name, shown.pvalue) if self.picked_from else shown.pvalue
        return CoefficientRow(
            COEFFICIENTS[name], found.value, shown.ci, pvalue, found.bounds, found.ci if leads else None
        )

    @property
    def coefficient_rows(self) -> list[CoefficientRow]:
        return [self.coefficient_row(name) for name in coefficients_for(self.given)]

    @property
    def leading_row(self) -> CoefficientRow:
        """The coefficient that stands for the pair, where there is room for only one."""
        return self.coefficient_row("pearson" if self.has_distances else "spearman")

    @cached_property
    def fit(self) -> Fit:
        if not self.has_distances or self.n == 0:
            return Fit()
        return fit_of(self.source.moments, float(self.sample.x.origin), float(self.sample.y.origin))

    @property
    def model_kind(self) -> type[Model]:
        return MODELS[self.spec["fit"]]

    @property
    def is_plain_line(self) -> bool:
        return self.model_kind is LeastSquaresLine

    @cached_property
    def line(self) -> Model | None:
        """The least-squares line, if there is one."""
        if math.isnan(self.fit.slope):
            return None
        x, y = self.sample.columns
        origins = float(x.origin), float(y.origin)
        return LeastSquaresLine(Scatter(x.values, y.values, self.source.moments, *origins, self.sample.weights))

    @cached_property
    def _fitted(self) -> tuple[Model | None, str]:
        if self.is_plain_line or self.line is None:
            return self.line, ""
        try:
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
        by = self.given.by
        levels = by.levels if by and self.group is None else ()
        return {level: replace(self, group=code, before_exclusion=None, notes=()) for code, level in enumerate(levels)}

    @property
    def all_rows(self) -> "PairAnalysis":
        """The same without any exclusion."""
        return self._unexcluded if self.excluded else self

    @cached_property
    def _unexcluded(self) -> "PairAnalysis":
        return self.before_exclusion or replace(self, spec=self.spec.but(exclude=()))

    @cached_property
    def without_flagged(self) -> Self | None:
        return self.without(self.flagged) if self.flagged and self.source.has_rows else None

    @property
    def flagged(self) -> tuple[int, ...]:
        """The rows that lie far from the rest. In an engine, by their places in the sample."""
        return next((found.rows for found in self._reviewed if found.code in ("influential", "outlier")), ())

    @cached_property
    def _reviewed(self) -> list[Finding]:
        return [fault.finding for fault in self._review(self._trial)]

    def warning_codes(self, least_shift: float = 0) -> list[str]:
        """Quicker than the findings, as no remedy is tried. With `least_shift`, only those that move r by more."""
        warnings = [fault for fault in self._review(no_trial, least_shift) if fault.finding.level == "warning"]
        return [fault.finding.code for fault in warnings if not least_shift or fault.shift > least_shift]

    def _review(self, trial: Trial, least_shift: float = 0) -> list[Fault]:
        if not self.has_distances:
            return []
        model = None if self.is_plain_line else self.model
        with speaking(self.spec.caller.language):
            moments = self.source.moments
            return review(self.sample, moments, model, trial, in_order=self.given.numbered, least_shift=least_shift)

    def _trial(self, remedy: Remedy) -> Outcome | None:
        """Tried on the rows at hand, so that an engine is not asked again."""
        if self.summary and "log" not in remedy:
            return None
        try:
            pair = replace(self, summary=None).changed(**remedy)
        except CorrmagicError:
            return None
        if pair.fit_failure or pair.n < FEWEST_ROWS:
            return None
        return Outcome(pair.n, pair.source.moments, set(pair.warning_codes()))

    @property
    def shape_findings(self) -> list[Finding]:
        return self._reviewed if self.source.has_rows else [_seen_in_a_sample(found) for found in self._reviewed]

    @property
    def shape_warnings(self) -> list[Finding]:
        return [finding for finding in self.shape_findings if finding.level == "warning"]

    @property
    def passed_review(self) -> bool:
        """Whether the checks on the shape ran, and found nothing."""
        was_reviewed = self.n >= FEWEST_ROWS and not math.isnan(self.coefficient("pearson").value)
        return was_reviewed and not any(finding.code in SHAPE_CODES for finding in self.findings)

    def _check(self) -> Iterator[Finding | None]:
        if math.isnan(self.coefficient("spearman").value):
            yield constant(self.sample.columns, "every coefficient")
        yield self._no_fit()
        yield from dates_as_numbers(self.given.columns)
        yield from self.shape_findings
        if by := self.given.by:
            checked = islice(self.groups.items(), CHECKED_GROUPS)
            warnings = {level_name(level): group.shape_warnings for level, group in checked}
            yield from in_groups(by.name, warnings, self.shape_findings)
        if self.n < FEW:  # only then is the robust interval worth its cost here
            row = self.leading_row
            yield small_n(self.n, row.ci, row.kind.symbol, row.textbook_ci)
        elif self.given.weights and self.source.moments.n < FEW:
            yield few_heavy_rows(self.given.weights.name, self.n, self.source.moments.n)
        yield from self.source.findings()
        yield ties(self.sample, self.n, self.source.tied_pairs)

    def _no_fit(self) -> Finding | None:
        checked = islice(self.groups.items(), CHECKED_GROUPS)
        failures = {f"{self.given.by.name} {level_name(level)}": group for level, group in checked if self.given.by}
        failures = {name: part for name, part in ({"all rows": self} | failures).items() if part.fit_failure}
        if not failures:
            return None
        where = f"For {wording.listing(failures, 4)}, the" if self.groups else "The"
        message = f"{where} {self.model_kind.label} {next(iter(failures.values())).fit_failure}, so none is drawn."
        if self.model_kind.name == "curve":
            return Finding("no-fit", "warning", message)
        return Finding("no-fit", "warning", f"{message} Try {spell('fit', 'curve')}.", remedy={"fit": "curve"})

    def code(self) -> str:
        by = self.given.by
        return self.spec.code(repr(by.levels[self.group]) if by and self.group is not None else "")


def _seen_in_a_sample(finding: Finding) -> Finding:
    """A sample's rows have no numbers, and of the remedies only a log scale works on summaries."""
    remedy = finding.remedy if "log" in finding.remedy else {}
    return replace(finding, message=f"{finding.message} (Seen in a sample of the rows.)", rows=(), remedy=remedy)
