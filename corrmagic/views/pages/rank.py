"""What is said about two ranked lists."""

from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.rank import RankAnalysis, top_weight
from corrmagic.names import shorten, shorten_apart
from corrmagic.spec.spec import Spec
from corrmagic.views.pages import rank_plots
from corrmagic.views.pages.rank_plots import rank_text
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_STATIC_DEPTH = 20
MEASURE_NAMES = {
    "rbo": "Rank-biased overlap",
    "kendall": "Kendall, all items",
    "kendall_shared": "Kendall, shared",
    "spearman": "Spearman, shared",
    "spearman_reranked": "Spearman, reranked",
}


def caption(lists: RankAnalysis) -> str:
    numbers = lists.numbers
    return (
        f"Rank-biased overlap {fixed(numbers['rbo'])}, Kendall {fixed(numbers['kendall'])}, "
        f"Spearman {fixed(numbers['spearman'])}, "
        f"{numbers['n_shared']:,} of {wording.count(numbers['n_union'], 'item')} shared"
    )


def weight_sentence(spec: Spec) -> str:
    depth, share = top_weight(spec)
    top = "the top place carries" if depth == 1 else f"the top {depth:,} carry"
    return f"At persistence {spec['persistence']:g}, {top} {wording.percent(share)} of the weight."


def _kendall_scale(lists: RankAnalysis) -> str:
    if lists.numbers["n_shared"] == lists.numbers["n_union"]:
        return "Over every pair of items: 1 is the same order, −1 the reverse."
    disjoint, best = lists.kendall_range
    at_best = f"the best possible at these lengths is {fixed(best, 2)}" if best < 1 else "the same order scores 1"
    return (
        f"Over every pair from either list. 0 is not neutral: sharing nothing scores {fixed(disjoint, 2)}, "
        f"and {at_best}."
    )


def _measures(lists: RankAnalysis) -> Iterator[Block]:
    entered = len(lists.moves.that("entered"))
    left = len(lists.moves.that("left"))
    yield Headline(
        f"{wording.count(lists.numbers['n_shared'], 'item')} in both lists; {entered:,} entered, {left:,} left"
    )
    readings = {
        "rbo": f"0 shares nothing, 1 is identical. {weight_sentence(lists.spec)}",
        "kendall": _kendall_scale(lists),
        "kendall_shared": "The order of the shared items alone, from −1 to 1.",
        "spearman": "How well the shared items keep their places, from −1 to 1.",
        "spearman_reranked": "The same, after closing the gaps that other items leave.",
    }
    columns = [
        TableColumn("", list(MEASURE_NAMES.values()), "text"),
        TableColumn("", [fixed(lists.numbers[name]) for name in MEASURE_NAMES], "bold"),
        TableColumn("", [readings[name] for name in MEASURE_NAMES], "quiet"),
    ]
    yield TableBlock(columns)


def _pair_counts(lists: RankAnalysis) -> TableBlock:
    pairs = lists.pair_counts
    concordant, discordant, undecided = (lists.numbers[name] for name in ("concordant", "discordant", "undecided"))
    total = concordant + discordant + undecided
    kinds = [
        "Both items in both lists",
        "One absent from a list, so ranked last there",
        "One left, the other entered",
        "Both left, or both entered",
        f"Kendall = 1 − 2 × ({discordant:,} + {lists.spec['penalty']:g} × {undecided:,}) / {total:,}",
    ]
    counts = {
        "agree": [pairs.shared_agree[0], pairs.mixed_agree[0], 0, 0, concordant],
        "disagree": [pairs.shared_disagree[0], pairs.mixed_disagree[0], pairs.opposite[0], 0, discordant],
        "undecided": [pairs.shared_tied[0], pairs.mixed_tied[0], 0, pairs.same_side[0], undecided],
    }
    columns = [TableColumn(header, [f"{count:,}" for count in column]) for header, column in counts.items()]
    return TableBlock([TableColumn("", kinds, "quiet"), *columns], "How the pairs were counted", folded=True)


def _changes(lists: RankAnalysis) -> Block:
    moves = lists.moves
    entered = moves.that("entered")
    left = moves.that("left")
    sections = {
        "Moved most": moves.furthest_first[:4],
        f"Entered ({len(entered):,})": entered[:2],
        f"Left ({len(left):,})": left[:2],
    }
    places = [place for section in sections.values() for place in section]
    if not places:
        return Note("No item changed its place.")
    headings = [heading if row == 0 else "" for heading, section in sections.items() for row in range(len(section))]
    columns = [
        TableColumn("", [heading.replace(" ", "\u00a0") for heading in headings], "quiet"),
        TableColumn("", shorten_apart((str(moves.items[place]) for place in places), 34), "text"),
        TableColumn("", [f"{rank_text(moves.rank_a[place])} → {rank_text(moves.rank_b[place])}" for place in places]),
    ]
    return TableBlock(columns)


def _title(lists: RankAnalysis) -> str:
    a, b = lists.a, lists.b
    subject = f"{a.name} → {b.name}"
    if lists.query is not None:
        subject = f"Query {shorten(lists.query, 200)}: {subject}"
    sizes = f"{wording.count(len(a), 'item')} each" if len(a) == len(b) else f"{len(a):,} and {len(b):,} items"
    return f"{lists.spec['title'] or subject} · {sizes}"


def report(lists: RankAnalysis, by_depth: bool = False) -> Report:
    beside = rank_plots.overlap_by_depth(lists) if by_depth else rank_plots.slopes(lists, _STATIC_DEPTH)
    return Report(
        _title(lists),
        lists.findings,
        [rank_plots.rank_scatter(lists), beside],
        [*_measures(lists), _pair_counts(lists)],
        caption(lists),
        more=[_changes(lists)],
    )
