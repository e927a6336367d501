"""Predictors that are categories. They travel as ordinal columns, whose first level is the base."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import any_grouping
from corrmagic.inputs.pairing import index_of
from corrmagic.inputs.table import Table, role_of
from corrmagic.inputs.text.cells import is_value, majority_kind
from corrmagic.inputs.variables import UNINDEXED, Named, as_series, is_missing, pick
from corrmagic.spec.language import spell

MARKED_AS_FACTOR = re.compile(r"C\((.+)\)")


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
    way_out = (
        f"To hold it fixed, relate one pair with {spell('within', variable.name)}, "
        f"and name the other predictors with {spell('control')}."
    )
    limits.enforce(len(levels), limits.GROUPS, variable.name, "levels", way_out)
    declared = list(getattr(getattr(series, "dtype", None), "categories", levels))
    ordered = sorted(levels, key=declared.index)
    names = list(dict.fromkeys(map(level_text, ordered)))
    codes = np.array([*(names.index(level_text(level)) for level in levels), -1])[grouping.codes]
    index = index_of(series)
    index = pd.RangeIndex(len(codes), name=UNINDEXED) if index is None else index
    return Named(variable.name, pd.Series(pd.Categorical.from_codes(codes, names, ordered=True), index))


def with_marked_factors(predictors: Any, table: Table | None) -> Any:
    """Reads "C(race)" among the names of predictors."""
    if table is None or not isinstance(predictors, str | list | tuple):
        return predictors
    if not isinstance(predictors, str):
        return [with_marked_factors(one, table) if isinstance(one, str) else one for one in predictors]
    marked = MARKED_AS_FACTOR.fullmatch(predictors)
    return as_factor(Named(marked[1], table[marked[1]])) if marked and predictors not in table else predictors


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
    return Column(factor.name, found, "ordinal", levels=factor.levels)


@dataclass(frozen=True, eq=False)
class Predictor:
    """One column of the model's table for a number, or one for each of a factor's levels after its base."""

    column: Column
    codes: tuple[int, ...] = ()  # of a factor's levels that the rows have

    @classmethod
    def of(cls, column: Column) -> "Predictor":
        return cls(column, tuple(map(int, np.unique(column.values))) if column.kind == "ordinal" else ())

    @property
    def is_factor(self) -> bool:
        return self.column.kind == "ordinal"

    @property
    def levels(self) -> list[str]:
        return [self.column.levels[code] for code in self.codes]

    @property
    def term_names(self) -> list[str]:
        name = self.column.name
        return [f"{name}[{level}]" for level in self.levels[1:]] if self.is_factor else [name]

    def terms(self, values: Floats) -> list[Floats]:
        """A level that none of the fitted rows has is unknown, and so NaN."""
        if not self.is_factor:
            return [values]
        is_known = np.isin(values, self.codes)
        return [np.where(is_known, values == code, np.nan) for code in self.codes[1:]]
