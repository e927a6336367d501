"""A pair's result whose rows stayed in their engine. Its sample serves only the picture and the findings."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NoReturn, Self

from corrmagic import wording
from corrmagic.core import coefficients
from corrmagic.core.bounds import kendall_bounds, spearman_bounds
from corrmagic.core.coefficients import Coefficient, Kendall
from corrmagic.core.concordance import Concordance, from_table, pairs_within
from corrmagic.core.density import Histogram
from corrmagic.core.moments import Moments
from corrmagic.core.scores import Errors
from corrmagic.engines.counts import BinTable
from corrmagic.engines.scan import Scan
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.findings.dropped import UNLOGGABLE
from corrmagic.findings.review import review_shape
from corrmagic.inputs.sample import Sample
from corrmagic.results.corr import CorrResult


def refuse_rows(what: str, scan: Scan) -> NoReturn:
    raise CorrmagicError(
        f"{what} needs row numbers, and these {scan.census.complete.sum():,} rows stay in {scan.table.dialect.name}, "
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

    @property
    def _x_range(self) -> tuple[float, float]:
        return self._summary.x_range(self._sample.group)

    @property
    def _tied_pairs(self) -> tuple[int, int]:
        bins = self._bins
        return pairs_within(bins.counts.sum(axis=1)[~bins.mixed_x]), pairs_within(
            bins.counts.sum(axis=0)[~bins.mixed_y]
        )

    @cached_property
    def spearman(self) -> Coefficient:
        found, bins = coefficients.spearman(self._concordance, self._confidence, None), self._bins
        return found._within(spearman_bounds(bins.counts, bins.mixed_x, bins.mixed_y)) if self._is_binned else found

    @cached_property
    def kendall(self) -> Kendall:
        found, bins = coefficients.kendall(self._concordance, self._confidence, None), self._bins
        if not self._is_binned:
            return found
        return found._within(kendall_bounds(bins.counts, bins.mixed_x, bins.mixed_y, self._concordance))

    @cached_property
    def _bounds_width(self) -> float:
        return max(high - low for low, high in (self.spearman.bounds, self.kendall.bounds)) if self._is_binned else 0.0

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
        return [self._approximate(), self._dropped_rows()]

    def _approximate(self) -> Finding | None:
        own, of_groups = self._bounds_width, max((g._bounds_width for g in self.groups.values()), default=0.0)
        if not (own or of_groups):
            return None
        groups = f" (for the groups, {wording.number(of_groups, 2)})" if of_groups > own else ""
        message = (
            f"Computed in {self._summary.scan.table.dialect.name}. The line and Pearson are exact; Spearman and "
            f"Kendall come from binned counts, with guaranteed bounds at most {wording.number(own, 2)} wide{groups}."
        )
        return Finding("approximate", "warning" if max(own, of_groups) > 0.1 else "note", message)

    def _dropped_rows(self) -> Finding | None:
        unloggable = self._summary.unloggable(self._sample.group)
        causes = {"missing or infinite": self.dropped - unloggable, UNLOGGABLE: unloggable}
        said = [f"{wording.count(n, 'row')} left out because a value is {why}." for why, n in causes.items() if n]
        return Finding("dropped-rows", "warning" if unloggable else "note", " ".join(said)) if said else None

    def _with_log(self, log: str) -> Self:
        old = self._summary.scan
        self._viewed(log=log)  # refuses what has no logarithm before any query runs
        summary = Summary(Scan(old.table, old.names, old.titles, old.by, log))
        return replace(self._viewed(given=summary.observations, log=log), _summary=summary)

    def without(self, rows: Any) -> NoReturn:
        refuse_rows("Excluding", self._summary.scan)

    def influence(self) -> NoReturn:
        refuse_rows("influence()", self._summary.scan)
