"""A mean over queries, with Student's interval and test."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import t_critical, t_two_sided


@dataclass(frozen=True)
class Mean:
    value: float = math.nan
    ci: tuple[float, float] = (math.nan, math.nan)
    pvalue: float = math.nan  # against zero
    n: int = 0


def mean_of(values: Floats, lowest: float = -1) -> Mean:
    """Of the values that are defined, with a 95% interval cut to the measure's range, `lowest` to 1."""
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Mean(float(values[0]) if n else math.nan, n=n)
    mean, error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(n)
    half_width = t_critical(n - 1, 0.95) * error
    ci = max(mean - half_width, lowest), min(mean + half_width, 1)
    return Mean(mean, ci, t_two_sided(mean / error, n - 1) if error else float(mean == 0), n)
