"""What is said about two runs over many queries."""

from collections.abc import Iterator
from functools import partial

from corrmagic import wording
from corrmagic.analysis.quality import Quality
from corrmagic.analysis.runs import RunsAnalysis
from corrmagic.inputs.grouping import level_name
from corrmagic.names import shorten_apart
from corrmagic.views.listing import Listing, Numbers, Words
from corrmagic.views.pages import gains, runs_plots
from corrmagic.views.pages.rank import MEASURE_NAMES, weight_sentence
from corrmagic.views.report import Block, Headline, Note, Report, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, percent

_LISTED = 8


def _measure_lines(runs: RunsAnalysis) -> list[str]:
    quality = runs.quality
    found = {name: quality.gain(name) for name in quality.scores} if quality else {}
    return [f"{name} {gains.sentence(gain, gain.mean.pvalue)}" for name, gain in found.items()]


def _likeness_line(runs: RunsAnalysis) -> str:
    rbo, kendall = (fixed(runs.means[name].value) for name in ("rbo", "kendall"))
    return f"Mean rank-biased overlap {rbo}, mean Kendall {kendall}"


def caption(runs: RunsAnalysis) -> str:
    return _measure_lines(runs)[0] if runs.quality else _likeness_line(runs)


def query_listing(runs: RunsAnalysis) -> Listing:
    numbers = runs.numbers
    two_places = partial(fixed, places=2)
    columns: list[Words | Numbers] = [Words("Query", runs.queries, 30 if runs.testbed.topics else 60)]
    if runs.testbed.topics:
        columns.append(Words("text", [topic or "" for topic in runs.topics], 90))
    subsets = {}
    if runs.quality:
        leading = runs.quality.leading
        columns += [
            Numbers("gain", runs.gain, wording.signed, "bold"),
            Numbers(f"{leading} before", numbers[f"{leading}_a"], two_places),
            Numbers("after", numbers[f"{leading}_b"], two_places),
        ]
        subsets = {"Worse": runs.gain < 0, "Better": runs.gain > 0}
    columns += [
        Numbers("RBO", numbers["rbo"], two_places, "number" if runs.quality else "bold"),
        Numbers("Kendall", numbers["kendall"], two_places),
        Numbers("shared", numbers["n_shared"], partial(fixed, places=0)),
    ]
    return Listing(columns, runs.worst_first, subsets)


def _quality(runs: RunsAnalysis, quality: Quality) -> Iterator[Block]:
    found = [quality.gain(name) for name in quality.scores]
    leading = found[0]
    first_run, second_run = shorten_apart(runs.names, 40)
    verdict = gains.verdict(first_run, second_run, leading, leading.mean.pvalue, quality.confidence)
    yield Headline(verdict, f"{quality.leading} {gains.both_means(leading)}")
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
    yield Note(f"{said} p is from {leading.test}.")


def _likeness(runs: RunsAnalysis) -> Iterator[Block]:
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
    if runs.testbed.segments is None:
        return
    levels = list(runs.groups)[: runs_plots.MOST_SEGMENTS]
    groups = [runs.groups[level] for level in levels]
    columns = [
        TableColumn("", shorten_apart(map(level_name, levels), 30), "text"),
        TableColumn("queries", [f"{len(group.queries):,}" for group in groups]),
    ]
    title = f"By {runs.testbed.segments.name}"
    if runs.quality:
        found = [group.quality.gain(runs.quality.leading) if group.quality else None for group in groups]
        adjusted = list(runs.adjusted_by_segment.values())
        columns.append(TableColumn(runs.quality.leading, [gains.both_means(gain) if gain else "–" for gain in found]))
        columns += gains.gain_columns(found, runs.quality.confidence, adjusted, "adjusted p")
    columns.append(TableColumn("RBO", [in_a_cell(fixed(group.means["rbo"].value, 2)) for group in groups]))
    unlisted = len(runs.groups) - len(groups)
    yield TableBlock(columns, f"{title} ({unlisted} more in .groups)" if unlisted else title)


def report(runs: RunsAnalysis, leading_plot: str = "") -> Report:
    subject = runs.spec["title"] or " → ".join(runs.names)
    depth = f", top {runs.spec['k']}" if runs.spec["k"] else ""
    names = sorted(runs_plots.plot_names(runs), key=lambda name: name != leading_plot)
    listing = query_listing(runs)
    first_queries = listing.table(listing.order[:_LISTED], "Worst queries" if runs.quality else "Most changed queries")
    return Report(
        f"{subject} · {wording.count(len(runs.queries), 'query', 'queries')}{depth}",
        runs.findings,
        [runs_plots.plot(runs, name) for name in names[:2]],
        [*(_quality(runs, runs.quality) if runs.quality else ()), *_likeness(runs)],
        caption(runs),
        more=[*segment_blocks(runs), first_queries],
        key_numbers=[*_measure_lines(runs)[1:], _likeness_line(runs)] if runs.quality else (),
    )
