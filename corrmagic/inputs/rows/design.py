"""The terms of a model, and the columns of numbers that they stand for."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate, chain, combinations, pairwise, product
from typing import Any

import numpy as np

from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.moments import centre_of, standardised
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.table import Table

_ROWS_FOR_POWERS = 200
_FEWEST_FOR_POWERS = 8

Term = tuple[int, ...]  # the places of the predictors whose product it is


@dataclass(frozen=True)
class Interaction:
    """a:b as it was written. With its margins it is a * b, which is a + b + a:b."""

    members: tuple[Any, ...]
    with_margins: bool


def interaction_in(name: Any, table: Table | None) -> Any:
    """Reads "a*b" or "a:b" among the names of predictors."""
    for mark in "*:" if isinstance(name, str) and table and name not in table else ():
        if mark in name:
            return Interaction(tuple(interaction_in(part.strip(), table) for part in name.split(mark)), mark == "*")
    return name


def products_of(written: Any) -> list[tuple[Any, ...]]:
    """Each term that a predictor or an interaction stands for, as its members."""
    if not isinstance(written, Interaction):
        return [(written,)]
    sides = list(map(products_of, written.members))
    sizes = range(1 if written.with_margins else len(sides), len(sides) + 1)
    chosen = chain.from_iterable(combinations(sides, size) for size in sizes)
    return [tuple(chain(*parts)) for some in chosen for parts in product(*some)]


def in_model_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Each once, and the plain predictors before their products, as R has them."""
    distinct: dict[frozenset[int], Term] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return tuple(sorted(distinct.values(), key=len))


@dataclass(frozen=True, eq=False)
class Design:
    """A number has one coefficient, and a factor one for each level after its base. A product has their products."""

    predictors: tuple[Column, ...]  # on the fitted rows
    names: tuple[str, ...]  # as they were asked for, whatever the steps did to them
    terms: tuple[Term, ...]
    weights: Floats | None = None

    def is_factor(self, index: int) -> bool:
        return self.predictors[index].is_category

    @cached_property
    def codes(self) -> list[list[int]]:
        """For each factor, the levels that the rows have."""
        return [
            np.unique(column.values).astype(int).tolist() if column.is_category else [] for column in self.predictors
        ]

    def levels(self, index: int) -> list[str]:
        return [self.predictors[index].levels[code] for code in self.codes[index]]

    def _first_coded(self, index: int, term: Term) -> int:
        """In g:x without x, the base has a slope of its own too."""
        rest = set(term) - {index}
        return 1 if not rest or rest in map(set, self.terms) else 0

    def name_of(self, term: Term) -> str:
        return ":".join(self.names[index] for index in term)

    def coefficient_names(self, term: Term) -> list[str]:
        def names(index: int) -> list[str]:
            name = self.names[index]
            coded = self.levels(index)[self._first_coded(index, term) :]
            return [f"{name}[{level}]" for level in coded] if self.is_factor(index) else [name]

        return list(map(":".join, product(*map(names, term))))

    @cached_property
    def slices(self) -> list[slice]:
        """For each term, its places among the slopes."""
        ends = accumulate((len(self.coefficient_names(term)) for term in self.terms), initial=0)
        return [slice(start, end) for start, end in pairwise(ends)]

    def containing(self, term: Term) -> list[int]:
        """The places of the interactions that it is a part of."""
        return [index for index, other in enumerate(self.terms) if set(term) < set(other)]

    def powers_of(self, index: int) -> list[int]:
        """The places of the predictors that are a square or a cube in this one, and so cannot be held fixed."""
        rows = seeded_rows(len(self.predictors[index]), _ROWS_FOR_POWERS)
        x = self.predictors[index].values[rows]
        degree = min(len(np.unique(x)) - 2, 3)  # a polynomial of one degree more would fit anything
        others = [other for other in range(len(self.predictors)) if other != index and not self.is_factor(other)]
        if self.is_factor(index) or degree < 2 or len(x) < _FEWEST_FOR_POWERS:
            return []
        basis = np.linalg.qr(np.vander(standardised(x), degree + 1))[0]

        def is_a_power(other: int) -> bool:
            z = standardised(self.predictors[other].values[rows])
            return bool(np.sum((z @ basis) ** 2) > (1 - 1e-10) * (z @ z) and len(np.unique(z)) > 2)

        return list(filter(is_a_power, others))

    @property
    def values(self) -> dict[int, Floats]:
        return {index: column.values for index, column in enumerate(self.predictors)}

    @property
    def at_zero(self) -> list[Floats]:
        """Where the intercept lies."""
        zeros = [codes[0] if codes else -float(column.origin) for codes, column in zip(self.codes, self.predictors)]
        return self.columns({index: np.array([zero], float) for index, zero in enumerate(zeros)})

    def columns(self, values: Mapping[int, Floats]) -> list[Floats]:
        """One for each slope, from the predictors' values by place. A predictor that is left out is at its mean."""
        rows = len(next(iter(values.values())))

        def coded(index: int, term: Term) -> list[Floats]:
            if index in values:
                return self._coded(index, term, values[index])
            own = self._coded(index, term, self.predictors[index].values)
            return [np.full(rows, centre_of(column, self.weights).mean) for column in own]

        with np.errstate(over="ignore", invalid="ignore"):
            return [
                reduce(operator.mul, parts) for term in self.terms for parts in product(*(coded(p, term) for p in term))
            ]

    def _coded(self, index: int, term: Term, values: Floats) -> list[Floats]:
        """A level that none of the fitted rows has is unknown, and so NaN."""
        if not self.is_factor(index):
            return [values + float(self.predictors[index].origin) if len(term) > 1 else values]
        codes = self.codes[index]
        is_known = np.isin(values, codes)
        return [np.where(is_known, values == code, np.nan) for code in codes[self._first_coded(index, term) :]]
