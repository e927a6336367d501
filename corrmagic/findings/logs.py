"""Whether a log scale would straighten a relation."""

import numpy as np

from corrmagic import wording
from corrmagic.core.moments import moments_of, standardised
from corrmagic.core.splines import best_curve
from corrmagic.finding import Remedy
from corrmagic.findings.evidence import Evidence


def loggable_axes(e: Evidence) -> str:
    return "".join(
        axis
        for axis, column in zip("xy", e.sample.columns)
        if column.kind == "number" and not column.logged and column.values.min() + float(column.origin) > 0
    )


def after_log(e: Evidence, axes: str) -> tuple[float, bool]:
    """r on the log scale, and whether the relation is straight there."""
    x, y = (
        standardised(np.log(column.values[e.places] + float(column.origin))) if axis in axes else variable.values
        for axis, column, variable in zip("xy", e.sample.columns, (e.x, e.y))
    )
    curve = best_curve(x, y)
    return moments_of(x, y).r, curve is None or curve.pvalue > 0.01 or curve.gain < 0.1


def describe_log(e: Evidence, axes: str) -> str:
    return "a log scale for " + wording.listing(c.name for axis, c in zip("xy", e.sample.columns) if axis in axes)


def log_remedy(e: Evidence, axes: str) -> Remedy:
    return Remedy("log", "".join(axis for axis in "xy" if axis in axes + e.sample.log))
