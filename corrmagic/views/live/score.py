"""The dashboard of predictions."""

from dataclasses import dataclass
from typing import Any

from corrmagic.analysis.tables.score import ModelsAnalysis, ScoreAnalysis
from corrmagic.core.arrays import Ints
from corrmagic.results.score import ModelsResult, ScoreResult
from corrmagic.views.live.chart import Chart
from corrmagic.views.live.dashboard import Dashboard
from corrmagic.views.live.parts import BlocksPanel, box, named_options, tabs
from corrmagic.views.pages import score as page
from corrmagic.views.report import Report


@dataclass(frozen=True)
class ScoreView:
    model: int = 0


class ScoreDashboard(Dashboard):
    draws_rows = True

    def __init__(self, result: ScoreResult | ModelsResult, report: Report) -> None:
        super().__init__(result, ScoreView())
        self._truth = Chart(report.plots[0], self._tooltips).add_class("corrmagic-square")
        self._row_errors = Chart(page.second_plot(self._score), self._tooltips)
        self._details = BlocksPanel()
        self._models = self._bind_view(tabs(), "model", self._options)
        self._toolbar = box("controls")
        self._show(report)
        self.children = [
            self._heading,
            self._toolbar,
            box("row pair", self._truth, self._row_errors),
            box("row", self._numbers, self._details),
        ]

    @property
    def _score(self) -> ScoreAnalysis:
        score: ScoreAnalysis = self.analysis.scores[self._view.model]
        return score

    def _options(self) -> dict[str, Any]:
        names = [score.name for score in self.analysis.scores]
        return {"options": named_options(names, range(len(names)))}

    def _view_for(self, old: Any, new: Any) -> Any:
        return self._view if self._view.model < len(new.scores) else ScoreView()

    def _describe(self, models: ScoreAnalysis | ModelsAnalysis, view: ScoreView) -> Report:
        return page.report(models, view.model)

    def _draw(self, report: Report) -> None:
        scores = self.analysis.scores
        self._toolbar.children = [self._models] if len(scores) > 1 else []
        self._truth.draw(page.against_truth(self._score, scores))
        self._row_errors.draw(page.second_plot(self._score))
        self._numbers.show(report.blocks)
        self._details.show(report.more)

    def _tooltips(self, rows: Ints) -> list[tuple[str, ...]]:
        return self._score.pair.sample.describe(rows)


build = ScoreDashboard
