"""The table of the rows that a user has selected in a pair's plot."""

from functools import partial

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers


def _value(column: Column, row: int) -> str:
    return column.spell_rows(np.array([row]))[0]


def listing(pair: PairAnalysis, rows: Ints) -> Listing:
    """Each cell is written only when its page is shown, as a lasso can take a million rows."""
    observations = pair.observations
    columns = [
        Numbers(
            "Row",
            rows,
            lambda row: observations.row_names(np.array([row]), on_screen=True)[0].removeprefix("row "),
            "text",
        )
    ]
    for header, column in zip(
        shorten_apart([column.name for column in observations.columns], 20), observations.columns
    ):
        columns.append(Numbers(header, column.values[rows], partial(_value, column), written=rows))
    if by := observations.by:
        names = shorten_apart(map(level_name, by.levels), 20)
        columns.append(Numbers(shorten(by.name, 20), by.codes[rows], names.__getitem__, "text"))
    return Listing(columns, np.arange(len(rows)))
