"""Predictors that are categories. The first level is the base."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.levels import level_text, levels_of
from corrmagic.inputs.columns.variables import Named, as_series, is_missing
from corrmagic.inputs.table import Table, content_of

_MARKED_AS_FACTOR = re.compile(r"C\((.+)\)")


def unmarked(name: str) -> str:
    """The column that "C(year)" names. Any other name stays as it is."""
    marked = _MARKED_AS_FACTOR.fullmatch(name)
    return marked[1].strip() if marked else name


def holds_categories(series: Any) -> bool:
    return _is_declared(series) or content_of(series) == "text"


def _is_declared(series: Any) -> bool:
    return str(getattr(series, "dtype", "")).lower().startswith(("categor", "enum", "dictionary"))


@dataclass(frozen=True)
class MarkedFactor(Named):
    """A column that was written as C(name)."""


def with_mark_read(name: Any, table: Table | None) -> Any:
    """Turns "C(race)" into that column of the table, as a factor."""
    if not isinstance(name, str) or table is None or name in table or unmarked(name) == name:
        return name
    return MarkedFactor(unmarked(name), table[unmarked(name)])


def as_predictor(variable: Named) -> Named:
    """A category is a factor, also where its levels are numbers."""
    return MarkedFactor(variable.name, variable.value) if _is_declared(as_series(variable)) else variable


def levels_like(factor: Column, values: list[Any]) -> Column:
    """Values to predict at, coded as the factor is."""
    texts = [None if is_missing(value) else level_text(value) for value in values]
    codes: dict[str | None, float] = {None: np.nan}
    for text in set(texts) - {None}:
        found = levels_of(factor.name, [text], [1], asked=factor.levels)
        if not found.is_asked:
            known = wording.listing(factor.levels)
            raise CorrmagicError(f"{factor.name} has no level {wording.quoted(text)}. It has {known}.")
        codes[text] = found.codes[0]
    return Column(factor.name, np.array([codes[text] for text in texts], float), factor.kind, levels=factor.levels)
