"""Pasted ranked lists: side by side, one `name: a, b, c` line each, or one under the other."""

import os
import re
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise
from typing import Any

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.rankings.hits import lowest_is_best, usual_name
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.by_line import listed_values
from corrmagic.inputs.text.cells import kind_of, majority_kind
from corrmagic.inputs.text.data_rows import number_text
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.splitting import lines_of, split_text
from corrmagic.spec.language import spell

_RANK_HEADERS = re.compile(r"|#|no\.?|rank(ing)?|pos(ition|\.)?|place|順位", re.IGNORECASE)
_NAMED_LINE = re.compile(
    r"\s*(?:([^\t:：\[]{1,80}?) *(?:(?<!\d):(?!//)|:(?![\d/])|：|=(?![^:]*: )|<-)|(?=\[))\s*(\S.*)"
)


@dataclass(frozen=True)
class _Lists:
    names: list[str]
    items: list[list[str]]
    how: str
    scores: list[list[float]] | None = None  # highest first

    @property
    def overlap(self) -> float:
        """The largest share of items that two of the lists have in common. Lists that someone compares share many."""
        sets = [set(_unnumbered(items)) for items in self.items[:10]]
        return max(len(a & b) / max(len(a | b), 1) for a, b in combinations(sets, 2))


def read_lists(text: str, reading: Reading, source: str) -> Table:
    """The lists, read in the way under which they share most items. Items stay text, exactly as typed."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # web pages put it where a reader sees a space
    readings = [] if reading.sep else [_line_by_line(text, reading), _under_each_other(text, reading)]
    try:
        readings.insert(1, _side_by_side(text, reading, source))
    except CorrmagicError:
        if not any(readings):
            raise
    if not any(readings):
        raise CorrmagicError(
            f"{source} needs two lists: a column for each under its name, or one line each, like `old: a, b, c`."
        )
    lists = max(filter(None, readings), key=lambda found: found.overlap)
    limits.enforce(len(lists.names), limits.COLUMNS, source, "lists", "Keep the ones you need.")

    def fetch(index: int) -> Any:
        import pandas as pd

        items = _unnumbered(lists.items[index])
        return pd.Series(lists.scores[index], items) if lists.scores else items

    sizes = wording.listing(f"{len(items):,}" for items in lists.items)
    names = [name or f"list {index + 1}" for index, name in enumerate(lists.names)]
    return Table(names, fetch, [Finding("read-as", "note", f"Read as {lists.how}: lists of {sizes} items.")])


def _unnumbered(items: list[str]) -> list[str]:
    """The items without their numbers, if they all go like "1. tea", "2. coffee"."""
    found = [re.fullmatch(rf"{index}[.)] +(.+)", item) for index, item in enumerate(items, 1)]
    return [match[1] for match in found if match] if all(found) else items


def _line_by_line(text: str, reading: Reading) -> _Lists | None:
    joined = re.sub(r",\s*\n\s*(?=['\"\d])", ", ", text) if "[" in text else text  # as Python wraps a long list
    lines = [line.rstrip() for line in lines_of(joined) if line.strip()]
    while lines and not _NAMED_LINE.fullmatch(lines[0]) and "\t" not in lines[0]:
        del lines[0]  # a title
    matches = [match for match in map(_NAMED_LINE.fullmatch, lines) if match]
    names = [match[1] or "" for match in matches]
    items = [list(filter(None, listed_values(match[2]))) for match in matches]
    are_distinct = len(set(names) - {""}) == len(names) - names.count("")
    if len(matches) < max(len(lines), 2) or max(map(len, items)) < 2 or not are_distinct or reading.header:
        return None
    return _Lists(names, items, "one line per list")


def _under_each_other(text: str, reading: Reading) -> _Lists | None:
    """The lists that are parted by blank lines, or that each stand under a line that ends in a colon."""
    lines = [line.strip() for line in lines_of(re.sub(r"(?m)^(?=.*:\s*$)", "\n", text))]
    blocks = [list(block) for is_filled, block in groupby(lines, bool) if is_filled]
    if len(blocks) < 2 or min(map(len, blocks)) < 2 or any("\t" in line for line in lines):
        return None
    if not _start_with_names(blocks, reading):
        return _Lists([""] * len(blocks), blocks, "one list under the other, without names")
    names = [block[0].rstrip(":") for block in blocks]
    return _Lists(names, [block[1:] for block in blocks], f"one list under the other, {_named(names)}")


def _named(names: list[str]) -> str:
    return f"named {wording.listing(map(wording.quoted, names), 3)} ({spell('header', 'none')} makes these items)"


def _start_with_names(lists: list[list[str]], reading: Reading) -> bool:
    """Whether the first entries are names. One is an item if another list has it, or if it is spelt like the items."""
    if reading.header:
        return reading.header != "none"
    tops = [entries[0] for entries in lists]
    if len(set(reading.wanted) & set(tops)) > 1 or all(top.endswith(":") for top in tops):
        return True
    for entries in lists:
        top, *rest = entries
        is_elsewhere = any(top in other for other in lists if other is not entries) and top not in rest
        if top and (is_elsewhere or _is_spelt_like(top, rest)):
            return False
    return True


def _is_spelt_like(top: str, items: list[str]) -> bool:
    """Whether `top` is numbered as the items are, or starts as they do: https://…, or doc17 among doc3 and doc8."""
    if len(items) < 2 or top in items:
        return False
    if top.startswith("1") and items[0].startswith("2") and _unnumbered([top, *items])[0] != top:
        return True
    start = os.path.commonprefix(items).rstrip("0123456789")  # noqa: RUF071 (these are no paths)
    are_ids = all(entry.removeprefix(start).isdigit() for entry in (top, *items[:100]))
    is_a_year = re.fullmatch(r"(19|20)\d\d", top) and not any(len(item) == len(top) for item in items[:100])
    return top.startswith(start) and (len(start) > 4 or (are_ids and not is_a_year))


def _side_by_side(text: str, reading: Reading, source: str) -> _Lists | None:
    grid = split_text(text, reading, of_lists=True)
    rows = _below_the_title(grid.rows, reading)
    if not rows:
        return None
    width = max(len(row.cells) for row in rows) if reading.header == "none" else len(rows[0].cells)
    limits.enforce_table(width, len(rows), source)
    if long := next((row for row in rows if len(row.cells) > width), None):
        raise CorrmagicError(
            f"Line {long.line} has {len(long.cells)} cells, but line {rows[0].line} has {width}. Separate the columns "
            f"by tabs, put quotes around an item that holds the separator, or name it with {spell('sep')}."
        )
    columns = [column for index in range(width) if any(column := _column(rows, index))]  # without spacers
    if not columns:
        return None
    how = grid.style + (", text above it left out" if rows[0] is not grid.rows[0] else "")
    if len(columns) > 2 and (_RANK_HEADERS.fullmatch(columns[0][0]) or _counts_up(columns[0])):
        if not (_counts_up(columns[0][1:]) or _counts_up(columns[0])):
            raise CorrmagicError(
                "The first column should count the places 1, 2, 3 … Sort the rows by it, or remove it."
            )
        del columns[0]
        how += ", places in the first column"
    scored = _beside_their_scores(columns)
    lists = columns[::2] if scored else columns
    has_names = grid.header_line or (scored and kind_of(columns[1][0]) == "text") or _start_with_names(lists, reading)
    start = 1 if has_names and reading.header != "none" else 0
    names = [entries[0] if start else "" for entries in lists]
    how += (
        f", names on line {rows[0].line} ({spell('header', 'none')} makes them items)" if start else ", without names"
    )
    if scored:
        scores = [_scores(column, start, reading) for column in columns[1::2]]
        return _Lists(names, [entries[start:] for entries in lists], f"{how}, each list beside its scores", scores)
    _refuse_other_tables(columns)
    return _Lists(names, [entries[start:] for entries in lists], how) if len(lists) > 1 else None


def _below_the_title(rows: list[Row], reading: Reading) -> list[Row]:
    if line := reading.header_line:
        return [row for row in rows if row.line >= line]
    start = next((index for index, row in enumerate(rows) if len(row.cells) > 1), len(rows))
    if len(rows) > start + 2 and rows[start + 1].is_set_apart_from(rows[start]) and rows[start].cells[0]:
        start += len(rows[start + 1].cells) > len(rows[start].cells)  # a title with a separator in it
    return rows[start:]


def _column(rows: list[Row], index: int) -> list[str]:
    cells = [row.cell(index) for row in rows]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    if "" in cells[1:]:
        raise CorrmagicError(
            f"The list {wording.quoted(cells[0])} has a gap on line {rows[cells.index('', 1)].line}, so the places "
            "below it are unclear. Fill it, or move the later items up."
        )
    return cells


def _counts_up(cells: list[str]) -> bool:
    counted = [cell.rstrip(".") for cell in cells]
    return any(counted == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _beside_their_scores(columns: list[list[str]]) -> bool:
    """Whether every second column holds scores. Beside ids that are numbers, they must be named so, or not whole."""

    def are_scores(items: list[str], numbers: list[str]) -> bool:
        if len(items) != len(numbers) or set(map(kind_of, numbers[1:])) != {"number"}:
            return False
        is_named = usual_name(numbers[:1], "score") or usual_name(numbers[:1], "rank")
        return bool(is_named) or majority_kind(items[:200]) == "text" or not all(map(str.isdigit, numbers[1:]))

    return len(columns) > 3 and len(columns) % 2 == 0 and all(map(are_scores, columns[::2], columns[1::2]))


def _scores(cells: list[str], start: int, reading: Reading) -> list[float]:
    """A list's scores, with the best highest. Numbers that rise down the list are distances or ranks."""
    scores = [float(number_text(cell, reading.decimal or ".")) for cell in cells[start:]]
    is_rising = all(a <= b for a, b in pairwise(scores))
    is_lowest_first = is_rising or lowest_is_best(cells[0]) or usual_name(cells[:1], "rank")
    return [-score for score in scores] if is_lowest_first and not reading.lowest_first else scores


def _refuse_other_tables(columns: list[list[str]]) -> None:
    if len(columns) < 3:
        return
    if max(map(len, columns)) == 2:
        raise CorrmagicError("Each column would be a list of one item. If each line is a list, name it: old: a, b, c.")
    kinds = [majority_kind(column[1:200]) for column in columns]
    if kinds[0] == "text" and set(kinds[1:]) == {"number"}:
        numbers = ",".join(column[0] for column in columns[1:4])
        raise CorrmagicError(
            f"The first column seems to hold the items, and the others their numbers. Add --item {columns[0][0]} "
            f"for scores, and also --rank {numbers} if 1 is best."
        )
