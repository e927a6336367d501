"""The result of measuring any number of runs."""

from typing import TYPE_CHECKING, Any

from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.results.base import Result, frame, place_of
from corrmagic.results.runs import OfRuns, RunsResult, run_settings

if TYPE_CHECKING:
    import pandas as pd

_PAIR_COLUMNS = ["a", "b", "measure", "gain", "ci_low", "ci_high", "pvalue", "adjusted"]


class LeaderboardResult(Result, OfRuns, wraps=LeaderboardAnalysis):
    """How good several runs are, and how alike. `result["a", "b"]` is one pair's `compare_runs`."""

    _analysis: LeaderboardAnalysis
    __iter__ = None  # or Python would try result[0], result[1] …

    @property
    def means(self) -> "pd.DataFrame":
        """A row for each run and a column for each measure: its mean over every judged query."""
        return frame(_means(self._analysis.quality), index=self._analysis.names).rename_axis("run")

    @property
    def macro(self) -> "pd.DataFrame":
        """With `by`, the same as `means`, but each segment counts once."""
        return frame(_means(self._macro), index=self._analysis.names).rename_axis("run")

    @property
    def pairs(self) -> "pd.DataFrame":
        """A row for each measure and pair of runs: b's gain over a, its interval, and p before and after Holm."""
        return frame(self._pairs(), columns=_PAIR_COLUMNS)

    @property
    def rbo(self) -> "pd.DataFrame":
        """The rank-biased overlap of every pair, as a square frame of its mean over the queries that both answer."""
        return frame(self._analysis.rbo, index=self._analysis.names, columns=self._analysis.names)

    def __getitem__(self, pair: tuple[Any, Any]) -> RunsResult:
        """Give the result of two of the runs."""
        return RunsResult(RunsAnalysis.of_pair(self._analysis, *place_of(pair, self._analysis.names)))

    def to_frame(self) -> "pd.DataFrame":
        """Give the same as `means`."""
        return self.means

    def _pairs(self) -> list[dict[str, Any]]:
        names = self._analysis.names
        quality = self._analysis.quality
        return [
            {"a": names[a], "b": names[b], "measure": measure, **one.gain.numbers, "adjusted": one.adjusted}
            for (measure, a, b), one in (quality.pairwise_gains.items() if quality else ())
        ]

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        numbers = {"means": _means(analysis.quality), "pairs": self._pairs(), "rbo": analysis.rbo}
        numbers |= {"macro": _means(analysis.macro)} if analysis.macro else {}
        return {"runs": analysis.names} | run_settings(analysis.spec) | numbers | self._group_fields()


def _means(quality: Quality | None) -> dict[str, Any]:
    if quality is None:
        return {}
    return {name: [quality.mean(name, run).value for run in range(len(quality.runs))] for name in quality.scores}
