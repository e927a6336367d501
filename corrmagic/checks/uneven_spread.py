"""`uneven-spread`: the scatter around the line fans out."""

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.arrays import Floats
from corrmagic.core.moments import moments_of
from corrmagic.core.ranks import average_ranks
from corrmagic.core.significance import t_test
from corrmagic.finding import Finding

_LEVEL = 0.003
_RATIO = 2.0


def _thirds(x: Floats, residuals: Floats) -> Floats | None:
    """The mean absolute residual in each third of x, if it clearly differs between the ends."""
    if len(x) < 15:
        return None
    sizes = np.abs(residuals)
    trend = moments_of(average_ranks(x), sizes)
    thirds = np.array([part.mean() for part in np.array_split(sizes[np.argsort(x, kind="stable")], 3)])
    narrow, wide = sorted(thirds[::2])
    return thirds if wide > _RATIO * narrow > 0 and t_test(trend.ssr, trend.sse, len(x)) < _LEVEL else None


def spread_weights(x: Floats, residuals: Floats) -> Floats | None:
    """One over the local spread, where it is uneven."""
    if (thirds := _thirds(x, residuals)) is None:
        return None
    return 1 / np.interp(average_ranks(x) / len(x), [1 / 6, 1 / 2, 5 / 6], thirds)


def uneven_spread(evidence: Evidence) -> Finding | None:
    if (
        evidence.y.is_scale
        or evidence.is_exact_line
        or (thirds := _thirds(evidence.x.values, evidence.residuals)) is None
    ):
        return None
    narrow, wide = sorted(thirds[::2])
    wide_end, narrow_end = ("high", "low") if thirds[2] > thirds[0] else ("low", "high")
    message = (
        f"The points spread {wording.number(wide / narrow, 2)} times as widely at {wide_end} {evidence.x.name} as at "
        f"{narrow_end}. The line holds on average, but do not rely on its band, the intervals or the p-values."
    )
    return Finding("uneven-spread", "warning", message)
