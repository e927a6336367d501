"""A column of text cells, read as numbers, dates or durations once it is asked for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import TICKS_A_DAY, WHOLE_FLOATS_END, Column, Kind
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.dates import ANY_ORDER, parse_date, parse_duration
from corrmagic.inputs.text.lazy_cells import LazyCells
from corrmagic.inputs.text.numbers import Missing, Number, is_missing, parse_number, plain_numbers
from corrmagic.inputs.text.shapes import characters_of, day_and_clock
from corrmagic.spec.language import spell
from corrmagic.spec.option import Source, log_sources

_WHOLE_WITH_POINT = re.compile(r"(\d+\.0+)?")
_FLAGS = re.compile(r"(?<=\d) [bcdefnprsu]{1,3}$")  # Eurostat's: a break, estimated, provisional …
_BOUND = re.compile(r"[<>≤≥].*\d.*|\d+(\+| - \D+)")
_DAY_OF_2000, _DAY_OF_2040 = 10_957, 25_567
VALUE_KINDS = ("number", "date", "duration")


def kind_of(cell: str) -> str:
    """The kind of a cell: "number", "date", "duration", "empty" or "text"."""
    return _short_kind_of(cell) if len(cell) <= 400 else "text"


@lru_cache(maxsize=4096, typed=True)
def _short_kind_of(cell: str) -> str:
    if parse_number(cell):
        return "number"
    if is_missing(cell):
        return "empty"
    return "date" if parse_date(cell) else "text" if parse_duration(cell) is None else "duration"


def is_value(cell: str) -> bool:
    return kind_of(cell) in VALUE_KINDS


def majority_kind(cells: Iterable[str]) -> str:
    kinds = Counter(map(kind_of, cells))
    return max((*VALUE_KINDS, "text"), key=kinds.__getitem__) if set(kinds) - {"empty"} else "empty"


@dataclass(frozen=True, eq=False)
class TextCells:
    name: str
    cells: Sequence[str]
    lines: Sequence[int]
    reading: Reading
    table_mark: str  # the decimal mark that the rest of the table suggests

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def kind(self) -> str:
        kind = majority_kind(self.cells[:200])
        return majority_kind(set(self.cells)) if kind == "empty" else kind

    def column(self, name: str) -> Column:
        return replace(self._column, name=name)

    def pick(self, rows: Ints | None) -> list[Any]:
        """Cells as typed, except that plain whole numbers are integers."""
        cells = self.cells if rows is None else self._take(rows)
        if self.reading.identifiers and all(_WHOLE_WITH_POINT.fullmatch(cell) for cell in self.cells):
            return [cell.partition(".")[0] or None for cell in cells]  # ids that passed through a float
        if self.kind != "number" or self.reading.identifiers:
            return [None if isinstance(cell, Missing) else cell or None for cell in cells]
        return [None if is_missing(cell) else int(cell) if _is_plain_integer(cell) else str(cell) for cell in cells]

    def part(self, rows: Ints) -> "TextCells":
        return self if np.array_equal(rows, np.arange(len(self))) else self._examples(rows)

    def _take(self, rows: Ints) -> list[str]:
        return self.cells.take(rows) if isinstance(self.cells, LazyCells) else [self.cells[row] for row in rows]

    @cached_property
    def _column(self) -> Column:
        if self.kind == "date":
            return self._of_a_clear_century(self._dates_by_example() or self._times("date", self._dates()))
        if self.kind == "duration":
            column = self._times("duration", [self._duration(row) for row in range(len(self))])
            return replace(column, notes=tuple(self._about_hours()))
        if (plain := plain_numbers(self.cells, self.table_mark)) is not None:
            return Column(self.name, plain)
        if (shaped := self._numbers_by_example()) is not None:
            return Column(self.name, shaped)
        if (unflagged := self._without_flags()) is not None:
            return unflagged
        spelled = self._numbers()
        values = np.array([float(text) for text in spelled])
        finite = np.isfinite(values)
        if (np.abs(values[finite]) >= WHOLE_FLOATS_END).any():
            exact = [Decimal(text if present else 0) for text, present in zip(spelled, finite)]
            return Column.from_exact(self.name, np.array(exact, dtype=object), ~finite).with_infinities(values)
        return Column(self.name, values)

    def _examples(self, rows: Ints) -> "TextCells":
        return replace(self, cells=self._take(rows), lines=[self.lines[row] for row in rows.tolist()])

    def _numbers_by_example(self) -> Floats | None:
        shapes = self.cells.shapes if isinstance(self.cells, LazyCells) else None
        if shapes is None or any(map(_FLAGS.search, self._take(shapes.examples))):
            return None
        return shapes.numbers(TextCells._numbers(self._examples(shapes.examples)))

    def _dates_by_example(self) -> Column | None:
        characters = characters_of(self.cells)
        if characters is None:
            return None
        (days, day_of), (clocks, clock_of), starts = day_and_clock(characters)
        times = [cell[start:].strip() for cell, start in zip(self._take(clocks), starts[clocks].tolist())]
        since_midnight = [parse_date(f"1970-01-01 {time}".strip()).get(ANY_ORDER) for time in times]
        if None in since_midnight:
            return None

        by_clock = np.array(since_midnight, np.int64)
        found = TextCells._dates(self._examples(days))
        by_day = np.array([value or 0 for value in found], np.int64) - by_clock[clock_of[days]]
        is_gap = np.array([value is None for value in found])[day_of]
        return Column.from_exact(self.name, by_day[day_of] + by_clock[clock_of], is_gap, "date", TICKS_A_DAY["us"])

    def _without_flags(self) -> Column | None:
        """The column without flags, and with a warning. Letters may be units, so some numbers must be plain."""
        flagged = [row for row, cell in enumerate(self.cells) if cell[-1:].isalpha() and _FLAGS.search(cell)]
        if not flagged or "number" not in map(kind_of, self.cells):
            return None
        column = replace(self, cells=[_FLAGS.sub("", cell) for cell in self.cells]).column(self.name)
        message = (
            f"In {self.name}, the letters after {wording.count(len(flagged), 'number')}, such as "
            f"{self._where(flagged[0])}, were taken for flags and left aside. Check that they are no units."
        )
        return replace(column, notes=(Finding("read-as", "warning", message),))

    def _where(self, row: int) -> str:
        return f"{wording.quoted(self.cells[row])} on line {self.lines[row]}"

    def _refuse(self, row: int, needed: str) -> NoReturn:
        cell = self.cells[row]
        raise CorrmagicError(
            f"In column {wording.quoted(self.name)}, {self._where(row)} is not {needed}. "
            f"Correct it, or {way_out_for(cell, self.name)}."
        )

    def _numbers(self) -> list[str]:
        parsed = [parse_number(cell) for cell in self.cells]
        marks: dict[str | None, int] = {}
        units: dict[str, int] = {}
        for row, number in enumerate(parsed):
            if number is not None:
                marks.setdefault("either" if number.ambiguous else number.mark, row)
                if number.unit or (number.point or "").strip("0."):  # a bare zero suits any unit
                    units.setdefault(number.unit, row)
            elif not is_missing(self.cells[row]):
                self._refuse(row, "a number")
        self._require_one_unit(units)
        mark = self.reading.decimal or self._own_mark(marks)
        return ["nan" if number is None else self._spell(row, number, mark) for row, number in enumerate(parsed)]

    def _require_one_unit(self, units: dict[str, int]) -> None:
        if "%" not in units and "‰" not in units:
            units.pop("", None)  # a currency sign is often written on the first row only
        if len(units) > 1:
            first, second, *_ = units.values()
            raise CorrmagicError(
                f"Column {wording.quoted(self.name)} mixes units: {self._where(first)} and {self._where(second)}. "
                "Write them all in the same unit."
            )

    def _own_mark(self, marks: dict[str | None, int]) -> str:
        if {".", ",", "either"} <= set(marks):
            raise CorrmagicError(
                f"Column {wording.quoted(self.name)} has both decimal marks, {self._where(marks['.'])} and "
                f"{self._where(marks[','])}, so {self._where(marks['either'])} can be read two ways. Use one mark."
            )
        return "." if "." in marks else "," if "," in marks else self.table_mark

    def _spell(self, row: int, number: Number, mark: str) -> str:
        text = number.under(mark) or (None if self.reading.decimal else number.point or number.comma)
        return text or self._refuse(row, f"a number with {spell('decimal', mark)}")

    def _duration(self, row: int) -> int | None:
        span = parse_duration(self.cells[row])
        return span if span is not None or is_missing(self.cells[row]) else self._refuse(row, "a duration (h:mm:ss)")

    def _about_hours(self) -> Iterator[Finding]:
        """The note that a time with one colon is hours and minutes, since 3:45 may also be minutes and seconds."""
        last_with = {cell.count(":"): row for row, cell in enumerate(self.cells) if not is_missing(cell)}
        if 1 in last_with and 2 in last_with:
            raise CorrmagicError(
                f"Column {wording.quoted(self.name)} has both {self._where(last_with[1])} and "
                f"{self._where(last_with[2])}, so the first may be hours or minutes. Write them all as h:mm:ss."
            )
        if 1 in last_with:
            example = wording.quoted(self.cells[last_with[1]])
            yield Finding("read-as", "note", f"In {self.name}, times such as {example} are hours and minutes.")

    def _dates(self) -> list[int | None]:
        log_sources(Source.TEXT_DATES)
        known = {cell: parse_date(cell) for cell in set(self.cells)}
        orders = [self.reading.dates] if self.reading.dates else ["dmy", "mdy"]
        for row, cell in enumerate(self.cells):
            if ANY_ORDER not in known[cell] and not is_missing(cell):
                needed = f"a date in the order {' or '.join(orders)}" if known[cell] else "a date"
                orders = [order for order in orders if order in known[cell]] or self._refuse(row, needed)
        for row, cell in enumerate(self.cells):
            if known[cell].get(orders[0]) != known[cell].get(orders[-1]):
                raise CorrmagicError(
                    f"The dates in column {wording.quoted(self.name)} can be read two ways: {self._where(row)} may "
                    f"have the day or the month first. Add {spell('dates', 'dmy')} or {spell('dates', 'mdy')}, "
                    "or write them as 2024-12-31."
                )
        return [known[cell].get(ANY_ORDER, known[cell].get(orders[0])) for cell in self.cells]

    def _of_a_clear_century(self, dates: Column) -> Column:
        """Years of two digits are read as 1969 to 2068, which would put the oldest dates of birth last."""
        days = dates.absolute
        first, last = int(np.nanargmin(days)), int(np.nanargmax(days))
        has_short_years = not re.search(r"\d{4}", f"{self.cells[first]} {self.cells[last]}")
        if has_short_years and days[first] < _DAY_OF_2000 and days[last] > _DAY_OF_2040:
            raise CorrmagicError(
                f"In column {wording.quoted(self.name)}, {self._where(last)} may come before or after "
                f"{self._where(first)}. Write the years with four digits."
            )
        return dates

    def _times(self, kind: Kind, microseconds: list[int | None]) -> Column:
        missing = np.array([value is None for value in microseconds])
        exact = np.array([value or 0 for value in microseconds], dtype=np.int64)
        return Column.from_exact(self.name, exact, missing, kind, TICKS_A_DAY["us"])


def way_out_for(cell: str, column: str) -> str:
    """The advice for text among numbers. A bound, such as <5 or 90+, is a value, and must not go missing."""
    if _BOUND.fullmatch(cell):
        return f"write C({column}) to take the column as categories"
    could_be_a_mark = len(cell) < 30 and "," not in cell
    return f"if the value is missing, {'add ' + spell('missing', cell) if could_be_a_mark else 'leave the cell empty'}"


def spelt_dates(name: str, values: Sequence[object], reading: Reading) -> TextCells | None:
    """The values of a variable as cells, if they are text that spells dates. None marks a missing one."""
    first = next((value for value in values if value), None)
    if not isinstance(first, str) or not all(value is None or isinstance(value, str) for value in values):
        return None
    cells = TextCells(name, [str(value or "").strip() for value in values], range(1, len(values) + 1), reading, ".")
    return cells if cells.kind == "date" else None


def _is_plain_integer(cell: str) -> bool:
    digits = cell.removeprefix("-")
    return len(digits) < 30 and digits.isascii() and digits.isdigit() and (digits == "0" or digits[0] != "0")
