"""A ranked list for each of many queries, laid end to end so that numpy can work on all at once."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.core.kernels.ordering import repeats
from corrmagic.core.segments import Lists, Matched, Segments
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import WHOLE_FLOATS_END
from corrmagic.inputs.columns.variables import is_missing
from corrmagic.inputs.rankings.ranking import (
    PADDING,
    Irregularities,
    as_text,
    is_score,
    mixes_numbers_and_digits,
    padding_note,
)
from corrmagic.inputs.table import Table
from corrmagic.names import natural_key


@dataclass(frozen=True, eq=False)
class Entries:
    """A run or its judgments as they were read: query after query, and in any order within each."""

    queries: Sequence[str]
    lengths: Ints
    items: Sequence[Any]
    numbers: Sequence[Any] | Array | None = None  # scores, ranks or grades
    lowest_first: bool = False
    by_rank: bool = False
    may_repeat: bool = True  # which the keys of a mapping cannot
    may_be_padded: bool = True  # as the rows of an array are
    notes: tuple[Finding, ...] = ()
    table: tuple[Table, Sequence[Any]] | None = None  # that they came from, with the query of each row


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    queries: Sequence[str]
    lists: Lists
    items: Array  # of objects: each query's, best first
    irregular: Irregularities
    notes: tuple[Finding, ...] = ()
    table: tuple[Table, Sequence[Any]] | None = None
    has_only_text: bool = False  # then no id needs a look at its type

    @classmethod
    def of(cls, name: str, entries: Entries, *, as_trec: bool = False) -> Self:
        """`as_trec` breaks ties as trec_eval does."""
        types = set(map(type, entries.items))
        is_mixed = len(types) > 1 and mixes_numbers_and_digits([entries.items])
        items, is_present = _clean_ids(list(map(as_text, entries.items)) if is_mixed else entries.items, types)
        is_padded = entries.may_be_padded and types <= {int, np.int64, np.int32} and min(items, default=0) == PADDING
        order: Ints = np.flatnonzero(items != PADDING) if is_padded else np.arange(len(items))
        given = len(order)
        owners: Ints = np.repeat(np.arange(len(entries.queries), dtype=np.int32), entries.lengths)
        scores = None if entries.numbers is None else _scores(name, entries, as_trec)
        if scores is not None:
            order = _best_first(order[~np.isnan(scores[order])], owners, scores, items, as_trec)
        if not is_present.all():
            order = _with_empty_places(name, items, order, owners, is_present)
        # Each pass over millions of ids counts.
        is_as_given = types == {str} and len(order) == len(items) and bool((order[1:] > order[:-1]).all())
        if not is_as_given:
            items, owners = items[order], owners[order]
        repeated = np.empty(0, int)
        if entries.may_repeat:
            listed = Segments(entries.lengths if is_as_given else np.bincount(owners))
            repeated = _repeated(name, entries.items if is_as_given else items.tolist(), listed)
        irregular = Irregularities(name, items[repeated].tolist(), given - len(order), is_mixed, entries.by_rank)
        if len(repeated):
            items, owners, order = (np.delete(values, repeated) for values in (items, owners, order))
        tied = np.zeros(len(order), bool) if scores is None or as_trec else _ties(owners, scores[order])
        ranked = Lists(np.diff(owners.searchsorted(np.arange(len(entries.queries) + 1, dtype=np.int32))), tied)
        notes = entries.notes + ((padding_note(name),) if is_padded else ())
        return cls(name, entries.queries, ranked, items, irregular, notes, entries.table, types == {str})

    def __getstate__(self) -> dict[str, Any]:
        """The table cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"table": None}

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.queries, range(len(self.queries))))

    def _places_of(self, queries: Sequence[str]) -> Ints:
        """Return the place of each query, or −1 for one that the run lacks."""
        if queries == self.queries:
            return np.arange(len(queries))
        return np.fromiter(map(self._places.get, queries, repeat(-1)), int, len(queries))

    def lengths_of(self, queries: Sequence[str]) -> Ints:
        lengths: Ints = np.append(self.lists.lengths, 0)[self._places_of(queries)]
        return lengths

    def select(self, queries: Sequence[str], k: int | None = None) -> Self:
        """These queries' lists, each down to depth k and whatever ties there. One that the run lacks is empty."""
        if (k is None or k >= self.lists.lengths.max(initial=0)) and queries == self.queries:
            return self
        places = self._places_of(queries)
        starts = np.append(self.lists.starts, 0)[places]
        lengths = np.append(self.lists.lengths, 0)[places]
        if k is not None:
            is_cut = lengths > k
            lengths[is_cut] = self.lists.bottom[starts[is_cut] + k - 1]
        chosen = Segments(lengths)
        is_one_stretch = len(starts) > 0 and (starts - chosen.starts == starts[0]).all()
        rows = slice(starts[0], starts[0] + lengths.sum()) if is_one_stretch else chosen.spread(starts) + chosen.places
        return replace(self, queries=queries, lists=Lists(lengths, self.lists.tied[rows]), items=self.items[rows])

    def only(self, queries: Sequence[str]) -> Self:
        """Return the run as if it had been made on these queries alone."""
        return self.select([query for query in queries if query in self._places])

    def as_documents(self, document_of: Callable[[Any], Any]) -> Self:
        """Each chunk counts as its document, at that one's first place. What has no document stays as it is."""
        documents = {chunk: document_of(item) for chunk, item in dict(zip(self.texts, self.items)).items()}
        items = [chunk if is_missing(documents[chunk]) else documents[chunk] for chunk in self.texts]
        merged = self.of(self.name, Entries(self.queries, self.lists.lengths, texts_of(items), -self.lists.top))
        unmapped = sorted(chunk for chunk, document in documents.items() if is_missing(document))
        message = f"In {self.name}, {len(documents) - len(unmapped):,} chunks count as their documents"
        if unmapped:
            message += (
                f", but {len(unmapped):,} ids have none and stay as they are, such as {wording.quoted(unmapped[0])}"
            )
        notes = (Finding("read-as", "note", f"{message}."),) if len(unmapped) < len(documents) else ()
        return replace(merged, irregular=self.irregular, notes=self.notes + notes, table=self.table)

    def each_list(self) -> Iterator[Iterator[Any]]:
        """Return the lists, each of which must be read to its end before the next."""
        return _in_turn(self.items.tolist(), self.lists.lengths)

    def places(self) -> dict[Any, int]:
        """Return each item's place from 0, in a run of one query."""
        return dict(zip(self.items.tolist(), range(len(self.items))))

    @cached_property
    def texts(self) -> list[str]:
        """These are the items as judgments and titles name them."""
        return self.items.tolist() if self.has_only_text else texts_of(self.items.tolist())


def texts_of(ids: Sequence[Any]) -> list[str]:
    types = set(map(type, ids))
    if types <= {str}:
        return list(ids)
    return list(map(str, ids if types == {int} else map(as_text, ids)))


def split(values: Sequence[Any], lengths: Ints) -> Iterator[Any]:
    ends = np.cumsum(lengths)
    return map(values.__getitem__, map(slice, (ends - lengths).tolist(), ends.tolist()))


def _in_turn(values: Sequence[Any], lengths: Ints) -> Iterator[Iterator[Any]]:
    """Split the values as `split` does, without copying."""
    return map(islice, repeat(iter(values)), lengths.tolist())


def with_matching_ids(runs: Sequence[Run]) -> list[Run]:
    """If one run's ids are numbers and another's their digits as text, 1 and "1" become the same item."""
    if all(run.has_only_text for run in runs) or not mixes_numbers_and_digits([run.items for run in runs]):
        return list(runs)
    retyped = []
    for run in runs:
        has_numbers = run.irregular.retyped or any(as_text(item) is not item for item in run.items)
        items = _objects([as_text(item) for item in run.items])
        retyped.append(replace(run, items=items, irregular=replace(run.irregular, retyped=has_numbers)))
    return retyped


def in_order(queries: Iterable[str]) -> list[str]:
    """Sort the queries with the numbers in them by their size: q2 before q10."""
    return sorted(queries, key=natural_key)


def query_item_codes(owners: Ints, items: Array) -> Ints:
    """Return a number from 0 for each distinct pair of a query's number and an item, in their order."""
    import pandas as pd

    codes, distinct = pd.factorize(items)
    numbers: Ints = pd.factorize(owners * len(distinct) + codes)[0]
    return numbers


def with_numbered_items(runs: Sequence[Run]) -> list[Run]:
    """Number each query's items, close together, so that many pairs of runs are quick to match."""
    places = {query: place for place, query in enumerate(dict.fromkeys(chain(*(run.queries for run in runs))))}
    owners = np.concatenate([run.lists.spread(np.array([places[query] for query in run.queries], int)) for run in runs])
    order = np.argsort(owners, kind="stable")
    numbers = np.empty(len(order), int)
    numbers[order] = query_item_codes(owners[order], np.concatenate([run.items for run in runs])[order])
    parts = np.split(numbers, np.cumsum([len(run.items) for run in runs]))
    return [replace(run, items=part) for run, part in zip(runs, parts)]


def match_lists(side_a: Sequence[Run], side_b: Sequence[Run]) -> Matched:
    """Match runs of one query each, pair by pair."""
    found = chain.from_iterable(map(a.places().get, b.items.tolist(), repeat(-1)) for a, b in zip(side_a, side_b))
    a, b = (
        Lists(np.array([len(run.items) for run in side]), np.concatenate([run.lists.tied for run in side]))
        for side in (side_a, side_b)
    )
    return Matched.of(a, b, np.fromiter(found, np.int64))


def match_runs(a: Run, b: Run) -> Matched:
    """Match the items of two runs that have the same queries."""
    if a.items.dtype.kind == "i":
        lowest, highest = min(a.items.min(), b.items.min()), max(a.items.max(), b.items.max())
        place_in_a = np.full(highest - lowest + 1, -1)
        place_in_a[a.items - lowest] = a.lists.places
        return Matched.of(a.lists, b.lists, place_in_a[b.items - lowest])
    places = list(range(int(a.lists.lengths.max())))
    found = (map(dict(zip(of_a, places)).get, of_b, repeat(-1)) for of_a, of_b in zip(a.each_list(), b.each_list()))
    return Matched.of(a.lists, b.lists, np.fromiter(chain.from_iterable(found), np.int64, len(b.items)))


def _objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def _clean_ids(ids: Sequence[Any], types: set[type]) -> tuple[Array, Bools]:
    """Return the ids as plain Python values, and which of them are there."""
    if types <= {str, int}:
        return _objects(ids), np.ones(len(ids), bool)
    is_present = ~np.fromiter(map(is_missing, ids), bool, len(ids))
    return _objects([item.item() if isinstance(item, np.number) else item for item in ids]), is_present


def _with_empty_places(name: str, items: Array, order: Ints, owners: Ints, is_present: Bools) -> Ints:
    """Return the order without the missing ids that end a list. The others hold their places, under a stand-in."""
    lists = Segments(np.bincount(owners[order]))
    is_there = is_present[order]
    holds_a_place = lists.running(is_there.astype(int)) < lists.spread(lists.sums(is_there.astype(int)))
    for row in np.flatnonzero(holds_a_place & ~is_there).tolist():
        items[order[row]] = f"(empty place {lists.places[row] + 1} in {name})"
    return order[holds_a_place | is_there]


def _scores(name: str, entries: Entries, as_trec: bool) -> Floats:
    """Return the scores with the highest as the best, and NaN for a missing one."""
    given = entries.numbers
    assert given is not None
    try:
        scores = np.array(given, float) if isinstance(given, np.ndarray) else np.frombuffer(array("d", given))
    except TypeError:  # unlike numpy, array takes no text for a number
        given = [np.nan if is_missing(score) else score for score in given]
        for item, score in zip(entries.items, given):
            if not is_score(score):
                found = f"{wording.quoted(item)} has {wording.quoted(score)} where a score is needed"
                raise CorrmagicError(f"In {name}, {found}. Map each item to a number, highest first.") from None
        scores = np.array(given, float)
    if not isinstance(given, np.ndarray) and (np.abs(scores) >= WHOLE_FLOATS_END).any():  # floats would tie them
        is_there = ~np.isnan(scores)
        scores[is_there] = np.unique(_objects(given)[is_there], return_inverse=True)[1]
    elif as_trec:
        with np.errstate(over="ignore"):
            scores = scores.astype(np.float32)
    return -scores if entries.lowest_first else scores


def _ties(owners: Ints, scores: Floats) -> Bools:
    return repeats(owners) & repeats(scores)


def _best_first(rows: Ints, owners: Ints, scores: Floats, items: Array, as_trec: bool) -> Ints:
    """Equal scores go by the items' text, so that the input's order leaves no trace."""
    listed = scores[rows]
    if (repeats(owners[rows])[1:] & (listed[1:] > listed[:-1])).any():
        rows = rows[np.lexsort((-listed, owners[rows]))]
    tied = _ties(owners[rows], scores[rows])
    in_a_tie = np.flatnonzero(tied | np.append(tied[1:], False)) if tied.any() else np.empty(0, int)
    by_text = np.unique(np.array(texts_of(items[rows[in_a_tie]].tolist()), str), return_inverse=True)[1]
    rows[in_a_tie] = rows[in_a_tie][np.lexsort((-by_text if as_trec else by_text, np.cumsum(~tied[in_a_tie])))]
    return rows


def _repeated(name: str, items: Sequence[Any], lists: Segments) -> Ints:
    """Return the places of the items that stand higher in their list too."""
    try:
        distinct = np.fromiter(map(len, map(set, _in_turn(items, lists.lengths))), int)
    except TypeError as error:
        raise CorrmagicError(f"{name} holds items that cannot be compared ({error}). Use ids or text.") from None
    places = []
    for query in np.flatnonzero(distinct < lists.lengths):
        firsts: dict[Any, int] = {}
        start = int(lists.starts[query])
        listed = enumerate(items[start : start + lists.lengths[query]], start)
        places += [place for place, item in listed if firsts.setdefault(item, place) != place]
    return np.array(places, int)


def refuse_if_empty(run: Run) -> None:
    if not len(run.items):
        raise CorrmagicError(f"{run.name} has no entry with both an item and a score. Check its columns.")


def require_shared_queries(a: Run, b: Run) -> None:
    if not (b.lengths_of(a.queries) * a.lists.lengths).any():
        examples = [f"{run.name} has {wording.listing(map(wording.quoted, run.queries), 2)}" for run in (a, b)]
        raise CorrmagicError(
            f"No query has results in both runs: {' and '.join(examples)}. Check that they write their ids alike."
        )
