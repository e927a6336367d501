"""A table as text for another program, in which the user's words stay words."""

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from corrmagic.inputs.columns.pairing import is_default_index
from corrmagic.views.text import printable

if TYPE_CHECKING:
    import pandas as pd

# At the start of a line, a few more signs would open a quotation, a heading or a list.
_MARKDOWN = re.compile(r"[\\`*_\[\]<|&$~]|^[>#+]|^-(?= )")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end it would start an argument, as a star would
    "*": "{*}",
    "–": "--",
}
# pdfTeX reads Latin letters from UTF-8, but has these signs only in its mathematics.
_LATEX_MATH = dict(
    zip(
        "−≥≤≠≈∞√∑∆′‰",
        [
            r"-",
            r"\geq",
            r"\leq",
            r"\neq",
            r"\approx",
            r"\infty",
            r"\surd",
            r"\Sigma",
            r"\Delta",
            r"'",
            r"{}^0\!/\!{}_{00}",
        ],
    )
)
_LATEX_MATH |= {sign: f"^{{{plain}}}" for sign, plain in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻", "0456789+-")}
_LATEX_MATH |= {sign: f"_{{{plain}}}" for sign, plain in zip("₀₁₂₃₄₅₆₇₈₉", "0123456789")}
_LATEX_MATH |= {"ο": "o", "ς": r"\varsigma", "λ": r"\lambda", "Λ": r"\Lambda"}
_LATEX_MATH |= {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")}
_GREEK = {letter: unicodedata.name(letter).split()[-1] for letter in "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"}
_LATEX_MATH |= {letter: "\\" + (name.lower() if letter.islower() else name.title()) for letter, name in _GREEK.items()}
_LATEX |= {sign: f"${command}$" for sign, command in _LATEX_MATH.items()}


def for_a_spreadsheet(cell: Any) -> Any:
    """An apostrophe keeps text from being run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(' \t\r\n"').startswith(("=", "+", "-", "@")) else cell


def as_csv(table: "pd.DataFrame") -> str:
    guarded = table.map(for_a_spreadsheet).rename(index=for_a_spreadsheet, columns=for_a_spreadsheet)
    return str(guarded.to_csv(index=not is_default_index(table.index), lineterminator="\n"))


def _rows(table: "pd.DataFrame", escape: Callable[[str], str], bold: str) -> list[list[str]]:
    """Return the header and the rows as text. `bold` is the format of the cells that the table wants in bold."""
    rows = [
        [escape(printable(str(cell))) for cell in row] for row in [("", *table.columns), *table.itertuples(name=None)]
    ]
    for row, column in table.attrs.get("bold", ()):
        rows[row + 1][column] = bold.format(rows[row + 1][column])
    return rows


def as_markdown(table: "pd.DataFrame") -> str:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    header, *rows = _rows(table, escape, "**{}**")
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---", *["--:"] * len(table.columns)], *rows)]
    return "\n".join([*lines, "", escape(printable(table.attrs["note"]))]).rstrip() + "\n"


def as_latex(table: "pd.DataFrame") -> str:
    """The table needs no package, as long as its names are in Latin or Greek letters."""

    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    header, *rows = (" & ".join(row) + r" \\" for row in _rows(table, escape, r"\textbf{{{}}}"))
    opening = rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}"
    lines = [opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join([*lines, "", escape(printable(table.attrs["note"]))]).rstrip() + "\n"
