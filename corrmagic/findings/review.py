"""Running the checks on a pair, so that one cause gives one finding."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from corrmagic.core.moments import Moments
from corrmagic.finding import Finding
from corrmagic.findings.curved import curved
from corrmagic.findings.evidence import Evidence
from corrmagic.findings.groups import named_groups, unnamed_clusters
from corrmagic.findings.serial import serial
from corrmagic.findings.skewed import skewed, skewed_axes
from corrmagic.findings.strays import find_strays, stray_finding
from corrmagic.findings.structure import structure
from corrmagic.findings.uneven_spread import uneven_spread
from corrmagic.inputs.sample import Sample

Check = Callable[[Evidence], Finding | None]
FEWEST_ROWS = 5
_NEARLY_ALL = 0.99
_IN_THE_RESIDUALS = {
    "curved": "a slight bend remains",
    "structure": "a pattern remains",
    "uneven-spread": "the little spread it leaves is uneven",
}
SHAPE_CODES = (
    "influential",
    "outlier",
    "curved",
    "uneven-spread",
    "simpson",
    "clusters",
    "structure",
    "serial",
    "skewed",
)


def in_order(findings: Iterable[Finding | None]) -> tuple[Finding, ...]:
    """Warnings first."""
    return tuple(sorted(filter(None, findings), key=lambda finding: finding.level != "warning"))


def _bend_or_tail(e: Evidence) -> Finding | None:
    # Two long tails bend the relation by themselves, and one log scale cures both.
    return skewed(e) if len(skewed_axes(e)) == 2 and not (e.curve and e.curve.gain > 0.8) else curved(e) or skewed(e)


def _first(e: Evidence, checks: Iterable[Check]) -> Finding | None:
    return next(filter(None, (check(e) for check in checks)), None)


def review_shape(sample: Sample, moments: Moments, *, in_row_order: bool = True) -> list[Finding]:
    """What the scatter plot shows that the numbers do not."""
    found = _review(sample, moments, in_row_order)
    return [_beside_the_point(finding) for finding in found] if moments.r**2 > _NEARLY_ALL else found


def _beside_the_point(finding: Finding) -> Finding:
    """Where the line leaves next to nothing, the shape of what it leaves does not mislead."""
    if finding.code not in _IN_THE_RESIDUALS:
        return finding
    message = f"The line explains over 99%, but {_IN_THE_RESIDUALS[finding.code]}. See the residuals before predicting."
    return Finding(finding.code, "note", message, _remedy=finding._remedy)


def _review(sample: Sample, moments: Moments, in_row_order: bool) -> list[Finding]:
    if len(sample) < FEWEST_ROWS or math.isnan(moments.r):
        return []
    # Each check can be set off by a cause further up the list, and any of the causes can produce strays.
    causes: list[Check] = [named_groups, *([serial] if in_row_order else []), unnamed_clusters, _bend_or_tail]
    symptoms: list[Check] = [uneven_spread, structure]
    e = Evidence.of(sample, moments.r)
    strays = find_strays(e, moments.n)
    if strays is None:
        return [found] if _varies(e) and (found := _first(e, causes + symptoms)) else []
    e = replace(e, strays=np.isin(e.places, strays.places))
    about_strays, rest = stray_finding(e, strays, moments), e.without_strays(strays.rest.r)
    if not _varies(rest):
        return [about_strays]
    decisive, many = about_strays.level == "warning", len(strays.places) > max(3, len(sample) // 50)
    if cause := _first(e, [check for check in causes if check is not unnamed_clusters or 5 * e.strays.sum() > len(e)]):
        if decisive and cause.code == "curved" and _line_beats_curve(e, rest):
            return [about_strays]
        if not strays.detached or (many and cause.code in ("simpson", "clusters")):
            return [cause]
        if cause.code in ("curved", "skewed") and _bend_or_tail(rest):
            return [cause]  # the far rows are the end of a bend or a tail that shows without them too
    if (other := _first(rest, causes + symptoms)) is None:
        return [about_strays]
    return [about_strays, other] if decisive or strays.detached else [other]


def _line_beats_curve(e: Evidence, rest: Evidence) -> bool:
    """Whether the curve only bends to reach the far rows: a line without them leaves under half as much."""
    left_by_curve = (1 - e.r**2) * (1 - e.curve.gain) if e.curve else 0
    return 2 * (1 - rest.r**2) < left_by_curve and not _bend_or_tail(rest)


def _varies(e: Evidence) -> bool:
    return len(e) >= FEWEST_ROWS and len(e.x.distinct) > 1 and len(e.y.distinct) > 1
