"""How much each row of a pair moves its numbers."""

import math
from dataclasses import replace

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.influence import Influence
from corrmagic.progress import tracked, working

_REFITTED_ROWS = 4_000_000  # in all refits together


def influence(pair: PairAnalysis) -> Influence:
    """Under weights or controls ρ has no exact shortcut. So it is refitted without each row, or those that matter."""
    found = _by_shortcuts(pair)
    if not pair.sample.is_adjusted or math.isnan(rho := pair.coefficient("spearman").value):
        return found
    spearman = found.spearman.copy()
    with working("Leaving out each row"):
        indexes = largest(np.nan_to_num(spearman - rho, nan=1), max(_REFITTED_ROWS // len(pair.sample), 5))
        for index in tracked(indexes.tolist(), "Leaving out each row"):
            spearman[index] = pair.without([int(pair.sample.rows[index])]).rows_at_hand.statistics.rho
    return replace(found, spearman=spearman)


def _by_shortcuts(pair: PairAnalysis) -> Influence:
    pair.require_rows("influence()")
    found = pair.rows_at_hand.influence
    if pair.is_numeric:
        return found
    undefined = np.full(len(pair.sample), math.nan)
    if math.isnan(pair.coefficient("spearman").value):
        found = replace(found, spearman=undefined, kendall=undefined)
    return replace(found, pearson=undefined, slope=undefined, cooks=undefined, leverage=undefined)


def shifts_in_r(pair: PairAnalysis) -> Floats:
    """How far each row moves r. A row without which there is no r accounts for all of it."""
    without_each = np.nan_to_num(_by_shortcuts(pair).pearson)
    pull: Floats = np.nan_to_num(pair.coefficient("pearson").value - without_each)
    return pull


def largest(values: Floats, count: int) -> Ints:
    """The places of those furthest from zero, the furthest first."""
    sizes = -np.abs(values)
    indexes = np.argpartition(sizes, min(count, len(values)) - 1)[:count]
    ordered: Ints = indexes[np.argsort(sizes[indexes])]
    return ordered
