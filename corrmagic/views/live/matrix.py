"""The dashboard of a whole table."""

from corrmagic.results.corr import CorrResult
from corrmagic.results.matrix import METHODS, MatrixResult
from corrmagic.views.live.corr import CorrDashboard
from corrmagic.views.live.pairs import PairsDashboard
from corrmagic.views.pages import corr as pair_page
from corrmagic.views.pages import matrix as page
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Grid, Report


class MatrixDashboard(PairsDashboard):
    def __init__(self, result: MatrixResult, report: Report) -> None:
        super().__init__(result, [(method.title(), method) for method in METHODS])
        first = self._pair_result(*self._listed[0])
        self.pair = CorrDashboard(first, pair_page.report(first), switch_columns=False)
        self._lay_out(report)

    def _content(self, measure: str) -> tuple[Heatmap, list[tuple[int, int]], Grid, str]:
        result = self.result
        return (
            page.heatmap(result, measure),
            page.leading(result, measure),
            page.strongest(result, measure),
            page.key(result),
        )

    def _pair_result(self, i: int, j: int) -> CorrResult:
        return page.chosen_pair(self.result, i, j)


build = MatrixDashboard
