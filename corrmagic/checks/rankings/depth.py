"""`unequal-depth`: one run returns longer lists than another, and that shapes the numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints
from corrmagic.core.measures.table import Measure
from corrmagic.finding import Finding
from corrmagic.inputs.rankings.run import Run
from corrmagic.spec.language import spell

_LEAST_EFFECT = 0.005


@dataclass(frozen=True)
class DepthEffect:
    measure: Measure
    gain: float
    at_equal_depth: float

    @property
    def decides(self) -> bool:
        return abs(self.gain - self.at_equal_depth) > max(abs(self.gain) / 2, _LEAST_EFFECT)


def _lengths(run: Run, k: int | None) -> Ints:
    """Return the lengths of the lists that hold something."""
    lengths = run.lists.lengths[run.lists.lengths > 0]
    return np.minimum(lengths, k) if k else lengths


def _usual_depth(run: Run, k: int | None) -> int:
    lengths = _lengths(run, k)
    return int(np.median(lengths)) if len(lengths) else 0


def unequal_depth(
    runs: Sequence[Run], k: int | None, effects_of: Callable[[int], Iterable[DepthEffect]] | None
) -> Finding | None:
    """`effects_of` compares a run, by its place, with the first. It is None without judgments."""
    depths = [_usual_depth(run, None) for run in runs]
    differing = [place for place, depth in enumerate(depths) if depth != depths[0] and depth * depths[0]]
    if not differing:
        return None
    shallow = min(filter(None, depths))

    def opening(place: int) -> str:
        usual = wording.count(depths[0], "item")
        return f"{runs[0].name} usually returns {usual}, and {runs[place].name} {depths[place]:,}."

    for place in differing if effects_of else ():
        effects = list(effects_of(place)) if effects_of else []
        if decided := [effect for effect in effects if effect.decides]:
            return _decided(opening(place), decided[0], [effect.measure for effect in effects], shallow)
    furthest = max(differing, key=lambda place: abs(depths[place] - depths[0]))
    shorter, longer = sorted(min(depths[place], k or depths[place]) for place in (0, furthest))
    if shorter == longer:
        return None
    message = f"{opening(furthest)} That alone lowers Kendall and the share of items in both. "
    message += f"For equal depths, use {spell('k', shallow)}."
    misleads = effects_of is None and longer >= 2 * shorter
    return Finding("unequal-depth", "warning" if misleads else "note", message, remedy={"k": shallow})


def _decided(opening: str, effect: DepthEffect, measures: Sequence[Measure], depth: int) -> Finding:
    cut = (measure.cut_at(depth).name for measure in measures)
    names = ",".join(dict.fromkeys(cut))
    message = (
        f"{opening} Depth decides {effect.measure.name}: its gain of {wording.fixed(effect.gain, signed=True)} "
        f"is {wording.fixed(effect.at_equal_depth, signed=True)} on lists of equal length. "
        f"Use {spell('measures', names)}."
    )
    return Finding("unequal-depth", "warning", message, remedy={"measures": names})


def short_lists(runs: Sequence[Run], k: int | None) -> Finding | None:
    full = k or max(_usual_depth(run, k) for run in runs)
    counts = {run.name: np.count_nonzero(_lengths(run, k) < full) for run in runs}
    short = [f"{count:,} in {name}" for name, count in counts.items() if count]
    if not short:
        return None
    message = f"Some lists are shorter than {full:,} items: {wording.listing(short)}."
    return Finding("small-n", "note", f"{message} Unequal lengths lower Kendall." if len(runs) == 2 else message)
