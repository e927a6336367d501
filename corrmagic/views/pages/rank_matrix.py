"""What is said about three or more ranked lists."""

import math
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.rank_matrix import RankMatrixAnalysis
from corrmagic.names import shorten_apart
from corrmagic.views.pages.answer import Answer, verdict_of
from corrmagic.views.pages.rank import first_of, weight_sentence
from corrmagic.views.pages.rank_plots import rank_scatter
from corrmagic.views.plot import Heatmap
from corrmagic.views.report import Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell

MEASURES = {"rbo": "Rank-biased overlap", "kendall": "Kendall", "spearman": "Spearman"}
_HEADERS = MEASURES | {"rbo": "RBO"}
_LISTED = 10
_AGREEMENT = ((1, "agree fully"), (0.7, "agree strongly"), (0.4, "agree moderately"), (0, "agree weakly"))


def caption(lists: RankMatrixAnalysis) -> str:
    return f"Kendall's W {fixed(lists.concordance.value)}, over {len(lists.names)} lists"


def verdict(lists: RankMatrixAnalysis) -> str:
    return verdict_of(partial(_answer, lists))


def _answer(lists: RankMatrixAnalysis, width: int) -> Answer:
    subject = f"the {wording.count(len(lists.names), 'list', spell=True)}"
    w = lists.concordance
    if np.isnan(w.value):
        return Answer(subject, "have no order to compare", findings=lists.findings)

    evidence = f"Kendall's W = {fixed(w.value, 2)}, {wording.p_value(w.pvalue)}"
    extent = next(words for limit, words in _AGREEMENT if w.value >= limit)
    predicate = f"{extent if w.pvalue < 0.05 or w.value == 1 else 'show no clear agreement'} ({evidence})"
    consensus = lists.consensus
    firsts = consensus["item"][: np.count_nonzero(consensus["mean_rank"] == consensus["mean_rank"][0])]
    if len(firsts) < len(lists.items):
        predicate += (
            f"; on average, {wording.listing(firsts, 2, width=width)} {'ranks' if len(firsts) == 1 else 'rank'} first"
        )
    agreement = np.nan_to_num(lists.agreement_with_others, nan=1).round(12)
    odd = np.flatnonzero(agreement == agreement.min())
    asides = []
    if len(odd) == 1:
        name = shorten_apart(lists.names, width)[odd[0]]
        asides.append(f"{name} differs most from the others (r = {fixed(agreement.min(), 2)} with their mean ranks).")
    return Answer(subject, predicate, asides=asides, findings=lists.findings)


def _consensus(lists: RankMatrixAnalysis) -> TableBlock:
    first = {name: values[:_LISTED] for name, values in lists.consensus.items()}
    ranges = [
        " to ".join(dict.fromkeys(map(wording.number, ends))) for ends in zip(first["best_rank"], first["worst_rank"])
    ]
    columns = [
        TableColumn("", shorten_apart(map(str, first["item"]), 34), "text"),
        TableColumn("mean rank", [fixed(rank, 1) for rank in first["mean_rank"]], "bold"),
        TableColumn("ranks", ranges),
    ]
    return TableBlock(columns, first_of("The consensus order", _LISTED, len(lists.items)))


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
    title = first_of("Most alike", len(cells), math.comb(len(names), 2))
    columns = [TableColumn(title, [f"{names[i]}, {names[j]}" for i, j in cells], "text")]
    for measure, header in _HEADERS.items():
        columns.append(TableColumn(header, [in_a_cell(fixed(lists.squares[measure][cell], 2)) for cell in cells]))
    columns.append(TableColumn("shared", [f"{lists.squares['n_shared'][cell]:,}" for cell in cells]))
    return TableBlock(columns, keys=cells)


def report(lists: RankMatrixAnalysis, measure: str = "rbo") -> Report:
    cells = lists.most_alike(measure)[:_LISTED]
    key = f"{weight_sentence(lists.spec)} Kendall covers all items, so its zero moves with the overlap."
    if any(len(top.items) < len(lists.items) for top in lists.tops):
        key += " In W and the consensus, the items that a list lacks tie for its last place."
    return Report(
        lists.spec["title"] or wording.listing(lists.names, 5),
        verdict(lists),
        lists.findings,
        [_heatmap(lists, measure), rank_scatter(lists.pair(*cells[0]), "The most alike")],
        [_most_alike(lists, cells), _consensus(lists), Note(key)],
        caption(lists),
    )
