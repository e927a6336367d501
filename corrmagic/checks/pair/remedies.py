"""The ways to answer a warning. Each is tried, and offered only if the warning then goes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, Outcome, Remedy
from corrmagic.inputs.rows.sample import Sample

_MOST_LOST_TO_A_LOG = 0.03  # the share of the rows that may lie at or below zero
_LEAST_RATIO_FOR_A_LOG = 2  # over a narrower range, such as years, a logarithm is all but straight
_COST_OF_A_LOG = 0.02  # in r, so that one log scale wins where two do no better


@dataclass(frozen=True)
class LogScale:
    remedy: Remedy
    outcome: Outcome
    words: str  # "a log scale for dose"
    gain: str  # ", and r is then +0.93", or nothing if r would read the same


def exclusion(sample: Sample, rows: Iterable[int]) -> Remedy:
    """The remedy replaces `exclude`, so it repeats the rows that are out already."""
    return {"exclude": sorted({*sample.excluded, *rows})}


def cure(evidence: Evidence, code: str, **remedy: Any) -> Outcome | None:
    """What the remedy gives, if it clears the warning."""
    outcome = evidence.trial(remedy)
    return outcome if outcome and code not in outcome.warnings else None


def best_log_scale(evidence: Evidence, clears: set[str], least_r: float) -> LogScale | None:
    """Of the log scales that clear these warnings and keep r at least this strong, the one with the strongest."""

    def merit(scale: LogScale) -> float:
        return abs(scale.outcome.r) - _COST_OF_A_LOG * len(scale.remedy["log"])

    strong = [scale for scale in _log_scales(evidence) if abs(scale.outcome.r) >= least_r]
    return next((one for one in sorted(strong, key=merit, reverse=True) if not clears & one.outcome.warnings), None)


def _log_scales(evidence: Evidence) -> Iterator[LogScale]:
    sample = evidence.sample
    names = {
        axis: column.name for axis, column in zip("xy", sample.observations.columns) if _takes_a_log(evidence, axis)
    }
    for axes in ("x", "y", "xy"):
        if not set(axes) <= names.keys():
            continue
        remedy = {"log": "".join(sorted(axes + sample.log))}
        outcome = evidence.trial(remedy)
        if outcome is None:
            continue
        words = f"a log scale for {wording.listing(names[axis] for axis in axes)}"
        if outcome.n < len(sample):
            words += f" (which leaves out {wording.count(len(sample) - outcome.n, 'row')} with no logarithm)"
        r = wording.signed(outcome.r)
        yield LogScale(remedy, outcome, words, "" if r == wording.signed(evidence.r) else f", and r is then {r}")


def _takes_a_log(evidence: Evidence, axis: str) -> bool:
    sample = evidence.sample
    column = sample.observations.columns["xy".index(axis)]
    if column.kind != "number" or axis in sample.log:
        return False
    values = column.values[sample.rows[evidence.places]] + float(column.origin)
    positive = values[values > 0]
    lost = np.count_nonzero(values <= 0)
    if lost > max(1, _MOST_LOST_TO_A_LOG * len(values)) or not len(positive):
        return False
    return bool(positive.max() / _LEAST_RATIO_FOR_A_LOG > positive.min())
