"""A search engine's whole response: where its hits are, and whether it says that it failed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import is_missing
from corrmagic.inputs.rankings.hits import Path, dotted, fields_of, is_many, is_pair_with_score, path_to_id, usual_name
from corrmagic.inputs.rankings.neighbours import distances_and_ids
from corrmagic.inputs.rankings.ranking import is_score
from corrmagic.inputs.table import Table
from corrmagic.inputs.text.cells import TextCells
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

# Where an engine puts its hits, and the field of a hit that is its id.
_KNOWN_FORMATS: dict[Path, str] = {
    ("hits", "hits"): "_id",  # Elasticsearch and OpenSearch
    ("response", "docs"): "id",  # Solr
    ("root", "children"): "id",  # Vespa
    ("results",): "index",  # the rerankers of Cohere and Jina
}
# A response is incomplete if one of these is true, or is not empty.
FAILURES: tuple[Path, ...] = (
    *(("error",), ("errors",), ("status", "error")),
    *(("timed_out",), ("_shards", "failed")),  # Elasticsearch and OpenSearch
    ("responseHeader", "partialResults"),  # Solr
    *(("root", "coverage", "degraded"), ("root", "errors")),  # Vespa
    ("search_cutoff",),  # Typesense
)
_BODIES = ("body", "raw_response", "json")  # where a client's object keeps the response
IDS = re.compile(r"(?:(?:doc|document|item|chunk|product)_?)?ids", re.IGNORECASE)
_DEEPEST = 5
_SAMPLED = 200


@dataclass(frozen=True)
class ResponseHits:
    lists: list[list[Any]]  # the hits of each response, in the order in which they were served
    item: str | None  # the path of a hit's id, where the user or the format gives one
    notes: tuple[Finding, ...]


def extract_hits(
    name: str, queries: Sequence[str], responses: Sequence[Any], wanted: str | None
) -> ResponseHits | None:
    """Return the hits of these responses, or None if they are no responses. `wanted` is the path that the user gave."""
    some = responses[:: len(responses) // _SAMPLED + 1]
    if any(map(distances_and_ids, some)):
        pairs = map(distances_and_ids, responses)
        return ResponseHits([pair[1].ravel().tolist() if pair else [] for pair in pairs], wanted, ())
    lists = [dict(_lists_in(_body(response))) for response in some]
    if not any(lists) and not any(map(_has_failed, some)):
        return None
    bodies = list(map(_body, responses))
    failed = [query for query, one in zip(queries, responses) if _has_failed(one)]
    if not any(lists):
        raise CorrmagicError(f"{name} holds responses that report an error and have no hits. Run the search again.")
    path, item = _find_hits(name, lists, wanted)
    hits: list[Any] = [_unwrapped(found) if _is_a_list(found := _at(body, path)) else [] for body in bodies]
    return ResponseHits(list(map(list, hits)), item, (_incomplete(name, failed, len(queries)),) if failed else ())


def _body(response: Any) -> Mapping[Any, Any]:
    if type(response) is list:  # the usual case, and no response
        return {}
    inner = next(filter(lambda one: isinstance(one, dict), (getattr(response, key, None) for key in _BODIES)), None)
    return fields_of(inner or response)


def _at(body: Any, path: Path) -> Any:
    for key in path:
        body = fields_of(body).get(key)
    return body


def _has_failed(response: Any) -> bool:
    body = _body(response)
    if isinstance(response, BaseException) or _holds_scores(body):  # an item may be called error
        return isinstance(response, BaseException)
    flags = (_at(body, path) for path in FAILURES if path[0] in body)
    return any(any(flag.values()) if isinstance(flag, dict) else not is_missing(flag) and bool(flag) for flag in flags)


def _incomplete(name: str, failed: Sequence[str], count: int) -> Finding:
    which = f"{len(failed):,} of {count:,} responses ({wording.listing(failed, 4)})" if count > 1 else "the response"
    message = f"In {name}, {which} timed out, failed or came back partial. The numbers rest on that: search again."
    return Finding("incomplete", "warning", message)


def _is_a_list(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def _holds_scores(value: Mapping[Any, Any]) -> bool:
    return all(is_score(one) or is_missing(one) for one in islice(value.values(), 20))


def _lists_in(fields: Mapping[Any, Any], path: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in islice(fields.items(), _SAMPLED):
        if _is_a_list(value):
            yield (*path, key), _unwrapped(value)
        elif len(path) < _DEEPEST and not isinstance(value, str | int | float):
            yield from _lists_in(fields_of(value), (*path, key))


def _unwrapped(hits: Any) -> Any:
    """An engine that takes a batch of queries answers one with a list of one list."""
    return hits[0] if len(hits) == 1 and _is_a_batch(hits) else hits


def _is_a_batch(hits: Any) -> bool:
    return isinstance(hits[0], list | np.ndarray) and not is_pair_with_score(hits[0])


def _find_hits(name: str, lists: Sequence[Mapping[Path, Any]], wanted: str | None) -> tuple[Path, str | None]:
    """Return the path of the hits in a response, and that of a hit's id. `lists` has those of some responses."""
    firsts: dict[Path, Any] = {}  # an entry of each list, or None where it is always empty
    for found in lists:
        for path, hits in found.items():
            if firsts.get(path) is None:
                entries = hits[0] if len(hits) and _is_a_batch(hits) else hits
                firsts[path] = entries[0] if len(entries) else None
    if wanted:
        return _find_the_named(name, firsts, wanted)
    if known := _known_format(firsts):
        return known
    plain = [path for path, first in firsts.items() if isinstance(first, str | int | np.integer)]
    ids = [path for path in plain if IDS.fullmatch(str(path[-1]))]
    if ids and ("included",) not in firsts:  # Chroma lists its own keys there
        # A list of the same length describes the ids, and one of another length is their rival.
        ids += [
            one for one in plain if any(len(f.get(one, ())) != len(f.get(ids[0], ())) for f in lists) and not one[1:]
        ]
    records = [path for path, first in firsts.items() if path_to_id(first) or is_pair_with_score(first)]
    others = [path for path, first in firsts.items() if not isinstance(first, float) and path not in FAILURES]
    candidates = list(dict.fromkeys(ids or records or others))
    if len(candidates) == 1 and (ids or records or (candidates == plain and len(plain[0]) == 1)):
        return candidates[0], None
    names = wording.listing(map(dotted, candidates or firsts), 4)
    if ids or records or candidates == plain:
        way_out = spell("item", dotted(candidates[0])) if candidates else spell("item")
        raise CorrmagicError(f"In {name}, {names} could each be the list of results. Name one with {way_out}.")
    raise CorrmagicError(
        f"In {name}, no list has records with an id; there is {names}. Give the path of the ids with "
        f"{spell('item')}, or just the list of ids."
    )


def _known_format(firsts: Mapping[Path, Any]) -> tuple[Path, str | None] | None:
    for path, id_field in _KNOWN_FORMATS.items():
        has_its_id = id_field in fields_of(firsts.get(path))
        if path in firsts and (has_its_id or len(path) > 1):
            return path, id_field if has_its_id and not path_to_id(firsts[path]) else None
    return None


def _find_the_named(name: str, firsts: Mapping[Path, Any], wanted: str) -> tuple[Path, str | None]:
    """`wanted` is the path of a list or its end, the path of the id in a hit, or the one and then the other."""
    log_sources(Source.ITEM_FIELD)
    lists: list[tuple[Path, str | None]] = [
        (path, None) for path in firsts if f".{dotted(path)}".endswith(f".{wanted}")
    ]
    fields = [(path, wanted.removeprefix(f"{dotted(path)}.")) for path in firsts]
    found = lists or list(compress(fields, (path_to_id(firsts[path], item) for path, item in fields)))
    found = [one for one in found if one[0] in _KNOWN_FORMATS] or found
    if len(found) > 1:
        paths = [dotted(filter(None, (*path, item))) for path, item in found]
        raise CorrmagicError(
            f"In {name}, {wording.listing(paths, 4)} could each be meant. Add {spell('item', paths[0])}."
        )
    return (
        found[0] if found else (_find_hits(name, [{path: [first] for path, first in firsts.items()}], None)[0], wanted)
    )


def is_one_response(value: Any) -> bool:
    """Return whether it is one response, as against a list, or a mapping by query, whose values are all alike."""
    body = {} if isinstance(value, Table | TextCells) or distances_and_ids(value) else _body(value)
    if _holds_scores(body) or not (lists := dict(_lists_in(body))):
        # A query may be called error.
        some = islice(body.values(), _SAMPLED)
        is_a_run = len(body) > 1 and all(isinstance(one, Mapping) and _holds_scores(one) for one in some)
        return not (_holds_scores(body) or is_a_run) and _has_failed(value)
    if not isinstance(value, Mapping) or any(len(path) > 1 and path in lists for path in _KNOWN_FORMATS):
        return True
    if len(body) <= 20 and any(IDS.fullmatch(str(key)) for key in body):
        return True
    parts = [part for part in islice(body.values(), _SAMPLED) if not is_missing(part)]
    if not all(
        hasattr(part, "shape") or _is_a_list(part) or isinstance(part, Mapping) or _body(part) for part in parts
    ):
        return not any(isinstance(part, BaseException) for part in parts)
    fields = [_body(part) for part in parts if not _has_failed(part)]
    keys = [key for one in fields for key in one]
    return len(fields) > 1 and all(fields) and len(set(keys)) == len(keys)


def are_responses(values: Any) -> bool:
    """Return whether it is a list with a response for each query. Other records may hold lists too."""
    first = values[0] if isinstance(values, list) and values else None
    if distances_and_ids(first):
        return True
    body = _body(first)
    is_known = any(_is_a_list(_at(body, path)) for path in _KNOWN_FORMATS)
    is_a_record = usual_name(body, "query") or (path_to_id(first) and not is_known)
    return is_one_response(first) and not is_a_record


def is_by_query(value: Any) -> bool:
    """Return whether it maps several queries to rankings of one form."""
    if not isinstance(value, Mapping) or len(value) < 2 or is_one_response(value):
        return False
    rankings = list(islice(value.values(), _SAMPLED))
    holds_floats = any(isinstance(one, list) and one and isinstance(one[0], float) for one in rankings)
    return not holds_floats and all(is_many(one) or is_one_response(one) for one in rankings)
