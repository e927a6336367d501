"""Predictors that are categories. They travel as ordinal columns, whose first level is the base."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.pairing import index_of
from corrmagic.inputs.columns.variables import UNINDEXED, Named, as_series, is_missing, pick
from corrmagic.inputs.rows.grouping import any_grouping
from corrmagic.inputs.table import Table, role_of
from corrmagic.inputs.text.cells import is_value, majority_kind

_MARKED_AS_FACTOR = re.compile(r"C\((.+)\)")


def unmarked(name: str) -> str:
    """The column that "C(year)" names. Any other name stays as it is."""
    marked = _MARKED_AS_FACTOR.fullmatch(name)
    return marked[1].strip() if marked else name


def holds_categories(series: Any) -> bool:
    return _is_declared(series) or role_of(series) == "text"


def _is_declared(series: Any) -> bool:
    return str(getattr(series, "dtype", "")).lower().startswith(("categor", "enum", "dictionary"))


def level_text(level: Any) -> str:
    """A gap turns a column of codes into floats, and code 3 is still 3."""
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)


def as_factor(variable: Named) -> Named:
    """In the declared order, else in sort order."""
    import pandas as pd

    series = as_series(variable)
    grouping = any_grouping(Named(variable.name, series))
    levels = [level for level in grouping.levels if level is not None]
    declared = {
        level: place for place, level in enumerate(getattr(getattr(series, "dtype", None), "categories", levels))
    }
    names = list(dict.fromkeys(map(level_text, sorted(levels, key=declared.__getitem__))))
    places = {name: place for place, name in enumerate(names)}
    codes = np.array([*(places[level_text(level)] for level in levels), -1])[grouping.codes]
    index = index_of(series)
    index = pd.RangeIndex(len(codes), name=UNINDEXED) if index is None else index
    return Named(variable.name, pd.Series(pd.Categorical.from_codes(codes, names, ordered=True), index))


@dataclass(frozen=True)
class MarkedFactor(Named):
    """A column that was written as C(name)."""

    as_given: Any = None


def as_marked_factor(variable: Named) -> MarkedFactor:
    return MarkedFactor(variable.name, as_factor(variable).value, as_series(variable))


def with_mark_read(name: Any, table: Table | None) -> Any:
    """Turns "C(race)" into that column of the table, as a factor."""
    if not isinstance(name, str) or table is None or name in table or unmarked(name) == name:
        return name
    return as_marked_factor(Named(unmarked(name), table[unmarked(name)]))


def as_predictor(variable: Named) -> Named:
    series = as_series(variable)
    if not holds_categories(series):
        return variable
    some = [value for value in pick(series, seeded_rows(len(series), 200)) if not is_missing(value)]
    if not _is_declared(series) and majority_kind(map(str, some)) == "date":
        return variable
    if not _is_declared(series) and all(is_value(str(value)) for value in some):
        raise CorrmagicError(
            f"{variable.name} holds numbers as text. Convert it with pd.to_numeric. "
            f"If they are codes of categories, write C({variable.name})."
        )
    return as_factor(variable)


def levels_like(factor: Column, values: list[Any]) -> Column:
    """Values to predict at, coded as the factor is."""
    codes = {level: float(code) for code, level in enumerate(factor.levels)}
    texts = [None if is_missing(value) else level_text(value) for value in values]
    for text in texts:
        if text is not None and text not in codes:
            known = wording.listing(factor.levels)
            raise CorrmagicError(f"{factor.name} has no level {wording.quoted(text)}. It has {known}.")
    found = np.array([np.nan if text is None else codes[text] for text in texts])
    return Column(factor.name, found, "category", levels=factor.levels)
