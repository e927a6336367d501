"""Finding how a text separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Grid, Row, rows_left_out
from corrmagic.inputs.text.spaces import split_at_spaces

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
_VARIABLE = re.compile(r"\s*([^\W\d][^:=：,;|\t]{0,80}?|\d{4})(?:(?<!\d):|:(?!\d)|[=：]|<-)\s*(\S.*)")
_SPACES = re.compile("[ \t\u3000]+")  # a no-break space groups digits instead
_BRACKETED = re.compile(r"(?:[\w.]+\(\[(.*)\]\)|c?\((.*)\)|\[(.*)\]|\{(.*)\});?")


def split_text(text: str, *, of_lists: bool = False) -> Grid:
    """In a table `of_lists` a number is just an item, and says nothing about the layout."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a").split("\n")
    if declared := re.fullmatch(r'"?sep=([\t|;,])"?[,;\s]*', lines[0]):  # Excel's hint
        return _delimited(["", *lines[1:]], declared[1], None)
    header_line = _blank_out_decoration(lines)
    if grid := _one_line_per_variable(lines):
        return grid
    head = [line[:20_000] for line in islice(filter(str.strip, lines), _JUDGED_LINES)]
    if separator := _separator_of_names(head) if of_lists else _choose_separator(head):
        return _delimited(lines, separator, header_line)
    return Grid.of(split_at_spaces(lines, of_lists=of_lists), "space-separated", header_line)


def _blank_out_decoration(lines: list[str]) -> int | None:
    """Blanks rules, frames and row counts; returns the line of a header that a rule underlines."""
    header_line, content = None, 0
    for place, line in enumerate(lines):
        if not (bare := line.strip()):
            continue
        if _RULE.fullmatch(bare) and (_LONG_DASH.search(bare) or (content == 1 and "|" in bare and "-" in bare)):
            if content == 1 and "|" in lines[place - 1].translate(_BARS):
                header_line = place
            lines[place] = ""
        elif _ROWS_LEFT_OUT.match(bare):
            raise rows_left_out(place + 1)
        elif _DECORATION.fullmatch(bare):
            lines[place] = ""
        else:
            content += 1
    return header_line


def _one_line_per_variable(lines: list[str]) -> Grid | None:
    variables = []
    for number, line in enumerate(lines, 1):
        if named := _VARIABLE.fullmatch(line.rstrip()):
            variables.append((number, named[1].strip(), named[2]))
        elif line.strip() and (variables or any(map(is_value, re.split(r"[,;\t|]", line)))):
            return None
    columns = [[name, *_listed_values(values)] for _, name, values in variables]
    if len(columns) < 2 or max(map(len, columns)) < 3:
        return None
    return Grid.by_variable(columns, [number for number, _, _ in variables])


def _listed_values(text: str) -> list[str]:
    if (bracketed := _BRACKETED.fullmatch(text)) and not (text[0] == "(" and text.count("(") > 1):
        text = next(group for group in bracketed.groups() if group is not None)
    text = text.strip().rstrip(",;")
    for separator in ("\t", ";", "、", "，"):
        if separator in text:
            return [cell.strip() for cell in text.split(separator)]
    words = _SPACES.split(text)
    if "," not in text or (len(words) > 1 and all(kind_of(word) != "text" for word in words)):
        return [word.strip('"') for word in re.findall('"[^"]*"|[^ \u3000]+', text)]
    grouped = ", " in text and all(kind_of(cell) != "text" for cell in text.split(", "))
    if grouped:  # 1,200, 950
        return text.split(", ")
    quote = "'" if text.startswith("'") else '"'
    return next(_read_csv([text], ",", quote)).cells


def _read_csv(lines: list[str], separator: str, quote: str = '"') -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, quotechar=quote, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start:  # a cell may span lines, but a stray quote would swallow rows
                spanned = (line + "\n" for line in lines[start - 1 : reader.line_num])
                next(csv.reader(spanned, reader.dialect, strict=True))
            yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise CorrmagicError(f"Line {start} cannot be split into cells ({error}). Check its quotes.") from None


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
    rows = list(_split_at_bars(lines) if separator == "|" else _read_csv(lines, separator))
    if separator == "|" and not any(row.cells[0] for row in rows if len(row.cells) > 1):
        rows = [Row(line, cells[1:] or cells) for line, cells in rows]  # a frame, not a column
    return Grid.of(rows, f"{SEPARATORS[separator]}-separated", header_line, separator)


def _choose_separator(head: list[str]) -> str | None:
    """The rarest separator that splits most lines and leaves values; None stands for spaces."""
    splits: dict[str, list[Row]] = {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(CorrmagicError):  # judge by the rows before a broken quote
            rows.extend(_split_at_bars(head) if separator == "|" else _read_csv(head, separator))
        if rows and 2 * sum(len(row.cells) > 1 for row in rows[-20:]) >= min(len(rows), 8):
            splits[separator] = rows
    for separator, rows in splits.items():
        if separator != "," and _tidiness(rows) > 0:
            return separator
    by_spaces = _tidiness([Row(0, _SPACES.split(line.strip())) for line in head])
    if "," in splits and (by_commas := _tidiness(splits[","])):
        both_split_alike = by_commas == by_spaces and 2 * sum(", " in line for line in head) > len(head)
        return "," if by_commas > by_spaces or both_split_alike else None
    return None if by_spaces > 0.5 else next(iter(splits), None)


def _separator_of_names(head: list[str]) -> str | None:
    """Items may hold anything, so the first line decides, unless it is a title above two separated lines."""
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
