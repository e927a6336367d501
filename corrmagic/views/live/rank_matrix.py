"""The dashboard of three or more ranked lists."""

from functools import partial

from corrmagic.analysis.rankings.rank_matrix import RankMatrixAnalysis
from corrmagic.results.rank import RankMatrixResult
from corrmagic.views.live.pairs import PairsDashboard, PairsView
from corrmagic.views.live.rank import RankDashboard, RankSettings
from corrmagic.views.pages import rank as pair_page
from corrmagic.views.pages import rank_matrix as page
from corrmagic.views.report import Report


class RankMatrixDashboard(PairsDashboard, RankSettings):
    analysis: RankMatrixAnalysis

    def __init__(self, result: RankMatrixResult, report: Report) -> None:
        super().__init__(result, "rbo")
        self._lay_out(report, self._settings)

    def _measures(self) -> tuple[tuple[str, str], ...]:
        return tuple((label, measure) for measure, label in page.MEASURES.items())

    def _describe(self, lists: RankMatrixAnalysis, view: PairsView) -> Report:
        return page.report(lists, view.measure)

    def _open_pair(self, i: int, j: int) -> None:
        self._show_as_it_was_left((i, j), partial(self.analysis.pair, i, j), RankDashboard, pair_page)


build = RankMatrixDashboard
