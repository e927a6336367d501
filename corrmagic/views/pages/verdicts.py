"""What the verdicts of all kinds share: their length, their words for strength and doubt, and their caveats."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from corrmagic import wording
from corrmagic.checks.subsets import PHRASES
from corrmagic.core.coefficients import Interval
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rows.sample import Sample
from corrmagic.names import shorten
from corrmagic.views.pages.answer import Name
from corrmagic.views.text import printable
from corrmagic.wording import fixed

MOST_CHARACTERS = 300
WHOLE_NAMES = 10_000
_NAME_WIDTHS = (60, 36, 24, 16, 10)
_STRENGTHS = ((0.1, "very weak"), (0.3, "weak"), (0.6, "moderate"), (0.95, "strong"), (math.inf, "very strong"))

Write = Callable[[int], Sequence[str]]  # from the width of a name, the answer and then second sentences, the best first


def short_enough(write: Write) -> str:
    """The answer, with the best second sentence that leaves room for readable names."""
    versions = cache(write)
    for second in range(1, len(versions(_NAME_WIDTHS[0])) + 1):
        for width in _NAME_WIDTHS[: 3 if second + 1 < len(versions(_NAME_WIDTHS[0])) else None]:
            sentences = versions(width)
            text = printable(" ".join([sentences[0], *sentences[second : second + 1]]))
            if len(text) <= MOST_CHARACTERS:
                return text
    return shorten(text, MOST_CHARACTERS)


def strength_of(value: float) -> str:
    return next(word for limit, word in _STRENGTHS if abs(value) < limit)


def from_to(low: float, high: float) -> str:
    """The ends of a coefficient's interval, as its table has them."""
    return wording.interval(low, high).strip("[]").replace(", ", " to ")


def amounts(low: float, high: float) -> str:
    """The ends of an interval in the user's units."""
    return wording.span(low, high).strip("[]").replace(", ", " to ")


def with_interval(symbol: str, value: float, ci: Interval, confidence: float) -> str:
    stated = f"{symbol} = {fixed(value, 2)}"
    return f"{stated}, {wording.level(confidence)} interval {from_to(*ci)}" if ci[0] < ci[1] else stated


def spoken(column: Column, width: int) -> str:
    """A column's name as the subject of a sentence."""
    if column.changes_of:
        return f"the change in {shorten(column.changes_of, width)}"
    return Name(shorten(column.name, width))


def chance_in_words(y: Column, width: int) -> str:
    """Of a yes or no."""
    return f"chance that {shorten(y.name, width)} is {shorten(y.level_names[1], width)}"


def outcome_in_words(y: Column, width: int) -> str:
    """What rises or falls: the column itself or, of a yes or no, its chance."""
    return f"the {chance_in_words(y, width)}" if y.is_yes_or_no else spoken(y, width)


def conditions(sample: Sample, width: int) -> str:
    """What the answer holds under, to go before it: "With wt held fixed, "."""
    observations = sample.observations
    phrases = []
    if observations.by and sample.group is not None:
        level = level_name(observations.by.levels[sample.group])
        phrases.append(f"where {shorten(observations.by.name, width)} is {shorten(level, width)}")
    if sample.excluded:
        phrases.append(f"without {wording.count(len(sample.excluded), 'excluded row', spell=True)}")
    if observations.within:
        phrases.append(f"within each {shorten(observations.within.name, width)}")
    if controls := [shorten(control.name, width) for control in observations.extras.get("control", ())]:
        phrases.append(f"with {wording.listing(controls, 3 if width < WHOLE_NAMES else 100, width=width)} held fixed")
    if observations.weights and not observations.counts:
        phrases.append(f"weighted by {shorten(observations.weights.name, width)}")
    return wording.sentence_case("".join(f"{phrase}, " for phrase in phrases))


def sentence(opening: str, rest: str, starts_with_a_name: bool = True) -> str:
    """A user's name keeps its case, also at the start."""
    is_our_word = not starts_with_a_name or rest.startswith(("the change in ", "the chance that "))
    return f"{opening}{wording.sentence_case(rest) if is_our_word and not opening else rest}."


def caveats(findings: Iterable[Finding], names: Iterable[str]) -> list[str]:
    """The first warning about the shape, as a second sentence: with its numbers, and without."""
    warning = next((one for one in findings if one.level == "warning" and one.code in PHRASES), None)
    if warning is None:
        return []
    first = re.split(r"(?<=\S\S)\. (?=[A-Z(]|r = )", warning.message, maxsplit=1)[0].rstrip(".")
    starts_with_a_name = first.startswith(tuple(f"{name} " for name in names))
    detailed = first if starts_with_a_name else first[:1].lower() + first[1:]
    phrase = PHRASES[warning.code]
    return [f"But {detailed}.", f"But {phrase[0].lower()}{phrase[1:]}."]


def round_step(x: Column) -> tuple[float, str]:
    """A round step of x that is about as large as its spread, and that step in words."""
    if x.logged:
        return math.log10(2), "each doubling of {}"
    if x.is_yes_or_no:
        return 1.0, f"rows where {{}} is {x.level_names[1].replace('{', '{{').replace('}', '}}')}"
    spread = x.spread
    if x.kind != "number":
        step, unit = next(((days, unit) for days, unit in _UNITS_OF_TIME if spread > days), _UNITS_OF_TIME[-1])
        return step, f"each {unit} of {{}}"
    is_whole = not (x.values[:5000] % 1).any()
    step = 10.0 ** math.floor(math.log10(2 * spread)) if 0 < spread < 1e300 else 1.0
    step = max(step, 1) if is_whole else step
    return step, f"each {wording.number(step)} of {{}}"


_UNITS_OF_TIME = ((365.25, "year"), (1, "day"), (1 / 24, "hour"), (1 / 1440, "minute"), (1 / 86_400, "second"))


def factor_on_the_odds(change: float) -> str:
    """Of a change in log odds."""
    factor = math.exp(min(change, 700))
    return wording.number(factor, 2 if abs(factor - 1) > 0.2 else 3)


def amount_of(y: Column, change: float) -> str:
    """The size of a change in y, in the user's units."""
    if y.is_yes_or_no:
        return f"{wording.number(100 * abs(change), 2)} percentage points"
    if not y.logged:
        return wording.number(abs(change), 2) + (" days" if y.kind != "number" else "")
    if abs(change) > math.log10(3):
        return f"a factor of {wording.number(10 ** min(abs(change), 300), 2)}"
    return f"{wording.number(100 * abs(10**change - 1), 2)}%"
