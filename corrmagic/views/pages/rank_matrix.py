"""What is said about three or more ranked lists."""

import numpy as np

from corrmagic import wording
from corrmagic.names import shorten_apart
from corrmagic.results.rank_matrix import RankMatrixResult
from corrmagic.views.pages.rank import weight_sentence
from corrmagic.views.pages.rank_plots import rank_scatter
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Grid, Note, Report
from corrmagic.wording import fixed

MEASURES = {"rbo": "Rank-biased overlap", "kendall": "Kendall", "spearman": "Spearman"}
_LISTED = 10


def caption(result: RankMatrixResult) -> str:
    return f"{len(result._names)} lists, pair by pair"


def heatmap(result: RankMatrixResult, measure: str) -> Heatmap:
    marked = result._sparse & (measure == "spearman")
    squares = result._squares
    return Heatmap(MEASURES[measure], tuple(result._names), squares[measure], marked, squares["n_shared"], "shared")


def leading(result: RankMatrixResult, measure: str) -> list[tuple[int, int]]:
    """The most alike first."""
    i, j = np.triu_indices(len(result._names), 1)
    order = np.argsort(-result._squares[measure][i, j], kind="stable")[:_LISTED]
    return list(zip(i[order].tolist(), j[order].tolist()))


def most_alike(result: RankMatrixResult, measure: str) -> Grid:
    names, squares = shorten_apart(result._names, 24), result._squares
    rows = [
        [
            f"{names[i]}, {names[j]}",
            *(fixed(squares[m][i, j], 2).replace(wording.UNDEFINED, "–") for m in MEASURES),
            f"{squares['n_shared'][i, j]:,}",
        ]
        for i, j in leading(result, measure)
    ]
    return Grid(["Most alike", "RBO", "Kendall", "Spearman", "shared"], rows, "lrrrr", keys=leading(result, measure))


def key(result: RankMatrixResult) -> str:
    return f"{weight_sentence(result._options)} Kendall covers all items, so its zero moves with the overlap."


def report(result: RankMatrixResult, measure: str = "rbo") -> Report:
    i, j = leading(result, measure)[0]
    return Report(
        result._title or wording.listing(result._names, 5),
        result.findings,
        [heatmap(result, measure), rank_scatter(result._pair(i, j), "The most alike")],
        [most_alike(result, measure), Note(key(result))],
        caption(result),
    )
