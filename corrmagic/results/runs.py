"""The result of comparing two runs, query by query."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings import gate
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.analysis.rankings.similarity import COUNTS
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs.rankings.ranking import as_text
from corrmagic.inputs.rankings.run import texts_of
from corrmagic.results.base import Grouped, Result, as_text_frame, fields_of, frame, views
from corrmagic.results.rank import RankResult, rank_settings
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec

if TYPE_CHECKING:
    import pandas as pd

_MEASURE_COLUMNS = ["a", "b", "gain", "ci_low", "ci_high", "pvalue", "wins", "losses"]


class OfRuns(Grouped):
    """A result of runs over many queries."""

    _analysis: LeaderboardAnalysis

    @property
    def unjudged(self) -> "pd.DataFrame":
        """What to judge next: each unjudged result within the first measure's depth, with its rank in each run.

        Those that could change the verdict come first.
        """
        analysis = self._analysis
        found = analysis.unjudged
        if found is None:
            raise CorrmagicError(f"Without {spell('qrels')}, every result is unjudged.")
        order = found.most_telling_first
        columns = {
            "query": np.array(found.quality.judgments.queries, object)[found.owners[order]],
            "item": np.array(texts_of(found.items[order].tolist()), object),
        }
        for name, ids, texts in (
            ("topic", "query", analysis.collection.topics),
            ("title", "item", analysis.collection.titles),
        ):
            if texts:
                columns[name] = np.array(list(map(texts.get, columns[ids])), object)
        return frame(columns | {f"rank in {name}": ranks[order] for name, ranks in zip(analysis.names, found.ranks)})

    def gate(self, tolerance: float = 0.0) -> None:
        """Raise AssertionError unless the interval of the first measure's gain lies above −tolerance.

        It also fails if a segment of `by`, or a further measure, clearly loses more than the tolerance.
        Equal runs pass. On a leaderboard, every run must pass against the first.
        """
        __tracebackhide__ = True  # pytest then points at the user's line
        if failure := gate.failure(self._analysis, tolerance):
            raise AssertionError(f"{failure} {views().verdict(self._analysis)}")

    def to_table(self) -> "pd.DataFrame":
        """Give the means as a paper prints them, as text: a row for each run, with marks for significant gaps."""
        if self._analysis.quality is None:
            raise CorrmagicError(f"A table of measures needs {spell('qrels')}.")
        table = views().paper_table(self._analysis, "")
        cells = as_text_frame(table)
        cells.attrs["bold"] = list(table.keys)
        return cells

    @property
    def _macro(self) -> Quality:
        if self._analysis.macro is None:
            raise CorrmagicError(f"macro needs segments and judgments. Add {spell('by')} and {spell('qrels')}.")
        return self._analysis.macro


class RunsResult(Result, OfRuns, wraps=RunsAnalysis):
    """Two runs over many queries. `result["17"]` is one query's result, and iteration gives the queries' ids."""

    _analysis: RunsAnalysis

    @property
    def measures(self) -> "pd.DataFrame":
        """A row for each measure: both means, the gain with its interval and paired t-test, wins and losses.

        It is empty without judgments.
        """
        return _as_frame(_measures(self._analysis.quality))

    @property
    def macro(self) -> "pd.DataFrame":
        """With `by`, the same as `measures`, but each segment counts once."""
        return _as_frame(_measures(self._macro))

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

    def _by_query(self) -> dict[str, Any]:
        analysis = self._analysis
        topics = analysis.collection.topics
        return analysis.numbers | {"topic": list(map(topics.get, analysis.queries))} if topics else analysis.numbers

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        columns = self._by_query()
        return {
            **dict(zip("ab", analysis.names)),
            **run_settings(analysis.spec),
            "means": {name: fields_of(mean, "value", "ci", "n") for name, mean in analysis.means.items()},
            "top_changed": analysis.top_changed_share,
            "measures": _measures(analysis.quality),
            **({"macro": _measures(analysis.macro)} if analysis.macro else {}),
            "queries": {query: _row(columns, place) for place, query in enumerate(analysis.queries)},
            **self._group_fields(),
        }


def _measures(quality: Quality | None) -> dict[str, dict[str, float]]:
    gains = {name: quality.gain(name) for name in quality.scores} if quality else {}
    return {name: fields_of(g, "a", "b") | g.numbers | fields_of(g, "wins", "losses") for name, g in gains.items()}


def _as_frame(rows: dict[str, dict[str, float]]) -> "pd.DataFrame":
    return frame(list(rows.values()), index=list(rows), columns=_MEASURE_COLUMNS).rename_axis("measure")


def _row(columns: dict[str, Any], place: int) -> dict[str, Any]:
    row = {name: values[place] for name, values in columns.items()}
    # A gap turns a column of counts into floats.
    return row | {name: int(row[name]) for name in COUNTS if not math.isnan(row[name])}


def run_settings(spec: Spec) -> dict[str, Any]:
    """Give the settings that every export of runs repeats."""
    return rank_settings(spec) | {name: spec[name] for name in ("confidence", "ties", "relevant")}
