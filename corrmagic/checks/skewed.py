"""`skewed`: a long tail, whose few far rows steer Pearson and shrink its interval's coverage."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence, Variable
from corrmagic.checks.logs import after_log, describe_log, log_remedy, loggable_axes
from corrmagic.core.arrays import Bools, Floats
from corrmagic.core.moments import standardised
from corrmagic.finding import Finding

_SKEWNESS = 1.1
_LOG_SPREAD = 0.55
_LIKELIHOOD_GAIN = 6.5
_SHIFTS = np.geomspace(0.02, 10, 12)[:, None]


def skewed_axes(evidence: Evidence) -> dict[str, float]:
    """The skewness of each skewed column."""
    found = {axis: _long_tail(variable, evidence.outliers) for axis, variable in zip("xy", (evidence.x, evidence.y))}
    return {axis: skewness for axis, skewness in found.items() if skewness}


def skewed(evidence: Evidence) -> Finding | None:
    if not (tails := skewed_axes(evidence)):
        return None
    names = wording.listing(variable.name for axis, variable in zip("xy", (evidence.x, evidence.y)) if axis in tails)
    message = (
        f"{names} {'has a long tail' if len(tails) == 1 else 'have long tails'} "
        f"(skewness {wording.listing(wording.fixed(value, 1) for value in tails.values())}), so a few rows steer "
        "Pearson and its interval is too narrow. Read Spearman or Kendall"
    )
    able = loggable_axes(evidence)
    needed = "".join(axis for axis in able if tails.get(axis, 0) > 0)
    if not needed:
        return Finding("skewed", "warning", f"{message}; a log scale does not suit these values.")
    tried = {axes: after_log(evidence, axes) for axes in (needed, able)}
    axes = max(tried, key=lambda axes: abs(tried[axes][0]) - 0.02 * len(axes))
    message += f", or use {describe_log(evidence, axes)}, where r is {wording.signed(tried[axes][0])}."
    return Finding("skewed", "warning", message, remedy=log_remedy(evidence, axes))


def _long_tail(variable: Variable, outliers: Bools) -> float:
    """The skewness, if a lognormal describes the column better than a normal with or without outliers; else 0."""
    values = standardised(variable.values)
    skewness = float(np.mean(values * values * values))
    if variable.is_scale or len(values) < 12 or abs(skewness) < _SKEWNESS:
        return 0.0
    values = math.copysign(1, skewness) * variable.values
    values -= values.min()
    logs = np.log(values + _SHIFTS * (np.median(values) or values.mean()))
    likelihoods = -len(values) * np.log(logs.std(axis=1)) - logs.sum(axis=1)
    best = int(np.argmax(likelihoods))
    significant = likelihoods[best] > -len(values) * math.log(values.std()) + _LIKELIHOOD_GAIN
    long = logs[best].std() > _LOG_SPREAD
    return skewness if significant and long and likelihoods[best] > _normal_with_outliers(values, outliers) else 0.0


def _normal_with_outliers(values: Floats, outliers: Bools) -> float:
    """The log-likelihood, on the same footing, when each outlier may fall anywhere in the range."""
    bulk, k, n = values[~outliers], int(outliers.sum()), len(values)
    if not k:
        return -math.inf
    if not bulk.std() > 0:
        return math.inf if 10 * k < n else -math.inf
    anywhere = math.log(k / n / values.max()) + 0.5 * math.log(2 * math.pi * math.e)
    return (n - k) * (math.log(1 - k / n) - math.log(bulk.std())) + k * anywhere
