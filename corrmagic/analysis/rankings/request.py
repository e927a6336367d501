"""From a request about ranked lists or runs, to its analysis."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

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
from corrmagic.inputs.rankings.collection import (
    SearchCollection,
    load_documents,
    load_segments,
    load_texts,
    load_weights,
)
from corrmagic.inputs.rankings.given_list import GivenList, given_list
from corrmagic.inputs.rankings.given_table import BY_QUERY, GivenTable, open_rankings
from corrmagic.inputs.rankings.judgments import Judgments, load_judgments
from corrmagic.inputs.rankings.list_table import as_table, lists_in
from corrmagic.inputs.rankings.loading import load_all, load_rankings, the_only
from corrmagic.inputs.rankings.long_table import ColumnNames
from corrmagic.inputs.rankings.run import Run, refuse_if_empty, require_shared_queries, with_matching_ids
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import distinct_names, from_frame
from corrmagic.progress import working
from corrmagic.spec.kinds import Ability
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec


class ListRequest:
    """`answer` calls the method that has the name of the Spec's function."""

    def __init__(self, spec: Spec, options: Mapping[str, Any], reading: Reading) -> None:
        self._spec = spec
        self._options = options
        self._reading = replace(reading, identifiers=True)
        self._columns = ColumnNames.of(spec)

    def answer(self, operands: Sequence[Any]) -> Analysis:
        if self._options.get("data") is not None:
            operands = self._with_columns_read(operands)
        analysis: Analysis = getattr(self, self._spec.function)(*operands)
        return analysis

    def _with_columns_read(self, operands: Sequence[Any]) -> list[Any]:
        """Return the operands, with the rankings in place of the names of their columns. The options get theirs too."""
        wants_run = bool(self._spec.kind.abilities & Ability.RUNS)
        is_long = bool(
            self._columns.item or self._columns.query or any(self._options.get(one) is not None for one in BY_QUERY)
        )
        table = open_rankings(self._options["data"], self._reading, is_long=is_long)
        source = GivenTable.of(table, self._columns, self._reading, self._options.get("qrels"))
        loaded: list[GivenList | Run] = []

        def load(column: str) -> list[GivenList | Run]:
            found = source.load(column, table.checked(column), wants_run=wants_run)
            loaded.extend(found)
            return found

        def read(given: Any) -> Any:
            if isinstance(given, list) and len(operands) == 1:
                found = [one for column in given for one in load(column)]
                return dict(zip(distinct_names([one.name for one in found]), found))
            is_a_column = isinstance(given, str) and not os.path.isfile(given)
            return Named(given, the_only(given, load(given))) if is_a_column else given

        operands, truth = list(map(read, operands)), read(self._options.get("truth"))
        given = {option: value for option, value in self._options.items() if value is not None}
        names = {option: value if isinstance(value, str) else "" for option, value in given.items()}
        runs = [one for one in loaded if isinstance(one, Run)]
        self._options = given | source.as_options(names, runs) | {"truth": truth}
        return operands

    def rankcompare(self, a: Any, b: Any) -> Analysis:
        first = given_list(named(a, "a"), self._reading)
        second = given_list(named(b, "b"), self._reading)
        analysis = RankAnalysis(self._spec, first, second)
        items = analysis.a.texts + analysis.b.texts  # which refuses an empty list now
        if self._options.get("titles") is None:
            return analysis
        return replace(analysis, titles=load_texts(self._options["titles"], "titles", items, self._reading))

    def rankmatrix(self, rankings: Any) -> Analysis:
        table = as_table(rankings, self._reading)
        found = lists_in(table, self._columns, self._reading) if table else []
        lists = [Named(one.name, one) for one in found] or _by_name(rankings)
        if len(lists) < 2:
            raise CorrmagicError("rankmatrix needs two or more lists by name: {'old': [...], 'new': [...]}.")
        limits.enforce(len(lists), limits.LISTS, "The comparison", "lists", "For many queries, use compare_runs.")
        given = tuple(given_list(one, self._reading) for one in lists)
        analysis = RankMatrixAnalysis(self._spec, given)
        _ = analysis.tops  # refuses what is no list
        return analysis

    def compare_runs(self, a: Any, b: Any) -> Analysis:
        with working("Reading the runs"):
            given = [_named_run(a, "a"), _named_run(b, "b")]
            names = distinct_names([one.name for one in given])
            runs = with_matching_ids([self._run(Named(name, one.value)) for name, one in zip(names, given)])
            require_shared_queries(*runs)
            return RunsAnalysis(self._spec, *self._collection(runs))

    def leaderboard(self, runs: Any) -> Analysis:
        with working("Reading the runs"):
            loaded, collection = self._collection(self._baseline_first(with_matching_ids(self._runs(runs))))
        if collection.qrels is None and collection.exact is None:
            if len(loaded) == 1:
                raise CorrmagicError(f"One run alone can only be measured. Add {spell('qrels')}, or a second run.")
            for other in loaded[1:]:
                require_shared_queries(loaded[0], other)
        return LeaderboardAnalysis(self._spec, loaded, collection).validated()

    def _runs(self, runs: Any) -> list[Run]:
        given = _by_name(runs) if isinstance(runs, Mapping) else _by_path(runs)
        if not given and (is_path(runs) or from_frame(runs)):
            loaded = load_all(_named_run(runs, "run"), self._columns, self._reading, wants_run=True)
            given = [Named(one.name, one) for one in loaded]
        if not given:
            raise CorrmagicError("leaderboard needs runs by name: {'bm25': 'bm25.run', 'mine': run}.")
        limits.enforce(len(given), limits.RUNS, "The leaderboard", "runs", "Compare fewer at a time.")
        return list(map(self._run, given))

    def _baseline_first(self, runs: list[Run]) -> list[Run]:
        if self._spec["baseline"] is None:
            return runs
        wanted = str(self._spec["baseline"])
        for spellings in (lambda name: name, os.path.basename, lambda name: Path(name).stem):
            matching = [run for run in runs if spellings(run.name) == spellings(wanted)]
            if len(matching) == 1:
                return [*matching, *(run for run in runs if run is not matching[0])]
        names = wording.listing([run.name for run in runs], 8)
        raise CorrmagicError(f"The baseline {wording.quoted(wanted)} is not among the runs, which are {names}.")

    def _run(self, variable: Named) -> Run:
        run = load_rankings(variable, self._columns, self._reading, wants_run=True)
        if not isinstance(run, Run):
            if self._options.get("truth") is None:
                raise CorrmagicError(
                    f"{variable.name} is one list, not a run of many queries. "
                    f"Name its query column with {spell('query')}, or compare single lists with rankcompare."
                )
            run = run.as_run(as_trec=self._reading.ties == "trec")
        refuse_if_empty(run)
        return run

    def _collection(self, runs: Sequence[Run]) -> tuple[Sequence[Run], SearchCollection]:
        """Return the runs as they are to be measured, and what is known of their queries and items."""
        qrels, truth = self._options.get("qrels"), self._options.get("truth")
        if qrels is not None and truth is not None:
            raise CorrmagicError(f"{spell('qrels')} and {spell('truth')} both say what is relevant. Keep one.")
        searches = [*runs] if truth is None else [*runs, self._run(_named_run(truth, "truth"))]
        if (documents := self._options.get("documents")) is not None:
            searches = load_documents(documents, searches, self._reading)
        runs = searches[: len(runs)]
        collection = SearchCollection()
        judged: Sequence[str] = ()
        if qrels is not None:
            judgments = load_judgments(qrels, self._columns, self._reading).with_joined_ids_apart(runs)
            judged = judgments.queries
            collection = SearchCollection(qrels=judgments)
        elif truth is not None:
            judged = searches[-1].queries
            collection = SearchCollection(exact=searches[-1])
        elif needing := next((name for name in ("measures", "relevant") if self._spec[name] is not None), None):
            raise CorrmagicError(f"{spell(needing)} needs to know what is relevant. Add {spell('qrels')}.")
        if qrels is not None or truth is not None:
            _refuse_if_unjudged(runs, judged)
        if collection.qrels:
            _refuse_if_no_item_matches(runs, collection.qrels)
        return runs, self._with_descriptions(collection, runs, judged)

    def _with_descriptions(
        self, collection: SearchCollection, runs: Sequence[Run], judged: Sequence[str]
    ) -> SearchCollection:
        topics, titles, by, weights = map(self._options.get, ("topics", "titles", "by", "weights"))
        if titles is not None:
            items = list(chain.from_iterable(run.texts for run in runs))
            collection = replace(collection, titles=load_texts(titles, "titles", items, self._reading))
        if topics is None and by is None and weights is None:
            return collection
        queries = list(dict.fromkeys(chain(*(run.queries for run in runs), judged)))
        return replace(
            collection,
            topics=load_texts(topics, "topics", queries, self._reading),
            segments=load_segments(by, runs, queries, self._reading),
            weights=load_weights(weights, runs, judged or queries, self._reading),
        )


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


def _refuse_if_no_item_matches(runs: Sequence[Run], judgments: Judgments) -> None:
    """Refuse runs that would all score 0, and so seem equally good."""
    if all(np.isnan(judgments.graded(run).grades).all() for run in runs):
        query = next(compress(judgments.queries, runs[0].lengths_of(judgments.queries)))
        found, judged = runs[0].select([query]).texts[0], next(iter(judgments.by_query[query]))
        raise CorrmagicError(
            f"The judgments match no result. For the query {wording.quoted(query)}, {runs[0].name} has "
            f"{wording.quoted(found)} and they have {wording.quoted(judged)}. Check that both write their ids alike; "
            f"{spell('documents')} turns chunks into documents."
        )
