"""Raters who give labels or scores, or the items of a scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.analysis.pair.categories import cross_table_of
from corrmagic.analysis.tables.many_pairs import Cell
from corrmagic.checks.agreement import far_scores
from corrmagic.checks.codes import missing_code
from corrmagic.checks.dropped import dropped_rows
from corrmagic.checks.small_n import FEW, FEWEST_ROWS, small_n
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.association import CrossTable
from corrmagic.core.coefficients import Coefficient
from corrmagic.core.reliability import Reliability, kappa
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.rows.steps import reversed_names
from corrmagic.spec.language import spell

_MOST_GRADES = 12
_FEWEST_ITEMS = 4


@dataclass(frozen=True, eq=False)
class RatersAnalysis(TableAnalysis):
    """Each column is a rater. Labels are coded alike in all of them."""

    kind = "raters"

    def validated(self) -> Self:
        if self.sample.logged and len(self.sample.logged) < len(self.names):
            raise CorrmagicError(f"Scores can agree only on one scale. To log them all, use {spell('log', 'xy')}.")
        return super().validated()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.observations.columns]

    @property
    def has_labels(self) -> bool:
        return self.observations.columns[0].is_category

    @property
    def _has_grades(self) -> bool:
        """Whether one disagreement can be larger than another."""
        return self.sample.x.is_ordered and not (self.has_labels and len(self.sample.x.levels) <= 2)

    @cached_property
    def scores(self) -> Floats:
        """A row for each rater, measured from the first one's origin."""
        columns = self.sample.columns
        return np.array([columns[0].measure(column) for column in columns])

    @cached_property
    def _grades(self) -> tuple[Floats, Ints] | None:
        """The values that occur, and each score's place among them. None for scores that are no grades or labels."""
        if not self.has_labels and ((self.scores % 1).any() or self.sample.x.kind != "number"):
            return None
        values, codes = np.unique(self.scores, return_inverse=True)
        return (values, codes.reshape(self.scores.shape)) if self.has_labels or len(values) <= _MOST_GRADES else None

    def kappa_of(self, raters: Sequence[int], *, weighted: bool = False) -> Coefficient:
        if self._grades is None or not self.n or (weighted and not self._has_grades):
            return Coefficient(name="kappa")
        values, codes = self._grades
        distances = (values[:, None] - values) ** 2 if weighted else 1 - np.eye(len(values))
        return kappa(codes[list(raters)], distances, self.sample.cases, self.confidence)

    @cached_property
    def reliability(self) -> Reliability | None:
        return Reliability(self.scores, self.sample.cases) if self.sample.x.is_ordered and self.n > 1 else None

    @cached_property
    def coefficients(self) -> dict[str, Coefficient]:
        everyone = range(len(self.names))
        found = {"kappa": self.kappa_of(everyone), "weighted_kappa": self.kappa_of(everyone, weighted=True)}
        if self.reliability is None:
            return found | {name: Coefficient(name=name) for name in ("icc", "alpha")}
        return found | {"icc": self.reliability.icc(self.confidence), "alpha": self.reliability.alpha(self.confidence)}

    @property
    def leading(self) -> str:
        """This is α for what looks like a questionnaire: many people's answers to several items of a few grades."""
        is_a_scale = len(self.names) >= _FEWEST_ITEMS and self.n >= FEW and self._grades is not None
        return "alpha" if is_a_scale and not math.isnan(self.coefficients["alpha"].value) else self.measure_of_agreement

    @property
    def measure_of_agreement(self) -> str:
        if self.has_labels:
            return "weighted_kappa" if self._has_grades else "kappa"
        return "icc"

    @property
    def share_alike(self) -> float:
        """Of the times that two raters judge the same row."""
        alike = np.mean([a == b for a, b in combinations(self.scores, 2)], axis=0)
        return float(np.average(alike, weights=self.sample.cases)) if self.n else math.nan

    @cached_property
    def with_the_others(self) -> Floats:
        """For each rater: the mean κ with each other one, or for scores the r with the others' sum."""
        if not self.has_labels:
            return self.reliability.with_the_rest() if self.reliability else np.full(len(self.names), np.nan)
        return np.array(
            [np.mean([k for two, k in self.pair_kappas.items() if one in two]) for one in range(len(self.names))]
        )

    @cached_property
    def pair_kappas(self) -> dict[Cell, float]:
        pairs = combinations(range(len(self.names)), 2)
        return {two: self.kappa_of(two, weighted=self.measure_of_agreement != "kappa").value for two in pairs}

    def mean_of_the_others(self, rater: int) -> Floats:
        others: Floats = np.delete(self.scores, rater, axis=0).mean(axis=0)
        return others

    def cross_table(self, a: int, b: int) -> CrossTable:
        return cross_table_of(self.sample.columns[a], self.sample.columns[b], slice(None), self.sample.counts)

    def _backwards(self) -> Finding | None:
        if self.reliability is None or len(self.names) < 3 or self.n < FEWEST_ROWS:
            return None
        is_backwards = self.reliability.backwards()
        names = np.array(self.names)[is_backwards].tolist()
        turned = Reliability(np.where(is_backwards[:, None], -self.scores, self.scores), self.sample.cases)
        alpha = turned.alpha(self.confidence)
        if not names or not (
            alpha.pvalue < 0.01 and alpha.value > np.fmax(self.coefficients["alpha"].value, -9) + 0.02
        ):
            return None
        message = (
            f"{wording.listing(names)} {'runs' if len(names) == 1 else 'run'} backwards against the others. "
            f"With {'it' if len(names) == 1 else 'them'} reversed, α is {wording.fixed(alpha.value, 2)}."
        )
        remedy = {"reverse": sorted(set(names) ^ set(reversed_names(self.observations, self.spec)))}
        return Finding("backwards", "warning", message, remedy=remedy, columns=tuple(names))

    def _check(self) -> Iterator[Finding | None]:
        yield missing_code(self.sample) or (far_scores(self.sample, self.scores) if len(self.names) > 2 else None)
        yield self._backwards()
        flat = [column.name for column in self.sample.columns if column.is_constant]
        if flat:
            yield Finding(
                "constant", "warning", f"{wording.listing(flat)} gave every row the same, which tells nothing."
            )
        yield small_n(self.n)
        yield dropped_rows(self.sample)
        yield from self.observations.findings
