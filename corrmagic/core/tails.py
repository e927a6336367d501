"""Whether a column has the long tail of a lognormal."""

import math
from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Bools, Floats, dot, quantile
from corrmagic.core.moments import variance

_FEWEST_ROWS = 12
_SKEWNESS = 1.1
_LOG_SPREAD = 0.55
_LIKELIHOOD_GAIN = 6.5
_SHIFTS = np.geomspace(0.02, 10, 12)[:, None]


class LongTail(NamedTuple):
    skewness: float
    likelihood: float  # the logarithm of the best shifted lognormal's
    values: Floats  # from 0, with the tail upwards

    def beats_outliers(self, outliers: Bools) -> bool:
        """Whether it describes the column better than a normal whose outliers may fall anywhere in the range."""
        k, n = int(np.count_nonzero(outliers)), len(self.values)
        if not k:
            return True
        spread = math.sqrt(variance(self.values[~outliers]))
        if not spread > 0:
            return 10 * k >= n
        anywhere = math.log(k / n / self.values.max()) + 0.5 * math.log(2 * math.pi * math.e)
        return self.likelihood > (n - k) * (math.log(1 - k / n) - math.log(spread)) + k * anywhere


def long_tail(standard: Floats, values: Floats) -> LongTail | None:
    """The tail, if a lognormal fits the values clearly better than a normal. `standard` has them standardised."""
    n = len(values)
    skewness = dot(standard * standard, standard) / n
    if n < _FEWEST_ROWS or abs(skewness) < _SKEWNESS:
        return None
    values = math.copysign(1, skewness) * values
    values -= values.min()
    distinct, counts = np.unique(values, return_counts=True)
    logs = np.log(distinct + _SHIFTS * (quantile(values, 0.5) or values.mean()))
    means = logs @ (counts / n)
    spreads = np.sqrt((logs - means[:, None]) ** 2 @ (counts / n))
    likelihoods = -n * (np.log(spreads) + means)
    best = int(np.argmax(likelihoods))
    is_significant = likelihoods[best] > -n * math.log(variance(values)) / 2 + _LIKELIHOOD_GAIN
    return LongTail(skewness, likelihoods[best], values) if is_significant and spreads[best] > _LOG_SPREAD else None
