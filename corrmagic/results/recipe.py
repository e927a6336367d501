"""How a result was asked for, so that its current state can be written as code again."""

import ast
import linecache
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from types import FrameType


@dataclass(frozen=True)
class Change:
    """The state of a pair's dashboard. Names are given only where the user switched columns."""

    exclude: tuple[int, ...] = ()
    log: str = ""
    columns: Mapping[str, str | None] = field(default_factory=dict)  # of "x", "y", "by" and "label"
    group: str = ""  # code for the key in `groups`


@dataclass(frozen=True)
class Recipe:
    """On its own it knows nothing of the call, and writes a general one."""

    whole_table: bool = False  # the call was for a matrix, whose first argument is the table

    def for_pair_of_table(self) -> "Recipe":
        return replace(self, whole_table=True)

    def _call(self) -> ast.Call | None:
        return None

    def code(self, change: Change) -> str:
        call = self._call()
        function, options = "cm.corr", {"x": "x", "y": "y", **({"data": "data"} if change.columns else {})}
        if call is not None:
            keywords = {word.arg or "": ast.unparse(word.value) for word in call.keywords}
            positional = ("data", "columns") if self.whole_table else ("x", "y")
            options = {"x": "", "y": ""} | dict(zip(positional, map(ast.unparse, call.args))) | keywords
            options.pop("columns", None)
            function = ast.unparse(call.func)
            function = function.removesuffix("matrix") + "corr" if self.whole_table else function
        options |= {role: repr(name) for role, name in change.columns.items()}
        options |= {"log": repr(change.log or None), "exclude": repr(list(change.exclude) or None)}
        arguments = [options.pop("x"), options.pop("y")]
        arguments += [f"{name}={text}" if name else f"**{text}" for name, text in options.items() if text != "None"]
        return f"{function}({', '.join(arguments)})" + (f".groups[{change.group}]" if change.group else "")


@dataclass(frozen=True)
class CallSite(Recipe):
    """A call of a function, whose source is looked up only if someone asks for the code."""

    file: str = ""
    end: tuple[int | None, ...] = ()  # line and column

    @classmethod
    def of(cls, frame: FrameType) -> "CallSite":
        position = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
        return cls(file=frame.f_code.co_filename, end=position[1::2])

    def _call(self) -> ast.Call | None:
        try:
            tree = ast.parse("".join(linecache.getlines(self.file)))
        except SyntaxError:
            return None
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == self.end:
                return None if any(isinstance(argument, ast.Starred) for argument in node.args) else node
        return None
