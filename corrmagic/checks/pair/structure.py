"""`structure`: rings, crosses, stripes and other shapes that the line leaves in its residuals."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.moments import standardised, variance
from corrmagic.core.ranks import Arrangement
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
_BANDWIDTHS = (0.1, 0.3)
_SHUFFLES = 12
_SIDEWAYS_GAIN = 0.3
_STRIPES = 25
_BAND_LEVEL = 0.00005

Score = Callable[[Floats], float]  # of the residuals


def structure(evidence: Evidence, around: Floats | None = None) -> Finding | None:
    """`around` holds the heights of a fitted curve, to look at what even that leaves."""
    if evidence.x.is_scale or evidence.y.is_scale or evidence.is_exact_line:
        return None
    if any(len(one.distinct) <= min(_STRIPES, len(evidence) / 20) for one in (evidence.x, evidence.y)):
        return None  # such as years of school, whose stripes differ in many harmless ways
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
        fitted = "curve" if evidence.model and not evidence.model.is_straight else "line"
        shape = f"a pattern that the {fitted} does not describe"
    elif around is None and _beats_shuffles(_bands, x, y):
        shape = "separate bands along the line"
    else:
        return None
    message = f"The points form {shape}. r = {wording.signed(evidence.r)} says nothing of that: read the plot."
    return Finding("structure", "warning", message)


def _sideways_bend(evidence: Evidence) -> Finding | None:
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
    return Finding("structure", "warning", message)


def _without_duplicates(evidence: Evidence) -> Ints:
    """A repeated row is its own nearest neighbour, which proves no shape."""
    arranged = Arrangement.of(evidence.x.values, evidence.y.values)
    return np.sort(arranged.rows[~arranged.tied_in_both])


@lru_cache(16)
def _noise(seed: int, n: int) -> Floats:
    return np.random.default_rng(seed).normal(size=n)


def _blurred(values: Floats, seed: int) -> Floats:
    blurred: Floats = values + _BLUR * math.sqrt(variance(values)) * _noise(seed, len(values))
    return blurred


def _beats_shuffles(score_along: Callable[[Floats], Score], x: Floats, y: Floats) -> bool:
    """A score above 1 passes its test. Ties and tails can do that alone, so it must also beat y shuffled against x."""
    score = score_along(x)
    across = standardised(x)
    y = y - y.mean()

    def of_residuals(up: Floats) -> float:
        return score(up - across * (dot(across, up) / len(x)))

    found = of_residuals(y)
    if found <= 1:
        return False
    random = np.random.default_rng(0)
    by_chance = np.array([of_residuals(random.permutation(y)) for _ in range(_SHUFFLES)])
    return bool(found > by_chance.mean() + 3 * by_chance.std())


def _bands(_: Floats) -> Score:
    return lambda left: 0.0 if deepest_valley(left, _BAND_LEVEL) is None else 2.0


def _unevenness(x: Floats) -> Score:
    """Unrelated, the ranks of x and of the residuals fill a grid evenly."""
    n = len(x)
    indexes = np.arange(n)
    x_ranks = np.empty(n, int)
    x_ranks[np.argsort(x)] = indexes
    grids = [(side, x_ranks * side // n, indexes * side // n * side) for side in (3, 4, 6, 9) if n >= 3 * side * side]

    def score(left: Floats) -> float:
        order = np.argsort(left)
        scores = [0.0]
        for side, columns, starts_of_rows in grids:
            expected = n / side**2
            excess = np.bincount(columns[order] + starts_of_rows, minlength=side * side) - expected
            df = (side - 1) ** 2
            statistic = dot(excess, excess) / expected
            if chi2_tail(statistic, df) < _LEVEL:
                scores.append((statistic - df) / n / _GRID_EFFECT)
        return max(scores)

    return score


class _Closeness:
    """How near each two values are."""

    def __init__(self, squared_gaps: Floats, bandwidth: float) -> None:
        near = squared_gaps * np.float32(-0.5 / bandwidth**2)
        np.exp(np.maximum(near, -30, out=near), out=near)
        np.fill_diagonal(near, 0)
        self.near = near
        self.sums = near.sum(axis=0).astype(float)
        self.squares = self.product(self)

    @classmethod
    def each(cls, values: Floats) -> list["_Closeness"]:
        standard = standardised(values).astype(np.float32)
        gaps = standard[:, None] - standard
        gaps *= gaps
        return [cls(gaps, bandwidth) for bandwidth in _BANDWIDTHS]

    def product(self, other: "_Closeness") -> float:
        """Once both are U-centred (Székely and Rizzo, 2014)."""
        n = len(self.sums)
        of_rows = 2 * dot(self.sums, other.sums) / (n - 2)
        of_all = float(self.sums.sum() * other.sums.sum()) / (n - 1) / (n - 2)
        return float(np.vecdot(self.near, other.near).sum(dtype=float)) - of_rows + of_all


def _agreement(x: Floats) -> Score:
    """On curves and in clumps, rows that are near in x are near in their residuals too."""
    # Over all shuffles, the agreement has mean 0 and variance 2 / (n(n − 3)).
    least = max(_NEIGHBOUR_Z / math.sqrt(len(x) * (len(x) - 3) / 2), _NEIGHBOUR_EFFECT)
    along_x = _Closeness.each(x)

    def score(left: Floats) -> float:
        pairs = zip(along_x, _Closeness.each(left))
        return max(cosine(across.product(up), across.squares, up.squares) for across, up in pairs) / least

    return score
