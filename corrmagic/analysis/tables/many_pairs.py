"""What a table of all pairs and a screen of one column against the others share."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.analysis.family import Family
from corrmagic.analysis.pair.analysis import STRENGTH, PairAnalysis
from corrmagic.analysis.pair.categories import counted_across
from corrmagic.analysis.pair.inference import coefficients_for
from corrmagic.analysis.tables.review import TableReview
from corrmagic.checks.causes import Cell as Cell
from corrmagic.checks.dropped import dropped_from_pairs
from corrmagic.checks.small_n import small_n
from corrmagic.checks.tally import weights_that_count
from corrmagic.core.arrays import Bools, Floats, Ints, seeded_rows
from corrmagic.core.association import CRAMERS_V, ETA
from corrmagic.core.coefficients import COEFFICIENTS, CoefficientKind
from corrmagic.finding import Finding
from corrmagic.inputs.rows.categories import refuse_row_names
from corrmagic.inputs.rows.sample import Sample
from corrmagic.names import shorten_apart
from corrmagic.progress import tracked, working

_BUDGET = 5_000_000  # pairs × rows that get the full review
_LEAST_COST = 10_000  # in rows: a review of fewer takes about as long
DRAWN = 5  # of the strongest pairs, and of the marked ones
_ENOUGH_ROWS = 20
_KEPT_PAIRS = 100
_ROWS_OF_KEPT_PAIRS = 2_000_000  # in all


class Estimate(NamedTuple):
    """All that is kept of a pair's coefficient. Its sorted rows, for hundreds of columns, would outweigh the table."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    pvalue: float = math.nan
    is_robust: bool = False
    beyond_chance: float = math.nan  # the value, less what a category's number of levels adds to it


def _estimate(pair: PairAnalysis, coefficient: str) -> Estimate:
    name = pair.leading.name if coefficient == STRENGTH else coefficient
    if name not in (kind.name for kind in pair.inference.kinds):
        return Estimate()
    found = pair.coefficient(name)
    beyond_chance = pair.beyond_chance if coefficient == STRENGTH else found.value
    return Estimate(found.value, *found.ci, found.pvalue, pair.inference.is_robust, beyond_chance)


@dataclass(frozen=True, eq=False)
class ManyPairs(TableAnalysis):
    """Each pair has its own complete rows. Arrays by pair follow the order of `cells`."""

    correction: ClassVar[str]  # for the number of pairs
    is_whole: bool = field(default=False, kw_only=True)  # the user named no columns, so it has all that have no role

    @property
    @abstractmethod
    def cells(self) -> list[Cell]: ...

    @property
    @abstractmethod
    def leaders(self) -> list[Cell]:
        """These pairs are listed, the strongest first."""

    @property
    @abstractmethod
    def strength_beyond_chance(self) -> Floats:
        """This has each pair's r, or its η or V less what the number of levels adds, at its cell."""

    @abstractmethod
    def values(self, coefficient: str) -> Floats:
        """Give each pair's coefficient, at its cell."""

    @cached_property
    def review(self) -> TableReview:
        return TableReview(self)

    @property
    def affordable(self) -> int:
        """So many pairs can get the full review."""
        return max(_BUDGET // max(self.row_count, _LEAST_COST), 12)

    def is_marked(self, cell: Cell) -> bool:
        """Return whether the pair's own plot overturns its number."""
        return cell in self.review.overturned

    def worth_opening(self) -> dict[str, list[Cell]]:
        """Give, by their headings, the pairs that a saved page draws. They include all that its words name."""
        named = [*(cause.cells[0] for cause in self.review.causes), *filter(self.is_marked, self.leaders)]
        warned = list(dict.fromkeys([*named, *self.review.overturned]))[: max(len(set(named)), DRAWN)]
        return {
            "Pairs with a warning": warned,
            "The strongest pairs": [cell for cell in self.leaders[:DRAWN] if cell not in warned],
        }

    @abstractmethod
    def adjusted(self, cell: Cell, coefficient: str, pvalue: float) -> float:
        """The pair's own p may come after exclusions. It takes its place among the others."""

    @abstractmethod
    def _corrected(self, pvalues: Floats) -> Floats: ...

    def validated(self) -> Self:
        for column in self.observations.columns:
            refuse_row_names(column, self.observations.counts is not None)
        return super().validated()

    def changed(self, **changes: Any) -> Self:
        """Give the request with other options. A column that comes to group the rows leaves a whole table."""
        changed = super().changed(**changes)
        taken = [changes.get(option) for option in ("by", "within", "cluster")]
        kept = tuple(column for column in changed.observations.columns if column.name not in taken)
        if not (self.is_whole and 2 <= len(kept) < len(self.names)):
            return changed
        return replace(changed, observations=replace(changed.observations, columns=kept))

    @property
    def has_categories(self) -> bool:
        return any(column.is_category for column in self.observations.columns)

    def measure_of(self, cell: Cell) -> CoefficientKind:
        """Give r, η or V, whichever is the pair's strength."""
        columns = [self.sample.transformed[index] for index in cell]
        if not any(column.is_category for column in columns):
            return COEFFICIENTS["pearson"]
        return CRAMERS_V if counted_across(columns, self.observations) else ETA

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.observations.columns]

    @property
    def titles(self) -> list[str]:
        """These are the names, with what the steps did to the columns."""
        return [column.title for column in self.sample.transformed]

    @cached_property
    def row_count(self) -> int:
        return self.sample.cases_in(self.sample.pairwise_rows)

    @property
    def coefficients(self) -> list[str]:
        return [kind.name for kind in coefficients_for(self.observations)]

    def pair(self, i: int, j: int) -> PairAnalysis:
        """Give the analysis of just these two columns, with every option of the table."""
        pair = self._first_pairs.get((i, j)) or self._new_pair(i, j)
        if len(self._first_pairs) < min(_KEPT_PAIRS, _ROWS_OF_KEPT_PAIRS // max(self.row_count, 1)):
            self._first_pairs[i, j] = pair
        return pair

    def some_rows(self, most: int) -> Ints:
        """Give a seeded sample of the rows. Those of a tally are evenly spaced cases, so they may repeat."""
        rows, counts = self.sample.pairwise_rows, self.observations.counts
        if counts is None or not len(rows):
            return rows[seeded_rows(len(rows), most)]
        cases = np.linspace(0.5, self.row_count - 0.5, min(self.row_count, most))
        return rows[np.searchsorted(np.cumsum(counts.values[rows]), cases)]

    def alone(self, index: int) -> Sample:
        """Give one column on all its own rows, with every option of the table."""
        return self._new_pair(index, index).sample

    @cached_property
    def _first_pairs(self) -> dict[Cell, PairAnalysis]:
        """The strongest are asked for first, and then again to be listed, drawn and opened."""
        return {}

    def _new_pair(self, i: int, j: int) -> PairAnalysis:
        logged = self.sample.logged
        log = "".join(axis for axis, index in zip("xy", (i, j)) if index in logged)
        x, y = (self.observations.columns[index].name for index in (i, j))
        spec = replace(self.spec, function="corr").but(x=x, y=y, log=log or None, title=None)
        cell = (i, j) if (i, j) in self._places else (j, i)
        is_one_of_many = cell in self._places and len(self.cells) > 1
        family = Family(self.correction, len(self.cells), partial(self.adjusted, cell)) if is_one_of_many else None
        return PairAnalysis(spec, self.observations.with_columns((i, j)), picked_from=family, group=self.group)

    @cached_property
    def _places(self) -> dict[Cell, int]:
        return {cell: index for index, cell in enumerate(self.cells)}

    @cached_property
    def _estimates(self) -> dict[Cell, dict[str, Estimate]]:
        return {}

    def estimate(self, cell: Cell, coefficient: str) -> Estimate:
        """Give a coefficient as the opened pair shows it."""
        known = self._estimates.setdefault(cell, {})
        if coefficient not in known:
            known[coefficient] = _estimate(self.pair(*cell), coefficient)
        return known[coefficient]

    def _estimate_in_full(self, cell: Cell) -> PairAnalysis:
        """Estimate all of a pair's coefficients, in a pass over the pairs that keeps none of them."""
        pair = self._first_pairs.get(cell) or self._new_pair(*cell)
        self._estimates[cell] = {name: _estimate(pair, name) for name in (*COEFFICIENTS, STRENGTH)}
        return pair

    def _not_yet_estimated(self, cells: list[Cell], coefficient: str) -> list[Cell]:
        return [cell for cell in cells if coefficient not in self._estimates.get(cell, ())]

    def _all_estimates(self, coefficient: str) -> list[Estimate]:
        with working("Relating the columns"):
            for cell in tracked(self._not_yet_estimated(self.cells, coefficient), "Relating the columns"):
                self._estimate_in_full(cell)
        return [self._estimates[cell][coefficient] for cell in self.cells]

    def inference(self, coefficient: str) -> dict[str, Floats]:
        """Give, by pair, the "value", its interval's "low" and "high", its "pvalue", and that p "adjusted"."""
        found = dict(zip(("value", "low", "high", "pvalue"), np.array(self._all_estimates(coefficient)).T))
        return found | {"adjusted": self._corrected(found["pvalue"])}

    def are_thin(self, n: Ints) -> Bools:
        """Return whether a pair has so few of the table's rows that a large r means little."""
        thin: Bools = n < min(_ENOUGH_ROWS, self.row_count / 4)
        return thin

    def _thin_columns(self) -> Finding | None:
        rows = self.sample.pairwise_rows
        counts = np.array([self.sample.cases_in(rows[np.isfinite(one.values)]) for one in self.sample.pairwise_columns])
        thin = [f"{name} ({n})" for name, n, is_thin in zip(self.names, counts, self.are_thin(counts)) if is_thin]
        if not thin:
            return None
        return Finding("small-n", "note", f"Few values, so listed last: {wording.listing(thin)}.")

    @cached_property
    def _short_names(self) -> list[str]:
        return shorten_apart(self.names, 26)

    def pair_name(self, i: int, j: int) -> str:
        return f"{self._short_names[j]} ~ {self._short_names[i]}"

    def _about_the_rows(self) -> Iterator[Finding | None]:
        yield self._thin_columns()
        yield weights_that_count(self.observations)
        if self.observations.controls and sum(column.is_category for column in self.observations.columns) > 1:
            yield Finding("constant", "note", "Two categories cannot hold a column fixed, so their pair is undefined.")
        yield dropped_from_pairs(self.sample)
        yield small_n(self.row_count)
        yield from self.observations.findings
