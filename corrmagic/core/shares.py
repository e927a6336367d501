"""Score intervals for the difference and the ratio of two shares (Miettinen and Nurminen, 1985)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from corrmagic.core.coefficients import Interval

_HALVINGS = 60
_FARTHEST_LOG_RATIO = 40.0


def _bisect(is_beyond: Callable[[float], bool], inside: float, beyond: float) -> float:
    """Return the point between the two at which `is_beyond` starts to hold."""
    for _ in range(_HALVINGS):
        middle = (inside + beyond) / 2
        inside, beyond = (inside, middle) if is_beyond(middle) else (middle, beyond)
    return (inside + beyond) / 2


@dataclass(frozen=True)
class TwoShares:
    """The shares of yes in two groups. The second is compared with the first."""

    shares: tuple[float, float]
    sizes: tuple[float, float]

    @property
    def difference(self) -> float:
        return self.shares[1] - self.shares[0]

    @property
    def ratio(self) -> float:
        return self.shares[1] / self.shares[0] if self.shares[0] else math.inf

    @property
    def z(self) -> float:
        """This is the score statistic against equal shares. It is r × √(n − 1)."""
        return abs(self._score(shift=0, factor=1))

    def _score(self, shift: float, factor: float) -> float:
        """Return the statistic against the claim that the second chance is `shift + factor × the first`."""
        (share_a, share_b), (size_a, size_b) = self.shares, self.sizes

        def is_too_high(a: float) -> bool:  # the likelihood falls from here on
            b = shift + factor * a
            return size_a * (share_a - a) * b * (1 - b) + factor * size_b * (share_b - b) * a * (1 - a) < 0

        a = _bisect(is_too_high, max(0, -shift / factor), min(1, (1 - shift) / factor))
        b = shift + factor * a
        n = size_a + size_b
        variance = (b * (1 - b) / size_b + factor**2 * a * (1 - a) / size_a) * n / (n - 1)
        return (share_b - shift - factor * share_a) / math.sqrt(max(variance, 1e-300))

    def difference_ci(self, critical: float) -> Interval:
        """Return the differences whose statistic is below the critical value."""
        low, high = (_bisect(lambda d: abs(self._score(d, 1)) > critical, self.difference, end) for end in (-1.0, 1.0))
        return min(low, self.difference), max(high, self.difference)

    def ratio_ci(self, critical: float) -> Interval:
        """Return the ratios whose statistic is below the critical value."""
        far = _FARTHEST_LOG_RATIO
        start = min(max(math.log(self.ratio) if self.ratio else -far, -far), far)
        low, high = (
            math.exp(_bisect(lambda log: abs(self._score(0, math.exp(log))) > critical, start, end))
            for end in (-far, far)
        )
        return low if self.shares[1] else 0.0, high if self.shares[0] else math.inf
