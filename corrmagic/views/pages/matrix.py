"""What is said about every pair of a table."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH, PairAnalysis
from corrmagic.analysis.tables.many_pairs import Cell, ManyPairs
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.core.coefficients import COEFFICIENTS, CoefficientKind
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.answer import Answer, Estimate, verdict_of
from corrmagic.views.pages.corr import subject_of
from corrmagic.views.pages.verdicts import conditions, outcome_in_words, spoken, strength_of
from corrmagic.views.plot import Heatmap, Plot
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.views.tables_as_text import for_a_spreadsheet
from corrmagic.views.text import printable
from corrmagic.wording import fixed, p_value

_LISTED = 8
_DRAWN = 4
_MOST_GROUPS = 4
_STRONG = 0.6
_MARKED_IN_A_COPY = 40
MEASURES_IN_WORDS = (
    "η is a category with a number, and V two categories. Both run from 0 to 1, and are ordered by what they have "
    "beyond chance."
)


def caption(matrix: MatrixAnalysis) -> str:
    return f"{wording.count(matrix.pair_count, 'pair')} of {len(matrix.names)} columns"


def verdict(matrix: MatrixAnalysis, coefficient: str = "") -> str:
    coefficient = coefficient or matrix.measures[0]
    cell = matrix.strongest(coefficient)[0]
    pair = matrix.pair(*cell)
    kind = pair.leading if coefficient == STRENGTH else COEFFICIENTS[coefficient]
    values = np.abs(matrix.beyond_chance(coefficient)[np.triu_indices(len(matrix.names), 1)])
    strong = int(np.count_nonzero(values >= _STRONG)) - 1
    symbol = kind.symbol
    mark = f"a strength of {_STRONG}" if coefficient == STRENGTH else f"{symbol} = ±{_STRONG}"
    others = f"{wording.count(strong, 'other pair', spell=True)} {'reaches' if strong < 2 else 'reach'}"
    others = others if strong > 0 else "no other pair reaches"
    tally = [f"{wording.sentence_case(others)} {mark}."] if matrix.pair_count > 1 else []

    def write(width: int) -> Answer:
        x, y = (spoken(column, width) for column in pair.sample.transformed)
        opening = conditions(matrix.sample, width)
        found = pair.coefficient(kind.name)
        if math.isnan(found.value):
            return Answer("no pair", "has both columns varying on enough rows", opening)
        adjusted = matrix.adjusted(cell, coefficient, found.pvalue)
        evidence = f"({Estimate(symbol, found.value, found.ci, matrix.confidence)}; adjusted {p_value(adjusted)})"
        among = f"the strongest of {wording.count(matrix.pair_count, 'pair')}"
        if adjusted < 1 - matrix.confidence:
            subject, predicate = f"in {among},", course_of(pair, kind, width)
        else:
            subject, predicate = f"even {among}, {y} with {x},", "shows no clear relation"
        asides = [*within_groups(pair, width), *tally]
        return Answer(subject, f"{predicate} {evidence}", opening, asides=asides, findings=pair.review.shape_findings)

    return verdict_of(write)


def course_of(pair: PairAnalysis, kind: CoefficientKind, width: int) -> str:
    """A clear relation in few words."""
    x, y = pair.sample.transformed
    value = pair.coefficient(kind.name).value
    if kind.name not in COEFFICIENTS:
        return f"{spoken(y, width)} goes {strength_of(pair.beyond_chance)}ly with {spoken(x, width)}"
    subject = outcome_in_words(y, width)
    if x.is_yes_or_no:
        where = f"where {spoken(x, width)} is {shorten(x.level_names[1], width)}"
        return f"{subject} is {'higher' if value > 0 else 'lower'} {where}"
    return f"{subject} {'rises' if value > 0 else 'falls'} {strength_of(value)}ly as {spoken(x, width)} rises"


def within_groups(pair: PairAnalysis, width: int) -> list[str]:
    """Return the sentence on a pair's groups, if it has any."""
    values = sorted(group.strength.value for group in pair.groups.values() if not math.isnan(group.strength.value))
    if not (pair.observations.by and values):
        return []
    ends = " to ".join(dict.fromkeys(fixed(value, 2) for value in (values[0], values[-1])))
    return [f"Within each {shorten(pair.observations.by.name, width)}, its {pair.leading.symbol} is {ends}."]


def group_columns(pairs: ManyPairs, cells: Sequence[Cell], coefficients: Sequence[str]) -> list[TableColumn]:
    """With `by`, each pair's coefficient in the first few groups."""
    groups = dict(islice(pairs.listed_groups.items(), _MOST_GROUPS))
    by = shorten(pairs.observations.by.name, 12) if pairs.observations.by else ""
    columns = []
    for name, group in zip(shorten_apart(groups, 12), groups.values()):
        values = (group.pair(*cell).coefficient(kind).value for cell, kind in zip(cells, coefficients))
        columns.append(TableColumn(f"{by} {name}", [wording.in_a_cell(fixed(value, 2)) for value in values]))
    return columns


def _strongest(matrix: MatrixAnalysis, coefficient: str, cells: list[Cell]) -> TableBlock:
    names = shorten_apart(matrix.names, 26)
    found = [matrix.estimate(cell, coefficient) for cell in cells]
    adjusted = [matrix.adjusted(cell, coefficient, one.pvalue) for cell, one in zip(cells, found)]
    labels = [f"{names[j]} ~ {names[i]}{' ▲' if matrix.warnings_of((i, j)) else ''}" for i, j in cells]
    kinds = [matrix.measure_of(cell) if coefficient == STRENGTH else COEFFICIENTS[coefficient] for cell in cells]
    symbols = [f"{kind.symbol} " if coefficient == STRENGTH else "" for kind in kinds]
    columns = [
        TableColumn("Strongest pairs", labels, "text"),
        TableColumn(coefficient.title(), [symbol + fixed(one.value, 2) for symbol, one in zip(symbols, found)], "bold"),
        *group_columns(matrix, cells, [kind.name for kind in kinds]),
        TableColumn("n", [f"{matrix.n[cell]:,}" for cell in cells]),
        TableColumn("adjusted p", list(map(p_value, adjusted))),
    ]
    return TableBlock(columns, keys=cells)


def _key(matrix: MatrixAnalysis, coefficient: str, cells: list[Cell]) -> str:
    sentences = ["▲ the pair has a warning: see its plot."]
    if len(matrix.reviewed) < matrix.pair_count:
        sentences.append(
            f"{len(matrix.reviewed)} pairs were checked: the strongest, and those that a quick look picked."
        )
    if coefficient == STRENGTH:
        sentences.append(MEASURES_IN_WORDS)
    if matrix.pair_count > 1:
        sentences.append(f"p is adjusted for {matrix.pair_count:,} pairs by {matrix.correction}.")
    if any(matrix.estimate(cell, coefficient).is_robust for cell in cells):
        sentences.append("Some pairs have robust intervals; each says why when opened.")
    return " ".join(sentences)


def rows_of(pairs: ManyPairs) -> str:
    excluded = f" ({len(pairs.excluded):,} excluded)" if pairs.excluded else ""
    return wording.count(pairs.row_count, "case" if pairs.observations.counts else "row") + excluded


def steps_in_words(pairs: ManyPairs) -> list[str]:
    """What was done to the columns, whose plain names the tables keep."""
    logged = [f"log {wording.listing((pairs.names[index] for index in pairs.sample.logged), 4)}"]
    return (logged if pairs.sample.logged else []) + (["their changes"] if pairs.spec["changes"] else [])


def small_plot(pair: PairAnalysis, coefficient: str | None, misleads: bool) -> Plot:
    """Its title has the coefficient, or the pair's leading one."""
    plot = corr_plots.values(pair, name_width=9)
    kind = COEFFICIENTS.get(coefficient or STRENGTH, pair.leading)
    title = f"{kind.symbol} {fixed(pair.coefficient(kind.name).value, 2)}"
    unlabelled = tuple(mark if mark.series is not None else replace(mark, label="") for mark in plot.marks)
    return replace(plot, marks=unlabelled, title=f"{title} ▲" if misleads else title)


def marked_pairs(matrix: MatrixAnalysis, coefficient: str) -> tuple[list[Cell], Listing]:
    """Every pair whose number misleads, and why."""
    cells = [cell for cell in matrix.strongest(coefficient) if matrix.marked[cell]]
    names = shorten_apart(matrix.names, 26)
    values = matrix.values(coefficient)
    columns: list[Words | Numbers] = [
        Words("Misleading pairs", [f"{names[j]} ~ {names[i]}" for i, j in cells]),
        Numbers(coefficient.title(), np.array([values[cell] for cell in cells]), lambda value: fixed(value, 2), "bold"),
        Words("why", list(map(matrix.causes, cells)), 200, "quiet"),
    ]
    return cells, Listing(columns, np.arange(len(cells)))


def _all_marked(matrix: MatrixAnalysis, coefficient: str) -> list[TableBlock]:
    cells, listing = marked_pairs(matrix, coefficient)
    title = f"The first {_MARKED_IN_A_COPY} of {len(cells):,}" if len(cells) > _MARKED_IN_A_COPY else ""
    return [listing.table(listing.order[:_MARKED_IN_A_COPY], title)] if cells else []


def paper_table(matrix: MatrixAnalysis, coefficient: str) -> TableBlock:
    found = matrix.inference(coefficient)
    texts = {}
    for cell, value, low, high in zip(matrix.cells, found["value"], found["low"], found["high"]):
        symbol = f"{matrix.measure_of(cell).symbol} " if coefficient == STRENGTH else ""
        stated = f"{symbol}{fixed(value, 2)} {wording.interval(low, high)}".removesuffix(" –")
        texts[cell] = "–" if np.isnan(value) else stated
    means, deviations = [], []
    for column, (mean, deviation) in zip(matrix.sample.pairwise_columns, matrix.spreads):
        is_numeric = not column.is_category and not np.isnan(deviation)
        means.append(replace(column, logged=False).spell(mean, 4) if is_numeric else "–")
        deviations.append(wording.number(deviation, 3) if is_numeric else "–")
    indexes = range(len(matrix.names)) if coefficient == STRENGTH else matrix.ranked
    described = {"": matrix.titles, "M": means, "SD": deviations}
    columns = [TableColumn(header, [cells[index] for index in indexes]) for header, cells in described.items()]
    triangle = [TableColumn(matrix.titles[i], [texts.get((i, j), "") for j in indexes]) for i in indexes[:-1]]
    return TableBlock([*columns, *triangle])


def copied_table(matrix: MatrixAnalysis, coefficient: str) -> str:
    """With tabs between the cells. A leading quote would make a spreadsheet join them."""
    table = paper_table(matrix, coefficient)
    rows = [[printable(cell) for cell in row] for row in (table.headers, *table.rows)]
    guarded = [[f"'{cell}" if cell.startswith('"') else for_a_spreadsheet(cell) for cell in row] for row in rows]
    return "\n".join(map("\t".join, guarded))


def _heatmap(matrix: MatrixAnalysis, coefficient: str) -> Heatmap:
    heatmap = Heatmap(coefficient.title(), tuple(matrix.names), matrix.values(coefficient), matrix.marked, matrix.n)
    if coefficient != STRENGTH:
        return heatmap
    symbols = np.full(matrix.n.shape, "r")
    for i, j in matrix.cells:
        symbols[i, j] = symbols[j, i] = matrix.measure_of((i, j)).symbol
    return replace(heatmap, title="r; in green, η or V", symbols=symbols, shades=matrix.beyond_chance(STRENGTH))


def report(matrix: MatrixAnalysis, coefficient: str = "") -> Report:
    coefficient = coefficient or matrix.measures[0]
    cells = matrix.strongest(coefficient)[:_LISTED]
    listed = _strongest(matrix, coefficient, cells)
    subject = subject_of(matrix, ", ".join([f"{len(matrix.names)} columns", *steps_in_words(matrix)]))
    heatmap = _heatmap(matrix, coefficient)
    return Report(
        f"{subject} · {rows_of(matrix)}",
        verdict(matrix, coefficient),
        matrix.findings,
        [heatmap, *(small_plot(matrix.pair(*cell), coefficient, matrix.marked[cell]) for cell in cells[:_DRAWN])],
        [listed, Note(_key(matrix, coefficient, cells))],
        f"{caption(matrix)}, and the strongest of them. ▲ marks a pair with a warning.",
        more=_all_marked(matrix, coefficient),
        inscription=[
            f"{COEFFICIENTS[coefficient].label if coefficient in COEFFICIENTS else 'r, η or V'}, {rows_of(matrix)}"
        ],
        leads_with_overview=True,
    )
