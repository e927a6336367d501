"""Running the checks on a pair, so that one cause gives one finding."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from corrmagic.checks.curved import curved
from corrmagic.checks.evidence import Evidence
from corrmagic.checks.groups import named_groups, unnamed_clusters
from corrmagic.checks.outliers import find_outliers, outlier_finding
from corrmagic.checks.serial import serial
from corrmagic.checks.skewed import skewed, skewed_axes
from corrmagic.checks.structure import structure
from corrmagic.checks.uneven_spread import uneven_spread
from corrmagic.core.models.base import Model
from corrmagic.core.moments import Moments
from corrmagic.finding import Finding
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


def _bend_or_tail(evidence: Evidence) -> Finding | None:
    # Two long tails bend the relation by themselves, and one log scale cures both.
    return (
        skewed(evidence)
        if len(skewed_axes(evidence)) == 2 and not (evidence.curve and evidence.curve.gain > 0.8)
        else curved(evidence) or skewed(evidence)
    )


def _first(evidence: Evidence, checks: Iterable[Check]) -> Finding | None:
    return next(filter(None, (check(evidence) for check in checks)), None)


def review_shape(
    sample: Sample, moments: Moments, *, in_row_order: bool = True, model: Model | None = None
) -> list[Finding]:
    """What the scatter plot shows that the numbers do not."""
    found = _review(sample, moments, in_row_order, model)
    return [_beside_the_point(finding) for finding in found] if moments.r**2 > _NEARLY_ALL else found


def _beside_the_point(finding: Finding) -> Finding:
    """Where the line leaves next to nothing, the shape of what it leaves does not mislead."""
    if finding.code not in _IN_THE_RESIDUALS:
        return finding
    message = f"The line explains over 99%, but {_IN_THE_RESIDUALS[finding.code]}. See the residuals before predicting."
    return Finding(finding.code, "note", message, remedy=finding.remedy)


def _review(sample: Sample, moments: Moments, in_row_order: bool, model: Model | None) -> list[Finding]:
    if len(sample) < FEWEST_ROWS or math.isnan(moments.r):
        return []
    # Each check can be set off by a cause further up the list, and any of the causes can produce outliers.
    causes: list[Check] = [named_groups, *([serial] if in_row_order else []), unnamed_clusters, _bend_or_tail]
    symptoms: list[Check] = [uneven_spread, structure]
    evidence = Evidence.of(sample, moments.r, model)
    outliers = find_outliers(evidence, moments.n)
    if outliers is None:
        return [found] if _varies(evidence) and (found := _first(evidence, causes + symptoms)) else []
    evidence = replace(evidence, outliers=np.isin(evidence.places, outliers.places))
    about_outliers, rest = outlier_finding(evidence, outliers, moments), evidence.without_outliers(outliers.rest.r)
    if not _varies(rest):
        return [about_outliers]
    decisive, many = about_outliers.level == "warning", len(outliers.places) > max(3, len(sample) // 50)
    if cause := _first(
        evidence,
        [check for check in causes if check is not unnamed_clusters or 5 * evidence.outliers.sum() > len(evidence)],
    ):
        if decisive and cause.code == "curved" and _line_beats_curve(evidence, rest):
            return [about_outliers]
        if not outliers.detached or (many and cause.code in ("simpson", "clusters")):
            return [cause]
        if cause.code in ("curved", "skewed") and _bend_or_tail(rest):
            return [cause]  # the far rows are the end of a bend or a tail that shows without them too
    if (other := _first(rest, causes + symptoms)) is None:
        return [about_outliers]
    return [about_outliers, other] if decisive or outliers.detached else [other]


def _line_beats_curve(evidence: Evidence, rest: Evidence) -> bool:
    """Whether the curve only bends to reach the far rows: a line without them leaves under half as much."""
    left_by_curve = (1 - evidence.r**2) * (1 - evidence.curve.gain) if evidence.curve else 0
    return 2 * (1 - rest.r**2) < left_by_curve and not _bend_or_tail(rest)


def _varies(evidence: Evidence) -> bool:
    return len(evidence) >= FEWEST_ROWS and len(evidence.x.distinct) > 1 and len(evidence.y.distinct) > 1
