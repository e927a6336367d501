"""What the checks find in one pair, with each remedy tried."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from corrmagic import wording
from corrmagic.analysis.pair.reading import BetterReading, better_reading
from corrmagic.analysis.pair.source import RowSource
from corrmagic.checks.codes import dates_as_numbers, missing_code
from corrmagic.checks.constant import constant
from corrmagic.checks.pair.categories import decisive_part, sparse_table
from corrmagic.checks.pair.evidence import Outcome, Remedy, Trial, no_trial
from corrmagic.checks.pair.reversal import reversal
from corrmagic.checks.pair.review import review
from corrmagic.checks.repeated import repeated
from corrmagic.checks.small_n import FEW, FEWEST_ROWS, few_heavy_rows, small_n
from corrmagic.checks.subsets import in_groups
from corrmagic.checks.tally import in_the_tally, weights_that_count
from corrmagic.checks.ties import ties
from corrmagic.checks.yes_or_no import bend_in_log_odds, decisive_outcome, separation
from corrmagic.codes import is_about_a_shape
from corrmagic.core.arrays import Ints
from corrmagic.core.association import Association, CrossTable
from corrmagic.core.reweighting import ALMOST_ONE
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.spec.language import spell, using_language

if TYPE_CHECKING:
    from corrmagic.analysis.pair.analysis import PairAnalysis


_NO_DIRECTION = 0.03
_EXPLAIN_A_REVERSAL = ("simpson", "clusters", "missing-code", "influential")


@dataclass(frozen=True, eq=False)
class PairReview:
    pair: "PairAnalysis"

    @cached_property
    def _with_remedies(self) -> list[Finding]:
        return self._review(self._trial)

    @cached_property
    def _without_remedies(self) -> list[Finding]:
        return self._review(no_trial)

    @property
    def warnings(self) -> list[Finding]:
        """These are the warnings about the shape, found more quickly, as no remedy is tried."""
        return [found for found in self._without_remedies if found.level == "warning"]

    @property
    def warning_codes(self) -> list[str]:
        return [found.code for found in self.warnings]

    def rows_flagged_as(self, *codes: str) -> tuple[int, ...]:
        """No remedy changes which rows these are, so a table's quicker review will do for its pairs."""
        found = self._without_remedies if self.pair.picked_from else self._with_remedies
        return next((finding.rows for finding in found if finding.code in codes), ())

    def _review(self, trial: Trial) -> list[Finding]:
        pair = self.pair
        with using_language(pair.spec.caller.language):
            if pair.association:
                found = self._of_categories(pair.association)
            elif pair.is_logistic:
                found = self._of_log_odds(trial)
            else:
                found = [*self._of_numbers(trial)]
            if not any(finding and finding.code == "simpson" for finding in found):
                found.append(self._against_every_group())
        return [finding for finding in found if finding]

    def _of_numbers(self, trial: Trial) -> list[Finding]:
        pair = self.pair
        sample = pair.sample
        model = None if pair.is_plain_line else pair.model
        if pair.observations.controls and any(column.is_yes_or_no for column in sample.transformed):
            # What the controls leave of a yes or no is two bands, whose shape says nothing.
            return list(filter(None, [missing_code(sample)]))
        if sample.counts is None:
            found = review(sample, pair.source.moments, model, trial, in_order=pair.observations.numbered)
        elif coded := missing_code(sample):  # it may be too rare to show among some of the cases
            found = [coded]
        else:
            cases, rows = sample.some_cases
            of_cases = review(cases, RowSource(cases).moments, model, no_trial, in_order=False)
            found = [in_the_tally(one, sample, rows) for one in of_cases]
        if math.isnan(pair.source.moments.r) or any(one.code in _EXPLAIN_A_REVERSAL for one in found):
            return found
        turned = reversal(sample, sample.x.values, sample.y.values)
        return [turned, *found] if turned else found

    def _of_categories(self, association: Association) -> list[Finding | None]:
        pair = self.pair
        assert pair.categories is not None
        if pair.n < FEWEST_ROWS or math.isnan(association.value) or pair.summary:
            return []
        if coded := missing_code(pair.sample):
            return [coded]

        def without(rows: Ints) -> Association:
            return cast(Association, pair.without(rows.tolist()).association)

        decisive = decisive_part(pair.sample, association, without)
        is_clear = association.pvalue < 1 - pair.confidence  # scores that were fitted to noise would reverse anywhere
        return [decisive, reversal(pair.sample, *pair.categories.scores) if is_clear else None]

    def _of_log_odds(self, trial: Trial) -> list[Finding | None]:
        pair = self.pair
        sample = pair.sample
        x, y = sample.columns
        if pair.odds is None or pair.odds.fit is None:
            return []
        if coded := missing_code(sample):
            return [coded]
        turned = reversal(sample, x.values, y.values)
        if pair.odds.is_separated:
            return [turned, separation(y, [x.name])]
        bend = bend_in_log_odds(sample, y, pair.odds.fit, [x.values], [x])
        return [
            turned,
            bend and self._straightened(bend, trial),
            None if bend else decisive_outcome(sample, pair.odds.fit),
        ]

    def _straightened(self, bend: Finding, trial: Trial) -> Finding:
        x = self.pair.sample.x
        can_be_logged = x.kind == "number" and not x.logged and x.absolute.min() > 0
        outcome = trial({"log": "x"}) if can_be_logged else None
        if outcome and "curved" not in outcome.warnings:
            return replace(bend, message=f"{bend.message} A log scale straightens them.", remedy={"log": "x"})
        return replace(bend, remedy={"fit": "curve"})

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
        return Outcome(pair.n, pair.source.moments, lambda: pair.review.warning_codes)

    @property
    def flagged(self) -> tuple[int, ...]:
        """The rows that lie far from the rest. In an engine, by their places in the sample."""
        return self.rows_flagged_as("influential", "outlier")

    @cached_property
    def without_flagged(self) -> "PairAnalysis | None":
        return self.pair.without(self.flagged) if self.flagged and self.pair.source.has_rows else None

    @cached_property
    def reading(self) -> BetterReading | None:
        return better_reading(self.pair)

    @property
    def shape_findings(self) -> list[Finding]:
        found = self._with_remedies
        return found if self.pair.source.has_rows else list(map(_seen_in_a_sample, found))

    @property
    def shape_warnings(self) -> list[Finding]:
        return [finding for finding in self.shape_findings if finding.level == "warning"]

    @property
    def found_nothing(self) -> bool:
        """Whether the checks on the shape ran, and found nothing."""
        was_reviewed = self.pair.n >= FEWEST_ROWS and not math.isnan(self.pair.strength.value)
        return was_reviewed and not any(map(is_about_a_shape, self.pair.findings))

    def findings(self) -> Iterator[Finding | None]:
        pair = self.pair
        observations = pair.observations
        if math.isnan(pair.strength.value):
            yield constant(pair.sample.columns, "every coefficient")
        yield self._no_fit()
        yield from dates_as_numbers(observations.columns)
        yield from self.shape_findings
        if observations.by:
            warnings = {name: group.review.shape_warnings for name, group in pair.listed_groups.items()}
            yield from in_groups(observations.by.name, warnings, self.shape_findings)
        yield self._repeated()
        yield weights_that_count(observations)
        yield small_n(pair.n)
        if isinstance(pair.association, CrossTable):
            yield sparse_table(pair.association, pair.inference.is_robust, 1 - pair.confidence)
        if observations.weights and pair.source.moments.n < FEW <= pair.n:
            yield few_heavy_rows(observations.weights.name, pair.n, pair.source.moments.n)
        yield from pair.source.findings()
        if pair.is_numeric:
            yield ties(pair.sample, pair.n, pair.source.tied_pairs)

    def _repeated(self) -> Finding | None:
        pair = self.pair
        if not (pair.source.has_rows and pair.group is None and abs(pair.strength.value) < ALMOST_ONE):
            return None

        def widening(cluster: str) -> float:
            try:
                clustered = pair.changed(cluster=cluster)
            except CorrmagicError:
                return 1.0
            own, other = (one.strength.ci if one.association else one.fit.slope_ci for one in (pair, clustered))
            return (other[1] - other[0]) / (own[1] - own[0]) if own[1] > own[0] else 1.0

        x, y = (column.values for column in pair.sample.columns)
        return repeated(
            pair.sample, *(pair.categories.scores if pair.categories and pair.association else (x, y)), widening
        )

    def _against_every_group(self) -> Finding | None:
        """Return the reversal that the asked groups show, however faint the overall relation is."""
        pair = self.pair
        by = pair.observations.by
        if by is None or pair.group is not None or not pair.is_numeric:
            return None
        overall = pair.source.moments.r
        own = [group.source.moments.r for level, group in pair.groups.items() if level is not None]
        if len(own) < 2 or not all(r * overall < 0 for r in own) or pair.n < FEW or abs(overall) < _NO_DIRECTION:
            return None
        message = f"Every group of {by.name} points against the overall relation. Read the groups' numbers."
        return Finding("simpson", "warning", message, columns=(by.name,))

    def _no_fit(self) -> Finding | None:
        pair = self.pair
        by = pair.observations.by
        parts = {"all rows": pair} | {f"{by.name} {name}": group for name, group in pair.listed_groups.items() if by}
        failures = {name: part.fit_failure for name, part in parts.items() if part.fit_failure}
        if not failures or pair.is_logistic:  # `separation` says that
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
