"""The terms that stand right of ~."""

import re
from typing import Any

import numpy as np

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.rows.design import Interaction
from corrmagic.magics.parsing import scan
from corrmagic.magics.r_habits import hint_for
from corrmagic.magics.scope import Scope
from corrmagic.names import shorten

_OPERATOR = re.compile(r"[-*/%^:|&@<>]")
_NAME_OR_CALL = re.compile(r"[^\d.]")


def term_of(scope: Scope, term: str, formula: str) -> Any:
    """A predictor, or an interaction: a * b * c or a:b:c."""
    for mark in "*:":
        parts = [part.raw for part in scan(term).split(rf"(?<![*:])\{mark}(?![*:])")]
        if len(parts) > 1 and all(map(_NAME_OR_CALL.match, parts)) and not scope.is_column(term):
            return Interaction(tuple(term_of(scope, part, formula) for part in parts), with_margins=mark == "*")
    return predictor(scope, term, formula)


def predictor(scope: Scope, term: str, formula: str) -> str | Named:
    if _is_the_users_own(scope, term) or scope.is_marked_as_factor(term):
        return scope.resolve(term)
    hint = hint_for(term, formula)
    if hint and not _is_either_of_two_conditions(scope, term):
        raise CorrmagicError(hint)
    outer = scan(term).outer
    if "," in outer:
        raise CorrmagicError("Right of ~, + joins the predictors of one fit, and commas part them. Use one of the two.")
    if _OPERATOR.search(outer):
        raise CorrmagicError(
            f"Right of ~, + separates predictors, and * or : lets them interact. "
            f"To compute one column, use parentheses: ({shorten(term)})"
        )
    return scope.resolve(term)


def _is_the_users_own(scope: Scope, term: str) -> bool:
    """Whether the term is a column of that very name, or a call of a function that the user defined."""
    called = re.fullmatch(r"(\w+)\(.*\)", term)
    return scope.is_column(term) or bool(called and callable(scope.variables.get(called[1])))


def _is_either_of_two_conditions(scope: Scope, term: str) -> bool:
    """Whether the term is Python's (a | b) of two yes-or-no values. On other numbers it would mix their bits."""
    if not re.fullmatch(r"\([^1].*\|.*\)", term):
        return False
    try:
        found = scope.resolve(term)
    except CorrmagicError:
        return False
    return isinstance(found, Named) and bool(np.isin(np.asarray(found.value), (0, 1)).all())
