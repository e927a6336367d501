"""How far runs reach: from how deep a reranker takes its top, and how many items are ever shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.rankings.quality import Quality
from corrmagic.core.arrays import Floats
from corrmagic.inputs.rankings.run import Run, match_runs

_DEEP = 50
_GLIMPSE = 50  # queries
_MOSTLY = 0.9


@dataclass(frozen=True)
class Origin:
    """The results in the new top that stood within some ranks before."""

    ranks: str
    results: int
    relevant: int | None


def origins(a: Run, b: Run, queries: Sequence[str], depth: int, quality: Quality | None) -> list[Origin]:
    """Return nothing unless b reranks a, and so takes nearly all of its top from a's deeper lists."""

    def former_ranks(some: Sequence[str]) -> Floats:
        matched = match_runs(a.select(some), b.select(some, depth))
        ranks = np.full(len(matched.b.tied), np.nan)
        ranks[matched.in_b] = matched.a.top[matched.in_a] + 1
        return ranks

    glimpse = former_ranks(queries[:_GLIMPSE]) if queries else np.zeros(1)
    if np.isfinite(glimpse).mean() < _MOSTLY or not (glimpse > depth).any():
        return []

    queries = quality.judgments.queries if quality else queries
    ranks = former_ranks(queries)
    is_relevant = None
    if quality:
        graded = quality.judgments.graded(b)
        is_relevant = graded.from_grade(quality.least_grade).is_relevant[graded.lists.top < depth]

    deep = max(_DEEP, 2 * depth)
    bands = {
        f"1 to {depth:,}": ranks <= depth,
        f"{depth + 1:,} to {deep:,}": (depth < ranks) & (ranks <= deep),
        f"below {deep:,}": ranks > deep,
        "absent": np.isnan(ranks),
    }
    return [
        Origin(name, int(band.sum()), None if is_relevant is None else int(is_relevant[band].sum()))
        for name, band in bands.items()
        if band.any()
    ]


def items_shown(runs: Sequence[Run], depth: int) -> list[int]:
    """Return how many distinct items each run has in its top. It is empty unless items recur, as a recommender's do."""
    if len(runs[0].queries) < _GLIMPSE / 2:
        return []
    tops = [run.items[run.lists.top < depth].tolist() for run in runs]
    shown = [len(set(top)) for top in tops]
    return [] if all(2 * count > len(top) for count, top in zip(shown, tops)) else shown
