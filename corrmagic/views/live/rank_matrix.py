"""The dashboard of three or more ranked lists."""

from corrmagic.results.rank import RankResult
from corrmagic.results.rank_matrix import RankMatrixResult
from corrmagic.views.live.pairs import PairsDashboard
from corrmagic.views.live.parts import box
from corrmagic.views.live.rank import RankDashboard, option_controls
from corrmagic.views.pages import rank as pair_page
from corrmagic.views.pages import rank_matrix as page
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Grid, Report


class RankMatrixDashboard(PairsDashboard):
    result: RankMatrixResult

    def __init__(self, result: RankMatrixResult, report: Report) -> None:
        super().__init__(result, [(label, measure) for measure, label in page.MEASURES.items()])
        first = self._pair_result(*self._listed[0])
        self.pair = RankDashboard(first, pair_page.report(first), with_options=False)
        self._lay_out(report, box("controls", *option_controls(self, max(map(len, result._rankings)))))

    def _content(self, measure: str) -> tuple[Heatmap, list[tuple[int, int]], Grid, str]:
        result = self.result
        return (
            page.heatmap(result, measure),
            page.leading(result, measure),
            page.most_alike(result, measure),
            page.key(result),
        )

    def _pair_result(self, i: int, j: int) -> RankResult:
        return self.result._pair(i, j)


build = RankMatrixDashboard
