"""The course of a fitted curve, in words."""

from itertools import pairwise

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.views.pages.effects import roughly

_MOSTLY = 0.55  # of the whole change, in one third of the range


def course(pair: PairAnalysis, x: str) -> str:
    """Return what y does along the pair's curve, as the predicate of a sentence."""
    model = pair.model
    assert model is not None
    share = wording.percent(max(model.r2, 0))
    named = f"{'an' if model.label[0] in 'aeiou' else 'a'} {model.label}"
    if not traces.curve_pvalue(pair) < 1 - pair.confidence:
        return f"has no clear relation to {x}: {named} explains {share}, as chance could"
    along = "" if pair.has_yes_or_no_outcome else f", along {named} that explains {share} of its variation"
    return _path(pair, x) + along


def _path(pair: PairAnalysis, x: str) -> str:
    path, turns = traces.turning_points(pair)
    y = pair.sample.y
    heights = path.y.clip(0, 1) if pair.has_yes_or_no_outcome else path.y
    if y.kind == "number" and not y.logged and y.absolute.min() >= 0:  # a curve may dip where no row does
        heights = heights.clip(y.values.min())
    verbs = ["rises" if heights[end] > heights[start] else "falls" for start, end in pairwise(turns)]
    at_turns = [
        wording.percent(height) if pair.has_yes_or_no_outcome else roughly(y, height) for height in heights[turns]
    ]
    has_units = not pair.observations.controls
    if len(verbs) == 1:
        thirds = np.diff(heights[np.linspace(0, len(heights) - 1, 4).astype(int)]) / (heights[-1] - heights[0] or 1)
        ends = {"at first": thirds[0], "at the end": thirds[2]}
        pace = next((f", most steeply {where}" for where, share in ends.items() if share > _MOSTLY), "")
        low, high = (roughly(pair.sample.x, float(end)) for end in path.x[[0, -1]])
        if not has_units:
            return f"{verbs[0]} as {x} rises{pace}"
        return f"{verbs[0]} from about {at_turns[0]} to {at_turns[1]} as {x} goes from {low} to {high}{pace}"
    if len(verbs) > 3:
        rho = pair.coefficient("spearman")
        if rho.pvalue < 1 - pair.confidence:
            return f"{'rises' if rho.value > 0 else 'falls'} overall as {x} rises, with ups and downs"
        return f"goes up and down as {x} rises"
    extreme = 1 + int(np.argmax(np.abs(heights[turns[1:-1]] - heights.mean())))
    is_a_peak = verbs[extreme - 1] == "rises"
    which = "has a peak" if is_a_peak else "has a dip"
    if heights[turns[extreme]] == (max if is_a_peak else min)(heights[turns]):
        which = "is highest" if is_a_peak else "is lowest"
    turn = f" and {which} (about {at_turns[extreme]}) near {roughly(pair.sample.x, float(path.x[turns[extreme]]))}"
    return f"{', '.join(verbs[:-1])} and then {verbs[-1]} as {x} rises{',' + turn if has_units else ''}"
