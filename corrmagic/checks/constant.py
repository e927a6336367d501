"""`constant`: a column that does not vary has no correlation."""

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column


def constant(columns: tuple[Column, ...], undefined: str) -> Finding | None:
    flat = [f"{column.name} is {column.spell(column.values[0])}" for column in columns if column.is_constant]
    if not flat:
        return None
    message = f"{wording.listing(flat)} in every row used. With nothing that varies, {undefined} is undefined."
    return Finding("constant", "warning", message)
