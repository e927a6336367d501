"""Whether events happen as often as their predicted probabilities say."""

from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.core.distributions import normal_critical
from corrmagic.core.means import effective_sizes

_MOST_BINS = 10
_ROWS_A_BIN = 20


@dataclass(frozen=True, eq=False)
class Calibration:
    """The predicted and observed shares in bins of about equal size. Equal predictions stay in one bin."""

    sizes: Floats
    predicted: Floats
    observed: Floats
    low: Floats  # Wilson's 95% interval for the observed share
    high: Floats

    @classmethod
    def of(
        cls, predicted: Floats, truth: Floats, weights: Floats | None = None, is_a_tally: bool = False
    ) -> "Calibration":
        counts = weights if is_a_tally else None
        count = min(max(int(len(truth) if counts is None else counts.sum()) // _ROWS_A_BIN, 2), _MOST_BINS)
        edges = np.quantile(predicted, np.arange(1, count) / count, method="inverted_cdf", weights=counts)
        bins = np.unique(np.searchsorted(edges, predicted), return_inverse=True)[1]
        weights = np.ones(len(truth)) if weights is None else weights
        sizes = np.bincount(bins, weights).astype(float)
        equal_rows = sizes if is_a_tally else effective_sizes(bins, weights)
        observed = np.minimum(np.bincount(bins, weights * truth) / sizes, 1)
        means = np.bincount(bins, weights * predicted) / sizes
        return cls(sizes, means, observed, *wilson_interval(observed, equal_rows, 0.95))

    @property
    def clear_error(self) -> float:
        """The mean distance from the predictions to the intervals of the observed shares."""
        row_errors = np.maximum(np.maximum(self.low - self.predicted, self.predicted - self.high), 0)
        return float(np.average(row_errors, weights=self.sizes))


def wilson_interval(shares: Floats, sizes: Floats, confidence: float) -> tuple[Floats, Floats]:
    pull = normal_critical(confidence) ** 2 / sizes
    middle = (shares + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * (shares * (1 - shares) + pull / 4)) / (1 + pull)
    return middle - half_width, middle + half_width
