"""A quick look at all of a table's pairs at once, which picks the doubtful ones for the full review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.splines import knots_for, natural_basis
from corrmagic.inputs.columns.column import Column

OVERTURNS = 0.2  # a number is overturned where the ranks or a curve differ from it by this much
_ROWS_MOVE = 0.1  # or where far rows move it by this much
_FAR = 2.5  # in standard deviations
_TINY_LEVEL = 4  # rows
_REVERSES_BY = 0.4


@dataclass(frozen=True, eq=False)
class QuickLook:
    """A few thousand rows of a table. In each matrix, the row is the pair's x and the column its y."""

    columns: Sequence[Column]
    r: Floats  # of all the rows. The first columns serve as y, as many as this is wide

    def doubts(self, rho: Floats) -> Floats:
        """Give the doubt of each pair of numbers. Below 1, its plot does not seem to overturn its number."""
        z = self._standard()
        moved = np.fmax(np.abs(self.r - self._correlations(np.where(np.abs(z) < _FAR, z, np.nan))), self._by_one_row(z))
        gains = self._gains_of_curves(z)
        gains = np.fmax(gains, gains.T) if len(gains) == gains.shape[1] else gains
        doubts = np.fmax(np.fmax(np.abs(self.r - rho), gains) / OVERTURNS, moved / _ROWS_MOVE)
        return np.nan_to_num(doubts)

    def reversals(self, groupings: Mapping[str, Ints]) -> dict[str, Floats]:
        """Give, for each grouping of the rows, how far each pair's r moves if it clearly reverses inside the groups."""
        z = self._standard()
        is_there = np.isfinite(z)
        least = max(0.1, 3 / np.sqrt(max(z.shape[1], 1)))
        found = {}
        for name, codes in groupings.items():
            members = (codes == np.unique(codes)[:, None]).astype(float)
            means = np.where(is_there, z, 0) @ members.T / np.maximum(is_there @ members.T, 1)
            inside = self._correlations(z - means @ members)
            shifts = np.abs(inside - self.r)
            reverses = (inside * self.r < 0) & (np.abs(inside) > least) & (np.abs(self.r) > 0.1)
            found[name] = np.where(reverses & (shifts > _REVERSES_BY), shifts, 0)
        return found

    def _standard(self) -> Floats:
        return np.array([column.standard for column in self.columns])

    def _correlations(self, z: Floats) -> Floats:
        """Each column is centred on all its own rows, so r is only approximate where values are missing."""
        is_there = np.isfinite(z)
        z = np.where(is_there, z, 0)
        z = (z - z.sum(axis=1, keepdims=True) / np.maximum(is_there.sum(axis=1, keepdims=True), 1)) * is_there
        ys = slice(self.r.shape[1])
        # Each column's variation is taken to be spread evenly over its rows.
        spreads = (z * z).sum(axis=1).round(9) / np.maximum(is_there.sum(axis=1), 1)
        n = z.shape[1] if is_there.all() else is_there.astype(np.float32) @ is_there[ys].T.astype(np.float32)
        return cosines(z @ z[ys].T, n * spreads[:, None], n * spreads[ys])

    def _by_one_row(self, z: Floats) -> Floats:
        """Give the most that r moves when one row is left out."""
        shares = np.nan_to_num(z) / np.sqrt(np.maximum(np.isfinite(z).sum(axis=1, keepdims=True) - 1, 1))
        ys = slice(self.r.shape[1])
        moved = np.zeros_like(self.r)
        for row in shares.T[(shares**2).max(axis=0) > _ROWS_MOVE / 3]:  # no other row can move it enough
            left = 1 - row**2
            moved = np.fmax(moved, np.abs(cosines(self.r - np.outer(row, row[ys]), left[:, None], left[ys]) - self.r))
        return moved

    def _gains_of_curves(self, z: Floats) -> Floats:
        """Give how far the correlation with a spline in x exceeds r in size, where that is beyond chance."""
        gains = np.zeros_like(self.r)
        is_there = np.isfinite(z)
        heights, has_height = (part[: self.r.shape[1]] for part in (np.nan_to_num(z), is_there))
        counts, squares = (is_there.astype(float) @ part.T for part in (has_height.astype(float), heights**2))
        for index, (x, rows) in enumerate(zip(z, is_there)):
            distinct = np.unique(x[rows].round(9))
            df = min(7, len(distinct) - 1, int(rows.sum()) // 5)
            if df < 2 or self.columns[index].is_category:
                continue
            basis = np.zeros((len(x), df))
            basis[rows] = np.linalg.qr(natural_basis(x[rows], knots_for(distinct, df)).T)[0][:, 1:]
            n = np.maximum(counts[index], 1)
            total = squares[index] * n / rows.sum()  # a missing y counts as its mean, which flattens the curve
            r2 = ((heights @ basis) ** 2).sum(axis=1) / np.maximum(total, 1e-9)
            is_clear = (r2 - self.r[index] ** 2) * n > (df + 5) * (1 - r2)
            gains[index] = np.where(is_clear, np.sqrt(r2) - np.abs(self.r[index]), 0)
        return gains


def bulk_of(column: Column) -> Column | None:
    """Give the column without its tiny levels or its far rows, or None if it has none that could decide η or V."""
    is_there = np.isfinite(column.values)
    if column.is_category:
        sizes = np.bincount(column.values[is_there].astype(int))
        is_rare = np.isin(column.values, np.flatnonzero(sizes <= _TINY_LEVEL))
    else:
        is_rare = column.standard**2 > max(is_there.sum() * _ROWS_MOVE, _FAR**2)
    return column.with_values(np.where(is_rare, np.nan, column.values)) if is_rare.any() else None


def doubt_of_a_change(whole: float, bulk: float) -> float:
    """Give the doubt of a pair with a category, from its strength with all rows and with the bulk."""
    return float(np.nan_to_num(abs(whole - np.nan_to_num(bulk)) / max(_ROWS_MOVE, whole / 4)))
