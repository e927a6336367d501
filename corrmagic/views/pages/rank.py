"""What is said about two ranked lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.overlap import weight_of_top
from corrmagic.names import shorten_apart
from corrmagic.results.rank import RankOptions, RankResult
from corrmagic.views.pages import rank_plots
from corrmagic.views.pages.rank_plots import rank_text
from corrmagic.views.report import Block, Grid, Headline, Note, Report
from corrmagic.wording import fixed

_STATIC_DEPTH = 20
_LISTED = 4
MEASURE_NAMES = {
    "rbo": "Rank-biased overlap",
    "kendall": "Kendall, all items",
    "kendall_shared": "Kendall, shared",
    "spearman": "Spearman, shared",
    "spearman_reranked": "Spearman, reranked",
}


def caption(result: RankResult) -> str:
    return (
        f"Rank-biased overlap {fixed(result.rbo)}, Kendall {fixed(result.kendall)}, "
        f"Spearman {fixed(result.spearman)}, {result.n_shared:,} of {wording.count(result.n_union, 'item')} shared"
    )


def weight_sentence(options: RankOptions) -> str:
    depth = max(round(1 / (1 - options.persistence)), 1)
    share = wording.percent(weight_of_top(min(depth, 100_000), options.persistence))
    top = "the top place carries" if depth == 1 else f"the top {depth:,} carry"
    return f"At persistence {options.persistence:g}, {top} {share} of the weight."


def _kendall_scale(result: RankResult) -> str:
    if result.n_shared == result.n_union:
        return "Over every pair of items: 1 is the same order, −1 the reverse."
    u, v, penalty = len(result._compared.a[0]), len(result._compared.b[0]), result._options.penalty

    def score(discordant: float, undecided: float, items: int) -> str:
        return fixed(1 - 4 * (discordant + penalty * undecided) / (items * (items - 1)), 2)

    disjoint = score(u * v, (u * (u - 1) + v * (v - 1)) / 2, u + v)
    best = (
        "the same order scores 1"
        if abs(u - v) < 2
        else f"the best possible at these lengths is {score(0, abs(u - v) * (abs(u - v) - 1) / 2, max(u, v))}"
    )
    return f"Over every pair from either list. 0 is not neutral: sharing nothing scores {disjoint}, and {best}."


def measures(result: RankResult) -> Iterator[Block]:
    (a,), (b,) = result._compared.a, result._compared.b
    changes = f"{len(b) - result.n_shared:,} entered, {len(a) - result.n_shared:,} left"
    yield Headline(f"{wording.count(result.n_shared, 'item')} in both lists; {changes}")
    readings = {
        "rbo": f"0 shares nothing, 1 is identical. {weight_sentence(result._options)}",
        "kendall": _kendall_scale(result),
        "kendall_shared": "The order of the shared items alone, from −1 to 1.",
        "spearman": "How well the shared items keep their places, from −1 to 1.",
        "spearman_reranked": "The same, after closing the gaps that other items leave.",
    }
    rows = [[label, fixed(getattr(result, name)), readings[name]] for name, label in MEASURE_NAMES.items()]
    yield Grid([], rows, "lbq")


def pair_counts(result: RankResult) -> Grid:
    pairs = result._compared.top_k.pairs
    kinds: tuple[tuple[str, Any, Any, Any], ...] = (
        ("Both items in both lists", pairs.shared_agree, pairs.shared_disagree, pairs.shared_tied),
        (
            "One absent from a list, so ranked last there",
            pairs.mixed_agree,
            pairs.mixed_disagree,
            pairs.mixed_tied,
        ),
        ("One left, the other entered", [0], pairs.opposite, [0]),
        ("Both left, or both entered", [0], [0], pairs.same_side),
    )
    rows = [[name, *(f"{count[0]:,}" for count in counts)] for name, *counts in kinds]
    total = result.concordant + result.discordant + result.undecided
    formula = (
        f"Kendall = 1 − 2 × ({result.discordant:,} + {result._options.penalty:g} × {result.undecided:,}) / {total:,}"
    )
    rows.append([formula, *(f"{count:,}" for count in (result.concordant, result.discordant, result.undecided))])
    return Grid(["", "agree", "disagree", "undecided"], rows, "qrrr", "How the pairs were counted", folded=True)


def changes(result: RankResult) -> Iterator[Block]:
    moves, kinds = result._moves, rank_plots.roles(result)
    a, b = moves.rank_a, moves.rank_b
    moved = np.flatnonzero((kinds == "up") | (kinds == "down"))
    sections = {
        "Moved most": moved[np.argsort(-np.abs(a - b)[moved], kind="stable")],
        "Entered": np.flatnonzero(kinds == "entered"),
        "Left": np.flatnonzero(kinds == "left"),
    }
    rows = []
    for heading, places in sections.items():
        for i, place in enumerate(places[: _LISTED if heading == "Moved most" else _LISTED - 2]):
            label = (heading if heading == "Moved most" else f"{heading} ({len(places):,})").replace(" ", "\u00a0")
            item = str(moves.items[place])
            rows.append([label * (i == 0), item, f"{rank_text(a[place])} → {rank_text(b[place])}"])
    items = shorten_apart((item for _, item, _ in rows), 34)
    rows = [[label, item, ranks] for (label, _, ranks), item in zip(rows, items)]
    yield Grid([], rows, "qlr") if rows else Note("No item changed its place.")


def report(result: RankResult, by_depth: bool = False) -> Report:
    beside = rank_plots.overlap_by_depth(result) if by_depth else rank_plots.slopes(result, _STATIC_DEPTH)
    (a,), (b,) = result._compared.a, result._compared.b
    sizes = wording.count(len(a), "item") + " each" if len(a) == len(b) else f"{len(a):,} and {len(b):,} items"
    return Report(
        f"{result._title or f'{a.name} → {b.name}'} · {sizes}",
        result.findings,
        [rank_plots.rank_scatter(result), beside],
        [*measures(result), pair_counts(result)],
        caption(result),
        more=list(changes(result)),
    )
