"""`duplicates`, `ties`, `low-overlap` and other things to know about ranked lists."""

from collections.abc import Sequence

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.ranking import Ranking
from corrmagic.spec.language import spell

LOW_OVERLAP = 0.3


def _in(lists: list[Ranking]) -> str:
    names = list(dict.fromkeys(ranking.name for ranking in lists))
    return wording.listing(names) if len(names) == len(lists) else f"{len(lists):,} lists of {wording.listing(names)}"


def about_lists(rankings: Sequence[Ranking]) -> list[Finding]:
    findings = [note for ranking in rankings for note in ranking.notes]
    if lists := [ranking for ranking in rankings if ranking.repeated]:
        repeats = wording.count(sum(len(ranking.repeated) for ranking in lists), "repeat")
        example = wording.quoted(lists[0].repeated[0])
        message = f"{repeats} in {_in(lists)}, such as {example}. A repeated item keeps its first place."
        findings.append(Finding("duplicates", "note", message))
    if lists := [ranking for ranking in rankings if ranking.blank]:
        entries = wording.count(sum(ranking.blank for ranking in lists), "entry", "entries")
        findings.append(
            Finding("dropped-rows", "note", f"{entries} without an item or a score left out of {_in(lists)}.")
        )
    if lists := [ranking for ranking in rankings if ranking.retyped]:
        message = f'The ids in {_in(lists)} are numbers and others are text, so 1 and "1" were taken as the same item.'
        findings.append(Finding("read-as", "note", message))
    if lists := [ranking for ranking in rankings if ranking.scores]:
        flat = [r for r in lists if r.scores and len(r) > 2 and r.scores[0] == r.scores[-1]]
        if 4 * len(flat) > len(rankings):
            message = (
                f"All scores are equal in {_in(flat)}, which leaves no order. Check them, or order by {spell('rank')}."
            )
            findings.append(Finding("ties", "warning", message))
        else:
            message = f"Equal scores in {_in(lists)} count as ties, so the order they came in does not matter."
            findings.append(Finding("ties", "note", message))
    return findings


def about_overlap(a: Ranking, b: Ranking, shared: int, defined: bool) -> Finding | None:
    """`defined`: whether the measures on the shared items exist."""
    shorter = min(len(a), len(b))
    if shared == 0:
        examples = " and ".join(wording.quoted(next(iter(ranking.items))) for ranking in (a, b))
        message = (
            "The lists share no item, so the measures on shared items are undefined. "
            f"Check that both write their ids alike: they start with {examples}."
        )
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
