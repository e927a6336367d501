"""Something corrmagic has to say about the data."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Remedy:
    """The change that answers a finding. `exclude` applies to the finding's rows."""

    action: Literal["exclude", "log", "by"]
    argument: str = ""


@dataclass(frozen=True)
class Finding:
    """A "warning" means that the headline numbers mislead. `rows` are 0-based positions in the input."""

    code: str
    level: Literal["warning", "note"]
    message: str
    rows: tuple[int, ...] = ()
    _remedy: Remedy | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.message
