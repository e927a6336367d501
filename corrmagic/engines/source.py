"""A table that lives in an engine."""

import glob
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import narwhals.stable.v2 as nw

from corrmagic.engines.dialects import Dialect, Polars, dialect_of
from corrmagic.errors import CorrmagicError, require
from corrmagic.inputs import limits
from corrmagic.inputs.columns.declared import as_declared
from corrmagic.inputs.columns.levels import Levels, levels_of
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.roles import JUDGED_ROWS
from corrmagic.inputs.table import Table
from corrmagic.names import shorten
from corrmagic.progress import working
from corrmagic.spec.language import spell
from corrmagic.spec.option import log_files


def _was_interrupted(error: BaseException | None) -> bool:
    """An engine, and narwhals after it, wrap the interrupt in errors of their own."""
    if error is None:
        return False
    if isinstance(error, KeyboardInterrupt) or str(error) == "Query interrupted":
        return True
    return _was_interrupted(error.__cause__ or error.__context__)


@contextmanager
def running(dialect: Dialect, step: str) -> Iterator[None]:
    """Run a step, and word its failure. Each engine has its own exceptions, and some messages are a page of Java."""
    try:
        with working(f"{dialect.name}: {step}"):
            yield
    except CorrmagicError:
        raise
    except Exception as error:
        if _was_interrupted(error):
            raise KeyboardInterrupt from None
        lines = [line.strip(": ") for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
        cause = lines[1] if lines[0].startswith("An error occurred while calling") and len(lines) > 1 else lines[0]
        raise CorrmagicError(
            f"{dialect.name} failed while {step}: {shorten(cause.rstrip('.'), 240)}. "
            "Check that the table's files exist and that its connection or session is still open."
        ) from error


class EngineTable(Table):
    """The table knows its columns' names and types. Reading one fetches all rows, if they are few enough."""

    def __init__(self, native: Any, dialect: Dialect, max_rows: int, stored: Mapping[str, Any] | None = None) -> None:
        """`stored` has the types that the files declare, where the engine sees only plain counts or text."""
        self.native, self.dialect, self.max_rows = native, dialect, max_rows
        self.stored = {**(stored or {}), **dialect.counted_types(native)}
        self._spellings: dict[str, dict[str, int]] = {}
        with running(dialect, "reading the columns"):
            names = list(native.collect_schema() if isinstance(dialect, Polars) else native.columns)
            super().__init__(names, lambda index: self.restored(self.names[index], self._fetched[f"c{index}"]))
            types = self.columns(self.names).collect_schema().values()
            self.types: dict[str, Any] = dict(zip(self.names, types)) | dict(self.stored)

    def restored(self, name: str, fetched: "nw.Series[Any]") -> Any:
        """A fetched column, as the type that it has in the table."""
        dtype: Any = self.types[name]
        if dtype != nw.Enum:
            return fetched.cast(dtype) if name in self.stored else fetched
        import pandas as pd

        values = pd.Series(fetched.to_list(), dtype=object)
        self.require_known_levels(name, values.dropna().isin(dtype.categories).all())
        return pd.Categorical(values, dtype.categories, ordered=True)

    def require_known_levels(self, name: str, are_known: bool) -> None:
        if not are_known:
            raise CorrmagicError(f"The files order different categories of {name}. Save them all with the same ones.")

    def _content(self, name: str) -> str:
        dtype = self.types[name]
        if dtype.is_numeric() or dtype in (nw.Boolean, nw.Date, nw.Datetime, nw.Duration, nw.Enum):
            return "number"
        return "text" if dtype in (nw.String, nw.Categorical) else "other"

    def head(self, name: str, rows: int) -> Any:
        first = self.restored(name, self._head[f"c{self.names.index(name)}"].head(rows))
        return as_declared(Named(name, first), self.reading)

    @cached_property
    def _head(self) -> "nw.DataFrame[Any]":
        with running(self.dialect, "reading the first rows"):
            return self.dialect.collected(self.columns(self.names).head(JUDGED_ROWS))

    def spellings(self, name: str) -> dict[str, int]:
        """The different values of a column as text, each with its number of rows. One past the limit is enough."""
        if name not in self._spellings:
            with running(self.dialect, f"listing the levels of {name}"):
                texts = self.columns([name]).select(nw.col("c0").cast(nw.String)).drop_nulls()
                found = self.dialect.collected(texts.group_by("c0").agg(nw.len()).head(limits.LEVELS + 1))
            self._spellings[name] = dict(zip(found["c0"].to_list(), found["len"].to_list()))
        return self._spellings[name]

    def levels(self, name: str) -> tuple[Levels, int] | None:
        sizes = self.spellings(name)
        if len(sizes) > limits.LEVELS:
            return None
        return levels_of(name, list(sizes), list(sizes.values()), asked=self.reading.asked_levels), sum(sizes.values())

    def columns(self, names: Sequence[str], times: Sequence[str] = ()) -> "nw.LazyFrame[Any]":
        """Select these columns under the names c0, c1 and so on."""
        indexes = [self.names.index(self.checked(name)) for name in names]
        frame: nw.LazyFrame[Any] = nw.from_native(
            self.dialect.renamed(self.native, indexes, times or [""] * len(indexes))
        )
        return frame

    @cached_property
    def _fetched(self) -> "nw.DataFrame[Any]":
        with running(self.dialect, "fetching the rows"):
            frame = self.columns(self.names)
            rows = int(self.dialect.collected(frame.select(nw.len())).item())
            way_out = (
                "Above it, only a pair of plain columns or of predictions runs in the engine: name them, compute "
                f"expressions there first, or raise {spell('max_rows')}."
            )
            limits.enforce(rows, self.max_rows, "The table", "rows to fetch", way_out)
            return self.dialect.collected(frame)


def open_engine(data: Any, max_rows: int) -> EngineTable | None:
    """Open an engine's table. Return None for any other data."""
    dialect = dialect_of(data)
    if dialect and not isinstance(dialect, Polars):
        require("pyarrow", extra=dialect.name.lower(), purpose=f"Fetching from {dialect.name}")
    if dialect is None:
        return None
    with running(dialect, "reading the columns"):
        log_files(file for path in dialect.paths(data) for file in (path, *glob.glob(path)))
    return EngineTable(data, dialect, max_rows)
