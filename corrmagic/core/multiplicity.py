"""The adjustments of p-values for having run many tests."""

import numpy as np

from corrmagic.core.arrays import Floats


def holm(pvalues: Floats) -> Floats:
    """Holm's adjusted p-values. A test that is undefined stays so, and does not count."""
    adjusted = np.full(len(pvalues), np.nan)
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    tests_left = np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(pvalues[order] * tests_left), 1)
    return adjusted


def benjamini_hochberg(pvalues: Floats) -> Floats:
    """The adjusted p-values that limit the share of false discoveries. Undefined tests do not count."""
    adjusted = np.full(len(pvalues), np.nan)
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))][::-1]
    ranks = np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum.accumulate(pvalues[order] * len(order) / ranks)
    return adjusted
