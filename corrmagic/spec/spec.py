"""A request as frozen data. A dashboard's controls make new ones, and all else follows from them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from corrmagic.finding import Finding
from corrmagic.spec.caller import Caller
from corrmagic.spec.kinds import KINDS, RequestKind
from corrmagic.spec.language import Language, spell
from corrmagic.spec.option import Source
from corrmagic.spec.options import OPTIONS


@dataclass(frozen=True)
class Spec:
    """`values` holds plain data only: settings as given, columns by their names, and rows by their numbers."""

    function: str
    values: Mapping[str, Any] = field(default_factory=dict)
    caller: Caller = field(default_factory=Caller)
    changed: tuple[str, ...] = ()  # options and operands that are no longer as the caller wrote them
    files_read: Collection[str] = ()  # by their real paths
    whole: "Spec | None" = None  # the request that this one is a part of
    key: str = ""  # as code, what picks this part from the result of the whole

    @classmethod
    def of(cls, function: str, arguments: Mapping[str, Any], caller: Caller) -> Self:
        """Make a Spec from the settings among a call's keyword arguments, each of them checked."""
        settings = {name: value for name, value in arguments.items() if OPTIONS[name].takes.is_setting}
        return cls(function, _checked(settings), caller)

    @property
    def kind(self) -> RequestKind:
        return KINDS[self.function]

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name, OPTIONS[name].default)

    def but(self, **changes: Any) -> Self:
        """Give the Spec with other options, or other columns as x and y. An option's default takes it away."""
        kept = {name: value for name, value in self.values.items() if name not in changes}
        changed = tuple(dict.fromkeys([*self.changed, *changes]))
        return replace(self, values=kept | _checked(changes), changed=changed)

    def part(self, *key: str, function: str = "", **changes: Any) -> Self:
        """Give the request for `result[key]`, which may be of another function and lack some of the options."""
        part = replace(self.but(**changes), function=function or self.function, changed=())
        return replace(part, whole=self, key=", ".join(map(repr, key)))

    def code(self, group: str = "", suffix: str = "") -> str:
        """Write the line that asks for this, as the caller would.

        `group` is code for a key of `groups`, and `suffix` is code that picks a part of the result.
        """
        suffix = f".groups[{group}]{suffix}" if group else suffix
        changes = {name: self.values.get(name) for name in self.changed}
        if self.whole:
            return self.whole.but(**changes).code(suffix=f"[{self.key}]{suffix}")
        line = self.caller.code(self.function, changes)
        if self.caller.language is Language.FUNCTION:
            return line + suffix
        # Nothing can follow a paste in its cell, so there the line gives the whole.
        return f"result = {line}\nresult{suffix}" if suffix and "\n" not in line else line

    def unused_options(self, sources: Collection[Source]) -> tuple[Finding, ...]:
        """Give a note for each option that was given, though the input had nothing for it to act on."""
        options = [OPTIONS[name] for name in self.values if name in OPTIONS]
        return tuple(
            Finding("unused-option", "note", f"{spell(option.name)} had no effect: it applies to {option.needs.value}.")
            for option in options
            if option.needs and option.needs not in sources
        )


def _checked(values: Mapping[str, Any]) -> dict[str, Any]:
    """Check the values, and drop those that only repeat the default, or are None."""
    checked = {}
    for name, value in values.items():
        option = OPTIONS.get(name)
        if option and (value is None or option.is_default(value)):
            continue
        if option:
            option.check(value)
        checked[name] = value
    return checked
