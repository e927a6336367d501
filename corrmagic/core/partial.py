"""Taking out of a column what other columns explain."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.moments import centre_of

_NEGLIGIBLE = 1e-20  # a share of a sum of squares that is only rounding
_DEPENDENT = 1e-12


class Controls:
    """Least squares on an intercept, groups and numbers. A row of weight zero gets a residual, but has no say."""

    def __init__(self, n: int, factors: Sequence[Ints], numbers: Sequence[Floats], weights: Floats | None) -> None:
        """`factors` hold a group's code for each row."""
        self._weights = weights
        # The factor with most groups is taken out by subtracting means, so it may have any number of them.
        others = sorted(factors, key=lambda codes: int(codes.max(initial=0)))
        self._groups = others.pop() if others else None
        self._sizes = np.bincount(self._groups, weights) if self._groups is not None else np.ones(1)
        dummies = [(codes == code).astype(float) for codes in others for code in np.unique(codes)[1:]]
        columns = [self._centred(values) for values in (*numbers, *dummies)]
        columns = [values / self._length(values) for values in columns if values.any()]
        self._design = np.array(columns).reshape(len(columns), n)
        sizes, directions = np.linalg.eigh(self._weighted(self._design) @ self._design.T)
        independent = sizes > _DEPENDENT
        self._inverse = directions[:, independent] / sizes[independent] @ directions[:, independent].T
        self.count = int(np.count_nonzero(self._sizes)) - 1 + int(independent.sum())  # besides the intercept

    def residuals(self, values: Floats) -> Floats:
        """Exactly zero if the controls explain all of it."""
        centre = centre_of(values)
        deviations = centre.deviations(values)
        left = self._without_means(deviations)
        for _ in range(2 if len(self._design) > 1 else len(self._design)):  # a second round undoes the rounding
            left -= (self._inverse @ (self._design @ self._weighted(left))) @ self._design
        return self._unless_negligible(left, deviations) * centre.unit

    @cached_property
    def leverage(self) -> Floats:
        """Each row's share in its own fitted value."""
        weights = np.ones(self._design.shape[1]) if self._weights is None else self._weights
        sizes = weights.sum() if self._groups is None else np.maximum(self._sizes, 1e-300)[self._groups]
        hat: Floats = weights * (1 / sizes + ((self._inverse @ self._design) * self._design).sum(axis=0))
        return hat

    def products_of_dummies(self, codes: Ints) -> Floats:
        """Give the weighted cross-products of what the controls leave of a dummy for each code."""
        from scipy.sparse import csr_array

        weights = self._weighted(np.ones(len(codes)))
        groups = np.zeros_like(codes) if self._groups is None else self._groups
        group_sizes = np.maximum(np.bincount(groups, weights), 1e-300)
        by_group = csr_array((weights / np.sqrt(group_sizes[groups]), (codes, groups)))
        sizes = np.bincount(codes, weights)
        by_column = np.array([np.bincount(codes, weights * one) for one in self._design]).reshape(-1, len(sizes))
        explained: Floats = (by_group @ by_group.T).toarray() + by_column.T @ self._inverse @ by_column
        return np.diag(sizes) - explained

    def _centred(self, values: Floats) -> Floats:
        deviations = centre_of(values).deviations(values)
        return self._unless_negligible(self._without_means(deviations), deviations)

    def _without_means(self, values: Floats) -> Floats:
        if self._groups is None:
            return values - np.average(values, weights=self._weights)
        means = np.bincount(self._groups, self._weighted(values)) / np.where(self._sizes > 0, self._sizes, 1)
        centred: Floats = values - means[self._groups]
        return centred

    def _unless_negligible(self, left: Floats, whole: Floats) -> Floats:
        return left if self._length(left) ** 2 > _NEGLIGIBLE * self._length(whole) ** 2 else np.zeros(len(left))

    def _weighted(self, values: Floats) -> Floats:
        return values if self._weights is None else values * self._weights

    def _length(self, values: Floats) -> float:
        return float(np.sqrt(dot(self._weighted(values), values)))


class LevelEffects(NamedTuple):
    """An analysis of covariance."""

    adjusted: Floats  # each value as if its controls were at their means
    left_by_controls: Floats
    rank: int  # how many differences between the levels the controls leave open


def level_effects(controls: Controls, codes: Ints, values: Floats, weights: Floats | None) -> LevelEffects:
    left = controls.residuals(values)
    codes = np.unique(codes, return_inverse=True)[1]
    # The normal equations of a dummy for each level but the first. The dummies themselves could take gigabytes.
    sizes, directions = np.linalg.eigh(controls.products_of_dummies(codes)[1:, 1:])
    is_open = sizes > 1e-9 * np.bincount(codes, weights).max(initial=0)
    sums = np.bincount(codes, left if weights is None else left * weights)[1:]
    effects = directions[:, is_open] @ (sums @ directions[:, is_open] / sizes[is_open])
    of_rows = np.append(0.0, effects)[codes]
    adjusted = left + of_rows - controls.residuals(of_rows)
    return LevelEffects(adjusted + np.average(values - adjusted, weights=weights), left, int(is_open.sum()))
