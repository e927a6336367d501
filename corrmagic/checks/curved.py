"""`curved`: a smooth curve fits clearly better than the line."""

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.checks.logs import after_log, describe_log, log_remedy, loggable_axes
from corrmagic.checks.structure import structure
from corrmagic.checks.uneven_spread import spread_weights
from corrmagic.core.splines import Curve, best_curve
from corrmagic.finding import Finding

_LEVEL = 0.003
_GAIN = 0.1


def _bends(curve: Curve | None, level: float = _LEVEL, gain: float = _GAIN) -> bool:
    return curve is not None and curve.pvalue < level and curve.gain > gain


def curved(evidence: Evidence) -> Finding | None:
    curve = evidence.curve
    if curve is None or not _bends(curve) or not _survives_outliers(evidence, curve):
        return None
    # Where the spread fans out, a curve can chase the noise at the wide end.
    weights = spread_weights(evidence.x.values, curve.residuals)
    if weights is not None and not _bends(best_curve(evidence.x.values, evidence.y.values, weights), 0.01, _GAIN / 2):
        return None
    if (
        curve.gain < 0.5
        and abs(evidence.r) < 0.25
        and (shape := structure(evidence, evidence.y.values - curve.residuals))
    ):
        return shape  # a star or a lattice bends a curve too, but is not one
    line_r2 = 1 - evidence.residuals.var() / evidence.y.values.var()
    message = f"The relation bends: a curve explains {wording.percent(curve.r2)}, the line {wording.percent(line_r2)}. "
    if _turns_back(evidence, curve):
        advice = "It rises and falls, which no coefficient captures and no log scale straightens: read the plot."
        return Finding("curved", "warning", message + advice)
    able = loggable_axes(evidence)
    tried = {axes: after_log(evidence, axes) for axes in ("x", "y", "xy") if set(axes) <= set(able)}
    straight = {axes: r * r - 0.02 * len(axes) for axes, (r, ok) in tried.items() if ok and r * r > line_r2 - 0.05}
    message += "Read Spearman or Kendall rather than Pearson"
    if not straight:
        return Finding(
            "curved", "warning", message + ("." if evidence.sample.log else "; a log scale would not straighten it.")
        )
    axes = max(straight, key=straight.__getitem__)
    message += f"; {describe_log(evidence, axes)} straightens it."
    return Finding("curved", "warning", message, remedy=log_remedy(evidence, axes))


def _survives_outliers(evidence: Evidence, curve: Curve) -> bool:
    """Outliers make a bend, unless it shows without them or they are just its far end."""
    if not evidence.outliers.any():
        return True
    x, y, bulk = evidence.x.values, evidence.y.values, ~evidence.outliers
    if _bends(best_curve(x[bulk], y[bulk]), 0.01, _GAIN / 2):
        return True
    ordered = np.sort(x)
    unbroken = np.diff(ordered).max() < 0.15 * (ordered[-1] - ordered[0])
    follows_them = np.abs(curve.residuals).max() < 5 * curve.residuals[bulk].std()
    return bool(evidence.outliers.sum() >= 3 and unbroken and follows_them)


def _turns_back(evidence: Evidence, curve: Curve) -> bool:
    trim = len(evidence) // 25
    path = (evidence.y.values - curve.residuals)[np.argsort(evidence.x.values)][trim : len(evidence) - trim]
    rise, fall = (path - np.minimum.accumulate(path)).max(), (np.maximum.accumulate(path) - path).max()
    return bool(min(rise, fall) > 0.2 * max(rise, fall))
