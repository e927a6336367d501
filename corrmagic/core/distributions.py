"""Tail probabilities. scipy.special is imported on first use, to keep loading the extension quick."""

import math
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from corrmagic.core.arrays import Array, Floats, OneOrMany


@cache
def _special() -> ModuleType:
    import scipy.special

    module: ModuleType = scipy.special
    return module


def normal_two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def normal_critical(confidence: float) -> float:
    return float(_special().ndtri(0.5 + confidence / 2))


def _plain(found: Any) -> Any:
    """The value as Python's float, unless it is an array."""
    return found if isinstance(found, np.ndarray) else float(found)


def t_two_sided(t: OneOrMany, df: OneOrMany) -> Any:
    return _plain(2 * _special().stdtr(df, -abs(t)))


def t_critical(df: OneOrMany, confidence: float) -> Any:
    """The two-sided critical value of t, or NaN without degrees of freedom."""
    return _plain(_special().stdtrit(df, 0.5 + confidence / 2))


def t_of(pvalue: OneOrMany, df: OneOrMany) -> Any:
    """The size of t that has this two-sided p."""
    return _plain(abs(_special().stdtrit(df, np.maximum(pvalue, 1e-100) / 2)))


def f_tail(removed: float, df_removed: float, left: float, df_left: float) -> float:
    """The F test of a model that removes one sum of squares and leaves another."""
    if math.isinf(df_left):  # the variance is known to be 1
        return chi2_tail(removed, df_removed)
    if df_left <= 0 or df_removed <= 0 or not removed > 0:
        return 1.0
    if left <= 0:
        return 0.0
    return float(_special().fdtrc(df_removed, df_left, (removed / df_removed) / (left / df_left)))


def f_critical(df_above: float, df_below: float, confidence: float) -> float:
    """The upper end of F's central interval."""
    return float(_special().fdtri(df_above, df_below, 0.5 + confidence / 2))


def expit(log_odds: Floats) -> Floats:
    found: Floats = _special().expit(log_odds)
    return found


def chi2_tail(statistic: float, df: float) -> float:
    return float(_special().chdtrc(df, statistic))


def binomial_at_most(successes: int, trials: int, chance: float) -> float:
    return float(_special().bdtr(successes, trials, chance))


def log_binomial(n: Array, k: Array) -> Floats:
    """The logarithm of n choose k."""
    log_gamma = _special().gammaln
    found: Floats = log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)
    return found
