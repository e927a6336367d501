"""Choosing which of a table's many pairs get the full review."""

from collections.abc import Sequence

import numpy as np

from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.ranks import average_ranks
from corrmagic.inputs.column import Column


def risks(columns: Sequence[Column], pearson: Floats, spearman: Floats, n: Floats) -> Floats:
    """For each pair, how far outliers or a bend seem to be at work, beyond chance; about 0.1 is notable."""
    rows = seeded_rows(len(columns[0]), 3000)
    terms = np.zeros((3, len(columns), len(rows)))
    for place, column in enumerate(columns):
        values = column.values[rows]
        if (present := np.isfinite(values)).sum() > 3:
            u = 2 * average_ranks(values[present]) / (present.sum() + 1) - 1
            terms[:, place, present] = np.linalg.qr(np.vander(u, 4, increasing=True))[0][:, 1:].T
    bend = np.hypot(terms[1] @ terms[0].T, terms[2] @ terms[0].T)
    chance = 1 / np.sqrt(np.clip(n, 1, len(rows)))
    found: Floats = np.fmax(np.abs(pearson - spearman) - chance, np.maximum(bend, bend.T) - 3 * chance)
    return found
