"""The dashboard of predictions."""

from corrmagic import wording
from corrmagic.results.score import ModelsResult, ScoreResult
from corrmagic.views import html
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard, first_plot
from corrmagic.views.live.parts import box, tabs, text_panel
from corrmagic.views.pages import score as page
from corrmagic.views.report import Report


class ScoreDashboard(Dashboard):
    def __init__(self, result: ScoreResult | ModelsResult, report: Report) -> None:
        super().__init__(result)
        self._chosen = 0
        scores = page.scores_of(result)
        self._truth = Chart(first_plot(report), self._describe).add_class("corrmagic-square")
        self._residuals = Chart(page.residuals(scores[0]), self._describe)
        self._details = text_panel()
        self._heading.on("point", self._point_at)
        names = [(wording.shorten(score._name, 24), place) for place, score in enumerate(scores)]
        self.children = [
            self._heading,
            *([box("controls", tabs(names, self._choose))] if len(scores) > 1 else []),
            box("row pair", self._truth, self._residuals),
            box("row", self._numbers, self._details),
        ]
        self._present(report)

    @property
    def _score(self) -> ScoreResult:
        return page.scores_of(self.result)[self._chosen]

    def _choose(self, place: int) -> None:
        self._chosen = place
        self._refresh()

    def _refresh(self) -> None:
        self._truth.draw(page.against_truth(self._score, page.scores_of(self.result)))
        self._residuals.draw(page.residuals(self._score))
        self._present(page.report(self.result, self._chosen))

    def _present(self, report: Report) -> None:
        self._say(report)
        self._details.value = html.blocks(report.more)

    def _describe(self, row: int) -> list[str]:
        return self._score._pair._sample.given.describe(row)

    def _point_at(self, place: int | None) -> None:
        for chart in (self._truth, self._residuals):
            chart.light(self._rows_of(place))


build = ScoreDashboard
