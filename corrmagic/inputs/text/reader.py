"""From text, or a grid of cells, to a table that says how it was read."""

from pathlib import Path

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text import clean_file
from corrmagic.inputs.text.cells import TextCells, kind_of
from corrmagic.inputs.text.grid import Grid
from corrmagic.inputs.text.layout import split_text
from corrmagic.inputs.text.lazy_cells import LazyCells
from corrmagic.inputs.text.marks import Marks
from corrmagic.inputs.text.sheet import Sheet
from corrmagic.spec.option import Source

PASTE = "The paste"


def split_paste(text: str, *, of_lists: bool = False) -> Grid:
    limits.enforce(len(text), limits.PASTE_CHARACTERS, PASTE, "characters", "Save it as a file and use -d.")
    return split_text(text, of_lists=of_lists)


def read_paste(text: str, reading: Reading) -> Table:
    return read_grid(split_paste(text), reading, PASTE)


def read_text(text: str, reading: Reading, source: str) -> Table:
    return read_grid(split_text(text), reading, source)


def read_clean_file(path: Path, first_lines: str, reading: Reading) -> Table | None:
    """Applies the rules to the first lines only, and lets pandas read the rest if that looks the same."""
    try:
        head = Sheet(split_text(first_lines), reading, path.name)
    except CorrmagicError:
        return None  # the cut may be the cause; reading it all gives the true message
    if head.grid.separator not in ("\t", ";", ",") or head.totals or head.footer:
        return None
    first_line = head.rows[0].line
    verbatim = [place for place, name in zip(head.places, head.names) if name in reading.verbatim]
    numeric = [place in head.numeric and place not in verbatim for place in range(head.width)]
    frame = clean_file.load(path, reading.found_encoding, head.grid.separator, head.mark, first_line, numeric, verbatim)
    if frame is None or (not head.marks.settled and clean_file.has_fractions(frame)):
        return None
    lines = range(first_line, first_line + len(frame))

    def fetch(place: int) -> object:
        column = frame[head.places[place]]
        if column.dtype.kind in "iuf":
            return column.to_numpy()
        return TextCells(head.names[place], LazyCells(column), lines, reading, head.mark)

    return Table(
        head.names, fetch, [head.report(len(frame))], leads_with_index=head.leads_with_index, decimal_mark=head.mark
    )


def read_grid(grid: Grid, reading: Reading, source: str) -> Table:
    reading.met.add(Source.TEXT)
    if not grid.rows:
        raise CorrmagicError(f"{source} is empty. It needs a table with two columns, or one line per variable.")
    if grid.by_line:
        return _read_variables(grid, reading, source)
    if variables := _two_rows_of_values(grid) or _sideways(grid, reading):
        return _read_variables(variables, reading, source)
    sheet = Sheet(grid, reading, source)
    lines = [row.line for row in sheet.rows]

    def fetch(place: int) -> TextCells:
        cells = [row.cell(sheet.places[place]) for row in sheet.rows]
        return TextCells(sheet.names[place], cells, lines, reading, sheet.mark)

    return Table(
        sheet.names,
        fetch,
        [sheet.report(len(sheet.rows))],
        leads_with_index=sheet.leads_with_index,
        decimal_mark=sheet.mark,
    )


def _two_rows_of_values(grid: Grid) -> Grid | None:
    """Two long rows are two variables, not two observations of many."""
    if len(grid.rows) != 2 or not all(len(r.cells) > 2 and "text" not in map(kind_of, r.cells[1:]) for r in grid.rows):
        return None
    named = all(kind_of(row.cells[0]) == "text" for row in grid.rows)
    if named and len(grid.rows[0].cells) == 3:
        return None
    variables = [row.cells if named else [name, *row.cells] for name, row in zip("xy", grid.rows)]
    return Grid.by_variable(variables, [row.line for row in grid.rows])


def _sideways(grid: Grid, reading: Reading) -> Grid | None:
    """Two named rows under a row of labels, such as months."""
    if len(grid.rows) != 3 or set(reading.wanted) & set((labels := grid.rows[0]).cells[1:]) or reading.identifiers:
        return None
    named = all(kind_of(row.cells[0]) == "text" and len(row.cells) == len(labels.cells) > 4 for row in grid.rows[1:])
    if not named or "number" in map(kind_of, labels.cells) or not _two_rows_of_values(Grid(grid.rows[1:], "")):
        return None
    variables = [[labels.cells[0] or "label", *labels.cells[1:]], *(row.cells for row in grid.rows[1:])]
    return Grid.by_variable(variables, [row.line for row in grid.rows])


def _read_variables(grid: Grid, reading: Reading, source: str) -> Table:
    limits.enforce(len(grid.rows), limits.COLUMNS, source, "variables", "Keep the ones you need.")
    first = grid.rows[0]
    for row in grid.rows:
        if len(row.cells) != len(first.cells):
            raise CorrmagicError(
                f"{first.cells[0]} on line {first.line} has {wording.count(len(first.cells) - 1, 'value')} and "
                f"{row.cells[0]} on line {row.line} has {len(row.cells) - 1:,}. Write NA where one is missing."
            )
    marks = Marks((row.cells[1:] for row in grid.rows), reading, grid.separator)

    def fetch(place: int) -> TextCells:
        line, (name, *cells) = grid.rows[place]
        return TextCells(name, cells, [line] * len(cells), reading, marks.mark)

    message = f"Read as {grid.style}, {marks.name}, {wording.count(len(first.cells) - 1, 'row')}.{marks.doubt}"
    return Table(
        [row.cells[0] for row in grid.rows], fetch, [Finding("read-as", "note", message)], decimal_mark=marks.mark
    )
