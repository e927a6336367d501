"""`skewed`: a long tail, whose few far rows steer Pearson and shrink its interval's coverage."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, Remedy, Variable
from corrmagic.checks.pair.remedies import best_log_scale, cure
from corrmagic.finding import Finding

_RANKS_DIFFER = 0.1
_TAIL = 0.05  # the share of the rows that count as the tail
# The share of a column's variation that its tail may hold, with one long tail and with two. A normal one holds 0.28.
_TAIL_HOLDS = {1: 0.6, 2: 0.35}
_LOG_MAY_LOSE = 0.1  # of r, against Spearman, which no log scale changes


def skewed_axes(evidence: Evidence) -> dict[str, float]:
    """The skewness of each skewed column."""
    tails = {"x": evidence.x.long_tail, "y": evidence.y.long_tail}
    return {axis: tail.skewness for axis, tail in tails.items() if tail and tail.beats_outliers(evidence.outliers)}


def skewed(evidence: Evidence) -> Finding | None:
    tails = skewed_axes(evidence)
    variables = [variable for axis, variable in zip("xy", (evidence.x, evidence.y)) if axis in tails]
    consequence = _consequence(evidence, variables) if variables else ""
    if not consequence:  # what the tails do to the interval alone, the robust one allows for
        return None
    names = wording.listing(variable.name for variable in variables)
    skewness = wording.listing(wording.fixed(value, 1) for value in tails.values())
    message = f"{names} {'has a long tail' if len(tails) == 1 else 'have long tails'} (skewness {skewness}): "
    message += f"{consequence}."
    if evidence.model:
        return Finding("skewed", "note", f"{message} Read Spearman or Kendall rather than Pearson.")
    advice = "Read Spearman or Kendall."
    remedy: Remedy = {}
    if scale := best_log_scale(evidence, {"skewed"}, abs(evidence.rho) - _LOG_MAY_LOSE):
        advice, remedy = f"Read Spearman or Kendall, or use {scale.words}{scale.gain}.", scale.remedy
    elif cure(evidence, "skewed", fit="robust"):
        advice, remedy = "Read Spearman or Kendall, and fit a robust line.", {"fit": "robust"}
    columns = tuple(variable.name for variable in variables)
    return Finding("skewed", "warning", f"{message} {advice}", remedy=remedy, columns=columns, advice=advice)


def _consequence(evidence: Evidence, variables: list[Variable]) -> str:
    """What the tails do to the number or its interval, in words. Nothing, if they do little."""
    about = evidence.about
    if abs(evidence.r - evidence.rho) > _RANKS_DIFFER:
        return f"r is {wording.signed(evidence.r)}, but the ranks give {about}{wording.signed(evidence.rho)}"
    far = math.ceil(_TAIL * len(evidence))
    shares = [float(np.sort(variable.standard**2)[-far:].sum()) / len(evidence) for variable in variables]
    if max(shares) > _TAIL_HOLDS[len(variables)]:
        rows = (
            f"{wording.percent(_TAIL)} of the rows hold"
            if about or not evidence.sample.observations.numbered
            else f"{far} rows hold"
        )
        held = f"{about}{wording.percent(max(shares))} of the variation in {variables[np.argmax(shares)].name}"
        return f"{'one row holds' if far == 1 else rows} {held}, so Pearson rests on few rows"
    return ""
