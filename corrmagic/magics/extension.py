"""Registering the magics, and what happens around every use of one."""

import keyword
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import needs_local_scope, no_var_expand

from corrmagic.errors import CorrmagicError
from corrmagic.magics import completion, corr, options, rankcompare
from corrmagic.magics.line import parse
from corrmagic.magics.request import Request
from corrmagic.magics.scope import Scope
from corrmagic.progress import working
from corrmagic.results.base import Result
from corrmagic.views.cells import cells_of


def register(shell: Any) -> None:
    cells_of(shell)
    for name, run, known, text in (
        ("corr", corr.run, options.CORR, options.CORR_HELP),
        ("rankcompare", rankcompare.run, options.RANKCOMPARE, options.RANKCOMPARE_HELP),
    ):
        shell.register_magic_function(_magic(shell, name, run, known, text), "line_cell", name)
    completion.register(shell)


def _magic(shell: Any, name: str, run: Callable[[Request], Result], known: Sequence[options.Option], text: str) -> Any:
    def magic(line: str, cell: str | None = None, local_ns: dict[str, Any] | None = None) -> Result | None:
        try:
            request = Request(parse(line, known), cell, Scope({**shell.user_ns, **(local_ns or {})}))
            if "help" in request.line.options:
                print(text)
                return None
            return _answer(shell, request, run)
        except CorrmagicError as error:
            raise UsageError(str(error)) from None  # exactly this class: a subclass prints a traceback
        except MemoryError:
            raise UsageError("This needs more memory than is free. Try fewer rows or columns.") from None

    magic.__name__, magic.__doc__ = name, text
    return no_var_expand(needs_local_scope(magic))


def _answer(shell: Any, request: Request, run: Callable[[Request], Result]) -> Result:
    from corrmagic.views.show import show

    given = request.texts("var", "title")
    if "var" in given and (not given["var"].isidentifier() or keyword.iskeyword(given["var"])):
        raise CorrmagicError(f"-v needs a name for the result, such as r, not {given['var']!r}.")
    with working("Reading the data"):
        result = run(request)
        if "title" in given:
            result = replace(result, _title=given["title"])
        show(result, shell, static="static" in request.line.options)
    cells_of(shell).just_drawn = result
    if "var" in given:
        shell.user_ns[given["var"]] = result
    return result
