"""One cell as a number, in the ways people write them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.inputs.columns.column import WHOLE_FLOATS_END

_ASCII = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # NFKC would turn 10² into 102
    | dict.fromkeys("−‒–—‐‑﹣▲△", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {"’": "'", "￥": "¥"}
)
_SPELLINGS_OF_MISSING = r"""na n/a n.a. n.a nan -nan nat null none nil nd n.d. n/d k.a. missing <na> (null) [null] \n
    ー (na) #n/a #na #nv #n/d #n/b 欠損 欠測 不明 なし"""
_SAY_SOMETHING = frozenset("%‰\"'〃+=~^|")  # alone: a unit, a ditto mark or a sign
_MISSING = frozenset(["", *_SPELLINGS_OF_MISSING.split()])
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d]{2,12}(/0)?[!?]")
_OFFICIAL_GAP = re.compile(r"\.[a-z_]|: [a-z]{1,3}")  # as Stata and SAS write one, and Eurostat with its flags
_WORDS = {"true": "1", "false": "0", "inf": "inf", "+inf": "inf", "infinity": "inf", "∞": "inf"}
_WORDS |= {"-inf": "-inf", "-infinity": "-inf", "-∞": "-inf"}

_PLAIN = re.compile(r"[+-]?(?:\d+|(?:\d{4,}|0)?\.\d+|\d+\.(?:\d{0,2}|\d{4,}))(?:[eE][+-]?\d+)?", re.ASCII)
_CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪₫฿円元]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
_DRESSED = re.compile(
    rf"""(?P<s1>[-+(])?\ *(?P<before>{_CURRENCY}|%)?\ *(?P<s2>[-+(])?
    (?P<digits>[\d.,](?:[\d.,' _]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?
    (?P<s3>[-)])?\ *(?P<after>{_CURRENCY}|%|‰)?(?P<s4>\))?""",
    re.VERBOSE | re.ASCII,
)
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-|- +{_CURRENCY}")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_WRAPPING = re.compile(r"""^(?:'|="?)|"$|(?:\[\w{1,3}\]|[*†‡#])+$""")  # spreadsheet text marks, footnotes
_LONGEST = 400


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{other}' _])\d{{3}}(?:\1\d{{3}})*|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+")


_WITH_POINT, _WITH_COMMA = _digits_pattern(".", ","), _digits_pattern(",", ".")


class Stored(str):
    """The text of a number that a workbook stored as a number, so no decimal mark is in question."""


class Missing(str):
    """A word that the user declared to mark a missing value."""


class Number(NamedTuple):
    """The cell in Python's spelling under each decimal mark; None where that mark cannot apply."""

    point: str | None
    comma: str | None
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell proves."""
        return "." if self.comma is None else "," if self.point is None else None

    @property
    def ambiguous(self) -> bool:
        return self.mark is None and self.point != self.comma

    def under(self, mark: str) -> str | None:
        return self.point if mark == "." else self.comma


def to_ascii(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_ASCII).strip()


def _is_punctuation(text: str) -> bool:
    """Whether the text is punctuation alone, such as --, *** or ///."""
    is_all_marks = all(unicodedata.category(mark)[0] == "P" or mark in "+=~^" for mark in text)
    return is_all_marks and text not in _SAY_SOMETHING


def is_missing(cell: str) -> bool:
    text = to_ascii(cell)
    is_a_mark = text.lower() in _MISSING or isinstance(cell, Missing) or _is_punctuation(text)
    return is_a_mark or bool(_SPREADSHEET_ERROR.fullmatch(text) or _OFFICIAL_GAP.fullmatch(text.lower()))


def parse_number(cell: str) -> Number | None:
    if isinstance(cell, Stored):
        return Number(cell, cell)
    if len(cell) > _LONGEST:
        return None
    if _PLAIN.fullmatch(cell):
        return Number(cell, None if "." in cell else cell)
    text = _WRAPPING.sub("", to_ascii(cell)).strip()
    if word := "0" if _ACCOUNTING_ZERO.fullmatch(text) else _WORDS.get(text.lower()):
        return Number(word, word)
    if not (parts := _DRESSED.fullmatch(text)) or (parts["before"] and parts["after"]):
        return None
    sign = _SIGNS.get("".join(filter(None, parts.group("s1", "s2", "s3", "s4"))))
    digits, exponent = parts["digits"], parts["exponent"] or ""
    if sign is None:
        return None
    point = sign + re.sub("[,' _]", "", digits) + exponent if _WITH_POINT.fullmatch(digits) else None
    comma = None
    if _WITH_COMMA.fullmatch(digits):
        comma = sign + re.sub("[.' _]", "", digits).replace(",", ".") + exponent
    if exponent and point and comma and point != comma:  # nobody groups the digits of 1.234e5
        point, comma = (point, None) if "." in digits else (None, comma)
    return Number(point, comma, parts["before"] or parts["after"] or "") if point or comma else None


def plain_numbers(cells: Sequence[str], mark: str) -> Floats | None:
    """The numbers of a column of nothing but digits and this decimal mark, read quickly. None for any other column."""
    if re.search(rf"[^-+{mark}0-9eE]", "".join(cells[:20])):
        return None
    text = "\n".join(cells)
    if re.search(rf"[^-+{mark}0-9eE\n]", text) or text.count("\n") != len(cells) - 1:
        return None
    try:
        values = np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], dtype=float)
    except ValueError:
        return None
    return None if (np.abs(values) >= WHOLE_FLOATS_END).any() else values
