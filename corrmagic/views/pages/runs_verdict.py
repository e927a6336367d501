"""The verdict on any number of runs."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import Quality
from corrmagic.analysis.rankings.runs import RunsAnalysis
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.names import shorten_apart
from corrmagic.views.pages import gains, standings
from corrmagic.views.pages.answer import Answer, Estimate, Name
from corrmagic.views.pages.rank import similarity_in_words
from corrmagic.wording import fixed

if TYPE_CHECKING:
    from corrmagic.core.means import Mean

_ROOMY = 36  # below this width of a name, the verdict is short of room, and its doubts give up their details


def answer_of(board: LeaderboardAnalysis, width: int) -> Answer:
    names = shorten_apart(board.names, width)
    quality = board.quality
    if quality is None:
        answer = _of_similarity(board, names)
    elif len(names) == 1:
        mean = quality.mean(quality.leading, 0)
        answer = Answer(Name(names[0]), f"has a mean {quality.leading} of {_with_interval(mean, quality)}")
    elif len(names) == 2:
        answer = _with_doubts(_of_two(board, quality, names), board, names, 0, 1, width)
    elif quality.has_baseline:
        best = next(run for run in quality.best_first if run)
        answer = _with_doubts(_against_baseline(quality, names, best), board, names, 0, best, width)
    else:
        best, second, *_ = quality.best_first
        answer = _with_doubts(_of_the_best(quality, names), board, names, second, best, width)

    weighted = standings.weighted(board, width)
    # The overlap of two runs is no caveat to their judged quality, but a run that misses all the judgments is.
    findings = [one for one in board.findings if one.code != "low-overlap" or one.columns or not quality]
    return replace(answer, conditions=f"{weighted}, " if weighted else "", findings=findings)


def _of_similarity(board: LeaderboardAnalysis, names: list[str]) -> Answer:
    first, *others = names
    means = [board.rbo_with_first(run)[1] for run in range(1, len(names))]
    overlaps = np.nan_to_num([mean.value for mean in means])
    most, least = int(overlaps.argmax()), int(overlaps.argmin())
    rbo = Estimate("mean rank-biased overlap", means[most].value, means[most].ci, board.spec["confidence"])
    aside = "only judgments can say which is better."
    if math.isnan(rbo.value):
        return Answer(Name(f"{first} and {others[most]}"), "answer none of the same queries")
    if len(others) > 1:
        predicate = f"is the most like {first} ({rbo})"
        predicate += f", and {others[least]} the least ({fixed(overlaps[least], 2)})" if most != least else ""
        return Answer(Name(others[most]), predicate, asides=[wording.sentence_case(aside)])

    if isinstance(board, RunsAnalysis):
        changed = f"{board.top_changed:,} of {wording.count(len(board.compared), 'query', 'queries')}"
        aside = f"the first result changes in {changed}; {aside}"
    predicate = f"are {similarity_in_words(rbo.value)} at the top ({rbo})"
    return Answer(Name(f"{first} and {others[0]}"), predicate, asides=[wording.sentence_case(aside)])


def _interval(mean: "Mean", quality: Quality) -> str:
    ends = gains.interval(*mean.ci).strip("[]").replace(", ", " to ")
    return f"{wording.level(quality.confidence)} interval {ends}" if mean.ci[0] < mean.ci[1] else ""


def _with_interval(mean: "Mean", quality: Quality) -> str:
    return f"{fixed(mean.value)} ({_interval(mean, quality)})".removesuffix(" ()")


def _of_two(board: LeaderboardAnalysis, quality: Quality, names: list[str]) -> Answer:
    a, b = names
    gain = quality.gain(quality.leading)
    if not (gain.wins or gain.losses):
        return Answer(Name(b), f"equals {a} on every query, with a mean {quality.leading} of {fixed(gain.a)}")

    evidence = ", ".join(filter(None, [gains.signed(gain.mean.value), _interval(gain.mean, quality)]))
    pvalue = gain.mean.pvalue
    if board.picked_from and not math.isnan(pvalue):
        pvalue = board.picked_from.adjusted(quality.leading, pvalue)
        evidence += f"; adjusted for {board.picked_from.size:,} pairs, {wording.p_value(pvalue)}"
    change = f"{quality.leading} goes from {fixed(gain.a)} to {fixed(gain.b)} ({evidence})"
    asides = [f"{b} wins {wording.count(gain.wins, 'query', 'queries')} and loses {gain.losses:,}."]
    if board.macro:
        macro = board.macro.gain(quality.leading)
        asides.insert(0, f"With each segment counting once, it goes from {fixed(macro.a)} to {fixed(macro.b)}.")
    if pvalue < 1 - quality.confidence:
        return Answer(Name(b), f"is {'better' if gain.b > gain.a else 'worse'} than {a}: {change}", asides=asides)
    return Answer("there", f"is no clear difference between {b} and {a}: {change}", asides=asides)


def _score_and_test(quality: Quality, run: int, other: int) -> str:
    adjusted = quality.pairwise_gains[quality.leading, min(run, other), max(run, other)].adjusted
    test = "" if math.isnan(adjusted) else f", adjusted {wording.p_value(adjusted)}"
    return fixed(quality.mean(quality.leading, run).value) + test


def _of_the_best(quality: Quality, names: list[str]) -> Answer:
    best, *others = quality.best_first
    close = [run for run in others if not quality.clearly_beats(quality.leading, best, run)]
    rival = (close or others)[0]
    lead = "and clearly leads all others"
    if close:
        lead = f"though its lead over {wording.listing((names[run] for run in close), 3)} could be chance"
    score = _with_interval(quality.mean(quality.leading, best), quality)
    evidence = f"{names[rival]} has {_score_and_test(quality, rival, best)}"
    return Answer(Name(names[best]), f"has the highest {quality.leading}, {score}, {lead} ({evidence})")


def _against_baseline(quality: Quality, names: list[str], best: int) -> Answer:
    better = [names[run] for run in quality.best_first if quality.clearly_beats(quality.leading, run, 0)]
    worse = [names[run] for run in quality.best_first if quality.clearly_beats(quality.leading, 0, run)]
    found = [
        f"{wording.listing(some, 3)} {'is' if len(some) == 1 else 'are'} clearly {how}"
        for how, some in (("better", better), ("worse", worse))
        if some
    ]
    return Answer(
        f"against {names[0]}, whose {quality.leading} is {fixed(quality.mean(quality.leading, 0).value)},",
        ", and ".join(found) or "no run clearly differs",
        asides=[f"The best other run is {names[best]} ({_score_and_test(quality, best, 0)})."],
    )


def _with_doubts(answer: Answer, board: LeaderboardAnalysis, names: list[str], a: int, b: int, width: int) -> Answer:
    """Return the answer with what speaks against its comparison of run b with run a, in place of its asides."""
    assert board.quality is not None
    assert board.unjudged is not None
    doubts = []
    base = 0 if b else a  # the first run is the one that another would replace
    if segments := _segments_against(board.quality, base, b, width):
        doubts.append(f"it {segments}" if len(names) == 2 else f"against {names[base]}, {names[b]} {segments}")
    if (direction := board.unjudged.likely_direction(a, b)) is not None:
        outcome = f"put {names[b if direction > 0 else a]} ahead" if direction else "close the gap"
        assumption = ", if they are relevant as often as judged ones" if width >= _ROOMY else ""
        doubts.append(f"unjudged results could {outcome}{assumption}")
    return replace(answer, rest=f"But {', and '.join(doubts)}.", asides=()) if doubts else answer


def _segments_against(quality: Quality, a: int, b: int, width: int) -> str:
    """Return what run b loses and gains by segment, if some segment clearly does not go as the whole does."""
    whole = quality.between(quality.leading, a, b).mean
    found = sorted(quality.by_segment(a, b).items(), key=lambda entry: entry[1].gain.mean.value)
    changes = {level: one.gain.mean.value for level, one in found}
    clear = [level for level, one in found if one.adjusted < 1 - quality.confidence]
    direction = quality.direction_of(whole)
    against = [level for level in clear if np.sign(changes[level]) != direction]
    if not against:
        return ""

    # A loss of the whole must come from somewhere, even if no segment shows it clearly.
    losers = [level for level in clear if changes[level] < 0] or [level for level in changes if whole.value < 0][:1]
    winners = [level for level in reversed(against) if changes[level] > 0 and (width >= _ROOMY or not losers)]
    said = []
    for verb, levels in (("gains", winners), ("loses", losers)):
        labels = shorten_apart(map(level_name, levels), width)
        sizes = [f"{gains.size(changes[level])} in {label}" for level, label in zip(levels, labels)]
        said += (
            [f"{verb} {wording.listing(sizes, 2 if width >= _ROOMY else 1, width=2 * width + 20)}"] if levels else []
        )
    return ", while it ".join(said)
