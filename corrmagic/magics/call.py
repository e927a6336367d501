"""One use of a magic: its parsed line, its body and the names it can see. It reads every option by the table."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from corrmagic.analysis.base import Analysis
from corrmagic.analysis.request import analyse
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.factors import unmarked
from corrmagic.magics.caller import MagicCaller
from corrmagic.magics.parsing import ParsedLine, plain, scan, unquote
from corrmagic.magics.scope import Scope
from corrmagic.results.base import Result
from corrmagic.results.runs import OfRuns
from corrmagic.spec.kinds import KINDS
from corrmagic.spec.language import flag
from corrmagic.spec.option import Option, ValueKind
from corrmagic.spec.options import OPTIONS
from corrmagic.spec.spec import Spec


@dataclass(frozen=True)
class MagicCall:
    line: ParsedLine
    body: str | None
    scope: Scope
    command: str  # as it stands before the line
    spec: Spec = field(default_factory=lambda: Spec(""))  # the settings; its function is chosen later
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def of(cls, line: ParsedLine, body: str | None, scope: Scope, command: str) -> Self:
        if body is not None and "data" in line.options:
            raise CorrmagicError("The cell's body is the table, so -d has no use here. Remove one of the two.")
        call = cls(line, body, scope, command)
        settings = {name: call.read(OPTIONS[name]) for name in line.options if OPTIONS[name].takes.is_setting}
        spec = Spec.of("", settings, MagicCaller(options=line.options, body=body))
        return replace(call, spec=spec, reading=Reading.of(spec))

    @property
    def named_columns(self) -> list[tuple[Option, str]]:
        """Each name that the line gives to an option that takes columns."""
        given = [(OPTIONS[name], text) for name, text in self.line.options.items() if OPTIONS[name].takes.is_column]
        return [(option, unmarked(plain(part))) for option, text in given for part in _between_commas(text)]

    def read(self, option: Option) -> Any:
        """The value that a function would get for an option of the line."""
        text = self.line.options[option.name]
        if option.takes is ValueKind.NOTHING:
            return True
        if option.takes is ValueKind.TEXT:
            return plain(text)
        if option.takes is ValueKind.NAMES:
            names = tuple(map(plain, _between_commas(text)))
            return names[0] if len(names) == 1 else names
        if option.takes is ValueKind.COVARIATES:
            return [self._no_sum(option, part) for part in _between_commas(text)]
        if option.takes.is_column:
            if "," in scan(text).outer:
                raise CorrmagicError(f"{flag(option.name)} takes one column. Join several into one first.")
            names_groups = option.takes in (ValueKind.GROUPS, ValueKind.SUBJECTS)
            return self._no_sum(option, text) if names_groups else self.scope.resolve(text)
        if option.takes is ValueKind.ROWS:
            _check_rows(text)
        try:
            return self.scope.value(text)
        except CorrmagicError as error:
            raise CorrmagicError(f"In {flag(option.name)}: {error}") from None

    def _no_sum(self, option: Option, text: str) -> str | Named:
        """Right of ~, a+b means both columns, so here it is not taken for their sum."""
        names = [part.strip() for part in re.split(r"[+*]", text)]
        if len(set(names)) > 1 and all(map(str.isidentifier, names)) and not self.scope.is_column(text):
            both = "Part several by commas" if option.takes is ValueKind.COVARIATES else "It takes one column"
            raise CorrmagicError(
                f"In {flag(option.name)}, {text} is arithmetic. {both}; to compute one, write ({text})."
            )
        return self.scope.resolve(text)

    def save_and_gate(self, result: Result, write: Callable[[str], None] = print) -> None:
        """The file comes first, as it tells why a gate failed."""
        if path := self.spec["save"]:
            result.save(path)
        if self.spec["gate"] is not None:
            if not isinstance(result, OfRuns):
                raise CorrmagicError("--gate needs runs of many queries, and --qrels to say which is better.")
            result.gate(self.spec["gate"])
            write(f"The gate of {self.spec['gate']:g} passes.")

    def analyse(
        self,
        function: str,
        operands: Sequence[Any],
        as_typed: str = "",
        expressions: Mapping[str, str] | None = None,
        already_read: Mapping[str, Any] | None = None,
    ) -> Analysis:
        """`as_typed` and `expressions` are the operands as Copy as code should write them."""
        given = [OPTIONS[name] for name in self.line.options if name not in ("data", "truth")]
        for option in given:
            option.check_use(KINDS[function])
        data = dict(already_read or {})
        unread = [option for option in given if not option.takes.is_setting and option.name not in data]
        data |= {option.name: self.read(option) for option in unread}
        table: Any = self.scope.table or ({} if function in ("matrix", "screen") else None)
        listed = ", ".join(self.line.operands)
        as_typed = as_typed or (f"{self.line.response} ~ {listed}" if self.line.response else listed)
        caller = MagicCaller(
            options=self.line.options,
            operands=as_typed,
            expressions=expressions or {},
            body=self.body,
            command=self.command,
        )
        spec = replace(self.spec, function=function, caller=caller)
        return analyse(spec, operands, {**spec.values, **data, "data": table}, self.reading)


def _between_commas(text: str) -> list[str]:
    parts = [part.raw for part in scan(text).split(",")]
    if not all(parts):
        raise CorrmagicError(f"A name is missing beside a comma in {text}. Write the names without spaces: a,b.")
    return parts


def _check_rows(text: str) -> None:
    if re.search(r"(^|,)\d+[-:]\d+(,|$)", text):
        raise CorrmagicError("--exclude takes row numbers such as 3,7. For a stretch of rows, write range(3,8).")
    if unquote(text) is not None:
        raise CorrmagicError("--exclude takes row numbers such as 3,7, or a mask such as (df.name=='Oslo').")
