"""Registering the magics, and what happens around every use of one."""

import keyword
from collections.abc import Callable
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import needs_local_scope, no_var_expand

from corrmagic.analysis.base import Analysis
from corrmagic.errors import CorrmagicError
from corrmagic.magics import completion, corr, rankcompare
from corrmagic.magics.call import MagicCall
from corrmagic.magics.help import help_of
from corrmagic.magics.parsing import parse
from corrmagic.magics.scope import Scope
from corrmagic.progress import working
from corrmagic.results.base import Result, result_of
from corrmagic.spec.language import Language, using_language
from corrmagic.spec.option import logging_inputs
from corrmagic.spec.options import of_magic
from corrmagic.views.ownership import widgets_by_cell

Run = Callable[[MagicCall], Analysis]


def register(shell: Any) -> None:
    widgets_by_cell(shell)
    shell.register_magic_function(_magic(shell, "corr", corr.run), "line_cell", "corr")
    shell.register_magic_function(_magic(shell, "rankcompare", rankcompare.run), "line_cell", "rankcompare")
    completion.register(shell)


def _magic(shell: Any, name: str, run: Run) -> Any:
    def magic(line: str, cell: str | None = None, local_ns: dict[str, Any] | None = None) -> Result | None:
        try:
            parsed = parse(line, of_magic(name))
            if "help" in parsed.options:
                print(help_of(name))
                return None
            scope = Scope({**shell.user_ns, **(local_ns or {})})
            with using_language(Language.MAGIC), logging_inputs(), working("Reading the data"):
                return _answer(shell, MagicCall.of(parsed, cell, scope, f"%{name}"), run)
        except CorrmagicError as error:
            raise UsageError(str(error)) from None  # exactly this class: a subclass prints a traceback
        except MemoryError:
            raise UsageError("This needs more memory than is free. Try fewer rows or columns.") from None

    magic.__name__ = name
    magic.__doc__ = help_of(name)
    return no_var_expand(needs_local_scope(magic))


def _answer(shell: Any, call: MagicCall, run: Run) -> Result:
    from corrmagic.views.show import show

    variable = call.spec["var"]
    if variable is not None and (not variable.isidentifier() or keyword.iskeyword(variable)):
        raise CorrmagicError(f"-v needs a name for the result, such as r, not {variable!r}.")
    result: Result = result_of(run(call))
    show(result, shell, static=call.spec["static"])
    widgets_by_cell(shell).just_drawn = result
    if variable:
        shell.user_ns[variable] = result
    call.save_and_gate(result)
    return result
