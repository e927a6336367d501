"""The table of measures, and their names as ir_measures spells them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.core.measures.average_precision import average_precision
from corrmagic.core.measures.bpref import bpref
from corrmagic.core.measures.first_hit import reciprocal_rank, success
from corrmagic.core.measures.judged import JudgedLists
from corrmagic.core.measures.ndcg import ndcg
from corrmagic.core.measures.shares import judged_share, precision, r_precision, recall
from corrmagic.errors import CorrmagicError

# Each gives a number for every query, at a depth that may be None.
MEASURES: dict[str, Callable[[JudgedLists, int | None], Floats]] = {
    "nDCG": ndcg,
    "AP": average_precision,
    "RR": reciprocal_rank,
    "P": precision,
    "R": recall,
    "Success": success,
    "Rprec": r_precision,
    "Bpref": bpref,
    "Judged": judged_share,
}
_WITHOUT_DEPTH = ("Rprec", "Bpref")
_IGNORE_THE_ORDER = ("P", "R", "Success", "Judged")
_USE_EVERY_GRADE = ("nDCG", "Judged")

# As trec_eval, ranx and papers have them, in lower case and without punctuation.
_OTHER_NAMES = {
    "nDCG": "ndcgcut",
    "AP": "map mapcut",
    "RR": "mrr reciprank",
    "P": "precision setp",
    "R": "recall setrecall",
    "Success": "hr hit hitrate",
    "Rprec": "rprecision",
}
_KINDS = {name: kind for kind in MEASURES for name in (kind.lower(), *_OTHER_NAMES.get(kind, "").split())}
_SPELLING = re.compile(r"([a-z_-]+?)(?:\((.*)\))?(?:(?:@|_at_|[_.])([1-9]\d{0,8}))?", re.ASCII)
_PARAMETER = re.compile(
    r"rel=(?P<rel>(?=.*[1-9])\d{0,9}\.?\d{1,9})|judged_only=(?P<judged_only>true|false)"
    r"|dcg=['\"]?(?P<dcg>log2|exp-log2)['\"]?",
    re.ASCII,
)
_HIGHEST_EXPONENT = 100


@dataclass(frozen=True)
class Measure:
    kind: str
    depth: int | None = None
    rel: float | None = None  # the lowest relevant grade, as its name gives it
    judged_only: bool = False
    is_exponential: bool = False  # its gains are 2^grade − 1
    usual_rel: float | None = None  # for all measures that name none

    @property
    def name(self) -> str:
        parameters = [f"rel={self.rel:g}"] if self.rel else []
        parameters += ["dcg='exp-log2'"] if self.is_exponential else []
        parameters += ["judged_only=True"] if self.judged_only else []
        name = f"{self.kind}({','.join(parameters)})" if parameters else self.kind
        return f"{name}@{self.depth}" if self.depth else name

    @property
    def is_binary(self) -> bool:
        """This holds where an item is just relevant or not."""
        return self.kind not in _USE_EVERY_GRADE

    @property
    def counts_unjudged_as_wrong(self) -> bool:
        return not (self.judged_only or self.kind in ("Bpref", "Judged"))

    @property
    def least_grade(self) -> float | None:
        """This is None if any grade above 0 counts. As in trec_eval, the usual one leaves nDCG's gains alone."""
        return self.rel or (self.usual_rel if self.is_binary else None)

    def cut_at(self, depth: int) -> "Measure":
        return self if self.kind in _WITHOUT_DEPTH else replace(self, depth=min(self.depth or depth, depth))

    def worth_of(self, ranks: Floats) -> Floats:
        """Return roughly how much a relevant item counts at each rank, from 1. An absent item has NaN."""
        discounts = 1.0 if self.kind in _IGNORE_THE_ORDER else 1 / np.log2(ranks + 1)
        return np.where(ranks <= (self.depth or np.inf), discounts, 0.0)

    def gain_of(self, grades: Floats) -> Floats:
        if self.is_exponential and (grades > _HIGHEST_EXPONENT).any():
            raise CorrmagicError(f"{self.name} takes grades up to {_HIGHEST_EXPONENT}. Use plain nDCG for larger ones.")
        return np.exp2(grades) - 1 if self.is_exponential else grades

    def of(self, run: JudgedLists) -> Floats:
        if self.judged_only:
            run = run.judged_only()
        if self.least_grade:
            run = run.from_grade(self.least_grade)
        run = replace(run, grades=self.gain_of(run.grades), ideal_grades=self.gain_of(run.ideal_grades))
        return MEASURES[self.kind](run, self.depth)


def measures_named(given: Any) -> list[Measure]:
    """Read names between commas, or a list of names or of ir_measures' own objects."""
    listed = given if isinstance(given, list | tuple) else [given]
    names = re.split(r",(?![^(]*\))", ",".join(map(str, listed)))
    return list(dict.fromkeys(map(_measure_named, names)))


def _measure_named(name: str) -> Measure:
    parts = _SPELLING.fullmatch(name.lower().replace(" ", ""))
    kind = parts and _KINDS.get(re.sub("[_-]", "", parts[1]))
    parameters = list(map(_PARAMETER.fullmatch, parts[2].split(","))) if parts and parts[2] else []
    if not (parts and kind and all(parameters)):
        raise CorrmagicError(
            f"There is no measure {wording.quoted(name)}. There are {wording.listing(MEASURES, 20)}, "
            "written as in AP, nDCG@10, P(rel=2)@5, nDCG(dcg='exp-log2')@10 or nDCG(judged_only=True)@10."
        )
    given = {one.lastgroup: one[one.lastgroup] for one in parameters if one and one.lastgroup}
    if kind == "Judged" and given:
        raise CorrmagicError("Judged counts the judgments of every grade, so it takes no rel or judged_only.")
    if "dcg" in given and kind != "nDCG":
        raise CorrmagicError(f"Only nDCG has gains, so {kind} takes no dcg.")
    if kind in _WITHOUT_DEPTH and parts[3]:
        raise CorrmagicError(f"{kind} has no depth. Write just {kind}.")
    rel = float(given["rel"]) if "rel" in given else None
    depth = int(parts[3]) if parts[3] else None
    return Measure(kind, depth, rel, given.get("judged_only") == "true", given.get("dcg") == "exp-log2")
