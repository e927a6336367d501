"""`missing-queries` and `low-overlap`, over the queries of runs and their judgments."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, compress

import numpy as np

from corrmagic import wording
from corrmagic.checks.rankings.lists import LOW_OVERLAP
from corrmagic.core.arrays import Floats
from corrmagic.core.means import effective_size
from corrmagic.core.measures.table import Measure
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.run import Run, in_order
from corrmagic.spec.language import spell

_MANY_MISSING = 0.05
_UNEVENLY_JUDGED = 0.1
_FEWEST_EFFECTIVE = 10


def _queries(n: int) -> str:
    return wording.count(n, "query", "queries")


def _who_lacks(runs: Sequence[Run], queries: Sequence[str]) -> str:
    lacking = {run.name: in_order(compress(queries, run.lengths_of(queries) == 0)) for run in runs}
    said = [f"{name} has no results for {wording.listing(some, 4)}" for name, some in lacking.items() if some]
    return "; ".join(said[:3]) + (f"; and so for {len(said) - 3} more runs" if len(said) > 3 else "")


def _lacking(runs: Sequence[Run], queries: Sequence[str]) -> tuple[str, ...]:
    return tuple(run.name for run in runs if not run.lengths_of(queries).all())


def _all_queries(runs: Sequence[Run]) -> set[str]:
    return set(chain.from_iterable(run.queries for run in runs))


def about_missing(runs: Sequence[Run], used: Collection[str], of_what: str = "every number") -> Finding | None:
    left_out = list(_all_queries(runs).difference(used))
    if not left_out:
        return None
    message = f"{_queries(len(left_out))} left out of {of_what}: {_who_lacks(runs, left_out)}."
    is_serious = len(left_out) > _MANY_MISSING * len(used)
    return Finding("missing-queries", "warning" if is_serious else "note", message, columns=_lacking(runs, left_out))


def about_unanswered(runs: Sequence[Run], judged: Sequence[str]) -> Iterator[Finding]:
    is_unanswered = np.array([run.lengths_of(judged) == 0 for run in runs])
    by_any = int(is_unanswered.any(axis=0).sum())
    if by_any:
        message = (
            f"Of {len(judged):,} judged queries, {by_any:,} {'has' if by_any == 1 else 'have'} no answer, "
            f"which scores 0: {_who_lacks(runs, judged)}."
        )
        decides_gains = by_any > is_unanswered.all(axis=0).sum()
        is_serious = decides_gains or by_any > _MANY_MISSING * len(judged)
        yield Finding("missing-queries", "warning" if is_serious else "note", message, columns=_lacking(runs, judged))
    unjudged = len(_all_queries(runs).difference(judged))
    if unjudged:
        yield Finding(
            "missing-queries", "note", f"No judgments for {_queries(unjudged)}, which the measures leave out."
        )


def about_overlaps(overlap: Floats, *, is_judged: bool) -> Finding | None:
    """`overlap` is the share of each query's shorter list that the other has too."""
    low = int((overlap < LOW_OVERLAP).sum())
    none = int((overlap == 0).sum())
    if not low:
        return None
    message = f"In {low:,} of {_queries(len(overlap))} the lists share under {LOW_OVERLAP:.0%} of their items"
    message += f", in {none:,} none. " if none else ". "
    if none == len(overlap):
        return Finding("low-overlap", "warning", message + "Check that both runs write their ids alike.")
    message += "There, the measures on shared items rest on little: read the rank-biased overlap."
    return Finding("low-overlap", "warning" if 2 * low > len(overlap) and not is_judged else "note", message)


def about_unjudged(
    shares: Mapping[str, float], measure: str, *, is_exact: bool, has_irrelevant: bool
) -> Finding | None:
    """`shares` has, for each run, the share of its results that nobody judged."""
    shares = {name: share for name, share in shares.items() if not np.isnan(share)}
    strangers = tuple(name for name, share in shares.items() if share == 1)
    if strangers:
        message = f"The judgments name no item in the top of {wording.listing(strangers)}, so {measure} is 0. "
        return Finding("low-overlap", "warning", message + "Check that they write their ids alike.", columns=strangers)
    if is_exact or not shares:  # all that an exact search leaves out is known to be wrong
        return None
    if not has_irrelevant:  # then the run with fewer hits always has more that is unjudged
        message = "The judgments list only relevant items, so every other result counts as wrong."
        return Finding("low-overlap", "note", message) if max(shares.values()) > 0.5 else None
    best = min(shares, key=shares.__getitem__)
    worst = max(shares, key=shares.__getitem__)
    is_uneven = shares[worst] - shares[best] > _UNEVENLY_JUDGED
    if not (is_uneven or shares[worst] > 0.5):
        return None
    message = f"Nobody judged {wording.percent(shares[worst])} of the results of {worst} that {measure} looks at"
    message += f", against {wording.percent(shares[best])} for {best}. " if is_uneven else ". "
    message += "They count as not relevant, which can undersell a run that finds new items."
    return Finding("low-overlap", "warning" if is_uneven else "note", message)


def about_grades(measures: Sequence[Measure], grades: Sequence[float]) -> Finding | None:
    """`grades` are those above 0 that the judgments hold, the lowest first."""
    asked = next((measure.usual_rel for measure in measures if measure.usual_rel), None)
    binary = [measure.name for measure in measures if measure.is_binary and measure.rel is None]
    if asked and not binary:
        message = (
            f"{spell('relevant')} had no effect: nDCG uses every grade, as in trec_eval, and a measure's own rel leads."
        )
        return Finding("unused-option", "note", message)
    least = max((measure.least_grade or 0 for measure in measures), default=0)
    if grades and least > grades[-1]:
        return Finding(
            "grades", "warning", f"No grade reaches {least:g}, so nothing is relevant. The highest is {grades[-1]:g}."
        )
    if asked or not binary or len(grades) < 2:
        return None
    message = f"For {wording.listing(binary, 3)}, every grade from {grades[0]:g} counts as relevant."
    if grades[:2] != [1, 2]:
        return Finding("grades", "note", f"{message} {spell('relevant')} sets another.")
    message += f" Many collections publish their numbers with {spell('relevant', 2)}."
    return Finding("grades", "note", message, remedy={"relevant": 2})


def about_weights(weights: Floats | None) -> Finding | None:
    if weights is None or (size := effective_size(weights)) > len(weights) / 2:
        return None
    message = f"A few queries carry most of the weight, so the {len(weights):,} are as sure as {size:,.0f} equal ones."
    return Finding("small-n", "warning" if size < _FEWEST_EFFECTIVE else "note", message)
