"""A pair's coefficients with their intervals, and why they are the robust ones where they are."""

import math
from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, p_value

_WHY = {
    "too sure": "the textbook's test of {} is too sure for these rows",
    "too narrow": "the textbook's interval for {} is too narrow for these rows",
    "at odds": "the textbook's intervals and p disagree about whether there is a relation",
}


def coefficient_table(pair: PairAnalysis) -> TableBlock:
    shown = pair.coefficients
    columns = [
        TableColumn("", [kind.label for kind in shown], "text"),
        TableColumn("", [fixed(found.value) for found in shown.values()], "bold"),
    ]
    if pair.excluded:
        columns.append(TableColumn("all rows", [fixed(pair.all_rows.coefficient(kind.name).value) for kind in shown]))
    columns.append(
        TableColumn(f"{wording.level(pair.confidence)} interval", [wording.interval(*c.ci) for c in shown.values()])
    )
    columns.append(TableColumn("", [p_value(found.pvalue) for found in shown.values()]))
    return TableBlock(columns)


def slope_note(pair: PairAnalysis) -> Iterator[Block]:
    if pair.is_plain_line and not math.isnan(pair.fit.slope_ci[0]):
        yield Note(f"The slope's {wording.level(pair.confidence)} interval is {wording.span(*pair.fit.slope_ci)}.")


def robust_note(pair: PairAnalysis) -> Iterator[Block]:
    """So that whoever checks against scipy is not puzzled."""
    if pair.inference.is_robust:
        textbook = pair.strength.textbook
        numbers = f"{wording.interval(*textbook.ci)}, {p_value(textbook.pvalue)}"
        yield Note(
            f"These are robust intervals, as {_reason(pair)}. The textbook gives {pair.leading.symbol} {numbers}."
        )


def _reason(pair: PairAnalysis) -> str:
    if pair.spec["intervals"] == "robust":
        return "asked"
    reason, kind = pair.inference.objection
    if pair.association:
        return _WHY[reason].format(kind.symbol)
    within = pair.observations.within
    sensitivity = pair.inference.sensitivity
    if within and sensitivity.groups is not None:
        return f"the rows of one {within.name} need not be independent"
    if sensitivity.independent_share < 0.9:
        worth = wording.number(max(sensitivity.independent_share * pair.n, 1), 2)
        return f"neighbouring rows are alike: these {pair.n:,} count as about {worth} independent ones"
    return _WHY[reason].format("r or the slope" if kind.name == "pearson" and reason == "too narrow" else kind.symbol)
