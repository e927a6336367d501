"""The reader, which turns text or a grid of cells into a table that says how it was read."""

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells, kind_of
from corrmagic.inputs.text.data_rows import DataRows
from corrmagic.inputs.text.grid import Grid
from corrmagic.inputs.text.header import may_be_names
from corrmagic.inputs.text.layout import Layout
from corrmagic.inputs.text.marks import Marks
from corrmagic.inputs.text.splitting import split_text
from corrmagic.inputs.text.totals import SUMMARY_WORDS, Totals
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

PASTE = "The paste"


def refuse_oversized_paste(text: str) -> None:
    limits.enforce(len(text), limits.PASTE_CHARACTERS, PASTE, "characters", "Save it as a file and use -d.")


def read_text(text: str, reading: Reading, source: str) -> Table:
    return read_grid(split_text(text, reading), reading, source)


def read_grid(grid: Grid, reading: Reading, source: str) -> Table:
    log_sources(Source.TEXT)
    if not grid.rows:
        raise CorrmagicError(f"{source} is empty. It needs a table with two columns, or one line per variable.")
    if grid.by_line:
        return _read_variables(grid, reading, source)
    if not reading.header and (variables := _two_rows_of_values(grid) or _sideways(grid, reading)):
        return _read_variables(variables, reading, source)
    layout = Layout.of(grid, reading, source)
    return table_of(layout, DataRows.of_rows(layout.rows, len(layout.names)), reading)


def marks_of(layout: Layout, reading: Reading, block: DataRows | None = None) -> Marks:
    """The decimal marks of the block's columns that are still text, and of the rows that the layout saw."""
    columns = (
        [row.cell(index) for row in layout.rows] if block is None or block.is_read(index) else block.examples(index)
        for index in layout.numeric
    )
    return Marks(columns, reading, layout.separator)


def table_of(layout: Layout, block: DataRows, reading: Reading) -> Table:
    marks = marks_of(layout, reading, block)
    marks.refuse_if_open()
    doubt = None
    has_totals = False
    if not (reading.identifiers or reading.keep_totals):
        totals = Totals(block, layout.numeric, marks.mark)
        doubt = totals.doubt
        if has_totals := bool(totals.rows):
            lines = block.frame.index[totals.rows].tolist()
            layout = layout.leaving_out("the totals row" if len(lines) == 1 else "the totals rows", lines)
            block = DataRows(block.frame.drop(lines))
    indexes = [index for index, name in enumerate(layout.names) if name or (len(block) and not block.is_empty(index))]
    names = [layout.names[index] or f"column {index + 1}" for index in indexes]
    if layout.header_line is None and len(indexes) == 2:
        names = ["x", "y"]

    def fetch(column: int) -> object:
        index = indexes[column]
        if block.is_read(index):
            return block.frame[index].to_numpy()
        return TextCells(names[column], block.cells(index), block.frame.index, reading, marks.mark)

    report = layout.in_words(marks.name, len(block)) + marks.doubt + reading.about_encoding
    may_have_a_header = not (layout.header_line or reading.header) and may_be_names(layout.rows[0], layout.kinds)
    if may_have_a_header:
        report += f" If the first row names the columns, add {spell('header', layout.rows[0].line)}."
    is_prominent = may_have_a_header or any(layout.left_out.values())
    findings = [Finding("read-as", "note", report, is_prominent=is_prominent), *filter(None, [doubt])]
    leads_with_index = layout.header_line is not None and bool(indexes) and not layout.names[indexes[0]]
    has_both_margins = has_totals and bool(names) and names[-1].casefold() in SUMMARY_WORDS | {"all"}
    across = "column" if has_both_margins else ""
    hint = reading.about_encoding or _where_the_names_are(layout)
    return Table(
        names, fetch, findings, leads_with_index=leads_with_index, across=across, decimal_mark=marks.mark, hint=hint
    )


def _where_the_names_are(layout: Layout) -> str:
    found = f"The names were taken from line {layout.header_line}" if layout.header_line else "No header was found"
    return f" {found}; {spell('header')} overrules that."


def _two_rows_of_values(grid: Grid) -> Grid | None:
    """The grid as two variables, if it is two long rows. Those are not two observations of many."""
    if len(grid.rows) != 2 or not all(len(r.cells) > 2 and "text" not in map(kind_of, r.cells[1:]) for r in grid.rows):
        return None
    named = all(kind_of(row.cells[0]) == "text" for row in grid.rows)
    if named and len(grid.rows[0].cells) == 3:
        return None
    variables = [row.cells if named else [name, *row.cells] for name, row in zip("xy", grid.rows)]
    return Grid.by_variable(variables, [row.line for row in grid.rows])


def _sideways(grid: Grid, reading: Reading) -> Grid | None:
    """The grid by variable, if it is two named rows under a row of labels, such as months."""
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
    marks.refuse_if_open()

    def fetch(index: int) -> TextCells:
        line, (name, *cells) = grid.rows[index]
        return TextCells(name, cells, [line] * len(cells), reading, marks.mark)

    message = f"Read as {grid.style}, {marks.name}, {wording.count(len(first.cells) - 1, 'row')}.{marks.doubt}"
    return Table(
        [row.cells[0] for row in grid.rows], fetch, [Finding("read-as", "note", message)], decimal_mark=marks.mark
    )
