"""What is said about every other column against one."""

import math

import numpy as np

from corrmagic import wording
from corrmagic.analysis.screen import LEADERS, ScreenAnalysis
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.names import shorten_apart
from corrmagic.views.axes import plain_axis
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages.matrix import small_plot
from corrmagic.views.plot import Axis, Line, Mark, Plot, Points
from corrmagic.views.report import Note, Report
from corrmagic.wording import fixed

DRAWN = 4


def caption(screen: ScreenAnalysis) -> str:
    leaders = [f"{screen.candidates[place]} {fixed(screen.values[place], 2)}" for place in screen.strongest[:3]]
    return f"{screen.names[0]} against {wording.count(len(screen.cells), 'column')}. Strongest: {', '.join(leaders)}"


def _dot_plot(screen: ScreenAnalysis) -> Plot:
    leaders = screen.ranking[:LEADERS]
    rows = [screen.row(candidate) for candidate in leaders]
    heights = np.arange(len(leaders), dtype=float)
    marks: list[Mark] = [Line("guide", np.zeros(2), np.array([-0.6, len(leaders) - 0.4]))]
    marks += [
        Line("fit", np.array(row.ci), np.full(2, y)) for row, y in zip(rows, heights) if not math.isnan(row.ci[0])
    ]
    values = screen.values[leaders]
    turning = screen.turning[leaders]
    misleads = np.array([screen.misleads(candidate) for candidate in leaders])
    for role, x, is_drawn, label in (
        ("estimate", values, ~misleads & ~np.isnan(values), ""),
        ("flagged", values, misleads & ~np.isnan(values), "the number misleads"),
        ("predicted", turning, turning > 0, "a curve's correlation, in ranks"),
    ):
        marks.append(Points(role, x[is_drawn], heights[is_drawn], label, ids=leaders[is_drawn]))
    names = shorten_apart([screen.candidates[candidate] for candidate in leaders], 22)
    level = wording.level(screen.spec["confidence"])
    across = plain_axis(f"{rows[0].kind.symbol} with {screen.names[0]}, {level} interval", -1, 1)
    up = Axis("", -0.6, len(leaders) - 0.4, tuple(enumerate(names)), reverse=True)
    note = f"The first {LEADERS} of {len(screen.cells):,} columns." if len(screen.cells) > LEADERS else ""
    return Plot(across, up, tuple(marks), f"Dot plot of each column's correlation with {screen.names[0]}.", note=note)


def listing(screen: ScreenAnalysis) -> Listing:
    """A robust interval is found only for the rows that are shown."""
    places = np.arange(len(screen.cells))

    def interval(place: int) -> str:
        row = screen.row(place)
        return ("*" if row.textbook_ci else "") + wording.interval(*row.ci)

    def value(place: int) -> str:
        symbol = "" if screen.row(place).kind.name == "pearson" else "ρ "
        return f"{'▲ ' if screen.misleads(place) else ''}{symbol}{fixed(screen.values[place], 2)}"

    pearson = screen.inference("pearson")
    of_ranks = [
        Numbers(COEFFICIENTS[name].label, screen.inference(name)["value"], lambda found: fixed(found, 2))
        for name in screen.coefficients[1:]
    ]
    columns: list[Words | Numbers] = [
        Words("Column", screen.candidates),
        Numbers(COEFFICIENTS["pearson"].label, screen.values, value, "bold", places),
        Numbers(f"{wording.level(screen.spec['confidence'])} interval", pearson["low"], interval, written=places),
        Numbers("adjusted", pearson["pvalue"], lambda place: wording.p_value(screen.row(place).pvalue), written=places),
        *of_ranks,
        Numbers("n", screen.n, "{:,}".format),
    ]
    return Listing(columns, screen.ranking)


def report(screen: ScreenAnalysis) -> Report:
    leaders = screen.ranking[:LEADERS]
    subject = screen.spec["title"] or f"What goes with {screen.names[0]}?"
    if screen.given.controls:
        subject += f" ({screen.pair(*screen.cells[0]).sample.held_fixed})"
    key = ["▲ the number misleads: see its plot."] if any(map(screen.misleads, leaders)) else []
    if any(screen.row(candidate).textbook_ci for candidate in leaders):
        key.append("* Robust: open the pair to see why.")
    key.append(f"Each column is taken alone. {screen.family(screen.cells[0]).in_words}")
    plots = [small_plot(screen.pair(*screen.cells[place]), None, screen.misleads(place)) for place in leaders[:DRAWN]]
    return Report(
        f"{subject} · {wording.count(len(screen.given), 'row')}",
        screen.findings,
        [_dot_plot(screen), *plots],
        [listing(screen).table(leaders), Note(" ".join(key).strip())],
        caption(screen),
        leads_with_overview=True,
    )
