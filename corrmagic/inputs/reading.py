"""The options that say how to read a file or a paste."""

from dataclasses import dataclass
from typing import TypedDict

from corrmagic.errors import CorrmagicError


class ReadOptions(TypedDict, total=False):
    encoding: str | None
    sheet: str | int | None
    decimal: str | None
    dates: str | None


@dataclass(frozen=True)
class Reading:
    encoding: str | None = None
    sheet: str | int | None = None
    decimal: str | None = None
    dates: str | None = None
    wanted: tuple[str, ...] = ()  # names the user asked for: a row that holds them is the header
    verbatim: tuple[str, ...] = ()  # columns that group or label the rows, where 1.10 is not 1.1
    found_encoding: str = "utf-8"
    identifiers: bool = False  # a table of ids: cells stay as typed, and no row is a total

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise CorrmagicError(f"--decimal (decimal=) is '.' or ',', not {self.decimal!r}.")
        if self.dates not in (None, "dmy", "mdy", "ymd"):
            raise CorrmagicError(f"--dates (dates=) is 'dmy', 'mdy' or 'ymd', not {self.dates!r}.")

    @property
    def about_encoding(self) -> str:
        if self.encoding or self.found_encoding.startswith(("utf", "ascii")):
            return ""
        return f" The text was taken for {self.found_encoding}; --encoding names another."
