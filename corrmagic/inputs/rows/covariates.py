"""The further columns of a pair: its weights, its times and what is held fixed."""

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.grouping import Grouping, any_grouping
from corrmagic.inputs.columns.variables import Named, is_missing, pick
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.categories import any_column
from corrmagic.inputs.rows.factors import MarkedFactor, holds_categories
from corrmagic.inputs.table import content_of
from corrmagic.inputs.text.cells import TextCells
from corrmagic.spec.language import spell

_NEGLIGIBLE = 1e-15  # a share that is lost in rounding


def weights_of(variable: Named) -> Column:
    column = to_column(variable.name, variable.value)
    if column.kind in ("date", "category"):
        raise CorrmagicError(f"{column.name} holds no amounts, so it cannot be the {spell('weights')}.")
    weights = column.absolute
    if (weights < 0).any():
        row = int(np.argmax(weights < 0))
        raise CorrmagicError(
            f"Weights cannot be negative, but {column.name} is {wording.number(weights[row])} in row {row}."
        )
    if not (weights > 0).any():
        raise CorrmagicError(f"No weight in {column.name} is above zero, so no row would count.")
    finite = weights[np.isfinite(weights) & (weights > 0)]
    if len(finite) > 1 and np.partition(finite, -2)[-2] < _NEGLIGIBLE * finite.max():
        row = int(np.argmax(weights == finite.max()))
        raise CorrmagicError(
            f"The weight in row {row} of {column.name} is {wording.number(weights[row])}, beside which no other row "
            "would count. Correct it, or leave it empty."
        )
    return Column(column.name, weights)


def counts_of(variable: Named) -> Column:
    column = to_column(variable.name, variable.value)
    if column.kind != "number" or column.levels:
        raise CorrmagicError(f"{column.name} holds no amounts, so it cannot be the {spell('counts')}.")
    counts = column.absolute
    is_no_count = (counts < 0) | (np.floor(counts) < counts) | np.isinf(counts)
    if is_no_count.any():
        row = int(np.argmax(is_no_count))
        raise CorrmagicError(
            f"A count is a whole number from 0, but {column.name} is {wording.number(counts[row], 10)} in row {row}. "
            f"For shares or survey weights, use {spell('weights')}."
        )
    if not (counts > 0).any():
        raise CorrmagicError(f"No count in {column.name} is above zero, so there are no cases.")
    limits.enforce(int(np.nansum(counts)), limits.CASES, column.name, "cases", "Check that it holds counts.")
    return Column(column.name, counts)


def times_of(variable: Named) -> Column:
    """Numbers, dates, ordered categories, or text that spells dates."""
    series = variable.value
    if isinstance(series, TextCells) or content_of(series) != "text":
        return to_column(variable.name, series)
    cells = ["" if is_missing(value) else str(value) for value in pick(series)]
    text = TextCells(variable.name, cells, range(1, len(cells) + 1), Reading(), ".")
    if text.kind == "text":
        example = wording.quoted(next(filter(None, cells)))
        raise CorrmagicError(
            f"{variable.name} holds text such as {example}, which has no order in time. For {spell('time')}, "
            "convert it to dates, numbers or an ordered category."
        )
    return text.column(variable.name)


def covariate_of(variable: Named) -> Column | Grouping:
    """Text, categories and booleans are groups; all else is a number."""
    series = variable.value
    if isinstance(variable, MarkedFactor):
        return any_grouping(Named(f"C({variable.name})", series))
    if holds_categories(series) or str(getattr(series, "dtype", "")).lower().startswith("bool"):
        return any_grouping(variable)
    column = any_column(variable)
    return any_grouping(variable) if column.is_category else column
