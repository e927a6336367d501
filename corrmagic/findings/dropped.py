"""`dropped-rows`: what was left out, and why."""

import numpy as np

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Sample


def dropped_rows(sample: Sample) -> Finding | None:
    rows = sample.dropped_rows
    if not len(rows):
        return None
    causes, unloggable = [], False
    for given, scaled in zip(sample.given.columns, sample.scaled):
        values = given.values[rows]
        causes += [f"{given.name} is missing"] * bool(np.isnan(values).any())
        causes += [f"{given.name} is infinite"] * bool(np.isinf(values).any())
        if (np.isfinite(values) & np.isnan(scaled.values[rows])).any():
            causes.append(f"{given.name} is zero or negative and has no logarithm")
            unloggable = True
    if sample.given.unusable is not None:
        causes = ["the truth or a model's prediction is missing"]
    message = (
        f"{wording.count(len(rows), 'row')} left out because {' or '.join(causes)}: {wording.row_list(rows.tolist())}."
    )
    if unloggable:
        message += " That removes the lowest values; np.log1p would keep zeros."
    return Finding("dropped-rows", "warning" if unloggable else "note", message, tuple(rows.tolist()))
