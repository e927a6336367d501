"""What is said about two ranked lists."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.moves import Standing
from corrmagic.analysis.rankings.rank import Query, RankAnalysis
from corrmagic.analysis.rankings.similarity import top_weight
from corrmagic.core.arrays import Ints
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


def similarity_in_words(rbo: float) -> str:
    limits = ((0.999, "the same"), (0.85, "very alike"), (0.6, "fairly alike"), (0.3, "rather different"))
    return next((words for limit, words in limits if rbo >= limit), "very different")


def verdict(lists: RankAnalysis) -> str:
    numbers = lists.numbers

    def write(width: int) -> Answer:
        shared = f"{numbers['n_shared']:,} of their {wording.count(numbers['n_union'], 'item')}"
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
    changes = {"entered": f"enters at {after}", "left": f"was at {before} and is gone"}
    change = changes.get(moves.outcomes[largest[0]], f"moves from {before} to {after}")
    return [f"The largest change is that {shorten(item_names(lists, largest)[0], width)} {change}."]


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
    rows = [(label, lists.numbers[name], readings[name]) for name, label in MEASURE_NAMES.items()]
    rows.append(("AP correlation", lists.tau_ap, "As Kendall, shared, but errors near the top count most."))
    labels, values, remarks = zip(*rows)
    columns = [
        TableColumn("", labels, "text"),
        TableColumn("", list(map(fixed, values)), "bold"),
        TableColumn("", remarks, "quiet"),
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


def _item_columns(lists: RankAnalysis, places: Ints) -> list[TableColumn]:
    ranks = (rank_texts(side, places) for side in (lists.true_moves.a, lists.true_moves.b))
    return [
        TableColumn("", shorten_apart(item_names(lists, places), 34), "text"),
        TableColumn("", [f"{in_a} → {in_b}" for in_a, in_b in zip(*ranks)]),
    ]


def _changes(lists: RankAnalysis) -> Block:
    moves = lists.moves
    entered = moves.that("entered")
    left = moves.that("left")
    changes = lists.largest_changes
    sections = {
        "Moved most": changes[np.isin(moves.outcomes[changes], ["up", "down"])][:4],
        f"Entered ({len(entered):,})": entered[:2],
        f"Left ({len(left):,})": left[:2],
    }
    places = np.concatenate(list(sections.values()))
    if not len(places):
        return Note("No item changed its place.")
    headings = [heading if row == 0 else "" for heading, section in sections.items() for row in range(len(section))]
    first_column = TableColumn("", [heading.replace(" ", "\u00a0") for heading in headings], "quiet")
    return TableBlock([first_column, *_item_columns(lists, places)])


def _relevant_changes(lists: RankAnalysis) -> Block | None:
    places = lists.relevant_by_effect[:_LISTED]
    if lists.grades is None or not len(places):
        return None
    grades = TableColumn("", [f"★{grade_text(grade)}" for grade in lists.grades[places]], "quiet")
    return TableBlock([grades, *_item_columns(lists, places)], "Relevant items whose move counts most")


def _details(lists: RankAnalysis) -> Iterator[Block]:
    if lists.query and lists.query.is_against_exact:
        yield _exact_neighbours(lists, lists.query)
        return
    yield _relevant_changes(lists) or _changes(lists)
    if lists.query:
        moves = lists.relevant_moves
        if missed := list(compress(_relevant_names(lists), np.isnan(moves.a.first) & np.isnan(moves.b.first))):
            yield Note(f"Relevant, but in neither list: {wording.listing(missed, 5, width=34)}.")


def _relevant_names(lists: RankAnalysis) -> list[str]:
    return [lists.titles.get(item) or item for item in lists.relevant_moves.items]


def _exact_neighbours(lists: RankAnalysis, query: Query) -> TableBlock:
    """With their ranks in each run. If there is no room for all, those that a run misses are kept."""
    moves = lists.relevant_moves
    names = _relevant_names(lists)
    is_in_both = np.maximum(moves.a.first, moves.b.first) <= len(names)
    places = np.sort(np.argsort(is_in_both, kind="stable")[:_STATIC_DEPTH])
    columns = [
        TableColumn("exact", [f"{place + 1:,}" for place in places]),
        TableColumn("", shorten_apart([names[place] for place in places], 34), "text"),
    ]
    runs = [
        TableColumn(name, [rank.replace("–", "missed") for rank in rank_texts(side, places)])
        for name, side in zip(shorten_apart([lists.a.name, lists.b.name], 16), (moves.a, moves.b))
    ]
    scored = len(query.measures[query.leading.name])
    return TableBlock(columns + runs[-scored:], "The exact neighbours, and their ranks")


def _quality(lists: RankAnalysis) -> Iterator[Headline]:
    for name, scores in lists.query.measures.items() if lists.query else ():
        yield Headline(name, " → ".join(map(fixed, scores)))


def item_listing(lists: RankAnalysis) -> Listing:
    """Every item of either list."""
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
    sizes = f"{wording.count(len(a), 'item')} each" if len(a) == len(b) else f"{len(a):,} and {len(b):,} items"
    return f"{lists.spec['title'] or subject} · {sizes}"


def report(lists: RankAnalysis, by_depth: bool = False) -> Report:
    beside = rank_plots.overlap_by_depth(lists) if by_depth else rank_plots.slopes(lists, _STATIC_DEPTH)
    return Report(
        _title(lists),
        verdict(lists),
        lists.findings,
        [rank_plots.rank_scatter(lists), beside],
        [*_quality(lists), *_measures(lists), _pair_counts(lists)],
        caption(lists),
        more=list(_details(lists)),
        key_numbers=[f"{block.text} {block.aside}" for block in _quality(lists)],
    )
