"""The area under the ROC curve, with the variance of DeLong, DeLong and Clarke-Pearson (1988)."""

import math

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.adjusted import below_less_above
from corrmagic.core.arrays import Array, Bools, Floats


def placements(scores: Array, is_event: Bools, weights: Floats | None) -> Floats:
    """For each row, the share of the other class that it is rightly ordered against. A tie counts half."""
    weights = np.ones(len(scores)) if weights is None else weights
    ordering = kernels.order(scores)
    events, others = (below_less_above(ordering, weights * side) / (weights @ side) for side in (is_event, ~is_event))
    shares: Floats = (1 + np.where(is_event, others, -events)) / 2
    return shares


def auc_error(placed: Floats, is_event: Bools, weights: Floats | None) -> float:
    """The standard error of an AUC from its placements, or of a gap between two from the placements' differences."""
    weights = np.ones(len(placed)) if weights is None else weights
    variance = 0.0
    for side in (is_event, ~is_event):
        size = weights[side].sum()
        if size <= 1:
            return math.nan
        deviations = placed[side] - np.average(placed[side], weights=weights[side])
        variance += weights[side] @ deviations**2 / (size - 1) / size
    return math.sqrt(variance)
