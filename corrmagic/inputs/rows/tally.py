"""Tables of counts: the margins of a tally, and a two-way table, which is a tally laid out wide."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from corrmagic.core.arrays import Bools, Floats
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.grouping import spellings_in
from corrmagic.inputs.columns.levels import level_text
from corrmagic.inputs.columns.pairing import index_of, is_default_index
from corrmagic.inputs.columns.scales import are_answers, scale_of
from corrmagic.inputs.columns.variables import Named, is_pandas, part_of, pick
from corrmagic.inputs.roles import NAMES_OF_TIME, Role, holds_words
from corrmagic.inputs.rows.chosen_columns import UnnamedColumns
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.totals import SURE_TOTALS
from corrmagic.spec.language import quote, spell

EVERY_COLUMN = "*"  # as the value of `counts`, and then as the name of the one column that holds them

_MAY_BE_A_MARGIN = re.compile(r"\(?(all|sum|overall|both)\)?")
_NAMES_OF_MEASURES = ("variable", "measure", "metric")
_MOST_ROWS = 30  # of a pivot that may be a table of counts
_FEW_ROWS = 6
_TWO_WAY = "A two-way table has one column of labels, and then counts."


def _named_as_a_margin(value: object) -> bool:
    word = value.strip().casefold() if isinstance(value, str) else ""
    return word in SURE_TOTALS or bool(_MAY_BE_A_MARGIN.fullmatch(word))


def margins_of(counts: Floats, columns: Iterable[Any]) -> Bools:
    """The rows of a tally that add up others. All must equal their sum. Total may exceed it, as where small
    counts were withheld.
    """
    suspects = []
    for series in columns:
        if len(series) == len(counts) and getattr(getattr(series, "dtype", None), "kind", "O") == "O":
            codes, spellings = spellings_in(Named("", series))
            for code in np.flatnonzero(list(map(_named_as_a_margin, spellings))):
                suspects.append((spellings[code].strip().casefold() in SURE_TOTALS, codes == code))
    suspects = list({rows.tobytes(): (is_sure, rows) for is_sure, rows in suspects}.values())
    named = np.sum([rows for _, rows in suspects], axis=0)
    cases = np.nansum(counts[named == 0])
    is_margin = np.zeros(len(counts), bool)
    for is_sure, rows in suspects if cases else ():
        total = np.nansum(counts[rows & (named == 1)])
        is_margin |= rows & (total == cases or (is_sure and total > 0.99 * cases))
    return is_margin


def without_margins(variable: Named, is_margin: Bools) -> Named:
    """The variable with a plain row's value in each margin, so that Total is no level. The rows keep their numbers."""
    series = variable.value
    filled = part_of(series, np.where(is_margin, np.argmin(is_margin), np.arange(len(series))))
    return replace(variable, value=filled.set_axis(series.index) if is_pandas(series, "Series") else filled)


def _row_labels(table: Table) -> tuple[str, list[Any], list[str]] | None:
    """What the rows are levels of, those levels, and the other columns."""
    first = table.names[0]
    index = index_of(table[first])
    if index is not None and index.nlevels > 1:
        return ", ".join(map(str, index.names)), [", ".join(map(str, row)).strip(", ") for row in index], table.names
    if index is not None and (index.name is not None or not is_default_index(index)):
        return str(index.name or "row"), index.tolist(), table.names
    if table.leads_with_index or holds_words(table[first]):
        return "row" if table.leads_with_index else first, pick(table[first]), table.names[1:]
    return None


def stacked(table: Table) -> Table:
    """A two-way table as a tally, with a row for each of its cells."""
    import pandas as pd

    if EVERY_COLUMN in table:
        return table
    if not table.names:
        raise CorrmagicError(_TWO_WAY)
    first, *others = table.names
    down, labels, names = _row_labels(table) or (first, pick(table[first]), others)
    if not names:
        raise CorrmagicError(_TWO_WAY)
    across = table.across if table.across not in ("", down) else "column"
    if flags := [name for name in names if isinstance(table.example(name), bool | np.bool_)]:
        raise CorrmagicError(f"{flags[0]} holds no counts. {_TWO_WAY}")
    counts = np.column_stack([table.column(name).absolute for name in names])
    notes = list(table.findings)
    if len(names) > 2 and np.array_equal(np.nansum(counts[:, :-1], axis=1), counts[:, -1]):
        notes.append(Finding("read-as", "note", f"Left out {names[-1]}, which adds up the rows.", is_prominent=True))
        names, counts = names[:-1], counts[:, :-1]
    cells = [[level_text(label) for label in labels for _ in names], names * len(labels)]
    columns = [*map(pd.Categorical, cells), counts.ravel()]
    return Table([down, across, EVERY_COLUMN], columns.__getitem__, notes).as_declared(table.reading)


def refuse_a_two_way_table(table: Table) -> None:
    """Its columns could be taken for measurements, whose r says nothing about the cases that it counts."""
    if len(table.names) < 2 or len(table.head(table.names[0], _MOST_ROWS + 1)) > _MOST_ROWS:
        return
    roles = UnnamedColumns(table).roles
    _, labels, names = _row_labels(table) or ("", [], [])
    if len(names) < 2 or any(roles[name] is not Role.MEASUREMENT for name in names) or len(set(labels)) < len(labels):
        return
    cells = np.nan_to_num([table.column(name).absolute for name in names])
    if (cells < 0).any() or (cells % 1).any() or not all(isinstance(label, str | int | float) for label in labels):
        return
    levels = [name.casefold() for name in names if not _named_as_a_margin(name)]
    are_levels = are_answers(levels) or (len(levels) > 2 and scale_of(levels) is not None)
    has_a_bare_corner = table.leads_with_index and len(labels) <= _FEW_ROWS and holds_words(labels)
    is_a_pivot = bool(table.across) and not (table.across in _NAMES_OF_MEASURES or NAMES_OF_TIME.search(table.across))
    if is_a_pivot or are_levels or has_a_bare_corner or len(labels) == 2:
        raise CorrmagicError(
            f"This looks like a two-way table of counts. To relate its rows to its columns, add "
            f"{spell('counts', EVERY_COLUMN)}. If the columns are measurements, name them: "
            f"{', '.join(map(quote, names[:4]))}{' …' * (len(names) > 4)}"
        )
