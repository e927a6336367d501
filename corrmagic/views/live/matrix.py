"""The dashboard of a whole table."""

from functools import partial

from corrmagic.analysis.matrix import MatrixAnalysis
from corrmagic.results.matrix import MatrixResult
from corrmagic.views.live.corr import CorrDashboard
from corrmagic.views.live.pairs import PairsDashboard, PairsView
from corrmagic.views.pages import corr as pair_page
from corrmagic.views.pages import matrix as page
from corrmagic.views.report import Report


class MatrixDashboard(PairsDashboard):
    analysis: MatrixAnalysis

    def __init__(self, result: MatrixResult, report: Report) -> None:
        super().__init__(result, "pearson")
        self._lay_out(report)

    def _measures(self) -> tuple[tuple[str, str], ...]:
        return tuple((name.title(), name) for name in self.analysis.coefficients)

    def _describe(self, matrix: MatrixAnalysis, view: PairsView) -> Report:
        return page.report(matrix, view.measure)

    def _open_pair(self, i: int, j: int) -> None:
        self._show_opened(self.analysis.picked_pair(i, j), partial(CorrDashboard, switch_columns=False), pair_page)


build = MatrixDashboard
