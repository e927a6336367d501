"""The rules for which values belong to the same row."""

from dataclasses import replace
from typing import Any

import numpy as np

from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import UNINDEXED, Named, as_series, is_pandas
from corrmagic.spec.language import spell


def index_of(series: Any) -> Any:
    """The labels that a series pairs by, or None."""
    return series.index if is_pandas(series, "Series") and series.index.name != UNINDEXED else None


def is_default_index(index: Any) -> bool:
    if is_pandas(index, "RangeIndex"):
        return bool(range(index.start, index.stop, index.step) == range(len(index)))
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def pair_up(variables: list[Named], align: str | None = None) -> tuple[list[Named], list[Finding]]:
    """The variables as series of one length, in the row order of the first that has labels."""
    paired = [replace(variable, value=as_series(variable)) for variable in variables]
    labelled = [variable for variable in paired if index_of(variable.value) is not None]
    mismatched = [other for other in labelled[1:] if not other.value.index.equals(labelled[0].value.index)]
    findings = []
    if mismatched and align != "position":
        if len(labelled) < len(paired):
            _require_equal_lengths([labelled[0], *(v for v in paired if index_of(v.value) is None)])
        index = _common_index(labelled[0], mismatched, asked=align == "index")
        paired = [v if index_of(v.value) is None else replace(v, value=_reindexed(v.value, index)) for v in paired]
        message = f"{labelled[0].name} and {mismatched[0].name} were paired by their index labels, not by position."
        findings.append(Finding("aligned", "note", message))
    _require_equal_lengths(paired)
    return paired, findings


def _common_index(first: Named, mismatched: list[Named], *, asked: bool) -> Any:
    index = first.value.index
    for other in mismatched:
        theirs, both = other.value.index, f"{first.name} and {other.name}"
        if not (index.is_unique and theirs.is_unique):
            raise CorrmagicError(
                f"{both} have different indexes with repeated labels, so they cannot pair by label. "
                f"If their rows are in the same order, add {spell('align', 'position')}."
            )
        only_theirs = theirs[~theirs.isin(index)]
        reordered = len(index) == len(theirs) and not len(only_theirs)
        if not asked and (not reordered or is_default_index(index) or is_default_index(theirs)):
            raise CorrmagicError(
                f"{both} have different indexes ({len(index):,} and {len(theirs):,} rows). Say how they pair: "
                f"{spell('align', 'index')} or {spell('align', 'position')}."
            )
        if len(only_theirs) == len(theirs):
            raise CorrmagicError(
                f"{both} share no index label. To pair them in order, use {spell('align', 'position')}."
            )
        index = index.append(only_theirs) if len(only_theirs) else index
    return index


def _reindexed(series: Any, index: Any) -> Any:
    # A gap would turn plain integers into floats, and round the large ones.
    return (series.convert_dtypes() if series.dtype.kind in "iu" else series).reindex(index)


def _require_equal_lengths(variables: list[Named]) -> None:
    first = variables[0]
    for other in variables[1:]:
        if len(other.value) != len(first.value):
            raise CorrmagicError(
                f"{first.name} has {len(first.value):,} values and {other.name} has {len(other.value):,}. "
                "They pair row by row, so cut them to the same rows or mark the gaps with NaN."
            )
