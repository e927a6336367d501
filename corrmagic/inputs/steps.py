"""What is done to the columns before any row is left out. Each step keeps every row in its place."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.column import Column
from corrmagic.inputs.observations import Observations
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec

Columns = tuple[Column, ...]


def logarithm(columns: Columns, given: Observations, spec: Spec) -> Columns:
    logged = list(columns)
    for axis in spec["log"] or "":
        place = "xy".index(axis)
        column = columns[place]
        if column.kind in ("date", "ordinal"):
            what = "dates" if column.kind == "date" else "ordered categories"
            raise CorrmagicError(
                f"{column.name} holds {what}, which have no logarithm. Leave it out of {spell('log')}."
            )
        logged[place] = column.log10()
    return tuple(logged)


def changes(columns: Columns, given: Observations, spec: Spec) -> Columns:
    if not spec["changes"]:
        return columns
    for column in columns:
        if column.kind == "ordinal":
            raise CorrmagicError(f"{column.name} holds ordered categories, which have no distances and so no changes.")
    _refuse_unfit_series(given, spec, "changes")
    previous = given.timeline.previous
    return tuple(_less_the_previous(column, previous) for column in columns)


def _less_the_previous(column: Column, previous: Ints) -> Column:
    with np.errstate(invalid="ignore", over="ignore"):
        differences = column.minus(column.take(previous))
    differences[(previous < 0) | ~np.isfinite(column.values) | ~np.isfinite(column.values[previous])] = np.nan
    return Column(f"changes in {column.title}", differences, "number" if column.kind == "number" else "duration")


def lag(columns: Columns, given: Observations, spec: Spec) -> Columns:
    steps = int(spec["lag"])
    if not steps:
        return columns
    _refuse_unfit_series(given, spec, "lag")
    x, y = columns
    partners = given.timeline.before(steps)
    moved = x.take(partners)  # with its exact values, which stay true
    name = f"{x.name} {wording.count(abs(steps), 'row')} {'earlier' if steps > 0 else 'later'}"
    return replace(moved, name=name, values=np.where(partners < 0, np.nan, moved.values)), y


def _refuse_unfit_series(given: Observations, spec: Spec, option: str) -> None:
    timeline = given.timeline
    if not timeline.keeps_the_order:  # then rows of one time have no order to go by
        timeline.refuse_repeated_times()
    if option == "lag" and timeline.time is None and (falling := given.falling_times()):
        raise CorrmagicError(
            f"{falling} runs from the newest row to the oldest, so a lag would pair the wrong way. "
            f"Add {spell('time', falling)}."
        )
    longest = timeline.longest
    if abs(spec["lag"] if option == "lag" else 0) + spec["changes"] >= longest:
        series = "the longest series has" if given.timeline.groupings else "there are"
        raise CorrmagicError(
            f"{spell(option, spec[option])} reaches past the data: {series} only {wording.count(longest, 'row')}."
        )


# The order matters: a change in a logarithm is a rate of growth, and a lag pairs finished columns.
STEPS: tuple[Callable[[Columns, Observations, Spec], Columns], ...] = (logarithm, changes, lag)
