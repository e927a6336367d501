"""Choosing between fetching an engine's rows and summarising them where they are."""

from dataclasses import replace
from typing import Any

from corrmagic import wording
from corrmagic.engines.scan import Scan
from corrmagic.engines.source import EngineTable
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Observations, Sample, observe
from corrmagic.inputs.table import Table
from corrmagic.results.summarised import refuse_rows


def engine_scan(table: Table | None, names: list[Any], by: Any, label: Any, log: str = "") -> Scan | None:
    """None unless everything asked for is a plain column of an engine's table."""
    plain = all(isinstance(name, str) for name in (*names, *(n for n in (by, label) if n is not None)))
    return Scan(table, names, by, log) if isinstance(table, EngineTable) and plain else None


def fetched(scan: Scan, label: str | None, exclude: Any) -> Observations | None:
    """The rows, if there are few enough; else None, once what needs them has been refused."""
    if scan.census.usable.sum() > scan.table.max_rows:
        if label is not None or (exclude is not None and (not hasattr(exclude, "__len__") or len(exclude))):
            refuse_rows("--label" if label is not None else "--exclude", scan)
        empty = tuple(scan.column(place, scan.ends(place)[:0, 0]) for place in range(len(scan.names)))
        Sample(Observations(empty), scan.log)  # refuses what has no logarithm before more queries run
        return None
    table, left_behind = scan.fetch(label)
    given = observe([(name, name) for name in scan.names], table, by=scan.by, label=label)
    if not left_behind:
        return given
    message = f"{wording.count(left_behind, 'unusable row')} left in the engine. Row numbers count the fetched rows."
    return replace(given, left_behind=left_behind, findings=(Finding("dropped-rows", "note", message),))
