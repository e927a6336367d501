"""`separation`, `curved` and `influential`, for a logistic regression."""

from collections.abc import Sequence

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.log_odds import LogisticRegression
from corrmagic.core.moments import standardised
from corrmagic.core.regression import determines_every_slope
from corrmagic.core.splines import knots_for, natural_basis
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.other_columns import PROBED_ROWS
from corrmagic.inputs.rows.sample import Sample

_BEND_LEVEL = 0.003
_BEND_GAIN = 0.15  # of the deviance that the bent fit explains
_FEWEST_OF_A_CLASS = 10
_FEWEST_VALUES = 4


def separation(y: Column, names: Sequence[str]) -> Finding | None:
    if not names:
        return None
    message = (
        f"{wording.listing(names, 4)} {'separates' if len(names) == 1 else 'separate'} the classes of {y.name}: "
        "somewhere there is only one of them. So the odds ratio has no finite value, and none is given."
    )
    return Finding("separation", "warning", message, columns=tuple(names))


def bend_in_log_odds(
    sample: Sample, y: Column, fit: LogisticRegression, columns: Sequence[Floats], numbers: Sequence[Column]
) -> Finding | None:
    """`columns` are all that was fitted. For each of the `numbers`, a spline is held against the line."""
    some = seeded_rows(len(y), PROBED_ROWS)
    weights = None if sample.weights is None else sample.weights[some]
    outcomes = y.values[some]
    fitted = [column[some] for column in columns]
    if np.bincount(outcomes.astype(int), weights, 2).min() < _FEWEST_OF_A_CLASS:
        return None
    is_the_same_fit = len(some) == len(y) == fit.n and fit.intercepts == 1
    if not (is_the_same_fit or _is_fit_to_use(outcomes, fitted)):
        return None
    straight = fit if is_the_same_fit else LogisticRegression(outcomes, fitted, weights)
    for number in numbers:
        values = standardised(number.values[some])
        if len(distinct := np.unique(values)) < _FEWEST_VALUES:
            continue
        bends = list(natural_basis(values, knots_for(distinct, 3))[2:])
        # The score test needs no fit, and spares most columns one.
        is_promising = np.isfinite(bends).all() and straight.score_pvalue(fitted, bends) <= 10 * _BEND_LEVEL
        if not (is_promising and _is_fit_to_use(outcomes, [*fitted, *bends])):
            continue
        bent = LogisticRegression(outcomes, [*fitted, *bends], weights)
        gain = straight.deviance - bent.deviance
        share = gain / max(bent.null_deviance - bent.deviance, 1e-300)
        if chi2_tail(gain, len(bends)) < _BEND_LEVEL / len(numbers) and share > _BEND_GAIN:
            message = (
                f"The log odds of {y.name} bend against {number.title}: a straight line in them misses "
                f"{wording.percent(share)} of what a curve explains. So no one odds ratio holds throughout."
            )
            return Finding("curved", "warning", message, columns=(number.name,))
    return None


def _is_fit_to_use(y: Floats, columns: Sequence[Floats]) -> bool:
    return bool(np.isfinite(columns).all()) and determines_every_slope(y, columns)


def decisive_outcome(sample: Sample, fit: LogisticRegression) -> Finding | None:
    cooks = np.nan_to_num(fit.cooks)
    rows = sample.rows[(cooks > 1) & (True if sample.counts is None else sample.counts == 1)].tolist()
    if not rows or fit.separating.any():
        return None
    message = (
        f"Leaving out {sample.observations.row_list(rows)} would move the log odds by more than their uncertainty "
        "(Cook's distance above 1). Check the data there."
    )
    return Finding("influential", "warning", message, tuple(rows), exclusion(sample, rows))
