"""What is said about every other column against one."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH, PairAnalysis
from corrmagic.analysis.tables.screen import LEADERS, ScreenAnalysis
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.axes import named_axis, plain_axis
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages.answer import WHOLE_NAMES, Answer, Estimate, verdict_of
from corrmagic.views.pages.claim import estimate_of, is_a_trend
from corrmagic.views.pages.corr import subject_of
from corrmagic.views.pages.matrix import (
    MEASURES_IN_WORDS,
    about_marks,
    group_columns,
    rows_of,
    small_plot,
    steps_in_words,
)
from corrmagic.views.pages.matrix_verdict import findings_about, on_which_scale, within_groups
from corrmagic.views.pages.verdicts import conditions, outcome_in_words, spoken, strength_of
from corrmagic.views.plot import Line, Mark, Plot, Points
from corrmagic.views.report import Note, Report
from corrmagic.wording import fixed

DRAWN = 4


def caption(screen: ScreenAnalysis) -> str:
    leaders = [f"{screen.candidates[index]} {_with_its_symbol(screen, index)}" for index in screen.strongest[:3]]
    return f"{screen.names[0]} against {wording.count(len(screen.cells), 'column')}. Strongest: {', '.join(leaders)}"


def _with_its_symbol(screen: ScreenAnalysis, index: int) -> str:
    """Return a column's strength. η and V have no sign, and must not pass for a positive r."""
    symbol = "" if screen.leading[index].name == "pearson" else f"{screen.leading[index].symbol} "
    return symbol + fixed(screen.strengths[index], 2)


def verdict(screen: ScreenAnalysis) -> str:
    is_clear = screen.adjusted_pvalues < 1 - screen.confidence
    clear = [int(index) for index in screen.ranking if is_clear[index] or screen.turning[index]]
    leader, *followers = clear or [int(screen.ranking[0])]
    cell = screen.cells[leader]
    pair = screen.pair(*cell)

    found = screen.estimates[leader]
    findings = findings_about(screen, [cell] if clear else screen.cells)
    estimate = Estimate(pair.leading.symbol, found.value, (found.low, found.high), screen.confidence)
    adjusted = wording.p_value(screen.adjusted_pvalues[leader])
    evidence = f"({estimate}{on_which_scale(screen, cell)}; adjusted {adjusted})"

    def write(width: int) -> Answer:
        x, y = (spoken(column, width) for column in pair.sample.transformed)
        opening = conditions(screen.sample, width)
        if math.isnan(found.value):
            return Answer(y, "cannot be related to any column, for want of rows that vary", opening)
        asides = within_groups(screen, cell, STRENGTH, width)
        if followers:
            sizes = ["along a curve" if screen.turning[one] else _with_its_symbol(screen, one) for one in followers]
            titles = screen.titles[1:]
            named = [f"{shorten(titles[index], width)} ({size})" for index, size in zip(followers, sizes)]
            asides.append(f"Also clear: {wording.listing(named, 2, width=WHOLE_NAMES)}.")
        elif clear and len(screen.cells) > 1:
            asides.append("No other column is clear.")
        if screen.turning[leader]:
            predicate = (
                f"goes most with {x}, along a curve that turns (its correlation is {fixed(screen.turning[leader], 2)})"
            )
            # The curve has taken in the pair's shape, but not what makes its rows alike.
            findings_left = [one for one in screen.findings if one.code in ("serial", "repeated", "small-n")]
            return Answer(y, predicate, opening, asides=asides, findings=findings_left)
        if not clear:
            predicate = f"has no clear relation to any column: the closest is {x} {evidence}"
        else:
            goes = "goes most" if leader == screen.ranking[0] else "clearly goes"
            predicate = f"{goes} with {x}{_course(pair, width)} {evidence}"
        return Answer(y, predicate, opening, asides=asides, findings=findings)

    return verdict_of(write)


def _course(pair: PairAnalysis, width: int) -> str:
    """Return how y goes with the column that the sentence has just named."""
    x, y = pair.sample.transformed
    value = pair.beyond_chance
    if is_a_trend(pair):
        rho = estimate_of(pair, COEFFICIENTS["spearman"])
        return f": it tends to {'rise' if rho.value > 0 else 'fall'} as that rises, with ρ = {fixed(rho.value, 2)}"
    if pair.association:
        return ""
    subject = outcome_in_words(y, width) if y.is_yes_or_no else "it"
    if x.is_yes_or_no:
        where = f"where {spoken(x, width)} is {shorten(x.level_names[1], width)}"
        return f": {subject} is {'higher' if value > 0 else 'lower'} {where}"
    return f": {subject} {'rises' if value > 0 else 'falls'} {strength_of(value)}ly as that rises"


def _dot_plot(screen: ScreenAnalysis) -> Plot:
    leaders = screen.ranking[:LEADERS]
    rows = [screen.estimates[candidate] for candidate in leaders]
    heights = np.arange(len(leaders), dtype=float)
    marks: list[Mark] = [Line("guide", np.zeros(2), np.array([-0.6, len(leaders) - 0.4]))]
    marks += [
        Line("fit", np.array([row.low, row.high]), np.full(2, y))
        for row, y in zip(rows, heights)
        if row.low <= row.high
    ]
    values = np.array([row.beyond_chance for row in rows])
    turning = screen.turning[leaders]
    misleads = np.array([screen.misleads(candidate) for candidate in leaders])
    for role, x, is_drawn, label in (
        ("estimate", values, ~misleads & ~np.isnan(values), ""),
        ("flagged", values, misleads & ~np.isnan(values), "its plot overturns it"),
        ("predicted", turning, turning > 0, "a curve's correlation"),
    ):
        marks.append(Points(role, x[is_drawn], heights[is_drawn], label, ids=leaders[is_drawn]))
    names = shorten_apart([screen.candidates[candidate] for candidate in leaders], 22)
    symbols = [screen.leading[candidate].symbol for candidate in leaders]
    names = [name if symbol == "r" else f"{name} ({symbol})" for name, symbol in zip(names, symbols)]
    level = wording.level(screen.spec["confidence"])
    measures = wording.listing(dict.fromkeys(symbols), conjunction="or")
    across = plain_axis(f"{measures} with {screen.names[0]}, {level} interval", -1 * ("r" in symbols), 1)
    up = named_axis("", names, 26, reverse=True)
    note = f"The first {LEADERS} of {len(screen.cells):,} columns." if len(screen.cells) > LEADERS else ""
    note += " η and V are drawn less what their levels add by chance." if screen.has_categories else ""
    alt = f"Dot plot of each column's correlation with {screen.names[0]}."
    return Plot(across, up, tuple(marks), alt, note=note.strip())


def listing(screen: ScreenAnalysis) -> Listing:
    indexes = np.arange(len(screen.cells))

    def interval(index: int) -> str:
        return wording.interval(screen.estimates[index].low, screen.estimates[index].high)

    def value(index: int) -> str:
        return "▲ " * screen.misleads(index) + _with_its_symbol(screen, index)

    lows = np.array([estimate.low for estimate in screen.estimates])
    by_group = group_columns(screen, screen.cells, [kind.name for kind in screen.leading])
    of_ranks = [
        Numbers(COEFFICIENTS[name].label, screen.inference(name)["value"], lambda found: fixed(found, 2))
        for name in screen.coefficients[1:]
    ]
    columns: list[Words | Numbers] = [
        Words("Column", screen.candidates),
        Numbers(
            "Strength" if screen.has_categories else COEFFICIENTS["pearson"].label,
            screen.strengths,
            value,
            "bold",
            indexes,
        ),
        Numbers(f"{wording.level(screen.spec['confidence'])} interval", lows, interval, written=indexes),
        Numbers("adjusted", screen.adjusted_pvalues, wording.p_value),
        *([Words(column.header, column.cells, style="number") for column in by_group] or of_ranks),
        Numbers("n", screen.n, "{:,}".format),
    ]
    return Listing(columns, screen.ranking)


def report(screen: ScreenAnalysis) -> Report:
    leaders = screen.ranking[:LEADERS]
    columns = f"{screen.names[0]} against {wording.count(len(screen.cells), 'column')}"
    subject = subject_of(screen, ", ".join([columns, *steps_in_words(screen)]))
    key = about_marks(screen)
    key += ["A column whose relation turns is listed by how well a curve fits."] if screen.turning.any() else []
    key.append(f"Each column is taken alone, and p is adjusted for their number by {screen.correction}.")
    key += [MEASURES_IN_WORDS] if screen.has_categories else []
    if any(screen.estimates[candidate].is_robust for candidate in leaders):
        key.append("Some pairs have robust intervals; each says why when opened.")
    plots = [small_plot(screen.pair(*screen.cells[index]), None, screen.misleads(index)) for index in leaders[:DRAWN]]
    return Report(
        f"{subject} · {rows_of(screen)}",
        verdict(screen),
        screen.findings,
        [_dot_plot(screen), *plots],
        [listing(screen).table(leaders), Note(" ".join(key).strip())],
        caption(screen),
        leads_with_overview=True,
    )
