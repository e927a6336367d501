"""`concentrated`: a few items take most of the places, whatever the query."""

from collections import Counter
from collections.abc import Mapping, Sequence

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.run import Run, texts_of

_FEWEST_QUERIES = 20
_MOST = 0.5
_CLEARLY_MORE = 0.25


def concentrated(runs: Sequence[Run], depth: int, titles: Mapping[str, str]) -> Finding | None:
    """It is a warning where another run spreads its places much more widely."""
    if min(len(run.queries) for run in runs) < _FEWEST_QUERIES:
        return None
    places = [Counter(run.items[run.lists.places < depth].tolist()) for run in runs]
    if not all(places):
        return None
    commonest = [[count for _, count in counts.most_common(2 * depth)] for counts in places]

    def share(run: int, items: int) -> float:
        return sum(commonest[run][:items]) / places[run].total()

    narrowest = max(range(len(runs)), key=lambda run: share(run, 2 * depth))
    few = sum(10 * count >= commonest[narrowest][0] for count in commonest[narrowest])
    catalogue = len(set().union(*places))
    if share(narrowest, few) <= _MOST or 4 * few > catalogue:  # a small catalogue leaves no choice
        return None
    ids = texts_of([item for item, _ in places[narrowest].most_common(few)])
    examples = wording.listing((wording.quoted(titles.get(one, one)) for one in ids), 2)
    message = (
        f"In {runs[narrowest].name}, {wording.count(few, 'item')} ({examples}) {'takes' if few == 1 else 'take'} "
        f"{wording.percent(share(narrowest, few))} of all places in the top {depth:,}."
    )
    widest = min(range(len(runs)), key=lambda run: share(run, few))
    if share(narrowest, few) - share(widest, few) < _CLEARLY_MORE:
        return Finding("concentrated", "note", message)
    message += f" In {runs[widest].name}, as many take {wording.percent(share(widest, few))} at most."
    message += f" Check whether {runs[narrowest].name} gives everyone the same."
    return Finding("concentrated", "warning", message, columns=(runs[narrowest].name,))
