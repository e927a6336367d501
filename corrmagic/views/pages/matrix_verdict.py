"""The verdict on a whole table: which columns move together, and which against them."""

import math
from collections.abc import Sequence
from itertools import islice

from corrmagic import wording
from corrmagic.analysis.pair.reading import warnings_of
from corrmagic.analysis.tables.many_pairs import Cell, ManyPairs
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.analysis.tables.summary import Block, blocks_of
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.finding import Finding
from corrmagic.names import shorten
from corrmagic.views.pages.answer import Answer, Estimate, Name, verdict_of
from corrmagic.views.pages.verdicts import conditions, outcome_in_words, spoken, strength_of
from corrmagic.wording import fixed

_MOST_NAMED = 6


def verdict(matrix: MatrixAnalysis, measure: str = "") -> str:
    measure = measure or matrix.measures[0]
    blocks = list(islice(blocks_of(matrix, measure), 2))
    strongest = matrix.strongest(measure)
    # A category has no direction, so it is in no block. Its pair is a block of its own.
    others = (cell for cell in strongest if not blocks or matrix.is_unsigned(measure)[cell])
    if other := next((cell for cell in others if matrix.is_clear(cell, measure)), None):
        leads = other == strongest[0] and not (blocks and len(blocks[0].cells) > 1)
        blocks.insert(0 if leads else len(blocks), Block(list(other), [], [other]))

    def write(width: int) -> Answer:
        opening = conditions(matrix.sample, width)
        if not blocks and matrix.near_copies:  # then those are all that there is to say
            copy = _only_a_copy(matrix)
            subject, predicate = _block(matrix, copy, measure, width, True)
            return Answer(
                subject,
                predicate,
                opening,
                asides=["Apart from near copies, nothing goes clearly together."],
                findings=findings_about(matrix, copy.cells),
            )
        if not blocks:
            subject, predicate = _nothing(matrix, strongest[0], measure, width)
            return Answer(subject, predicate, opening, findings=matrix.findings)
        first, *later = blocks
        asides = within_groups(matrix, first.cells[0], matrix.coefficient_of(first.cells[0], measure), width)
        later = [block for block in later if not matrix.is_marked(block.cells[0])]  # an aside has no room for a caveat
        asides += [f"Also, {' '.join(_block(matrix, block, measure, width, False))}." for block in later]
        subject, predicate = _block(matrix, first, measure, width, True)
        return Answer(subject, predicate, opening, asides=asides, findings=findings_about(matrix, first.cells))

    return verdict_of(write)


def _only_a_copy(matrix: MatrixAnalysis) -> Block:
    cell = next(iter(matrix.near_copies))
    return Block(list(cell), [], [cell])


def findings_about(pairs: ManyPairs, cells: Sequence[Cell]) -> list[Finding]:
    """Give the findings that bear on a verdict about these pairs. For one pair, they are its own."""
    causes = [cause.finding for cause in pairs.review.causes]
    general = [finding for finding in pairs.findings if finding not in causes]
    if len(cells) == 1:
        return [*warnings_of(pairs.pair(*cells[0])), *general]
    return [cause.finding for cause in pairs.review.causes if set(cause.cells) & set(cells)] + general


def on_which_scale(pairs: ManyPairs, cell: Cell) -> str:
    return ", on the log scale" if any(pairs.sample.transformed[index].logged for index in cell) else ""


def _evidence(matrix: MatrixAnalysis, cell: Cell, measure: str, in_full: bool) -> str:
    symbol = matrix.symbols(measure)[cell]
    scale = on_which_scale(matrix, cell)
    if not in_full:
        return f"({symbol} = {fixed(matrix.shown(measure)[cell], 2)}{scale})"
    found, adjusted = matrix.shown_estimate(cell, measure)
    estimate = Estimate(symbol, found.value, (found.low, found.high), matrix.confidence)
    return f"({estimate}{scale}; {'adjusted ' * (matrix.pair_count > 1)}{wording.p_value(adjusted)})"


def _nothing(matrix: MatrixAnalysis, cell: Cell, measure: str, width: int) -> tuple[str, str]:
    if math.isnan(matrix.shown(measure)[cell]):
        if not all(column.is_ordered for column in matrix.sample.transformed) and measure in COEFFICIENTS:
            return "no pair", f"has {COEFFICIENTS[measure].label}, which levels without an order lack"
        return "no pair", "has both columns varying on enough rows"
    x, y = (spoken(matrix.sample.transformed[index], width) for index in cell)
    closest = f"the closest are {y} and {x} {_evidence(matrix, cell, measure, True)}"
    return "no two columns", f"clearly move together: {closest}"


def _block(matrix: MatrixAnalysis, block: Block, measure: str, width: int, in_full: bool) -> tuple[str, str]:
    """Give the subject and the predicate of a sentence on a block."""
    if len(block.cells) == 1:
        subject, course = _course(matrix, block.cells[0], measure, width)
        return subject, f"{course} {_evidence(matrix, block.cells[0], measure, in_full)}"
    titles = matrix.titles
    together, against = (
        wording.listing([titles[index] for index in side], _MOST_NAMED - len(block.against[:2]), width=width)
        for side in (block.together, block.against)
    )
    values, symbols = matrix.shown(measure), matrix.symbols(measure)
    sizes = wording.range_of([abs(values[cell]) for cell in block.cells])
    measures = wording.listing(sorted({symbols[cell] for cell in block.cells}), conjunction="or")
    if against:
        return Name(together), f"move together, and {against} against them ({measures} {sizes} in size)"
    return Name(together), f"move together ({measures} {sizes})"


def _course(matrix: MatrixAnalysis, cell: Cell, measure: str, width: int) -> tuple[str, str]:
    """Give the subject and the predicate of a sentence on one clear pair."""
    x, y = (matrix.sample.transformed[index] for index in cell)
    value = matrix.shown(measure, beyond_chance=True)[cell]
    if matrix.is_unsigned(measure)[cell]:
        return spoken(y, width), f"goes {strength_of(value)}ly with {spoken(x, width)}"
    if x.is_yes_or_no:
        where = f"where {spoken(x, width)} is {shorten(x.level_names[1], width)}"
        return outcome_in_words(y, width), f"is {'higher' if value > 0 else 'lower'} {where}"
    moves = "rises" if value > 0 else "falls"
    return outcome_in_words(y, width), f"{moves} {strength_of(value)}ly as {spoken(x, width)} rises"


def within_groups(pairs: ManyPairs, cell: Cell, coefficient: str, width: int) -> list[str]:
    """Give the sentence on one pair's coefficient in the groups, if there are groups."""
    found = (group.estimate(cell, coefficient).value for group in pairs.groups.values())
    values = sorted(value for value in found if not math.isnan(value))
    if not (pairs.observations.by and values):
        return []
    ends = wording.range_of(values)
    symbol = COEFFICIENTS.get(coefficient, pairs.measure_of(cell)).symbol
    by = shorten(pairs.observations.by.name, width)
    where = (
        f"each {by}" if len(values) == len(pairs.groups) else f"{len(values)} of the {len(pairs.groups)} groups of {by}"
    )
    return [f"Within {where}, {symbol} of {pairs.pair_name(*cell)} is {ends}."]
