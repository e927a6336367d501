"""What is said about three or more ranked lists."""

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.rank_matrix import RankMatrixAnalysis
from corrmagic.names import shorten_apart
from corrmagic.views.pages.answer import Answer, Name, verdict_of
from corrmagic.views.pages.rank import weight_sentence
from corrmagic.views.pages.rank_plots import rank_scatter
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell

MEASURES = {"rbo": "Rank-biased overlap", "kendall": "Kendall", "spearman": "Spearman"}
_HEADERS = MEASURES | {"rbo": "RBO"}
_LISTED = 10


def caption(lists: RankMatrixAnalysis) -> str:
    return f"{len(lists.names)} lists, pair by pair"


def verdict(lists: RankMatrixAnalysis) -> str:
    cells = lists.most_alike("rbo")

    def write(width: int) -> Answer:
        names = shorten_apart(lists.names, width)
        (i, j), (k, m) = cells[0], cells[-1]
        most, least = (fixed(lists.squares["rbo"][cell], 2) for cell in (cells[0], cells[-1]))
        asides = [f"{names[k]} and {names[m]} are the least alike ({least})."] if len(cells) > 1 else []
        predicate = f"are the most alike at the top (rank-biased overlap {most})"
        return Answer(Name(f"{names[i]} and {names[j]}"), predicate, asides=asides, findings=lists.findings)

    return verdict_of(write)


def _heatmap(lists: RankMatrixAnalysis, measure: str) -> Heatmap:
    values = lists.squares[measure]
    # Only Spearman rests on the shared items alone.
    marked = lists.share_few_items if measure == "spearman" else np.zeros(values.shape, bool)
    return Heatmap(
        MEASURES[measure],
        tuple(lists.names),
        values,
        marked,
        lists.squares["n_shared"],
        "shared",
        lowest=0 if measure == "rbo" else -1,
    )


def _most_alike(lists: RankMatrixAnalysis, cells: list[tuple[int, int]]) -> TableBlock:
    names = shorten_apart(lists.names, 24)
    columns = [TableColumn("Most alike", [f"{names[i]}, {names[j]}" for i, j in cells], "text")]
    for measure, header in _HEADERS.items():
        columns.append(TableColumn(header, [in_a_cell(fixed(lists.squares[measure][cell], 2)) for cell in cells]))
    columns.append(TableColumn("shared", [f"{lists.squares['n_shared'][cell]:,}" for cell in cells]))
    return TableBlock(columns, keys=cells)


def report(lists: RankMatrixAnalysis, measure: str = "rbo") -> Report:
    cells = lists.most_alike(measure)[:_LISTED]
    key = f"{weight_sentence(lists.spec)} Kendall covers all items, so its zero moves with the overlap."
    return Report(
        lists.spec["title"] or wording.listing(lists.names, 5),
        verdict(lists),
        lists.findings,
        [_heatmap(lists, measure), rank_scatter(lists.pair(*cells[0]), "The most alike")],
        [_most_alike(lists, cells), Note(key)],
        caption(lists),
    )
