"""`dropped-rows`: what was left out, and why."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Bools, Ints
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.sample import Sample

UNLOGGABLE = "zero or negative and has no logarithm"
_FAULTS = ("missing", "infinite", UNLOGGABLE, "zero")


def dropped_rows(sample: Sample) -> Finding | None:
    rows = sample.dropped_rows
    if not len(rows):
        return None
    faults = _faults(sample, rows)
    culprits: dict[str, list[str]] = defaultdict(list)
    is_explained = np.zeros(len(rows), bool)
    for name, fault, at_fault in faults:
        is_explained |= at_fault
        if at_fault.any():
            culprits[fault].append(name)
    causes = [f"{' or '.join(culprits[fault])} is {fault}" for fault in _FAULTS if fault in culprits]
    if not is_explained.all():
        gaps = ", as after a gap in time" if sample.timeline.has_gaps else ""
        causes.append(f"the series has no usable row to pair with{gaps}")
    if sample.given.unusable is not None:
        causes = ["the truth or a model's prediction is missing or infinite"]
    which = sample.given.row_list(rows.tolist())
    message = f"{wording.count(len(rows), 'row')} left out because {', or '.join(causes)}: {which}."
    if UNLOGGABLE in culprits:
        message += " That removes the lowest values; np.log1p would keep zeros."
    return Finding("dropped-rows", "warning" if UNLOGGABLE in culprits else "note", message, tuple(rows.tolist()))


def _faults(sample: Sample, rows: Ints) -> Iterator[tuple[str, str, Bools]]:
    """A column's name, something that can be wrong with it, and in which of the rows it is."""
    for place, column in enumerate(sample.given.columns):
        values = column.absolute[rows]
        yield column.name, "missing", np.isnan(values)
        yield column.name, "infinite", np.isinf(values)
        if place < 2 and "xy"[place] in sample.log:
            yield column.name, UNLOGGABLE, np.isfinite(values) & (values <= 0)
    numbers = {one.name: one for one in (*sample.given.controls, sample.given.weights) if isinstance(one, Column)}
    for name, is_present in sample.further_columns:
        is_infinite = np.isinf(numbers[name].values[rows]) if name in numbers else np.zeros(len(rows), bool)
        yield name, "missing", ~is_present[rows] & ~is_infinite
        yield name, "infinite", is_infinite
    if weights := sample.given.weights:
        yield weights.name, "zero", weights.values[rows] == 0
