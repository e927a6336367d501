"""The little that narwhals cannot say alike to every engine. Columns go by position, never by their names."""

import re
import secrets
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from threading import Event
from typing import Any
from urllib.parse import unquote, urlparse

import narwhals.stable.v2 as nw

_WATCH_EVERY_SECONDS = 0.1
_DAYS_BEYOND_TWELVE_MONTHS_IN_US = int(5.25 * 86_400 * 10**6)


def _cancellable(query: Callable[[], "nw.DataFrame[Any]"], cancel: Callable[[], None]) -> "nw.DataFrame[Any]":
    """The query runs on a thread of its own, so that this one is free to hear an interrupt."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(query)
        try:
            while not running.done():
                wait([running], _WATCH_EVERY_SECONDS)
        except KeyboardInterrupt:
            while not running.done():  # again and again, as the query may not have begun
                cancel()
                wait([running], _WATCH_EVERY_SECONDS)
            raise
    return running.result()


class Dialect(ABC):
    name: str

    def counted_types(self, native: Any) -> dict[str, Any]:
        """The types of the columns that `renamed` always gives as plain counts."""
        return {}

    @abstractmethod
    def paths(self, native: Any) -> list[str]:
        """The texts in the table's plan that may be the paths or globs of its files."""

    @abstractmethod
    def renamed(self, native: Any, indexes: Sequence[int], times: Sequence[str]) -> Any:
        """The columns at these places as c0, c1 …; those with a unit in `times` ("us" or "ns") as counts of it."""

    @abstractmethod
    def sampled(self, native: Any, one_in: int) -> Any:
        """A random-looking share of the rows, the same each time."""

    @abstractmethod
    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        """An interrupt stops the query itself, and is raised as KeyboardInterrupt."""


class DuckDB(Dialect):
    name = "DuckDB"

    def __init__(self, connection: Any = None, conversions: Mapping[str, str] | None = None) -> None:
        """`conversions` has SQL for some columns, in which {} stands for the column."""
        self._connection = connection
        self._conversions = conversions or {}

    def counted_types(self, native: Any) -> dict[str, Any]:
        return {name: nw.Duration("us") for name, kind in zip(native.columns, native.types) if kind.id == "interval"}

    def paths(self, native: Any) -> list[str]:
        return [text.replace("''", "'") for _, text in re.findall(r"""(['"])((?:''|.)*?)\1""", native.sql_query())]

    def renamed(self, native: Any, indexes: Sequence[int], times: Sequence[str]) -> Any:
        names, types = native.columns, native.types

        def column(index: int, time: str) -> str:
            source = self._conversions.get(names[index], "{}").format(f"#{index + 1}")
            if types[index].id == "interval":  # as epoch() counts it, with a month of 30 days and a year of 365¼
                return f"epoch_us({source}) + datepart('year', {source}) * {_DAYS_BEYOND_TWELVE_MONTHS_IN_US}"
            if types[index].id.startswith(("date", "timestamp")):  # an infinite one is left out as a missing one is
                source = f"CASE WHEN isfinite({source}) THEN {source} END"
            if types[index].id == "varchar":  # a collation would join spellings, which is for us to decide
                source = f"{source} COLLATE C"
            return f"epoch_{time}({source})" if time else source

        return native.project(", ".join(f"{column(*pair)} AS c{i}" for i, pair in enumerate(zip(indexes, times))))

    def sampled(self, native: Any, one_in: int) -> Any:
        # USING SAMPLE would need a view, and setseed would change the user's connection.
        return native.project("*, row_number() OVER () AS place").filter(f"hash(place) % {one_in:d} = 0")

    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        """DuckDB looks for an interrupt only between tasks, and one task can read many files."""
        query = partial(frame.collect, backend="pyarrow")
        if not self._connection:
            return query()
        with self._without_progress_bars():
            return _cancellable(query, self._connection.interrupt)

    @contextmanager
    def _without_progress_bars(self) -> Iterator[None]:
        """Keep DuckDB from leaving a bar in the notebook for each query. The user's setting comes back afterwards."""
        with ExitStack() as undoing:
            with suppress(sys.modules["duckdb"].InvalidInputException):  # its settings are locked
                if self._connection.sql("SELECT current_setting('enable_progress_bar')").fetchall() == [(True,)]:
                    self._connection.sql("SET enable_progress_bar = false")
                    undoing.callback(self._connection.sql, "SET enable_progress_bar = true")
            yield


class Polars(Dialect):
    name = "Polars"

    def __init__(self) -> None:
        self._is_cancelled = Event()

    def paths(self, native: Any) -> list[str]:
        scans = re.findall(r"SCAN \[(.*)\]", native.explain(optimized=False))
        return [*scans, *(path for scan in scans for path in scan.split(", "))]

    def renamed(self, native: Any, indexes: Sequence[int], times: Sequence[str]) -> Any:
        pl, types = sys.modules["polars"], native.collect_schema().dtypes()

        def column(index: int, time: str) -> Any:
            if not time:
                return pl.nth(index)
            moment = pl.nth(index).dt
            return moment.cast_time_unit(time).to_physical() if types[index] == pl.Duration else moment.epoch(time)

        chosen = native.select(column(*pair).alias(f"c{i}") for i, pair in enumerate(zip(indexes, times)))
        return chosen.map_batches(self._unless_cancelled, streamable=True, validate_output_schema=False)

    def sampled(self, native: Any, one_in: int) -> Any:
        return native.with_row_index("place").filter(sys.modules["polars"].col("place").hash(0) % one_in == 0)

    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        """Polars has a handler for interrupts, but a Jupyter kernel replaces it before each cell."""
        self._is_cancelled.clear()
        return _cancellable(partial(frame.collect, engine="streaming"), self._is_cancelled.set)

    def _unless_cancelled(self, batch: Any) -> Any:
        if self._is_cancelled.is_set():
            raise InterruptedError
        return batch


class Spark(Dialect):
    name = "Spark"

    def paths(self, native: Any) -> list[str]:
        return [unquote(urlparse(address).path) for address in native.inputFiles()]

    def renamed(self, native: Any, indexes: Sequence[int], times: Sequence[str]) -> Any:
        def column(index: int, time: str) -> str:
            kind = native.dtypes[index][1]
            if not time:
                return f"p{index}"
            if kind.startswith("interval") or kind == "timestamp_ntz":
                # A cast, and so timestampdiff, would read a time without a zone in that of the session.
                span = f"p{index}" if kind != "timestamp_ntz" else f"(p{index} - TIMESTAMP_NTZ '1970-01-01 00:00:00')"
                return f"CAST(CAST(CAST({span} AS INTERVAL SECOND) AS DECIMAL(30, 6)) * 1000000 AS BIGINT)"
            return f"unix_date(p{index}) * 86400000000" if kind == "date" else f"unix_micros(p{index})"

        numbered = native.toDF(*(f"p{index}" for index in range(len(native.columns))))
        return numbered.selectExpr(*(f"{column(*pair)} AS c{i}" for i, pair in enumerate(zip(indexes, times))))

    def sampled(self, native: Any, one_in: int) -> Any:
        return native.sample(fraction=1 / one_in, seed=0)

    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        """Our jobs carry a tag, so that cancelling them leaves the user's other jobs running."""
        session = frame.to_native().sparkSession
        if type(session).__module__.startswith("pyspark.sql.connect"):
            add_tag, cancel = session.addTag, session.interruptTag
        else:
            add_tag, cancel = session.sparkContext.addJobTag, session.sparkContext.cancelJobsWithTag
        tag = f"corrmagic-{secrets.token_hex(6)}"

        def query() -> "nw.DataFrame[Any]":
            add_tag(tag)  # it holds for this thread only
            return frame.collect(backend="pyarrow")

        with_the_users_settings = sys.modules["pyspark"].inheritable_thread_target(session)
        return _cancellable(with_the_users_settings(query), partial(cancel, tag))


def dialect_of(data: object) -> Dialect | None:
    if nw.dependencies.is_polars_lazyframe(data):
        return Polars()
    library, kind = type(data).__module__.lstrip("_").split(".")[0], type(data).__name__
    if (library, kind) == ("duckdb", "DuckDBPyRelation"):
        return DuckDB(getattr(data, "_con", None))  # a relation has no public way to its connection
    return Spark() if type(data).__module__.startswith("pyspark.sql") and kind == "DataFrame" else None
