"""Text with one variable or one list on each line: `x: 1, 2, 3`."""

import re

from corrmagic.inputs.text.cells import is_value, kind_of
from corrmagic.inputs.text.grid import Grid, read_csv

_VARIABLE = re.compile(r"\s*([^\W\d][^:=：,;|\t]{0,80}?|\d{4})(?:(?<!\d):|:(?!\d)|[=：]|<-)\s*(\S.*)")
SPACES = re.compile("[ \t\u3000]+")  # a no-break space groups digits instead
_BRACKETED = re.compile(r"(?:[\w.]+\(\[(.*)\]\)|c?\((.*)\)|\[(.*)\]|\{(.*)\});?")
_QUOTED = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)["]""")


def one_line_per_variable(lines: list[str]) -> Grid | None:
    variables = []
    for number, line in enumerate(lines, 1):
        if named := _VARIABLE.fullmatch(line.rstrip()):
            variables.append((number, named[1].strip(), named[2]))
        elif line.strip() and (variables or any(map(is_value, re.split(r"[,;\t|]", line)))):
            return None
    if _is_a_table(lines, variables):
        return None
    columns = [[name, *listed_values(values)] for _, name, values in variables]
    if len(columns) < 2 or max(map(len, columns)) < 3:
        return None
    return Grid.by_variable(columns, [number for number, _, _ in variables])


def _is_a_table(lines: list[str], variables: list[tuple[int, str, str]]) -> bool:
    """Whether the names are only the start of a first cell, as in a URL or k=1. They then repeat, or have a header."""
    if len({name for _, name, _ in variables}) < len(variables):
        return True
    first = variables[0][0] - 1 if variables else 0
    return first > 0 and any(lines[first - 1].count(mark) == lines[first].count(mark) > 0 for mark in ",;\t|")


def listed_values(text: str) -> list[str]:
    if (bracketed := _BRACKETED.fullmatch(text)) and not (text[0] == "(" and text.count("(") > 1):
        text = next(group for group in bracketed.groups() if group is not None)
    text = text.strip().rstrip(",;")
    if text and not _QUOTED.sub("", text).strip(", "):  # as Python prints them, with either kind of quote
        return [re.sub(r"\\(['\"\\])", r"\1", single or double) for single, double in _QUOTED.findall(text)]
    for separator in ("\t", ";", "、", "，"):
        if separator in text:
            return [cell.strip() for cell in text.split(separator)]
    words = SPACES.split(text)
    if "," not in text or (len(words) > 1 and all(kind_of(word) != "text" for word in words)):
        return [word.strip('"') for word in re.findall('"[^"]*"|[^ \u3000]+', text)]
    grouped = ", " in text and all(kind_of(cell) != "text" for cell in text.split(", "))
    if grouped:  # 1,200, 950
        return text.split(", ")
    quote = "'" if text.startswith("'") else '"'
    return next(read_csv([text], ",", quote)).cells
