"""Standard errors that allow for uneven spread, and for neighbours in time that are alike."""

import math

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.moments import moments_of

_FITTED_EXACTLY = 1 - 1e-9


def hc3(weights: Floats, residuals: Floats, leverage: Floats) -> float:
    """Of the estimate weights · y (MacKinnon and White, 1985). It is NaN if that rests on a row which fits itself."""
    is_alone = leverage > _FITTED_EXACTLY
    if (np.abs(weights[is_alone]) > 1e-8 * np.abs(weights).max()).any():
        return math.nan
    return _length(weights * residuals / np.where(is_alone, np.inf, 1 - leverage))


def newey_west(weights: Floats, residuals: Floats, lags: int) -> float:
    """The rows are in order of time. Bartlett's weights on the autocovariances amount to a moving sum."""
    padding = np.zeros(lags + 1)
    running = np.cumsum(np.concatenate([padding, weights * residuals, padding]))
    return _length(running[lags + 1 :] - running[: -lags - 1]) / math.sqrt(lags + 1)


def lags_for(residuals: Floats) -> int:
    """Andrews' (1991) rule, from the autocorrelation of the residuals. It takes at most a quarter of the rows."""
    n = len(residuals)
    memory = moments_of(residuals[:-1], residuals[1:]).r
    if not abs(memory) < 1:
        return 0 if math.isnan(memory) else n // 4
    persistence = (2 * memory / (1 - memory * memory)) ** 2
    return min(int(1.1447 * (persistence * n) ** (1 / 3)), n // 4)


def _length(values: Floats) -> float:
    largest = float(np.abs(values).max())
    return largest * float(np.linalg.norm(values / largest)) if largest else 0.0
