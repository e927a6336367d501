"""Quick looks at a table's many pairs, which choose those that get the full review."""

import math
from collections.abc import Sequence

import numpy as np

from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.moments import moments_of
from corrmagic.core.ranks import average_ranks
from corrmagic.core.splines import best_curve
from corrmagic.inputs.columns.column import Column

_PROBED_ROWS = 3000
_LEVEL = 0.01
_STRONG = 0.3
_BEYOND_THE_RANKS = 0.2


def risks(columns: Sequence[Column], pearson: Floats, spearman: Floats, n: Floats) -> Floats:
    """For each pair, how far outliers or a bend seem to be at work, beyond chance; about 0.1 is notable."""
    rows = seeded_rows(len(columns[0]), _PROBED_ROWS)
    terms = np.zeros((3, len(columns), len(rows)))
    for index, column in enumerate(columns):
        values = column.values[rows]
        if (present := np.isfinite(values)).sum() > 3:
            u = 2 * average_ranks(values[present]) / (present.sum() + 1) - 1
            terms[:, index, present] = np.linalg.qr(np.vander(u, 4, increasing=True))[0][:, 1:].T
    bend = np.hypot(terms[1] @ terms[0].T, terms[2] @ terms[0].T)
    chance = 1 / np.sqrt(np.clip(n, 1, len(rows)))
    found: Floats = np.fmax(np.abs(pearson - spearman) - chance, np.maximum(bend, bend.T) - 3 * chance)
    return found


def turning_strength(x: Floats, y: Floats, tests: int) -> float:
    """The correlation of y's ranks with a curve in x's, if that is strong and far above Spearman's. Otherwise 0."""
    rows = seeded_rows(len(x), _PROBED_ROWS)
    if len(rows) < 20:
        return 0.0
    across, up = (average_ranks(values[rows]) / len(rows) for values in (x, y))
    rho = moments_of(across, up).r
    curve = None if math.isnan(rho) else best_curve(across, up)
    if curve is None or curve.pvalue > _LEVEL / tests:
        return 0.0
    strength = math.sqrt(curve.r2)
    return strength if strength > max(_STRONG, abs(rho) + _BEYOND_THE_RANKS) else 0.0
