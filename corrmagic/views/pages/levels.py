"""What is said about a pair that has levels: categories, or yes and no."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.categories import Categories
from corrmagic.analysis.pair.contrast import Contrast
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.effects import event_of, heights_of, two_levels
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed

_MOST_LEVELS = 12
_MOST_ACROSS = 6


def blocks(pair: PairAnalysis) -> Iterator[Block]:
    """The means or the counts."""
    categories = pair.categories
    if pair.contrast:
        yield from _two_groups(pair, pair.contrast)
    if categories is None or pair.contrast or not pair.n:
        return
    if pair.association and not math.isnan(pair.association.value) and pair.strength.value - pair.beyond_chance > 0.01:
        chance = f"With these rows and levels, chance alone would give about {fixed(pair.association.by_chance, 2)}"
        yield Note(f"{chance}. Allowing for that, {pair.leading.symbol} is {fixed(pair.beyond_chance, 2)}.")
    if pair.association and categories.has_means and not (categories.is_crossed and pair.sample.y.is_category):
        yield _means(pair, categories)
    elif categories.is_crossed:
        yield _counts(categories)


def _what_is_averaged(y: Column) -> str:
    return f"share {event_of(y, 16)}" if y.is_yes_or_no else "geometric mean" if y.logged else "mean"


def _two_groups(pair: PairAnalysis, contrast: Contrast) -> Iterator[Block]:
    x, y = pair.sample.uncontrolled
    first, second = two_levels(x, contrast.levels, 24)
    if pair.categories and x.is_yes_or_no:
        yield _means(pair, pair.categories)
    scale, sign = (100, " points") if y.is_yes_or_no else (1, "")
    shown = {f"Difference{', in' + sign if sign else ''}": (contrast.difference, scale)} if not y.logged else {}
    shown |= {"Ratio": (contrast.ratio, 1)}
    if x.is_yes_or_no and pair.odds:
        shown["Odds ratio"] = pair.coefficient(ODDS_RATIO), 1
    rows = {
        name: wording.apart(
            [scale * one for one in (found.value, *found.ci)], scale * (found.ci[1] - found.ci[0]), at_least=2
        )
        for name, (found, scale) in shown.items()
        if not math.isnan(found.value)
    }
    ends = [f"{low} to {high}" if low != wording.UNDEFINED else "–" for _, low, high in rows.values()]
    columns = [
        TableColumn(f"{second} against {first}", list(rows), "text"),
        TableColumn("", [value for value, _, _ in rows.values()], "bold"),
        TableColumn(f"{wording.level(pair.confidence)} interval", ends),
    ]
    yield TableBlock(columns)


def _means(pair: PairAnalysis, categories: Categories) -> TableBlock:
    found = pair.means
    codes = categories.order(categories.places[0])
    title = ""
    if len(codes) > _MOST_LEVELS:
        title = f"The first and last {_MOST_LEVELS // 2} of {len(codes):,} levels"
        codes = np.append(codes[: _MOST_LEVELS // 2], codes[-_MOST_LEVELS // 2 :])
    category = categories.category
    number = pair.sample.transformed[categories.places[1]]
    what = _what_is_averaged(number)
    gap = float(
        np.nan_to_num(np.nanmedian(np.append(found.highs[codes] - found.lows[codes], np.ptp(found.means[codes]))))
    )
    means, lows, highs = (
        list(
            map(
                wording.in_a_cell,
                heights_of(number if number.is_yes_or_no else categories.number, one[codes].tolist(), gap),
            )
        )
        for one in (found.means, found.lows, found.highs)
    )
    ends = [f"{low} to {high}" if low != "–" else low for low, high in zip(lows, highs)]
    columns = [
        TableColumn(shorten(category.name, 24), shorten_apart((category.level_names[c] for c in codes), 24), "text"),
        TableColumn("n", [f"{size:,.0f}" for size in found.sizes[codes]]),
        TableColumn(
            f"adjusted {what}" if pair.observations.controls else what,
            means,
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
    names = TableColumn(shorten(x.name, 20), shorten_apart((x.level_names[code] for code in rows), 20), "text")
    headers = shorten_apart((y.level_names[code] for code in across), max(12, 72 // max(len(across), 1)))
    totals = np.maximum(counts.sum(axis=1)[rows], 1e-300)
    columns = [
        TableColumn(name, [f"{wording.number(n)} ({n / total:.0%})" for n, total in zip(counts[rows, code], totals)])
        for name, code in zip(headers, across)
    ]
    title = f"{shorten(y.name, 30)}: counts, and shares of each row"
    return TableBlock([names, *columns], f"{title}. These are the largest levels" if is_cut else title)


def odds(pair: PairAnalysis) -> Iterator[Block]:
    found = pair.coefficient(ODDS_RATIO)
    x = pair.sample.transformed[0]
    if math.isnan(found.value) or (x.is_yes_or_no and not pair.groups):  # `_two_groups` has that
        return
    step = (
        f"where {shorten(x.name, 20)} is {shorten(x.level_names[1], 20)}"
        if x.is_yes_or_no
        else f"for each 1 of {shorten(x.title, 20)}"
    )
    facts = {f"Odds ratio {step}": f"{wording.number(found.value)} {wording.span(*found.ci)}"}
    yield TableBlock.of_facts(facts if math.isnan(pair.auc) or pair.contrast else facts | {"AUC": fixed(pair.auc)})
