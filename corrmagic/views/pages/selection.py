"""The table of the rows that a user has selected in a pair's plot."""

from functools import partial

import numpy as np

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers


def _value(column: Column, row: int) -> str:
    return column.spell_rows(np.array([row]))[0]


def listing(pair: PairAnalysis, rows: Ints) -> Listing:
    """Each cell is written only when its page is shown, as a lasso can take a million rows."""
    given = pair.given
    columns = [Numbers("Row", rows, lambda row: given.row_names(np.array([row]))[0].removeprefix("row "), "text")]
    for header, column in zip(shorten_apart([column.name for column in given.columns], 20), given.columns):
        columns.append(Numbers(header, column.values[rows], partial(_value, column), written=rows))
    if by := given.by:
        names = shorten_apart(map(level_name, by.levels), 20)
        columns.append(Numbers(shorten(by.name, 20), by.codes[rows], names.__getitem__, "text"))
    return Listing(columns, np.arange(len(rows)))
