"""The result of comparing two runs, query by query."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from corrmagic import wording
from corrmagic.analysis.runs import RunsAnalysis
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs.ranking import as_text
from corrmagic.results.base import Result, fields_of, frame
from corrmagic.results.rank import RankResult, rank_settings

if TYPE_CHECKING:
    import pandas as pd


class RunsResult(Result, face_of=RunsAnalysis):
    """Two runs over many queries. `result["17"]` is one query's result, and iteration gives the queries' ids."""

    _analysis: RunsAnalysis

    @property
    def queries(self) -> "pd.DataFrame":
        """A row for each query that both runs answer, with its measures."""
        return frame(self._analysis.numbers, index=list(self._analysis.ids)).rename_axis("query")

    def __getitem__(self, query: Any) -> RankResult:
        """Give one query's result."""
        ids = self._analysis.ids
        text = str(as_text(query))
        if text not in ids:
            raise CorrmagicError(f"No query {wording.quoted(text)} is in both runs.{did_you_mean(text, ids)}")
        return RankResult(self._analysis.query(ids.index(text)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._analysis.ids)

    def __contains__(self, query: object) -> bool:
        return str(as_text(query)) in self._analysis.ids

    def to_frame(self) -> "pd.DataFrame":
        """Give the same as `queries`."""
        return self.queries

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        columns = {name: values.tolist() for name, values in analysis.numbers.items()}
        rows = zip(*columns.values())
        return {
            "a": analysis.a.name,
            "b": analysis.b.name,
            **rank_settings(analysis.spec),
            "means": {name: fields_of(mean, "value", "ci", "n") for name, mean in analysis.means.items()},
            "top_changed": analysis.top_changed_share,
            **(vars(analysis.verdict) if analysis.verdict else {}),
            "queries": {query: dict(zip(columns, row)) for query, row in zip(analysis.ids, rows)},
        }
