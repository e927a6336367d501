"""What is left of a pair inside groups, for many ways of grouping its rows at once."""

from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.concordance import cosine
from corrmagic.core.moments import terms_of_a_line

_ROUNDING = 1e-9  # a smaller sum of squares is what a constant leaves


class Within(NamedTuple):
    """Sums of squares and products around the groups' own means."""

    sizes: list[float]  # of the groups that have rows, the largest first
    sxx: float
    syy: float
    sxy: float
    left_in_y: float  # by a line for each group
    left_in_x: float  # the same, with the axes swapped

    @property
    def r(self) -> float:
        return cosine(self.sxy, self.sxx, self.syy)


def less_the_means(values: Floats, codes: Ints) -> Floats:
    """Each value less the mean of its group. The codes have no gaps."""
    deviations: Floats = values - (np.bincount(codes, values) / np.bincount(codes))[codes]
    return deviations


def within_groups(x: Floats, y: Floats, codes: Ints, weights: Floats | None = None) -> list[Within]:
    """x and y are standardised. Each row of `codes` is one way to group them."""
    ways, width = len(codes), int(codes.max()) + 1
    # Row by row, so that one sum need not wait for the last, as it would along a run of one group.
    cells = (codes.T + np.arange(0, ways * width, width)).ravel()
    terms = terms_of_a_line(x, y) * (1 if weights is None else weights)
    sums = np.array([np.bincount(cells, term.repeat(ways), ways * width) for term in terms]).reshape(-1, ways, width)
    sizes, sum_x, sum_y, sum_xx, sum_yy, sum_xy = sums
    mean_x, mean_y = sums[1:3] / np.maximum(sizes, 1e-300)
    sxx = sum_xx - sum_x * mean_x
    syy = sum_yy - sum_y * mean_y
    sxy = sum_xy - sum_x * mean_y
    left_in_y = np.maximum(syy - sxy * sxy / np.maximum(sxx, _ROUNDING), 0)
    left_in_x = np.maximum(sxx - sxy * sxy / np.maximum(syy, _ROUNDING), 0)
    totals = np.array([sxx, syy, sxy, left_in_y, left_in_x]).sum(axis=2).T
    return [
        Within(sorted(filter(None, own_sizes), reverse=True), *own_totals)
        for own_sizes, own_totals in zip(sizes.tolist(), totals.tolist())
    ]
