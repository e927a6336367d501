"""`structure`: rings, crosses, stripes and other shapes that the line leaves in its residuals."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.models.line import residuals
from corrmagic.core.moments import moments_of, standardised
from corrmagic.core.valleys import deepest_valley
from corrmagic.finding import Finding

_LEVEL = 0.001
_GRID_EFFECT = 0.15
_NEIGHBOUR_Z = 3.7
_NEIGHBOUR_EFFECT = 0.035
_NEIGHBOUR_ROWS = 250
_BAND_LEVEL = 0.00005


def structure(evidence: Evidence, around: Floats | None = None) -> Finding | None:
    """`around` holds the heights of a fitted curve, to look at what even that leaves."""
    if len(evidence) < 50 or evidence.x.is_scale or evidence.y.is_scale or evidence.is_exact_line:
        return None
    x, y = evidence.x.unrounded(1), evidence.y.unrounded(2) - (0 if around is None else around)
    left = residuals(moments_of(x, y), x, y)
    few = slice(_NEIGHBOUR_ROWS)
    if _uneven_grid(_ranks(left[np.argsort(x)])) or _neighbours_agree(x[few], left[few]):
        shape = "a shape that no line describes, such as a ring, a cross or stripes"
    elif around is None and deepest_valley(left, _BAND_LEVEL) is not None:
        shape = "separate bands along the line"
    else:
        return None
    message = f"The points form {shape}. r = {wording.signed(evidence.r)} says nothing of that: read the plot."
    return Finding("structure", "warning", message)


def _ranks(values: Floats) -> Ints:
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


def _closeness(values: Floats, bandwidth: float) -> Floats:
    """How near each two values are, U-centred (Székely and Rizzo, 2014)."""
    scaled, n = (standardised(values) / bandwidth).astype(np.float32), len(values)
    near = np.exp(-0.5 * np.minimum((scaled[:, None] - scaled) ** 2, 60))
    np.fill_diagonal(near, 0)
    sums = near.sum(axis=0)
    near -= (sums[:, None] + sums) / (n - 2) - sums.sum() / ((n - 1) * (n - 2))
    np.fill_diagonal(near, 0)
    return near.ravel()


def _neighbours_agree(x: Floats, left: Floats) -> bool:
    """On curves and in clumps, rows that are near in x are near in their residuals too."""
    for bandwidth in (0.1, 0.3):
        a, b = _closeness(x, bandwidth), _closeness(left, bandwidth)
        agreement = cosine(dot(a, b), dot(a, a), dot(b, b))
        # Over all shuffles, the agreement has mean 0 and variance 2 / (n(n − 3)).
        if agreement > max(_NEIGHBOUR_Z / math.sqrt(len(x) * (len(x) - 3) / 2), _NEIGHBOUR_EFFECT):
            return True
    return False
