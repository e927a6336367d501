"""Correlation, regression and ranked lists, always with the scatter plot.

In Jupyter: `%load_ext corrmagic`, then `%corr x y` or `%rankcompare old new`.
Only the names in `__all__` are public. The classes are there for annotations: results come from the functions.
"""

from typing import Any as _Any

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
__version__ = "0.1.0"


def load_ipython_extension(shell: _Any) -> None:
    """Register the magics. `%load_ext corrmagic` calls this."""
    from corrmagic.magics.extension import register

    register(shell)
