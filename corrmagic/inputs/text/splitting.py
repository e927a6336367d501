"""The rules that find how a text separates its cells."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.by_line import SPACES, one_line_per_variable
from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Grid, Row, read_csv, rows_left_out
from corrmagic.inputs.text.header import count_values, kinds_of_columns, names_in
from corrmagic.inputs.text.spaces import split_at_spaces
from corrmagic.spec.option import Source, log_sources

SEPARATORS = {"\t": "tab", "|": "bar", ";": "semicolon", ",": "comma"}
_JUDGED_LINES = 100
_BARS = str.maketrans(dict.fromkeys("│┃┆┊║", "|"))
_RULE = re.compile(r"[-=+|:\s\u2500-\u257f]*")
_LONG_DASH = re.compile(r"[-=─━═╌]{3}")
_DECORATION = re.compile(
    r"```\w*|\(\d+ rows?( affected)?\)|\d+ rows? in set.*|\[\d+ rows x \d+ columns\]|shape: \([\d_, ]+\)"
    r"|# A tibble.*|[│|] *\d+ rows? +\d+ columns? *[│|]"
)
_ROWS_LEFT_OUT = re.compile(
    r"# \W* ?(ℹ |i |with )?[\d,]+ more rows?\b|\[ reached .{0,80}omitted \d+ rows|only showing top \d+ rows?$"
)
_ARFF = re.compile(r"^\s?@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"#(?![/\w]{2,12}[!?]|N/?[ABDV]\b)")  # but no spreadsheet error


def split_text(text: str, reading: Reading, *, of_lists: bool = False) -> Grid:
    """The text as a grid. In a table `of_lists` a number is just an item, and says nothing about the layout."""
    log_sources(Source.SEPARATED, Source.TEXT)
    if _ARFF.search(text, endpos=100_000):
        raise CorrmagicError("This is an ARFF file. Load it with scipy.io.arff.loadarff, or save its rows as CSV.")
    lines = lines_of(text)
    separator = reading.separator
    if declared := re.fullmatch(r'"?sep=([\t|;,])"?[,;\s]*', lines[0]):  # Excel's hint
        lines[0] = ""
        separator = separator or declared[1]
    header_line = _blank_out_decoration(lines)
    comments = {} if reading.identifiers else _blank_out_comments(lines)
    is_left_to_us = not (separator or reading.header or of_lists)
    if is_left_to_us and (variables := one_line_per_variable(lines)):
        return replace(variables, comments=tuple(comments))
    head = [line[:20_000] for line in islice(filter(str.strip, lines), _JUDGED_LINES)]
    separator = separator or (_separator_of_names(head) if of_lists else _choose_separator(head)) or " "
    _restore_header(lines, comments, separator, reading)
    _restore_rows(lines, comments, separator)
    if separator == " ":
        grid = Grid.of(split_at_spaces(lines, of_lists=of_lists), "space-separated", header_line, separator)
    else:
        grid = _delimited(lines, separator, header_line)
    # Between commas, an extra cell is more often a decimal comma. R would have quoted the name.
    may_name_its_rows = separator != "," or all(line.startswith('"') for line in head[-3:])
    return replace(grid, comments=tuple(comments), may_name_its_rows=may_name_its_rows)


def lines_of(text: str) -> list[str]:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a").split("\n")


def _blank_out_comments(lines: list[str]) -> dict[int, str]:
    """Blanks the comments, and returns them by line. Where most rows start with #, it is a part of their names."""
    comments = {number: line for number, line in enumerate(lines, 1) if line[:1] == "#" and _COMMENT.match(line)}
    if not comments:
        return {}
    rows = [line for line in lines[:1000] if any(map(is_value, re.split(r"[\s,;|]", line)))]
    hashtags = [line for line in rows if re.match(r"#\w", line)]
    if 2 * len(hashtags) > len(rows):
        return {}
    for number in comments:
        lines[number - 1] = ""
    return comments


def _cells_of(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else next(read_csv([line], separator[0])).cells


def _restore_rows(lines: list[str], comments: dict[int, str], separator: str) -> None:
    """Puts back the comments that are full rows under a column of labels, unless a space follows their #."""
    if not comments:
        return
    filled = islice((row for row in enumerate(lines, 1) if row[1].strip()), _JUDGED_LINES)
    rows = [Row(number, _cells_of(line, separator)) for number, line in filled]
    kinds = kinds_of_columns(rows)
    if not kinds or 0 in kinds:
        return
    width = Counter(len(row.cells) for row in rows if count_values(row, kinds)).most_common(1)[0][0]
    for number, line in list(comments.items()):
        with suppress(CorrmagicError):  # a stray quote
            row = Row(number, _cells_of(line, separator))
            is_among_the_rows = number > rows[0].line or count_values(rows[0], kinds)
            is_full = len(row.cells) == width and count_values(row, kinds) and not names_in(row, kinds)
            if is_among_the_rows and is_full and not line.startswith("# "):
                lines[number - 1] = comments.pop(number)


def _restore_header(lines: list[str], comments: dict[int, str], separator: str, reading: Reading) -> None:
    """Puts back a comment that stands on top of the data and fits it, since numpy writes the names behind #."""
    cells_of = partial(_cells_of, separator=separator)

    first = next((number for number, line in enumerate(lines, 1) if line.strip()), 0)
    if not comments or not first:
        return
    first_row = cells_of(lines[first - 1])
    lacks_names = any(map(is_value, first_row)) and reading.header != "none"
    for number in reversed(list(comments)):
        names = comments[number]
        is_a_name = names[1:2] == separator.strip() or names.startswith("# of ") or cells_of(names)[0] in reading.wanted
        if len(cells_of(names.lstrip("#"))) == len(first_row) and not is_a_name:
            names = names.replace("#", " ", 1)
        is_on_top = lacks_names and number == first - 1 and len(cells_of(names)) == len(first_row)
        is_a_row = all(map(is_value, cells_of(names)[-2:]))
        if number == reading.header_line or (is_on_top and not is_a_row):
            lines[number - 1] = names
            del comments[number]
            first = number
        elif number == first - 1 and (is_a_row or not names.strip("# ")):
            first = number


def _blank_out_decoration(lines: list[str]) -> int | None:
    """Blanks rules, frames and row counts; returns the line of a header that a rule underlines."""
    header_line, content = None, 0
    for index, line in enumerate(lines):
        bare = line.strip()
        if not bare or (bare[-1].isdigit() and bare[0] not in "#`"):  # no decoration ends in a digit
            content += bool(bare)
            continue
        if _RULE.fullmatch(bare) and (_LONG_DASH.search(bare) or (content == 1 and "|" in bare and "-" in bare)):
            if content == 1 and "|" in lines[index - 1].translate(_BARS):
                header_line = index
            lines[index] = ""
        elif _ROWS_LEFT_OUT.match(bare):
            raise rows_left_out(index + 1)
        elif _DECORATION.fullmatch(bare):
            lines[index] = ""
        else:
            content += 1
    return header_line


def _split_at_bars(lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = re.split(r"(?<!\\)\|", line.translate(_BARS).strip())
        yield Row(number, [_without_emphasis(cell.strip()).replace("\\|", "|") for cell in cells])


def _without_emphasis(cell: str) -> str:
    for mark in ("**", "`", '"'):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            return cell[len(mark) : -len(mark)]
    return cell


def _delimited(lines: list[str], separator: str, header_line: int | None) -> Grid:
    style = f"{SEPARATORS.get(separator, repr(separator))}-separated"
    if len(separator) > 1:  # csv takes a single character
        lines = [line.replace(separator, "\x1f") for line in lines]
        separator = "\x1f"
    rows = list(_split_at_bars(lines) if separator == "|" else read_csv(lines, separator))
    if separator == "|" and not any(row.cells[0] for row in rows if len(row.cells) > 1):
        rows = [Row(line, cells[1:] or cells) for line, cells in rows]  # a frame, not a column
    return Grid.of(rows, style, header_line, separator)


def _choose_separator(head: list[str]) -> str | None:
    """The rarest separator that splits most lines and leaves values. None stands for spaces."""
    splits: dict[str, list[Row]] = {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(CorrmagicError):  # judge by the rows before a broken quote
            rows.extend(_split_at_bars(head) if separator == "|" else read_csv(head, separator))
        if rows and 2 * sum(len(row.cells) > 1 for row in rows[-20:]) >= min(len(rows), 8):
            splits[separator] = rows
    if "," in splits and _has_a_comma_header(head, splits[","]):
        return ","
    for separator, rows in splits.items():
        if separator != "," and _tidiness(rows) > 0:
            return separator
    by_spaces = _tidiness([Row(0, SPACES.split(line.strip())) for line in head])
    if "," in splits and (by_commas := _tidiness(splits[","])):
        both_split_alike = by_commas == by_spaces and 2 * sum(", " in line for line in head) > len(head)
        return "," if by_commas > by_spaces or both_split_alike else None
    return None if by_spaces > 0.5 else next(iter(splits), None)


def _has_a_comma_header(head: list[str], rows: list[Row]) -> bool:
    """Whether only commas give a line of names the width of all rows. Other separators are then inside the cells."""
    by_spaces = {len(line.split()) for line in head}
    parts_all_rows = any(len({line.count(mark) for line in head[1:]}) == 1 and mark in head[-1] for mark in "\t;")
    has_rivals = re.search(r"[\t|;]|, |  ", head[0]) or parts_all_rows or (len(by_spaces) == 1 and by_spaces != {1})
    return len({len(row.cells) for row in rows}) == 1 and not has_rivals and not any(map(is_value, rows[0].cells))


def _separator_of_names(head: list[str]) -> str | None:
    """The separator in the first line, unless that is a title above two separated lines. Items may hold anything."""
    first = "".join(head[:1]).strip(" ").translate(_BARS)
    under_a_title = [s for s in SEPARATORS if len(head) > 2 and s in head[1] and s in head[2] and "  " not in first]
    in_first = [s for s in SEPARATORS if s in first]
    return next((s for s in SEPARATORS if s in in_first or (s in under_a_title and (s == "\t" or not in_first))), None)


def _tidiness(rows: list[Row]) -> float:
    """The share of rows of the usual width, times the share of cells that are values."""
    valued = [row.cells for row in rows if len(row.cells) > 1 and any(map(is_value, row.cells[:50]))]
    if not valued:
        return 0.0
    usual = Counter(map(len, valued)).most_common(1)[0][0]
    kinds = Counter(kind_of(cell) for cells in valued for cell in cells[:50])
    regular = sum(len(row.cells) == usual for row in rows) / len(rows)
    return regular * (1 - kinds["text"] / (kinds.total() - kinds["empty"]))
