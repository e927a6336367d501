"""What an option is. The table of them is in options.py."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.spec.language import flag, spell

FUNCTIONS_OF_MAGIC = {
    "corr": ("corr", "matrix", "screen", "regress", "score", "agree"),
    "rankcompare": ("rankcompare", "rankmatrix", "compare_runs", "leaderboard"),
}


class Takes(Enum):
    """What follows a flag. The first three are settings, which a Spec holds; the others are data."""

    NOTHING = "nothing"
    TEXT = "text, as it is typed"
    VALUE = "a Python value"
    TABLE = "a frame or a file"
    ROWS = "row numbers or a mask"
    GROUPS = "a column whose values name groups"
    LABELS = "a column whose values name rows"
    SUBJECTS = "a column whose values name any number of groups"
    WEIGHTS = "a column of amounts"
    TIMES = "a column that orders the rows"
    COVARIATES = "columns of numbers or of groups, between commas"
    OPERAND = "a column that is an operand of the function"

    @property
    def is_setting(self) -> bool:
        return self in (Takes.NOTHING, Takes.TEXT, Takes.VALUE)

    @property
    def is_column(self) -> bool:
        return self.is_verbatim or self in (Takes.WEIGHTS, Takes.TIMES, Takes.COVARIATES)

    @property
    def is_verbatim(self) -> bool:
        """Whether the column's cells stay as typed, so that 1.10 is not 1.1."""
        return self in (Takes.GROUPS, Takes.LABELS, Takes.SUBJECTS)


class Source(Enum):
    """Kinds of input that some options depend on."""

    TEXT_FILE = "a text file"
    WORKBOOK = "a workbook"
    SEPARATED = "a paste or a text file"
    TEXT = "a paste, a text file or a workbook"
    MISSING_MARK = "columns that hold one of its marks"
    TEXT_DATES = "dates that are written as text, or as digits such as 20241231"
    ENGINE = "Parquet, DuckDB, Polars or Spark"
    INDEXES = "Series that have indexes"
    LONG_TABLE = "a table or file with a row for each item"
    SCORES = "items that have scores"


@dataclass(frozen=True)
class Option:
    name: str  # the keyword; the flag is spelt from it
    takes: Takes
    placeholder: str  # for the help; choices stand between bars
    help: str
    functions: tuple[str, ...] = ()  # that take it as a keyword
    magics: tuple[str, ...] = ()  # that take it as a flag, besides those of its functions
    default: Any = None
    accepts: Callable[[Any], bool] | None = None
    expects: str = ""  # completes "It is …", for a value that is not accepted
    needs: Source | None = None  # without this kind of input, it has no effect
    instead: Mapping[str, str] = field(default_factory=dict)  # for a function that refuses it, what to do
    examples: tuple[str, ...] = ()  # usual values, for completion, where there is no fixed choice

    @property
    def flags(self) -> list[str]:
        long = "--" + self.name.replace("_", "-")
        return [flag(self.name)] if len(self.name) == 1 else list(dict.fromkeys([flag(self.name), long]))

    @property
    def choices(self) -> list[str]:
        return self.placeholder.split("|") if "|" in self.placeholder else []

    def belongs_to(self, magic: str) -> bool:
        return magic in self.magics or any(function in self.functions for function in FUNCTIONS_OF_MAGIC[magic])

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
