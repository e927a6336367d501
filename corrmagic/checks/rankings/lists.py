"""`duplicates`, `ties`, `low-overlap` and other things to know about ranked lists."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Bools
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.given_list import GivenList
from corrmagic.inputs.rankings.ranking import Irregularities
from corrmagic.inputs.rankings.run import Run
from corrmagic.spec.language import spell

LOW_OVERLAP = 0.3
_UNRANKED = "An item that a list lacks counts as ranked below all that it has."


def about_lists(wholes: Sequence[GivenList], tops: Sequence[Run]) -> Iterator[Finding]:
    yield from _about_reading(tops)
    without_order = [whole.name for whole in wholes if whole.has_no_order]
    with_ties = [top.name for top in tops if top.lists.has_ties]
    if without_order:
        message = f"All scores are equal in {wording.listing(without_order)}, which leaves no order. Check them."
        yield Finding("ties", "warning", message)
    elif with_ties:
        yield Finding("ties", "note", _count_as_ties(wording.listing(with_ties)))


def about_runs(runs: Sequence[Run], k: int | None, changed: Callable[[Run], Bools] | None) -> Iterator[Finding]:
    """With judgments, `changed` marks the queries whose ties change a measure."""
    yield from _about_reading(runs)
    with_ties: Counter[str] = Counter()
    for run in runs:
        lists = run.lists
        is_one_tie = (lists.sums(lists.tied.astype(int)) == lists.lengths - 1) & (lists.lengths > 2)
        if 2 * is_one_tie.sum() > len(lists.lengths):
            yield _without_order(run, int(is_one_tie.sum()))
            continue
        has_ties = changed(run) if changed else lists.sums((lists.tied & (lists.top < (k or np.inf))).astype(int))
        with_ties[run.name] += int(np.count_nonzero(has_ties))
    if with_ties.total():
        message = _count_as_ties(f"{wording.count(with_ties.total(), 'list')} of {wording.listing(+with_ties)}")
        if changed:
            message += f" To reproduce published numbers, break them as trec_eval does, with {spell('ties', 'trec')}."
        yield Finding("ties", "note", message)


def _count_as_ties(where: str) -> str:
    return f"Equal scores in {where} count as ties, so the order they came in does not matter."


def _without_order(run: Run, lists: int) -> Finding:
    equal, other = ("ranks", "leave out") if run.irregular.by_rank else ("scores", "order by")
    message = f"All {equal} are equal in {wording.count(lists, 'list')} of {run.name}, which leaves no order. "
    return Finding("ties", "warning", f"{message}Check them, or {other} {spell('rank')}.")


def _about_reading(runs: Sequence[Run]) -> Iterator[Finding]:
    def names(lists: Sequence[Irregularities]) -> str:
        return wording.listing(dict.fromkeys(one.name for one in lists))

    yield from (note for run in runs for note in run.notes)
    all_lists = [run.irregular for run in runs]
    if lists := [one for one in all_lists if one.repeated]:
        repeats = wording.count(sum(len(one.repeated) for one in lists), "repeat")
        example = wording.quoted(lists[0].repeated[0])
        message = f"{repeats} in {names(lists)}, such as {example}. A repeated item keeps its first place."
        yield Finding("duplicates", "note", message)
    if lists := [one for one in all_lists if one.blank]:
        entries = wording.count(sum(one.blank for one in lists), "entry", "entries")
        yield Finding(
            "dropped-rows", "note", f"{entries} without an item or a score left out of {names(lists)}. {_UNRANKED}"
        )
    if lists := [one for one in all_lists if one.retyped]:
        message = (
            f'The ids in {names(lists)} are numbers and others are text, so 1 and "1" were taken as the same item.'
        )
        yield Finding("read-as", "note", message)


def about_overlap(a: Run, b: Run, shared: int, defined: bool) -> Finding | None:
    """`defined`: whether the measures on the shared items exist."""
    shorter = min(len(a.items), len(b.items))
    if shared == 0:
        examples = " and ".join(wording.quoted(ranking.items[0]) for ranking in (a, b))
        message = (
            "The lists share no item, so the measures on shared items are undefined. "
            f"Check that both write their ids alike: they start with {examples}."
        )
        if isinstance(first := a.items[0], tuple) and len(first) == 2:
            message += " If these are items with their scores, give each list as dict(pairs)."
        return Finding("low-overlap", "warning", message)
    if shared < LOW_OVERLAP * shorter or 1 == shared < shorter:
        effect = "rest on those alone" if defined else "are undefined"
        message = f"The lists share only {shared:,} of {shorter:,} items, and the measures on shared items {effect}."
        return Finding("low-overlap", "warning", f"{message} Read the rank-biased overlap.")
    if defined:
        return None
    if shared == 1:
        return Finding("small-n", "warning", "One shared item makes no pair, so the correlations are undefined.")
    return Finding("constant", "warning", "In one list all shared items tie, so the measures on them are undefined.")
