"""What every analysis offers."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from corrmagic.finding import Finding, warnings_first
from corrmagic.spec.language import speaking
from corrmagic.spec.spec import Spec


@dataclass(frozen=True, eq=False)
class Analysis(ABC):
    kind: ClassVar[str]  # names the modules in views/pages and views/live that show it
    spec: Spec
    notes: tuple[Finding, ...] = field(default=(), kw_only=True)  # on the request, and on how its input was read

    @abstractmethod
    def _check(self) -> Iterable[Finding | None]: ...

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        with speaking(self.spec.caller.language):
            return warnings_first(dict.fromkeys([*self._check(), *self.notes]))

    def changed(self, **changes: Any) -> Self:
        """The same request with other options. Columns are given by name."""
        return replace(self, spec=self.spec.but(**changes))

    def rows_flagged_as(self, *codes: str) -> tuple[int, ...]:
        return next((finding.rows for finding in self.findings if finding.code in codes), ())

    def __getstate__(self) -> dict[str, Any]:
        """Without what was computed on first use."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
