"""What a table's cells say about its decimal mark."""

import re
from collections.abc import Iterable

from corrmagic import wording
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.numbers import Number, parse_number
from corrmagic.spec.language import spell

_SPELLINGS = {".": ".．", ",": ",，"}
_HUNDREDS = re.compile(r"\D*[1-9]\d\d\D*")
_WHOLE = re.compile(r"\D*[1-9]\d?\D*")


class Marks:
    def __init__(self, columns: Iterable[Iterable[str]], reading: Reading, separator: str) -> None:
        self._asked, self._separator = reading.decimal, separator
        self._missing = reading.missing if isinstance(reading.missing, str) else ""
        self._proven: set[str] = set()
        self._ambiguous: dict[str, tuple[str, Number]] = {}  # the first such cell with each mark
        self._points_group = False
        self._open: tuple[str, str] | None = None  # a cell such as 1.234, and a whole number in its column
        for cells in columns:
            self._read(list(cells))

    def _read(self, cells: list[str]) -> None:
        dotted, unsettled = [], self._unsettled()
        for cell in cells:
            if not unsettled.search(cell) or not (number := parse_number(cell)):
                continue
            if number.ambiguous:
                mark = "," if "," in cell or "，" in cell else "."
                self._ambiguous.setdefault(mark, (cell, number))
                dotted += [number.point or ""] * (mark == ".")
            elif number.mark and number.mark not in self._proven:
                self._proven.add(number.mark)
                unsettled = self._unsettled()
        if dotted and not self._proven and self._separator != ",":
            self._weigh(dotted, cells)

    def _weigh(self, dotted: list[str], cells: list[str]) -> None:
        """Weighs the evidence on cells such as 1.234. Beside whole numbers, the mark decides the order of the rows."""
        hundreds = next(filter(_HUNDREDS.fullmatch, cells), None)
        # Semicolons come from locales that group by points, and whatever pads 1.200 would not leave 950 bare.
        if hundreds and (self._separator == ";" or any(text.endswith("0") for text in dotted)):
            self._points_group = True
        elif whole := hundreds or (self._separator == ";" and next(filter(_WHOLE.fullmatch, cells), None)):
            self._open = dotted[0], whole

    def refuse_if_open(self) -> None:
        if self.mark == "," and re.fullmatch(r"-\d+,\d\d?", self._missing):
            one = self._missing.replace(",", ".")
            raise CorrmagicError(
                f"Beside decimal commas, {self._missing} may be one mark or two. "
                f"For one, write {one}; for two, {self._missing}.0."
            )
        if self._open and not (self._asked or self._proven or self.mark == ","):
            dotted, whole = map(wording.quoted, self._open)
            raise CorrmagicError(
                f"Beside {whole}, the point in {dotted} may mark decimals or thousands. "
                f"Add {spell('decimal', '.')} for the first, or {spell('decimal', ',')} for the second."
            )

    def _unsettled(self) -> re.Pattern[str]:
        """A pattern that finds the marks that are not yet known to be decimal."""
        return re.compile("|".join("".join(_SPELLINGS[m] for m in ".," if m not in self._proven)) or "(?!)")

    @property
    def mark(self) -> str:
        points_group = self._points_group and not self._proven and "," not in self._ambiguous
        return self._asked or ("," if self._proven == {","} or points_group else ".")

    @property
    def _points_may_group(self) -> bool:
        """Whether 1.200 may be 1200, as in the locales that separate by semicolons."""
        return not self._proven and (self._separator == ";" or self._points_group or bool(self._open))

    @property
    def settled(self) -> bool:
        """Whether a later 1.200 can be read without a second look."""
        is_shown = self._proven or self._separator == "," or ("." in self._ambiguous and not self._points_may_group)
        return bool(self._asked or is_shown)

    @property
    def name(self) -> str:
        if len(self._proven) == 2 and not self._asked:
            return "decimal points and commas"
        return "decimal comma" if self.mark == "," else "decimal point"

    @property
    def doubt(self) -> str:
        other = _other(self.mark)
        found = self._ambiguous.get(other) or (self._ambiguous.get(".") if self._points_may_group else None)
        if self._asked or len(self._proven) == 2 or found is None:
            return ""
        # The cell itself may stand in a column that nobody asked for, so another of its form is quoted.
        cell = f"1{',' if ',' in found[0] or '，' in found[0] else '.'}200"
        number = parse_number(cell)
        assert number is not None
        return (
            f" A number such as {cell} was read as {number.under(self.mark)}; "
            f"{spell('decimal', other)} reads it as {number.under(other)}."
        )


def _other(mark: str) -> str:
    return "." if mark == "," else ","
