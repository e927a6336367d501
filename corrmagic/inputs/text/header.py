"""Where the block of data starts, and which of the lines above it name its columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from corrmagic.inputs.text.cells import VALUE_KINDS, is_value, kind_of, majority_kind
from corrmagic.inputs.text.grid import Row

JUDGED_ROWS = 200
Kinds = dict[int, str]  # the places of the columns that hold values, with their kind
_YEAR = re.compile(r"(19|20)\d\d")
_RESPONDENT = re.compile(r"respondent[ _]?id", re.IGNORECASE)
_SPOILT_NUMBER = re.compile(r"([<>≤≥~≈]=? ?)?-?[\d.,]+( \w{1,3})?")  # censored or flagged
TYPE_OR_UNIT = re.compile(
    r"|<\w+>|\(\D+\)|\[\D+\]|[fiu](8|16|32|64|128)|u?(tiny|small|big|huge)?int(eger)?\d*|float\d*|double|str(ing)?"
    r"|varchar|bool(ean)?|cat|enum|date|(datetime|duration|timestamp|decimal).*"
    r"|[kcmµμnMGh]?(m|g|s|l|L|N|Pa|Wh?|V|A|Hz|J|K|t|mol|bar)[²³23]?(/.+)?|[%$€£-]|°.*|deg.{0,2}|h|hours|days|min|ppm|pcs|USD|EUR"
)


def kinds_of_columns(rows: list[Row]) -> Kinds:
    """The columns that hold values, each with the kind that most of its rows agree on."""
    valued = [row for row in rows[:JUDGED_ROWS] if any(map(is_value, row.cells))]
    columns: dict[int, list[str]] = {}
    for row in valued:
        for index, cell in enumerate(row.cells):
            columns.setdefault(index, []).append(cell)
    # What only a title or a stray note reaches is no column.
    fewest = 2 if len(valued) > 4 else 1
    kinds = {index: majority_kind(cells) for index, cells in columns.items() if sum(map(bool, cells)) >= fewest}
    return {index: kind for index, kind in kinds.items() if kind in VALUE_KINDS}


def count_values(row: Row, kinds: Kinds) -> int:
    """The number of cells that agree in kind with their column."""
    return sum(kind_of(row.cell(index)) == kind for index, kind in kinds.items())


def names_in(row: Row, kinds: Kinds) -> list[str]:
    """The cells that disagree in kind with their column."""
    return [row.cell(index) for index, kind in kinds.items() if kind_of(row.cell(index)) not in (kind, "empty")]


@dataclass(frozen=True)
class Top:
    """The indexes of the header and of the first row of data."""

    header: int | None
    data: int


def find_top(rows: list[Row], kinds: Kinds, header: int | None = None) -> Top:
    """The top of the table. `header` is the index of the row of names, if that is known."""
    rows = rows[: (header or 0) + JUDGED_ROWS]
    if header is None:
        header = _row_of_names(rows, kinds)
    if header is None:
        first = next((index for index, row in enumerate(rows) if not _is_title(row, rows[index + 1 :], kinds)), 0)
        if kinds:
            return Top(None, first)
        header = first  # a table of text alone
    data = header + 1 + (len(rows) > header + 2 and _is_a_surveys_second_line(rows[header + 1], rows[header]))
    while data < len(rows) - 1 and _continues_the_header(rows[data], rows[data + 1 :], kinds):
        data += 1
    return Top(header, data)


def _row_of_names(rows: list[Row], kinds: Kinds) -> int | None:
    """The row with most different names over the value columns, above the first complete row of values."""
    best = None
    most = 0
    usual_width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for index, row in enumerate(rows):
        rest = rows[index + 1 :]
        if _is_numbered_header(row, rest, kinds) and (best is None or most < count_values(row, kinds)):
            return index
        if len(row.cells) > 1 and count_values(row, kinds) == len(kinds):
            break
        if best is not None and _is_spoilt_data(row, rest, kinds):
            break
        names = len(set(names_in(row, kinds)))
        values = [row.cell(index) for index, kind in kinds.items() if kind_of(row.cell(index)) == kind]
        is_set_apart = len(row.cells) < usual_width and _blank_line_follows(row, rest)
        could_be_names = all(map(_YEAR.fullmatch, values)) or (best is None and names > 2 * len(values))
        if len(row.cells) < 2 or not names or is_set_apart or not could_be_names:
            continue
        # Of two lines that could be the header, the upper is a title, if it is a sentence with one comma.
        follows_on = best is not None and row.line - rows[best].line == index - best
        is_second_line = follows_on and (_is_type_row(row) or (names == most and len(rows[best or 0].cells) > 2))
        if names >= most and not is_second_line:
            best = index
            most = names
    return best


def _continues_the_header(row: Row, rest: list[Row], kinds: Kinds) -> bool:
    """Whether the row is a further line of the header: units, types, a ticker or a question's text."""
    names = names_in(row, kinds)
    if _is_type_row(row) and any(kind_of(cell) != "empty" for cell in row.cells):
        # Over columns of text alone, N is more likely a no than a newton.
        return bool(names) or not (text_recurs(row, rest) or any(len(cell) == 1 for cell in row.cells))
    fills_the_row = 2 * len(names) > len(kinds) or names == row.filled
    return bool(names) and fills_the_row and not count_values(row, kinds) and not _is_spoilt_data(row, rest, kinds)


def _is_a_surveys_second_line(row: Row, header: Row) -> bool:
    """Whether the row is SurveyMonkey's: "Response" or a part under each question, and nothing under the id."""
    if _RESPONDENT.fullmatch(header.cell(0)) and not row.cell(0):
        return True
    return bool(row.filled) and {"Response", "Open-Ended Response"}.issuperset(row.filled) and len(row.filled) > 1


def _is_type_row(row: Row) -> bool:
    """Whether the row holds units, or types as in a Polars, DuckDB or tibble printout."""
    return len(row.cells) > 1 and all(TYPE_OR_UNIT.fullmatch(cell) for cell in row.cells)


def _is_spoilt_data(row: Row, rest: list[Row], kinds: Kinds) -> bool:
    """Whether the row is data despite its text: it has something like <5, or a text that recurs in a row of data."""
    if any(map(_SPOILT_NUMBER.fullmatch, names_in(row, kinds))):
        return True
    return text_recurs(row, (other for other in rest if count_values(other, kinds)))


def text_recurs(row: Row, others: Iterable[Row]) -> bool:
    """Whether one of the row's texts stands in the same column of another row, as a level does."""
    texts = [(index, cell) for index, cell in enumerate(row.cells) if cell and kind_of(cell) == "text"]
    return any(other.cell(index) == cell for other in others for index, cell in texts)


def _blank_line_follows(row: Row, rest: list[Row]) -> bool:
    return bool(rest) and rest[0].is_set_apart_from(row)


def _is_title(row: Row, rest: list[Row], kinds: Kinds) -> bool:
    """Whether the row is a title. One may hold a date or a number, but none that belongs to a column."""
    if "text" not in map(kind_of, row.filled) or count_values(row, kinds):
        return False
    return len(row.filled) == 1 or (_blank_line_follows(row, rest) and len(row.cells) < len(rest[0].cells))


def _is_numbered_header(row: Row, rest: list[Row], kinds: Kinds) -> bool:
    """Whether the row names the columns 0, 1, 2 … as pandas does, or names them for years."""
    if len(row.cells) > 2 and row.cells == ["", *map(str, range(len(row.cells) - 1))]:
        return True
    indexes = [index for index, kind in kinds.items() if kind_of(row.cell(index)) == kind]
    if len(indexes) < 2 or not rest or not all(_YEAR.fullmatch(row.cell(index)) for index in indexes):
        return False
    years = [int(row.cell(index)) for index in indexes]
    below = [other.cell(index) for other in rest if other.cells != row.cells for index in indexes]
    in_order = sorted(years)
    are_even = any(in_order == list(range(in_order[0], in_order[-1] + 1, step)) for step in (1, 5, 10))
    if are_even or (len(years) > 2 and years == sorted(set(years))):
        return 3 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)
    return years == sorted(set(years)) and not any(re.fullmatch(r"[12]\d{3}", cell) for cell in below)


def may_be_names(row: Row, kinds: Kinds) -> bool:
    """Whether a first row that counts as data may also be a header: of years, or of numbers that rise from 0."""
    cells = [row.cell(index) for index in kinds]
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    numbers = list(map(int, cells))
    has_a_corner = kind_of(row.cell(0)) == "text"
    counts_from_zero = numbers[0] == 0 and (has_a_corner or numbers == list(range(len(numbers))))
    return numbers == sorted(set(numbers)) and (counts_from_zero or all(map(_YEAR.fullmatch, cells)))


def names_of(header: Row, further_lines: list[Row]) -> list[str]:
    """The columns' names. One that is repeated gets what the further lines of the header say of each column."""
    names = [" ".join(cell.split("\n")) for cell in header.cells]
    for line in further_lines:
        if len(line.cells) == 1 and names[0]:  # pandas names the index on a line of its own
            names[0] = line.cells[0]
            continue
        if _is_a_surveys_second_line(line, header):
            names = _with_the_parts_of_questions(names, line)
            continue
        names += [""] * (len(line.cells) - len(names))
        for index in range(1, len(names)):  # a name that is merged across columns stands over the first
            if not names[index] and line.cell(index) and line.cell(index - 1):
                names[index] = names[index - 1]
        counts = Counter(filter(None, names))
        names = [f"{name} {line.cell(index)}".strip() if counts[name] > 1 else name for index, name in enumerate(names)]
    return names


def _with_the_parts_of_questions(questions: list[str], parts: Row) -> list[str]:
    """The names of a survey's columns. A question of several parts stands over the first, so each goes by its part."""
    names = questions + [""] * (len(parts.cells) - len(questions))
    later_parts = [index for index, question in enumerate(names) if index and not question and parts.cell(index)]
    for index in {*later_parts, *(index - 1 for index in later_parts)}:
        if "Response" not in parts.cell(index):
            names[index] = parts.cell(index) or names[index]
    return names
