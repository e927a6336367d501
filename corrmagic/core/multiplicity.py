"""Allowing for having run many tests."""

import numpy as np

from corrmagic.core.arrays import Floats


def bonferroni(pvalue: float, tests: int) -> float:
    return min(pvalue * tests, 1.0)


def holm(pvalues: Floats) -> Floats:
    """A test that is undefined stays so, and does not count."""
    adjusted = np.full(len(pvalues), np.nan)
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    tests_left = np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(pvalues[order] * tests_left), 1)
    return adjusted
