"""Two measurements of the same thing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import OfOnePair
from corrmagic.analysis.tables.raters import RatersAnalysis
from corrmagic.checks.agreement import about_differences
from corrmagic.checks.codes import missing_code
from corrmagic.checks.small_n import FEW
from corrmagic.checks.tally import in_the_tally
from corrmagic.core.agreement import Agreement
from corrmagic.core.arrays import Floats, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.spec.language import spell


@dataclass(frozen=True, eq=False)
class AgreeAnalysis(OfOnePair):
    """a is x, and b is y."""

    kind = "agree"

    def validated(self) -> Self:
        if len(self.sample.log) == 1:
            raise CorrmagicError(f"Two measurements can agree only on one scale. For ratios, use {spell('log', 'xy')}.")
        return self

    @cached_property
    def differences(self) -> Floats:
        """b − a."""
        a, b = self.pair.sample.columns
        return b.minus(a)

    @property
    def means(self) -> Floats:
        """Of each row's two measurements, from a's origin."""
        return self.pair.sample.x.values + self.differences / 2

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement.of(self.differences, self.pair.source.moments, self.pair.confidence, self.sample.counts)

    @property
    def excluded_rows(self) -> tuple[Ints, Floats, Floats]:
        """Their numbers, and their two measurements from a's origin."""
        rows = traces.excluded_rows(self.pair)
        a, b = self.sample.columns
        return rows.numbers, rows.x, rows.y + float(b.origin - a.origin)

    @cached_property
    def raters(self) -> RatersAnalysis:
        return RatersAnalysis(self.spec, self.observations, group=self.group)

    def in_users_terms(self, difference: float) -> float:
        """On log scales, as the ratio b / a."""
        if not self.pair.sample.log:
            return difference
        return math.inf if difference > 308 else float(10**difference)

    def _check(self) -> Iterator[Finding | None]:
        if self.sample.counts is None:
            yield from about_differences(self.pair.sample, self.means, self.differences, self.agreement)
        else:
            cases, rows = self.sample.some_cases
            some = replace(self, spec=cases.spec, observations=cases.observations)
            found = about_differences(cases, some.means, some.differences, some.agreement)
            yield from (in_the_tally(finding, self.sample, rows) for finding in found)
        yield missing_code(self.pair.sample)
        if self.pair.n < FEW:
            yield Finding("small-n", "warning", f"With only {self.pair.n} rows, the limits are themselves uncertain.")
        yield from self.pair.source.findings()
