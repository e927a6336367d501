"""The rules that all ranked lists share: what is a score or a rank, and when two ids are the same."""

import numbers
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import is_missing
from corrmagic.spec.language import spell

RANK_NAME = re.compile(r"(?<![a-z])(rank(s|ing)?|position|pos|place)(?![a-z])|順位", re.IGNORECASE)
_WHOLE = re.compile(r"-?[1-9]\d{0,40}|0", re.ASCII)
_JUDGED_LISTS = 200
PADDING = -1  # what a search for nearest neighbours returns where it found too few


@dataclass(frozen=True)
class Irregularities:
    """What had to be put right in a list or a run."""

    name: str
    repeated: Sequence[Any] = ()
    blank: int = 0  # entries without an item or a score
    retyped: bool = False  # whole numbers were turned into text, to match another list's ids
    by_rank: bool = False  # it was ordered by a column of ranks


def is_score(value: object) -> bool:
    return isinstance(value, (float, int, numbers.Real, Decimal))  # the first two spare most a slow test


def is_named_as_ranks(name: object, numbers: Floats) -> bool:
    """Return whether a column holds ranks by its name. The scores of a model such as xgb_rank are not whole."""
    present = numbers[~np.isnan(numbers)]
    return bool(RANK_NAME.search(str(name))) and not ((present < 0) | (present % 0.5 != 0)).any()


def looks_like_ranks(values: Sequence[Any]) -> bool:
    """Return whether they look like ranks from 0 or 1. Some may be tied, share their mean, or be absent."""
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
    first_lists = list(islice(filter(len, lists), _JUDGED_LISTS))
    glimpse = (one for values in first_lists for one in islice(values, _JUDGED_LISTS))
    if any(isinstance(one, float) and one % 0.5 > 0 for one in glimpse):  # no rank, so a long list need not be read
        return
    judged = [[one for one in values if not is_missing(one)] for values in first_lists]
    if not any(a < b for values in judged for a, b in pairwise(values)):
        return
    for values in judged:
        # A handful of small scores with a tie fits some ranking by chance.
        most_ties = len(values) // 4 if len(values) > 5 and 0 not in values else 0
        if not looks_like_ranks(values) or len(values) - len(set(values)) > most_ties:
            return
    if sum(map(len, judged)) > 2:
        raise CorrmagicError(
            f"The numbers of {name} count 1, 2, 3 …, so they could be ranks or scores. If 1 is best, add "
            f"{spell('lowest_first', True)}. If the highest is, {way_out or 'sort the items by them, highest first'}."
        )


def padding_note(name: str) -> Finding:
    return Finding("read-as", "note", f"In {name}, the id −1 was read as the padding of a short list, not as an item.")


def as_text(item: Any) -> Any:
    """Return a whole number as its digits; any other item as it is."""
    whole = isinstance(item, int | np.integer) or (isinstance(item, float) and item.is_integer())
    return str(int(item)) if whole else item


def mixes_numbers_and_digits(lists: Sequence[Iterable[Any]]) -> bool:
    """Return whether some ids are whole numbers, and others such digits as text."""
    types = set(map(type, chain.from_iterable(lists)))
    if len(types) < 2 or not any(issubclass(kind, str) for kind in types):
        return False
    has_numbers = any(as_text(item) is not item for item in chain.from_iterable(lists))
    return has_numbers and any(isinstance(item, str) and _WHOLE.fullmatch(item) for item in chain.from_iterable(lists))
