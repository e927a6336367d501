"""Search results that carry their own scores: pairs, dictionaries, named tuples and other records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.spec.language import spell

# The likeliest first. PyTerrier's docid is the index's own number, and its docno the document's.
_USUAL_NAMES = {
    "query": ("qid", "queryid", "query", "topic", "topicid", "q", "userid", "user"),
    "item": ("docno", "docid", "itemid", "corpusid", "documentid", "item", "doc", "document", "pid", "id"),
    "score": ("score", "distance", "dist", "similarity"),
    "rank": ("rank", "position"),
    "grade": ("relevance", "rel", "grade", "label", "judgment", "judgement", "gain", "rating", "score"),
    "text": ("title", "text", "query", "question", "name"),
}
_DISTANCE = re.compile(r"(?<![a-z])dist(ances?)?(?![a-z])", re.IGNORECASE)


def usual_name(names: Iterable[Any], role: str) -> str | None:
    """The one among the names of columns or fields that usually has this role."""
    simplified: dict[str, str] = {}
    for name in names:
        simplified.setdefault(re.sub(r"[\W_]", "", str(name).lower()), name)
    return next((simplified[name] for name in _USUAL_NAMES[role] if name in simplified), None)


def names_a_distance(name: object) -> bool:
    return bool(_DISTANCE.search(str(name)))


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


def split_hits(name: str, entries: Sequence[Any]) -> Hits:
    """The items apart from their scores. Plain items stay as they are."""
    first = entries[0] if len(entries) else None
    fields = fields_of(first)
    item_field = usual_name(fields, "item")
    score_field = usual_name(fields, "score")
    if item_field and score_field:
        return _from_records(name, entries, item_field, score_field)
    score_place = _place_of_score(first)
    if score_place is None or not all(_place_of_score(entry) == score_place for entry in entries):
        return Hits(entries)
    items = [entry[1 - score_place] for entry in entries]
    return Hits(items, [entry[score_place] for entry in entries])


def _place_of_score(entry: object) -> int | None:
    """In a pair of an item and a float."""
    if not (isinstance(entry, tuple | list) and len(entry) == 2):
        return None
    return next((place for place in (1, 0) if isinstance(entry[place], float | np.floating)), None)


def _from_records(name: str, entries: Sequence[Any], item_field: str, score_field: str) -> Hits:
    records = list(map(fields_of, entries))
    for entry, record in zip(entries, records):
        if item_field not in record or score_field not in record:
            raise CorrmagicError(f"In {name}, {wording.quoted(entry)} lacks {item_field} or {score_field}.")
    are_distances = names_a_distance(score_field)
    note = Finding("read-as", "note", f"In {name}: items in {item_field}, {ordering(score_field, are_distances)}.")
    items = [record[item_field] for record in records]
    return Hits(items, [record[score_field] for record in records], are_distances, (note,))


def ordering(column: str, lowest_first: bool) -> str:
    return f"{'lowest' if lowest_first else 'highest'} {column} first"


def rising_scores(name: str, scores: Sequence[Any]) -> tuple[Finding, ...]:
    """For the scores of one list that came best first, such as a search returns."""
    steps = np.diff([score for score in scores[:100] if isinstance(score, float | int | np.floating)])
    if len(steps) < 2 or (steps < 0).any() or np.count_nonzero(steps) < 2:
        return ()
    message = f"In {name} the scores rise down the list, and the highest was put first. "
    return (Finding("read-as", "warning", f"{message}If they are distances, add {spell('lowest_first', True)}."),)
