"""Running the checks on a pair, so that one cause gives one finding."""

import math
from dataclasses import replace

import numpy as np

from corrmagic.checks.codes import missing_code
from corrmagic.checks.pair.clusters import (
    are_apart_from_the_curve,
    are_apart_in_x,
    bands,
    far_group,
    pile,
    two_clouds,
    two_levels,
)
from corrmagic.checks.pair.curved import CLEAR_GAIN, NEARLY_ALL, bend_of, curved
from corrmagic.checks.pair.evidence import Evidence, Trial
from corrmagic.checks.pair.groups import Split, named_groups
from corrmagic.checks.pair.outliers import Outliers, about_outliers, decisive_rows, find_outliers
from corrmagic.checks.pair.serial import serial
from corrmagic.checks.pair.skewed import skewed, skewed_axes
from corrmagic.checks.pair.structure import structure
from corrmagic.checks.pair.uneven_spread import uneven_spread
from corrmagic.checks.small_n import FEWEST_ROWS
from corrmagic.core.models.base import Model
from corrmagic.core.moments import Moments, moments_of
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample

_IN_THE_RESIDUALS = {
    "curved": "a slight bend remains",
    "structure": "a pattern remains",
    "uneven-spread": "the little spread it leaves is uneven",
}
_ABOUT_OUTLIERS = ("influential", "outlier")


def review(sample: Sample, moments: Moments, model: Model | None, trial: Trial, *, in_order: bool) -> list[Finding]:
    """What the scatter plot shows that the numbers do not, and then what the order of the rows shows."""
    if len(sample) < FEWEST_ROWS or math.isnan(moments.r):
        return []
    if coded := missing_code(sample):  # it makes any shape
        return [coded]
    is_weighted = sample.weights is not None
    r = moments_of(sample.x.values, sample.y.values).r if is_weighted else moments.r
    evidence = Evidence.of(sample, r, model, trial)
    findings = _shape(evidence, moments)
    if in_order and _varies(evidence):
        known_groups = {finding.remedy.get(option, "") for finding in findings for option in ("by", "within")}
        if in_time := serial(evidence, known_groups | {sample.observations.by.name if sample.observations.by else ""}):
            # Two drifting series make any shape, so their button comes first.
            findings = [in_time, *findings] if "changes" in in_time.remedy else [*findings, in_time]
    if moments.r**2 > NEARLY_ALL:
        findings = [_beside_the_point(finding) for finding in findings]
    return [_seen("without the weights", finding) for finding in findings] if is_weighted else findings


def _shape(evidence: Evidence, moments: Moments) -> list[Finding]:
    """Far rows can fake any cause, and any cause can make far rows. So the causes are sought with and without them."""
    outliers = find_outliers(evidence, moments.n)
    if outliers is None:
        return _causes(evidence) or _symptoms(evidence)
    evidence = replace(evidence, outliers=np.isin(evidence.places, outliers.places))
    if not outliers.are_few(len(evidence.sample)):
        findings = _causes(evidence) or _group_of_far_rows(evidence, outliers, moments) or _symptoms(evidence)
        return _with_decisive_rows(evidence, moments, findings)
    far_rows = about_outliers(evidence, outliers, moments)
    rest = evidence.without_outliers(outliers.rest.r)
    is_one_cloud = _varies(rest) and not two_clouds(rest)
    causes = _causes(evidence, unnamed_groups=False) if is_one_cloud else []
    if causes and _accounts_for_far_rows(causes[0], evidence, rest, outliers, far_rows):
        return _with_decisive_rows(evidence, moments, causes)
    others = _causes(rest) or _symptoms(rest)
    if far_rows.code == "outlier" and not outliers.detached:  # they hardly matter, so judge all the rows
        if not others:
            return [far_rows]
        if of_all_rows := _causes(evidence) or _symptoms(evidence):
            return of_all_rows
    return [far_rows, *(_seen("without the far rows", finding) for finding in others)]


def _causes(evidence: Evidence, *, unnamed_groups: bool = True) -> list[Finding]:
    """Each can set off the checks that come after it."""
    if not _varies(evidence):
        return []
    if named := _groups_that_no_row_makes(evidence):
        groups, split = named
        return [groups, *(_bend_or_tail(evidence) if bend_of(evidence) and split.bends_within else [])]
    clouds = (two_clouds(evidence) or two_levels(evidence)) if unnamed_groups else None
    if clouds is None:
        return _bend_or_tail(evidence)
    if not _bends_across_the_gap(evidence, clouds):
        return [clouds]
    others = _bend_or_tail(evidence)
    is_made_by_the_bend = bool(others or evidence.model) and not are_apart_from_the_curve(evidence, clouds)
    return others if is_made_by_the_bend else [clouds, *others]


def _groups_that_no_row_makes(evidence: Evidence) -> tuple[Finding, Split] | None:
    """One wild row can turn its group's line around. That is no paradox, so it must show without such rows too."""
    named = named_groups(evidence)
    if named is None or named[0].code != "simpson" or (decisive := decisive_rows(evidence)) is None:
        return named
    rest = replace(evidence, outliers=np.isin(evidence.places, decisive.places)).without_outliers(decisive.rest.r)
    without = named_groups(rest) if _varies(rest) else None
    return named if without and without[0].code == "simpson" else None


def _bends_across_the_gap(evidence: Evidence, clouds: Finding) -> bool:
    """The two levels of an S-curve are clusters in y, but x runs on from one to the other."""
    follows_a_curve = evidence.model is not None and not evidence.has_a_robust_line
    return (follows_a_curve or bend_of(evidence) is not None) and not are_apart_in_x(evidence, clouds)


def _bend_or_tail(evidence: Evidence) -> list[Finding]:
    # Two long tails bend the relation by themselves, and one log scale cures both.
    is_all_bend = evidence.curve is not None and evidence.curve.gain > 0.8
    is_faint_bend = evidence.curve is not None and evidence.curve.gain < CLEAR_GAIN
    tail_first = is_faint_bend or (len(skewed_axes(evidence)) == 2 and not is_all_bend)
    checks = (skewed, curved) if tail_first else (curved, skewed)
    for check in checks:
        finding = check(evidence)
        if finding:
            is_slight_bend = finding.code == "curved" and evidence.curve and evidence.curve.gain < 0.2
            return [finding, *filter(None, [uneven_spread(evidence) if is_slight_bend else None])]
    return []


def _symptoms(evidence: Evidence) -> list[Finding]:
    finding = _varies(evidence) and (
        uneven_spread(evidence) or pile(evidence) or structure(evidence) or bands(evidence)
    )
    return [finding] if finding else []


def _accounts_for_far_rows(
    cause: Finding, evidence: Evidence, rest: Evidence, outliers: Outliers, far_rows: Finding
) -> bool:
    code = cause.code
    if code == "curved" and far_rows.code == "influential" and _line_beats_curve(evidence, rest):
        return False
    if not outliers.detached:
        return True
    if code in ("simpson", "clusters"):
        return len(outliers.places) > max(3, len(evidence.sample) // 50)
    return _has_bend_or_tail(rest)  # the far rows are the end of one that shows without them too


def _has_bend_or_tail(evidence: Evidence) -> bool:
    return bool(bend_of(evidence) or skewed_axes(evidence))


def _line_beats_curve(evidence: Evidence, rest: Evidence) -> bool:
    """Whether the curve only bends to reach the far rows: a line without them leaves under half as much."""
    left_by_curve = (1 - evidence.r**2) * (1 - evidence.curve.gain) if evidence.curve else 0
    return 2 * (1 - rest.r**2) < left_by_curve and not _has_bend_or_tail(rest)


def _group_of_far_rows(evidence: Evidence, outliers: Outliers, moments: Moments) -> list[Finding]:
    if heap := pile(evidence):
        return [heap]
    unflagged = replace(evidence, outliers=np.zeros(len(evidence), bool))
    may_be_a_tail = 0 < evidence.outliers.mean() < 0.25 and not (outliers.detached and _is_compact(evidence))
    if may_be_a_tail and (tail := skewed(unflagged)):
        return [tail]
    matters = about_outliers(evidence, outliers, moments).code == "influential"
    return [far_group(evidence)] if matters and evidence.outliers.any() and not _only_splits_y(evidence) else []


def _only_splits_y(evidence: Evidence) -> bool:
    """Return whether the far rows are just the high or the low values of a y that has few. Any r is weaker in parts."""
    far, y = evidence.outliers, evidence.y.values
    is_cut = y[far].min() >= y[~far].max() or y[far].max() <= y[~far].min()
    return bool(is_cut and evidence.y.is_scale)


def _is_compact(evidence: Evidence) -> bool:
    """Whether the far rows spread little more than the rest, as a group does and a tail does not."""
    far = evidence.outliers
    return all(values[far].std() < 2 * values[~far].std() for values in (evidence.x.values, evidence.y.values))


def _with_decisive_rows(evidence: Evidence, moments: Moments, findings: list[Finding]) -> list[Finding]:
    decisive = decisive_rows(evidence)
    return [about_outliers(evidence, decisive, moments), *findings] if decisive else findings


def _seen(how: str, finding: Finding) -> Finding:
    """Says which rows the figures of a message come from, where they are not the headline's."""
    if finding.code in _ABOUT_OUTLIERS:
        return finding
    return replace(finding, message=f"{finding.message} (Seen {how}.)")


def _beside_the_point(found: Finding) -> Finding:
    """Where the line leaves next to nothing, the shape of what it leaves does not mislead."""
    if found.code not in _IN_THE_RESIDUALS:
        return found
    message = f"The line explains over 99%, but {_IN_THE_RESIDUALS[found.code]}. See the residuals before predicting."
    return Finding(found.code, "note", message, remedy=found.remedy)


def _varies(evidence: Evidence) -> bool:
    return len(evidence) >= FEWEST_ROWS and len(evidence.x.distinct) > 1 and len(evidence.y.distinct) > 1
