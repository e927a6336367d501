"""A pair's coefficients with their intervals, and why a robust interval leads where it does."""

import math
from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.slope import shown_slope
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, interval, p_value


def coefficient_table(pair: PairAnalysis) -> TableBlock:
    rows = pair.coefficient_rows
    columns = [
        TableColumn("", [row.kind.label for row in rows], "text"),
        TableColumn("", [fixed(row.value) for row in rows], "bold"),
    ]
    if pair.excluded:
        before = [pair.all_rows.coefficient(row.kind.name).value for row in rows]
        columns.append(TableColumn("all rows", [fixed(value) for value in before]))
    intervals = [f"*{interval(*row.ci)}" if row.textbook_ci else interval(*row.ci) for row in rows]
    columns.append(TableColumn(f"{wording.level(pair.confidence)} interval", intervals))
    columns.append(TableColumn("", [p_value(row.pvalue) for row in rows]))
    return TableBlock(columns)


def slope_note(pair: PairAnalysis) -> Iterator[Block]:
    slope = shown_slope(pair)
    if pair.is_plain_line and not math.isnan(slope.ci[0]):
        mark = "*" if slope.is_robust else ""
        yield Note(f"The slope's {wording.level(pair.confidence)} interval is {mark}{wording.span(*slope.ci)}.")


def robust_note(pair: PairAnalysis, *, with_slope: bool = True) -> Iterator[Block]:
    """The footnote to each starred interval."""
    replaced = [row for row in pair.coefficient_rows if row.textbook_ci]
    if not (replaced or (with_slope and pair.is_plain_line and shown_slope(pair).is_robust)):
        return
    note = f"*Robust, {_reason(pair)}."
    if replaced and replaced[0].textbook_ci and not math.isnan(replaced[0].textbook_ci[0]):
        note += f" The textbook's interval for {replaced[0].kind.symbol} is {interval(*replaced[0].textbook_ci)}."
    yield Note(note)


def _reason(pair: PairAnalysis) -> str:
    within = pair.given.within
    if within and pair.robust.groups is not None:
        return f"from leaving out each {within.name} in turn, since its rows need not be independent"
    if pair.robust.independent_share < 0.9:
        worth = wording.number(max(pair.robust.independent_rows, 1), 2)
        return f"because neighbouring rows are alike: these {pair.n:,} count as about {worth} independent ones"
    return "from leaving out each row in turn: the textbook assumes normal data, and these rows behave otherwise"
