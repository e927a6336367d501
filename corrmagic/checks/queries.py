"""`missing-queries`, `low-overlap` and short lists, over the queries of two runs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from corrmagic import wording
from corrmagic.checks.rankings import LOW_OVERLAP
from corrmagic.core.arrays import Floats, Ints
from corrmagic.finding import Finding
from corrmagic.inputs.runs import Run


def _queries(n: int) -> str:
    return wording.count(n, "query", "queries")


def about_missing(a: Run, b: Run, shared: Sequence[str]) -> Finding | None:
    compared = set(shared)
    lacking = {
        run.name: [q for q in other.lists if q not in compared and not run.lists.get(q)]
        for run, other in ((a, b), (b, a))
    }
    said = [f"{name} has no results for {wording.listing(queries, 4)}" for name, queries in lacking.items() if queries]
    if not (total := len((a.lists.keys() | b.lists.keys()) - compared)):
        return None
    message = f"{_queries(total)} left out of every number: {'; '.join(said)}."
    return Finding("missing-queries", "warning" if total > len(shared) / 20 else "note", message)


def about_overlaps(overlap: Floats) -> Finding | None:
    low, none = int((overlap < LOW_OVERLAP).sum()), int((overlap == 0).sum())
    if not low:
        return None
    message = f"In {low:,} of {_queries(len(overlap))} the lists share under {LOW_OVERLAP:.0%} of their items"
    message += f", in {none:,} none. " if none else ". "
    if none == len(overlap):
        return Finding("low-overlap", "warning", message + "Check that both runs write their ids alike.")
    message += "There, the measures on shared items rest on little: read the rank-biased overlap."
    return Finding("low-overlap", "warning" if 2 * low > len(overlap) else "note", message)


def about_lengths(lengths: Mapping[str, Ints], k: int | None) -> Finding | None:
    full = k or max(int(np.median(side)) for side in lengths.values())
    short = [f"{(side < full).sum():,} in {name}" for name, side in lengths.items() if (side < full).any()]
    if not short:
        return None
    message = f"Some lists are shorter than {full:,} items: {wording.listing(short)}. Unequal lengths lower Kendall."
    return Finding("small-n", "note", message)


def about_judgments(gain: Floats, unjudged_a: float, unjudged_b: float) -> Iterator[Finding]:
    if without := int(np.isnan(gain).sum()):
        yield Finding("missing-queries", "note", f"No judgments for {_queries(without)}, which nDCG leaves out.")
    if unjudged_a == unjudged_b == 1:
        message = "The judgments name none of the runs' items, so nDCG is 0. Check that they write their ids alike."
        yield Finding("low-overlap", "warning", message)
    elif max(unjudged_a, unjudged_b) > 0.5 or abs(unjudged_a - unjudged_b) > 0.1:
        message = (
            f"Nobody judged {wording.percent(unjudged_a)} of the first run's results and {wording.percent(unjudged_b)} "
            "of the second's. They count as not relevant, so nDCG can undersell a run that finds new items."
        )
        yield Finding("low-overlap", "warning" if abs(unjudged_a - unjudged_b) > 0.1 else "note", message)
