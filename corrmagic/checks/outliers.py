"""`influential` and `outlier`: rows far from the rest, alone or in a group that masks itself."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.arrays import Ints, blocks
from corrmagic.core.bulk import bulk_and_limit
from corrmagic.core.models.line import fit_of
from corrmagic.core.moments import Moments, moments_of
from corrmagic.finding import Finding
from corrmagic.inputs.sample import Sample

_LEVEL = 0.005
_MOVES_R = 0.1
_MOVES_SLOPE = 0.25


@dataclass(frozen=True, eq=False)
class Outliers:
    places: Ints  # in the sample's columns
    rest: Moments
    detached: bool  # even the nearest lies well clear of the rest, so they are no tail of it


def find_outliers(evidence: Evidence, rows_in_all: float) -> Outliers | None:
    """The bulk is found on the checked rows, and then every row is measured against it."""
    x, y = evidence.sample.x.values, evidence.sample.y.values
    places, detached = _only_variation(evidence), True
    if not len(places):
        ellipse, limit = bulk_and_limit(
            evidence.x.values, evidence.y.values, (evidence.x.step, evidence.y.step), _LEVEL, rows_in_all
        )
        far, nearest = [], math.inf
        for block in blocks(len(x)):
            distances = ellipse.squared_distances(evidence.x.scaling(x[block]), evidence.y.scaling(y[block]))
            beyond = np.flatnonzero(distances > limit)
            far.append(beyond + block.start)
            nearest = min(nearest, distances[beyond].min(initial=math.inf))
        places = np.concatenate(far)
        detached = nearest > 2.5 * limit
    if not 0 < len(places) < len(x) / 2:
        return None
    return Outliers(places, moments_of(np.delete(x, places), np.delete(y, places)), detached)


def _only_variation(evidence: Evidence) -> Ints:
    """The row or two without which a column would be constant."""
    for variable in (evidence.x, evidence.y):
        if len(variable.distinct) <= 3:
            values = variable.column.values
            differing = np.flatnonzero(values != 2 * variable.scaling.half_middle)
            if 0 < len(differing) <= (1 if len(values) < 20 else 2):
                return differing
    return np.empty(0, int)


def exclusion(sample: Sample, rows: Iterable[int]) -> dict[str, list[int]]:
    """The remedy replaces `exclude`, so it repeats the rows that are out already."""
    return {"exclude": sorted({*sample.excluded, *rows})}


def outlier_finding(evidence: Evidence, outliers: Outliers, whole: Moments) -> Finding:
    rows = evidence.sample.rows[outliers.places]
    one, rest = len(rows) == 1, outliers.rest
    subject = wording.sentence_case(wording.count(len(rows), "row", spell=True))
    them = "it" if one else "them"
    named = [*evidence.sample.given.row_names(rows[:4]), *rows[4:].tolist()]
    which = wording.listing(named, 4) if evidence.sample.given.labels else wording.row_list(rows.tolist())
    which = which if evidence.sample.given.numbered else "the flagged points"
    slope, without = fit_of(whole).slope, fit_of(rest)
    slope_moves = abs(slope - without.slope) > max(_MOVES_SLOPE * abs(without.slope), 3 * without.slope_se)
    change = f"r is {wording.signed(rest.r)}, not {wording.signed(whole.r)}"
    if math.isnan(rest.r):
        change = f"{evidence.x.name if rest.sxx == 0 else evidence.y.name} is constant and there is no correlation"
    elif abs(rest.r - whole.r) <= _MOVES_R:
        if not (slope_moves and abs(whole.r) > _MOVES_R):
            message = (
                f"{subject} {'lies' if one else 'lie'} far from the rest: {which}. "
                f"Without {them} r is {wording.signed(rest.r)}, much the same; check {them} for errors."
            )
            return Finding("outlier", "note", message, tuple(rows.tolist()), exclusion(evidence.sample, rows.tolist()))
        change = f"the slope is {wording.number(without.slope, 3)}, not {wording.number(slope, 3)}"
    message = f"{subject} {'decides' if one else 'decide'} this result: without {them} {change}. Check {which}."
    return Finding("influential", "warning", message, tuple(rows.tolist()), exclusion(evidence.sample, rows.tolist()))
