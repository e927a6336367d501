"""Whether a log scale would straighten a relation."""

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.moments import moments_of, standardised
from corrmagic.core.splines import best_curve


def loggable_axes(evidence: Evidence) -> str:
    return "".join(
        axis
        for axis, column in zip("xy", evidence.sample.columns)
        if column.kind == "number" and not column.logged and column.values.min() + float(column.origin) > 0
    )


def after_log(evidence: Evidence, axes: str) -> tuple[float, bool]:
    """r on the log scale, and whether the relation is straight there."""
    x, y = (
        standardised(np.log(column.values[evidence.places] + float(column.origin))) if axis in axes else variable.values
        for axis, column, variable in zip("xy", evidence.sample.columns, (evidence.x, evidence.y))
    )
    curve = best_curve(x, y)
    return moments_of(x, y).r, curve is None or curve.pvalue > 0.01 or curve.gain < 0.1


def describe_log(evidence: Evidence, axes: str) -> str:
    return "a log scale for " + wording.listing(
        c.name for axis, c in zip("xy", evidence.sample.columns) if axis in axes
    )


def log_remedy(evidence: Evidence, axes: str) -> dict[str, str]:
    return {"log": "".join(axis for axis in "xy" if axis in axes + evidence.sample.log)}
