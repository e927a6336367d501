"""`dropped-rows`: what was left out, and why."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Bools, Ints
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.sample import Sample

UNLOGGABLE = "zero or negative and has no logarithm"
_FAULTS = ("missing", "infinite", UNLOGGABLE, "zero")


def dropped_from_pairs(sample: Sample) -> Finding | None:
    """In a table, a row is left out only of the pairs that it has no values for."""
    return dropped_rows(sample, "left out of some or all pairs")


def dropped_rows(sample: Sample, fate: str = "left out") -> Finding | None:
    rows = sample.dropped_rows
    if not len(rows):
        return None
    faults = sorted(_faults(sample, rows), key=lambda fault: -np.count_nonzero(fault[2]))  # the worst are named
    culprits: dict[str, list[str]] = defaultdict(list)
    is_explained = np.zeros(len(rows), bool)
    for name, fault, at_fault in faults:
        is_explained |= at_fault
        if at_fault.any():
            culprits[fault].append(name)
    causes = [f"{wording.listing(culprits[fault], 4, 'or')} is {fault}" for fault in _FAULTS if fault in culprits]
    if not is_explained.all():
        gaps = ", as after a gap in time" if sample.timeline.has_gaps else ""
        causes.append(f"the series has no usable row to pair with{gaps}")
    if sample.observations.unusable is not None:
        causes = ["the truth or a model's prediction is missing or infinite"]
    which = sample.observations.row_list(rows.tolist())
    message = f"{wording.count(len(rows), 'row')} {fate} because {', or '.join(causes)}: {which}."
    if UNLOGGABLE in culprits:
        message += " That removes the lowest values; np.log1p would keep zeros."
    return Finding("dropped-rows", "warning" if UNLOGGABLE in culprits else "note", message, tuple(rows.tolist()))


def _faults(sample: Sample, rows: Ints) -> Iterator[tuple[str, str, Bools]]:
    """A column's name, something that can be wrong with it, and in which of the rows it is."""
    for index, column in enumerate(sample.observations.columns):
        values = column.absolute[rows]
        yield column.name, "missing", np.isnan(values)
        yield column.name, "infinite", np.isinf(values)
        if index in sample.logged:
            yield column.name, UNLOGGABLE, np.isfinite(values) & (values <= 0)
    for one in sample.further_columns:
        if isinstance(one, Column):
            yield one.name, "missing", np.isnan(one.values[rows])
            yield one.name, "infinite", np.isinf(one.values[rows])
        else:
            yield one.name, "missing", ~one.is_known[rows]
    if weights := sample.observations.weights:
        yield weights.name, "zero", weights.values[rows] == 0
