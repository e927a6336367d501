"""`structure`: rings, crosses, stripes and other shapes that the line leaves in its residuals."""

import math
from collections.abc import Callable

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Diagnosis, Evidence
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.models.line import residuals
from corrmagic.core.moments import moments_of, standardised
from corrmagic.core.splines import best_curve
from corrmagic.core.valleys import deepest_valley
from corrmagic.finding import Finding

_FEWEST_ROWS = 50
_LEVEL = 0.001
_GRID_EFFECT = 0.15
_NEIGHBOUR_Z = 4.2
_NEIGHBOUR_EFFECT = 0.035
_NEIGHBOUR_ROWS = 250
_BLUR = 0.05  # in standard deviations: what is finer than this, the eye does not see either
_SHUFFLES = 12
_SIDEWAYS_GAIN = 0.3
_BAND_LEVEL = 0.00005


def structure(evidence: Evidence, around: Floats | None = None) -> Diagnosis | None:
    """`around` holds the heights of a fitted curve, to look at what even that leaves."""
    if evidence.x.is_scale or evidence.y.is_scale or evidence.is_exact_line:
        return None
    if around is None and evidence.model:
        around = evidence.y.values - evidence.residuals
    elif around is None and (bend := _sideways_bend(evidence)):
        return bend
    once = _without_duplicates(evidence)
    if len(once) < _FEWEST_ROWS:
        return None
    x = _blurred(evidence.x.unrounded(1), 3)[once]
    y = _blurred(evidence.y.unrounded(2), 4)[once] - (0 if around is None else around[once])
    if _beats_shuffles(_unevenness, x, y) or _beats_shuffles(_agreement, x[:_NEIGHBOUR_ROWS], y[:_NEIGHBOUR_ROWS]):
        shape = "a pattern that the line does not describe"
    elif around is None and _beats_shuffles(_bands, x, y):
        shape = "separate bands along the line"
    else:
        return None
    message = f"The points form {shape}. r = {wording.signed(evidence.r)} says nothing of that: read the plot."
    return Diagnosis(Finding("structure", "warning", message))


def _sideways_bend(evidence: Evidence) -> Diagnosis | None:
    """A curve that lies on its side, so that the verdict does not hang on which column is x."""
    curve = best_curve(evidence.y.values, evidence.x.values)
    if curve is None or curve.pvalue > _LEVEL / 10 or curve.gain < _SIDEWAYS_GAIN:
        return None
    shift = math.sqrt(curve.r2) - abs(evidence.r)
    if shift < 0.1:
        return None
    message = (
        f"The points follow a curve on its side: {evidence.y.name} explains {evidence.about}"
        f"{wording.percent(curve.r2)} of {evidence.x.name}, the line {wording.percent(evidence.r**2)}. Swap the axes."
    )
    return Diagnosis(Finding("structure", "warning", message), shift)


def _without_duplicates(evidence: Evidence) -> Ints:
    """A repeated row is its own nearest neighbour, which proves no shape."""
    return np.sort(np.unique(evidence.x.values + 1j * evidence.y.values, return_index=True)[1])


def _blurred(values: Floats, seed: int) -> Floats:
    blurred: Floats = values + np.random.default_rng(seed).normal(0, _BLUR * values.std(), len(values))
    return blurred


def _left_by_line(x: Floats, y: Floats) -> Floats:
    return residuals(moments_of(x, y), x, y)


def _beats_shuffles(score: Callable[[Floats, Floats], float], x: Floats, y: Floats) -> bool:
    """A score above 1 passes its test. Ties and tails can do that alone, so it must also beat y shuffled against x."""
    found = score(x, _left_by_line(x, y))
    if found <= 1:
        return False
    random = np.random.default_rng(0)
    by_chance = np.array([score(x, _left_by_line(x, random.permutation(y))) for _ in range(_SHUFFLES)])
    return bool(found > by_chance.mean() + 3 * by_chance.std())


def _bands(_: Floats, left: Floats) -> float:
    return 0.0 if deepest_valley(left, _BAND_LEVEL) is None else 2.0


def _unevenness(x: Floats, left: Floats) -> float:
    """Unrelated, the ranks of x and of the residuals fill a grid evenly."""
    n = len(x)
    ranks = np.argsort(np.argsort(left[np.argsort(x)]))
    scores = [0.0]
    for side in (3, 4, 6, 9):
        if n < 3 * side * side:
            break
        counts = np.bincount(np.arange(n) * side // n * side + ranks * side // n, minlength=side * side)
        expected = n / side**2
        df = (side - 1) ** 2
        statistic = float(((counts - expected) ** 2).sum() / expected)
        if chi2_tail(statistic, df) < _LEVEL:
            scores.append((statistic - df) / n / _GRID_EFFECT)
    return max(scores)


def _closeness(values: Floats, bandwidth: float) -> Floats:
    """How near each two values are, U-centred (Székely and Rizzo, 2014)."""
    n = len(values)
    scaled = (standardised(values) / bandwidth).astype(np.float32)
    near = np.exp(-0.5 * np.minimum((scaled[:, None] - scaled) ** 2, 60))
    np.fill_diagonal(near, 0)
    sums = near.sum(axis=0)
    near -= (sums[:, None] + sums) / (n - 2) - sums.sum() / ((n - 1) * (n - 2))
    np.fill_diagonal(near, 0)
    return near.ravel()


def _agreement(x: Floats, left: Floats) -> float:
    """On curves and in clumps, rows that are near in x are near in their residuals too."""
    # Over all shuffles, the agreement has mean 0 and variance 2 / (n(n − 3)).
    least = max(_NEIGHBOUR_Z / math.sqrt(len(x) * (len(x) - 3) / 2), _NEIGHBOUR_EFFECT)
    agreements = []
    for bandwidth in (0.1, 0.3):
        across = _closeness(x, bandwidth)
        up = _closeness(left, bandwidth)
        agreements.append(cosine(dot(across, up), dot(across, across), dot(up, up)))
    return max(agreements) / least
