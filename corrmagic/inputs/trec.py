"""TREC's formats: fields between white space, one result or judgment a line."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from corrmagic import wording
from corrmagic.core.arrays import blocks
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.long_table import Rows
from corrmagic.progress import tracked
from corrmagic.spec.language import spell


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _ranks_oppose_scores(lines: list[str]) -> bool:
    results = sorted((f[0], _number(f[3]), _number(f[4])) for f in map(str.split, lines) if len(f) == 6)
    steps = [b[2] - a[2] for a, b in pairwise(results) if a[0] == b[0] and a[1] < b[1]]
    return len(steps) > 2 and sum(step > 0 for step in steps) > 0.9 * len(steps)


@dataclass(frozen=True)
class TrecFormat:
    fields: tuple[str, ...]
    number: int  # the place of the score or grade
    suffixes: tuple[str, ...]
    sign: int = 1  # −1 where the lowest number is best

    def fits(self, lines: list[str], suffix: str) -> bool:
        """By the file's name, or by a first line that is data in this format."""
        first = next((line.split() for line in lines if line.strip() and line[0] != "#"), [])
        looks_so = len(first) == len(self.fields) and not math.isnan(_number(first[self.number]))
        return suffix in self.suffixes or looks_so or first[1:2] == ["Q0"]

    def read(self, lines: list[str], name: str) -> Rows:
        by_query: dict[str, tuple[list[str], list[float]]] = {}
        for block in tracked(list(blocks(len(lines))), f"Reading {name}"):
            for number, line in enumerate(lines[block], block.start + 1):
                fields = line.split()
                if len(fields) == len(self.fields) and (value := _number(fields[self.number])) == value:
                    items, values = by_query.get(fields[0]) or by_query.setdefault(fields[0], ([], []))
                    items.append(fields[2])
                    values.append(self.sign * value)
                elif fields and fields[0][0] != "#":
                    raise self._bad_line(fields, number, name)
        if not by_query:
            raise CorrmagicError(f"{name} is empty. Each line should read: {' '.join(self.fields)}.")
        if self is RUN and _ranks_oppose_scores(lines[:500]):
            message = f"In {name} the best ranks have the lowest scores. "
            message += f"If those are distances, add {spell('rank', 'rank')}."
            return Rows(dict(by_query), (Finding("read-as", "warning", message),))
        return Rows(dict(by_query))

    def _bad_line(self, fields: list[str], number: int, name: str) -> CorrmagicError:
        fault = f"has {wording.count(len(fields), 'field')}, not {len(self.fields)}"
        if len(fields) == len(self.fields):
            fault = f"has {wording.quoted(fields[self.number])} where the {self.fields[self.number]} belongs"
        return CorrmagicError(f"Line {number} of {name} {fault}. Each line should read: {' '.join(self.fields)}.")


RUN = TrecFormat(("query", "Q0", "item", "rank", "score", "tag"), 4, (".run", ".trec"))
RUN_BY_RANK = replace(RUN, number=3, sign=-1)
QRELS = TrecFormat(("query", "0", "item", "grade"), 3, (".qrels", ".qrel"))
