"""Two runs, query by query."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rank import Comparisons, RankAnalysis
from corrmagic.checks.queries import about_judgments, about_lengths, about_missing, about_overlaps
from corrmagic.checks.rankings import about_lists
from corrmagic.core.arrays import Array, Floats, Ints, blocks
from corrmagic.core.means import Mean, mean_of
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.measures.table import MEASURES
from corrmagic.core.segments import Lists, Matched, Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.ranking import Ranking, as_text, with_matching_ids
from corrmagic.inputs.runs import Judgments, Run
from corrmagic.progress import tracked, working

_LOWEST = {"rbo": 0, "kendall": -1, "kendall_shared": -1, "spearman": -1, "spearman_reranked": -1}
_ITEMS_AT_ONCE = 15_000
ByQuery = dict[str, Array]


def shared_queries(a: Run, b: Run) -> tuple[str, ...]:
    for run in (a, b):
        if not any(run.lists.values()):
            raise CorrmagicError(f"{run.name} has no entry with both an item and a score. Check its columns.")
    shared = [query for query, ranking in a.lists.items() if ranking.items and b.lists.get(query)]
    if not shared:
        examples = " and ".join(
            f"{run.name} has {wording.listing(map(wording.quoted, run.lists), 2)}" for run in (a, b)
        )
        raise CorrmagicError(f"No query has results in both runs: {examples}. Check that they write their ids alike.")
    return tuple(sorted(shared, key=_numbers_first))


def _numbers_first(query: str) -> str:
    return f"0{len(query):04}{query}" if query.isdecimal() else f"1{query}"


@dataclass(frozen=True)
class Verdict:
    """Run b against run a, in the leading measure."""

    gain: Mean
    wins: int
    losses: int
    draws: int
    unjudged_a: float  # the share of a run's results that nobody judged
    unjudged_b: float


@dataclass(frozen=True, eq=False)
class RunsAnalysis(Analysis):
    kind = "runs"
    a: Run
    b: Run
    ids: tuple[str, ...]
    judgments: Judgments | None = None

    @cached_property
    def _lists(self) -> tuple[list[Ranking], list[Ranking]]:
        """Each side's lists, in the order of the ids."""
        side_a = [self.a.lists[query] for query in self.ids]
        side_b = [self.b.lists[query] for query in self.ids]
        # In place: a pair kept for each query would set off full garbage collections.
        for place, pair in enumerate(zip(side_a, side_b)):
            side_a[place], side_b[place] = with_matching_ids(pair)
        return side_a, side_b

    @cached_property
    def longest(self) -> int:
        return max(len(ranking) for side in self._lists for ranking in side)

    @cached_property
    def _measured(self) -> tuple[ByQuery, ByQuery]:
        with working("Comparing the queries"):
            side_a, _ = self._lists
            batch_size = max(_ITEMS_AT_ONCE * len(side_a) // sum(map(len, side_a)), 1)
            batches = list(blocks(len(side_a), batch_size))
            measured = [self._measure(batch) for batch in tracked(batches, "Comparing the queries")]
        numbers, counts = zip(*measured)
        return _joined(numbers), _joined(counts)

    @property
    def numbers(self) -> ByQuery:
        """The measures of each query."""
        return self._measured[0]

    @property
    def counts(self) -> ByQuery:
        """What else the report needs to know of each query."""
        return self._measured[1]

    def _measure(self, batch: slice) -> tuple[ByQuery, ByQuery]:
        side_a, side_b = self._lists
        compared = Comparisons(side_a[batch], side_b[batch], self.spec)
        matched = compared.matched
        numbers = compared.numbers
        counts = {"length_a": matched.a.lengths, "length_b": matched.b.lengths, "top_changed": _top_changed(matched)}
        if self.judgments is None:
            return numbers, counts
        grades = [self.judgments.get(query, {}) for query in self.ids[batch]]
        judged = {"a": _judge(compared.a, matched.a, grades), "b": _judge(compared.b, matched.b, grades)}
        for measure in MEASURES:
            for side, run in judged.items():
                numbers[f"{measure.name}_{side}"] = measure.compute(run, self.spec["k"])
        for side, run in judged.items():
            counts[f"unjudged_{side}"] = run.lists.sums(np.isnan(run.grades).astype(int))
        return numbers, counts

    def query(self, place: int) -> RankAnalysis:
        query = self.ids[place]
        side_a, side_b = self._lists
        grades = None if self.judgments is None else self.judgments.get(query, {})
        return RankAnalysis(self.spec.but(title=None), side_a[place], side_b[place], query, grades)

    @cached_property
    def means(self) -> dict[str, Mean]:
        lowest = dict(_LOWEST)
        if self.judgments is not None:
            lowest |= {f"{measure.name}_{side}": 0 for measure in MEASURES for side in "ab"}
        return {name: mean_of(self.numbers[name], low) for name, low in lowest.items()}

    @property
    def overlap(self) -> Floats:
        """The share of the shorter list that is in both."""
        share: Floats = self.numbers["n_shared"] / np.minimum(self.counts["length_a"], self.counts["length_b"])
        return share

    @property
    def change(self) -> Floats:
        return 1 - self.numbers["rbo"]

    @property
    def most_changed_first(self) -> Ints:
        return np.argsort(self.numbers["rbo"], kind="stable")

    @property
    def top_changed(self) -> int:
        """In how many queries the first result is another."""
        return int(self.counts["top_changed"].sum())

    @property
    def top_changed_share(self) -> float:
        return self.top_changed / len(self.ids)

    @cached_property
    def gain(self) -> Floats:
        """Rounded, so that the order of summing cannot turn a draw into a win."""
        name = MEASURES[0].name
        gain: Floats = np.round(self.numbers[f"{name}_b"] - self.numbers[f"{name}_a"], 12)
        return gain

    @cached_property
    def verdict(self) -> Verdict | None:
        if self.judgments is None:
            return None
        gain = self.gain
        is_judged = ~np.isnan(gain)

        def unjudged(side: str) -> float:
            results = self.counts[f"length_{side}"][is_judged].sum()
            return float(self.counts[f"unjudged_{side}"][is_judged].sum() / results)

        wins, losses, draws = (int(outcome.sum()) for outcome in (gain > 0, gain < 0, gain == 0))
        return Verdict(mean_of(gain), wins, losses, draws, unjudged("a"), unjudged("b"))

    def _check(self) -> Iterator[Finding | None]:
        k = self.spec["k"]
        yield about_missing(self.a, self.b, self.ids)
        yield about_overlaps(self.overlap)
        yield about_lengths({self.a.name: self.counts["length_a"], self.b.name: self.counts["length_b"]}, k)
        # Only ties depend on the cut, and cutting thousands of lists takes time.
        yield from about_lists([one.top(k) if one.scores else one for side in self._lists for one in side])
        yield from self.a.findings
        yield from self.b.findings
        if self.verdict:
            yield from about_judgments(self.gain, self.verdict.unjudged_a, self.verdict.unjudged_b)


def _joined(batches: tuple[ByQuery, ...]) -> ByQuery:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _top_changed(matched: Matched) -> Array:
    """Several items can tie for first place. It changed unless both lists have the same ones there."""
    is_first_in_both = (matched.a.top[matched.in_a] == 0) & (matched.b.top[matched.in_b] == 0)
    first_in_both = matched.shared.sums(is_first_in_both.astype(int))
    first_in_a = matched.a.bottom[matched.a.starts]
    first_in_b = matched.b.bottom[matched.b.starts]
    changed: Array = first_in_both < np.maximum(first_in_a, first_in_b)
    return changed


def _judge(rankings: list[Ranking], lists: Lists, grades_by_query: list[dict[str, float]]) -> JudgedLists:
    listed = (
        grades.get(item if type(item) is str else str(as_text(item)), np.nan)
        for grades, ranking in zip(grades_by_query, rankings)
        for item in ranking.items
    )
    ideal = [grade for grades in grades_by_query for grade in sorted(grades.values(), reverse=True)]
    judged = Segments(np.array([len(grades) for grades in grades_by_query]))
    return JudgedLists(lists, np.fromiter(listed, float), judged, np.array(ideal, dtype=float))
