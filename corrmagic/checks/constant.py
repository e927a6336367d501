"""`constant`: a column that does not vary has no correlation."""

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column


def is_constant(column: Column) -> bool:
    values = column.values
    return len(values) > 1 and values[0] == values[-1] and values.min() == values.max()


def constant(columns: tuple[Column, ...], undefined: str) -> Finding | None:
    flat = [f"{column.name} is {column.spell(column.values[0])}" for column in columns if is_constant(column)]
    if not flat:
        return None
    message = f"{wording.listing(flat)} in every row used. With nothing that varies, {undefined} is undefined."
    return Finding("constant", "warning", message)
