"""A ranked list, from a sequence of items or from scores."""

import numbers
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.segments import Lists, Matched
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import is_missing
from corrmagic.spec.language import spell

RANK_NAME = re.compile(r"(?<![a-z])(rank(s|ing)?|position|pos|place)(?![a-z])|順位", re.IGNORECASE)
_WHOLE = re.compile(r"-?[1-9]\d{0,40}|0", re.ASCII)
_JUDGED_LISTS = 200


@dataclass(frozen=True)
class Irregularities:
    """What had to be put right in a list or a run."""

    name: str
    repeated: Sequence[Any] = ()
    blank: int = 0  # entries without an item or a score
    retyped: bool = False  # whole numbers were turned into text, to match another list's ids
    by_rank: bool = False  # it was ordered by a column of ranks


@dataclass(frozen=True)
class Ranking:
    items: tuple[Any, ...]  # best first, each once
    scores: Sequence[Any] | None  # kept only when some are equal
    irregular: Irregularities
    notes: tuple[Finding, ...] = ()

    @property
    def name(self) -> str:
        return self.irregular.name

    def __len__(self) -> int:
        return len(self.items)

    def places(self) -> dict[Any, int]:
        """Item → 0, 1, 2 … Not kept: thousands of these would cost more in memory than they save."""
        return dict(zip(self.items, range(len(self.items))))

    def top(self, k: int | None) -> "Ranking":
        """The first k items, and whatever ties with the last of them."""
        if k is None or k >= len(self):
            return self
        while self.scores and k < len(self) and self.scores[k] == self.scores[k - 1]:
            k += 1
        scores = self.scores[:k] if self.scores else None
        return replace(self, items=self.items[:k], scores=_if_tied(scores))


def _if_tied(scores: Sequence[Any] | None) -> Sequence[Any] | None:
    return scores if scores and len(set(scores)) < len(scores) else None


def is_score(value: object) -> bool:
    return isinstance(value, (float, int, numbers.Real, Decimal))  # the first two spare most a slow test


def counts_places(values: Sequence[Any]) -> bool:
    """Whether they look like ranks from 0 or 1. Some may be tied, share their mean, or be absent."""
    present = [value for value in values if not is_missing(value)]
    if not present or not all(is_score(one) and 0 <= one <= 2 * len(values) and 2 * one % 1 == 0 for one in present):
        return False
    distinct, firsts, sizes = np.unique(np.array(present, float), return_index=True, return_counts=True)
    lasts = np.cumsum(sizes) - 1 + min(distinct[0], 1)
    is_among_its_places = (lasts - sizes < distinct) & (distinct <= lasts)
    is_dense = (np.diff(distinct) == 1).all()
    only_lacks_some = distinct[0] == 1 and (np.diff(firsts) > 0).any() and (lasts - sizes < distinct).all()
    only_lacks_some &= len(distinct) == len(present) or distinct[-1] <= 1.25 * len(values)  # or they are points
    starts_at_the_top = distinct[0] in (0, 1) or is_among_its_places[0]
    fits = is_dense or is_among_its_places.all() or only_lacks_some
    return bool(starts_at_the_top and fits and 2 * len(distinct) > len(present))


def refuse_ranks_as_scores(name: str, lists: Iterable[Sequence[Any]], way_out: str = "") -> None:
    """Numbers that count 1, 2, 3 … in every list may be ranks or points, unless they fall along it as scores do."""
    judged = [[one for one in values if not is_missing(one)] for values in islice(filter(len, lists), _JUDGED_LISTS)]
    for values in judged:
        # A handful of small scores with a tie fits some ranking by chance.
        most_ties = len(values) // 4 if len(values) > 5 and 0 not in values else 0
        if not counts_places(values) or len(values) - len(set(values)) > most_ties:
            return
    if any(a < b for values in judged for a, b in pairwise(values)) and sum(map(len, judged)) > 2:
        raise CorrmagicError(
            f"The numbers of {name} count 1, 2, 3 …, so they could be ranks or scores. If 1 is best, add "
            f"{spell('lowest_first', True)}. If the highest is, {way_out or 'sort the items by them, highest first'}."
        )


def empty_place(name: str, place: int) -> str:
    """What stands in for a missing id, so that the items below it keep their ranks."""
    return f"(empty place {place + 1} in {name})"


def no_score(name: str, item: Any, found: Any) -> CorrmagicError:
    return CorrmagicError(
        f"In {name}, {wording.quoted(item)} has {wording.quoted(found)} where a score is needed. "
        "Map each item to a number, highest first."
    )


def uncomparable(name: str, error: TypeError) -> CorrmagicError:
    return CorrmagicError(f"{name} holds items that cannot be compared ({error}). Use ids or text.")


def from_items(name: str, items: Sequence[Any], scores: Sequence[Any] | None = None, blank: int = 0) -> Ranking:
    """`items` are in order already. A repeated item keeps its first place."""
    if not set(map(type, items)) <= {str, int}:
        end = max((place + 1 for place, item in enumerate(items) if not is_missing(item)), default=0)
        blank += len(items) - end
        scores = scores and scores[:end]
        items = [empty_place(name, place) if is_missing(item) else item for place, item in enumerate(items[:end])]
        items = [item.item() if isinstance(item, np.number) else item for item in items]
    try:
        distinct = len(set(items))
    except TypeError as error:
        raise uncomparable(name, error) from None
    if distinct == len(items):
        return Ranking(tuple(items), _if_tied(scores), Irregularities(name, (), blank))
    firsts: dict[Any, int] = {}
    repeated = [item for place, item in enumerate(items) if firsts.setdefault(item, place) != place]
    scores = scores and [scores[place] for place in firsts.values()]
    return Ranking(tuple(firsts), _if_tied(scores), Irregularities(name, repeated, blank))


def from_scores(name: str, items: Sequence[Any], scores: Sequence[Any], lowest_first: bool) -> Ranking:
    """Equal scores go by the items' text, so that the input's order leaves no trace."""
    order = list(range(len(items)))
    has_nan = any(map(operator.ne, scores, scores)) if set(map(type, scores)) <= {float, int} else True
    if has_nan:
        order = [place for place in order if not is_missing(scores[place])]
        for place in order:
            if not is_score(scores[place]):
                raise no_score(name, items[place], scores[place])
    if _if_tied(scores):
        order.sort(key=lambda place: str(items[place]))
    order.sort(key=scores.__getitem__, reverse=not lowest_first)
    return from_items(name, [items[p] for p in order], [scores[p] for p in order], len(items) - len(order))


def as_text(item: Any) -> Any:
    """A whole number as its digits; any other item as it is."""
    whole = isinstance(item, int | np.integer) or (isinstance(item, float) and item.is_integer())
    return str(int(item)) if whole else item


def mixes_numbers_and_digits(lists: Sequence[Iterable[Any]]) -> bool:
    """Whether some ids are whole numbers, and others such digits as text."""
    types = set(map(type, chain.from_iterable(lists)))
    if len(types) < 2 or not any(issubclass(kind, str) for kind in types):
        return False
    has_numbers = any(as_text(item) is not item for item in chain.from_iterable(lists))
    return has_numbers and any(isinstance(item, str) and _WHOLE.fullmatch(item) for item in chain.from_iterable(lists))


def with_matching_ids(rankings: Sequence[Ranking]) -> list[Ranking]:
    """If some ids are numbers and others their digits as text, 1 and "1" become the same item."""
    if not mixes_numbers_and_digits([ranking.items for ranking in rankings]):
        return list(rankings)
    return list(map(_retyped, rankings))


def _retyped(old: Ranking) -> Ranking:
    if all(as_text(item) is item for item in old.items):
        return old
    new = from_items(old.name, [as_text(item) for item in old.items], old.scores)
    repeated = [*old.irregular.repeated, *new.irregular.repeated]
    return replace(new, irregular=replace(old.irregular, repeated=repeated, retyped=True), notes=old.notes)


def lists_of(rankings: Sequence[Ranking]) -> Lists:
    lengths = np.array([len(ranking.items) for ranking in rankings])
    tied = np.zeros(lengths.sum(), bool)
    for ranking, end in zip(rankings, np.cumsum(lengths).tolist()):
        if scores := ranking.scores:
            tied[end - len(scores) + 1 : end] = [above == below for above, below in pairwise(scores)]
    return Lists(lengths, tied)


def match(side_a: Sequence[Ranking], side_b: Sequence[Ranking]) -> Matched:
    found = chain.from_iterable(map(a.places().get, b.items, repeat(-1)) for a, b in zip(side_a, side_b))
    return Matched.of(lists_of(side_a), lists_of(side_b), np.fromiter(found, np.int64))
