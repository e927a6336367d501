"""How a result was asked for, so that its current state can be written as code again."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, fields
from types import FrameType, SimpleNamespace
from typing import Any, ClassVar, Self

from corrmagic.spec.kinds import KINDS
from corrmagic.spec.language import Language, as_python


@dataclass(frozen=True)
class Caller:
    """A call of a function. Its source is looked up only if someone asks for the code."""

    language: ClassVar[Language] = Language.FUNCTION
    function: str = "corr"
    place: Any = None  # as much of the calling frame as it takes to find the call

    @classmethod
    def at(cls, frame: FrameType, function: str) -> Self:
        # Not the frame itself, which moves on and would keep all its variables alive.
        place = SimpleNamespace(f_code=frame.f_code, f_lasti=frame.f_lasti, f_lineno=frame.f_lineno, f_globals={})
        return cls(function, place)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the place, since compiled code cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"place": None}

    def code(self, function: str, changes: Mapping[str, Any]) -> str:
        """Write a call of `function` with the arguments as they were written, but for the changes. None removes one."""
        general = f"cm.{function}", {"data": "data"} if "x" in changes else {}
        callee, arguments = self._as_written(function) or general
        for name, value in changes.items():
            arguments[name] = as_python(value or None)
        if "x" in changes:
            arguments.pop("columns", None)
        written = [
            arguments.pop(name, name) for name in KINDS[function].operands if name != "columns" or name in arguments
        ]
        written += [f"{name}={text}" if name else f"**{text}" for name, text in arguments.items() if text != "None"]
        return f"{callee}({', '.join(written)})"

    def _as_written(self, function: str) -> tuple[str, dict[str, str]] | None:
        """Give the function's name and each argument, in the caller's words where those can be found."""
        import executing

        call = executing.Source.executing(self.place).node if self.place else None
        if not isinstance(call, ast.Call) or any(isinstance(argument, ast.Starred) for argument in call.args):
            return None
        names = KINDS[self.function].operands
        given = list(map(ast.unparse, call.args))
        given[len(names) - 1 :] = filter(None, [", ".join(given[len(names) - 1 :])])  # the last may take any number
        arguments = dict(zip(names, given))
        arguments |= {keyword.arg or "": ast.unparse(keyword.value) for keyword in call.keywords}
        callee = ast.unparse(call.func)
        if function != self.function:
            callee = callee.removesuffix(self.function) + function
        return callee, arguments
