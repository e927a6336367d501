"""The options that say how to read a file or a paste."""

from dataclasses import dataclass
from typing import Any, Self

from corrmagic.spec.language import spell
from corrmagic.spec.options import marks_in
from corrmagic.spec.spec import Spec

_SEPARATORS_BY_NAME = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Reading:
    encoding: str | None = None
    sheet: str | int | None = None
    decimal: str | None = None
    dates: str | None = None
    sep: str | None = None
    header: int | str | None = None
    table: int | str | None = None
    missing: Any = ()
    levels: Any = ()
    keep_totals: bool = False
    ties: str = "average"
    lowest_first: bool = False
    wanted: tuple[str, ...] = ()  # names the user asked for: a row that holds them is the header
    verbatim: tuple[str, ...] = ()  # columns that group or label the rows, where 1.10 is not 1.1
    item: str | None = None  # of search results: the field with the id, and one to order them by
    score: str | None = None
    grades: Any = None
    needs_header: bool = False  # of a two-way table, whose first line holds levels even if they are numbers
    found_encoding: str = "utf-8"
    identifiers: bool = False  # a table of ids: cells stay as typed, and no row is a total

    @classmethod
    def of(cls, spec: Spec) -> Self:
        """The reading in which each option has gone to the field of its name."""
        return cls(**{name: value for name, value in spec.values.items() if name in cls.__dataclass_fields__})

    @property
    def separator(self) -> str | None:
        return self.sep and _SEPARATORS_BY_NAME.get(self.sep, self.sep)

    @property
    def header_line(self) -> int | None:
        return None if self.header in (None, "none") else int(str(self.header))

    @property
    def missing_marks(self) -> list[str]:
        return [str(mark) for mark in marks_in(self.missing)]

    @property
    def asked_levels(self) -> list[Any]:
        return marks_in(self.levels)

    @property
    def declares_values(self) -> bool:
        """Whether an option says how to take the values, wherever they come from."""
        return bool(self.missing_marks or self.dates or self.asked_levels)

    @property
    def about_encoding(self) -> str:
        if self.encoding or self.found_encoding.startswith(("utf", "ascii")):
            return ""
        return f" The text was taken for {self.found_encoding}; {spell('encoding')} names another."
