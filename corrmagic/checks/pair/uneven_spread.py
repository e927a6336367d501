"""`uneven-spread`: the scatter around the line fans out."""

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence
from corrmagic.checks.pair.remedies import best_log_scale
from corrmagic.core import kernels
from corrmagic.core.arrays import Floats
from corrmagic.core.moments import moments_of
from corrmagic.core.ranks import average_ranks
from corrmagic.core.significance import t_test
from corrmagic.finding import Finding
from corrmagic.names import shorten

_LEVEL = 0.003
_RATIO = 2.0


def _thirds(x: Floats, residuals: Floats) -> Floats | None:
    """The mean absolute residual in each third of x, if it clearly differs between the ends."""
    if len(x) < 15:
        return None
    sizes = np.abs(residuals)
    thirds = np.array([part.sum() / len(part) for part in np.array_split(sizes[kernels.order(x).rows], 3)])
    narrow, wide = sorted(thirds[::2])
    if not wide > _RATIO * narrow > 0:
        return None
    trend = moments_of(average_ranks(x), sizes)
    return thirds if t_test(trend.ssr, trend.sse, len(x)) < _LEVEL else None


def spread_weights(x: Floats, residuals: Floats) -> Floats | None:
    """One over the local spread, where it is uneven."""
    if (thirds := _thirds(x, residuals)) is None:
        return None
    return 1 / np.interp(average_ranks(x) / len(x), [1 / 6, 1 / 2, 5 / 6], thirds)


def fan(name: str, x: Floats, residuals: Floats) -> str:
    """In words, how the spread differs along x. Nothing, if it does not."""
    thirds = _thirds(x, residuals)
    if thirds is None:
        return ""
    narrow, wide = sorted(thirds[::2])
    wide_end, narrow_end = ("high", "low") if thirds[2] > thirds[0] else ("low", "high")
    ratio = wording.number(wide / narrow, 2)
    return f"the points spread {ratio} times as widely at {wide_end} {shorten(name, 30)} as at {narrow_end}"


def uneven_spread(evidence: Evidence) -> Finding | None:
    if evidence.y.is_scale or evidence.is_exact_line or len(evidence.x.distinct) == 2:  # two groups show their own
        return None
    gist = fan(evidence.x.name, evidence.x.values, evidence.residuals)
    if not gist:
        return None
    advice = "Where the points spread widely, a prediction is less sure than its interval says."
    if scale := best_log_scale(evidence, {"uneven-spread", "curved", "skewed"}, abs(evidence.r) - 0.05):
        advice += f" {wording.sentence_case(scale.words)} evens the spread out."
    message = f"{wording.sentence_case(gist)}. {advice}"
    return Finding("uneven-spread", "warning", message, remedy=scale.remedy if scale else {}, gist=gist, advice=advice)
