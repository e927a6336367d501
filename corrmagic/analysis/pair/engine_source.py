"""A pair whose rows stay in their engine, and the choice between that and fetching them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NoReturn

import numpy as np

from corrmagic import wording
from corrmagic.checks.dropped import UNLOGGABLE
from corrmagic.core.arrays import Floats
from corrmagic.core.bounds import kendall_bounds, spearman_bounds
from corrmagic.core.coefficients import Coefficient, CoefficientKind, Interval, approximated
from corrmagic.core.concordance import Concordance, from_table, pairs_within
from corrmagic.core.density import Histogram
from corrmagic.core.moments import Moments
from corrmagic.core.scores import Errors
from corrmagic.engines.scan import Scan
from corrmagic.engines.source import EngineTable
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.declared import codes_among
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.factors import unmarked
from corrmagic.inputs.rows.observations import Observations, observe
from corrmagic.inputs.rows.sample import Sample
from corrmagic.inputs.rows.steps import as_axes, logged_places
from corrmagic.inputs.table import Table
from corrmagic.spec.language import spell
from corrmagic.spec.options import OPTIONS
from corrmagic.spec.spec import Spec


def scan_of(
    table: Table | None, columns: list[tuple[Any, Any]], extras: Mapping[str, list[Any]], spec: Spec
) -> Scan | None:
    """`columns` pairs each title with what it stands for. None unless all are plain columns of an engine's table."""
    names = [name for _, name in columns]
    are_plain = all(isinstance(name, str) and name == unmarked(name) for name in chain(names, *extras.values()))
    # Codes among numbers are matched only on fetched rows.
    names_codes = spec["missing"] is not None or codes_among(list(map(str, Reading.of(spec).asked_levels)))
    if not (isinstance(table, EngineTable) and are_plain) or names_codes:
        return None
    titles = [str(title) for title, _ in columns]
    scan = Scan(table, names, titles, extras["by"][0] if "by" in extras else None, _axes(spec, titles))
    # A lag needs the table's other columns too, whose dates may show that the newest row stands first.
    return None if spec["lag"] and "time" not in extras and can_fetch(scan) else scan


def _axes(spec: Spec, titles: list[str]) -> str:
    return as_axes(logged_places(spec, titles)) if spec["log"] else ""


def can_fetch(scan: Scan) -> bool:
    return bool(scan.census.complete.sum() <= scan.table.max_rows)


def fetch(scan: Scan, extras: Mapping[str, list[str]]) -> Observations:
    table, left_behind = scan.fetch(list(chain(*extras.values())))
    variables = [(Named(title, table[name]), title) for title, name in zip(scan.titles, scan.names)]
    observations = observe(variables, table, extras)
    unfetched = sum(left_behind.values())
    if not unfetched:
        return observations
    message = f"{wording.count(unfetched, 'unusable row')} left in the engine. Row numbers count the fetched rows."
    return replace(
        observations,
        left_behind=left_behind,
        findings=(*observations.findings, Finding("dropped-rows", "note", message)),
    )


def check_request(scan: Scan, spec: Spec, options: Mapping[str, Any]) -> None:
    """Refuses what cannot be done on summaries, before any more queries run."""
    for name, value in options.items():
        option = OPTIONS[name]
        is_empty = value is None or (hasattr(value, "__len__") and not isinstance(value, str) and not len(value))
        if not (
            option.works_on_summaries or not option.ability or option.needs or is_empty or option.is_default(value)
        ):
            refuse_rows(spell(name), scan)
    _ = Sample(without_rows(scan), spec).transformed


def without_rows(scan: Scan) -> Observations:
    """Enough to check the columns' kinds."""
    return Observations(tuple(scan.column(index, np.empty(0)) for index in range(len(scan.names))))


def refuse_rows(what: str, scan: Scan) -> NoReturn:
    raise CorrmagicError(
        f"{what} needs the rows themselves, and these {scan.census.complete.sum():,} stay in "
        f"{scan.table.dialect.name}, being more than {scan.table.max_rows:,}. "
        f"Filter the table there, or raise {spell('max_rows')}."
    )


def summary_for(old: Summary, spec: Spec) -> Summary:
    """The summary that a changed Spec needs."""
    scan = old.scan
    check_request(scan, spec, spec.values)
    log = _axes(spec, scan.titles)
    return old if log == scan.log else Summary(Scan(scan.table, scan.names, scan.titles, scan.by, log))


class EngineSource:
    has_rows = False
    permutable = None

    def __init__(self, summary: Summary, group: int | None) -> None:
        self._summary = summary
        self._group = group
        self._bins = summary.bin_table(group)

    @cached_property
    def moments(self) -> Moments:
        return self._summary.moments(self._group)

    @cached_property
    def concordance(self) -> Concordance:
        return from_table(self._bins.counts)

    @property
    def n(self) -> int:
        return int(self.moments.n)

    @property
    def size(self) -> int:
        return self.n

    @property
    def rho(self) -> float:
        return self.concordance.rho

    @property
    def dropped(self) -> int:
        return self._summary.dropped(self._group)

    @property
    def tied_pairs(self) -> tuple[float, float]:
        bins = self._bins
        in_x = pairs_within(bins.counts.sum(axis=1)[~bins.mixed_x])
        in_y = pairs_within(bins.counts.sum(axis=0)[~bins.mixed_y])
        return in_x, in_y

    @property
    def x_range(self) -> tuple[float, float]:
        return self._summary.x_range(self._group)

    @property
    def histogram(self) -> Histogram:
        return self._summary.histogram(self._group)

    @cached_property
    def _bounds(self) -> dict[str, Interval]:
        """Of the coefficients that the bins leave in doubt."""
        bins = self._bins
        has_ranks = all(column.is_ordered for column in self._summary.observations.columns)
        if not (has_ranks and (bins.mixed_x.any() or bins.mixed_y.any()) and self.moments.sxx and self.moments.syy):
            return {}
        return {
            "spearman": spearman_bounds(bins.counts, bins.mixed_x, bins.mixed_y),
            "kendall": kendall_bounds(bins.counts, bins.mixed_x, bins.mixed_y, self.concordance),
        }

    @property
    def bounds_width(self) -> float:
        return max((high - low for low, high in self._bounds.values()), default=0.0)

    def coefficient(self, kind: CoefficientKind, confidence: float) -> Coefficient:
        found = kind.of(self, confidence)
        if np.isnan(found.value) or kind.name not in self._bounds:
            return found
        return approximated(found, self._bounds[kind.name])

    def errors(self, row_errors: Floats) -> Errors:
        return self._summary.errors(self._group)

    def findings(self) -> list[Finding | None]:
        return [self._approximate(), self._dropped_rows(), *self._summary.observations.findings]

    def _approximate(self) -> Finding | None:
        groups = self._summary.scan.census.groups
        codes = range(len(groups.levels)) if groups and self._group is None else ()
        own = self.bounds_width
        of_groups = max((EngineSource(self._summary, code).bounds_width for code in codes), default=0.0)
        if not (own or of_groups):
            return None
        aside = f" (for the groups, {wording.number(of_groups, 2)})" if of_groups > own else ""
        message = (
            f"Computed in {self._summary.scan.table.dialect.name}. The line and Pearson are exact; Spearman and "
            f"Kendall come from binned counts, with guaranteed bounds at most {wording.number(own, 2)} wide{aside}."
        )
        return Finding("approximate", "warning" if max(own, of_groups) > 0.1 else "note", message)

    def _dropped_rows(self) -> Finding | None:
        unloggable = self._summary.unloggable(self._group)
        causes = {"missing or infinite": self.dropped - unloggable, UNLOGGABLE: unloggable}
        said = [f"{wording.count(n, 'row')} left out because a value is {why}." for why, n in causes.items() if n]
        return Finding("dropped-rows", "warning" if unloggable else "note", " ".join(said)) if said else None
