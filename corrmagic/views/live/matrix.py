"""The dashboard of a whole table."""

from corrmagic.results.corr import CorrResult
from corrmagic.results.matrix import METHODS, MatrixResult
from corrmagic.views.live.corr import CorrDashboard
from corrmagic.views.live.pairs import PairsDashboard, PairsView
from corrmagic.views.pages import corr as pair_page
from corrmagic.views.pages import matrix as page
from corrmagic.views.report import Report


class MatrixDashboard(PairsDashboard):
    def __init__(self, result: MatrixResult, report: Report) -> None:
        super().__init__(result, [(method.title(), method) for method in METHODS])
        self._lay_out(report)

    def _describe(self, result: MatrixResult, view: PairsView) -> Report:
        return page.report(result, view.measure)

    def _pair_result(self, result: MatrixResult, i: int, j: int) -> CorrResult:
        return page.chosen_pair(result, i, j)

    def _pair_dashboard(self, result: CorrResult) -> CorrDashboard:
        return CorrDashboard(result, pair_page.report(result), switch_columns=False)


build = MatrixDashboard
