"""What is said about two ranked lists."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.moves import Moves, Standing
from corrmagic.analysis.rankings.rank import Query, RankAnalysis
from corrmagic.analysis.rankings.similarity import top_weight
from corrmagic.core.arrays import Ints
from corrmagic.inputs.rankings.run import texts_of
from corrmagic.names import shorten, shorten_apart
from corrmagic.spec.spec import Spec
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import rank_plots
from corrmagic.views.pages.answer import Answer, Name, verdict_of
from corrmagic.views.pages.rank_plots import grade_text, item_names, rank_texts
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed

_STATIC_DEPTH = 20
_LISTED = 8
_MOST_MISSES = 200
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


def first_of(title: str, shown: int, total: int) -> str:
    """Return the title of a list, which says so if the list is cut."""
    return f"{title} (the first {shown:,} of {total:,})" if shown < total else title


def similarity_in_words(rbo: float) -> str:
    limits = ((0.999, "the same"), (0.85, "very alike"), (0.6, "fairly alike"), (0.3, "rather different"))
    return next((words for limit, words in limits if rbo >= limit), "very different")


def verdict(lists: RankAnalysis) -> str:
    numbers = lists.numbers

    def write(width: int) -> Answer:
        shared = f"{numbers['n_shared']:,} of their {wording.count(numbers['n_union'], 'item')}"
        shared = "all their items" if numbers["n_shared"] == numbers["n_union"] else shared
        shared += f" in the top {lists.spec['k']:,}" if lists.is_cut else ""
        overlap = f"rank-biased overlap {fixed(numbers['rbo'], 2)}"
        asides = [
            f"{name} {'goes from' if len(scores) > 1 else 'is'} {' to '.join(map(fixed, scores))}."
            for name, scores in (lists.query.measures.items() if lists.query else ())
        ]
        return Answer(
            Name(" and ".join(shorten_apart((lists.a.name, lists.b.name), width))),
            f"are {similarity_in_words(numbers['rbo'])} at the top ({overlap}), and share {shared}",
            asides=asides or _largest_change(lists, width),
            findings=lists.findings,
            accounts_for={"low-overlap"},
        )

    return verdict_of(write)


def _largest_change(lists: RankAnalysis, width: int) -> list[str]:
    largest = lists.largest_changes[:1]
    if not len(largest):
        return []
    moves = lists.true_moves
    before, after = (rank_texts(side, largest)[0].lstrip("=") for side in (moves.a, moves.b))
    changes = {"entered": f"enters at {after}", "left": f"was at {before} and drops out"}
    change = changes.get(moves.outcomes[largest[0]], f"moves from {before} to {after}")
    return [f"The largest change near the top is that {item_names(lists, [lists.ids[largest[0]]], width)[0]} {change}."]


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


def _sharing(lists: RankAnalysis) -> Headline:
    entered, left = (len(lists.moves.that(outcome)) for outcome in ("entered", "left"))
    where = f"the top {lists.spec['k']:,} of both" if lists.is_cut else "both lists"
    return Headline(
        f"{wording.count(lists.numbers['n_shared'], 'item')} in {where}; {entered:,} entered, {left:,} left"
    )


def _measures(lists: RankAnalysis) -> TableBlock:
    readings = {
        "rbo": f"0 shares nothing, 1 is identical. {weight_sentence(lists.spec)}",
        "kendall": _kendall_scale(lists),
        "kendall_shared": "The order of the shared items alone, from −1 to 1.",
        "spearman": "How well the shared items keep their places, from −1 to 1.",
        "spearman_reranked": "The same, after closing the gaps that other items leave.",
    }
    rows = [(label, lists.numbers[name], readings[name]) for name, label in MEASURE_NAMES.items()]
    rows.append(("AP correlation", lists.tau_ap, "As Kendall, shared, but errors near the top count most."))
    labels, values, remarks = zip(*rows)
    columns = [
        TableColumn("", labels, "text"),
        TableColumn("", list(map(fixed, values)), "bold"),
        TableColumn("", remarks, "quiet"),
    ]
    return TableBlock(columns) if lists.grades is None else TableBlock(columns, "Rank correlations", folded=True)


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


def _item_columns(lists: RankAnalysis, moves: Moves, places: Ints) -> list[TableColumn]:
    ranks = (rank_texts(side, places) for side in (moves.a, moves.b))
    return [
        TableColumn("", item_names(lists, texts_of([moves.items[place] for place in places]), 34), "text"),
        TableColumn("", [f"{in_a} → {in_b}" for in_a, in_b in zip(*ranks)]),
    ]


def _changes(lists: RankAnalysis) -> Block:
    largest = lists.largest_changes
    if not len(largest):
        return Note("No item changed its place.")
    places = largest[:_LISTED]
    return TableBlock(
        _item_columns(lists, lists.true_moves, places), first_of("Largest changes", _LISTED, len(largest))
    )


def _relevant_changes(lists: RankAnalysis, query: Query) -> Iterator[Block]:
    moves = lists.relevant_moves
    moved = np.count_nonzero(lists.effects)
    places = np.argsort(-np.abs(lists.effects), kind="stable")[: min(moved, _LISTED)]
    grades = TableColumn("", [f"★{grade_text(query.grades[moves.items[place]])}" for place in places], "quiet")
    title = first_of("Relevant items whose move counts", _LISTED, int(moved))
    yield TableBlock([grades, *_item_columns(lists, moves, places)], title) if moved else _changes(lists)
    if missed := list(compress(moves.items, np.isnan(moves.a.first) & np.isnan(moves.b.first))):
        yield Note(f"Relevant, but in neither list: {wording.listing(item_names(lists, missed, 34), 5)}.")


def _missed_neighbours(lists: RankAnalysis, query: Query) -> Block:
    """Return the exact neighbours that a run lacks, or ranks below the measure's depth, with their ranks."""
    moves = lists.relevant_moves
    scored = len(query.measures[query.leading.name])
    sides = dict(list(zip(shorten_apart([lists.a.name, lists.b.name], 16), (moves.a, moves.b)))[-scored:])
    is_missed = {name: ~(side.first <= (query.leading.depth or np.inf)) for name, side in sides.items()}
    missed = np.flatnonzero(np.any(list(is_missed.values()), axis=0))
    if not len(missed):
        return Note("No exact neighbour is missed.")

    places = missed[:_MOST_MISSES]
    columns = [
        TableColumn("exact", [f"{place + 1:,}" for place in places]),
        TableColumn("", item_names(lists, (moves.items[place] for place in places), 34), "text"),
    ]
    for name, side in sides.items():
        ranks = zip(rank_texts(side, places), is_missed[name][places])
        columns.append(
            TableColumn(name, [f"missed ({rank})".removesuffix(" (–)") if no else rank for rank, no in ranks])
        )
    counts = " and ".join(f"{name} misses {misses.sum():,}" for name, misses in is_missed.items())
    title = f"Of {wording.count(len(moves.items), 'exact neighbour')}, {counts}"
    return TableBlock(columns, first_of(title, _MOST_MISSES, len(missed)))


def _quality(lists: RankAnalysis) -> Iterator[Headline]:
    for name, scores in lists.query.measures.items() if lists.query else ():
        yield Headline(name, " → ".join(map(fixed, scores)))


def item_listing(lists: RankAnalysis) -> Listing:
    """Return every item of either list."""
    moves = lists.moves
    places = np.arange(len(moves.items))

    def rank_column(header: str, standing: Standing) -> Numbers:
        return Numbers(header, standing.ranks, lambda place: rank_texts(standing, np.array([place]))[0], written=places)

    columns: list[Words | Numbers] = [Words("Item", list(map(str, moves.items)), 20 if lists.titles else 40)]
    if lists.titles:
        columns.append(Words("title", [lists.titles.get(item, "") for item in lists.ids], 50))
    columns += [rank_column("before", lists.true_moves.a), rank_column("after", lists.true_moves.b)]
    subsets = {outcome.title(): moves.outcomes == outcome for outcome in ("entered", "left")}
    if lists.grades is not None:
        columns.append(Numbers("grade", lists.grades, grade_text))
        subsets["Relevant"] = lists.is_relevant
    return Listing(columns, places, subsets)


def _title(lists: RankAnalysis) -> str:
    a, b = lists.a, lists.b
    subject = f"{a.name} → {b.name}"
    if query := lists.query:
        text = f" “{shorten(query.text, 200)}”" if query.text else ""
        subject = f"Query {shorten(query.id, 200)}{text}: {subject}"
    in_a, in_b = map(len, (lists.whole_a, lists.whole_b) if lists.is_cut else (a.items, b.items))
    sizes = f"{wording.count(in_a, 'item')} each" if in_a == in_b else f"{in_a:,} and {in_b:,} items"
    sizes = f"top {lists.spec['k']:,} of {sizes}" if lists.is_cut else sizes
    return f"{lists.spec['title'] or subject} · {sizes}"


def report(lists: RankAnalysis, by_depth: bool = False) -> Report:
    beside = rank_plots.overlap_by_depth(lists) if by_depth else rank_plots.slopes(lists, _STATIC_DEPTH)
    blocks: list[Block] = [*_quality(lists), _sharing(lists), _measures(lists), _pair_counts(lists)]
    details = [_changes(lists)]
    if (query := lists.query) and query.grades:
        details = [_missed_neighbours(lists, query)] if query.is_against_exact else [*_relevant_changes(lists, query)]
    return Report(
        _title(lists),
        verdict(lists),
        lists.findings,
        [rank_plots.rank_scatter(lists), beside],
        blocks,
        caption(lists),
        more=details,
        key_numbers=[f"{block.text} {block.aside}" for block in _quality(lists)],
    )
