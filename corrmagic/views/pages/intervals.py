"""A pair's coefficients with their intervals, and why they are the robust ones where they are."""

import math
from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.coefficients import Coefficient, CoefficientKind
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, p_value


def is_two_by_two(pair: PairAnalysis) -> bool:
    return bool(pair.contrast and pair.has_yes_or_no_outcome)


def shown_coefficients(pair: PairAnalysis) -> dict[CoefficientKind, Coefficient]:
    """Return those that have something to add. In a table of 2 × 2, all three are equal."""
    return {pair.leading: pair.strength} if is_two_by_two(pair) else pair.coefficients


def coefficient_table(pair: PairAnalysis) -> TableBlock:
    shown = shown_coefficients(pair)
    is_partial = bool(pair.observations.controls) and pair.is_numeric
    columns = [
        TableColumn("", [f"{'Partial ' * is_partial}{kind.label}" for kind in shown], "text"),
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
    """Yield the textbook's numbers where they read otherwise, so that whoever checks against scipy is not puzzled."""
    if not pair.inference.is_robust:
        return
    differing = [(kind, found.textbook) for kind, found in shown_coefficients(pair).items() if _differs(found)]
    if differing:
        kind, textbook = differing[0]
        numbers = f"{wording.interval(*textbook.ci)}, {p_value(textbook.pvalue)}"
        yield Note(f"These are robust intervals{_reason(pair)}. The textbook gives {kind.symbol} {numbers}.")


def _differs(found: Coefficient) -> bool:
    shown, textbook = ((wording.interval(*one.ci), p_value(one.pvalue)) for one in (found, found.textbook))
    return shown != textbook


def _reason(pair: PairAnalysis) -> str:
    observations = pair.observations
    units = observations.cluster or observations.within
    if units and (observations.cluster or pair.is_numeric) and pair.sample.independent_groups is not None:
        return f", which count the {pair.sample.unit_count:,} units of {units.name}"
    if pair.is_numeric and (share := pair.inference.sensitivity.independent_share) < 0.9:
        worth = wording.number(max(share * pair.n, 1), 2)
        return f", as neighbouring rows are alike: these {pair.n:,} count as about {worth} independent ones"
    return ""
