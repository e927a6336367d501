"""Rows that belong to units, such as the courses of one teacher, and what that does to an estimate's variance."""

import math

import numpy as np

from corrmagic.core.arrays import Floats, Ints, OneOrMany
from corrmagic.core.coefficients import Robust
from corrmagic.core.distributions import f_tail, t_critical


def design_effect(scores: Floats, units: Ints, copies: Floats | None = None) -> float:
    """Return the variance of the scores' sum over whole units, divided by that over single rows (Kish, 1965)."""
    scores = scores / (np.abs(scores).max(initial=0) or 1)  # or their squares could overflow
    of_all_copies = scores if copies is None else scores * copies
    totals = np.bincount(units, of_all_copies)
    by_row = float(of_all_copies @ scores)
    return float(totals @ totals) / by_row if by_row > 0 else 1.0


def by_unit(value: OneOrMany, reweighted: Floats, units: Ints, copies: Floats | None = None) -> Floats:
    """Return what a coefficient is when each unit is dropped or doubled, from what it is when each row is."""
    count = int(units.max()) + 1
    changes = np.nan_to_num(reweighted - value) * (1 if copies is None else copies)
    dropped, doubled = (np.bincount(units, of_rows) for of_rows in changes)
    # The rest weighs more once a whole unit has gone.
    moved: Floats = value + np.array([dropped * count / (count - 1), doubled])
    return moved


def among_units(
    by_row: Robust, value: float, test: tuple[float, float], effect: float, count: int, confidence: float
) -> Robust:
    """Return the interval and p of η or V for so many units, by Rao and Scott's (1981) first-order correction.

    `test` is the statistic on the scale of χ², and its degrees of freedom.
    """
    statistic, df = test
    effect = max(effect, 1)
    pvalue = max(f_tail(statistic / effect, df, count - 1, count - 1), by_row.pvalue)
    stretch = math.sqrt(effect) * t_critical(count - 1, confidence) / t_critical(math.inf, confidence)
    low, high = by_row.ci
    low = value * (low / value) ** stretch if pvalue < 1 - confidence else 0.0
    high = 1 - (1 - value) * ((1 - high) / (1 - value)) ** stretch if value < 1 else high
    return Robust((low, high), pvalue, "Rao–Scott")


def stretch_of_means(left: Floats, codes: Ints, levels: int, units: Ints, cases: Floats, confidence: float) -> Floats:
    """Return how much wider each level's interval is for whole units. `left` is each row less its level's mean."""
    stretch = np.full(levels, np.nan)
    for code in np.unique(codes).tolist():
        own = codes == code
        count = len(np.unique(units[own]))
        if count > 1:
            effect = max(design_effect(left[own], units[own], cases[own]) * count / (count - 1), 1)
            df = max(cases[own].sum() - 1, 1)
            stretch[code] = math.sqrt(effect) * t_critical(count - 1, confidence) / t_critical(df, confidence)
    return stretch
