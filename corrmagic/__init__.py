"""Correlation, regression and ranked lists, always with the scatter plot.

In Jupyter: `%load_ext corrmagic`, then `%corr x y` or `%rankcompare old new`.
Only the names in `__all__` are public. The classes are there for annotations: results come from the functions.
"""

import typing as _typing
from importlib import import_module as _import_module

if _typing.TYPE_CHECKING:
    from corrmagic.api import (
        agree,
        compare_runs,
        corr,
        leaderboard,
        matrix,
        rankcompare,
        rankmatrix,
        regress,
        score,
        screen,
    )
    from corrmagic.core.coefficients import Coefficient, Inference, Kendall, Robust
    from corrmagic.core.comparison import Difference
    from corrmagic.core.models.line import Fit
    from corrmagic.errors import CorrmagicError
    from corrmagic.finding import Finding
    from corrmagic.results.agree import AgreeResult, RatersResult
    from corrmagic.results.base import Result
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

__all__ = [
    "AgreeResult",
    "Coefficient",
    "Comparison",
    "CorrResult",
    "CorrmagicError",
    "Difference",
    "Finding",
    "Fit",
    "FittedModel",
    "Inference",
    "Kendall",
    "LeaderboardResult",
    "MatrixResult",
    "ModelsResult",
    "RankMatrixResult",
    "RankResult",
    "RatersResult",
    "RegressResult",
    "Result",
    "Robust",
    "RunsResult",
    "ScoreResult",
    "ScreenResult",
    "agree",
    "compare_runs",
    "corr",
    "leaderboard",
    "matrix",
    "rankcompare",
    "rankmatrix",
    "regress",
    "score",
    "screen",
]
__version__ = "0.2.0"


if not _typing.TYPE_CHECKING:
    # The names load on first use, so that the command is ready for Ctrl-C before numpy is imported.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'corrmagic' has no attribute {name!r}")
        return getattr(_import_module("corrmagic.api"), name)

    def __dir__():
        return [*globals(), *__all__]


def load_ipython_extension(shell: _typing.Any) -> None:
    """Register the magics. `%load_ext corrmagic` calls this."""
    from corrmagic.magics.extension import register

    register(shell)
