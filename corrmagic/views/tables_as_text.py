"""A table as text for another program, in which the user's words stay words."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from corrmagic.inputs.columns.pairing import is_default_index
from corrmagic.views.text import printable

if TYPE_CHECKING:
    import pandas as pd

_MARKDOWN = re.compile(r"[\\`*_\[\]<|&$~]")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end it would start an argument, as a star would
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "η": r"$\eta$",
}


def for_a_spreadsheet(cell: Any) -> Any:
    """An apostrophe keeps text from being run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(' \t\r\n"').startswith(("=", "+", "-", "@")) else cell


def as_csv(table: "pd.DataFrame") -> str:
    guarded = table.map(for_a_spreadsheet).rename(index=for_a_spreadsheet, columns=for_a_spreadsheet)
    return str(guarded.to_csv(index=not is_default_index(table.index), lineterminator="\n"))


def _rows(table: "pd.DataFrame", escape: Callable[[str], str]) -> list[list[str]]:
    rows = [("", *table.columns), *table.itertuples(name=None)]
    return [[escape(printable(str(cell))) for cell in row] for row in rows]


def as_markdown(table: "pd.DataFrame") -> str:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    header, *rows = _rows(table, escape)
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---", *["--:"] * len(table.columns)], *rows)]
    return "\n".join([*lines, "", escape(printable(table.attrs["note"]))]).rstrip() + "\n"


def as_latex(table: "pd.DataFrame") -> str:
    """It needs no package."""

    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    header, *rows = (" & ".join(row) + r" \\" for row in _rows(table, escape))
    opening = rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}"
    lines = [opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join([*lines, "", escape(printable(table.attrs["note"]))]).rstrip() + "\n"
