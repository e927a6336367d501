"""The little that narwhals cannot say alike to every engine. Columns go by position, never by their names."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw


class Dialect(ABC):
    name: str

    @abstractmethod
    def renamed(self, native: Any, places: Sequence[int], times: Sequence[str]) -> Any:
        """The columns at these places as c0, c1 …; those with a unit in `times` ("us" or "ns") as counts of it."""

    @abstractmethod
    def sampled(self, native: Any, one_in: int) -> Any:
        """A random-looking share of the rows, the same each time."""

    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        return frame.collect(backend="pyarrow")


class DuckDB(Dialect):
    name = "DuckDB"

    def renamed(self, native: Any, places: Sequence[int], times: Sequence[str]) -> Any:
        sources = [f"epoch_{time}(#{place + 1})" if time else f"#{place + 1}" for place, time in zip(places, times)]
        return native.project(", ".join(f"{source} AS c{i}" for i, source in enumerate(sources)))

    def sampled(self, native: Any, one_in: int) -> Any:
        # USING SAMPLE would need a view, and setseed would change the user's connection.
        return native.project("*, row_number() OVER () AS place").filter(f"hash(place) % {one_in:d} = 0")


class Polars(Dialect):
    name = "Polars"

    def renamed(self, native: Any, places: Sequence[int], times: Sequence[str]) -> Any:
        pl, types = sys.modules["polars"], native.collect_schema().dtypes()

        def column(place: int, time: str) -> Any:
            if not time:
                return pl.nth(place)
            moment = pl.nth(place).dt
            return moment.cast_time_unit(time).to_physical() if types[place] == pl.Duration else moment.epoch(time)

        return native.select(column(place, time).alias(f"c{i}") for i, (place, time) in enumerate(zip(places, times)))

    def sampled(self, native: Any, one_in: int) -> Any:
        return native.with_row_index("place").filter(sys.modules["polars"].col("place").hash(0) % one_in == 0)

    def collected(self, frame: "nw.LazyFrame[Any]") -> "nw.DataFrame[Any]":
        return frame.collect(engine="streaming")


class Spark(Dialect):
    name = "Spark"

    def renamed(self, native: Any, places: Sequence[int], times: Sequence[str]) -> Any:
        def column(place: int, time: str) -> str:
            kind = native.dtypes[place][1]
            if not time:
                return f"p{place}"
            if kind.startswith("interval"):
                return f"CAST(CAST(CAST(p{place} AS INTERVAL SECOND) AS DECIMAL(30, 6)) * 1000000 AS BIGINT)"
            return (
                f"unix_date(p{place}) * 86400000000" if kind == "date" else f"unix_micros(CAST(p{place} AS TIMESTAMP))"
            )

        numbered = native.toDF(*(f"p{place}" for place in range(len(native.columns))))
        return numbered.selectExpr(*(f"{column(*pair)} AS c{i}" for i, pair in enumerate(zip(places, times))))

    def sampled(self, native: Any, one_in: int) -> Any:
        return native.sample(fraction=1 / one_in, seed=0)


def dialect_of(data: object) -> Dialect | None:
    if nw.dependencies.is_polars_lazyframe(data):
        return Polars()
    library, kind = type(data).__module__.lstrip("_").split(".")[0], type(data).__name__
    if (library, kind) == ("duckdb", "DuckDBPyRelation"):
        return DuckDB()
    return Spark() if type(data).__module__.startswith("pyspark.sql") and kind == "DataFrame" else None
