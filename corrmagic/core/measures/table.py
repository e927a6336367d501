"""The table of measures, and their names as ir_measures spells them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.core.measures.average_precision import average_precision
from corrmagic.core.measures.first_hit import reciprocal_rank, success
from corrmagic.core.measures.judged import LEAST_RELEVANT_GRADE, JudgedLists
from corrmagic.core.measures.ndcg import ndcg
from corrmagic.core.measures.shares import judged_share, precision, recall
from corrmagic.errors import CorrmagicError

# Each gives a number for every query, at a depth that may be None.
MEASURES: dict[str, Callable[[JudgedLists, int | None], Floats]] = {
    "nDCG": ndcg,
    "AP": average_precision,
    "RR": reciprocal_rank,
    "P": precision,
    "R": recall,
    "Success": success,
    "Judged": judged_share,
}
_OTHER_NAMES = {"map": "AP", "mrr": "RR", "precision": "P", "recall": "R"}
_KINDS = {kind.lower(): kind for kind in MEASURES} | _OTHER_NAMES
_SPELLING = re.compile(r"([a-z]+)(?:\(rel=([1-9]\d{0,8})\))?(?:@([1-9]\d{0,8}))?", re.ASCII)


@dataclass(frozen=True)
class Measure:
    kind: str
    depth: int | None = None
    least_grade: int = LEAST_RELEVANT_GRADE

    @property
    def name(self) -> str:
        grade = "" if self.least_grade == LEAST_RELEVANT_GRADE else f"(rel={self.least_grade})"
        return f"{self.kind}{grade}@{self.depth}" if self.depth else f"{self.kind}{grade}"

    def of(self, run: JudgedLists) -> Floats:
        if self.least_grade != LEAST_RELEVANT_GRADE:
            run = run.from_grade(self.least_grade)
        return MEASURES[self.kind](run, self.depth)


def measures_named(given: Any) -> list[Measure]:
    """From names between commas, or from a list of names or of ir_measures' own objects."""
    listed = given if isinstance(given, list | tuple) else [given]
    names = ",".join(map(str, listed)).split(",")
    return list(dict.fromkeys(map(_measure_named, names)))


def _measure_named(name: str) -> Measure:
    parts = _SPELLING.fullmatch(name.lower().replace(" ", ""))
    if parts is None or parts[1] not in _KINDS:
        raise CorrmagicError(
            f"There is no measure {wording.quoted(name)}. There are {wording.listing(MEASURES, 20)}, "
            "written as in AP, nDCG@10 or P(rel=2)@5."
        )
    kind, least_grade, depth = _KINDS[parts[1]], parts[2], parts[3]
    if kind == "Judged" and least_grade:
        raise CorrmagicError("Judged counts the judgments of every grade, so it takes no rel.")
    return Measure(kind, int(depth) if depth else None, int(least_grade or LEAST_RELEVANT_GRADE))
