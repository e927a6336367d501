"""The many forms that runs and judgments come in, brought down to two: a table, or a mapping by query."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.variables import is_missing, is_pandas
from corrmagic.inputs.files.opening import existing_file, file_text, is_path, open_table
from corrmagic.inputs.files.parquet import PARQUET_SUFFIXES
from corrmagic.inputs.files.workbook import is_workbook
from corrmagic.inputs.rankings.hits import fields_of, is_many, usual_name
from corrmagic.inputs.rankings.long_table import ColumnNames, names_columns, with_query_key
from corrmagic.inputs.rankings.responses import is_one_response
from corrmagic.inputs.rankings.run import texts_of
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.table import Table, from_frame
from corrmagic.inputs.text.splitting import lines_of
from corrmagic.spec.option import Source, log_sources


class TextFile:
    def __init__(self, name: str, suffix: str, text: str, separator: str | None) -> None:
        self.name = name
        self.suffix = suffix
        self.text = text
        self.lines = lines_of(text.replace(separator, "\t") if separator and separator != " " else text)


def opened(value: Any, reading: Reading) -> Any:
    """Return a file's content as a table, JSON data or a TextFile. Anything else stays as it is."""
    if isinstance(value, Iterator):  # as ir_measures reads a file
        return list(value)
    if not is_path(value):
        return value
    path = existing_file(value)
    suffix = path.with_name(path.name.lower().removesuffix(".gz") or "_").suffix
    if is_workbook(path) or suffix in PARQUET_SUFFIXES:
        return open_table(path, reading)
    file = TextFile(path.name, suffix, file_text(path, reading), reading.separator)
    log_sources(Source.SEPARATED)
    if suffix == ".jsonl":
        return [_json(line, f"Line {n} of {path.name}") for n, line in enumerate(file.lines, 1) if line.strip()]
    if suffix == ".json" or file.text[:100].lstrip().startswith("{"):
        return _json(file.text, path.name)
    return file


def _json(text: str, name: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise CorrmagicError(f"{name} has the key {wording.quoted(twice)} twice in one object. Keep one.")
        return found

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except CorrmagicError:
        raise
    except (ValueError, RecursionError) as error:
        raise CorrmagicError(f"{name} is not valid JSON: {error}. Correct it there.") from None


def long_table(value: Any, columns: ColumnNames, numbers: str) -> tuple[Table, ColumnNames] | None:
    """Return the table, if it has a row for each query and item. `numbers` names a Series' values."""
    if isinstance(value, Table):
        return with_query_key(value, columns), columns
    if is_pandas(value, "Series") and value.index.nlevels == 2:
        value = value.rename_axis(["query", "item"]).reset_index(name=numbers)
        columns = ColumnNames()
    elif isinstance(value, list) and value and usual_name(fields_of(value[0]), "query"):
        value = list(map(fields_of, value))
    elif not _may_be_a_table(value, columns):
        return None
    table = from_frame(value)
    return (with_query_key(table, columns), columns) if table and len(table.names) > 1 else None


def _may_be_a_table(value: Any, columns: ColumnNames) -> bool:
    """A mapping is usually by query, and an array has a row for each query."""
    if isinstance(value, Mapping):
        return holds_lists(value) and names_columns(value, columns)
    return not isinstance(value, np.ndarray) or columns.item is not None or bool(value.dtype.names)


def is_mapping(value: Any) -> bool:
    return isinstance(value, Mapping) or (hasattr(value, "items") and getattr(value, "ndim", 0) == 1)


def holds_lists(value: Any) -> bool:
    first = next((one for _, one in value.items() if not is_missing(one)), None) if is_mapping(value) else None
    return is_many(first) or isinstance(first, BaseException) or is_one_response(first)


def by_query(name: str, mapping: Any) -> tuple[list[str], list[Any]]:
    """Return the queries' ids as text, and what each maps to."""
    is_plain = isinstance(mapping, Mapping)
    queries = texts_of(list(mapping) if is_plain else mapping.index.tolist())
    if len(set(queries)) < len(queries):
        twice = Counter(queries).most_common(1)[0][0]
        raise CorrmagicError(f"{name} has {wording.quoted(twice)} twice, perhaps as a number and as text. Keep one.")
    return queries, list(mapping.values()) if is_plain else mapping.tolist()


def numbered_rows(value: Any) -> dict[int, Any] | None:
    """A 2-D array or a list of lists has one row for each query, numbered from 0."""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return dict(enumerate(value.tolist()))
    is_nested = isinstance(value, list | tuple) and value and all(isinstance(row, list | np.ndarray) for row in value)
    return dict(enumerate(value)) if is_nested else None
