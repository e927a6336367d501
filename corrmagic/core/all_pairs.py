"""Coefficients of every pair of columns, on each pair's complete rows. Each column is sorted once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from corrmagic.core import kernels
from corrmagic.core.arrays import Array, Bools, Floats, Ints, blocks
from corrmagic.core.coefficients import Statistics
from corrmagic.core.concordance import Concordance, Ties
from corrmagic.core.moments import Centre, Moments, centre_of
from corrmagic.core.pair import Pair
from corrmagic.core.ranks import dense_codes, run_lengths
from corrmagic.core.significance import PERMUTE_UP_TO
from corrmagic.progress import tracked

_WORKING_ITEMS = 32_000_000
_STANDARD = Centre(1.0, 0.0)


def cosines(products: Array, squares_a: Array, squares_b: Array) -> Floats:
    """Give the cosines, which are NaN where either side does not vary."""
    with np.errstate(divide="ignore", invalid="ignore"):
        found = np.asarray(products / np.sqrt(squares_a * squares_b))
    found.clip(-1, 1, out=found)
    np.copyto(found, np.nan, where=(squares_a <= 0) | (squares_b <= 0))
    return found


@dataclass(frozen=True, eq=False)
class _Sorted:
    rows: Ints  # that have a value, in its order
    bounds: Ints  # where each group of equal values starts in `rows`, then the end
    codes: Ints  # each row's group; −1 if missing

    @classmethod
    def of(cls, keys: Array, present: Bools) -> "_Sorted":
        kept = np.flatnonzero(present).astype(np.int32)
        order, tied = kernels.order(keys[kept])
        codes = np.full(len(keys), -1, np.int32)
        codes[kept[order]] = dense_codes(tied)
        return cls(kept[order], np.append(0, np.cumsum(run_lengths(tied))), codes)

    def ranks_within(self, present: Ints) -> tuple[Ints, Floats]:
        """Give the doubled centred ranks among the rows of each column of `present`, and their sum of squares.

        A row that this column lacks gets 0, so it drops out of every product.
        """
        below = np.zeros((len(self.rows) + 1, present.shape[1]), present.dtype)
        # No count overflows its lane, so one 64-bit sum carries several columns.
        np.cumsum(present.view(np.uint64).take(self.rows, axis=0), axis=0, out=below.view(np.uint64)[1:])
        n = below[-1].astype(float)
        squares = n * (n - 1) * (n + 1) / 3
        if len(self.bounds) <= len(self.rows):
            below = below[self.bounds]
            sizes = np.diff(below, axis=0).astype(float)
            squares = (sizes * (n - sizes) * (n + sizes)).sum(axis=0) / 3
        by_group = np.zeros_like(below)
        np.add(below[:-1], below[1:] - below[-1], out=by_group[:-1])
        return by_group.take(self.codes, axis=0), squares


class Matrix:
    def __init__(self, values: Sequence[Floats], keys: Sequence[Array]) -> None:
        self._values, self._keys = values, keys
        self.present: Bools = np.column_stack([np.isfinite(column) for column in values])
        self._rows, self.size = self.present.shape

    def _row_blocks(self) -> list[slice]:
        return list(blocks(self._rows, (1 << 19) // self.size))

    @cached_property
    def n(self) -> Ints:
        counts = np.zeros((self.size, self.size), np.int64)
        for block in self._row_blocks():
            present = self.present[block].astype(np.float32)
            counts += (present.T @ present).astype(np.int64)
        return counts

    def pearson(self, directly: Callable[[int, int], float]) -> Floats:
        """Give the square of r. `directly` computes a pair whose rows lie far from the whole column's mean."""
        centres = [centre_of(column[np.isfinite(column)]) for column in self._values]
        sums, squares, products = np.zeros((3, self.size, self.size))
        for block in tracked(self._row_blocks(), "Pearson"):
            present = self.present[block].T
            z = np.where(present, [centre.deviations(v[block]) for centre, v in zip(centres, self._values)], 0)
            weights = present.T.astype(float)
            sums += z @ weights
            squares += (z * z) @ weights
            products += z @ z.T
        n = np.maximum(self.n, 1)
        spread = squares - sums * sums / n
        r = cosines(products - sums * sums.T / n, spread, spread.T)
        cancelled = (spread < 0.01 * squares) & (self.n > 1)
        for i, j in zip(*np.nonzero(np.triu(cancelled | cancelled.T))):
            r[i, j] = directly(i, j)
        return self._mirrored(np.where(self.n > 1, r, np.nan))

    def _mirrored(self, r: Floats) -> Floats:
        r = np.where(np.tri(self.size, dtype=bool), r.T, r)
        np.fill_diagonal(r, np.where(np.isnan(r.diagonal()), np.nan, 1.0))
        return r

    @cached_property
    def _sorted(self) -> list[_Sorted]:
        return [_Sorted.of(self._keys[j], self.present[:, j]) for j in tracked(range(self.size), "Sorting")]

    @cached_property
    def codes(self) -> Ints:
        """This has a row for each column, with its dense ranks, and −1 where a value is missing."""
        return np.array([column.codes for column in self._sorted])

    @cached_property
    def spearman(self) -> Floats:
        if (self.present == self.present[:, :1]).all():  # every pair has the same rows
            ranks = self._tile(slice(None), slice(1))[0][:, :, 0]
            products = sum(part.T @ part for block in self._row_blocks() for part in [ranks[block].astype(float)])
            squares = np.diagonal(products)
            return self._mirrored(cosines(np.asarray(products), squares[:, None], squares))
        rho = np.zeros((self.size, self.size))
        tiles = list(blocks(self.size, max(int((_WORKING_ITEMS / self._rows) ** 0.5), 1)))
        for left, right in tracked(list(combinations_with_replacement(tiles, 2)), "Spearman"):
            a, a_squares = self._tile(left, right)
            b, b_squares = (a, a_squares) if left == right else self._tile(right, left)
            products = np.zeros(a_squares.shape)
            for block in blocks(self._rows, (1 << 17) // a_squares.size + 1):
                mine = a[block].astype(float, order="C")
                products += np.einsum("iab,iba->ab", mine, mine if b is a else b[block].astype(float, order="C"))
            rho[left, right] = cosines(products, a_squares, b_squares.T)
        return self._mirrored(rho)

    def _tile(self, ranked: slice, partners: slice) -> tuple[Ints, Floats]:
        columns, width = self._sorted[ranked], self.present[:, partners].shape[1]
        present: Ints = np.zeros((self._rows, -(-width // 4) * 4), np.int16 if self._rows < 2**14 else np.int32)
        present[:, :width] = self.present[:, partners]
        ranks, squares = np.empty((len(columns), self._rows, width), present.dtype), np.empty((len(columns), width))
        for index, column in enumerate(columns):
            ranks[index], squares[index] = (part[..., :width] for part in column.ranks_within(present))
        return ranks.transpose(1, 0, 2), squares

    @cached_property
    def _pair_counts(self) -> Floats:
        """This counts, above the diagonal, the discordant pairs and those tied in x, in y, and in both."""
        codes = self.codes
        counts = np.zeros((4, self.size, self.size))
        work = self._rows * self.size * (self.size - 1) // 2
        for i in tracked(range(self.size), "Kendall"):
            counts[:, i, i:] = kernels.pair_counts(self._sorted[i].rows, codes[i], codes[i:], work).T
        return counts

    @cached_property
    def kendall(self) -> Floats:
        discordant, tied_x, tied_y, tied_both = self._pair_counts
        pairs = self.n * (self.n - 1) / 2
        score = pairs - tied_x - tied_y + tied_both - 2 * discordant
        return self._mirrored(cosines(score, pairs - tied_x, pairs - tied_y))

    @cached_property
    def _tied_triples(self) -> Floats:
        """Entry [i, j] counts the tied triples of column i, on the rows that column j has."""
        triples = np.zeros((self.size, self.size))
        partners = self.present[:, :1] if self.present.all() else self.present
        for i, column in enumerate(self._sorted):
            if len(column.bounds) <= len(column.rows):
                sizes = np.add.reduceat(partners[column.rows], column.bounds[:-1], axis=0, dtype=float)
                triples[i] = (sizes * (sizes - 1) * (sizes - 2)).sum(axis=0)
        return triples

    def concordance(self, i: int, j: int) -> Concordance:
        """Give the counts of pairs of two columns, where i < j."""
        n = int(self.n[i, j])
        discordant, tied_x, tied_y, tied_both = self._pair_counts[:, i, j].tolist()
        concordant = n * (n - 1) // 2 - tied_x - tied_y + tied_both - discordant
        ties = Ties(tied_x, self._tied_triples[i, j]), Ties(tied_y, self._tied_triples[j, i])
        return Concordance(n, math.nan, concordant, discordant, *ties)

    def statistics(self, i: int, j: int, r: float) -> Statistics:
        """Give what one pair's intervals and p-values rest on, given its r."""
        if self.n[i, j] > PERMUTE_UP_TO:
            return _Cell(self, i, j, r)
        rows = self.present[:, i] & self.present[:, j]
        return Pair(self._values[i][rows], self._values[j][rows], self._keys[i][rows], self._keys[j][rows])


@dataclass(frozen=True)
class _Cell:
    """One pair's statistics, read from the matrices."""

    matrix: Matrix
    i: int
    j: int
    r: float
    permutable = None

    @property
    def size(self) -> int:
        return int(self.matrix.n[self.i, self.j])

    @property
    def moments(self) -> Moments:
        return Moments(self.size, _STANDARD, _STANDARD, 1, 1, self.r, (1 - self.r) * (1 + self.r))

    @property
    def rho(self) -> float:
        return float(self.matrix.spearman[self.i, self.j])

    @property
    def concordance(self) -> Concordance:
        return self.matrix.concordance(self.i, self.j)
