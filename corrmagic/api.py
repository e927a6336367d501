"""The public functions. Each turns its call into a Spec, and wraps the analysis that answers it.

The package takes all its public names from this module, so it imports the public classes too.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ParamSpec, TypeVar, cast

from corrmagic.analysis.request import analyse
from corrmagic.core.coefficients import Coefficient, Inference, Kendall, Robust
from corrmagic.core.comparison import Difference
from corrmagic.core.models.line import Fit
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.results.agree import AgreeResult, RatersResult
from corrmagic.results.base import Result, result_of
from corrmagic.results.comparison import Comparison
from corrmagic.results.corr import CorrResult
from corrmagic.results.leaderboard import LeaderboardResult
from corrmagic.results.matrix import MatrixResult
from corrmagic.results.model import FittedModel
from corrmagic.results.rank import RankMatrixResult, RankResult
from corrmagic.results.regress import RegressResult
from corrmagic.results.runs import RunsResult
from corrmagic.results.score import ModelsResult, ScoreResult
from corrmagic.results.screen import ScreenResult
from corrmagic.spec import options as table
from corrmagic.spec.caller import Caller
from corrmagic.spec.spec import Spec

_Parameters = ParamSpec("_Parameters")
_Answer = TypeVar("_Answer")


def _with_options(function: Callable[_Parameters, _Answer]) -> Callable[_Parameters, _Answer]:
    """Make `**options` stand for the function's rows of the table: in its signature, its help and its checks."""
    signature = inspect.signature(function)
    options = [option for option in table.of_function(function.__name__) if option.name not in signature.parameters]
    operands = [parameter for parameter in signature.parameters.values() if parameter.name != "options"]
    keywords = [inspect.Parameter(o.name, inspect.Parameter.KEYWORD_ONLY, default=o.default) for o in options]
    known = {parameter.name for parameter in (*operands, *keywords)}

    @functools.wraps(function)
    def checked(*arguments: _Parameters.args, **named: _Parameters.kwargs) -> _Answer:
        for name in named.keys() - known:
            hint = did_you_mean(name, known)
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {name!r}.{hint}")
        return function(*arguments, **named)

    described = [f"{option.name}\n    {option.help}" for option in options]
    checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Other Parameters", "-" * 16, *described])
    vars(checked)["__signature__"] = signature.replace(parameters=[*operands, *keywords])
    return checked


def _answer(function: str, operands: tuple[Any, ...], options: dict[str, Any]) -> Any:
    users_frame = sys._getframe(3)  # noqa: SLF001 (it is documented)
    spec = Spec.of(function, options, Caller.at(users_frame, function))
    return result_of(analyse(spec, operands, options))


@_with_options
def corr(x: Any, y: Any, **options: Any) -> CorrResult:
    """Find the least-squares line, R², Pearson, Spearman and Kendall of y against x.

    x and y are lists, arrays or Series. With `data` (a data frame, a mapping of columns or a path), strings
    name its columns.

    >>> round(corr([1, 2, 3, 4], [2, 1, 5, 7]).pearson.value, 3)
    0.891
    """
    return cast(CorrResult, _answer("corr", (x, y), options))


@_with_options
def matrix(data: Any, columns: Iterable[Any] | None = None, **options: Any) -> MatrixResult:
    """Find Pearson, Spearman and Kendall for every pair of a table's columns, and η or V where one is a category."""
    return cast(MatrixResult, _answer("matrix", (columns,), options | {"data": data}))


@_with_options
def screen(y: Any, data: Any, columns: Iterable[Any] | None = None, **options: Any) -> ScreenResult:
    """Relate each of a table's other columns, or each named one, to y.

    >>> list(screen("y", {"y": [1, 2, 3, 4], "weak": [2, 1, 1, 3], "strong": [9, 7, 4, 1]}))
    ['strong', 'weak']
    """
    return cast(ScreenResult, _answer("screen", (y, columns), options | {"data": data}))


@_with_options
def agree(a: Any, b: Any = None, *others: Any, **options: Any) -> AgreeResult | RatersResult:
    """Find how well two measurements of the same thing agree: the bias, its limits, and Lin's concordance.

    Labels get κ, and three or more columns of scores ICC and Cronbach's α. They may also come as one frame or list.

    >>> agree([10, 20, 30, 40], [12, 21, 33, 42]).bias
    2.0
    """
    return cast(AgreeResult | RatersResult, _answer("agree", (a,) if b is None else (a, b, *others), options))


@_with_options
def regress(y: Any, x: Any, **options: Any) -> RegressResult:
    """Fit y on several predictors: names, a frame, a mapping or a 2-D array. A yes or no gets a logistic fit.

    Text and categories are factors, and so is a column that is named as "C(name)". "a:b" is an interaction, and "a*b"
    is a, b and their interaction.
    """
    return cast(RegressResult, _answer("regress", (y, x), options))


@_with_options
def score(truth: Any, predicted: Any, **options: Any) -> ScoreResult | ModelsResult:
    """Find R² = 1 − Se/Syy, RMSE, MAE and bias of any model's predictions.

    Several models, as a mapping of name → predictions or a list of columns, are scored on the same rows.

    >>> score([1, 2, 3, 4], [12, 14, 16, 18]).bias
    12.5
    """
    return cast(ScoreResult | ModelsResult, _answer("score", (truth, predicted), options))


@_with_options
def rankcompare(a: Any, b: Any, **options: Any) -> RankResult:
    """Measure how two ranked lists differ, also when their items or lengths do.

    A ranking is a sequence of items, best first, or a mapping or Series of item → score, highest first.

    >>> round(rankcompare(["a", "b", "c"], ["b", "a", "c"]).kendall, 3)
    0.333
    """
    return cast(RankResult, _answer("rankcompare", (a, b), options))


@_with_options
def rankmatrix(rankings: Mapping[Any, Any], **options: Any) -> RankMatrixResult:
    """Do `rankcompare` for every pair of the lists in a mapping of name → ranking."""
    return cast(RankMatrixResult, _answer("rankmatrix", (rankings,), options))


@_with_options
def compare_runs(a: Any, b: Any, **options: Any) -> RunsResult:
    """Do `rankcompare` for every query of two runs, and with `qrels` say which run is better.

    A run is a TREC file, a long table, {query: list}, {query: {item: score}}, or a JSON file of those.
    """
    return cast(RunsResult, _answer("compare_runs", (a, b), options))


@_with_options
def leaderboard(runs: Mapping[Any, Any] | Iterable[Any], **options: Any) -> LeaderboardResult:
    """Measure any number of runs against `qrels` or an exact search, and find how alike they are.

    The runs are a mapping of name → run, or a list of files. The first one is the baseline.

    >>> float(leaderboard({"mine": {"q": ["a", "b"]}}, qrels={"q": "b"}, measures="RR").means.iloc[0, 0])
    0.5
    """
    return cast(LeaderboardResult, _answer("leaderboard", (runs,), options))
