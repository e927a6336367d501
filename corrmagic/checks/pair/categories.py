"""What keeps one η or V from describing a pair: a row or a tiny level that decides it, and counts too small to test."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.core.arrays import Ints
from corrmagic.core.association import Association, CrossTable, LevelMeans
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample

_MOVES = 0.1
_MOVES_BY_A_SHARE = 0.25
_FAR = 4  # in standard deviations within the levels
_TINY = 4  # rows
_TINY_SHARE = 0.05
_LEAST_EXPECTED = 5  # Cochran's (1954) rule: in four of five cells, and nowhere below 1

Without = Callable[[Ints], Association]  # from the numbers of some rows


def decisive_part(sample: Sample, whole: Association, without: Without) -> Finding | None:
    """The farthest row, or else the tiny level that adds most."""
    for what, indexes in _candidates(sample, whole):
        rows = sample.rows[indexes]
        rest = without(rows)
        before, after = whole.beyond_chance, 0.0 if math.isnan(rest.value) else rest.beyond_chance
        is_moved = abs(after - before) > max(_MOVES, _MOVES_BY_A_SHARE * max(before, after))
        if is_moved and np.fmin(whole.pvalue, rest.pvalue) < 0.01:
            change = f"{whole.kind.symbol} is {wording.fixed(rest.value, 2)}, not {wording.fixed(whole.value, 2)}"
            message = (
                f"{what} decides this result: without it {change}. Check {sample.observations.row_list(rows.tolist())}."
            )
            return Finding("influential", "warning", message, tuple(rows.tolist()), exclusion(sample, rows.tolist()))
    return None


def _candidates(sample: Sample, whole: Association) -> Iterator[tuple[str, Ints]]:
    cases = sample.cases
    for index, column in enumerate(sample.columns):
        if not column.is_category:
            continue
        codes = column.values.astype(int)
        sizes = np.bincount(codes, cases, len(column.levels))
        if isinstance(whole, LevelMeans):
            left = whole.rows[1] - whole.sums.means[codes]
            far = int(np.argmax(np.abs(left) * (cases == 1)))
            if left[far] ** 2 > _FAR**2 * np.mean(np.delete(left, far) ** 2):
                yield "One row", np.array([far])
            added = whole.sums.sizes * np.nan_to_num(whole.sums.means) ** 2
        else:
            assert isinstance(whole, CrossTable)
            added = (whole.residuals**2).sum(axis=1 - index)
        is_tiny = (sizes > 0) & (sizes <= min(_TINY, _TINY_SHARE * sample.size))
        if is_tiny.any():
            code = int(np.argmax(np.where(is_tiny, added, -1)))
            level = f"{column.name} {wording.quoted(column.levels[code])}"
            yield f"One tiny level, {level},", np.flatnonzero(codes == code)


def sparse_table(table: CrossTable, is_robust: bool, level: float) -> Finding | None:
    expected = table.expected[table.expected > 0]
    small = np.count_nonzero(expected < _LEAST_EXPECTED)
    if not table.df or (small <= len(expected) / 5 and expected.min() >= 1):
        return None
    message = f"In {small:,} of {len(expected):,} cells, fewer than 5 rows are expected, which is too few for χ²."
    if is_robust:
        return Finding("small-n", "note", f"{message} The robust p allows for that.")
    if table.pvalue < level <= table.robust_pvalue:
        corrected = f"Allowing for that, {wording.p_value(table.robust_pvalue)}."
        return Finding("small-n", "warning", f"{message} {corrected}", remedy={"intervals": "robust"})
    return Finding("small-n", "note", f"{message} Allowing for that, {wording.p_value(table.robust_pvalue)}.")
