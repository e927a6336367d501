"""What is said about every pair of a table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import STRENGTH, PairAnalysis
from corrmagic.analysis.tables.many_pairs import Cell, ManyPairs
from corrmagic.analysis.tables.matrix import MatrixAnalysis
from corrmagic.codes import CODES
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.corr import subject_of
from corrmagic.views.pages.matrix_verdict import verdict
from corrmagic.views.pages.small_plots import small_plots
from corrmagic.views.plot import Heatmap, Plot
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.views.tables_as_text import for_a_spreadsheet
from corrmagic.views.text import printable
from corrmagic.wording import fixed, p_value

_DRAWN_BESIDE = 4
_MOST_GROUPS = 4
_MARKED_IN_A_COPY = 40
MEASURES_IN_WORDS = "η is a category with a number, and V two categories. Both run from 0 to 1."


def caption(matrix: MatrixAnalysis) -> str:
    return f"{wording.count(matrix.pair_count, 'pair')} of {len(matrix.names)} columns"


def group_columns(pairs: ManyPairs, cells: Sequence[Cell], coefficients: Sequence[str]) -> list[TableColumn]:
    """Give, with `by`, each pair's coefficient in the first few groups."""
    groups = dict(islice(pairs.listed_groups.items(), _MOST_GROUPS))
    by = shorten(pairs.observations.by.name, 12) if pairs.observations.by else ""
    columns = []
    for name, group in zip(shorten_apart(groups, 12), groups.values()):
        values = (group.estimate(cell, kind).value for cell, kind in zip(cells, coefficients))
        columns.append(TableColumn(f"{by} {name}", [wording.in_a_cell(fixed(value, 2)) for value in values]))
    return columns


def _strongest(matrix: MatrixAnalysis, measure: str, cells: list[Cell]) -> TableBlock:
    found, adjusted = zip(*(matrix.shown_estimate(cell, measure) for cell in cells))
    labels = [f"{matrix.pair_name(*cell)}{' ▲' if matrix.is_marked(cell) else ''}" for cell in cells]
    symbols = matrix.symbols(measure)
    values = [f"{symbols[cell]} " * (measure == STRENGTH) + fixed(one.value, 2) for cell, one in zip(cells, found)]
    names = [matrix.coefficient_of(cell, measure) for cell in cells]
    columns = [
        TableColumn("Strongest pairs", labels, "text"),
        TableColumn(measure.title(), values, "bold"),
        *group_columns(matrix, cells, names),
        TableColumn("n", [f"{matrix.n[cell]:,}" for cell in cells]),
        TableColumn("adjusted p", list(map(p_value, adjusted))),
    ]
    return TableBlock(columns, keys=cells)


def about_marks(pairs: ManyPairs) -> list[str]:
    """Give the sentences of a key that say what ▲ means, and how many pairs may lack one."""
    sentences = ["▲ the pair's plot overturns its number."] if pairs.review.overturned else []
    if unchecked := pairs.review.unchecked:
        sentences.append(f"{wording.count(unchecked, 'less doubtful pair')} got no full check, and so no mark.")
    return sentences


def _key(matrix: MatrixAnalysis, measure: str, cells: list[Cell]) -> str:
    sentences = about_marks(matrix)
    if matrix.is_unsigned(measure).any():
        sentences.append(MEASURES_IN_WORDS)
    if matrix.pair_count > 1:
        sentences.append(f"p is adjusted for {matrix.pair_count:,} pairs by {matrix.correction}.")
    if any(matrix.shown_estimate(cell, measure)[0].is_robust for cell in cells):
        sentences.append("Some pairs have robust intervals; each says why when opened.")
    return " ".join(sentences)


def rows_of(pairs: ManyPairs) -> str:
    excluded = f" ({len(pairs.excluded):,} excluded)" if pairs.excluded else ""
    return wording.count(pairs.row_count, "case" if pairs.observations.counts else "row") + excluded


def steps_in_words(pairs: ManyPairs) -> list[str]:
    """Say what was done to the columns, whose plain names the tables keep."""
    logged = [f"log {wording.listing((pairs.names[index] for index in pairs.sample.logged), 4)}"]
    return (logged if pairs.sample.logged else []) + (["their changes"] if pairs.spec["changes"] else [])


def small_plot(pair: PairAnalysis, coefficient: str | None, misleads: bool) -> Plot:
    """Give a pair's plot, titled with this coefficient or the pair's leading one."""
    plot = corr_plots.values(pair, name_width=9)
    kind = COEFFICIENTS.get(coefficient or STRENGTH, pair.leading)
    title = f"{kind.symbol} {fixed(pair.coefficient(kind.name).value, 2)}"
    unlabelled = tuple(mark if mark.series is not None else replace(mark, label="") for mark in plot.marks)
    return replace(plot, marks=unlabelled, title=f"{title} ▲" if misleads else title)


def marked_pairs(matrix: MatrixAnalysis, measure: str) -> tuple[list[Cell], Listing]:
    """Give every pair whose plot overturns its number, the worst first, and the list that says why."""
    found = matrix.review.overturned
    values = matrix.shown(measure)
    columns: list[Words | Numbers] = [
        Words("Misleading pairs", [one.name for one in found.values()]),
        Numbers(measure.title(), np.array([values[cell] for cell in found]), lambda value: fixed(value, 2), "bold"),
        Words("why", [CODES[one.warning.code].phrase for one in found.values()], 200, "quiet"),
    ]
    return list(found), Listing(columns, np.arange(len(found)))


def _all_marked(matrix: MatrixAnalysis, measure: str, is_grid: bool) -> list[TableBlock]:
    """List the marked pairs that a saved page draws, which in a grid are all of them."""
    cells, listing = marked_pairs(matrix, measure)
    drawn = cells[:_MARKED_IN_A_COPY] if is_grid else list(chain(*matrix.worth_opening().values()))
    rows = np.array([index for index, cell in enumerate(cells) if cell in drawn])
    title = f"{len(rows)} of the {len(cells):,} marked pairs" if len(rows) < len(cells) else ""
    return [listing.table(rows, title)] if cells else []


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
    """Write the table with tabs between the cells. A leading quote would make a spreadsheet join them."""
    table = paper_table(matrix, coefficient)
    rows = [[printable(cell) for cell in row] for row in (table.headers, *table.rows)]
    guarded = [[f"'{cell}" if cell.startswith('"') else for_a_spreadsheet(cell) for cell in row] for row in rows]
    return "\n".join(map("\t".join, guarded))


def _heatmap(matrix: MatrixAnalysis, measure: str) -> Heatmap:
    ordered = np.ix_(matrix.order, matrix.order)
    symbols = matrix.symbols(measure)[ordered]
    used = dict.fromkeys(sorted(symbols[np.triu_indices(len(symbols), 1)].tolist(), key="rρηV".find))
    only = [kind.label for kind in COEFFICIENTS.values() if [kind.symbol] == list(used)]
    return Heatmap(
        only[0] if only else wording.listing(used, conjunction="or"),
        tuple(matrix.names[index] for index in matrix.order),
        matrix.shown(measure)[ordered],
        matrix.marked[ordered],
        matrix.n[ordered],
        symbols=None if only else symbols,
        shades=matrix.shown(measure, beyond_chance=True)[ordered],
        keys=matrix.order,
        plots=small_plots(matrix),
    )


def report(matrix: MatrixAnalysis, measure: str = "") -> Report:
    measure = measure or matrix.measures[0]
    cells = matrix.strongest(measure)
    subject = subject_of(matrix, ", ".join([f"{len(matrix.names)} columns", *steps_in_words(matrix)]))
    heatmap = _heatmap(matrix, measure)
    beside = [
        small_plot(matrix.pair(*cell), matrix.coefficient_of(cell, measure), matrix.is_marked(cell))
        for cell in cells[: 1 if heatmap.is_grid else _DRAWN_BESIDE]  # a terminal has no grid, and draws this one
    ]
    key = " ▲ marks a pair whose plot overturns its number." if matrix.review.overturned else ""
    return Report(
        f"{subject} · {rows_of(matrix)}",
        verdict(matrix, measure),
        matrix.findings,
        [heatmap, *beside],
        [_strongest(matrix, measure, cells), Note(_key(matrix, measure, cells))],
        f"{caption(matrix)}.{key}",
        more=_all_marked(matrix, measure, heatmap.is_grid),
        inscription=[f"{heatmap.title}, {rows_of(matrix)}"],
        leads_with_overview=True,
    )
