"""Several runs in one value: a glob of files, a mapping of runs, or a table with a column of systems."""

import glob
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.grouping import exact_grouping, level_name
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.files.opening import is_path
from corrmagic.inputs.rankings import trec
from corrmagic.inputs.rankings.hits import usual_name
from corrmagic.inputs.rankings.long_table import ColumnNames
from corrmagic.inputs.rankings.neighbours import distances_and_ids
from corrmagic.inputs.rankings.responses import is_by_query, is_one_response
from corrmagic.inputs.rankings.sources import TextFile, long_table
from corrmagic.inputs.table import Table
from corrmagic.spec.language import spell
from corrmagic.spec.options import marks_in

_LIKE_A_DATA_SET = re.compile(r"data.?set|^(collection|corpus|benchmark|task)$", re.IGNORECASE)
_LIKE_A_SYSTEM = re.compile(r"model|method|variant|version|experiment|config|^(arm|tag)$", re.IGNORECASE)


def runs_in(value: Any, columns: ColumnNames, name: str) -> dict[str, Any] | None:
    """Return the runs by name, or None if the value, which is opened already, holds just one."""
    if isinstance(value, TextFile):
        return trec.split_by_tag(value)
    if found := long_table(value, columns, "score"):
        return _by_system(*found, name)
    is_a_mapping_of_runs = isinstance(value, Mapping) and value and not is_one_response(value)
    if is_a_mapping_of_runs and all(map(_is_a_run, value.values())):
        return {str(key): run for key, run in value.items()}
    return None


def files_matching(value: Any) -> dict[str, Any] | None:
    if not is_path(value) or "*" not in str(value) or os.path.exists(value):
        return None
    paths = sorted(filter(os.path.isfile, glob.glob(os.path.expanduser(value))))
    names = [os.path.basename(path) for path in paths]
    return dict(zip(names if len(set(names)) == len(names) else paths, paths)) or None


def _is_a_run(value: Any) -> bool:
    if is_path(value):
        return os.path.isfile(os.path.expanduser(value))
    rows = pair[1] if (pair := distances_and_ids(value)) else value
    is_many_rows = len(getattr(rows, "shape", ())) == 2 and min(rows.shape) > 1
    return is_many_rows or is_by_query(value)


def _by_system(table: Table, columns: ColumnNames, name: str) -> dict[str, Any] | None:
    """A column of systems is one in whose every value the same queries start afresh."""
    query = columns.query or usual_name(table.names, "query")
    if query is None:
        return None
    rank = columns.rank or usual_name(table.names, "rank")
    item = columns.item or usual_name(table.names, "item")
    taken = (query, *marks_in(query), item, rank, columns.score or usual_name(table.names, "score"))
    others = [one for one in table.names if one not in taken and table.contents[one] in ("text", "number")]
    if not others:
        return None

    @cache
    def codes(column: str) -> Ints:
        return exact_grouping(Named(column, table[column])).codes

    @cache
    def distinct(*names: str) -> int:
        combined = np.zeros(len(codes(query)), int)
        for column in names:
            combined = np.unique(combined * (codes(column).max() + 1) + codes(column), return_inverse=True)[1]
        return int(combined.max(initial=-1)) + 1

    def starts_afresh(column: str) -> bool:
        """Return whether each query has a first place under each value or, without ranks, they form blocks."""
        if rank and distinct(rank) > 1:
            ranks = table.column(rank).values
            return bool(np.count_nonzero(ranks == np.nanmin(ranks)) > 0.9 * distinct(query, column))
        return bool(np.count_nonzero(np.diff(codes(column))) < distinct(column) and distinct(query) > 1)

    def is_system_column(column: str) -> bool:
        if not 1 < distinct(column) <= limits.RUNS or distinct(query, column) == distinct(query):
            return False
        lists = distinct(query, column)
        is_named_so = bool(usual_name([column], "system") or _LIKE_A_SYSTEM.search(column))
        items_recur = bool(item and distinct(query, item) < distinct(query, item, column))
        if _LIKE_A_DATA_SET.search(column) or (item and starts_afresh(column) and not (is_named_so or items_recur)):
            raise CorrmagicError(
                f"In {name}, the same {query} stands under more than one {column}. If those are different queries, "
                f"add {spell('query', [column, query])}. If they are systems, rename {column} to system."
            )
        if rank and distinct(rank) > 1:
            return starts_afresh(column)
        if usual_name([column], "system"):
            return True
        may_be_so = bool(_LIKE_A_SYSTEM.search(column))
        if item and items_recur and distinct(query, item, column) == len(codes(query)):
            return may_be_so or table.contents[column] == "text"
        if may_be_so and lists == distinct(query) * distinct(column):
            raise CorrmagicError(
                f"In {name}, {column} may name systems, or describe the items of one. "
                "Rename it to system, or leave it out."
            )
        return False

    def repeats_no_place(column: str) -> bool:
        return not rank or distinct(rank) == 1 or distinct(query, rank, column) == len(codes(query))

    found = list(filter(is_system_column, others))
    found = list(filter(repeats_no_place, found)) or [one for one in found if usual_name([one], "system")]
    if not found:
        return None
    if distinct(*found) > distinct(found[0]):
        raise CorrmagicError(f"In {name}, {wording.listing(found)} could each name the systems. Keep one of them.")
    systems = exact_grouping(Named(found[0], table[found[0]]))
    first_rows = np.unique(systems.codes, return_index=True)[1]
    return {
        level_name(systems.levels[code]): table.rows(np.flatnonzero(systems.codes == code))
        for code in systems.codes[np.sort(first_rows)].tolist()
    }
