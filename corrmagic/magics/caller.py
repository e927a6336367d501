"""The caller that writes a dashboard's state as a magic again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from corrmagic.spec.caller import Caller
from corrmagic.spec.language import Language, as_flag, flag, quote
from corrmagic.spec.option import ValueKind
from corrmagic.spec.options import OPTIONS

_NOT_STATE = ("var", "static", "save", "gate")


def _written(name: str, value: Any) -> str:
    """An option as it is typed. Text that could be a column's name or Python needs quotes, but a setting does not."""
    is_bare = OPTIONS[name].takes is ValueKind.TEXT and isinstance(value, str) and re.fullmatch(r"[\w.:-]+", value)
    return f"{flag(name)} {value}" if is_bare else as_flag(name, value)


@dataclass(frozen=True)
class MagicCaller(Caller):
    language = Language.MAGIC
    options: Mapping[str, str] = field(default_factory=dict)  # as typed
    operands: str = ""  # as typed
    expressions: Mapping[str, str] = field(default_factory=dict)  # by name, the operands that are not columns
    body: str | None = None
    command: str = "%corr"

    def code(self, function: str, changes: Mapping[str, Any]) -> str:
        flags = {name: f"{flag(name)} {text}".strip() for name, text in self.options.items() if name not in _NOT_STATE}
        for name, value in changes.items():
            if name not in ("x", "y"):
                flags[name] = _written(name, value) if value else ""
        operands = self.operands
        if "x" in changes:
            operands = f"{self._operand(changes['y'])} ~ {self._operand(changes['x'])}"
        magic = self.command if self.body is None else self.command.replace("%", "%%")
        line = " ".join(filter(None, [magic, flags.pop("data", ""), operands, *flags.values()]))
        return line if self.body is None else f"{line}\n{self.body}"

    def _operand(self, name: str) -> str:
        expression = self.expressions.get(name)
        if expression is None:
            return quote(name)
        return expression if expression.isidentifier() else f"({expression})"
