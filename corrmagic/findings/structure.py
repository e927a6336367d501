"""`structure`: rings, crosses, stripes and other shapes that the line leaves in its residuals."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.line import residuals
from corrmagic.core.moments import moments_of
from corrmagic.core.valleys import deepest_valley
from corrmagic.finding import Finding
from corrmagic.findings.evidence import Evidence

_LEVEL = 0.001
_GRID_EFFECT = 0.15
_NEIGHBOUR_Z = 3.5
_NEIGHBOUR_ROWS = 400
_BAND_LEVEL = 0.00005


def structure(e: Evidence) -> Finding | None:
    if len(e) < 30 or e.x.is_scale or e.y.is_scale or e.is_exact_line:
        return None
    x, y = e.x.unrounded(1), e.y.unrounded(2)
    left = residuals(moments_of(x, y), x, y)
    few = slice(_NEIGHBOUR_ROWS)
    if _uneven_grid(_ranks(left[np.argsort(x)])) or _close_neighbours(_ranks(left[few][np.argsort(x[few])])):
        shape = "a shape that no line describes, such as a ring, a cross or stripes"
    elif deepest_valley(left, _BAND_LEVEL) is not None:
        shape = "separate bands along the line"
    else:
        return None
    message = f"The points form {shape}. r = {wording.signed(e.r)} says nothing of that: read the plot."
    return Finding("structure", "warning", message)


def _ranks(values: np.ndarray) -> Ints:
    return np.argsort(np.argsort(values))


def _uneven_grid(ranks: Ints) -> bool:
    """`ranks` are the residuals' ranks in the order of x; unrelated, they fill a grid evenly."""
    n = len(ranks)
    for side in (3, 4, 6, 9):
        if n < 3 * side * side:
            break
        counts = np.bincount(np.arange(n) * side // n * side + ranks * side // n, minlength=side * side)
        expected, df = n / side**2, (side - 1) ** 2
        statistic = float(((counts - expected) ** 2).sum() / expected)
        if chi2_tail(statistic, df) < _LEVEL and (statistic - df) / n > _GRID_EFFECT:
            return True
    return False


def _close_neighbours(ranks: Ints) -> bool:
    """Points on curves and in clumps lie nearer their nearest neighbours than shuffled ones do."""
    n = len(ranks)
    rows = np.tile(ranks.astype(np.float32), (25, 1))
    rows[1:] = np.random.default_rng(0).permuted(rows[1:], axis=1)
    nearest = np.full(rows.shape, np.inf, np.float32)
    for apart in range(1, 2 * math.isqrt(n)):
        squared = (rows[:, apart:] - rows[:, :-apart]) ** 2 + apart * apart
        np.minimum(nearest[:, apart:], squared, out=nearest[:, apart:])
        np.minimum(nearest[:, :-apart], squared, out=nearest[:, :-apart])
    means = np.sqrt(nearest).mean(axis=1)
    # The spread of the mean distance among random points, one per row and column (Clark and Evans, 1954).
    return bool(means[1:].mean() - means[0] > _NEIGHBOUR_Z * 0.26136)
