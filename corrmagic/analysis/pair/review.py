"""What the checks find in one pair, with each remedy tried."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from corrmagic import wording
from corrmagic.checks.codes import dates_as_numbers
from corrmagic.checks.constant import constant
from corrmagic.checks.pair.evidence import Diagnosis, Outcome, Remedy, Trial, no_trial
from corrmagic.checks.pair.review import SHAPE_CODES, review
from corrmagic.checks.small_n import FEW, FEWEST_ROWS, few_heavy_rows, small_n
from corrmagic.checks.subsets import in_groups
from corrmagic.checks.ties import ties
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.spec.language import speaking, spell

if TYPE_CHECKING:
    from corrmagic.analysis.pair.analysis import PairAnalysis


@dataclass(frozen=True, eq=False)
class PairReview:
    pair: "PairAnalysis"

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return self._review(self._trial)

    @cached_property
    def warning_codes(self) -> list[str]:
        """The same warnings as in the findings, but quicker, as no remedy is tried."""
        return [found.finding.code for found in self._review(no_trial) if found.finding.level == "warning"]

    def _review(self, trial: Trial) -> list[Diagnosis]:
        pair = self.pair
        if not pair.has_distances:
            return []
        model = None if pair.is_plain_line else pair.model
        with speaking(pair.spec.caller.language):
            return review(pair.sample, pair.source.moments, model, trial, in_order=pair.observations.numbered)

    def _trial(self, remedy: Remedy) -> Outcome | None:
        """Tried on the rows at hand, so that an engine is not asked again."""
        if self.pair.summary and "log" not in remedy:
            return None
        try:
            pair = replace(self.pair, summary=None).changed(**remedy)
        except CorrmagicError:
            return None
        if pair.fit_failure or pair.n < FEWEST_ROWS:
            return None
        return Outcome(pair.n, pair.source.moments, set(pair.review.warning_codes))

    @property
    def flagged(self) -> tuple[int, ...]:
        """The rows that lie far from the rest. In an engine, by their places in the sample."""
        found = (diagnosis.finding for diagnosis in self.diagnoses)
        return next((finding.rows for finding in found if finding.code in ("influential", "outlier")), ())

    @cached_property
    def without_flagged(self) -> "PairAnalysis | None":
        return self.pair.without(self.flagged) if self.flagged and self.pair.source.has_rows else None

    @property
    def shape_findings(self) -> list[Finding]:
        found = [diagnosis.finding for diagnosis in self.diagnoses]
        return found if self.pair.source.has_rows else list(map(_seen_in_a_sample, found))

    @property
    def shape_warnings(self) -> list[Finding]:
        return [finding for finding in self.shape_findings if finding.level == "warning"]

    @property
    def found_nothing(self) -> bool:
        """Whether the checks on the shape ran, and found nothing."""
        was_reviewed = self.pair.n >= FEWEST_ROWS and not math.isnan(self.pair.coefficient("pearson").value)
        return was_reviewed and not any(finding.code in SHAPE_CODES for finding in self.pair.findings)

    def findings(self) -> Iterator[Finding | None]:
        pair = self.pair
        observations = pair.observations
        if math.isnan(pair.coefficient("spearman").value):
            yield constant(pair.sample.columns, "every coefficient")
        yield self._no_fit()
        yield from dates_as_numbers(observations.columns)
        yield from self.shape_findings
        if observations.by:
            warnings = {name: group.review.shape_warnings for name, group in pair.listed_groups.items()}
            yield from in_groups(observations.by.name, warnings, self.shape_findings)
        yield small_n(pair.n)
        if observations.weights and pair.source.moments.n < FEW <= pair.n:
            yield few_heavy_rows(observations.weights.name, pair.n, pair.source.moments.n)
        yield from pair.source.findings()
        yield ties(pair.sample, pair.n, pair.source.tied_pairs)

    def _no_fit(self) -> Finding | None:
        pair = self.pair
        by = pair.observations.by
        parts = {"all rows": pair} | {f"{by.name} {name}": group for name, group in pair.listed_groups.items() if by}
        failures = {name: part.fit_failure for name, part in parts.items() if part.fit_failure}
        if not failures:
            return None
        where = f"For {wording.listing(failures, 4)}, the" if pair.groups else "The"
        message = f"{where} {pair.model_kind.label} {next(iter(failures.values()))}, so none is drawn."
        if pair.model_kind.name == "curve":
            return Finding("no-fit", "warning", message)
        return Finding("no-fit", "warning", f"{message} Try {spell('fit', 'curve')}.", remedy={"fit": "curve"})


def _seen_in_a_sample(finding: Finding) -> Finding:
    """A sample's rows have no numbers, and of the remedies only a log scale works on summaries."""
    remedy = finding.remedy if "log" in finding.remedy else {}
    return replace(finding, message=f"{finding.message} (Seen in a sample of the rows.)", rows=(), remedy=remedy)
