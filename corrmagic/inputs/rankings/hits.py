"""Search results that carry their own scores: pairs, dictionaries, named tuples and other records."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, cast
from uuid import UUID

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.segments import Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.ranking import looks_like_ranks
from corrmagic.inputs.reading import Reading
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

# The likeliest first. PyTerrier's docid is the index's own number, and its docno the document's.
_USUAL_NAMES = {
    "query": (
        "qid",
        "queryid",
        "questionid",
        "query",
        "topic",
        "topicid",
        "q",
        "userid",
        "user",
        "question",
        "searchterm",
        "searchquery",
        "querytext",
        "keyword",
    ),
    "item": (
        *("docno", "docid", "itemid", "corpusid", "documentid", "item", "doc", "document", "pid", "id"),
        *("productid", "chunkid", "objectid", "uuid", "sku"),
    ),
    "system": ("system", "run", "runid", "runname", "ranker", "retriever"),
    "score": ("score", "distance", "dist", "similarity"),
    "rank": ("rank", "position"),
    "grade": (
        *("relevance", "rel", "relevant", "isrelevant", "relevancescore", "relevancegrade", "grade", "label"),
        *("judgment", "judgement", "assessment", "gain", "rating", "verdict", "score"),
    ),
    "text": ("title", "text", "query", "question", "name"),
}
_FEW_STEPS = 4  # which may rise by chance
_LOWEST_IS_BEST = re.compile(
    r"(?!.*log)(.*[^a-z])?(dist(ances?)?|fdr|padj|[pq][._ -]?val(ue)?s?|p[._ -]?adj(ust(ed)?)?)([^a-z].*)?|p",
    re.IGNORECASE,
)
_DEEPEST_ID = 3
_SAMPLED_ENTRIES = 50

Path = tuple[Any, ...]  # the keys that lead to a part of a response or of a record


def usual_name(names: Iterable[Any], role: str) -> str | None:
    """Return the one among the names of columns or fields that usually has this role."""
    simplified: dict[str, str] = {}
    for name in names:
        simplified.setdefault(re.sub(r"[\W_]", "", str(name).lower()), name)
    return next((simplified[name] for name in _USUAL_NAMES[role] if name in simplified), None)


def lowest_is_best(name: object) -> bool:
    """Return whether it is the name of a distance or of a p-value."""
    return bool(_LOWEST_IS_BEST.fullmatch(str(name)))


def dotted(path: Iterable[Any]) -> str:
    return ".".join(map(str, path))


def is_many(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def fields_of(record: Any) -> Mapping[Any, Any]:
    """Return the fields of a dictionary, a named tuple or an object. A plain value, list or frame has none."""
    if isinstance(record, Mapping):
        return record
    if hasattr(record, "shape") or isinstance(record, Enum | UUID):
        return {}
    names = (
        getattr(record, "_fields", None)
        or getattr(record, "__struct_fields__", None)
        or getattr(record, "__slots__", ())
    )
    return getattr(record, "__dict__", None) or {name: getattr(record, name, None) for name in names}


@dataclass(frozen=True)
class Hits:
    items: Sequence[Any]
    scores: Sequence[Any] | None = None
    are_distances: bool = False
    notes: tuple[Finding, ...] = ()


def split_hits(
    name: str, entries: Sequence[Any], reading: Reading, lengths: Ints | None = None, *, were_served: bool = False
) -> Hits:
    """Return the items apart from their scores. Plain items stay as they are. `lengths` parts the lists of a run.

    What `were_served` in a response keeps its order, whatever its fields are called.
    """
    first = entries[0] if len(entries) else None
    lengths = np.array([len(entries)]) if lengths is None else lengths
    score_place = _place_of_scores(entries)
    if score_place is not None:
        hits = split_hits(name, [entry[1 - score_place] for entry in entries], replace(reading, score=None))
        return _from_pairs(name, hits, [entry[score_place] for entry in entries], reading, lengths)
    if any(isinstance(entry, float | np.floating) and entry % 1 > 0 for entry in entries[:_SAMPLED_ENTRIES]):
        raise CorrmagicError(
            f"{name} holds fractions, which are no ids. If they are scores, give each its item, as in "
            f"dict(zip(items, {name})), or number them with dict(enumerate({name}))."
        )
    if _may_be_counts(entries, lengths):
        raise CorrmagicError(
            f"{name} holds pairs whose whole numbers fall, so they could be scores or part of the ids. "
            "For scores, give each list as dict(pairs). For ids, join the two parts into one text."
        )
    if path := path_to_id(first, reading.item):
        return _from_records(name, entries, path, reading, None if were_served else lengths)
    if reading.item and fields_of(first):
        paths = wording.listing(map(dotted, _paths_of_ids(first)), 8, "or")
        raise CorrmagicError(f"The hits of {name} have no {reading.item}. {spell('item')} takes {paths}.")
    return Hits(entries)


def _may_be_counts(entries: Sequence[Any], lengths: Ints) -> bool:
    """Return whether the entries are like those of Counter.most_common(), and unlike (document, chunk)."""
    if len(entries) < 3 or not all(type(one) is tuple and len(one) == 2 and type(one[1]) is int for one in entries):
        return False
    first = entries[: lengths[0]]
    if len({item for item, _ in first}) < len(first):  # a document with several chunks
        return False
    counts = np.array([count for _, count in entries], float)
    steps = steps_within(counts, lengths)
    return bool(counts.min() > 0 and (steps <= 0).all() and steps.any())


def _place_of_scores(entries: Sequence[Any]) -> int | None:
    """Return where the number stands, if all entries pair one with an item. JSON may write a float as whole."""
    place = next((place for place in map(_place_of_score, entries[:_SAMPLED_ENTRIES]) if place is not None), None)
    if place is None or not all(type(entry) in (tuple, list) and len(entry) == 2 for entry in entries):
        return None
    return place if all(isinstance(entry[place], float | int | np.number) for entry in entries) else None


def is_pair_with_score(entry: object) -> bool:
    return _place_of_score(entry) is not None


def _place_of_score(entry: object) -> int | None:
    """Return where the float stands in a pair of an item and a float."""
    if not (type(entry) in (tuple, list) and len(pair := cast(Sequence[Any], entry)) == 2):
        return None
    return next((place for place in (1, 0) if isinstance(pair[place], float | np.floating)), None)


def path_to_id(record: Any, wanted: str | None = None) -> Path:
    """Return the path of a record's id: one that ends in `wanted`, or else has a usual name, or else ()."""
    paths = sorted(_paths_of_ids(record), key=len)
    if wanted:
        return next((path for path in paths if f".{dotted(path)}".endswith(f".{wanted}")), ())
    for parent in dict.fromkeys(path[:-1] for path in paths if len(path) < _DEEPEST_ID):
        if key := _usual_id([path[-1] for path in paths if path[:-1] == parent]):
            return (*parent, key)
    return ()


def _paths_of_ids(record: Any, path: Path = ()) -> Iterator[Path]:
    for key, value in fields_of(record).items():
        if isinstance(value, str | int | np.integer | UUID):
            yield (*path, key)
        elif len(path) + 1 < _DEEPEST_ID:
            yield from _paths_of_ids(value, (*path, key))


def _usual_id(keys: list[str]) -> str | None:
    """Beside an id, a field called document holds the text."""
    return usual_name([key for key in keys if str(key).lower() not in ("doc", "document")], "item") or usual_name(
        keys, "item"
    )


def values_at(name: str, records: Sequence[Any], path: Sequence[Any]) -> list[Any]:
    values = list(records)
    for key in path:
        try:
            values = [fields_of(value)[key] for value in values]
        except KeyError:
            lacking = next(value for value in values if key not in fields_of(value))
            raise CorrmagicError(f"In {name}, {wording.quoted(lacking)} lacks {key}.") from None
    return values


def _from_records(name: str, entries: Sequence[Any], path: Path, reading: Reading, lengths: Ints | None) -> Hits:
    """Records keep their order, unless the user asks for another, or they count their places in lists of `lengths`."""
    fields = fields_of(entries[0])
    items = values_at(name, entries, path)
    rank = usual_name(fields, "rank")
    if (
        rank is None
        or lengths is None
        or not looks_like_ranks(values_at(name, entries[: lengths[lengths > 0][0]], [rank]))
    ):
        rank = None  # a document may have a rank of its own, such as that of its sales
    order_by = reading.score if reading.score in fields else reading.lowest_first and usual_name(fields, "score")
    order_by = order_by or rank
    log_sources(Source.ITEM_FIELD, *[Source.ORDERING] * (reading.score in fields))
    lowest_first = reading.lowest_first or order_by == rank or lowest_is_best(order_by)
    how = ordering(order_by, lowest_first) if order_by else "in the order in which they were served"
    note = Finding("read-as", "note", f"In {name}: items in {dotted(path)}, {how}.")
    return Hits(
        items, values_at(name, entries, [order_by]) if order_by else None, bool(order_by and lowest_first), (note,)
    )


def _from_pairs(name: str, hits: Hits, scores: list[float], reading: Reading, lengths: Ints) -> Hits:
    """Scores that rise down every list are distances. Pairs in no order are a mapping's, and are sorted."""
    steps = steps_within(np.array(scores), lengths)
    if not reading.lowest_first and 0 < 3 * np.count_nonzero(steps < 0) < np.count_nonzero(steps > 0) > _FEW_STEPS:
        raise CorrmagicError(
            f"In {name} the scores mostly rise down the lists, but not always. If they are distances, add "
            f"{spell('lowest_first', True)}. To keep the order as it is, give just the items."
        )
    if reading.lowest_first or (steps < 0).any() or not (steps > 0).any():
        return Hits(hits.items, scores)
    message = f"In {name} the scores rise down each list, so they were taken for distances, and the order was kept."
    return Hits(hits.items, scores, True, (Finding("read-as", "note", message, is_prominent=True),))


def steps_within(values: Floats, lengths: Ints) -> Floats:
    """Return the step from each value to the next one of its list."""
    steps: Floats = np.diff(values)[Segments(lengths).places[1:] > 0]
    return steps


def ordering(column: str, lowest_first: bool) -> str:
    return f"{'lowest' if lowest_first else 'highest'} {column} first"


def ranks_lead_note(name: str, rank: str, score: str) -> Finding:
    message = f"In {name}, {score} runs against {rank}, so {rank} orders the items. "
    return Finding("read-as", "note", f"{message}To order them by {score}, add {spell('score', score)}.")
