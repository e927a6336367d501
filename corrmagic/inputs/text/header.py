"""Telling the title and the header from the data."""

import re
from collections import Counter

from corrmagic.inputs.text.cells import VALUE_KINDS, is_value, kind_of, majority_kind
from corrmagic.inputs.text.grid import Grid, Row

_JUDGED_ROWS = 200
_YEAR = re.compile(r"(19|20)\d\d")
_CENSORED = re.compile(r"[<>≤≥~≈]=? ?-?[\d.,]+")
_TYPE_OR_UNIT = re.compile(
    r"|<\w+>|\(\D+\)|\[\D+\]|[fiu](8|16|32|64|128)|u?(tiny|small|big|huge)?int(eger)?\d*|float\d*|double|str(ing)?"
    r"|varchar|bool(ean)?|cat|enum|date|(datetime|duration|timestamp|decimal).*"
)


def value_columns(rows: list[Row]) -> dict[int, str]:
    """The places of the columns that hold values, with their kind."""
    valued = [row for row in rows[:_JUDGED_ROWS] if any(map(is_value, row.cells))]
    columns: dict[int, list[str]] = {}
    for row in valued:
        for place, cell in enumerate(row.cells):
            columns.setdefault(place, []).append(cell)
    kinds = {place: majority_kind(cells) for place, cells in columns.items()}
    return {place: kind for place, kind in kinds.items() if kind in VALUE_KINDS}


def find_header(grid: Grid, columns: dict[int, str], wanted: tuple[str, ...]) -> tuple[int | None, int]:
    """The header's position in the grid's rows, if there is one, and the first data row's."""
    rows = grid.rows[:_JUDGED_ROWS]
    header = next((place for place, row in enumerate(rows) if row.line == grid.header_line), None)
    if header is None and len(wanted) > 1:
        header = next((place for place, row in enumerate(rows[:10]) if set(wanted) <= set(row.cells)), None)
    if header is None:
        header = _row_of_names(rows, columns)
    if header is None:
        first = next((place for place, row in enumerate(rows) if not _is_title(row, rows[place + 1 :])), 0)
        if columns and not _is_numbered_header(rows[first], rows[first + 1 :], columns):
            return None, first
        header = first
    below = rows[header + 1 : header + 2]
    return header, header + 1 + any(_is_type_row(row) or _names_the_index(row, rows[header], columns) for row in below)


def _names_the_index(row: Row, header: Row, columns: dict[int, str]) -> bool:
    """As in a data frame copied from a notebook."""
    return len(row.cells) == 1 and kind_of(row.cells[0]) == "text" and not header.cells[0] and 0 in columns


def _is_type_row(row: Row) -> bool:
    """The line under the names in a Polars, DuckDB or tibble printout, or a line of units."""
    return len(row.cells) > 1 and all(_TYPE_OR_UNIT.fullmatch(cell) for cell in row.cells)


def _row_of_names(rows: list[Row], columns: dict[int, str]) -> int | None:
    """Above the first complete row of values, the row with most names over the value columns."""
    best, most = None, 1
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for place, row in enumerate(rows):
        kinds = [(kind_of(row.cell(column)), kind, row.cell(column)) for column, kind in columns.items()]
        if len(row.cells) > 1 and all(found == kind for found, kind, _ in kinds):
            break
        names = sum(found not in (kind, "empty") for found, kind, _ in kinds)
        values = any(found == kind and not _YEAR.fullmatch(cell) for found, kind, cell in kinds)
        set_apart = len(row.cells) < usual and _blank_line_follows(row, rows[place + 1 :])
        typed = best == place - 1 and _is_type_row(row)
        censored = any(_CENSORED.fullmatch(cell) for _, _, cell in kinds)
        if best is not None and (censored or _shares_a_label(row, rows[place + 1 :], columns)):
            break
        if len(row.cells) > 1 and names >= most and not (values or set_apart or typed):
            best, most = place, names
    return best


def _shares_a_label(row: Row, rest: list[Row], columns: dict[int, str]) -> bool:
    """Whether one of its texts recurs in a row of data, which makes it data too."""
    labels = [(place, cell) for place, cell in enumerate(row.cells) if cell and place not in columns]
    data = (other for other in rest if any(is_value(other.cell(place)) for place in columns))
    return any(other.cell(place) == cell for other in data for place, cell in labels)


def _blank_line_follows(row: Row, rest: list[Row]) -> bool:
    return bool(rest) and rest[0].line > row.line + 1


def _is_title(row: Row, rest: list[Row]) -> bool:
    filled = [cell for cell in row.cells if cell]
    if any(kind_of(cell) != "text" for cell in filled):
        return False
    return len(filled) == 1 or (_blank_line_follows(row, rest) and len(row.cells) < len(rest[0].cells))


def _is_numbered_header(row: Row, rest: list[Row], columns: dict[int, str]) -> bool:
    """Columns named 0, 1, 2 … by pandas, or named for years."""
    if len(row.cells) > 2 and row.cells == ["", *map(str, range(len(row.cells) - 1))]:
        return True
    places = [place for place in columns if row.cell(place)]
    if len(places) < 2 or not rest or not all(_YEAR.fullmatch(row.cell(place)) for place in places):
        return False
    years = [int(row.cell(place)) for place in places]
    below = [other.cell(place) for other in rest for place in places]
    if any(years == list(range(years[0], years[-1] + 1, step)) for step in (1, 5, 10)):
        return 3 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)
    return years == sorted(set(years)) and not any(re.fullmatch(r"[12]\d{3}", cell) for cell in below)
