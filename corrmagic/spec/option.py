"""What an option is. The table of them is in options.py."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.spec.kinds import KINDS, Ability, RequestKind
from corrmagic.spec.language import flag, spell


class ValueKind(Enum):
    """What follows a flag. The first four are settings, which a Spec holds; the others are data."""

    NOTHING = "nothing"
    TEXT = "text, as it is typed"
    VALUE = "a Python value"
    NAMES = "names of columns that are in use already, between commas"
    TABLE = "a frame or a file"
    ROWS = "row numbers or a mask"
    GROUPS = "a column whose values name groups"
    LABELS = "a column whose values name rows"
    SUBJECTS = "a column whose values name any number of groups"
    WEIGHTS = "a column of amounts"
    COUNTS = "a column of whole numbers"
    TIMES = "a column that orders the rows"
    COVARIATES = "columns of numbers or of groups, between commas"
    OPERAND = "a column that is an operand of the function"

    @property
    def is_setting(self) -> bool:
        return self in (ValueKind.NOTHING, ValueKind.TEXT, ValueKind.VALUE, ValueKind.NAMES)

    @property
    def is_column(self) -> bool:
        return self.is_verbatim or self in (ValueKind.WEIGHTS, ValueKind.COUNTS, ValueKind.TIMES, ValueKind.COVARIATES)

    @property
    def is_verbatim(self) -> bool:
        """Whether the column's cells stay as typed, so that 1.10 is not 1.1."""
        return self in (ValueKind.GROUPS, ValueKind.LABELS, ValueKind.SUBJECTS)


class Source(Enum):
    """Kinds of input that some options depend on."""

    TEXT_FILE = "a text file"
    WORKBOOK = "a workbook"
    SEPARATED = "a paste or a text file"
    TEXT = "a paste, a text file or a workbook"
    MISSING_MARK = "columns that hold one of its marks"
    LEVELS = "columns that hold only those levels"
    TEXT_DATES = "dates that are written as text, or as digits such as 20241231"
    ENGINE = "Parquet, DuckDB, Polars or Spark"
    INDEXES = "Series that have indexes"
    LONG_TABLE = "a table or file with a row for each item"
    ORDERING = "a table with that column of numbers, or records with that field"
    ITEM_FIELD = "a table with that column, or records with that field"
    SCORES = "items that have scores"
    WORDED_GRADES = "judgments in words"


@dataclass(frozen=True)
class InputLog:
    """What the readers came across while they read one request."""

    sources: set[Source] = field(default_factory=set)
    files: set[str] = field(default_factory=set)  # by their real paths


_input_log: ContextVar[InputLog | None] = ContextVar("input log", default=None)


@contextmanager
def logging_inputs() -> Iterator[InputLog]:
    """The readers write to the log that this gives. Inside another such block, it is that one's log."""
    log = _input_log.get() or InputLog()
    token = _input_log.set(log)
    try:
        yield log
    finally:
        _input_log.reset(token)


def log_sources(*sources: Source) -> None:
    if log := _input_log.get():
        log.sources.update(sources)


def log_files(paths: Iterable[str | os.PathLike[str]]) -> None:
    """These files hold the request's data, so no save may replace them."""
    if log := _input_log.get():
        log.files.update(os.path.realpath(path) for path in map(os.path.expanduser, paths) if os.path.isfile(path))


@dataclass(frozen=True)
class Option:
    name: str  # the keyword; the flag is spelt from it
    takes: ValueKind
    placeholder: str  # for the help; choices stand between bars
    help: str
    ability: Ability = Ability.NONE  # the kinds of request that have it take the option; without one, only magics do
    magics: tuple[str, ...] = ()  # that take it as a flag, besides those of its functions
    default: Any = None
    accepts: Callable[[Any], bool] | None = None
    expects: str = ""  # completes "It is …", for a value that is not accepted
    needs: Source | None = None  # without this kind of input, it has no effect
    works_on_summaries: bool = False  # otherwise it is refused where the rows stay in an engine
    examples: tuple[str, ...] = ()  # usual values, for completion, where there is no fixed choice

    @property
    def flags(self) -> list[str]:
        long = "--" + self.name.replace("_", "-")
        return [flag(self.name)] if len(self.name) == 1 else list(dict.fromkeys([flag(self.name), long]))

    @property
    def choices(self) -> list[str]:
        return self.placeholder.split("|") if "|" in self.placeholder else []

    def belongs_to(self, magic: str) -> bool:
        return magic in self.magics or any(self.works_on(kind) for kind in KINDS.values() if kind.magic == magic)

    def works_on(self, kind: RequestKind) -> bool:
        return bool(self.ability & kind.abilities)

    def check_use(self, kind: RequestKind) -> None:
        """Refuses what the request cannot do. An option that merely finds nothing to act on gets a note later."""
        if self.ability and not self.works_on(kind) and not self.needs:
            raise CorrmagicError(
                f"{spell(self.name)} cannot be used with {kind.in_words}; {kind.way_out(self.ability)}."
            )

    def is_default(self, value: Any) -> bool:
        return type(value) is type(self.default) and bool(value == self.default)

    def check(self, value: Any) -> None:
        if self.accepts:
            is_accepted = self.accepts(value)
        else:
            is_accepted = not self.choices or (isinstance(value, str) and value in self.choices)
        if not is_accepted:
            expects = self.expects or wording.listing(map(repr, self.choices), 12, conjunction="or")
            raise CorrmagicError(f"{spell(self.name)} takes {expects}, not {value!r}.")
