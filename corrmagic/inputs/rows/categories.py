"""Any column as one side of a pair: numbers stay numbers, two levels become 0 and 1, and more become a category."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.variables import Named, is_missing, pick
from corrmagic.inputs.rows.factors import level_text
from corrmagic.inputs.rows.grouping import any_grouping
from corrmagic.inputs.table import role_of
from corrmagic.inputs.text.cells import VALUE_KINDS, TextCells, kind_of
from corrmagic.inputs.text.numbers import yes_and_no
from corrmagic.names import shorten
from corrmagic.spec.language import spell

_GLIMPSE = 200


def holds_words(series: Any) -> bool:
    """Whether it is text that is not mostly numbers or dates. A few words among those are a fault, and no levels."""
    if isinstance(series, TextCells):
        return series.kind == "text"
    if role_of(series) != "text":
        return False
    glimpse = Counter(pick(series, seeded_rows(len(series), _GLIMPSE)))
    kinds = Counter[str]()
    for value, count in glimpse.items():
        kinds["empty" if is_missing(value) else kind_of(str(value))] += count
    return kinds["text"] > sum(kinds[kind] for kind in VALUE_KINDS)


def category_of(variable: Named) -> Column:
    """Its levels are sorted, or in their declared order."""
    grouping = any_grouping(variable)
    levels = tuple(level_text(level) for level in grouping.levels if level is not None)
    codes = np.where(grouping.is_known, grouping.codes, np.nan)
    return Column(
        variable.name, codes, "category", levels=levels, is_ordered=False, notes=_alike(variable.name, levels)
    )


def _alike(name: str, levels: Sequence[str]) -> tuple[Finding, ...]:
    first_spelling: dict[str, str] = {}
    for level in levels:
        first = first_spelling.setdefault(level.strip().casefold(), level)
        if first != level:
            message = f"In {name}, {wording.quoted(first)} and {wording.quoted(level)} count as different levels."
            return (Finding("read-as", "warning", f"{message} If they are one, spell them alike."),)
    return ()


def any_column(variable: Named, is_marked: bool = False) -> Column:
    """`is_marked`: it was written as C(name)."""
    series = variable.value
    if is_marked and not getattr(getattr(series, "dtype", None), "ordered", False):
        return category_of(variable)
    if not holds_words(series):
        return to_column(variable.name, series)
    found = category_of(variable)
    return to_column(variable.name, series) if yes_and_no(found.levels) else found


def with_two_levels_as_numbers(column: Column) -> Column:
    if not column.is_category:
        return column
    codes = np.flatnonzero(np.bincount(column.values[np.isfinite(column.values)].astype(int)))
    if len(codes) != 2:
        return column
    no, yes = (column.levels[code] for code in codes)
    note = Finding("read-as", "note", f"In {column.name}, {shorten(yes)} is 1 and {shorten(no)} is 0.")
    values = (column.values - codes[0]) / (codes[1] - codes[0])
    return Column(column.name, values, levels=(no, yes), notes=(*column.notes, note))


def only_names_the_rows(column: Column) -> bool:
    """Whether most of its levels have a single row, or there are too many to draw."""
    sizes = np.bincount(column.values[np.isfinite(column.values)].astype(int))
    return not column.is_ordered and (len(sizes) > limits.LEVELS or 2 * len(sizes) > sizes.sum())


def refuse_row_names(column: Column, is_a_tally: bool) -> None:
    if not column.is_category:
        return
    if 2 < len(column.levels) == np.count_nonzero(np.isfinite(column.values)) and not (column.is_ordered or is_a_tally):
        raise CorrmagicError(
            f"{column.name} holds text that is different in every row, such as {wording.quoted(column.levels[0])}, so "
            f"nothing can go with it. To name the points by it, use {spell('label')}."
        )
    limits.enforce(len(column.levels), limits.LEVELS, column.name, "levels", "Join the rare ones.")


def on_one_scale(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Raters' labels, coded alike. Numbers stay as they are."""
    if not any(column.is_category for column in columns):
        return tuple(columns)
    for column in columns:
        if not column.levels and not column.is_category:
            raise CorrmagicError(f"{column.name} holds numbers, and others hold labels. Write C({column.name}).")
    is_ordered = all(one.is_category and one.is_ordered and one.levels == columns[0].levels for one in columns)
    levels = columns[0].levels if is_ordered else tuple(sorted({level for one in columns for level in one.levels}))
    limits.enforce(len(levels), limits.LEVELS, "The list of labels", "levels", "Join the rare ones.")

    def recoded(column: Column) -> Column:
        codes = np.array([*map(levels.index, column.levels), np.nan])[np.nan_to_num(column.values, nan=-1).astype(int)]
        return Column(column.name, codes, "category", levels=levels, is_ordered=is_ordered)

    first, *others = map(recoded, columns)
    return replace(first, notes=_alike("the labels", levels)), *others
