"""From a request about ranked lists or runs, to its analysis."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.rank import RankAnalysis
from corrmagic.analysis.rankings.rank_matrix import RankMatrixAnalysis
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.variables import Named, named
from corrmagic.inputs.files.opening import is_path
from corrmagic.inputs.rankings.collection import SearchCollection, load_segments, load_texts
from corrmagic.inputs.rankings.given_list import given_list, tops_of
from corrmagic.inputs.rankings.judgments import load_judgments
from corrmagic.inputs.rankings.loading import as_run, load_rankings
from corrmagic.inputs.rankings.long_table import ColumnNames
from corrmagic.inputs.rankings.run import Run, refuse_if_apart, refuse_if_empty, texts_of, with_matching_ids
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import distinct_names
from corrmagic.progress import working
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec


class ListRequest:
    """Each public method answers the function of its name."""

    def __init__(self, spec: Spec, options: Mapping[str, Any], reading: Reading) -> None:
        self._spec = spec
        self._options = options
        self._reading = replace(reading, identifiers=True)
        self._columns = ColumnNames.of(spec)

    def rankcompare(self, a: Any, b: Any) -> Analysis:
        first = given_list(named(a, "a"), self._reading)
        second = given_list(named(b, "b"), self._reading)
        analysis = RankAnalysis(self._spec, first, second)
        items = analysis.a.items + analysis.b.items  # which refuses an empty list now
        if self._options.get("titles") is None:
            return analysis
        return replace(analysis, titles=load_texts(self._options["titles"], "titles", texts_of(items), self._reading))

    def rankmatrix(self, rankings: Any) -> Analysis:
        lists = _by_name(rankings)
        if len(lists) < 2:
            raise CorrmagicError("rankmatrix needs two or more lists by name: {'old': [...], 'new': [...]}.")
        limits.enforce(len(lists), limits.LISTS, "The comparison", "lists", "For many queries, use compare_runs.")
        given = tuple(given_list(one, self._reading) for one in lists)
        tops_of(given, self._spec["k"])  # refuses what is no list
        return RankMatrixAnalysis(self._spec, given)

    def compare_runs(self, a: Any, b: Any) -> Analysis:
        with working("Reading the runs"):
            given = [_named_run(a, "a"), _named_run(b, "b")]
            names = distinct_names([one.name for one in given])
            runs = with_matching_ids([self._run(Named(name, one.value)) for name, one in zip(names, given)])
            refuse_if_apart(*runs)
            return RunsAnalysis(self._spec, runs, self._collection(runs))

    def leaderboard(self, runs: Any) -> Analysis:
        given = _by_name(runs) or _by_path(runs)
        if not given:
            raise CorrmagicError("leaderboard needs runs by name: {'bm25': 'bm25.run', 'mine': run}.")
        limits.enforce(len(given), limits.RUNS, "The leaderboard", "runs", "Compare fewer at a time.")
        with working("Reading the runs"):
            loaded = with_matching_ids(list(map(self._run, given)))
            collection = self._collection(loaded)
        if collection.qrels is None and collection.exact is None:
            if len(loaded) == 1:
                raise CorrmagicError(f"One run alone can only be measured. Add {spell('qrels')}, or a second run.")
            for other in loaded[1:]:
                refuse_if_apart(loaded[0], other)
        return LeaderboardAnalysis(self._spec, loaded, collection).validated()

    def _run(self, variable: Named) -> Run:
        run = load_rankings(variable, self._columns, self._reading, wants_run=True)
        if not isinstance(run, Run):
            if self._options.get("truth") is None:
                raise CorrmagicError(
                    f"{variable.name} is one list, not a run of many queries. "
                    f"Name its query column with {spell('query')}, or compare single lists with rankcompare."
                )
            run = as_run(run, self._reading)
        refuse_if_empty(run)
        return run

    def _collection(self, runs: Sequence[Run]) -> SearchCollection:
        qrels, truth = self._options.get("qrels"), self._options.get("truth")
        if qrels is not None and truth is not None:
            raise CorrmagicError(f"{spell('qrels')} and {spell('truth')} both say what is relevant. Keep one.")
        collection = SearchCollection()
        judged: Sequence[str] = ()
        if qrels is not None:
            judgments = load_judgments(qrels, self._columns, self._reading)
            judged = judgments.queries
            collection = SearchCollection(qrels=judgments)
        elif truth is not None:
            exact = self._run(_named_run(truth, "truth"))
            judged = exact.queries
            collection = SearchCollection(exact=exact)
        elif self._spec["measures"] is not None:
            raise CorrmagicError(f"{spell('measures')} needs to know what is relevant. Add {spell('qrels')}.")
        if qrels is not None or truth is not None:
            _refuse_if_unjudged(runs, judged)
        return self._with_descriptions(collection, runs, judged)

    def _with_descriptions(
        self, collection: SearchCollection, runs: Sequence[Run], judged: Sequence[str]
    ) -> SearchCollection:
        topics, titles, by = map(self._options.get, ("topics", "titles", "by"))
        if titles is not None:
            items = list(chain.from_iterable(run.texts for run in runs))
            collection = replace(collection, titles=load_texts(titles, "titles", items, self._reading))
        if topics is None and by is None:
            return collection
        queries = list(dict.fromkeys(chain(*(run.queries for run in runs), judged)))
        segments = load_segments(by, runs, queries, self._reading)
        return replace(collection, topics=load_texts(topics, "topics", queries, self._reading), segments=segments)


def _by_name(given: Any) -> list[Named]:
    if not hasattr(given, "items"):
        return []
    entries = list(given.items())
    names = distinct_names([str(name) for name, _ in entries])
    return [Named(name, value) for name, (_, value) in zip(names, entries)]


def _by_path(given: Any) -> list[Named]:
    if not (isinstance(given, list | tuple) and all(map(is_path, given))):
        return []
    return list(map(Named, distinct_names([os.path.basename(path) for path in given]), given))


def _named_run(given: Any, default_name: str) -> Named:
    return named(given, os.path.basename(given) if is_path(given) else default_name)


def _refuse_if_unjudged(runs: Sequence[Run], judged: Sequence[str]) -> None:
    for run in runs:
        if not run.lengths_of(judged).any():
            known = f"they have {wording.listing(map(wording.quoted, judged), 2)}" if judged else "they are empty"
            raise CorrmagicError(
                f"The judgments cover none of the queries of {run.name}, such as {wording.quoted(run.queries[0])}: "
                f"{known}. Check that both write their ids alike."
            )
