"""Where a warning overturns a pair's line: the same rows, read as that warning advises."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from corrmagic.checks.subsets import gist_in_groups
from corrmagic.codes import CODES, heaviest_first, is_about_a_shape
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.grouping import Grouping

if TYPE_CHECKING:
    from corrmagic.analysis.pair.analysis import PairAnalysis

_RANKS_DIFFER = 0.1


@dataclass(frozen=True, eq=False)
class BetterReading:
    """A warning, and the pair that it leads to. The fields of the result still hold what was asked."""

    warning: Finding
    pair: "PairAnalysis"


def warnings_of(pair: "PairAnalysis") -> list[Finding]:
    """Return the warnings that the verdict has to carry, the heaviest first."""
    of_the_whole = [*pair.review.shape_warnings, *filter(is_about_a_shape, pair.notes)]
    found = [one for one in pair.findings if not is_about_a_shape(one)] + of_the_whole
    if pair.groups:  # that the groups have lines of their own is what was asked
        found = [one for one in found if one.code in ("influential", "missing-code") or one not in of_the_whole]
        found += _inside_the_groups(pair)
    if any(one.code == "skewed" for one in of_the_whole):  # its far rows are the end of the tail
        found = [one for one in found if one.code != "influential" or len(one.rows) == 1]
    drift = [one for one in found if "changes" in one.remedy]  # two drifting series make any shape
    return heaviest_first([one for one in found if one in drift or not (drift and one in of_the_whole)])


def _inside_the_groups(pair: "PairAnalysis") -> Iterator[Finding]:
    """Yield a warning for each way in which a group's own line misleads."""
    assert pair.observations.by is not None
    for code in ("influential", "curved", "structure"):
        groups = pair.listed_groups.items()
        if names := [name for name, group in groups if any(one.code == code for one in group.review.shape_warnings)]:
            yield Finding(code, "warning", "", gist=gist_in_groups(pair.observations.by.name, names, code))


def better_reading(pair: "PairAnalysis") -> BetterReading | None:
    """Return what the heaviest warning leads to, if that can be had from the rows at hand."""
    warning = next(iter(warnings_of(pair)), None)
    if warning is None or not CODES[warning.code].overturns or not pair.source.has_rows or pair.groups:
        return None
    try:
        other = _changed_for(pair, warning)
    except CorrmagicError:
        return None
    return (
        BetterReading(warning, other)
        if other and not other.fit_failure and not math.isnan(other.strength.value)
        else None
    )


def _changed_for(pair: "PairAnalysis", warning: Finding) -> "PairAnalysis | None":
    pair = replace(pair, picked_from=None) if pair.picked_from else pair
    remedy = warning.remedy
    if warning.code in ("influential", "missing-code"):
        return pair.without(warning.rows) if warning.rows else None
    if warning.code == "curved":
        is_a_line = pair.is_plain_line or pair.is_logistic
        return pair.changed(fit="curve") if is_a_line else None
    if warning.code == "skewed":
        r, rho = pair.strength.value, pair.coefficient("spearman").value
        if not abs(r - rho) > _RANKS_DIFFER * (1 if abs(rho) > abs(r) else 2):
            return None
        logged = pair.changed(**remedy) if "log" in remedy else None
        return logged if logged and logged.n == pair.n else pair
    if warning.code == "serial":
        return pair.changed(**remedy) if "changes" in remedy else None
    if pair.spec["changes"] or pair.spec["lag"]:  # groups would each become a series, and so pair other rows
        return None
    if "by" in remedy and pair.is_numeric and not pair.observations.within:
        # Where no two groups clearly point different ways, one slope within them says it best.
        groups = pair.changed(**remedy).groups.values()
        signs = {np.sign(group.strength.value) for group in groups if group.strength.pvalue < 1 - pair.confidence}
        remedy = remedy if len(signs) > 1 else {"within": remedy["by"]}
    return pair.changed(**remedy) if remedy else None


def split_by(pair: "PairAnalysis", name: str) -> "PairAnalysis":
    """Return the pair in the groups of another column. A column with many values is cut into thirds."""
    if any(one.name == name for one in pair.observations.other_groupings):
        return pair.changed(by=name)
    (column,) = pair.observations.with_extra("control", name).extras["control"]
    cuts = np.nanquantile(column.values, [1 / 3, 2 / 3])
    codes = np.where(np.isnan(column.values), 3, np.searchsorted(cuts, column.values))
    low, high = (column.spell(float(cut), 3) for cut in cuts)
    levels = [f"{name} up to {low}", f"up to {high}", f"over {high}", None][: int(codes.max()) + 1]
    extras = {**pair.observations.extras, "by": Grouping(name, codes, tuple(levels))}
    return replace(pair, observations=replace(pair.observations, extras=extras))
