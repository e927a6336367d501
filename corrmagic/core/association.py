"""How strongly a category goes with a number (η) or with another category (Cramér's V).

Both are biased upwards by their number of levels. Their intervals are for the population, and so allow for that.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.coefficients import Coefficient, CoefficientKind, Inference, Interval, Robust
from corrmagic.core.distributions import chi2_tail, f_tail, t_critical

ETA = CoefficientKind("eta", "η", "eta", None, title="Correlation ratio", too_narrow=1.15)
CRAMERS_V = CoefficientKind("V", "V", "V", None, title="Cramér's", too_narrow=1.1)
_ROWS_FOR_A_VARIANCE = 5  # a smaller level takes the variance of all levels together, unless its own is twice that
_LARGEST_EFFECT = 1e15
_UNSEEN_TAIL = 40  # times the squared skew over the root of the rows, it adds to the kurtosis; found by simulation


class Association(ABC):
    """An association of a category. Its effect is the noncentrality of its test for each row: Cohen's f² or w²."""

    kind: CoefficientKind
    methods: tuple[str, str]  # the textbook's test, and the robust one
    n: float
    df: float

    @property
    @abstractmethod
    def statistic(self) -> float:
        """The statistic is on the scale of χ², so about `df` by chance. It is NaN where nothing varies."""

    @property
    @abstractmethod
    def value(self) -> float: ...

    @property
    @abstractmethod
    def by_chance(self) -> float:
        """The value would be about this if there were no relation."""

    @property
    @abstractmethod
    def robust_pvalue(self) -> float: ...

    @abstractmethod
    def _value_of(self, effect: float) -> float: ...

    @abstractmethod
    def _tail(self, statistic: float, df: float) -> float: ...

    @abstractmethod
    def _variance_ratio(self) -> float:
        """Give the variance that the rows show (by the delta method), over the one that the textbook assumes."""

    def _bias_lost(self, shift: float) -> float:
        """Give what an effect of this noncentrality takes from the `df` that chance adds to the statistic."""
        return 0.0

    @cached_property
    def pvalue(self) -> float:
        return math.nan if math.isnan(self.statistic) else self._tail(self.statistic, self.df)

    @property
    def beyond_chance(self) -> float:
        """This is Kelley's ε, or Bergsma's correction of V."""
        if math.isnan(self.value):
            return math.nan
        return math.sqrt(max(self.value**2 - self.by_chance**2, 0) / max(1 - self.by_chance**2, 1e-12))

    def textbook(self, confidence: float) -> Coefficient:
        if math.isnan(self.value):
            return Coefficient(name=self.kind.letters)
        found = Inference(self._interval(self.statistic, confidence), self.pvalue, self.methods[0])
        return Coefficient(self.value, found, (self.value, self.value), name=self.kind.letters)

    def robust(self, textbook: Inference, confidence: float) -> Robust:
        """Widen the textbook's interval where the rows vary more than it assumes, in agreement with the robust p."""
        if math.isnan(textbook.pvalue) or self.value > 1 - 1e-9:
            return Robust.same_as(textbook)
        stretch = math.sqrt(max(self._variance_ratio(), 1))
        middle = self.beyond_chance
        low, high = textbook.ci
        if not self.robust_pvalue < 1 - confidence:
            low = 0.0
        elif 0 < low < middle:
            low = middle * (low / middle) ** stretch
        else:
            low = min(self._interval(self.robust_statistic, confidence)[0], self.value)
        high = 1 - (1 - middle) * ((1 - high) / (1 - middle)) ** stretch
        return Robust((low, max(high, self.value)), self.robust_pvalue, self.methods[1])

    @property
    def robust_statistic(self) -> float:
        """This is the statistic at which the textbook's test would give the robust p."""
        return _root(lambda statistic: self.robust_pvalue - self._tail(statistic, self.df))

    def _interval(self, statistic: float, confidence: float) -> Interval:
        """Find the effects under which the statistic would be no surprise, by Patnaik's noncentral distribution.

        Near no effect only a large statistic is a surprise. So the interval holds zero exactly when p says so.
        """
        if math.isinf(statistic):
            return 1.0, 1.0
        level = 1 - confidence

        def chance_of_more(shift: float, statistic: float = statistic) -> float:
            scale = (self.df + 2 * shift) / (self.df + shift)
            return self._tail(statistic / scale, (self.df + shift) / scale)

        def lower_tail(shift: float) -> float:
            return level / 2 * -math.expm1(-shift / 4)

        low = _root(lambda shift: chance_of_more(shift) - level + lower_tail(shift), statistic)
        # A statistic below what chance alone usually gives is luck, and no proof that there is no effect at all.
        usual = max(statistic, self.df - math.sqrt(self.df))

        def excess(shift: float) -> float:
            return chance_of_more(shift, usual + self._bias_lost(shift)) - 1 + lower_tail(shift) - 1e-12

        high = _root(excess, usual)
        n = self.n * max(statistic / (self.statistic or 1), 1)  # a larger statistic than its own stands for more rows
        # With many levels the estimate is mostly bias, and would lie above its own interval.
        return self._value_of(low / n), max(self._value_of(high / n), self.value)


def _root(rising: Callable[[float], float], guess: float = 1.0) -> float:
    """Find where a rising function of a positive number passes zero."""
    from scipy.optimize import brentq

    if rising(0) >= 0:
        return 0.0
    end = 2 * guess + 20
    while rising(end) < 0 and end < _LARGEST_EFFECT:
        end *= 4
    return float(brentq(rising, 0, end, rtol=1e-7)) if rising(end) >= 0 else end


@dataclass(frozen=True, eq=False)
class LevelSums:
    """Each level of a category has its number of rows, their mean, and their sum of squares around it."""

    sizes: Floats
    means: Floats
    squares: Floats

    def with_sizes(self, sizes: Floats) -> "LevelSums":
        """Give the same means and spreads, from so many rows."""
        return LevelSums(sizes, self.means, self.squares * sizes / np.where(self.sizes > 0, self.sizes, 1))

    @classmethod
    def of(cls, codes: Ints, values: Floats, weights: Floats | None, levels: int) -> "LevelSums":
        sizes = np.bincount(codes, weights, levels).astype(float)
        weighted = values if weights is None else values * weights
        means = np.bincount(codes, weighted, levels) / np.where(sizes > 0, sizes, np.nan)
        left = (values - means[codes]) ** 2
        squares = np.bincount(codes, left if weights is None else left * weights, levels)
        return cls(sizes, means, squares.astype(float))


@dataclass(frozen=True)
class HeldFixed:
    """Controls leave a sum of squares, and they and the levels amount to so many columns."""

    total: float
    controls: int
    levels: int


class LevelMeans(Association):
    """The rows may be a sample of those behind `sums`. Their values are deviations from the mean."""

    kind = ETA
    methods = ("F", "Welch")

    def __init__(
        self,
        sums: LevelSums,
        codes: Ints,
        values: Floats,
        weights: Floats | None,
        held: HeldFixed | None = None,
        worth: Floats | None = None,
    ) -> None:
        """With weights that are no counts, `worth` has the number of equal rows that each level amounts to."""
        self.sums = sums
        self.worth = sums.sizes if worth is None else worth
        self.rows = codes, values, weights
        self._present = sums.sizes > 0
        sizes, means = sums.sizes[self._present], sums.means[self._present]
        self.n = float(sizes.sum())
        self.df = held.levels if held else len(sizes) - 1
        self.df_within = self.n - 1 - self.df - (held.controls if held else 0)
        self._mean = float(sizes @ means) / self.n if self.n else math.nan
        self._between = float(sizes @ (means - self._mean) ** 2)
        self._within = float(sums.squares.sum())
        self._explained = max(held.total - self._within, 0) if held else self._between

    @property
    def value(self) -> float:
        total = self._explained + self._within
        return math.sqrt(self._explained / total) if self.df > 0 and self.df_within > 0 and total > 0 else math.nan

    @property
    def statistic(self) -> float:
        if math.isnan(self.value):
            return math.nan
        return self._explained / self._within * self.df_within if self.value < 1 - 1e-13 else math.inf

    @property
    def by_chance(self) -> float:
        return math.sqrt(self.df / (self.df + self.df_within))

    def _value_of(self, effect: float) -> float:
        effect *= self.n / (self.df + self.df_within + 1)  # each control uses up a row
        return math.sqrt(effect / (1 + effect))

    def _tail(self, statistic: float, df: float) -> float:
        return f_tail(statistic, df, self.df_within, self.df_within)

    @cached_property
    def _variances(self) -> tuple[Floats, Floats]:
        """Each level has the variance of its mean, and the degrees of freedom of that."""
        sums = self.sums.with_sizes(self.worth)
        within, df_within = float(sums.squares.sum()), self.df_within + float(sums.sizes.sum()) - self.n
        spreads_more = sums.squares * df_within > 2 * within * (sums.sizes - 1)
        is_telling = (sums.sizes >= _ROWS_FOR_A_VARIANCE) | (spreads_more & (sums.sizes >= 2))
        has_its_own = is_telling & (sums.squares > 1e-20 * within)
        df = np.where(has_its_own, sums.sizes - 1, df_within if df_within > 0 else np.nan)
        sizes = np.where(self._present, sums.sizes, np.nan)
        return np.where(has_its_own, sums.squares, within) / df / sizes, df

    def half_widths(self, confidence: float) -> Floats:
        """Give the half-width of the interval for each level's mean."""
        variances, df = self._variances
        found: Floats = np.sqrt(variances) * [t_critical(own, confidence) for own in df]
        return found

    @cached_property
    def robust_pvalue(self) -> float:
        """The p-value is that of Welch's (1951) test."""
        variances, df, means = (values[self._present] for values in (*self._variances, self.sums.means))
        precisions = 1 / variances
        shares = precisions / precisions.sum()
        spread = float(precisions @ (means - shares @ means) ** 2)
        if self._between:  # controls that go with the levels take a part of their evidence
            spread *= min(self._explained / self._between, 1)
        doubt = float(((1 - shares) ** 2 / df).sum()) / (len(means) ** 2 - 1)
        df_left = 1 / (3 * doubt)
        return f_tail(spread / (1 + 2 * (len(means) - 2) * doubt), self.df, df_left, df_left)

    def _variance_ratio(self) -> float:
        codes, values, weights = self.rows
        total = self._between + self._within
        left = self._within / total
        residuals = values - self.sums.means[codes]
        changes = (left * (values - self._mean) ** 2 - residuals**2) / (total / self.n)
        effect = self._between / self._within
        assumed = left**4 * (4 * effect + 2 * effect**2)
        if not (assumed and len(codes)):
            return 1.0
        # Most samples of skewed values miss the far end of their tail, but they do show the skew.
        skew = np.average((residuals / math.sqrt(self._within / self.n)) ** 3, weights=weights)
        rows = len(codes) if weights is None else weights.sum()
        unseen = _UNSEEN_TAIL * skew**2 * left**4 * effect**2 / math.sqrt(rows)
        return float(np.average(changes**2, weights=weights) + unseen) / assumed


class CrossTable(Association):
    kind = CRAMERS_V
    methods = ("chi-squared", "chi-squared with exact moments")

    def __init__(self, counts: Floats, worth: Floats | None = None) -> None:
        """A level without rows keeps its place, and takes no part. With weights, the robust p goes by `worth`."""
        self.counts = counts
        self._worth = worth
        self._sizes = counts.sum(axis=1), counts.sum(axis=0)
        self.n = float(counts.sum())
        self._levels = [int(np.count_nonzero(sizes)) for sizes in self._sizes]
        self.df = (self._levels[0] - 1) * (self._levels[1] - 1) if self.n else 0
        self.expected: Floats = np.outer(*self._sizes) / (self.n or 1)

    @classmethod
    def of(cls, x: Ints, y: Ints, weights: Floats | None, shape: tuple[int, int]) -> "CrossTable":
        return cls(np.bincount(x * shape[1] + y, weights, shape[0] * shape[1]).reshape(shape).astype(float))

    @cached_property
    def residuals(self) -> Floats:
        """Pearson's residuals are each cell's surplus over independence, in standard deviations of a count."""
        found: Floats = (self.counts - self.expected) / np.sqrt(np.where(self.expected > 0, self.expected, 1))
        return found

    @property
    def surplus(self) -> Floats:
        """Haberman's adjusted residuals are standard normal where there is no relation."""
        free = np.outer(*(1 - sizes / (self.n or 1) for sizes in self._sizes))
        found: Floats = self.residuals / np.sqrt(np.where(free > 0, free, 1))
        return found

    @cached_property
    def statistic(self) -> float:
        return float((self.residuals**2).sum()) if self.df else math.nan

    @property
    def value(self) -> float:
        return self._value_of(self.statistic / self.n) if self.df else math.nan

    @property
    def by_chance(self) -> float:
        return self._value_of(self.df / max(self.n - 1, 1))

    def _value_of(self, effect: float) -> float:
        return math.sqrt(min(effect / (min(self._levels) - 1), 1))

    def _tail(self, statistic: float, df: float) -> float:
        return chi2_tail(statistic, df)

    def _bias_lost(self, shift: float) -> float:
        """Give the share V² of it, since a perfect relation leaves nothing to chance."""
        return self.df * self._value_of(shift / self.n) ** 2

    @cached_property
    def robust_pvalue(self) -> float:
        """The p-value uses the exact moments of χ² over all tables with these margins (Haldane 1940; Dawson 1954)."""
        if self._worth is not None:
            return CrossTable(self._worth).robust_pvalue
        n = self.n
        if n <= 3:
            return 1.0
        free = [(levels - 1) * (n - levels) / (n - 1) for levels in self._levels]
        uneven = [(n * (1 / s[s > 0]).sum() - levels**2) / (n - 2) for s, levels in zip(self._sizes, self._levels)]
        mean = n * self.df / (n - 1)
        variance = 2 * n / (n - 3) * (free[0] - uneven[0]) * (free[1] - uneven[1]) + n * n / (n - 1) * math.prod(uneven)
        return chi2_tail(self.statistic * 2 * mean / variance, 2 * mean**2 / variance) if variance > 1e-9 else 1.0

    def _variance_ratio(self) -> float:
        ratios = self.counts / np.where(self.expected > 0, self.expected, 1)
        own = self.counts * ratios
        by_row, by_column = (own.sum(axis=axis) / np.maximum(s, 1e-300) for axis, s in zip((1, 0), self._sizes))
        # As in a jackknife, a row moves its level the more, the fewer others that has.
        leverage = np.outer(*(1 + 0.5 / np.maximum(sizes, 1) for sizes in self._sizes))
        changes = (2 * ratios - by_row[:, None] - by_column) * leverage
        return float((self.counts * changes**2).sum()) / (4 * self.statistic) if self.statistic else 1.0
