"""Standard errors that allow for uneven spread, and for neighbours in time that are alike."""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.moments import moments_of

FITTED_EXACTLY = 1 - 1e-9
_MANY_UNITS = 2000  # from which the plain sandwich is as good
_MOST_WORK = 10**9


def hc3(basis: Floats, residuals: Floats, leverage: Floats) -> Floats:
    """The covariance of the coordinates in an orthonormal basis (MacKinnon and White, 1985)."""
    scores = basis * (residuals / np.where(leverage > FITTED_EXACTLY, np.inf, 1 - leverage))[:, None]
    return scores.T @ scores


def newey_west(basis: Floats, residuals: Floats, lags: int) -> Floats:
    """The rows are in order of time. Bartlett's weights on the autocovariances amount to a moving sum."""
    padding = np.zeros((lags + 1, basis.shape[1]))
    running = np.cumsum(np.concatenate([padding, basis * residuals[:, None], padding]), axis=0)
    sums = running[lags + 1 :] - running[: -lags - 1]
    covariance: Floats = sums.T @ sums / (lags + 1)
    return covariance


def clustered(basis: Floats, residuals: Floats, groups: Ints, rows: int) -> Floats:
    """Liang and Zeger's (1986), with the usual allowance for few groups."""
    sums = np.array([np.bincount(groups, column * residuals) for column in basis.T])
    count = sums.shape[1]
    covariance: Floats = sums @ sums.T * (count / (count - 1) * (rows - 1) / (rows - len(sums)))
    return covariance


def jackknifed(basis: Floats, residuals: Floats, units: Ints) -> Floats:
    """Return the covariance from leaving out each unit (Bell and McCaffrey's CR3), for few or uneven units."""
    count, size = int(units.max()) + 1, basis.shape[1]
    if count > _MANY_UNITS or count * size**3 > _MOST_WORK:
        return clustered(basis, residuals, units, len(units))
    changes = np.zeros((count, size))
    for unit, rows in enumerate(np.split(np.argsort(units), np.cumsum(np.bincount(units))[:-1])):
        own = basis[rows]
        # A direction that rests on this unit alone has no change to show.
        left, directions = np.linalg.eigh(np.eye(size) - own.T @ own)
        changes[unit] = directions @ (residuals[rows] @ own @ directions / np.where(left > 1e-9, left, np.inf))
    covariance: Floats = changes.T @ changes * (count - 1) / count
    return covariance


def lags_for(residuals: Floats) -> int:
    """Andrews' (1991) rule, from the autocorrelation of the residuals. It takes at most a quarter of the rows."""
    n = len(residuals)
    memory = moments_of(residuals[:-1], residuals[1:]).r
    if not abs(memory) < 1:
        return 0 if math.isnan(memory) else n // 4
    persistence = (2 * memory / (1 - memory * memory)) ** 2
    return min(int(1.1447 * (persistence * n) ** (1 / 3)), n // 4)
