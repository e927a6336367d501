"""One use of a magic: its parsed line, its body and the names it can see."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.magics.line import Line, plain
from corrmagic.magics.scope import Scope


@dataclass(frozen=True)
class Request:
    line: Line
    body: str | None
    scope: Scope

    def __post_init__(self) -> None:
        if self.body is not None and "data" in self.line.options:
            raise CorrmagicError("The cell's body is the table, so -d has no use here. Remove one of the two.")

    def texts(self, *names: str) -> dict[str, Any]:
        return {name: plain(self.line.options[name]) for name in names if name in self.line.options}

    def values(self, *names: str) -> dict[str, Any]:
        """Options that take a number, or a variable or an expression that gives one."""
        found = {}
        for name in names:
            if name in self.line.options:
                try:
                    found[name] = self.scope.value(self.line.options[name])
                except CorrmagicError as error:
                    raise CorrmagicError(f"In {flag(name)}: {error}") from None
        return found

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """An option that would have no effect is a mistake worth hearing of."""
        if given := [flag(name) for name in names if name in self.line.options]:
            raise CorrmagicError(f"{wording.listing(given)} cannot be used {reason}.")


def flag(name: str) -> str:
    return "-k" if name == "k" else "--" + name.replace("_", "-")
