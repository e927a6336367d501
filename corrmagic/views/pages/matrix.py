"""What is said about every pair of a table."""

from dataclasses import replace

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.results.corr import CorrResult
from corrmagic.results.matrix import MatrixResult
from corrmagic.views.pages import corr_plots
from corrmagic.views.pages.corr import adjustment
from corrmagic.views.plot import Heatmap, Plot
from corrmagic.views.report import Grid, Note, Report
from corrmagic.wording import fixed

_LISTED, _DRAWN = 8, 4
_SYMBOLS = {"pearson": "r", "spearman": "ρ", "kendall": "τ"}


def caption(result: MatrixResult) -> str:
    return f"{wording.count(result._pairs, 'pair')} of {len(result._names)} columns"


def heatmap(result: MatrixResult, method: str) -> Heatmap:
    return Heatmap(method.title(), tuple(result._names), result._values(method), result._marked, result._matrix.n)


def leading(result: MatrixResult, method: str) -> list[tuple[int, int]]:
    return result._strongest(result._values(method))[:_LISTED]


def chosen_pair(result: MatrixResult, i: int, j: int) -> CorrResult:
    return replace(result._pair(i, j), _among=result._pairs)


def strongest(result: MatrixResult, method: str) -> Grid:
    names, rows = shorten_apart(result._names, 26), []
    pairs = leading(result, method)
    for i, j in pairs:
        coefficient = getattr(result._pair(i, j), method)
        pair = f"{names[j]} ~ {names[i]}{' ▲' * bool(result._marked[i, j])}"
        p = wording.p_value(min(coefficient.pvalue * result._pairs, 1.0))
        rows.append([pair, fixed(coefficient.value, 2), f"{result._matrix.n[i, j]:,}", p])
    return Grid(["Strongest pairs", method.title(), "n", "adjusted"], rows, "lbrr", keys=pairs)


def key(result: MatrixResult) -> str:
    reviewed = len(result._reviewed)
    extent = f" {reviewed} pairs were checked in full, the rest screened for outliers and bends." * (
        reviewed < result._pairs
    )
    return f"▲ the number misleads: see its plot.{extent} {adjustment(result._pairs)}".strip()


def _small_plot(result: MatrixResult, i: int, j: int, method: str) -> Plot:
    pair = result._pair(i, j)
    plot = corr_plots.values(pair)
    marks = tuple(replace(mark, label="") for mark in plot.marks)
    title = f"{_SYMBOLS[method]} {fixed(getattr(pair, method).value, 2)}"
    return replace(plot, marks=marks, title=f"{title} ▲" if result._marked[i, j] else title)


def report(result: MatrixResult, method: str = "pearson") -> Report:
    plots = [_small_plot(result, i, j, method) for i, j in leading(result, method)[:_DRAWN]]
    return Report(
        f"{result._title or f'{len(result._names)} columns'} · {wording.count(len(result._given), 'row')}",
        result.findings,
        [heatmap(result, method), *plots],
        [strongest(result, method), Note(key(result))],
        f"{caption(result)}, and the strongest of them. ▲ marks a number that misleads.",
    )
