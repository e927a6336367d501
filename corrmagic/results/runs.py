"""The result of comparing two runs, query by query."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats, blocks
from corrmagic.core.lists import Segments
from corrmagic.core.means import Mean, mean_of
from corrmagic.core.ndcg import ndcg
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.findings.queries import about_judgments, about_lengths, about_missing, about_overlaps
from corrmagic.findings.rankings import about_lists
from corrmagic.findings.review import in_order
from corrmagic.inputs.ranking import Ranking, as_text, with_matching_ids
from corrmagic.inputs.runs import Judgments, Run
from corrmagic.names import shorten
from corrmagic.progress import tracked, working
from corrmagic.results.base import Result, frame
from corrmagic.results.rank import Comparisons, RankOptions, RankResult

if TYPE_CHECKING:
    import pandas as pd

MEASURES = ("rbo", "kendall", "kendall_shared", "spearman", "spearman_reranked")
_ITEMS_AT_ONCE = 15_000


def shared_queries(a: Run, b: Run) -> tuple[str, ...]:
    shared = [query for query, ranking in a.lists.items() if ranking.items and b.lists.get(query)]
    if hollow := [run.name for run in (a, b) if not any(run.lists.values())]:
        raise CorrmagicError(f"{hollow[0]} has no entry with both an item and a score. Check its columns.")
    if not shared:
        examples = " and ".join(
            f"{run.name} has {wording.listing(map(wording.quoted, run.lists), 2) or 'none'}" for run in (a, b)
        )
        raise CorrmagicError(f"No query has results in both runs: {examples}. Check that they write their ids alike.")
    return tuple(sorted(shared, key=lambda query: f"0{len(query):04}{query}" if query.isdecimal() else f"1{query}"))


@dataclass(frozen=True, eq=False, repr=False)
class RunsResult(Result):
    """Two runs over many queries. `result["17"]` is one query's result."""

    _kind = "runs"
    _a: Run
    _b: Run
    _ids: tuple[str, ...]
    _options: RankOptions
    _judgments: Judgments | None = None
    _notes: tuple[Finding, ...] = ()

    @cached_property
    def _lists(self) -> tuple[tuple[Ranking, ...], ...]:
        """Each side's lists, in the order of the ids."""
        a, b = ([run.lists[query] for query in self._ids] for run in (self._a, self._b))
        # In place: a pair kept for each query would set off full garbage collections.
        for place, pair in enumerate(zip(a, b)):
            a[place], b[place] = with_matching_ids(pair)
        return tuple(a), tuple(b)

    @cached_property
    def _measured(self) -> dict[str, Array]:
        """The public numbers, and under names that start with _ what only the report needs."""
        with working("Comparing the queries"):
            a = self._lists[0]
            batch = max(_ITEMS_AT_ONCE * len(a) // sum(map(len, a)), 1)
            parts = [self._measure(part) for part in tracked(list(blocks(len(a), batch)), "Comparing the queries")]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _measure(self, part: slice) -> dict[str, Array]:
        compared = Comparisons(self._lists[0][part], self._lists[1][part], self._options)
        matched = compared.matched
        numbers = compared.numbers | {"_length_a": matched.a.lengths, "_length_b": matched.b.lengths}
        first_in_both = matched.shared.sums(
            ((matched.a.top[matched.in_a] == 0) & (matched.b.top[matched.in_b] == 0)) * 1
        )
        numbers["_top_changed"] = first_in_both < np.maximum(
            *(side.bottom[side.starts] for side in (matched.a, matched.b))
        )
        if self._judgments is None:
            return numbers
        judged = [self._judgments.get(query, {}) for query in self._ids[part]]
        ideal = np.array([grade for grades in judged for grade in sorted(grades.values(), reverse=True)], dtype=float)
        sizes = Segments(np.array([len(grades) for grades in judged]))
        for side, rankings, lists in (("a", compared.a, matched.a), ("b", compared.b, matched.b)):
            found = (
                g.get(i if type(i) is str else str(as_text(i)), np.nan)
                for g, r in zip(judged, rankings)
                for i in r.items
            )
            gains = np.fromiter(found, float)
            numbers[f"ndcg_{side}"] = ndcg(lists, np.fmax(gains, 0), sizes, np.maximum(ideal, 0), self._options.k)
            numbers[f"_unjudged_{side}"] = lists.sums(np.isnan(gains) * 1)
        return numbers

    @property
    def _public(self) -> dict[str, Array]:
        return {name: values for name, values in self._measured.items() if name[0] != "_"}

    @property
    def queries(self) -> "pd.DataFrame":
        """One row for each query that both runs answer."""
        return frame(self._public, index=list(self._ids)).rename_axis("query")

    def __getitem__(self, query: Any) -> RankResult:
        text = str(as_text(query))
        if text not in self._ids:
            raise CorrmagicError(f"No query {wording.quoted(text)} is in both runs.{did_you_mean(text, self._ids)}")
        a, b = (side[self._ids.index(text)] for side in self._lists)
        grades = None if self._judgments is None else self._judgments.get(text, {})
        return RankResult(
            a, b, self._options, _grades=grades, _title=f"Query {shorten(text, 200)}: {a.name} → {b.name}"
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __contains__(self, query: object) -> bool:
        return str(as_text(query)) in self._ids

    @cached_property
    def _means(self) -> dict[str, Mean]:
        lowest = dict.fromkeys(MEASURES, -1) | {"rbo": 0, "ndcg_a": 0, "ndcg_b": 0}
        return {name: mean_of(self._measured[name], low) for name, low in lowest.items() if name in self._measured}

    @property
    def _overlap(self) -> Floats:
        numbers = self._measured
        share: Floats = numbers["n_shared"] / np.minimum(numbers["_length_a"], numbers["_length_b"])
        return share

    @property
    def _gain(self) -> Floats:
        """Rounded, so that the order of summing cannot turn a draw into a win."""
        gain: Floats = np.round(self._measured["ndcg_b"] - self._measured["ndcg_a"], 12)
        return gain

    @cached_property
    def _verdict(self) -> dict[str, Any]:
        gain, numbers = self._gain, self._measured
        judged: Bools = ~np.isnan(gain)
        outcomes = {"wins": gain > 0, "losses": gain < 0, "draws": gain == 0}
        unjudged = {
            f"unjudged_{side}": float(
                numbers[f"_unjudged_{side}"][judged].sum() / numbers[f"_length_{side}"][judged].sum()
            )
            for side in "ab"
        }
        return {
            "gain": mean_of(gain),
            **{name: int(found.sum()) for name, found in outcomes.items()},
            **unjudged,
        }

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        numbers, k = self._measured, self._options.k
        lengths = {self._a.name: numbers["_length_a"], self._b.name: numbers["_length_b"]}
        found = [
            about_missing(self._a, self._b, self._ids),
            about_overlaps(self._overlap),
            about_lengths(lengths, k),
            *about_lists([ranking.top(k) if ranking.scores else ranking for side in self._lists for ranking in side]),
            *self._a.findings,
            *self._b.findings,
            *self._notes,
        ]
        if self._judgments is not None:
            found += about_judgments(self._gain, self._verdict["unjudged_a"], self._verdict["unjudged_b"])
        return in_order(dict.fromkeys(found))

    def to_frame(self) -> "pd.DataFrame":
        return self.queries

    def _fields(self) -> dict[str, Any]:
        columns = {name: values.tolist() for name, values in self._public.items()}
        return {
            "a": self._a.name,
            "b": self._b.name,
            **vars(self._options),
            "means": {name: {"value": mean.value, "ci": mean.ci, "n": mean.n} for name, mean in self._means.items()},
            "top_changed": float(self._measured["_top_changed"].mean()),
            **({} if self._judgments is None else self._verdict),
            "queries": {query: dict(zip(columns, row)) for query, row in zip(self._ids, zip(*columns.values()))},
        }
