"""What a pair with levels shows, as the subject and predicate of its verdict: means, shares and their differences."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.categories import Categories
from corrmagic.analysis.pair.contrast import Contrast
from corrmagic.views.pages.effects import Effect, event_of, heights_of, two_levels
from corrmagic.views.pages.verdicts import outcome_in_words, spoken

_ROWS_TO_BE_NAMED = 5
_THE_RULE = 0.8


def difference_of(pair: PairAnalysis, contrast: Contrast) -> Effect:
    found = contrast.difference
    return Effect(pair.sample.uncontrolled[1], found.value, found.ci, pair.confidence)


def both_heights(pair: PairAnalysis, contrast: Contrast) -> list[str]:
    """Return the means or shares at the two levels, to the digits that their difference has."""
    low, high = contrast.difference.ci
    gap = max(abs(contrast.difference.value), high - low) if low < high else abs(contrast.difference.value)
    return heights_of(pair.sample.uncontrolled[1], list(contrast.heights), gap)


def two_groups(pair: PairAnalysis, contrast: Contrast, width: int) -> tuple[str, str, str]:
    """Return the subject, the predicate, and the sentence on the difference."""
    x, y = pair.sample.uncontrolled
    first, second = two_levels(x, contrast.levels, width)
    at_first, at_second = both_heights(pair, contrast)
    where = f"where {spoken(x, width)} is {second}"
    effect = difference_of(pair, contrast)
    subject = spoken(y, width)
    if pair.has_yes_or_no_outcome and pair.observations.controls:  # these are fitted, and no shares of rows
        subject = outcome_in_words(y, width)
        predicate = f"comes to {at_second} {where}, and to {at_first} where it is {first}"
    elif pair.has_yes_or_no_outcome:
        predicate = f"is {event_of(y, width)} in {at_second} of the rows {where}, and in {at_first} where it is {first}"
    else:
        averages = "has a geometric mean of" if y.logged else "averages"
        predicate = f"{averages} {at_second} {where}, and {at_first} where it is {first}"
    if not contrast.difference.pvalue < 1 - pair.confidence:
        size = f"difference of {effect.size}" if not effect.is_a_factor else f"ratio of {effect.size}"
        rest = f"That {size} could be chance{effect.interval}." if effect.interval else "So few rows give no interval."
    else:
        rest = f"That is {effect.comparison}{effect.interval}{_how_often(pair, contrast, width)}."
    return subject, predicate, rest


def _how_often(pair: PairAnalysis, contrast: Contrast, width: int) -> str:
    """Return the ratio of two shares. Where yes is the rule, the other outcome tells more."""
    if not pair.has_yes_or_no_outcome or not min(contrast.heights) > 0:
        return ""
    y = pair.sample.uncontrolled[1]
    if min(contrast.heights) > _THE_RULE:
        rare = wording.percents([1 - share for share in contrast.heights], abs(contrast.difference.value))
        return f", so {spoken(y, width)} is {event_of(y, width, 0)} in {rare[1]} rather than {rare[0]}"
    ratio = contrast.ratio.value
    return (
        f", or {wording.apart([ratio], abs(ratio - 1), at_least=2)[0]} times as often" if math.isfinite(ratio) else ""
    )


def several_levels(pair: PairAnalysis, width: int, *, seems: bool) -> tuple[str, str]:
    """Return a clear η or V, with the levels that show it best. y stays the outcome, also where it is the category."""
    categories = pair.categories
    assert categories is not None
    x, y = pair.sample.transformed
    verb = "seems to differ" if seems else "differs"
    if y.is_category and categories.is_crossed:
        return spoken(y, width), f"{verb} by {spoken(x, width)}: {_widest_gap(categories, width)}"
    category, number = (pair.sample.transformed[index] for index in categories.places)
    found = categories.means
    well_filled = found.sizes >= _ROWS_TO_BE_NAMED
    codes = np.flatnonzero(well_filled if well_filled.sum() > 1 else found.sizes)
    ends = codes[np.argsort(found.means[codes])[[0, -1]]]
    shown = number if number.is_yes_or_no else categories.number
    heights = heights_of(shown, found.means[ends].tolist(), float(np.ptp(found.means[ends])))
    low, high = (f"{height} for {event_of(category, width, code)}" for height, code in zip(heights, ends))
    average = (
        f"share of {event_of(number, width)}" if number.is_yes_or_no else "geometric mean" if number.logged else "mean"
    )
    runs = f"{average} runs from {low} to {high}"
    if np.ptp(found.means[found.sizes > 0]) > np.ptp(found.means[ends]):
        runs += f", among the levels with {_ROWS_TO_BE_NAMED} rows or more"
    if y.is_category:
        return spoken(y, width), f"{'seems to go' if seems else 'goes'} with {spoken(x, width)}, whose {runs}"
    return spoken(y, width), f"{verb} by {spoken(x, width)}: its {runs}"


def _widest_gap(categories: Categories, width: int) -> str:
    """Return the level of y that x tells most about, with its highest and its lowest share."""
    table = categories.cross_table
    x, y = categories.sample.transformed
    sizes = table.counts.sum(axis=1)
    counts = table.counts
    outcome = int(np.argmax((table.residuals**2).sum(axis=0)))
    if y.is_ordered:  # then a cut between two levels says which way it leans
        counts = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
        surplus = counts - np.outer(sizes, counts.sum(axis=0) / table.n)
        outcome = 1 + int(np.argmax((surplus**2 / np.maximum(sizes, 1e-300)[:, None]).sum(axis=0)[1:]))
    answer = event_of(y, width, outcome) + (" or above" if y.is_ordered and outcome + 1 < len(y.levels) else "")
    codes = np.flatnonzero(sizes >= _ROWS_TO_BE_NAMED if (sizes >= _ROWS_TO_BE_NAMED).sum() > 1 else sizes)
    shares = counts[codes, outcome] / sizes[codes]
    high, low = wording.percents([shares.max(), shares.min()], float(np.ptp(shares)))
    most, least = (event_of(x, width, codes[index]) for index in (shares.argmax(), shares.argmin()))
    return f"it is {answer} in {high} of the rows for {most}, and in {low} for {least}"
