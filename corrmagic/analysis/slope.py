"""The slope of a pair's least-squares line as it is shown: by the textbook, or robustly where that says otherwise."""

import math
from dataclasses import dataclass

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.robust import robust_should_lead
from corrmagic.core.coefficients import Interval
from corrmagic.core.distributions import t_critical


@dataclass(frozen=True)
class ShownSlope:
    ci: Interval
    is_robust: bool


def shown_slope(pair: PairAnalysis) -> ShownSlope:
    slope = pair.fit.slope
    moments = pair.source.moments
    if math.isnan(slope):
        return ShownSlope((math.nan, math.nan), False)
    half_width = t_critical(moments.df, pair.confidence) * pair.fit.slope_se
    textbook = slope - half_width, slope + half_width
    half_width = pair.robust.slope.half_width(pair.confidence) * moments.y.unit / moments.x.unit
    robust = slope - half_width, slope + half_width
    is_exact_line = abs(moments.r) == 1
    if robust_should_lead(textbook, robust) and not is_exact_line:
        return ShownSlope(robust, True)
    return ShownSlope(textbook, False)
