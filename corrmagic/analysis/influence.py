"""How much each row of a pair moves its numbers."""

import math
from dataclasses import replace

import numpy as np

from corrmagic.analysis.pair import PairAnalysis
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.influence import Influence


def influence(pair: PairAnalysis) -> Influence:
    pair.require_rows("influence()")
    found = pair.rows_at_hand.influence
    if pair.has_distances:
        return found
    undefined = np.full(pair.n, math.nan)
    return replace(found, pearson=undefined, slope=undefined, cooks=undefined, leverage=undefined)


def pulls(pair: PairAnalysis) -> Floats:
    """How far each row moves r. A row without which there is no r accounts for all of it."""
    without_each = np.nan_to_num(influence(pair).pearson)
    pull: Floats = np.nan_to_num(pair.coefficient("pearson").value - without_each)
    return pull


def largest(values: Floats, count: int) -> Ints:
    """The places of those furthest from zero, the furthest first."""
    sizes = -np.abs(values)
    places = np.argpartition(sizes, min(count, len(values)) - 1)[:count]
    ordered: Ints = places[np.argsort(sizes[places])]
    return ordered
