"""The public functions: check the arguments, read the inputs, return a result."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from corrmagic.engines.source import MAX_ROWS, open_engine
from corrmagic.engines.summary import Summary
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.files import is_path, open_table
from corrmagic.inputs.long_table import ColumnNames
from corrmagic.inputs.many import holds_named_series, observe_table, several
from corrmagic.inputs.ranking import rankings_of
from corrmagic.inputs.reading import Reading, ReadOptions
from corrmagic.inputs.runs import Run, load_judgments, load_rankings
from corrmagic.inputs.sample import Sample, observe
from corrmagic.inputs.table import Table
from corrmagic.inputs.variables import Named, named
from corrmagic.progress import working
from corrmagic.results.corr import CorrResult
from corrmagic.results.from_engine import engine_scan, fetched, without_rows
from corrmagic.results.matrix import MatrixResult
from corrmagic.results.rank import RankOptions, RankResult
from corrmagic.results.rank_matrix import RankMatrixResult
from corrmagic.results.recipe import CallSite
from corrmagic.results.regress import RegressResult, solved
from corrmagic.results.runs import RunsResult, shared_queries
from corrmagic.results.score import ModelsResult, ScoreResult
from corrmagic.results.summarised import SummarisedResult


def _reading(options: ReadOptions, *wanted: object, verbatim: tuple[object, ...] = ()) -> Reading:
    if unknown := set(options) - set(ReadOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    return Reading(**options, wanted=_names(wanted), verbatim=_names(verbatim))


def _names(given: Iterable[object]) -> tuple[str, ...]:
    return tuple(name for name in given if isinstance(name, str))


def _open(data: Any, reading: Reading, max_rows: int) -> Table:
    with working("Reading the data"):
        return open_engine(data, max_rows) or open_table(data, reading)


def _table(data: Any, reading: Reading, max_rows: int) -> Table | None:
    return None if data is None else _open(data, reading, max_rows)


def _checked_confidence(confidence: float) -> float:
    if not (isinstance(confidence, float) and 0 < confidence < 1):
        raise CorrmagicError(f"--confidence is a share above 0 and below 1, such as 0.95, not {confidence!r}.")
    return confidence


def _checked_log(log: str | None) -> str:
    if log not in (None, "", "x", "y", "xy", "yx"):
        raise CorrmagicError(f"--log (log=) is x, y or xy, not {log!r}.")
    return "".join(sorted(log or ""))


def corr(
    x: Any,
    y: Any,
    *,
    data: Any = None,
    by: Any = None,
    label: Any = None,
    exclude: int | Iterable[int] = (),
    log: str | None = None,
    align: str | None = None,
    confidence: float = 0.95,
    max_rows: int = MAX_ROWS,
    **reading: Unpack[ReadOptions],
) -> CorrResult:
    """The least-squares line, R², Pearson, Spearman and Kendall of y against x.

    With `data` (a data frame, a mapping of columns or a path), strings name its columns. `by` splits
    the rows into groups and `label` names them. `exclude` takes 0-based row numbers, `log` is "x", "y"
    or "xy", and `align` ("index" or "position") pairs Series whose indexes differ. `encoding`, `sheet`,
    `decimal` and `dates` say how to read a file. A DuckDB, Polars or Spark table with more than
    `max_rows` usable rows is summarised where it is.

    >>> round(corr([1, 2, 3, 4], [2, 1, 5, 7]).pearson.value, 3)
    0.891
    """
    axes, confidence = _checked_log(log), _checked_confidence(confidence)
    table, recipe = _table(data, _reading(reading, x, y, verbatim=(by, label)), max_rows), CallSite.of(sys._getframe(1))
    if (scan := engine_scan(table, [(x, x), (y, y)], by, label, axes)) is None:
        given = observe([(x, "x"), (y, "y")], table, by=by, label=label, align=align, search_groups=True)
    elif few := fetched(scan, label, exclude):
        given = few
    else:
        return replace(SummarisedResult.of(Summary(scan), confidence), _recipe=recipe)
    return CorrResult(Sample(given, axes, given.row_numbers(exclude)), confidence, _recipe=recipe)


def matrix(
    data: Any,
    columns: Iterable[Any] | None = None,
    *,
    align: str | None = None,
    confidence: float = 0.95,
    max_rows: int = MAX_ROWS,
    **reading: Unpack[ReadOptions],
) -> MatrixResult:
    """Pearson, Spearman and Kendall for every pair of a table's columns of numbers, or of the named ones."""
    table = _open(data, _reading(reading), max_rows)
    given = observe_table(table, columns, align)
    return MatrixResult(given, table.keys, _checked_confidence(confidence), _recipe=CallSite.of(sys._getframe(1)))


def regress(
    y: Any,
    x: Any,
    *,
    data: Any = None,
    label: Any = None,
    exclude: int | Iterable[int] = (),
    align: str | None = None,
    confidence: float = 0.95,
    max_rows: int = MAX_ROWS,
    **reading: Unpack[ReadOptions],
) -> RegressResult:
    """A least-squares fit of y on several predictors: names, a frame, a mapping or a 2-D array."""
    table = _table(data, _reading(reading), max_rows)
    predictors = several(x, table, "x", y)
    limits.enforce(len(predictors), limits.MATRIX_COLUMNS, "The model", "predictors", "Use fewer.")
    given = observe([(y, "y"), *((predictor, "x") for predictor in predictors)], table, label=label, align=align)
    sample = Sample(given, excluded=given.row_numbers(exclude))
    return RegressResult(sample, solved(sample), _checked_confidence(confidence))


def score(
    truth: Any,
    predicted: Any,
    *,
    data: Any = None,
    by: Any = None,
    label: Any = None,
    exclude: int | Iterable[int] = (),
    align: str | None = None,
    max_rows: int = MAX_ROWS,
    **reading: Unpack[ReadOptions],
) -> ScoreResult | ModelsResult:
    """R² = 1 − Se/Syy, RMSE, MAE and bias of any model's predictions.

    Several models, as a mapping of name → predictions or a list of columns, are scored on the same rows.

    >>> score([1, 2, 3, 4], [12, 14, 16, 18]).bias
    12.5
    """
    table = _table(data, _reading(reading, verbatim=(by, label)), max_rows)
    if by_name := holds_named_series(predicted, table):
        asked = list(predicted.items())
    else:
        asked = [(model, model) for model in (predicted if isinstance(predicted, list | tuple) else [predicted])]
    if (scan := engine_scan(table, [(truth, truth), *asked], by, label)) is None:
        models = several(predicted, table, "predicted", truth)
        limits.enforce(len(models), limits.LISTS, "The comparison", "models", "Check that each is one column.")
        given = observe([(truth, "truth"), *((model, "") for model in models)], table, by=by, label=label, align=align)
    elif few := fetched(scan, label, exclude):
        given = few
    else:
        without_rows(scan).against_truth()  # refuses kinds that differ
        summaries = (Summary(scan, (place, 0), with_errors=True) for place in range(1, len(scan.names)))
        return _scored(map(SummarisedResult.of, summaries), by_name)
    excluded = given.row_numbers(exclude)
    return _scored((CorrResult(Sample(one, excluded=excluded)) for one in given.against_truth()), by_name)


def _scored(pairs: Iterable[CorrResult], by_name: bool) -> ScoreResult | ModelsResult:
    scores = tuple(map(ScoreResult, pairs))
    return ModelsResult(scores) if by_name or len(scores) > 1 else scores[0]


def rankcompare(a: Any, b: Any, *, k: int | None = None, penalty: float = 0.5, persistence: float = 0.9) -> RankResult:
    """How two ranked lists differ, also when their items or lengths do.

    A ranking is a sequence of items, best first, or a mapping or Series of item → score, highest first.
    `k` cuts both lists, `penalty` is what an undecided pair costs in Kendall, and `persistence` is how
    deep rank-biased overlap looks.

    >>> round(rankcompare(["a", "b", "c"], ["b", "a", "c"]).kendall, 3)
    0.333
    """
    first, second = rankings_of([named(a, "a"), named(b, "b")])
    return RankResult(first, second, RankOptions(k, penalty, persistence))


def rankmatrix(
    rankings: Mapping[Any, Any], *, k: int | None = None, penalty: float = 0.5, persistence: float = 0.9
) -> RankMatrixResult:
    """`rankcompare` for every pair of the lists in a mapping of name → ranking."""
    lists = [Named(str(name), value) for name, value in rankings.items()] if hasattr(rankings, "items") else []
    if len(lists) < 2:
        raise CorrmagicError("rankmatrix needs two or more lists by name: {'old': [...], 'new': [...]}.")
    limits.enforce(len(lists), limits.LISTS, "The comparison", "lists", "For many queries, use compare_runs.")
    return RankMatrixResult(tuple(rankings_of(lists)), RankOptions(k, penalty, persistence))


def compare_runs(
    a: Any,
    b: Any,
    *,
    qrels: Any = None,
    k: int | None = None,
    penalty: float = 0.5,
    persistence: float = 0.9,
    query: str | None = None,
    item: str | None = None,
    score: str | None = None,
    rank: str | None = None,
    **reading: Unpack[ReadOptions],
) -> RunsResult:
    """`rankcompare` for every query of two runs, and with `qrels` which of them is better.

    A run is a TREC file, a long table, {query: list}, {query: {item: score}}, or a JSON file of those.
    `query`, `item` and `score` or `rank` name a table's columns.
    """
    options, columns = RankOptions(k, penalty, persistence), ColumnNames(query, item, score, rank)
    how, runs = replace(_reading(reading), identifiers=True), []
    with working("Reading the runs"):
        for given, default in ((a, "a"), (b, "b")):
            variable = named(given, os.path.basename(given) if is_path(given) else default)
            if not isinstance(run := load_rankings(variable, columns, how), Run):
                raise CorrmagicError(
                    f"{variable.name} is one list, not a run of many queries. Name its query column with --query, "
                    "or compare single lists with rankcompare."
                )
            runs.append(run)
        ids = shared_queries(*runs)
        judgments, notes = (None, ()) if qrels is None else load_judgments(qrels, columns, how, ids)
    return RunsResult(runs[0], runs[1], ids, options, judgments, notes)
