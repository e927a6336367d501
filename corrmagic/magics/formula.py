"""What stands right of ~."""

import re

import numpy as np

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.factors import MARKED_AS_FACTOR, as_factor
from corrmagic.inputs.variables import Named, named
from corrmagic.magics.parsing import scan
from corrmagic.magics.r_habits import hint_for
from corrmagic.magics.scope import Scope
from corrmagic.names import shorten

_OPERATOR = re.compile(r"[-*/%^:|&@<>]")


def is_marked_as_factor(scope: Scope, term: str) -> bool:
    return bool(MARKED_AS_FACTOR.fullmatch(term)) and not _is_the_users_own(scope, term)


def predictor(scope: Scope, term: str, formula: str) -> str | Named:
    if _is_the_users_own(scope, term):
        return scope.resolve(term)
    if marked := MARKED_AS_FACTOR.fullmatch(term):
        found = scope.resolve(marked[1].strip())
        return as_factor(named(scope.table.variable(found) if scope.table else found, marked[1]))
    hint = hint_for(term, formula)
    if hint and not _is_either_of_two_conditions(scope, term):
        raise CorrmagicError(hint)
    outer = scan(term).outer
    if "," in outer:
        raise CorrmagicError("Right of ~, + joins the predictors of one fit, and commas part them. Use one of the two.")
    if _OPERATOR.search(outer):
        raise CorrmagicError(
            f"Right of ~, only + separates predictors. To compute one column, use parentheses: ({shorten(term)})"
        )
    return scope.resolve(term)


def _is_the_users_own(scope: Scope, term: str) -> bool:
    """A column of that very name, or a call of a function that the user defined."""
    called = re.fullmatch(r"(\w+)\(.*\)", term)
    return scope.is_column(term) or bool(called and callable(scope.variables.get(called[1])))


def _is_either_of_two_conditions(scope: Scope, term: str) -> bool:
    """(a | b) is Python's own if a and b are yes or no. On other numbers it would mix their bits."""
    if not re.fullmatch(r"\([^1].*\|.*\)", term):
        return False
    try:
        found = scope.resolve(term)
    except CorrmagicError:
        return False
    return isinstance(found, Named) and bool(np.isin(np.asarray(found.value), (0, 1)).all())
