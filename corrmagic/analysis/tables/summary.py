"""What a whole table comes to: the blocks of columns that move together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corrmagic.analysis.tables.many_pairs import Cell
from corrmagic.analysis.tables.matrix import MatrixAnalysis, largest_first
from corrmagic.core.arrays import Floats
from corrmagic.core.seriation import block_around

_STRONG = 0.6  # each r in a block reaches this,
_SHARE_OF_THE_BEST = 0.7  # or this share of the table's best
_SEEDS = 20
_MOST_TESTS = 8


@dataclass(frozen=True)
class Block:
    """Columns of which each goes with each."""

    together: list[int]
    against: list[int]
    cells: list[Cell]  # the strongest first


def blocks_of(matrix: MatrixAnalysis, measure: str) -> Iterator[Block]:
    """Give blocks that share no column, the weightiest first. Even the weakest pair of each is clear."""
    r = _links(matrix, measure)
    # A near copy may join a block, but starts none.
    is_original = ~np.isin(range(len(r)), [cell[1] for cell in matrix.near_copies if r[cell]])
    may_start = np.outer(is_original, is_original)
    worth_a_word = np.abs(r * may_start).max() / 2
    for _ in range(_MOST_TESTS):
        sizes = np.abs(r * may_start)
        seeds = [cell for cell in largest_first(sizes, _SEEDS) if sizes[cell] > worth_a_word]
        if not seeds:
            return
        least = min(_STRONG, _SHARE_OF_THE_BEST * abs(r[seeds[0]]))
        weights = (r * r) ** 2
        grown = (block_around(r, seed, least) for seed in seeds if abs(r[seed]) >= least)
        signs = max(grown, key=lambda members: float(weights[np.ix_([*members], [*members])].sum()))
        members = sorted(signs)
        cells = [(members[i], members[j]) for i, j in largest_first(np.abs(r[np.ix_(members, members)]))]
        if matrix.is_clear(cells[-1], measure):
            sides = ([one for one in members if signs[one] * signs[members[0]] == side] for side in (1, -1))
            together, against = sorted(sides, key=len, reverse=True)
            yield Block(together, against, cells)
            r[members] = r[:, members] = 0
        else:
            r[cells[-1]] = r[cells[-1][::-1]] = 0


def _links(matrix: MatrixAnalysis, measure: str) -> Floats:
    """Give the signed coefficients, with 0 for what may well be chance."""
    r: Floats = np.where(matrix.is_unsigned(measure), 0, np.nan_to_num(matrix.shown(measure)))
    np.fill_diagonal(r, 0)
    by_chance = np.sqrt(2 * np.log(matrix.pair_count + 1) / np.maximum(matrix.n, 1))  # the largest r of noise
    r[(np.abs(r) < np.tanh(by_chance)) | matrix.are_thin(matrix.n)] = 0
    return r
