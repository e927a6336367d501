"""A pair's result whose rows stayed in their engine. Its sample serves only the picture and the findings."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NoReturn, Self

from corrmagic import wording
from corrmagic.core import coefficients
from corrmagic.core.bounds import kendall_bounds, spearman_bounds
from corrmagic.core.coefficients import Coefficient, Kendall
from corrmagic.core.concordance import Concordance, from_table
from corrmagic.core.density import Histogram
from corrmagic.core.moments import Moments
from corrmagic.core.scores import Errors
from corrmagic.engines.scan import Scan
from corrmagic.engines.summary import BinTable, Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.findings.review import review_shape
from corrmagic.inputs.sample import Sample
from corrmagic.results.corr import CorrResult


def refuse_rows(what: str, scan: Scan) -> NoReturn:
    raise CorrmagicError(
        f"{what} needs row numbers, and these {scan.census.usable.sum():,} rows stay in {scan.table.dialect.name}, "
        f"being more than {scan.table.max_rows:,}. Filter the table there, or raise --max-rows (max_rows=)."
    )


@dataclass(frozen=True, eq=False, repr=False)
class SummarisedResult(CorrResult):
    _has_rows = False
    _summary: Summary = field(kw_only=True)

    @classmethod
    def of(cls, summary: Summary, confidence: float = 0.95) -> "SummarisedResult":
        return cls(Sample(summary.observations, summary.scan.log), confidence, _summary=summary)

    @cached_property
    def _moments(self) -> Moments:
        return self._summary.moments(self._sample.group)

    @cached_property
    def _bins(self) -> BinTable:
        return self._summary.bin_table(self._sample.group)

    @cached_property
    def _concordance(self) -> Concordance:
        return from_table(self._bins.counts)

    @property
    def _histogram(self) -> Histogram:
        return self._summary.histogram(self._sample.group)

    @property
    def _errors(self) -> Errors:
        return self._summary.errors(self._sample.group)

    @property
    def _random_rows(self) -> slice:
        return slice(self._summary.random_rows)

    @property
    def n(self) -> int:
        return self._moments.n

    @property
    def dropped(self) -> int:
        return self._summary.dropped(self._sample.group)

    @property
    def _is_binned(self) -> bool:
        return bool(self._bins.mixed_x.any() or self._bins.mixed_y.any())

    @cached_property
    def spearman(self) -> Coefficient:
        found, bins = coefficients.spearman(self._concordance, self._confidence, None), self._bins
        return (
            replace(found, bounds=spearman_bounds(bins.counts, bins.mixed_x, bins.mixed_y))
            if self._is_binned
            else found
        )

    @cached_property
    def kendall(self) -> Kendall:
        found, bins = coefficients.kendall(self._concordance, self._confidence, None), self._bins
        if not self._is_binned:
            return found
        return replace(found, bounds=kendall_bounds(bins.counts, bins.mixed_x, bins.mixed_y, self._concordance))

    @cached_property
    def _sample_findings(self) -> list[Finding]:
        return review_shape(self._sample, self._moments, in_row_order=False)

    @cached_property
    def _shape_findings(self) -> list[Finding]:
        return [self._of_the_sample(finding) for finding in self._sample_findings]

    def _of_the_sample(self, finding: Finding) -> Finding:
        remedy = finding._remedy if finding._remedy and finding._remedy.action == "log" else None
        return replace(finding, message=f"{finding.message} (Seen in a sample of the rows.)", rows=(), _remedy=remedy)

    @property
    def _flagged(self) -> tuple[int, ...]:
        return next((f.rows for f in self._sample_findings if f.code in ("influential", "outlier")), ())

    @property
    def _input_findings(self) -> list[Finding | None]:
        engine, found = self._summary.scan.table.dialect.name, list[Finding | None]()
        if self._is_binned:
            reach = max((high - low for low, high in (self.spearman.bounds, self.kendall.bounds)), default=math.nan)
            message = (
                f"Computed in {engine}. The line and Pearson are exact; Spearman and Kendall come from binned counts, "
                f"with guaranteed bounds at most {wording.number(reach, 2)} wide."
            )
            found.append(Finding("approximate", "warning" if reach > 0.1 else "note", message))
        if self.dropped:
            why = "missing or infinite" + (", or without a logarithm" if self._sample.log else "")
            message = f"{wording.count(self.dropped, 'row')} left out because a value is {why}."
            found.append(Finding("dropped-rows", "note", message))
        return found

    def _with_log(self, log: str) -> Self:
        old = self._summary.scan
        self._viewed(log=log)  # refuses what has no logarithm before any query runs
        scan = Scan(old.table, old.names, old.by, log)
        if not scan.census.usable.any():
            raise CorrmagicError("No row is positive, so there is no log scale.")
        summary = Summary(scan)
        return replace(self._viewed(given=summary.observations, log=log), _summary=summary)

    def without(self, rows: Any) -> NoReturn:
        refuse_rows("Excluding", self._summary.scan)

    def influence(self) -> NoReturn:
        refuse_rows("influence()", self._summary.scan)
