"""How well raters or the items of a scale agree: κ, the intraclass correlation and Cronbach's α."""

import math
from itertools import combinations

import numpy as np

from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Bools, Floats, Ints
from corrmagic.core.coefficients import Coefficient, Inference, Interval
from corrmagic.core.distributions import f_critical, f_tail, normal_critical, normal_two_sided
from corrmagic.core.moments import unit_for


def kappa(ratings: Ints, distances: Floats, weights: Floats, confidence: float) -> Coefficient:
    """Cohen's κ for two raters, and Fleiss's for more. `ratings` has each rater's codes in a row.

    `distances` says how far any two codes disagree. The error is by the delta method (Fleiss, Cohen and Everitt, 1969).
    """
    n = weights.sum()
    shares = np.array([np.bincount(codes, weights, len(distances)) / n for codes in ratings])
    # Cohen holds each rater against the other's habits, and Fleiss against those of all.
    habits = shares[::-1] if len(ratings) == 2 else np.broadcast_to(shares.mean(axis=0), shares.shape)
    observed = np.mean([distances[a, b] for a, b in combinations(ratings, 2)], axis=0)
    expected = np.mean([(distances @ others)[codes] for codes, others in zip(ratings, habits)], axis=0)
    by_chance = np.average(expected, weights=weights)
    if not by_chance > 0 or n < 2:
        return Coefficient(name="kappa")
    value = float(1 - np.average(observed, weights=weights) / by_chance)
    changes = (observed - (1 - value) * (2 * expected - by_chance)) / by_chance
    error = math.sqrt(weights @ changes**2) / n
    half_width = normal_critical(confidence) * error
    pvalue = normal_two_sided(value / error) if error > 1e-12 else math.nan
    ci = (max(value - half_width, -1.0), min(value + half_width, 1.0)) if error > 1e-12 else (math.nan, math.nan)
    return Coefficient(value, Inference(ci, pvalue, "normal"), (value, value), name="kappa")


class Reliability:
    """The analysis of variance of scores by row and by rater. `scores` has each rater's in a row."""

    def __init__(self, scores: Floats, weights: Floats) -> None:
        self._raters = len(scores)
        self._n = float(weights.sum())
        scores = scores / unit_for(float(np.abs(scores).max()))
        rater_means = np.average(scores, axis=1, weights=weights)
        deviations = scores - rater_means[:, None]
        row_means = deviations.mean(axis=0)
        self._df = self._n - 1, (self._n - 1) * (self._raters - 1)
        self.covariances: Floats = (deviations * weights) @ deviations.T / max(self._n - 1, 1)
        self._between_rows = float(self._raters * weights @ row_means**2) / max(self._df[0], 1)
        self._between_raters = float(self._n * rater_means.var(ddof=1))
        self._left = float(weights @ ((deviations - row_means) ** 2).sum(axis=0)) / max(self._df[1], 1)

    @property
    def _is_defined(self) -> bool:
        return self._n > 1 and self._between_rows > 1e-20 * self._left

    def _coefficient(self, name: str, value: float, ci: Interval) -> Coefficient:
        pvalue = f_tail(self._between_rows * self._df[0], self._df[0], self._left * self._df[1], self._df[1])
        return Coefficient(value, Inference(ci, pvalue, "F"), (value, value), name=name)

    def alpha(self, confidence: float) -> Coefficient:
        """Cronbach's α, with Feldt's (1965) interval."""
        if not self._is_defined:
            return Coefficient(name="alpha")
        noise = self._left / self._between_rows
        ci = 1 - noise * f_critical(*self._df, confidence), 1 - noise / f_critical(*self._df[::-1], confidence)
        return self._coefficient("alpha", 1 - noise, ci)

    def icc(self, confidence: float) -> Coefficient:
        """ICC(2,1) of Shrout and Fleiss (1979), with their interval."""
        if not self._is_defined:
            return Coefficient(name="icc")
        n, k = self._n, self._raters
        rows, raters, left = self._between_rows, self._between_raters, self._left

        def at(ratio: float) -> float:
            return n * (rows * ratio - left) / (n * rows * ratio + k * raters + (k * n - k - n) * left)

        value = at(1)
        of_raters = k * value * raters
        of_noise = (n * (1 + (k - 1) * value) - k * value) * left
        doubt = of_raters**2 / (k - 1) + of_noise**2 / self._df[1]
        df = max((of_raters + of_noise) ** 2 / doubt, 1) if doubt else 1.0
        ci = at(1 / f_critical(n - 1, df, confidence)), at(f_critical(df, n - 1, confidence))
        return self._coefficient("icc", value, ci)

    def with_the_rest(self) -> Floats:
        """Each rater's correlation with the sum of the others."""
        own = self.covariances.diagonal()
        with_all = self.covariances.sum(axis=1)
        return cosines(with_all - own, own, self.covariances.sum() - 2 * with_all + own)

    def backwards(self) -> Bools:
        """Whether each rater goes against most others, by their signs in the first principal component."""
        own = self.covariances.diagonal()
        loadings = np.linalg.eigh(np.nan_to_num(cosines(self.covariances, own[:, None], own)))[1][:, -1]
        most = np.sign(np.sign(loadings).sum() or loadings[0])
        found: Bools = loadings * most < 0
        return found
