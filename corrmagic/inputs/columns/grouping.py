"""A column as a code for each row, which says which rows belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic.core.arrays import Bools, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.levels import Levels, levels_of, sort_key
from corrmagic.inputs.columns.variables import Named, is_ordered_in_arrow, is_pandas, pick
from corrmagic.inputs.text.cells import TextCells


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    codes: Ints  # each row's index in `levels`
    levels: tuple[Any, ...]  # in their order; None, for rows without a value, comes last
    notes: tuple[Finding, ...] = ()  # on how its values were read

    @classmethod
    def of(cls, name: str, codes: Ints, levels: Levels) -> "Grouping":
        """The grouping in which `codes` are each row's index among the spellings that gave `levels`, or −1."""
        indexes = np.array([*levels.codes, -1], np.int32)
        indexes[indexes < 0] = len(levels.names)
        own = indexes[codes]
        has_gaps = int(own.max(initial=-1)) == len(levels.names)
        return cls(name, own, (*levels.names, *[None] * has_gaps), levels.notes)

    @property
    def is_known(self) -> Bools:
        """Whether each row has a value."""
        known: Bools = self.codes < len(self.levels) - (self.levels[-1] is None)
        return known


def level_name(level: object) -> str:
    return "(missing)" if level is None else str(level)


def spellings_in(variable: Named) -> tuple[Ints, list[Any]]:
    """Each row's index among the column's different values, or −1 where it has none, and those values."""
    import pandas as pd

    series = variable.value
    if isinstance(series, np.ndarray) and series.dtype.kind in "biuf" and not np.ma.isMaskedArray(series):
        series = pd.Series(series)
    try:
        codes, found = pd.factorize(series if is_pandas(series, "Series") else pd.Series(pick(series), dtype=object))
    except TypeError:
        raise CorrmagicError(f"{variable.name} holds lists or other containers, so it cannot name groups.") from None
    return codes, found.tolist()


def levels_in(variable: Named, codes: Ints, spellings: Sequence[Any], asked: Sequence[Any] = ()) -> Levels:
    """The levels of a series, from what `spellings_in` gave."""
    series = variable.value
    declared = _declared_order(series)
    is_ordered = bool(declared) and getattr(series.dtype, "ordered", True)  # only pandas declares an unordered one
    if not asked and (is_ordered or not any(isinstance(one, str) for one in spellings)):
        return _as_they_are(spellings, declared, is_ordered=is_ordered)
    sizes = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:].tolist()
    has_marks = isinstance(series, TextCells)
    return levels_of(variable.name, spellings, sizes, declared=declared, asked=asked, has_marks=has_marks)


def _declared_order(series: Any) -> list[Any]:
    if is_ordered_in_arrow(series):
        return list(series.cat.get_categories())
    dtype: Any = getattr(series, "dtype", None)
    return list(dtype.categories) if isinstance(dtype, nw.Enum) or is_pandas(dtype, "CategoricalDtype") else []


def _as_they_are(spellings: Sequence[Any], declared: Sequence[Any] = (), *, is_ordered: bool = False) -> Levels:
    index_of = {name: index for index, name in enumerate(declared)}
    names = sorted(spellings, key=index_of.__getitem__ if declared else sort_key)
    code_of = {name: code for code, name in enumerate(names)}
    return Levels(tuple(names), tuple(map(code_of.__getitem__, spellings)), is_ordered)


def any_grouping(variable: Named) -> Grouping:
    codes, spellings = spellings_in(variable)
    return Grouping.of(variable.name, codes, levels_in(variable, codes, spellings))


def exact_grouping(variable: Named) -> Grouping:
    """A grouping by ids, of which each spelling is another one."""
    codes, spellings = spellings_in(variable)
    return Grouping.of(variable.name, codes, _as_they_are(spellings, _declared_order(variable.value)))


def few_enough(grouping: Grouping) -> Grouping:
    """The grouping, if each of its groups can get its own numbers."""
    way_out = "Group by a column with fewer values, or cut this one into ranges."
    limits.enforce(len(grouping.levels), limits.GROUPS, grouping.name, "different values", way_out)
    return grouping


def grouping_of(variable: Named) -> Grouping:
    return few_enough(any_grouping(variable))
