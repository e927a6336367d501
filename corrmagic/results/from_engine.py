"""Choosing between fetching an engine's rows and summarising them where they are."""

from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic import wording
from corrmagic.engines.scan import Scan
from corrmagic.engines.source import EngineTable
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Observations, Sample, observe
from corrmagic.inputs.table import Table
from corrmagic.inputs.variables import Named
from corrmagic.results.summarised import refuse_rows


def engine_scan(table: Table | None, columns: list[tuple[Any, Any]], by: Any, label: Any, log: str = "") -> Scan | None:
    """`columns` pairs each title with what it stands for. None unless all are plain columns of an engine's table."""
    titles, names = [str(title) for title, _ in columns], [name for _, name in columns]
    plain = all(isinstance(name, str) for name in (*names, *(n for n in (by, label) if n is not None)))
    if not (isinstance(table, EngineTable) and plain) or any(table.types.get(name) == nw.Enum for name in names):
        return None
    return Scan(table, names, titles, by, log)


def fetched(scan: Scan, label: str | None, exclude: Any) -> Observations | None:
    """The rows, if there are few enough; else None, once what needs them has been refused."""
    if scan.census.complete.sum() > scan.table.max_rows:
        if label is not None or (exclude is not None and (not hasattr(exclude, "__len__") or len(exclude))):
            refuse_rows("--label" if label is not None else "--exclude", scan)
        Sample(without_rows(scan), scan.log)  # refuses what has no logarithm before more queries run
        return None
    table, left_behind = scan.fetch(label)
    variables = [(Named(title, table[name]), title) for title, name in zip(scan.titles, scan.names)]
    given = observe(variables, table, by=scan.by, label=label)
    if not (unfetched := sum(left_behind.values())):
        return given
    message = f"{wording.count(unfetched, 'unusable row')} left in the engine. Row numbers count the fetched rows."
    return replace(given, left_behind=left_behind, findings=(Finding("dropped-rows", "note", message),))


def without_rows(scan: Scan) -> Observations:
    """Enough to check the columns' kinds."""
    return Observations(tuple(scan.column(place, np.empty(0)) for place in range(len(scan.names))))
