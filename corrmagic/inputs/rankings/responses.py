"""A search engine's whole response. Its list of hits is found by shape, so no vendor has code of its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import is_missing
from corrmagic.inputs.rankings.hits import fields_of, is_many, is_pair_with_score, path_to_id
from corrmagic.inputs.rankings.ranking import is_score
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, came_across

Path = tuple[Any, ...]  # the keys that lead to a part of a response

_IDS = re.compile(r"(?:(?:doc|document|item|chunk|product)_?)?ids", re.IGNORECASE)
# How likely a list is to be the one with the hits.
_PLAIN_VALUES, _LIKE_HITS, _NAMED_BY_THE_USER = 1, 3, 4
_DEEPEST = 5
_SAMPLED = 200


def _parts(response: Any) -> Mapping[Any, Any]:
    """Empty for a list, a Series or a plain value."""
    if hasattr(response, "keys") and not (isinstance(response, Mapping) or hasattr(response, "ndim")):
        return dict(response)  # a client's wrapper around the JSON
    return {} if is_many(response) and not isinstance(response, Mapping) else fields_of(response)


def _holds_scores(value: Any) -> bool:
    return isinstance(value, Mapping) and all(is_score(one) or is_missing(one) for one in islice(value.values(), 20))


def _lists_in(response: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in _parts(response).items():
        if isinstance(value, list | tuple | np.ndarray):
            yield (*path, key), value
        elif len(path) < _DEEPEST and not isinstance(value, str | int | float):
            yield from _lists_in(value, (*path, key))


def _unwrapped(hits: Any) -> Any:
    """An engine that takes a batch of queries answers one with a list of one list."""
    is_batch = len(hits) == 1 and isinstance(hits[0], list | np.ndarray) and not is_pair_with_score(hits[0])
    return hits[0] if is_batch else hits


def _likelihood(path: Path, hits: Any, wanted: str | None) -> int:
    """That this list is the one with the hits: 0 if it cannot be."""
    hits = _unwrapped(hits)
    if not len(hits):
        return 0
    if path[-1] == wanted:
        came_across(Source.LONG_TABLE)
        return _NAMED_BY_THE_USER
    if _IDS.fullmatch(str(path[-1])) or path_to_id(hits[0], wanted) or is_pair_with_score(hits[0]):
        return _LIKE_HITS
    return _PLAIN_VALUES if isinstance(hits[0], str | int | np.integer) else 0


def _is_in_a_log(response: Any) -> bool:
    """An engine's own columns include some that are no plain lists."""
    return all(isinstance(part, list) and not (part and is_many(part[0])) for part in _parts(response).values())


def path_to_hits(name: str, responses: Sequence[Any], wanted: str | None) -> Path | None:
    """None if these are no responses. `wanted` is a field that the user named."""
    found: dict[Path, int] = {}
    for response in responses[:: len(responses) // _SAMPLED + 1]:
        lists = dict(_lists_in(response))
        sizes_of_ids = {len(_unwrapped(hits)) for path, hits in lists.items() if _IDS.fullmatch(str(path[-1]))}
        for path, hits in lists.items():
            likelihood = _likelihood(path, hits, wanted)
            # Beside the ids, a plain list of their length describes them. One of another length is a rival.
            is_plain = likelihood == _PLAIN_VALUES and len(path) == 1
            if is_plain and sizes_of_ids - {len(_unwrapped(hits))} and _is_in_a_log(response):
                likelihood = _LIKE_HITS
            found[path] = max(found.get(path, 0), likelihood)
    likeliest = [path for path, likelihood in found.items() if likelihood == max(found.values())]
    if len(likeliest) > 1 and any(found.values()):
        names = wording.listing((".".join(map(str, path)) for path in likeliest), 4)
        way_out = spell("item", str(likeliest[0][-1]))
        raise CorrmagicError(f"In {name}, {names} could each be the list of results. Name one with {way_out}.")
    return likeliest[0] if any(found.values()) else None


def hits_at(response: Any, path: Path) -> Any:
    """A response without the list, such as an error, has no hits."""
    for key in path:
        response = _parts(response).get(key)
    return _unwrapped(response) if is_many(response) else []


def is_one_response(value: Any) -> bool:
    """As against a mapping by query, whose values are all alike."""
    if not isinstance(value, Mapping) or _holds_scores(value):
        return False
    parts = [part for part in islice(value.values(), _SAMPLED) if not is_missing(part)]
    if any(_IDS.fullmatch(str(key)) for key in islice(value, 20)) and len(value) <= 20:
        return True
    if not all(is_many(part) or _parts(part) for part in parts):
        return any(_lists_in(value))
    keys = [key for part in parts for key in _parts(part)]
    share_no_field = len(parts) > 1 and all(map(_parts, parts)) and len(set(keys)) == len(keys)
    return share_no_field and any(_lists_in(value))


def is_by_query(value: Any) -> bool:
    """Whether it maps several queries to rankings of one form."""
    if not isinstance(value, Mapping) or len(value) < 2 or is_one_response(value):
        return False
    return all(is_many(one) and not _is_a_list_of_floats(one) for one in islice(value.values(), _SAMPLED))


def _is_a_list_of_floats(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], float)
