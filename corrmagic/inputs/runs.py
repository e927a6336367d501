"""Ranked lists for many queries, and relevance judgments: from TREC files, JSON, long tables or mappings."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.files import PARQUET_SUFFIXES, existing_file, file_text, is_path, open_table
from corrmagic.inputs.long_table import ColumnNames, Rows, judgments_in, names_columns, results_in
from corrmagic.inputs.pairing import is_default_index
from corrmagic.inputs.ranking import Ranking, as_text, from_items, from_scores, to_ranking
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.inputs.text.reader import read_text
from corrmagic.inputs.trec import QRELS, RUN, RUN_BY_RANK, TrecFormat
from corrmagic.inputs.variables import Named, is_missing, is_pandas
from corrmagic.inputs.workbook import WORKBOOK_SUFFIXES
from corrmagic.progress import tracked
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source

Judgments = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    lists: dict[str, Ranking]  # by the query's id, as text
    findings: tuple[Finding, ...] = ()


def _opened(value: Any, trec: TrecFormat, reading: Reading) -> Any:
    """A file's content as rows, a table or JSON data; anything else as it is."""
    if not is_path(value):
        return value
    path = existing_file(value)
    suffix = path.with_name(path.name.lower().removesuffix(".gz") or "_").suffix
    if suffix in (*WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES):
        return open_table(path, reading)
    text = file_text(path, reading)
    if suffix == ".jsonl":
        raise CorrmagicError(f"JSON Lines are not read. Load {path.name} with pd.read_json(..., lines=True) first.")
    if suffix == ".json" or text[:100].lstrip().startswith("{"):
        return _json(text, path.name)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if trec.fits(lines, suffix):
        if trec is RUN_BY_RANK:
            reading.met.add(Source.LONG_TABLE)
        return trec.read(lines, path.name)
    if (
        trec is not QRELS
        and not any(mark in line for line in lines[:20] for mark in ",;\t|")
        and suffix not in (".csv", ".tsv")
    ):
        return [line.strip() for line in lines if line.strip()]  # one list, an item on each line
    return read_text(text, reading, path.name)


def _json(text: str, name: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise CorrmagicError(f"{name} has the key {wording.quoted(twice)} twice in one object. Keep one.")
        return found

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except CorrmagicError:
        raise
    except (ValueError, RecursionError) as error:
        raise CorrmagicError(f"{name} is not valid JSON: {error}. Correct it there.") from None


def _as_table(value: Any, columns: ColumnNames) -> Table | None:
    if isinstance(value, Table):
        return value
    if isinstance(value, Mapping) and not (_holds_lists(value) and names_columns(value, columns)):
        return None
    table = from_frame(value)
    return table if table and len(table.names) > 1 else None


def _is_indexed_by_query_and_item(value: Any) -> bool:
    return is_pandas(value, "Series") and value.index.nlevels == 2


def _long(series: Any, name: str) -> Any:
    return series.rename_axis(["query", "item"]).reset_index(name=name)


def _is_row_per_query(value: Any) -> bool:
    """Ids as a nearest-neighbour search returns them."""
    return isinstance(value, np.ndarray) and value.ndim == 2 and min(value.shape) > 1 and value.dtype.kind in "iuU"


def _by_query(name: str, entries: Iterable[tuple[Any, Any]]) -> Iterator[tuple[str, Any]]:
    seen = set()
    for query, value in entries:
        if (text := query if type(query) is str else str(as_text(query))) in seen:
            raise CorrmagicError(
                f"{name} has the query {wording.quoted(text)} twice, as a number and as text. Keep one."
            )
        seen.add(text)
        yield text, value


def _holds_lists(value: Any) -> bool:
    if not isinstance(value, Mapping) and not (hasattr(value, "items") and getattr(value, "ndim", 0) == 1):
        return False
    first = next((item for _, item in value.items() if not is_missing(item)), None)
    return hasattr(first, "__len__") and not isinstance(first, str | bytes)


def load_rankings(variable: Named, columns: ColumnNames, reading: Reading) -> Ranking | Run:
    """One list, or a run, whichever the value holds."""
    name, value = variable.name, variable.value
    if isinstance(value, Ranking | Run):
        return value
    value = _opened(value, RUN_BY_RANK if columns.rank else RUN, reading)
    if _is_indexed_by_query_and_item(value):
        value, columns = _long(value, "score"), ColumnNames()
    elif columns.item is None and _is_row_per_query(value):
        value = dict(enumerate(value))
    if table := _as_table(value, columns):
        reading.met.add(Source.LONG_TABLE)
        value = results_in(table, columns, name)
    if isinstance(value, Rows):
        lists = {
            query: from_items(name, items) if scores is None else from_scores(name, items, scores)
            for query, (items, scores) in tracked(value.by_query.items(), f"Ordering {name}")
        }
        return replace(lists[""], notes=value.findings) if list(lists) == [""] else Run(name, lists, value.findings)
    if _holds_lists(value):
        return Run(
            name,
            {
                query: from_items(name, v) if type(v) is list else to_ranking(Named(name, [] if is_missing(v) else v))
                for query, v in _by_query(name, value.items())
            },
        )
    return to_ranking(Named(name, value))


def load_judgments(
    given: Any, columns: ColumnNames, reading: Reading, queries: Sequence[str]
) -> tuple[Judgments, tuple[Finding, ...]]:
    """Also says how they were read."""
    value = _opened(given, QRELS, reading)
    if _is_indexed_by_query_and_item(value):
        value, columns = _long(value, "relevance"), ColumnNames()
    if table := _as_table(value, columns):
        reading.met.add(Source.LONG_TABLE)
        value = judgments_in(table, columns)
    if isinstance(value, Rows):
        graded: dict[str, Any] = {
            query: zip(items, grades or [1] * len(items)) for query, (items, grades) in value.by_query.items()
        }
    elif _holds_lists(value):
        graded = {query: _graded(judged) for query, judged in _by_query("qrels", value.items())}
    else:
        raise CorrmagicError(f"{spell('qrels')} needs a TREC judgments file, a table, or {{query: {{item: grade}}}}.")
    judgments = {query: _grades(query, graded[query]) for query in queries if query in graded}
    if not any(judgments.values()):
        raise CorrmagicError(
            f"The judgments cover none of the runs' queries, such as {wording.quoted(queries[0])}. "
            "Check that both write their ids alike."
        )
    return judgments, value.findings if isinstance(value, Rows) else ()


def _graded(judged: Any) -> Iterable[tuple[Any, Any]]:
    """Item → grade, or just the relevant items."""
    is_graded = isinstance(judged, Mapping) or (
        is_pandas(judged, "Series") and not is_default_index(judged.index) and judged.dtype.kind in "biuf"
    )
    return judged.items() if is_graded else zip(judged, [1] * len(judged))


def _grades(query: str, pairs: Iterable[tuple[Any, Any]]) -> dict[str, float]:
    grades: dict[str, float] = {}
    for item, grade in pairs:
        where = f"{wording.quoted(item)} for query {wording.quoted(query)}"
        if not hasattr(grade, "__float__") or not math.isfinite(grade):
            raise CorrmagicError(f"The judgment of {where} is {wording.quoted(grade)}. Give it a number, or remove it.")
        if grades.setdefault(str(as_text(item)), float(grade)) != grade:
            raise CorrmagicError(f"The judgments give {where} two different grades. Keep one.")
    return grades
