"""Correlation, regression and ranked lists, always with the scatter plot.

In Jupyter: `%load_ext corrmagic`, then `%corr x y` or `%rankcompare old new`.
Only the names in `__all__` are public.
"""

from typing import Any as _Any

from corrmagic.api import compare_runs, corr, matrix, rankcompare, rankmatrix, regress, score
from corrmagic.errors import CorrmagicError

__all__ = [
    "CorrmagicError",
    "compare_runs",
    "corr",
    "matrix",
    "rankcompare",
    "rankmatrix",
    "regress",
    "score",
]
__version__ = "0.1.0"


def load_ipython_extension(shell: _Any) -> None:
    from corrmagic.magics.extension import register

    register(shell)
