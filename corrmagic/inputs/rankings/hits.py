"""Search results that carry their own scores: pairs, dictionaries, named tuples and other records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast
from uuid import UUID

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.segments import Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.reading import Reading
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, came_across

# The likeliest first. PyTerrier's docid is the index's own number, and its docno the document's.
_USUAL_NAMES = {
    "query": ("qid", "queryid", "questionid", "query", "topic", "topicid", "q", "userid", "user", "question"),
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
_DISTANCE = re.compile(r"(?<![a-z])dist(ances?)?(?![a-z])", re.IGNORECASE)


def usual_name(names: Iterable[Any], role: str) -> str | None:
    """The one among the names of columns or fields that usually has this role."""
    simplified: dict[str, str] = {}
    for name in names:
        simplified.setdefault(re.sub(r"[\W_]", "", str(name).lower()), name)
    return next((simplified[name] for name in _USUAL_NAMES[role] if name in simplified), None)


def names_a_distance(name: object) -> bool:
    return bool(_DISTANCE.search(str(name)))


def is_many(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def fields_of(record: Any) -> Mapping[Any, Any]:
    """Empty for what is no record."""
    if isinstance(record, Mapping):
        return record
    return record._asdict() if hasattr(record, "_asdict") else getattr(record, "__dict__", {})


@dataclass(frozen=True)
class Hits:
    items: Sequence[Any]
    scores: Sequence[Any] | None = None
    are_distances: bool = False
    notes: tuple[Finding, ...] = ()


def split_hits(name: str, entries: Sequence[Any], reading: Reading, lengths: Ints | None = None) -> Hits:
    """The items apart from their scores. Plain items stay as they are. `lengths` parts the lists of a run."""
    first = entries[0] if len(entries) else None
    score_place = _place_of_scores(entries)
    if score_place is not None:
        hits = split_hits(name, [entry[1 - score_place] for entry in entries], replace(reading, score=None))
        return _from_pairs(name, hits, [entry[score_place] for entry in entries], reading, lengths)
    path = path_to_id(first, reading.item)
    return _from_records(name, entries, path, reading) if path else Hits(entries)


def _place_of_scores(entries: Sequence[Any]) -> int | None:
    """If all are pairs of an item and a number. JSON may write some of the floats as whole numbers."""
    place = next((place for place in map(_place_of_score, entries[:50]) if place is not None), None)
    if place is None or not all(type(entry) in (tuple, list) and len(entry) == 2 for entry in entries):
        return None
    return place if all(isinstance(entry[place], float | int | np.number) for entry in entries) else None


def is_pair_with_score(entry: object) -> bool:
    return _place_of_score(entry) is not None


def _place_of_score(entry: object) -> int | None:
    """In a pair of an item and a float."""
    if not (type(entry) in (tuple, list) and len(pair := cast(Sequence[Any], entry)) == 2):
        return None
    return next((place for place in (1, 0) if isinstance(pair[place], float | np.floating)), None)


def path_to_id(record: Any, wanted: str | None = None) -> tuple[str, ...]:
    """The field that holds a record's id, or one of a record inside it. Empty if there is none."""
    outer = fields_of(record)
    places = [((), outer), *(((key,), fields_of(value)) for key, value in outer.items())]
    plain = [(path, [key for key, value in fields.items() if _is_an_id(value)]) for path, fields in places]
    named = [(*path, wanted) for path, keys in plain if wanted in keys]
    usual = [(*path, key) for path, keys in plain if (key := _usual_id(keys))]
    return next(iter(named or usual), ())


def _is_an_id(value: object) -> bool:
    return isinstance(value, str | int | np.integer | UUID)


def _usual_id(keys: list[str]) -> str | None:
    """Beside an id, a field called document holds the text."""
    return usual_name([key for key in keys if str(key).lower() not in ("doc", "document")], "item") or usual_name(
        keys, "item"
    )


def values_at(name: str, records: Sequence[Any], path: Sequence[str]) -> list[Any]:
    values = list(records)
    for key in path:
        try:
            values = [fields_of(value)[key] for value in values]
        except KeyError:
            lacking = next(value for value in values if key not in fields_of(value))
            raise CorrmagicError(f"In {name}, {wording.quoted(lacking)} lacks {key}.") from None
    return values


def _from_records(name: str, entries: Sequence[Any], path: Sequence[str], reading: Reading) -> Hits:
    """They keep the order in which they were served, unless the user asks for another."""
    fields = fields_of(entries[0])
    items = values_at(name, entries, path)
    rank = usual_name(fields, "rank")
    order_by = reading.score if reading.score in fields else reading.lowest_first and usual_name(fields, "score")
    order_by = order_by or rank
    if reading.item in path or reading.score in fields:
        came_across(Source.LONG_TABLE)

    lowest_first = reading.lowest_first or order_by == rank or names_a_distance(order_by)
    how = ordering(order_by, lowest_first) if order_by else "in the order in which they were served"
    note = Finding("read-as", "note", f"In {name}: items in {'.'.join(map(str, path))}, {how}.")
    if not order_by:
        return Hits(items, notes=(note,))
    return Hits(items, values_at(name, entries, [order_by]), lowest_first, (note,))


def _from_pairs(name: str, hits: Hits, scores: list[float], reading: Reading, lengths: Ints | None) -> Hits:
    """Scores that rise down every list are distances. Pairs in no order are a mapping's, and are sorted."""
    steps = steps_within(np.array(scores), np.array([len(scores)]) if lengths is None else lengths)
    if not reading.lowest_first and 0 < 3 * np.count_nonzero(steps < 0) < np.count_nonzero(steps > 0) > _FEW_STEPS:
        raise CorrmagicError(
            f"In {name} the scores mostly rise down the lists, but not always. If they are distances, add "
            f"{spell('lowest_first', True)}. To keep the order as it is, give just the items."
        )
    if reading.lowest_first or (steps < 0).any() or not (steps > 0).any():
        return Hits(hits.items, scores)
    message = f"In {name} the scores rise down each list, so they were taken for distances, and the order was kept."
    return Hits(hits.items, scores, True, (Finding("read-as", "note", message),))


def steps_within(values: Floats, lengths: Ints) -> Floats:
    """From each value to the next one of its list."""
    steps: Floats = np.diff(values)[Segments(lengths).places[1:] > 0]
    return steps


def ordering(column: str, lowest_first: bool) -> str:
    return f"{'lowest' if lowest_first else 'highest'} {column} first"


def ranks_lead_note(name: str, rank: str, score: str) -> Finding:
    message = f"In {name}, {score} runs against {rank}, so {rank} orders the items. "
    return Finding("read-as", "note", f"{message}To order them by {score}, add {spell('score', score)}.")
