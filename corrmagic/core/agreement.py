"""Bland and Altman's (1986) limits of agreement, and Lin's (1989) concordance."""

import math
from dataclasses import dataclass

from corrmagic.core.arrays import Floats
from corrmagic.core.coefficients import Interval
from corrmagic.core.distributions import normal_critical, t_critical
from corrmagic.core.moments import Moments, centre_of
from corrmagic.core.scores import standard_deviation


@dataclass(frozen=True)
class Agreement:
    bias: float
    sd: float  # of the differences
    bias_ci: Interval
    limits: Interval
    concordance: float

    @classmethod
    def of(cls, differences: Floats, moments: Moments, confidence: float, counts: Floats | None = None) -> "Agreement":
        n = moments.n
        bias = centre_of(differences, counts).mean
        sd = standard_deviation(differences, counts)
        half_width = t_critical(n - 1, confidence) * sd / math.sqrt(max(n, 1))
        to_a_limit = normal_critical(confidence) * sd
        intervals = (bias - half_width, bias + half_width), (bias - to_a_limit, bias + to_a_limit)
        return cls(bias, sd, *intervals, _concordance(moments, bias) if n > 1 else math.nan)


def _concordance(moments: Moments, bias: float) -> float:
    unit = max(moments.x.unit, moments.y.unit)
    x_scale = moments.x.unit / unit
    y_scale = moments.y.unit / unit
    shift = bias / unit
    apart = moments.sxx * x_scale**2 + moments.syy * y_scale**2 + moments.n * shift * shift
    return max(-1.0, min(1.0, 2 * moments.sxy * x_scale * y_scale / apart)) if apart else math.nan
