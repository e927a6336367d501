"""What is said about every pair of a table."""

from dataclasses import replace

from corrmagic import wording
from corrmagic.analysis.matrix import Cell, MatrixAnalysis
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.names import shorten_apart
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.corr import adjustment
from corrmagic.views.plot import Heatmap, Plot
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_LISTED = 8
_DRAWN = 4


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
        TableColumn("adjusted", [wording.p_value(row.pvalue) + ("*" if row.textbook_ci else "") for row in rows]),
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
    return " ".join([*sentences, adjustment(matrix.pair_count)]).strip()


def _small_plot(matrix: MatrixAnalysis, coefficient: str, cell: Cell) -> Plot:
    pair = matrix.pair(*cell)
    plot = corr_plots.values(pair)
    title = f"{COEFFICIENTS[coefficient].symbol} {fixed(pair.coefficient(coefficient).value, 2)}"
    unlabelled = tuple(replace(mark, label="") for mark in plot.marks)
    return replace(plot, marks=unlabelled, title=_with_mark(title, matrix, cell))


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
        [heatmap, *(_small_plot(matrix, coefficient, cell) for cell in cells[:_DRAWN])],
        [listed, Note(_key(matrix, listed))],
        f"{caption(matrix)}, and the strongest of them. ▲ marks a number that misleads.",
    )
