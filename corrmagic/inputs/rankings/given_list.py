"""One list as the user gave it. Only as much of it is put in order as is compared."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.pairing import index_of, is_default_index
from corrmagic.inputs.columns.variables import Named, as_series, is_missing, pick
from corrmagic.inputs.rankings.hits import lowest_is_best, ordering, split_hits
from corrmagic.inputs.rankings.ranking import PADDING, is_named_as_ranks, is_score, padding_note, refuse_ranks_as_scores
from corrmagic.inputs.rankings.responses import extract_hits, is_one_response
from corrmagic.inputs.rankings.run import Entries, Run, with_matching_ids
from corrmagic.inputs.reading import Reading
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources


@dataclass(frozen=True, eq=False)
class GivenList:
    name: str
    items: Sequence[Any]
    scores: Sequence[Any] | None = None  # without them, the items are in order
    lowest_first: bool = False
    notes: tuple[Finding, ...] = ()

    @classmethod
    def of_query(cls, run: Run, query: str) -> Self:
        one = run.select([query])
        return cls(run.name, one.items.tolist(), (-one.lists.top).tolist() if one.lists.has_ties else None)

    def __len__(self) -> int:
        return len(self.items)

    def as_run(self, *, as_trec: bool = False) -> Run:
        """Return the list in order, as a run of one query."""
        entries = Entries(["0"], np.array([len(self)]), self.items, self.scores, self.lowest_first, notes=self.notes)
        return Run.of(self.name, replace(entries, may_be_padded=False), as_trec=as_trec)

    def top(self, k: int | None) -> Run:
        """Return the best k items, and whatever ties with the last of them."""
        depth = k or len(self)
        run = self._best(depth).as_run()
        while len(run.items) < (k or 0) and depth < len(self):  # some entries were blank or repeated
            depth *= 4
            run = self._best(depth).as_run()
        return run.select(run.queries, k)

    def _best(self, depth: int) -> Self:
        if self.scores is None:
            return replace(self, items=self.items[:depth])
        if depth >= len(self) or self._costs is None:
            return self
        places = np.flatnonzero(~(self._costs > np.partition(self._costs, depth - 1)[depth - 1])).tolist()
        return replace(self, items=[self.items[p] for p in places], scores=[self.scores[p] for p in places])

    @cached_property
    def _costs(self) -> Array | None:
        """These are the scores with the best as the lowest, if all are plain numbers."""
        try:
            scores = np.frombuffer(array("d", self.scores or ()))
        except (TypeError, OverflowError):
            return None
        return scores if self.lowest_first else -scores

    @property
    def has_no_order(self) -> bool:
        scores = self.scores
        return scores is not None and len(scores) > 2 and all(score == scores[0] for score in scores)


def given_list(variable: Named, reading: Reading) -> GivenList:
    """Read a sequence of items, best first, or items with scores."""
    given = read_list_unchecked(variable, reading)
    if given.scores is not None and not given.lowest_first and given is not variable.value:
        refuse_ranks_as_scores(given.name, [given.scores])
        return replace(given, notes=(*given.notes, highest_first_note(is_prominent=True)))
    return given


def read_list_unchecked(variable: Named, reading: Reading) -> GivenList:
    if isinstance(variable.value, GivenList):
        return variable.value
    given = _as_given(variable, reading)
    if given.scores is not None:
        log_sources(Source.SCORES)
    return replace(given, lowest_first=True) if reading.lowest_first else given


def tops_of(lists: Sequence[GivenList], k: int | None) -> list[Run]:
    """Return the lists as they are compared with each other: cut at k, and with matching ids."""
    rankings = [given.top(k) for given in lists]
    for ranking in rankings:
        if not len(ranking.items):
            raise CorrmagicError(f"{ranking.name} has no items, so there is nothing to compare. Check how it was made.")
    return with_matching_ids(rankings)


def highest_first_note(*, is_prominent: bool = False) -> Finding:
    message = f"The highest number ranks first. If the lowest is best, add {spell('lowest_first', True)}."
    return Finding("read-as", "note", message, is_prominent=is_prominent)


def _as_given(variable: Named, reading: Reading) -> GivenList:
    name = variable.name
    value = variable.value
    if is_one_response(value) and (found := extract_hits(name, [name], [value], reading.item)):
        hits = split_hits(name, found.lists[0], replace(reading, item=found.item), were_served=True)
        return GivenList(name, hits.items, hits.scores, hits.are_distances, (*found.notes, *hits.notes))
    if isinstance(value, Mapping):
        return GivenList(name, tuple(value), tuple(value.values()))
    if isinstance(value, str):
        raise CorrmagicError(f"{wording.quoted(value)} is text, not a ranked list. Give a list of items, best first.")
    if type(value) is list:
        return _from_sequence(name, tuple(value), reading)
    series = as_series(variable)
    if isinstance(series, np.ndarray):
        return _from_array(name, series, reading)
    values = pick(series)
    if index_of(series) is None or not (series.dtype.kind in "iuf" or all(map(_is_score_or_gap, values))):
        return _from_sequence(name, values, reading)
    return _from_series(name, series, values)


def _is_score_or_gap(value: object) -> bool:
    return is_score(value) or is_missing(value)


def _from_sequence(name: str, entries: Sequence[Any], reading: Reading) -> GivenList:
    hits = split_hits(name, entries, reading)
    return GivenList(name, hits.items, hits.scores, hits.are_distances, hits.notes)


def _from_array(name: str, array: Array, reading: Reading) -> GivenList:
    notes: tuple[Finding, ...] = ()
    if array.dtype.kind == "i" and len(array) and array[-1] == array.min() == PADDING:
        array = array[array != PADDING]
        notes = (padding_note(name),)
    given = _from_sequence(name, pick(array), reading)
    return replace(given, notes=given.notes + notes)


def _from_series(name: str, series: Any, scores: list[Any]) -> GivenList:
    index = series.index
    if is_default_index(index):
        raise CorrmagicError(
            f"{name} is a numeric Series on the default index, so its values could be items or scores. "
            f"For items in order use {name}.tolist(); "
            f"for scores, index it by item or name the items' column with {spell('item')}."
        )
    is_sorted_column = index.name is None and index.dtype.kind in "iu" and series.name is not None
    if series.dtype.kind in "iu" and is_sorted_column and not series.is_monotonic_decreasing and series.is_unique:
        raise CorrmagicError(
            f"{name} holds whole numbers on an unnamed index, so they could be items or scores. "
            "For items in order add .tolist(); for scores by index, .to_dict()."
        )
    given = GivenList(name, index.tolist(), scores)
    if is_named_as_ranks(series.name, series.dropna().to_numpy(float)) or lowest_is_best(series.name):
        note = Finding("read-as", "note", f"In {name}: {ordering(series.name, lowest_first=True)}.", is_prominent=True)
        return replace(given, lowest_first=True, notes=(note,))
    return given
