"""What is done to the columns before any row is left out. Each step keeps every row in its place."""

from collections.abc import Callable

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


STEPS: tuple[Callable[[Columns, Observations, Spec], Columns], ...] = (
    logarithm,
)  # fmt: skip
