"""Tables whose cells are set apart by spaces: typed, aligned or printed by a data frame."""

import re
from bisect import bisect_right
from itertools import groupby, pairwise
from typing import NamedTuple

from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.header import TYPE_OR_UNIT

_GAP = r" \t\u3000"  # a no-break space groups digits instead
_WORD = re.compile(
    rf'"[^"]{{0,500}}"(?![^{_GAP}])'
    rf"|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}} \d\d?:\d\d[^{_GAP}]*"  # a date with its time
    rf"|[$€£¥] \d[^{_GAP}]*"
    rf"|[^{_GAP}]+(?: [%€](?![^{_GAP}]))?"
)


class _Word(NamedTuple):
    start: int
    end: int
    text: str


class _Line(NamedTuple):
    number: int
    words: list[_Word]

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @property
    def has_value(self) -> bool:
        return any(is_value(word.text) for word in self.words)

    def phrases(self) -> list[list[str]]:
        """The words, grouped where only one space parts them."""
        groups: list[list[str]] = []
        for before, word in zip([None, *self.words], self.words):
            if before is None or word.start - before.end > 1:
                groups.append([])
            groups[-1].append(word.text)
        return groups


def split_at_spaces(texts: list[str], *, of_lists: bool) -> list[Row]:
    lines = [
        _Line(number, [_Word(*found.span(), found[0].strip('"')) for found in _WORD.finditer(text.expandtabs())])
        for number, text in enumerate(texts, 1)
        if text.strip()
    ]
    if of_lists:
        titled = len(lines) > 2 and lines[1].number > lines[0].number + 1
        first, last = min(1 + titled, len(lines)), len(lines)
    else:
        first, last = _body_bounds(lines)
    if first >= 2 and (table := _with_index_levels(lines[first - 2], lines[first - 1], lines[first:last])):
        return [*map(_whole, lines[: first - 2]), *table, *map(_whole, lines[last:])]
    if first >= 2 and _is_second_header_line(*lines[first - 2 : first]):
        del lines[first - 1]
        first, last = first - 1, last - 1
    units = []
    if first >= 2 and not of_lists and _holds_units(*lines[first - 2 : first]):
        units = [lines.pop(first - 1)]
        first, last = first - 1, last - 1
    body = lines[first:last]
    header = lines[first - 1 : first] if first and len(lines[first - 1].words) > 1 else []
    remarks = {}
    if header and not of_lists:
        remarks = {line.number: words for line in body if (words := _remark(line, header[0]))}
        body = [_Line(number, words[: len(words) - len(remarks.get(number, ()))]) for number, words in body]
    table = _by_gutters(header, body) or _by_wide_gaps(header + body)
    if table is None:
        table = [Row(line.number, line.texts) for line in header + body] if of_lists else _by_words(header, body)
    for row in table if remarks else ():
        if row.line in remarks:  # an empty cell sets it beside the table
            row.cells.extend(["", " ".join(remarks[row.line])])
    table[1:1] = [Row(line.number, line.texts) for line in units]
    above, below = lines[: first - len(header)], lines[last:]
    return [*map(_whole, above), *table, *map(_whole, below)]


def _with_index_levels(above: _Line, names: _Line, body: list[_Line]) -> list[Row] | None:
    """The rows of a pandas printout that names an index's levels on a second line, and repeats no outer label."""
    if len(names.words) < 2 or above.words[0].start <= names.words[-1].end:
        return None
    rows = _by_gutters([_Line(above.number, names.words + above.words)], body) or [Row(0, [])]
    levels = sum(cell not in above.texts and cell.split(" ")[0] in names.texts for cell in rows[0].cells)
    for before, row in pairwise(rows[1:]):
        blank = next(index for index, cell in enumerate([*row.cells[: max(levels - 1, 0)], "end"]) if cell)
        row.cells[:blank] = before.cells[:blank]
    return rows if levels > 1 else None


def _is_second_header_line(above: _Line, line: _Line) -> bool:
    """Whether the line holds the name of a pandas index, or a tibble's types."""
    names_the_index = len(line.phrases()) == 1 and above.words[0].start > line.words[-1].end
    return names_the_index or all(re.fullmatch(r"<\w+>", text) for text in line.texts)


def _holds_units(above: _Line, line: _Line) -> bool:
    units = sum(bool(TYPE_OR_UNIT.fullmatch(text)) for text in line.texts)
    stands_under_names = all(any(w.start < name.end and name.start < w.end for name in above.words) for w in line.words)
    fits = len(above.words) == len(line.words) or (stands_under_names and len(above.words) > len(line.words))
    return fits and len(line.words) < 3 * units and line.number == above.number + 1


def _remark(line: _Line, header: _Line) -> list[str]:
    """The words that stand apart from the value under the last name, and to the right of that name."""
    last_name = header.words[-1]
    for index, (before, word) in enumerate(pairwise(line.words), 1):
        if word.start > max(last_name.end, before.end + 1):
            follows_the_last_cell = before.end > last_name.start and kind_of(before.text) != "text"
            is_remark = follows_the_last_cell and index >= len(header.phrases()) and kind_of(word.text) == "text"
            return line.texts[index:] if is_remark else []
    return []


def _whole(line: _Line) -> Row:
    return Row(line.number, [" ".join(line.texts)])


def _body_bounds(lines: list[_Line]) -> tuple[int, int]:
    """The start and end of the lines that are mostly values or end in one. A title may hold a number too."""

    def is_data(line: _Line) -> bool:
        kinds = [kind_of(word.text) for word in line.words[-2:]]
        return line.has_value and ("text" not in kinds or len(line.phrases()) > 1 or len(line.words) <= usual)

    widths = sorted(len(line.words) for line in lines[:200] if line.has_value)
    if not widths:
        return min(1, len(lines)), len(lines)
    usual = widths[len(widths) // 2]
    first = next((index for index, line in enumerate(lines) if is_data(line)), 0)
    for index in range(first + 1, min(first + 4, len(lines) - 1)):  # a numbered title above the header
        if all(kind_of(word.text) == "text" for word in lines[index].words) and len(lines[index].words) > 1:
            if not any(all(is_value(word.text) for word in line.words[-2:]) for line in lines[first:index]):
                first = index + 1
            break
    last = len(lines)
    while last - 1 > first and kind_of(lines[last - 1].words[0].text) == "text" and not is_data(lines[last - 1]):
        if len(lines[last - 1].words) == usual:
            break
        last -= 1
    return first, last


def _is_one_cell(words: list[str]) -> bool:
    return len(words) < 2 or is_value(" ".join(words)) or any(kind_of(word) == "text" for word in words)


def _column_starts(header: list[_Line], body: list[_Line]) -> list[int]:
    spans: list[tuple[int, int, set[str]]] = []
    parts = {"header": header, "body": body}
    for start, end, part in sorted({(w.start, w.end, p) for p in parts for line in parts[p] for w in line.words}):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], end), spans[-1][2] | {part})
        else:
            spans.append((start, end, {part}))
    # Across one space, a stripe with a name but no cells, or cells but no name, continues its neighbour.
    return [start for start, _, _ in spans[:1]] + [
        start
        for (_, left_end, left), (start, _, right) in pairwise(spans)
        if not header or start - left_end > 1 or ("body" in left and len(right) == 2)
    ]


def _by_gutters(header: list[_Line], body: list[_Line]) -> list[Row] | None:
    """The rows as split by blank stripes down the whole table, so that an empty cell keeps its place."""
    starts = _column_starts(header, body)
    if len(starts) < 2 or len(starts) > max((len(line.words) for line in body), default=0) + bool(header):
        return None
    rows, used = [], set()
    for line in header + body:
        cells: list[str] = []
        for column, words in groupby(line.words, lambda word: bisect_right(starts, word.start) - 1):
            texts = [word.text for word in words]
            if not header or line is not header[0]:
                used.add(column)
                if not _is_one_cell(texts) or (len(texts) > 1 and _steals_a_value(texts, line, len(starts))):
                    return None
            cells += [""] * (column - len(cells)) + [" ".join(texts)]
        rows.append(Row(line.number, cells))
    all_named = not header or (len(rows[0].cells) == len(starts) and all(rows[0].cells[1:]))
    return rows if all_named and len(used) == len(starts) else None


def _steals_a_value(texts: list[str], line: _Line, columns: int) -> bool:
    """Whether a stripe that only happens to be blank has joined a value to a label, in a line of single spaces."""
    return len(line.phrases()) == 1 and is_value(texts[-1]) and columns < len(line.words)


def _by_wide_gaps(lines: list[_Line]) -> list[Row] | None:
    phrases = [line.phrases() for line in lines]
    widths = set(map(len, phrases))
    if len(widths) != 1 or widths == {1} or not all(_is_one_cell(words) for line in phrases for words in line):
        return None
    return [Row(line.number, [" ".join(words) for words in groups]) for line, groups in zip(lines, phrases)]


def _by_words(header: list[_Line], body: list[_Line]) -> list[Row]:
    rows = [Row(line.number, line.texts) for line in body]
    if len({len(row.cells) for row in rows} | {len(line.words) for line in header}) > 1:
        joined = [Row(row.line, _join_text(row.cells)) for row in rows]
        uneven = len({len(row.cells) for row in rows}) > 1
        fewer = bool(header and rows) and len(joined[0].cells) == len(header[0].words)
        if (uneven or fewer) and any(line.has_value for line in body):
            rows = joined
    return [*(_header_row(line, body, rows) for line in header), *rows]


def _join_text(words: list[str]) -> list[str]:
    """The cells of a line in which neighbouring words of text are one label, as in New York."""
    runs = groupby(words, lambda word: kind_of(word) == "text")
    return [cell for is_text, run in runs for cell in ([" ".join(run)] if is_text else run)]


def _header_row(line: _Line, body: list[_Line], rows: list[Row]) -> Row:
    widths = sorted(len(row.cells) for row in rows) or [0]
    width = widths[len(widths) // 2]
    over_an_index = all(line.words[0].start >= other.words[0].end for other in body)
    words = line.texts
    for names in ([" ".join(phrase) for phrase in line.phrases()], words):
        if len(names) == width:
            return Row(line.number, names)
        if len(names) == width - 1 and over_an_index:
            return Row(line.number, ["", *names])
    # More words than any row has cells: there is no telling which name is whose.
    return _whole(line) if len(words) > widths[-1] else Row(line.number, words)
