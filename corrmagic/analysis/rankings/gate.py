"""A gate, which fails a run that may be worse than the first one by more than a tolerance."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis
from corrmagic.analysis.rankings.quality import ALL_QUERIES, Quality
from corrmagic.core.arrays import Ints
from corrmagic.core.means import mean_of
from corrmagic.core.multiplicity import holm
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rankings.ranking import is_score
from corrmagic.spec.language import spell


def failure(board: LeaderboardAnalysis, tolerance: float) -> str:
    """Return why the gate fails, or "" if it passes. Refuse what a gate cannot judge."""
    quality = board.quality
    if quality is None or len(board.runs) < 2:
        raise CorrmagicError(f"A gate needs two or more runs, and {spell('qrels')} to say which is better.")
    if not (is_score(tolerance) and tolerance >= 0):
        raise CorrmagicError(f"A gate's tolerance is a loss from 0, such as 0.01, not {tolerance!r}.")
    if incomplete := next((one for one in board.findings if one.code == "incomplete"), None):
        raise CorrmagicError(f"A gate cannot judge incomplete responses. {incomplete}")
    if not quality.scores[quality.leading][0].any():
        raise CorrmagicError(
            f"{board.names[0]} scores 0 on every query, so any run would pass. Check its ids against the judgments."
        )
    if tolerance >= (most_to_lose := quality.mean(quality.leading, 0).value):
        raise CorrmagicError(
            f"A gate of {tolerance:g} could never fail, as {board.names[0]} has only {wording.fixed(most_to_lose)} "
            f"of {quality.leading} to lose. Give a loss in those units, such as {most_to_lose / 50:.1g}."
        )
    losses = [*_possible_losses(quality, tolerance), *_clear_losses(quality, float(tolerance))]
    return f"The gate fails: {wording.listing(losses, width=200)}, and {tolerance:g} is allowed." if losses else ""


def _possible_losses(quality: Quality, tolerance: float) -> Iterator[str]:
    """Name the runs whose interval in the leading measure does not rule out too large a loss."""
    for place, run in enumerate(quality.runs[1:], 1):
        gain = quality.gain(quality.leading, place)
        low = gain.mean.ci[0]
        if gain.by_query.any() and math.isnan(low):
            yield f"{run.name} has too few queries to bound its loss"
        elif gain.by_query.any() and low <= -tolerance:
            yield f"{run.name} may lose {wording.number(-low, 3)} of {quality.leading}"


def _clear_losses(quality: Quality, tolerance: float) -> list[str]:
    """Name the segments and further measures that clearly lose too much. A small segment is never sure not to."""
    leading, *further = quality.scores
    parts: list[tuple[str, str, Ints | slice]] = [
        (f" in {level_name(level)}", leading, places) for level, places in quality.places_by_segment.items()
    ]
    parts += [("", measure, ALL_QUERIES) for measure in further]
    losses, margins = [], []
    for where, measure, places in parts:
        for place, run in enumerate(quality.runs[1:], 1):
            gain = quality.between(measure, 0, place, places)
            losses.append(f"{run.name} loses {wording.number(-gain.mean.value, 3)} of {measure}{where}")
            margins.append(mean_of(gain.by_query + tolerance, quality.confidence, quality.weights_at(places)))
    is_clear = holm(np.array([margin.pvalue for margin in margins])) < 1 - quality.confidence
    return [loss for loss, margin, clear in zip(losses, margins, is_clear) if clear and margin.value < 0]
