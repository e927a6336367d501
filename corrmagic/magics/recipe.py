"""Writing a dashboard's state as a magic again."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from corrmagic.magics.line import quote
from corrmagic.magics.request import flag
from corrmagic.results.recipe import Change, Recipe

_NOT_STATE = ("var", "static", "exclude", "log")


@dataclass(frozen=True)
class MagicLine(Recipe):
    options: Mapping[str, str] = field(default_factory=dict)  # as typed
    pair: str = ""  # the operands, as typed
    expressions: Mapping[str, str] = field(default_factory=dict)  # by name, those that are not columns
    body: str | None = None

    def code(self, change: Change) -> str:
        names = {role: name and self._operand(name) for role, name in change.columns.items()}
        pair = f"{names.pop('y')} ~ {names.pop('x')}" if "x" in names else self.pair
        options: dict[str, str | None] = {k: v for k, v in self.options.items() if k not in _NOT_STATE}
        options |= {**names, "log": change.log, "exclude": ",".join(map(str, change.exclude))}
        data = options.pop("data", None)
        words = ["%corr" if self.body is None else "%%corr", data and f"-d {data}", pair]
        line = " ".join(filter(None, [*words, *(f"{flag(name)} {value}" for name, value in options.items() if value)]))
        if self.body is not None:
            return f"{line}\n{self.body}"
        return f"result = {line}\nresult.groups[{change.group}]" if change.group else line

    def _operand(self, name: str) -> str:
        text = self.expressions.get(name)
        return quote(name) if text is None else text if text.isidentifier() else f"({text})"
