"""What every analysis offers."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Self

from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding, warnings_first
from corrmagic.inputs.columns.declared import codes_among
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell, using_language
from corrmagic.spec.options import OPTIONS
from corrmagic.spec.spec import Spec

_LISTED_GROUPS = 12
FEWEST_UNITS = 3


@dataclass(frozen=True, eq=False)
class Analysis(ABC):
    kind: ClassVar[str]  # names the modules in views/pages and views/live that show it
    spec: Spec
    notes: tuple[Finding, ...] = field(default=(), kw_only=True)  # on the request, and on how its input was read

    @abstractmethod
    def _check(self) -> Iterable[Finding | None]: ...

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        with using_language(self.spec.caller.language):
            return tuple(map(self._for_the_screen, warnings_first(dict.fromkeys([*self._check(), *self.notes]))))

    def _for_the_screen(self, finding: Finding) -> Finding:
        return finding

    def changed(self, **changes: Any) -> Self:
        """The same request with other options. Columns are given by name."""
        return replace(self, spec=self.spec.but(**changes))

    def code(self) -> str:
        return self.spec.code()

    def rows_flagged_as(self, *codes: str) -> tuple[int, ...]:
        return next((finding.rows for finding in self.findings if finding.code in codes), ())

    def forget(self) -> None:
        """Frees what was computed on first use. It is computed again if anyone asks."""
        for name in vars(self).keys() - self.__getstate__().keys():
            del vars(self)[name]

    def __getstate__(self) -> dict[str, Any]:
        """Without what was computed on first use."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}


@dataclass(frozen=True, eq=False)
class TableAnalysis(Analysis):
    """One of a table's rows. It reads them through `sample`, so no step can pass it by."""

    observations: Observations
    group: int | None = field(default=None, kw_only=True)  # only the rows with this code in observations.by

    def __post_init__(self) -> None:
        for other in ("weights", "time") if self.observations.counts else ():
            if other in self.observations.extras:
                raise CorrmagicError(f"A tally's cases are all alike, so {spell('counts')} takes no {spell(other)}.")
        _ = self.sample.transformed  # a step that cannot be taken is refused at once

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.observations, self.spec, self.group)

    @property
    def n(self) -> Any:
        return self.sample.size

    @property
    def dropped(self) -> int:
        return self.sample.cases_in(self.sample.dropped_rows)

    @property
    def excluded(self) -> tuple[int, ...]:
        return self.sample.excluded

    @property
    def confidence(self) -> float:
        return float(self.spec["confidence"])

    def _for_the_screen(self, finding: Finding) -> Finding:
        return self.observations.with_guessed_labels(finding)

    def validated(self) -> Self:
        """Refuses a request that has no answer. A group or a table's pair without one just gets no numbers."""
        _ = self.sample.timeline  # refuses repeated times
        if cluster := self.observations.cluster:
            if self.spec["intervals"] == "textbook":
                raise CorrmagicError(
                    f"The textbook's intervals count rows. Keep {spell('cluster')} or {spell('intervals', 'textbook')}."
                )
            if len(self.sample) and self.group is None and self.sample.unit_count < FEWEST_UNITS:
                raise CorrmagicError(
                    f"{cluster.name} names fewer than {FEWEST_UNITS} units, which give no interval. "
                    f"To read each apart, use {spell('by', cluster.name)}."
                )
        return self

    def changed(self, **changes: Any) -> Self:
        observations = self.observations
        for name, value in changes.items():
            if name in OPTIONS and OPTIONS[name].takes.is_column:
                observations = observations.with_extra(name, value)
        if "exclude" in changes:
            changes["exclude"] = tuple(sorted(changes["exclude"]))
        spec = self.spec.but(**changes)
        if codes := codes_among(Reading.of(spec).missing_marks):
            observations = observations.without_codes(codes)
        return replace(self, spec=spec, observations=observations).validated()

    def without(self, rows: Iterable[int]) -> Self:
        return self.changed(exclude={*self.excluded, *rows})

    @cached_property
    def groups(self) -> dict[Any, Self]:
        """With `by`, the same analysis of each group's rows."""
        by = self.observations.by
        levels = by.levels if by and self.group is None else ()
        return {level: replace(self, group=code, notes=()) for code, level in enumerate(levels)}

    @property
    def listed_groups(self) -> dict[str, Self]:
        """By name, those that are checked and shown."""
        return {level_name(level): group for level, group in islice(self.groups.items(), _LISTED_GROUPS)}

    def code(self) -> str:
        by = self.observations.by
        return self.spec.code(repr(by.levels[self.group]) if by and self.group is not None else "")
