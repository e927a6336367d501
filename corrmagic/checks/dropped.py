"""`dropped-rows`: what was left out, and why."""

import numpy as np

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Sample

UNLOGGABLE = "zero or negative and has no logarithm"


def dropped_rows(sample: Sample) -> Finding | None:
    rows = sample.dropped_rows
    if not len(rows):
        return None
    culprits: dict[str, list[str]] = {"missing": [], "infinite": [], UNLOGGABLE: []}
    for given, transformed in zip(sample.given.columns, sample.transformed):
        values = given.values[rows]
        faults = np.isnan(values), np.isinf(values), np.isfinite(values) & np.isnan(transformed.values[rows])
        for names, at_fault in zip(culprits.values(), faults):
            names += [given.name] * bool(at_fault.any())
    causes = [f"{' or '.join(names)} is {fault}" for fault, names in culprits.items() if names]
    unloggable = bool(culprits[UNLOGGABLE])
    if sample.given.unusable is not None:
        causes = ["the truth or a model's prediction is missing"]
    message = (
        f"{wording.count(len(rows), 'row')} left out because {', or '.join(causes)}: {wording.row_list(rows.tolist())}."
    )
    if unloggable:
        message += " That removes the lowest values; np.log1p would keep zeros."
    return Finding("dropped-rows", "warning" if unloggable else "note", message, tuple(rows.tolist()))
