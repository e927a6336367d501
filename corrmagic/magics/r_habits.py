"""Terms of R's formulas that corrmagic leaves out, and what does their job."""

import re
from collections.abc import Callable

from corrmagic.names import shorten

_NAME = r"([^\W\d][\w.]*|`[^`]+`|\"[^\"]+\")"
Hint = Callable[[re.Match[str], str], str]  # from the term and the whole formula


def _given(term: re.Match[str], _: str) -> str:
    return (
        f"To hold {term[2]} fixed, write {term[1]} --control {term[2]}. "
        f"For each {term[2]} on its own, write {term[1]} --by {term[2]}."
    )


def _random_effect(term: re.Match[str], _: str) -> str:
    return (
        f"There are no mixed models here. For the relation within each {term[1]}, add --within {term[1]}. "
        "For a mixed model, use statsmodels.formula.api.mixedlm."
    )


def _no_intercept(_: re.Match[str], formula: str) -> str:
    call = f"statsmodels.formula.api.ols({shorten(formula, 120)!r}, df).fit()"
    return f"The intercept is always fitted. For a line through zero, use {call}."


def _power(term: re.Match[str], _: str) -> str:
    curve = "quadratic" if term[2] == "2" else "curve"
    return (
        f"For a curve in one predictor, write {term[1]} --fit {curve}. "
        f"Among several, write the power in parentheses: {term[1]} + ({term[1]}**{term[2]})."
    )


_HABITS: tuple[tuple[str, Hint], ...] = (
    (rf"\(1 ?\| ?{_NAME}\)", _random_effect),
    (rf"\(1 ?\+.*\| ?{_NAME}\)", _random_effect),
    (rf"\(?{_NAME} ?\| ?{_NAME}\)?", _given),
    (r"0|(.* ?)?- ?1", _no_intercept),
    (r"1", lambda *_: "The intercept is always fitted, so leave the 1 out."),
    (r"\.", lambda *_: "For each other column in turn, write y ~ *. For all at once, join their names with +."),
    (rf"(?:I\()?{_NAME} ?(?:\^|\*\*) ?(\d+)\)?", _power),
    (rf"poly\({_NAME}, ?(?:degree ?= ?)?(\d+).*\)", _power),
    (rf"(?:as\.)?factor\({_NAME}\)", lambda term, _: f"For categories, write C({term[1]})."),
    (rf"(?:s|ns|bs|lo)\({_NAME}.*\)", lambda term, _: f"For a smooth curve, write {term[1]} --fit curve."),
    (r"I\((.+)\)", lambda term, _: f"To compute a column, parentheses are enough: ({term[1].replace('^', '**')})."),
)


def hint_for(term: str, formula: str) -> str | None:
    for pattern, hint in _HABITS:
        if found := re.fullmatch(pattern, " ".join(term.split())):
            return f"{shorten(term)} is R's way. {hint(found, formula)}"
    return None
