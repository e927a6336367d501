"""What is said about every pair of a table."""

from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.many_pairs import Cell
from corrmagic.analysis.matrix import MatrixAnalysis
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.names import shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import corr_plots
from corrmagic.views.plot import Heatmap, Plot
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.views.text import printable
from corrmagic.wording import fixed

_LISTED = 8
_DRAWN = 4
_MARKED_IN_A_COPY = 40


def caption(matrix: MatrixAnalysis) -> str:
    return f"{wording.count(matrix.pair_count, 'pair')} of {len(matrix.names)} columns"


def _with_mark(text: str, matrix: MatrixAnalysis, cell: Cell) -> str:
    return f"{text} ▲" if matrix.marked[cell] else text


def _strongest(matrix: MatrixAnalysis, coefficient: str, cells: list[Cell]) -> TableBlock:
    names = shorten_apart(matrix.names, 26)
    rows = [matrix.picked_pair(*cell).coefficient_row(coefficient) for cell in cells]
    columns = [
        TableColumn(
            "Strongest pairs", [_with_mark(f"{names[j]} ~ {names[i]}", matrix, (i, j)) for i, j in cells], "text"
        ),
        TableColumn(coefficient.title(), [fixed(row.value, 2) for row in rows], "bold"),
        TableColumn("n", [f"{matrix.n[cell]:,}" for cell in cells]),
        TableColumn("adjusted p", [wording.p_value(row.pvalue) + ("*" if row.textbook_ci else "") for row in rows]),
    ]
    return TableBlock(columns, keys=cells)


def _key(matrix: MatrixAnalysis, listed: TableBlock) -> str:
    sentences = ["▲ the number misleads: see its plot."]
    if len(matrix.reviewed) < matrix.pair_count:
        sentences.append(
            f"{len(matrix.reviewed)} pairs were checked in full, the rest screened for outliers and bends."
        )
    if any(cell.endswith("*") for cell in listed.columns[-1].cells):
        sentences.append("* Robust: open the pair to see why.")
    return " ".join([*sentences, matrix.family((0, 1)).in_words]).strip()


def small_plot(pair: PairAnalysis, coefficient: str | None, misleads: bool) -> Plot:
    """Its title has the coefficient, or the pair's leading one."""
    plot = corr_plots.values(pair)
    name = coefficient or ("pearson" if pair.has_distances else "spearman")
    title = f"{COEFFICIENTS[name].symbol} {fixed(pair.coefficient(name).value, 2)}"
    unlabelled = tuple(replace(mark, label="") for mark in plot.marks)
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
    texts = {
        cell: "–" if np.isnan(value) else f"{fixed(value, 2)} {wording.interval(low, high)}".removesuffix(" –")
        for cell, value, low, high in zip(matrix.cells, found["value"], found["low"], found["high"])
    }
    means, deviations = [], []
    for column, (mean, deviation) in zip(matrix.given.columns, matrix.spreads):
        has_distances = column.kind != "ordinal" and not np.isnan(deviation)
        means.append(column.spell(mean, 4) if has_distances else "–")
        deviations.append(wording.number(deviation, 3) if has_distances else "–")
    places = range(len(matrix.names))
    triangle = [TableColumn(matrix.names[i], [texts.get((i, j), "") for j in places]) for i in places[:-1]]
    return TableBlock(
        [TableColumn("", matrix.names), TableColumn("M", means), TableColumn("SD", deviations), *triangle]
    )


def copied_table(matrix: MatrixAnalysis, coefficient: str) -> str:
    """With tabs between the cells. An apostrophe keeps a spreadsheet from running a name as a formula."""
    table = paper_table(matrix, coefficient)
    rows = [[printable(cell) for cell in row] for row in (table.headers, *table.rows)]
    guarded = [[f"'{cell}" if cell.startswith(("=", "+", "-", "@", '"')) else cell for cell in row] for row in rows]
    return "\n".join(map("\t".join, guarded))


def report(matrix: MatrixAnalysis, coefficient: str = "pearson") -> Report:
    cells = matrix.strongest(coefficient)[:_LISTED]
    listed = _strongest(matrix, coefficient, cells)
    subject = matrix.spec["title"] or f"{len(matrix.names)} columns"
    if matrix.given.controls:
        subject += f", {matrix.pair(*cells[0]).sample.held_fixed}"
    heatmap = Heatmap(coefficient.title(), tuple(matrix.names), matrix.values(coefficient), matrix.marked, matrix.n)
    return Report(
        f"{subject} · {wording.count(len(matrix.given), 'row')}",
        matrix.findings,
        [heatmap, *(small_plot(matrix.pair(*cell), coefficient, matrix.marked[cell]) for cell in cells[:_DRAWN])],
        [listed, Note(_key(matrix, listed))],
        f"{caption(matrix)}, and the strongest of them. ▲ marks a number that misleads.",
        more=_all_marked(matrix, coefficient),
        inscription=[f"{COEFFICIENTS[coefficient].label}, {wording.count(len(matrix.given), 'row')}"],
        leads_with_overview=True,
    )
