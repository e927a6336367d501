"""What is known of the queries and the items, apart from any run: judgments, texts and segments."""

import csv
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.grouping import exact_grouping, few_enough
from corrmagic.inputs.columns.pairing import is_default_index
from corrmagic.inputs.columns.variables import Named, is_missing, is_pandas, named, pick
from corrmagic.inputs.rankings.hits import fields_of, usual_name
from corrmagic.inputs.rankings.judgments import Judgments
from corrmagic.inputs.rankings.ranking import as_text
from corrmagic.inputs.rankings.run import Run, texts_of
from corrmagic.inputs.rankings.sources import TextFile, by_query, is_mapping, opened
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.spec.language import spell


@dataclass(frozen=True, eq=False)
class QuerySegments:
    name: str
    queries: dict[Any, list[str]]  # by segment, in order; those without one are under None


@dataclass(frozen=True, eq=False)
class SearchCollection:
    qrels: Judgments | None = None
    exact: Run | None = None  # a search whose top stands in for judgments
    topics: Mapping[str, str] = field(default_factory=dict)  # by the query's id
    titles: Mapping[str, str] = field(default_factory=dict)  # by the item's id
    segments: QuerySegments | None = None
    weights: Named | None = None  # its value maps each query to its weight

    def weights_of(self, queries: Sequence[str]) -> Floats | None:
        """A query that nobody judged needs no weight, and without one counts for nothing."""
        return np.fromiter(map(self.weights.value.get, queries, repeat(0)), float) if self.weights else None

    def judgments(self, depth: int) -> Judgments | None:
        return Judgments.from_exact_search(self.exact, depth) if self.exact else self.qrels

    def usual_depth(self, most: int) -> int:
        return min(most, int(self.exact.lists.lengths.max(initial=1))) if self.exact else most

    def refuse_shallow_truth(self, runs: Sequence[Run], measure: str, depth: int) -> None:
        """A query may have fewer neighbours than the others, but not fewer than a run finds for it."""
        if self.exact is None or not len(self.exact.items):
            return
        lengths = self.exact.lists.lengths
        found = np.max([run.lengths_of(self.exact.queries) for run in runs], axis=0)
        is_cut = (lengths > 0) & (lengths < depth) & ((found > lengths) | (lengths.max() < depth))
        if is_cut.any():
            shallowest = int(lengths[is_cut].min())
            raise CorrmagicError(
                f"{measure} needs the exact top {depth:,}, but {self.exact.name} stops at {shallowest:,}. "
                f"Search deeper, or measure at that depth with {spell('measures', f'R@{shallowest}')}."
            )

    def only(self, queries: Sequence[str]) -> Self:
        qrels = self.qrels and self.qrels.only(queries)
        exact = self.exact and self.exact.select(queries)
        return replace(self, qrels=qrels, exact=exact, segments=None)


def load_texts(given: Any, option: str, ids: Sequence[str], reading: Reading) -> dict[str, str]:
    """Return the topics or the titles. `ids` are those that could be looked up."""
    if given is None:
        return {}
    found = _by_id(given, option, reading)
    _refuse_places_as_ids(given, option, found, ids)
    if found.keys().isdisjoint(ids):
        raise CorrmagicError(
            f"{spell(option)} names none of the ids, such as {wording.quoted(ids[0])}. "
            "Check that it writes them as the rankings do."
        )
    return {key: _text_in(value) for key, value in found.items() if not is_missing(value)}


def _text_in(value: Any) -> str:
    """Return a text as it is, or the title of a record such as BEIR's."""
    filled = {} if isinstance(value, str) else {name: text for name, text in fields_of(value).items() if text != ""}
    return str(filled.get(usual_name(filled, "text"), value))


def load_documents(given: Any, runs: Sequence[Run], reading: Reading) -> list[Run]:
    """Return the runs with their chunks as documents. `given` maps each to its document, or is a function that does."""
    by_id = {} if callable(given) else _by_id(given, "documents", reading)
    document_of = given if callable(given) else lambda chunk: by_id.get(str(as_text(chunk)))
    if all(is_missing(document_of(item)) for run in runs for item in run.items):
        raise CorrmagicError(
            f"{spell('documents')} names none of the chunks, such as {wording.quoted(runs[0].texts[0])}. "
            "It maps each chunk's id to its document's."
        )
    return [run.as_documents(document_of) for run in runs]


def _for_each_query(
    given: Any, option: str, runs: Sequence[Run], queries: Sequence[str], reading: Reading
) -> tuple[Named, dict[str, Any]]:
    """Read a value for each query, which may be a further column of a run's own table."""
    variable = named(given, "segment" if option == "by" else "query weight")
    column = variable.value if isinstance(variable.value, str) else None
    tables = [run.table for run in runs if run.table and column in run.table[0].names]
    if column and tables:
        variable = Named(column, one_for_each_query(tables, column))
    found = _by_id(variable.value, option, reading)
    _refuse_places_as_ids(variable.value, option, found, queries)
    return variable, found


def load_weights(given: Any, runs: Sequence[Run], queries: Sequence[str], reading: Reading) -> Named | None:
    if given is None:
        return None
    variable, found = _for_each_query(given, "weights", runs, queries, reading)
    weights = {}
    for query in queries:
        try:
            weights[query] = float(found[query])
        except (KeyError, TypeError, ValueError):
            weights[query] = math.nan
        if not 0 <= weights[query] < math.inf:
            has = f"the weight {wording.quoted(found[query])}" if query in found else "no weight"
            raise CorrmagicError(f"The query {wording.quoted(query)} has {has}. Give each query a number from 0.")
    if not any(weights.values()):
        raise CorrmagicError(f"{spell('weights')} is 0 for every query, so none would count.")
    return Named(variable.name, weights)


def load_segments(given: Any, runs: Sequence[Run], queries: Sequence[str], reading: Reading) -> QuerySegments | None:
    if given is None:
        return None
    variable, found = _for_each_query(given, "by", runs, queries, reading)
    if found.keys().isdisjoint(queries):
        raise CorrmagicError(
            f"{spell('by')} gives a segment to none of the queries, such as {wording.quoted(queries[0])}."
        )
    segments: Any = [found.get(query) for query in queries]
    if is_pandas(variable.value, "Series") and variable.value.dtype.name == "category":  # keeps their order
        segments = type(variable.value)(segments, dtype=variable.value.dtype)
    grouping = few_enough(exact_grouping(Named(variable.name, segments)))
    members = defaultdict(list)
    for query, code in zip(queries, grouping.codes.tolist()):
        members[code].append(query)
    return QuerySegments(variable.name, {level: members[code] for code, level in enumerate(grouping.levels)})


def _refuse_places_as_ids(given: Any, option: str, found: Mapping[str, Any], ids: Sequence[str]) -> None:
    """A plain column has only its places 0, 1, 2 … for ids. Unless they cover the real ones, a match is chance."""
    if is_pandas(given, "Series"):
        has_no_ids = given.index.name is None and is_default_index(given.index)
    else:
        has_no_ids = isinstance(given, list | tuple | np.ndarray) and list(found) == list(map(str, range(len(given))))
    if has_no_ids and (lacking := next((one for one in ids if one not in found), None)):
        raise CorrmagicError(
            f"{spell(option)} has no ids, only the places 0 to {len(found) - 1:,}, and {wording.quoted(lacking)} is "
            "not among them. Index it by the ids, as in df.set_index('id').column."
        )


def one_for_each_query(tables: Iterable[tuple[Table, Sequence[Any]]], column: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for table, queries in tables:
        for query, value in zip(texts_of(queries), pick(table[column])):
            if not is_missing(value) and found.setdefault(query, value) != value:
                raise CorrmagicError(f"The query {wording.quoted(query)} has more than one {column}. Give it one.")
    return found


def _by_id(given: Any, option: str, reading: Reading) -> dict[str, Any]:
    """Read a mapping, a Series, a list in the order of the ids 0, 1, 2 …, or a table or file with the ids first."""
    value = opened(given, reading)
    if isinstance(value, TextFile):
        return _from_text(value, option)
    if isinstance(value, list) and value and fields_of(value[0]):
        value = list(map(fields_of, value))
    if is_mapping(value):
        return dict(zip(*by_query(spell(option), value)))
    table = value if isinstance(value, Table) else from_frame(value)
    if table and len(table.names) > 1:
        ids, texts = (pick(table[table.names[place]]) for place in _id_and_text(table.names, option))
        return dict(zip(texts_of(ids), texts))
    if isinstance(value, list | tuple | np.ndarray):
        return {str(place): one for place, one in enumerate(value)}
    raise CorrmagicError(f"{spell(option)} needs a mapping from ids, a Series, or a table or file with the ids first.")


def _id_and_text(names: Sequence[str], option: str) -> tuple[int, int]:
    """Return the places of the two columns: by their usual names, else the first two."""
    if option == "documents" and len(names) == 2:
        chunk_place = int("chunk" in names[1].lower())
        return chunk_place, 1 - chunk_place
    id_name = usual_name(names, "item" if option == "titles" else "query")
    is_really_the_text = id_name is not None and names.index(id_name) > 0 and id_name == usual_name(names, "text")
    id_place = 0 if id_name is None or is_really_the_text else names.index(id_name)
    others = [name for place, name in enumerate(names) if place != id_place]
    if option not in ("topics", "titles") and len(others) > 1:
        raise CorrmagicError(f"For {spell(option)}, give just two columns: the ids, and the value of each.")
    return id_place, names.index(usual_name(others, "text") or others[0])


def _from_text(file: TextFile, option: str) -> dict[str, str]:
    """A header needs no finding: it only adds an id that nobody looks up."""
    first = next((line for line in file.lines if line.strip()), "")
    separators = ";," if file.suffix == ".csv" else ";, "
    after_the_id = next((character for character in first if character in separators), " ")
    separator = "\t" if "\t" in first else after_the_id
    if separator in ";,":
        try:
            rows = list(csv.reader(file.lines, delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise CorrmagicError(f"{file.name} cannot be split into cells ({error}). Check its quotes.") from None
    else:
        rows = [line.split("\t") if separator == "\t" else line.split(None, 1) for line in file.lines]
    rows = [row for row in rows if len(row) > 1]
    if not rows:
        raise CorrmagicError(f"Each line of {file.name} should have an id, a tab and the text.")
    is_named = usual_name(rows[0], "query") or usual_name(rows[0], "item")
    id_place, text_place = _id_and_text(rows[0], option) if is_named else (0, 1)
    # Without quotes, a comma in the last column splits it.
    end = None if text_place == len(rows[0]) - 1 or (separator in ";," and not is_named) else text_place + 1
    joint = " " if separator == "\t" else f"{separator} "
    return {row[id_place].strip(): joint.join(row[text_place:end]).strip() for row in rows if len(row) > id_place}
