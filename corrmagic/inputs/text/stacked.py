"""Several tables under each other in one file or sheet, which must never be pooled."""

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.header import count_values, find_top, kinds_of_columns
from corrmagic.spec.language import spell

_LOOK_AHEAD = 30


def chosen_table(rows: list[Row], reading: Reading, source: str) -> list[Row]:
    """The rows of the table that was asked for, with its title and its notes."""
    parts = _parts(rows)
    if (line := reading.header_line) and reading.table is None:
        return next((part for part in parts if part[-1].line >= line), rows)
    # Details of a station, or a legend, have their own header too.
    tables = parts if len(parts) == 1 else [part for part in parts if _is_substantial(part)] or [rows]
    if reading.table is not None:
        if int(reading.table) > len(tables):
            found = wording.count(len(tables), "table")
            raise CorrmagicError(f"{source} holds {found}, so {spell('table', int(reading.table))} names none.")
        return tables[int(reading.table) - 1]
    if len(tables) == 1:
        return tables[0]
    wanted = set(reading.wanted)
    with_the_names = [table for table in tables if any(wanted <= set(row.cells) for row in table[:_LOOK_AHEAD])]
    if len(with_the_names) == 1:
        return with_the_names[0]
    starts = wording.listing(table[0].line for table in tables)
    raise CorrmagicError(
        f"{source} holds {len(tables)} tables, which start on lines {starts}. "
        f"Choose one with {spell('table', 1)}, or join them under one header."
    )


def _parts(rows: list[Row]) -> list[list[Row]]:
    """The tables in the rows. One starts below data, after a blank line or with a title, and has its own header."""
    starts = [0]
    has_data = False
    for index in range(1, len(rows)):
        row = rows[index]
        above = rows[index - 1]
        has_data = has_data or (len(above.cells) > 1 and any(map(is_value, above.cells)))
        is_a_title = len(row.cells) == 1 and kind_of(row.cells[0]) == "text"
        may_start = is_a_title or (row.line > above.line + 1 and row.is_set_apart_from(above))
        if has_data and may_start and _starts_with_a_header(rows[index : index + _LOOK_AHEAD]):
            starts.append(index)
            has_data = False
    return [rows[start:end] for start, end in zip(starts, [*starts[1:], None])]


def _starts_with_a_header(rows: list[Row]) -> bool:
    first = rows[0].filled
    if len(first) > 1 and is_value(first[-1]) and len(first[-1]) != len("2024"):
        return False  # the quick answer, for a text with a blank line after every row
    kinds = kinds_of_columns(rows)
    top = find_top(rows, kinds)
    if not kinds or top.header is None or any(count_values(row, kinds) > 1 for row in rows[: top.header]):
        return False
    data = [row for row in rows[top.data : top.data + 2] if count_values(row, kinds)]
    return len(data) == 2 and not any(is_value(row.cells[-1]) for row in rows[: top.header] if len(row.cells) > 1)


def _is_substantial(rows: list[Row]) -> bool:
    kinds = kinds_of_columns(rows)
    top = find_top(rows, kinds)
    data = sum(bool(count_values(row, kinds)) for row in rows[top.data : top.data + _LOOK_AHEAD])
    return data > 1 if len(kinds) > 1 else data > 2 and top.header is not None
