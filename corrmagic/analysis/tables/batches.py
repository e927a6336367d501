"""Many plain pairs of numbers at once. They get the intervals that `PairInference` gives each one alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.pair.analysis import STRENGTH
from corrmagic.analysis.pair.inference import objections
from corrmagic.analysis.pair.sensitivity import FIRST_SAMPLE
from corrmagic.analysis.tables.many_pairs import Estimate
from corrmagic.checks.small_n import FEWEST_ROWS
from corrmagic.core.arrays import Bools, Floats, Ints, blocks
from corrmagic.core.coefficients import COEFFICIENTS, Inference
from corrmagic.core.distributions import t_critical
from corrmagic.core.influence import ranks_reweighted
from corrmagic.core.kernels.threads import mapped_in_parallel
from corrmagic.core.ranks import Arrangement
from corrmagic.core.reweighting import (
    DROP_AND_DOUBLE,
    Changes,
    Line,
    TwoSidedError,
    Uncertainty,
    moves_in_t,
    two_sided_error,
    with_steps,
)
from corrmagic.inputs.rows.sample import Sample
from corrmagic.progress import tracked
from corrmagic.spec.spec import Spec

BATCHED = ("pearson", "spearman", "kendall")
_ROWS_AT_ONCE = 64_000  # with fewer, the two threads mostly wait for the interpreter
_WORKING_BYTES = 30_000_000
_NEARLY_EXACT = 0.995  # beyond this r, only the residuals hold the last digits
_STEPS = DROP_AND_DOUBLE[:, :, None]


def can_be_batched(sample: Sample, cells: Ints, n: Ints, coefficients: Floats) -> Bools:
    """Return which pairs of a table without weights or controls need none of the care that a pair alone gets."""
    columns = sample.transformed
    is_a_number = np.array([not column.is_category for column in columns])
    has_odds = np.array([column.is_yes_or_no for column in columns])
    is_plain = is_a_number[cells].all(axis=1) & ~has_odds[cells[:, 1]] & (n >= FEWEST_ROWS)
    can_be: Bools = is_plain & (np.abs(coefficients) < _NEARLY_EXACT).all(axis=0)
    return can_be


def suits_batches(sample: Sample) -> bool:
    """Return whether the rows are independent, and few. In a long table, each pair takes a sample of its own."""
    are_independent = not (sample.is_series or sample.observations.cluster)
    return sample.spec["intervals"] != "textbook" and are_independent and len(sample.pairwise_rows) <= FIRST_SAMPLE


@dataclass(frozen=True, eq=False)
class PlainPairs:
    values: Floats  # a row for each column of the table
    codes: Ints  # their dense ranks, with −1 for a missing value
    cells: Ints  # a row for each pair, with the places of x and y
    n: Ints  # of each pair

    def estimates(self, textbook: Floats, spec: Spec) -> Iterator[dict[str, Estimate]]:
        """Give each pair's estimates. `textbook` has, for each of `BATCHED`, their values, lows, highs and p."""
        usual = [Inference((low, high), pvalue) for _, low, high, pvalue in textbook]
        values = textbook[:, 0]
        robust, is_robust = self._robust(values, usual, spec["confidence"])
        is_robust |= spec["intervals"] == "robust"
        shown = np.where(is_robust, np.array([[*one.ci, one.pvalue] for one in robust]), textbook[:, 1:])
        by_coefficient = [
            map(Estimate, value, *numbers, is_robust.tolist(), value)
            for value, numbers in zip(values.tolist(), shown.tolist())
        ]
        for of_one_pair in zip(*by_coefficient):
            yield dict(zip(BATCHED, of_one_pair)) | {STRENGTH: of_one_pair[0]}

    def _robust(self, values: Floats, textbook: list[Inference], confidence: float) -> tuple[list[Inference], Bools]:
        """Give each coefficient's robust intervals, and for each pair whether the textbook's promise too much."""
        *of_coefficients, of_slope = self._sides()
        robust = []
        reasons: list[Bools] = []
        for name, value, usual, sides in zip(BATCHED, values, textbook, of_coefficients):
            low, high, pvalue = sides.around(value, usual.pvalue, confidence)
            robust.append(Inference((low, high), pvalue))
            reasons += objections(COEFFICIENTS[name], usual, robust[-1], 1 - confidence).values()
        r = values[0]  # which between standardised columns is the slope
        width = sum(of_slope.half_widths(r, robust[0].pvalue, confidence))
        textbook_width = 2 * t_critical(self.n - 2, confidence) * np.sqrt((1 - r * r) / (self.n - 2))
        return robust, np.any([*reasons, width > COEFFICIENTS["pearson"].too_narrow * textbook_width], axis=0)

    def _sides(self) -> list[TwoSidedError]:
        batches = list(self._batches())
        # Once it has freed so large a block, glibc keeps a batch's memory for the next. That halves the time.
        np.empty(_WORKING_BYTES, np.uint8)
        found = np.empty((len(BATCHED) + 1, 2, 2, len(self.n)))
        for indexes, sides in zip(
            tracked(batches, "Relating the columns"), mapped_in_parallel(self._two_sided_errors, batches)
        ):
            found[..., indexes] = sides
        return [TwoSidedError(*(Uncertainty(*side).scaled(1, most_df=self.n - 2) for side in sides)) for sides in found]

    def _batches(self) -> Iterator[Ints]:
        """Give the places of pairs that have equally many rows."""
        for n in np.unique(self.n).tolist():
            indexes = np.flatnonzero(self.n == n)
            yield from (indexes[block] for block in blocks(len(indexes), max(_ROWS_AT_ONCE // n, 1)))

    def _two_sided_errors(self, indexes: Ints) -> list[TwoSidedError]:
        """Give the errors of each coefficient, and then of the slope."""
        of_x, of_y = self.cells[indexes].T
        columns = [self.values[of_x], self.values[of_y], self.codes[of_x], self.codes[of_y]]
        if self.n[indexes[0]] < self.codes.shape[1]:
            is_complete = (columns[2] >= 0) & (columns[3] >= 0)
            columns = [column[is_complete].reshape(len(indexes), -1) for column in columns]
        x, y, x_codes, y_codes = columns
        of_r, of_slope = _of_lines(_standardised(x), _standardised(y))
        ranks = ranks_reweighted(_end_to_end(x_codes, y_codes), _STEPS, pairs=len(indexes))
        return [of_r, two_sided_error(*ranks["spearman"]), two_sided_error(*ranks["kendall"]), of_slope]


def _sums_of_products(a: Floats, b: Floats) -> Floats:
    sums: Floats = np.einsum("ij,ij->i", a, b)[:, None]
    return sums


def _standardised(rows: Floats) -> Floats:
    """Centre each row, and scale it to a sum of squares of 1."""
    # A power of two keeps the squares from overflowing, and the first row takes a huge offset away. Both are exact.
    deviations: Floats = rows * np.ldexp(1.0, -np.frexp(np.abs(rows).max(axis=1, keepdims=True))[1].clip(-1000))
    deviations -= deviations[:, :1].copy()
    deviations -= deviations.mean(axis=1, keepdims=True)
    deviations /= np.sqrt(_sums_of_products(deviations, deviations))
    return deviations


def _of_lines(x: Floats, y: Floats) -> tuple[TwoSidedError, TwoSidedError]:
    r = _sums_of_products(x, y)
    moved = with_steps(Line(x.shape[1], 1.0, 1.0, (1 - r) * (1 + r), r), _STEPS, 1.0, x, y)
    of_r = Changes().add(moves_in_t(r, moved.r), moved.leverage)
    return of_r.sides(), Changes().add(moved.slope_change, moved.leverage).sides()


def _end_to_end(x_codes: Ints, y_codes: Ints) -> Arrangement:
    size = int(max(x_codes.max(), y_codes.max())) + 1
    offsets = np.arange(0, len(x_codes) * size, size)[:, None]
    smallest_type = np.min_scalar_type(len(x_codes) * size)  # short integers sort fastest
    return Arrangement.of(*((codes + offsets).astype(smallest_type).ravel() for codes in (x_codes, y_codes)))
