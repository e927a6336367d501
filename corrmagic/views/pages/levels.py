"""What is said about a pair that has levels: categories, or yes and no."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.categories import Categories
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.verdicts import amount_of, outcome_in_words, spoken, strength_of
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed

_ROWS_TO_BE_NAMED = 5
_MOST_LEVELS = 12
_MOST_ACROSS = 6


def relation(pair: PairAnalysis, width: int, seems: bool) -> str:
    """A clear η or V, with the levels that show it best."""
    categories = pair.categories
    assert categories is not None
    how = f"{strength_of(pair.beyond_chance)}ly"
    if not categories.has_means:
        x, y = (spoken(column, width) for column in pair.sample.transformed)
        return f"{y} {'seems to go' if seems else f'goes {how}'} with {x}: {_largest_surplus(categories, width)}"
    category, number = (pair.sample.transformed[index] for index in categories.places)
    found = categories.means
    well_filled = found.sizes >= _ROWS_TO_BE_NAMED
    codes = np.flatnonzero(well_filled if well_filled.sum() > 1 else found.sizes)
    low, high = (
        f"{_mean(categories, found.means[code])} for {shorten(category.levels[code], width)}"
        for code in codes[np.argsort(found.means[codes])[[0, -1]]]
    )
    subject = outcome_in_words(number, width)
    average = "" if number.is_yes_or_no else f", {'as geometric means' if number.logged else 'on average'}"
    verb = "seems to differ" if seems else f"differs {how}"
    return f"{subject} {verb} by {spoken(category, width)}: from {low} to {high}{average}"


def _mean(categories: Categories, value: float) -> str:
    if math.isnan(value):
        return "–"
    if categories.sample.transformed[categories.places[1]].is_yes_or_no:
        return wording.percent(value)
    number = categories.number
    return wording.number(10**value, 3) if number.logged else number.spell(value, 3)


def _largest_surplus(categories: Categories, width: int) -> str:
    table = categories.cross_table
    i, j = np.unravel_index(np.argmax(table.residuals), table.counts.shape)
    x, y = categories.sample.transformed
    shares = table.counts[i, j] / table.counts[i].sum(), table.counts[:, j].sum() / table.n
    within, overall = map(wording.percent, shares)
    x_level, y_level = shorten(x.levels[i], width), shorten(y.levels[j], width)
    return f"it is {y_level} in {within} of the {x_level} rows, and in {overall} of all"


def between_two_levels(pair: PairAnalysis, width: int, seems: bool) -> str:
    """A clear r, where x is a yes or no."""
    x, y = pair.sample.transformed
    where = f"where {spoken(x, width)} is {shorten(x.level_names[1], width)}"
    how = f"a {strength_of(pair.strength.value)} relation"
    if pair.categories and pair.categories.is_crossed:
        no, yes = map(wording.percent, pair.categories.means.means)
        outcome = f"{spoken(y, width)} is {shorten(y.level_names[1], width)}"
        return f"{outcome} in {yes} of the rows {where}, and in {no} of the others: {how}"
    subject = outcome_in_words(y, width)
    course = f"{'seems' if seems else 'is'} {'higher' if pair.strength.value > 0 else 'lower'}"
    return f"{subject} {course} {where}, by {amount_of(y, pair.fit.slope)} on average: {how}"


def blocks(pair: PairAnalysis) -> Iterator[Block]:
    """The means or the counts."""
    categories = pair.categories
    if categories is None or not pair.n:
        return
    if pair.association and not math.isnan(pair.association.value) and pair.strength.value - pair.beyond_chance > 0.01:
        chance = f"With so many levels, chance alone would give about {fixed(pair.association.by_chance, 2)}"
        yield Note(f"{chance}. Allowing for that, {pair.leading.symbol} is {fixed(pair.beyond_chance, 2)}.")
    if categories.has_means and (pair.association or pair.sample.x.is_yes_or_no):
        yield _means(pair, categories)
    elif categories.is_crossed:
        yield _counts(categories)


def _means(pair: PairAnalysis, categories: Categories) -> TableBlock:
    found = categories.means
    codes = categories.order(categories.places[0])
    title = ""
    if len(codes) > _MOST_LEVELS:
        title = f"The first and last {_MOST_LEVELS // 2} of {len(codes):,} levels; .means has all"
        codes = np.append(codes[: _MOST_LEVELS // 2], codes[-_MOST_LEVELS // 2 :])
    category = categories.category
    what = "share" if categories.is_crossed else "geometric mean" if categories.number.logged else "mean"
    ends = [f"{_mean(categories, found.lows[code])} to {_mean(categories, found.highs[code])}" for code in codes]
    columns = [
        TableColumn(shorten(category.name, 24), shorten_apart((category.level_names[c] for c in codes), 24), "text"),
        TableColumn("n", [f"{size:,.0f}" for size in found.sizes[codes]]),
        TableColumn(
            f"adjusted {what}" if pair.observations.controls else what,
            [_mean(categories, found.means[code]) for code in codes],
            "bold",
        ),
        TableColumn(f"{wording.level(pair.confidence)} interval", ends),
    ]
    return TableBlock(columns, title)


def _counts(categories: Categories) -> TableBlock:
    x, y = categories.sample.columns
    rows, across = categories.order(0), categories.order(1)
    counts = categories.counts
    is_cut = len(rows) > _MOST_LEVELS or len(across) > _MOST_ACROSS
    rows = rows[np.sort(np.argsort(-counts.sum(axis=1)[rows], kind="stable")[:_MOST_LEVELS])]
    across = across[np.sort(np.argsort(-counts.sum(axis=0)[across], kind="stable")[:_MOST_ACROSS])]
    names = TableColumn(shorten(x.name, 20), shorten_apart((x.levels[code] for code in rows), 20), "text")
    headers = shorten_apart((y.levels[code] for code in across), 12)
    columns = [
        TableColumn(name, [wording.number(n) for n in counts[rows, code]]) for name, code in zip(headers, across)
    ]
    return TableBlock([names, *columns], "The largest levels; .table has all" if is_cut else "")


def odds(pair: PairAnalysis) -> Iterator[Block]:
    found = pair.coefficient(ODDS_RATIO)
    if math.isnan(found.value):
        return
    x = pair.sample.transformed[0]
    step = f"of {shorten(x.level_names[1], 20)}" if x.is_yes_or_no else f"for each 1 of {shorten(x.title, 20)}"
    facts = {f"Odds ratio {step}": f"{wording.number(found.value)} {wording.span(*found.ci)}"}
    yield TableBlock.of_facts(facts if math.isnan(pair.auc) else facts | {"AUC": fixed(pair.auc)})
