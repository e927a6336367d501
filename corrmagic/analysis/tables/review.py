"""Which of many pairs have a plot that overturns their number, and the few causes of that."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.categories import plain_association
from corrmagic.checks.causes import Cause, Cell, Overturned, causes_of, in_pairs
from corrmagic.checks.codes import missing_code
from corrmagic.checks.doubts import OVERTURNS, QuickLook, bulk_of, doubt_of_a_change
from corrmagic.codes import heaviest_first, is_about_a_shape
from corrmagic.core.arrays import Floats, Ints, seeded_rows
from corrmagic.core.association import CRAMERS_V
from corrmagic.core.splines import best_curve
from corrmagic.core.tails import long_tail
from corrmagic.finding import Finding
from corrmagic.inputs.rows.other_columns import PROBED_ROWS, among_probed
from corrmagic.progress import tracked, working

if TYPE_CHECKING:
    from corrmagic.analysis.tables.many_pairs import ManyPairs

_MOST_CAUSES = 3
_MOST_REVIEWED = 60
_DECIDED_BY_ROWS = ("influential", "missing-code")
_ABOUT_ALL_ROWS = ("serial", "repeated")
_HARM_OF_ALIKE_ROWS = 0.5  # as much as two or three marked pairs
_STRONG_CURVE = 0.3


@dataclass(frozen=True, eq=False)
class TableReview:
    pairs: "ManyPairs"

    def _look_at(self, rows: Ints) -> QuickLook:
        return QuickLook([column.take(rows) for column in self.pairs.sample.transformed], self.pairs.values("pearson"))

    @cached_property
    def _look(self) -> QuickLook:
        return self._look_at(self.pairs.some_rows(PROBED_ROWS))

    @cached_property
    def _doubts(self) -> Floats:
        pairs = self.pairs
        doubts = self._look.doubts(pairs.values("spearman"))
        columns = self._look.columns
        bulks = list(map(bulk_of, columns))
        for i, j in pairs.cells if pairs.has_categories else ():
            if (columns[i].is_category or columns[j].is_category) and (bulks[i] or bulks[j]):
                is_crossed = pairs.measure_of((i, j)) is CRAMERS_V
                rest = plain_association(bulks[i] or columns[i], bulks[j] or columns[j], is_crossed)
                doubts[i, j] = doubt_of_a_change(pairs.strength_beyond_chance[i, j], rest.beyond_chance)
        # The look knows no weights or controls, so it clears no pair that has them.
        return doubts + bool(pairs.observations.controls or pairs.observations.has_weights)

    @cached_property
    def _doubtful(self) -> list[Cell]:
        cells = [cell for cell in self.pairs.cells if self._doubts[cell] >= 1] if self.pairs.row_count else []
        return sorted(cells, key=lambda cell: -self._doubts[cell])

    @cached_property
    def _reviewed(self) -> list[Cell]:
        """Give all the doubtful pairs or, if they are too many, the most doubtful and those that lead the table."""
        affordable = self.pairs.affordable
        most = affordable if len(self.pairs.cells) <= affordable else min(affordable, _MOST_REVIEWED)
        leaders = set(self.pairs.leaders)
        return [cell for index, cell in enumerate(self._doubtful) if index < most or cell in leaders]

    @property
    def unchecked(self) -> int:
        """This many doubtful pairs got no full review, and so no mark."""
        return len(self._doubtful) - len(self._reviewed)

    @cached_property
    def overturned(self) -> dict[Cell, Overturned]:
        """These pairs have a mark."""
        with working("Checking the pairs"):
            found = [self._overturned(cell) for cell in tracked(self._reviewed, "Checking the pairs")]
        return {one.cell: one for one in sorted(filter(None, found), key=lambda one: -one.harm)}

    @cached_property
    def _apart(self) -> "ManyPairs":
        """Give the same pairs with nothing but their own plots: no third column, and no order of the rows."""
        observations = replace(self.pairs.observations, other_groupings=(), other_numbers=(), numbered=False)
        return replace(self.pairs, observations=observations)

    def _overturned(self, cell: Cell) -> Overturned | None:
        pair = self._apart.pair(*cell)
        own = (one for one in pair.review.warnings if is_about_a_shape(one) and one.code != "simpson")
        if not (warnings := heaviest_first(own)):
            return None
        r, rho = (float(self.pairs.values(name)[cell]) for name in ("pearson", "spearman"))
        cases = pair.sample if pair.sample.counts is None else pair.sample.some_cases[0]
        x, y = (column.take(seeded_rows(len(column), PROBED_ROWS)).standard for column in cases.columns)
        fitted = best_curve(x, y) if pair.is_numeric else None
        curve = math.sqrt(fitted.r2) if fitted else 0.0
        harm = float(np.nanmax([abs(r - rho), curve - abs(r), OVERTURNS * (warnings[0].code in _DECIDED_BY_ROWS)]))
        if harm < OVERTURNS:
            return None
        bend = next((one for one in warnings if one.code == "curved"), None)
        turning = curve if bend and curve > max(_STRONG_CURVE, abs(rho) + OVERTURNS) else 0.0
        cause = bend if bend and turning else warnings[0]  # the ends of a turn are far rows too
        return Overturned(cell, self.pairs.pair_name(*cell), cause, harm, abs(r - rho), turning)

    @cached_property
    def causes(self) -> list[Cause]:
        """These are the table's warnings about shapes, the most harmful first."""
        groups = list(self._groups())
        unexplained = [one for cell, one in self.overturned.items() if not any(cell in cause.cells for cause in groups)]
        of_marks = causes_of(unexplained, self.pairs.sample, cache(self._tail_of))
        found = [*self._missing_codes(), *of_marks, *groups, *self._about_all_rows()]
        return sorted(found, key=lambda cause: -cause.harm)[:_MOST_CAUSES]

    def _tail_of(self, index: int) -> float:
        column = self._look.columns[index]
        values = column.standard[np.isfinite(column.values)]
        tail = None if column.levels or column.is_yes_or_no or not len(values) else long_tail(values, values)
        return tail.skewness if tail else 0.0

    def _missing_codes(self) -> Iterator[Cause]:
        pairs = self.pairs
        alone = (pairs.alone(index) for index in range(len(pairs.names)))
        coded = {index: found for index, sample in enumerate(alone) if (found := missing_code(sample))}
        if not coded:
            return
        names = tuple(pairs.names[index] for index in coded)
        marks = list(dict.fromkeys(mark for found in coded.values() for mark in found.remedy["missing"]))
        first = next(iter(coded.values()))
        others = f" Such codes also stand in {wording.listing(names[1:], 4)}." if names[1:] else ""
        finding = replace(first, message=first.message + others, remedy={"missing": marks}, columns=names)
        yield Cause(finding, math.inf, [cell for cell in pairs.cells if coded.keys() & cell])

    def _groups(self) -> Iterator[Cause]:
        """Find the column inside whose groups most pairs reverse. The review of its worst pair must agree."""
        pairs, observations = self.pairs, self.pairs.observations
        is_probed, places = among_probed(pairs.sample.pairwise_rows, len(observations))
        rows = pairs.sample.pairwise_rows[is_probed]
        groupings = {one.name: one.codes[places] for one in observations.other_groupings}
        if by := observations.by:
            groupings[by.name] = by.codes[rows]
        if pairs.sample.is_adjusted or not (groupings and len(rows)):
            return
        cells = np.array(pairs.cells).T
        shifts = {name: square[*cells] for name, square in self._look_at(rows).reversals(groupings).items()}
        name = max(shifts, key=lambda name: shifts[name].sum())
        turned = [pairs.cells[index] for index in np.argsort(-shifts[name])[: np.count_nonzero(shifts[name])]]
        if turned and "simpson" in pairs.pair(*turned[0]).review.warning_codes:
            which = in_pairs(len(turned), pairs.pair_name(*turned[0]))
            message = f"{name} splits the rows into groups, and inside them the relation reverses in {which}."
            remedy = {} if by and by.name == name else {"by": name}
            yield Cause(
                Finding("simpson", "warning", message, remedy=remedy, columns=(name,)), shifts[name].sum(), turned
            )

    def _about_all_rows(self) -> Iterator[Cause]:
        """Rows that are not independent show in any pair, so the strongest one speaks for the table."""
        cell = self.pairs.leaders[0]
        for found in self.pairs.pair(*cell).findings:
            if found.code in _ABOUT_ALL_ROWS and found.level == "warning":
                message = f"In {self.pairs.pair_name(*cell)}, for one: {found.message}"
                is_refused = "changes" in found.remedy and self.pairs.has_categories
                finding = replace(found, message=message, advice="", remedy={} if is_refused else found.remedy)
                yield Cause(finding, _HARM_OF_ALIKE_ROWS, [cell, *self.pairs.cells])
