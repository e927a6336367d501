"""The dashboard of three or more ranked lists."""

from corrmagic.results.rank import RankResult
from corrmagic.results.rank_matrix import RankMatrixResult
from corrmagic.views.live.pairs import PairsDashboard, PairsView
from corrmagic.views.live.parts import box
from corrmagic.views.live.rank import RankDashboard, RankSettings
from corrmagic.views.pages import rank_matrix as page
from corrmagic.views.report import Report


class RankMatrixDashboard(PairsDashboard, RankSettings):
    result: RankMatrixResult

    def __init__(self, result: RankMatrixResult, report: Report) -> None:
        super().__init__(result, [(label, measure) for measure, label in page.MEASURES.items()])
        self._lay_out(report, box("controls", *self._settings()))

    def _describe(self, result: RankMatrixResult, view: PairsView) -> Report:
        return page.report(result, view.measure)

    def _longest(self) -> int:
        return max(map(len, self.result._rankings))

    def _pair_result(self, result: RankMatrixResult, i: int, j: int) -> RankResult:
        return result._pair(i, j)

    def _pair_dashboard(self, result: RankResult) -> RankDashboard:
        return RankDashboard.opened(result)


build = RankMatrixDashboard
