"""How well predictions match the truth."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats, dot
from corrmagic.core.moments import Moments, centre_of, unit_for

_RESAMPLES = 2000
_MOST_BUNDLES = 1000


@dataclass(frozen=True)
class Errors:
    r2: float = math.nan
    rmse: float = math.nan
    mae: float = math.nan
    bias: float = math.nan


def r2_from(rmse: float, truth: Moments) -> float:
    """R² = 1 − Se/Syy, as a ratio of root mean squares so that nothing overflows. The truth is `y`."""
    if not truth.syy > 0:
        return math.nan
    ratio = rmse / truth.y.unit / math.sqrt(truth.syy / truth.n)
    return 1 - ratio * ratio


def root_mean_square(values: Floats, weights: Floats | None = None) -> float:
    unit = unit_for(float(np.abs(values).max()))
    return math.sqrt(np.average((values / unit) ** 2, weights=weights)) * unit


def standard_deviation(values: Floats, counts: Floats | None = None) -> float:
    """The sample standard deviation, which divides by n − 1."""
    n = len(values) if counts is None else counts.sum()
    if n < 2:
        return math.nan
    centre = centre_of(values, counts)
    deviations = centre.deviations(values)
    return math.sqrt(dot(deviations if counts is None else deviations * counts, deviations) / (n - 1)) * centre.unit


def errors_of(row_errors: Floats, truth: Moments, weights: Floats | None = None) -> Errors:
    """The summaries of `row_errors`, which are predicted − truth."""
    if not len(row_errors):
        return Errors()
    rmse = root_mean_square(row_errors, weights)
    return Errors(
        r2_from(rmse, truth), rmse, centre_of(np.abs(row_errors), weights).mean, centre_of(row_errors, weights).mean
    )


def gap_intervals(
    truth: Floats, errors_a: Floats, errors_b: Floats, confidence: float, weights: Floats | None, is_a_tally: bool
) -> Floats:
    """Paired bootstrap intervals for b less a: a row each for R² and RMSE.

    Long columns are first summed into random bundles, which are then resampled like rows.
    """
    n, rng = len(truth), np.random.default_rng(0)
    if n < 2:
        return np.full((2, 2), math.nan)
    centre = centre_of(truth)
    deviations, bundles = centre.deviations(truth), min(n, _MOST_BUNDLES)
    bundle = rng.permutation(n) % bundles
    unit = unit_for(float(max(np.abs(errors_a).max(), np.abs(errors_b).max())))
    parts = (np.ones(n), deviations, deviations**2, (errors_a / unit) ** 2, (errors_b / unit) ** 2)
    sums = np.array([np.bincount(bundle, part if weights is None else part * weights) for part in parts]).T
    sizes = sums[:, 0] if is_a_tally else np.ones(bundles)  # a tally's cases are drawn, and not its rows
    draws = rng.multinomial(round(sizes.sum()), sizes / sizes.sum(), _RESAMPLES)
    size, total, squares, a, b = (draws / sizes @ sums).T
    syy = squares - total * total / size
    varies = syy > 1e-12 * squares
    ends = [0.5 - confidence / 2, 0.5 + confidence / 2]
    rmse_gap = np.quantile(np.sqrt(b / size) - np.sqrt(a / size), ends) * unit
    with np.errstate(over="ignore", invalid="ignore"):  # R² has no lower limit
        r2_gap = np.quantile((a - b)[varies] / syy[varies], ends) if varies.any() else np.full(2, math.nan)
        return np.array([r2_gap * (unit / centre.unit) * (unit / centre.unit), rmse_gap])
