"""The result of comparing two runs, query by query."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from corrmagic import wording
from corrmagic.analysis.rankings.likeness import COUNTS
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs.rankings.ranking import as_text
from corrmagic.results.base import Grouped, Result, fields_of, frame
from corrmagic.results.rank import RankResult, rank_settings
from corrmagic.spec.spec import Spec

if TYPE_CHECKING:
    import pandas as pd

_MEASURE_COLUMNS = ["a", "b", "gain", "ci_low", "ci_high", "pvalue", "wins", "losses"]


class RunsResult(Result, Grouped, face_of=RunsAnalysis):
    """Two runs over many queries. `result["17"]` is one query's result, and iteration gives the queries' ids."""

    _analysis: RunsAnalysis

    @property
    def measures(self) -> "pd.DataFrame":
        """A row for each measure: both means, the gain with its interval and paired t-test, wins and losses.

        It is empty without judgments.
        """
        rows = self._measures()
        return frame(list(rows.values()), index=list(rows), columns=_MEASURE_COLUMNS).rename_axis("measure")

    @property
    def queries(self) -> "pd.DataFrame":
        """A row for each query that both runs answer or that is judged, with its measures."""
        return frame(self._by_query(), index=self._analysis.queries).rename_axis("query")

    def __getitem__(self, query: Any) -> RankResult:
        """Give one query's result."""
        queries = self._analysis.queries
        text = str(as_text(query))
        if text not in queries:
            raise CorrmagicError(f"No query {wording.quoted(text)} is in both runs.{did_you_mean(text, queries)}")
        return RankResult(self._analysis.query(queries.index(text)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._analysis.compared)

    def __contains__(self, query: object) -> bool:
        return str(as_text(query)) in self._analysis.compared

    def to_frame(self) -> "pd.DataFrame":
        """Give the same as `queries`."""
        return self.queries

    def _measures(self) -> dict[str, dict[str, float]]:
        quality = self._analysis.quality
        gains = {name: quality.gain(name) for name in quality.scores} if quality else {}
        return {name: fields_of(g, "a", "b") | g.numbers | fields_of(g, "wins", "losses") for name, g in gains.items()}

    def _by_query(self) -> dict[str, Any]:
        analysis = self._analysis
        return analysis.numbers | {"topic": analysis.topics} if analysis.collection.topics else analysis.numbers

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        columns = self._by_query()
        return {
            **dict(zip("ab", analysis.names)),
            **run_settings(analysis.spec),
            "means": {name: fields_of(mean, "value", "ci", "n") for name, mean in analysis.means.items()},
            "top_changed": analysis.top_changed_share,
            "measures": self._measures(),
            "queries": {query: _row(columns, place) for place, query in enumerate(analysis.queries)},
            **self._group_fields(),
        }


def _row(columns: dict[str, Any], place: int) -> dict[str, Any]:
    row = {name: values[place] for name, values in columns.items()}
    # A gap turns a column of counts into floats.
    return row | {name: int(row[name]) for name in COUNTS if not math.isnan(row[name])}


def run_settings(spec: Spec) -> dict[str, Any]:
    """Give the settings that every export of runs repeats."""
    return rank_settings(spec) | {name: spec[name] for name in ("confidence", "ties")}
