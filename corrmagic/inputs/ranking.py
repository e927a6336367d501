"""A ranked list, from a sequence of items or from scores."""

import numbers
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.segments import Lists, Matched
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.pairing import index_of, is_default_index
from corrmagic.inputs.variables import Named, as_series, is_missing, pick
from corrmagic.spec.language import spell

RANK_NAME = re.compile(r"(?<![a-z])(ranks?|position|pos|place)(?![a-z])|順位", re.IGNORECASE)
_WHOLE = re.compile(r"-?[1-9]\d{0,40}|0", re.ASCII)


@dataclass(frozen=True, slots=True)
class Ranking:
    name: str
    items: tuple[Any, ...]  # best first, each once
    scores: Sequence[Any] | None = None  # kept only when some are equal
    repeated: Sequence[Any] = ()
    blank: int = 0  # entries without an item or a score
    all_text: bool = False
    retyped: bool = False  # whole numbers were turned into text, to match the other list's ids
    notes: tuple[Finding, ...] = ()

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


def to_ranking(variable: Named) -> Ranking:
    name, value = variable.name, variable.value
    if isinstance(value, Ranking):
        return value
    if type(value) is list:
        return from_items(name, value)
    if isinstance(value, Mapping):
        return from_scores(name, list(value), list(value.values()))
    if isinstance(value, str):
        raise CorrmagicError(f"{wording.quoted(value)} is text, not a ranked list. Give a list of items, best first.")
    series = as_series(variable)
    index, values = index_of(series), pick(series)
    if index is None or not all(_is_score(value) or is_missing(value) for value in values):
        return from_items(name, values)
    if is_default_index(index):
        raise CorrmagicError(
            f"{name} is a numeric Series on the default index, so its values could be items or scores. "
            f"For items in order use {name}.tolist(); "
            f"for scores, index it by item or name the items' column with {spell('item')}."
        )
    ranking, whole = from_scores(name, index.tolist(), values), series.dtype.kind in "iu"
    is_sorted_column = index.name is None and index.dtype.kind in "iu" and series.name is not None
    if whole and is_sorted_column and not series.is_monotonic_decreasing and series.is_unique:
        raise CorrmagicError(
            f"{name} holds whole numbers on an unnamed index, so they could be items or scores. "
            "For items in order add .tolist(); for scores by index, .to_dict()."
        )
    if RANK_NAME.search(str(series.name)) and series.min() in (0, 1) and series.max() > 1:
        message = f"{series.name} was read as scores, so the highest came first. If 1 is best, negate it."
        return replace(ranking, notes=(Finding("read-as", "warning", message),))
    return ranking


def _is_score(value: object) -> bool:
    return isinstance(value, numbers.Real | Decimal)


def _is_text(items: Iterable[Any]) -> bool:
    try:
        "".join(items)  # several times faster than looking at each type
    except TypeError:
        return False
    return True


def from_items(name: str, items: Sequence[Any], scores: Sequence[Any] | None = None, blank: int = 0) -> Ranking:
    """`items` are in order already. A repeated item keeps its first place."""
    if not (all_text := _is_text(items)):
        if scores is None and items and all(_is_scored_item(item) for item in items):
            raise CorrmagicError(f"{name} holds (item, score) pairs. Pass each list through dict() to rank by score.")
        present = [place for place, item in enumerate(items) if not is_missing(item)]
        blank += len(items) - len(present)
        scores = scores and [scores[place] for place in present]
        items = [item.item() if isinstance(item := items[place], np.number) else item for place in present]
    try:
        distinct = len(set(items))
    except TypeError as error:
        raise CorrmagicError(f"{name} holds items that cannot be compared ({error}). Use ids or text.") from None
    if distinct == len(items):
        return Ranking(name, tuple(items), _if_tied(scores), (), blank, all_text)
    firsts: dict[Any, int] = {}
    repeated = [item for place, item in enumerate(items) if firsts.setdefault(item, place) != place]
    scores = scores and [scores[place] for place in firsts.values()]
    return Ranking(name, tuple(firsts), _if_tied(scores), repeated, blank, all_text)


def _is_scored_item(item: object) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], float | np.floating)


def from_scores(name: str, items: Sequence[Any], scores: Sequence[Any]) -> Ranking:
    """Highest first; equal scores by the items' text, so that the input's order leaves no trace."""
    order: list[int] = list(range(len(items)))
    if set(map(type, scores)) <= {float, int} and not any(map(operator.ne, scores, scores)):
        if all(map(operator.gt, scores, scores[1:])):
            return from_items(name, items, scores)
    else:
        order = [place for place in order if not is_missing(scores[place])]
        if odd := [place for place in order if not _is_score(scores[place])]:
            raise CorrmagicError(
                f"In {name}, {wording.quoted(items[odd[0]])} has {wording.quoted(scores[odd[0]])} where a score "
                "is needed. Map each item to a number, highest first."
            )
    if _if_tied(scores):
        order.sort(key=lambda place: str(items[place]))
    order.sort(key=scores.__getitem__, reverse=True)
    return from_items(name, [items[p] for p in order], [scores[p] for p in order], len(items) - len(order))


def as_text(item: Any) -> Any:
    """A whole number as its digits; any other item as it is."""
    whole = isinstance(item, int) or (isinstance(item, float) and item.is_integer())
    return str(int(item)) if whole else item


def with_matching_ids(rankings: Sequence[Ranking]) -> list[Ranking]:
    """If some ids are numbers and others their digits as text, 1 and "1" become the same item."""
    if all(ranking.all_text for ranking in rankings):
        return list(rankings)
    numeric = [any(as_text(item) is not item for item in ranking.items) for ranking in rankings]
    items = chain.from_iterable(ranking.items for ranking in rankings)
    if not any(numeric) or not any(isinstance(item, str) and _WHOLE.fullmatch(item) for item in items):
        return list(rankings)

    def retyped(old: Ranking) -> Ranking:
        new = from_items(old.name, [as_text(item) for item in old.items], old.scores, old.blank)
        return replace(new, repeated=[*old.repeated, *new.repeated], retyped=True, notes=old.notes)

    return [retyped(ranking) if has_numbers else ranking for ranking, has_numbers in zip(rankings, numeric)]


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


def rankings_of(variables: Sequence[Named]) -> list[Ranking]:
    """Lists that are to be compared with each other."""
    rankings = [to_ranking(variable) for variable in variables]
    if empty := [ranking.name for ranking in rankings if not ranking.items]:
        raise CorrmagicError(f"{empty[0]} has no items, so there is nothing to compare. Check how it was made.")
    return with_matching_ids(rankings)
