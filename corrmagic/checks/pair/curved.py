"""`curved`: a smooth curve fits clearly better than the line."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, Remedy, once
from corrmagic.checks.pair.remedies import best_log_scale, cure
from corrmagic.checks.pair.structure import structure
from corrmagic.checks.pair.uneven_spread import spread_weights
from corrmagic.core.splines import Curve, best_curve
from corrmagic.finding import Finding

_LEVEL = 0.003
CLEAR_GAIN = 0.1
_LEAST_BETTER = 0.015  # in R²
_CHANGES_THE_ANSWER = 0.04
NEARLY_ALL = 0.99  # above this R², a bend is only a note
_LOG_MAY_LOSE = 0.05  # of R², against the line
_LOG_MUST_REACH = 0.7  # of the curve's R²


def _is_clear(curve: Curve | None, level: float = _LEVEL, gain: float = CLEAR_GAIN) -> bool:
    if curve is None or not curve.pvalue < level:
        return False
    line_r2 = 1 - (1 - curve.r2) / max(1 - curve.gain, 1e-300)
    doubles_a_small_r2 = curve.r2 - line_r2 > max(line_r2, _CHANGES_THE_ANSWER)
    return curve.gain > gain or doubles_a_small_r2


@once
def bend_of(evidence: Evidence) -> Curve | None:
    """The curve, if it is neither chance, nor the work of far rows, nor noise at the wide end of a fan."""
    curve = evidence.curve
    if curve is None or not _is_clear(curve) or not _survives_outliers(evidence, curve):
        return None
    weights = spread_weights(evidence.x.values, curve.residuals)
    if weights is None:
        return curve
    heights = evidence.residuals if evidence.model else evidence.y.values
    return curve if _is_clear(best_curve(evidence.x.values, heights, weights), 0.01, CLEAR_GAIN / 2) else None


def curved(evidence: Evidence) -> Finding | None:
    curve = bend_of(evidence)
    if curve is None:
        return None
    is_faint = CLEAR_GAIN < curve.gain < 0.5 and abs(evidence.r) < 0.25
    if is_faint and (shape := structure(evidence, evidence.y.values - curve.residuals)):
        return shape  # a star or a lattice bends a curve too, but is not one
    share_left = float(curve.residuals.var() / evidence.residuals.var())
    if evidence.model:
        message = (
            f"The {evidence.model.label} misses a bend: a smooth curve leaves "
            f"{evidence.about}{wording.percent(share_left)} of the scatter that it leaves."
        )
        return Finding("curved", "warning", message, remedy=_a_curve(evidence))
    line_r2 = evidence.r**2
    curve_r2 = 1 - (1 - line_r2) * share_left
    if curve_r2 - line_r2 < _LEAST_BETTER and line_r2 <= NEARLY_ALL:
        return None
    advice, remedy = _advice(evidence, curve, curve_r2)
    message = (
        f"The relation bends: a curve explains {evidence.about}{wording.percent(curve_r2)}, "
        f"the line {wording.percent(line_r2)}. {advice}"
    )
    is_slight = curve_r2 - line_r2 < _CHANGES_THE_ANSWER
    return Finding("curved", "note" if is_slight else "warning", message, remedy=remedy, advice=advice)


def _advice(evidence: Evidence, curve: Curve, curve_r2: float) -> tuple[str, Remedy]:
    least_r = math.sqrt(max(evidence.r**2 - _LOG_MAY_LOSE, _LOG_MUST_REACH * curve_r2))
    turns_back = _turns_back(evidence, curve)  # which no logarithm can undo
    if not turns_back and (scale := best_log_scale(evidence, {"curved", "structure", "skewed"}, least_r)):
        return f"{wording.sentence_case(scale.words)} straightens the relation{scale.gain}.", scale.remedy
    remedy = _a_curve(evidence)
    then = "fit a curve" if remedy else "read the plot"
    if turns_back:
        return f"No coefficient captures a change of direction: {then}.", remedy
    return f"Read Spearman or Kendall rather than Pearson, or {then}.", remedy


def _a_curve(evidence: Evidence) -> Remedy:
    return {"fit": "curve"} if cure(evidence, "curved", fit="curve") else {}


def _survives_outliers(evidence: Evidence, curve: Curve) -> bool:
    """Outliers make a bend, unless it shows without them or they are just its far end."""
    if not evidence.outliers.any():
        return True
    x = evidence.x.values
    y = evidence.residuals if evidence.model else evidence.y.values
    bulk = ~evidence.outliers
    if _is_clear(best_curve(x[bulk], y[bulk]), 0.01, CLEAR_GAIN / 2):
        return True
    ordered = np.sort(x)
    unbroken = np.diff(ordered).max() < 0.15 * (ordered[-1] - ordered[0])
    follows_them = np.abs(curve.residuals).max() < 5 * curve.residuals[bulk].std()
    return bool(evidence.outliers.sum() >= 3 and unbroken and follows_them)


def _turns_back(evidence: Evidence, curve: Curve) -> bool:
    """Whether the curve both rises and falls, and the ranks too are far from one direction."""
    trim = len(evidence) // 25
    path = (evidence.y.values - curve.residuals)[np.argsort(evidence.x.values)][trim : len(evidence) - trim]
    rise = (path - np.minimum.accumulate(path)).max()
    fall = (np.maximum.accumulate(path) - path).max()
    return bool(min(rise, fall) > 0.15 * max(rise, fall)) and evidence.rho**2 < 0.8 * curve.r2
