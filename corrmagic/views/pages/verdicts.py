"""The phrases that the verdicts of all kinds share."""

import math
from collections.abc import Sequence

from corrmagic import wording
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rows.sample import Sample
from corrmagic.inputs.rows.steps import reversed_names
from corrmagic.inputs.text.cells import is_value
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.answer import WHOLE_NAMES, Name

_MOST_NAMED = 3
_STRENGTHS = ((0.1, "very weak"), (0.3, "weak"), (0.6, "moderate"), (0.95, "strong"), (math.inf, "very strong"))


def strength_of(value: float) -> str:
    """Return how closely two numbers follow a line. It says nothing of how large an effect is."""
    return next(word for limit, word in _STRENGTHS if abs(value) < limit)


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


def levels_in_words(column: str, levels: Sequence[object], width: int) -> list[str]:
    """Return the levels' names, for brackets after a number. One that is a number too gets its column's name."""
    return [f"{column} {name}" if is_value(name) else name for name in shorten_apart(map(level_name, levels), width)]


def conditions(sample: Sample, width: int, *, by_group: bool = False, also_held: Sequence[str] = ()) -> str:
    """Return what the answer holds under, to go before it: "with wt held fixed, "."""
    observations = sample.observations
    phrases = []
    if observations.by and sample.group is not None:
        level = level_name(observations.by.levels[sample.group])
        phrases.append(f"where {shorten(observations.by.name, width)} is {shorten(level, width)}")
    if turned := reversed_names(observations, sample.spec):
        phrases.append(f"with {wording.listing(turned, _MOST_NAMED, width=width)} reversed")
    if sample.excluded:
        phrases.append(f"without {wording.count(len(sample.excluded), 'excluded row', spell=True)}")
    # The means at x's levels are those of no one group, so their groups are said to be held fixed.
    within = observations.within
    x = sample.transformed[0]
    if within and not by_group and sample.spec.kind.response == 1 and (x.is_category or x.is_yes_or_no):
        also_held, within = [within.name, *also_held], None
    groupings = filter(None, (observations.by if by_group else None, within))
    if inside := list(dict.fromkeys(grouping.name for grouping in groupings)):
        phrases.append(f"within each {wording.listing(inside, width=width)}")
    if held := [*(control.name for control in observations.extras.get("control", ())), *also_held]:
        is_many = len(held) > _MOST_NAMED and width < WHOLE_NAMES
        names = f"{len(held)} other columns" if is_many else wording.listing(held, len(held), width=width)
        phrases.append(f"with {names} held fixed")
    if observations.weights and not observations.counts:
        phrases.append(f"weighted by {shorten(observations.weights.name, width)}")
    return "".join(f"{phrase}, " for phrase in phrases)
