"""Gaps in a column of values that a single hump would not leave."""

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import binomial_at_most


def deepest_valley(values: Floats, level: float) -> float | None:
    """A value where under half as many rows lie as in an equal stretch on each side of it."""
    ordered = np.sort(values)
    trim = len(values) // 50
    low, high = ordered[trim], ordered[-1 - trim]
    valley, smallest = None, level
    for stretches in (3, 5, 9, 17):
        width = (high - low) / stretches
        starts = low + width / 4 * np.arange(-3, 4 * stretches + 4)
        below = ordered.searchsorted(starts)
        counts = below[4:] - below[:-4]
        left, right = np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1]
        peaks, middles = np.minimum(left[:-8], right[8:]), counts[4:-4]
        index = int(((peaks - middles) / np.sqrt(peaks + middles + 1)).argmax())
        middle, peak = int(middles[index]), int(peaks[index])
        if 2 * middle < peak and peak > len(values) / 25:
            chance = binomial_at_most(middle, middle + 2 * peak, 1 / 3)
            if chance < smallest:
                valley, smallest = float(starts[index + 4] + width / 2), chance
    return valley
