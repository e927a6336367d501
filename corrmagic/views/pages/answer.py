"""The composer. A page supplies its `Answer`, and this file alone decides what a verdict says, and in which order."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from corrmagic import wording
from corrmagic.codes import CODES, heaviest_first
from corrmagic.core.coefficients import Interval
from corrmagic.finding import Finding
from corrmagic.names import shorten, with_names_apart
from corrmagic.views.text import printable

MOST_CHARACTERS = 300
WHOLE_NAMES = 10_000  # a width that shortens no name
_NAME_WIDTHS = (60, 36, 24, 16, 10)


class Name(str):
    """Words that start with a user's name, which keeps its case at the start of a sentence."""


@dataclass(frozen=True)
class Estimate:
    """A coefficient or an effect, with its doubt."""

    symbol: str
    value: float
    ci: Interval
    confidence: float
    pvalue: float = math.nan
    picked_from: int = 0  # how many pairs were tried, if it is one of many
    adjusted_pvalue: float = math.nan

    @property
    def direction(self) -> int:
        """This is 1 for a clear rise, −1 for a clear fall, and otherwise 0."""
        if not self.pvalue < 1 - self.confidence:
            return 0
        return 1 if self.value > 0 else -1

    @property
    def may_be_chance(self) -> bool:
        """This holds where the estimate is clear on its own, but not as one of many."""
        return bool(self.direction and self.picked_from and not self.adjusted_pvalue < 1 - self.confidence)

    def __str__(self) -> str:
        stated = f"{self.symbol} = {wording.fixed(self.value, 2)}"
        low, high = self.ci
        if low < high:
            stated += f", {wording.level(self.confidence)} interval {wording.from_to(low, high)}"
        return stated


@dataclass(frozen=True)
class Answer:
    """What a result says: "{conditions}{subject} {predicate}." and the sentences that may follow."""

    subject: str  # a `Name`, or our own words in lower case
    predicate: str
    conditions: str = ""  # such as "with wt held fixed, "
    estimate: Estimate | None = None  # the one that the predicate quotes
    rest: str = ""  # a sentence that belongs to the answer, and is never dropped
    asides: Sequence[str] = ()  # second sentences, the best first
    findings: Sequence[Finding] = ()
    accounts_for: Collection[str] = ()  # the codes of the warnings that the predicate has allowed for
    instead: Callable[[Finding], "Answer | None"] | None = None  # the better reading that a warning leads to

    def __str__(self) -> str:
        said = f"{self.conditions}{self.subject} {self.predicate}."
        said = wording.sentence_case(said) if self.conditions or not isinstance(self.subject, Name) else said
        return f"{said} {self.rest}".strip()


Write = Callable[[int], Answer]  # from the width of a name


def leading_warning(answer: Answer) -> Finding | None:
    """Return the warning that the verdict carries."""
    return next((one for one in heaviest_first(answer.findings) if one.code not in answer.accounts_for), None)


def _better_reading(answer: Answer) -> Answer | None:
    warning = leading_warning(answer)
    return answer.instead(warning) if warning and answer.instead and CODES[warning.code].overturns else None


def _caveat(warning: Finding, width: int) -> str:
    code = CODES[warning.code]
    if warning.columns and code.of_columns:
        return f"But {code.of_columns.format(wording.listing(warning.columns, 3, width=width))}."
    return f"But {warning.gist or code.caveat or code.phrase}."


def sentences(answer: Answer, width: int) -> list[str]:
    """Return the answer, and then the sentences that may follow it, the best first."""
    answer = _better_reading(answer) or answer
    seconds = []
    if warning := leading_warning(answer):
        seconds.append(_caveat(warning, width))
    if answer.estimate and answer.estimate.may_be_chance:
        seconds.append("Among so many pairs, that may be chance.")
    return [str(answer), *seconds, *answer.asides]


def _text(write: Write, count: int, width: int) -> str:
    return " ".join(sentences(write(width), width)[:count])


def verdict_of(write: Write) -> str:
    """Return the answer and its best second sentence. Names give way to make room, and then that sentence does."""
    is_warned = leading_warning(write(_NAME_WIDTHS[0])) is not None
    attempts = [(2, width) for width in (_NAME_WIDTHS if is_warned else _NAME_WIDTHS[:3])]
    attempts += [(1, width) for width in _NAME_WIDTHS]
    for count, width in attempts:
        text = printable(with_names_apart(partial(_text, write, count, width)))
        if len(text) <= MOST_CHARACTERS:
            return text
    return shorten(text, MOST_CHARACTERS)


def in_full(write: Write) -> str:
    """Return the verdict with whole names, however long it is."""
    return _text(write, 2, WHOLE_NAMES)
