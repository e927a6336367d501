"""What is said about two runs over many queries."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.listing import Listing, Numbers, Selection, Words
from corrmagic.views.pages import gains, runs_plots, runs_verdict, standings
from corrmagic.views.pages.rank import MEASURE_NAMES, weight_sentence
from corrmagic.views.pages.rank_plots import item_names, rank_texts
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, percent

_LISTED = 8
verdict = runs_verdict.verdict


def _measure_lines(runs: RunsAnalysis) -> list[str]:
    quality = runs.quality
    found = {name: quality.gain(name) for name in quality.scores} if quality else {}
    return [f"{name} {gains.in_one_line(gain, gain.mean.pvalue)}" for name, gain in found.items()]


def _similarity_line(runs: RunsAnalysis) -> str:
    rbo, kendall = (fixed(runs.means[name].value) for name in ("rbo", "kendall"))
    return f"Mean rank-biased overlap {rbo}, mean Kendall {kendall}"


def caption(runs: RunsAnalysis) -> str:
    return _measure_lines(runs)[0] if runs.quality else _similarity_line(runs)


def _why(runs: RunsAnalysis, place: int) -> str:
    """The move that did most to the query's gain."""
    gain = runs.gain[place]
    if not abs(gain) > 0:
        return ""
    try:
        lists = runs.query(place)
    except CorrmagicError:
        return f"no results {'after' if gain < 0 else 'before'}"
    effects = lists.effects * np.sign(gain)
    if effects.max() <= 0:
        return ""
    item = np.array([effects.argmax()])
    before, after = (
        rank_texts(side, item)[0].replace("–", "absent") for side in (lists.true_moves.a, lists.true_moves.b)
    )
    why = f"★ {shorten(item_names(lists, item)[0], 24)}: {before} → {after}"
    is_unjudged = np.isnan(lists.grades) if lists.grades is not None else False
    old, new = (np.count_nonzero(is_unjudged & (side.first <= runs.depth)) for side in (lists.moves.a, lists.moves.b))
    return f"{why}; {new - old} more unjudged" if gain < 0 and new > old + 1 else why


def query_listing(runs: RunsAnalysis, *, with_reasons: bool = True) -> Listing:
    numbers = runs.numbers
    two_places = partial(fixed, places=2)
    columns: list[Words | Numbers] = [Words("Query", runs.queries, 30 if runs.collection.topics else 60)]
    if runs.collection.topics:
        columns.append(Words("text", [topic or "" for topic in runs.topics], 90))
    subsets = {}
    if runs.quality:
        leading = runs.quality.leading
        columns += [
            Numbers("gain", runs.gain, gains.signed, "bold"),
            Numbers(f"{leading} before", numbers[f"{leading}_a"], two_places),
            Numbers("after", numbers[f"{leading}_b"], two_places),
        ]
        subsets = {"Worse": runs.gain < 0, "Better": runs.gain > 0}
    columns += [
        Numbers("RBO", numbers["rbo"], two_places, "number" if runs.quality else "bold"),
        Numbers("Kendall", numbers["kendall"], two_places),
        Numbers("shared", numbers["n_shared"], partial(fixed, places=0)),
    ]
    if runs.quality and with_reasons:
        columns[-2:] = [Numbers("why", runs.gain, partial(_why, runs), "quiet", np.arange(len(runs.queries)))]
    return Listing(columns, runs.worst_first, subsets)


def _first_queries(runs: RunsAnalysis) -> Block:
    listing = query_listing(runs)
    if runs.quality is None:
        return listing.table(listing.order[:_LISTED], "Most changed queries")
    worse = listing.rows(Selection(subset="Worse"))
    return listing.table(worse[:_LISTED], "Queries that lost most") if len(worse) else Note("No query got worse.")


def _origins(runs: RunsAnalysis) -> Iterator[Block]:
    if found := runs.origins:
        columns = [
            TableColumn("Rank before", [origin.ranks for origin in found], "text"),
            TableColumn("results", [f"{origin.results:,}" for origin in found]),
        ]
        if runs.quality:
            columns.append(TableColumn("relevant", [f"{origin.relevant:,}" for origin in found]))
        yield TableBlock(columns, f"Where the new top {runs.depth:,} came from")


def _quality(runs: RunsAnalysis, quality: Quality) -> Iterator[Block]:
    found = [quality.gain(name) for name in quality.scores]
    leading = found[0]
    second_run = shorten_apart(runs.names, 40)[1]
    yield Headline(quality.leading, gains.both_means(leading))
    columns = [TableColumn("", list(quality.scores), "text")]
    if len(found) > 1:
        columns.append(TableColumn("means", list(map(gains.both_means, found))))
    yield TableBlock(columns + gains.gain_columns(found, quality.confidence, [gain.mean.pvalue for gain in found]))
    said = (
        f"In {quality.leading}, {second_run} wins {leading.wins:,}, loses {leading.losses:,} and draws "
        f"{leading.draws:,} of {wording.count(len(leading.by_query), 'judged query', 'judged queries')}."
    )
    if not quality.is_against_exact:
        said += f" Results nobody judged: {' → '.join(map(percent, quality.unjudged(quality.measures[0].depth)))}."
    yield Note(f"{said} p is from {leading.test}{'' if quality.weights is None else ', weighted'}.")


def _similarity(runs: RunsAnalysis) -> Iterator[Block]:
    compared = len(runs.compared)
    yield Headline(f"The top result changed in {runs.top_changed:,} of {compared:,}", percent(runs.top_changed_share))
    means = [runs.means[name] for name in MEASURE_NAMES]
    columns = [
        TableColumn("Mean over queries", list(MEASURE_NAMES.values()), "text"),
        TableColumn("", [fixed(mean.value) for mean in means], "bold"),
        TableColumn(f"{wording.level(runs.spec['confidence'])} interval", [wording.interval(*m.ci) for m in means]),
    ]
    yield TableBlock(columns)
    note = weight_sentence(runs.spec)
    skipped = compared - min(mean.n for mean in means)
    if skipped:
        note += f" The means on shared items skip {wording.count(skipped, 'query', 'queries')} with too few."
    yield Note(note)


def segment_blocks(runs: RunsAnalysis) -> Iterator[Block]:
    if runs.collection.segments is None:
        return
    levels = list(runs.groups)[: runs_plots.MOST_SEGMENTS]
    groups = [runs.groups[level] for level in levels]
    columns = [
        TableColumn("", shorten_apart(map(level_name, levels), 30), "text"),
        TableColumn("queries", [f"{len(group.queries):,}" for group in groups]),
    ]
    title = f"By {runs.collection.segments.name}"
    if runs.quality:
        found = [group.quality.gain(runs.quality.leading) if group.quality else None for group in groups]
        tested = runs.quality.by_segment(0, 1)
        adjusted = [tested[level].adjusted if level in tested else math.nan for level in levels]
        columns.append(TableColumn(runs.quality.leading, [gains.both_means(gain) if gain else "–" for gain in found]))
        columns += gains.gain_columns(found, runs.quality.confidence, adjusted, "adjusted p")
    columns.append(TableColumn("RBO", [in_a_cell(fixed(group.means["rbo"].value, 2)) for group in groups]))
    unlisted = len(runs.groups) - len(groups)
    yield TableBlock(columns, f"{title} ({unlisted} more in .groups)" if unlisted else title)
    if runs.macro:
        gain = runs.macro.gain(runs.macro.leading)
        yield Note(f"With each segment counting once: {gains.in_one_line(gain, gain.mean.pvalue)}.")


def report(runs: RunsAnalysis, leading_plot: str = "") -> Report:
    names = sorted(runs_plots.plot_names(runs), key=lambda name: name != leading_plot)
    return Report(
        standings.subject(runs, " → ".join(runs.names), len(runs.queries)),
        verdict(runs),
        runs.findings,
        [runs_plots.plot(runs, name) for name in names[:2]],
        [*(_quality(runs, runs.quality) if runs.quality else ()), *_similarity(runs)],
        caption(runs),
        more=[_first_queries(runs), *segment_blocks(runs), *_origins(runs), *standings.coverage_notes(runs)],
        key_numbers=[*_measure_lines(runs)[1:], _similarity_line(runs)] if runs.quality else (),
    )
