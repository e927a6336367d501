"""`simpson` and `clusters`: groups of rows whose own lines tell another story."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.checks.evidence import Evidence
from corrmagic.core.arrays import Bools, Floats, Ints, seeded_rows
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import f_tail
from corrmagic.core.moments import standardised
from corrmagic.core.significance import t_test
from corrmagic.core.valleys import deepest_valley
from corrmagic.finding import Finding
from corrmagic.inputs.grouping import PROBED_ROWS

_LEVEL = 0.001
_VALLEY_LEVEL = 0.003


@dataclass(frozen=True)
class _Split:
    code: str
    r_within: float
    left: float  # the share of the one line's residual sum of squares that a line per group leaves
    groups: int


def _split(x: Floats, y: Floats, codes: Ints, level: float) -> _Split | None:
    """Analysis of covariance: a line per group against one line for all."""
    codes = np.unique(codes, return_inverse=True)[1]
    sizes = np.bincount(codes)
    n, k = len(x), len(sizes)
    if k < 2 or n < 4 * k or np.sort(sizes)[-2] < 4:
        return None
    x, y = standardised(x), standardised(y)
    r = float(x @ y) / n
    dx, dy = (values - (np.bincount(codes, values) / sizes)[codes] for values in (x, y))
    sxx, syy, sxy = (np.bincount(codes, product) for product in (dx * dx, dy * dy, dx * dy))
    if min(sxx.sum(), syy.sum(), n * (1 - r * r)) < 1e-9 * n:
        return None
    one_line, own_lines = n * (1 - r * r), float(syy.sum() - (sxy * sxy / np.maximum(sxx, 1e-12)).sum())
    if f_tail(one_line - own_lines, 2 * k - 2, own_lines, n - 2 * k) > level:
        return None
    within = cosine(sxy.sum(), sxx.sum(), syy.sum())
    if 0 <= within * r < r * r and _merely_ranges_of(y, codes):
        return None
    reverses = within * r < 0 and min(abs(within), abs(r)) > 0.1
    vanishes = abs(within) < abs(r) / 3 and abs(r) > 0.2 and t_test(r * r, 1 - r * r, n) < 0.01
    if reverses or vanishes:
        return _Split("simpson", within, own_lines / one_line, k)
    halves = own_lines / (n - 2 * k) < one_line / (n - 2) / 2
    return _Split("clusters", within, own_lines / one_line, k) if halves else None


def _merely_ranges_of(y: Floats, codes: Ints) -> bool:
    """A column cut from y itself (low, middle, high) explains y, and means nothing."""
    order = np.argsort(y, kind="stable")
    changes = np.flatnonzero(np.diff(codes[order]))
    if len(changes) != codes.max():
        return False
    # Real groups thin out where they meet; a cut goes through the crowd.
    gaps = np.diff(y[order])
    crowding = np.convolve(gaps, np.ones(5), "same")
    return bool(crowding[changes].mean() < 3 * max(np.median(crowding), 2 * gaps[gaps > 0].min()))


def _candidates(evidence: Evidence) -> Iterator[tuple[str, Bools, Ints]]:
    """Each column's name, the checked rows for which its value is known, and their codes."""
    given, rows = evidence.sample.given, evidence.sample.rows[evidence.places]
    if given.by:
        yield given.by.name, np.ones(len(rows), bool), given.by.codes[rows]
    probed = seeded_rows(len(given), PROBED_ROWS)
    known = np.isin(rows, probed)
    for suspect in given.suspects:
        yield suspect.name, known, suspect.codes[np.searchsorted(probed, rows[known])]


def named_groups(evidence: Evidence) -> Finding | None:
    candidates = list(_candidates(evidence))
    splits = [
        (name, split)
        for name, known, codes in candidates
        if (
            split := _split(
                evidence.x.values[known], evidence.y.values[known], codes, _LEVEL / math.sqrt(len(candidates))
            )
        )
        and (split.code == "simpson" or len(evidence.y.distinct) > 2)  # any related column halves a yes-or-no's scatter
    ]
    if evidence.curve:  # groups that sit along one bend fit it too, only worse
        splits = [
            (name, split) for name, split in splits if split.code == "simpson" or split.left < 1 - evidence.curve.gain
        ]
    if not splits:
        return None
    name, split = min(splits, key=lambda found: (found[1].code != "simpson", found[1].left))
    within, overall = wording.signed(split.r_within), wording.signed(evidence.r)
    if split.code == "simpson":
        verb = "reverses" if split.r_within * evidence.r < 0 and abs(split.r_within) > 0.1 else "all but vanishes"
        message = f"The relation {verb} within each {name}: r is {within} inside the groups, but {overall} overall."
    else:
        message = (
            f"The rows fall into {wording.count(split.groups, 'group', spell=True)} by {name}: a line for each "
            f"leaves {wording.percent(split.left)} of the scatter that one line leaves."
        )
    by = evidence.sample.given.by
    if by and by.name == name:
        return Finding(split.code, "warning", f"{message} Read the groups' numbers, not the overall ones.")
    return Finding(split.code, "warning", f"{message} Read the groups apart.", remedy={"by": name})


def unnamed_clusters(evidence: Evidence) -> Finding | None:
    """Two clouds with a gap between them, along the main direction of the data."""
    if len(evidence) < 20 or evidence.x.is_scale or evidence.y.is_scale:
        return None
    across, up = standardised(evidence.x.unrounded(1)), np.sign(evidence.r) * standardised(evidence.y.unrounded(2))
    along = across + up
    if (valley := deepest_valley(along, _VALLEY_LEVEL)) is None:
        return None
    upper = along > valley
    if not (_holds_apart(across, upper) and _holds_apart(up, upper)):
        return None  # the two ends of a ring, or the two levels of an S-curve
    x, y = (v - np.where(upper, v[upper].mean(), v[~upper].mean()) for v in (evidence.x.values, evidence.y.values))
    within = cosine(float(x @ y), float(x @ x), float(y @ y))
    if not within * abs(within) * np.sign(evidence.r) < evidence.r**2 - 0.25:
        return None
    smaller = upper if 2 * upper.sum() < len(evidence) else ~upper
    message = (
        f"The points form two clusters: r is {wording.signed(within)} inside them, "
        f"but {wording.signed(evidence.r)} overall. Find what separates them, and read them apart."
    )
    return Finding(
        "clusters", "warning", message, tuple(sorted(evidence.sample.rows[evidence.places[smaller]].tolist()))
    )


def _holds_apart(values: Floats, upper: Bools) -> bool:
    """Halves of an even spread have means 3.5 of their own standard deviations apart; clusters, beyond chance, more."""
    high, low = values[upper], values[~upper]
    return bool(high.mean() - low.mean() > (3.7 + 5 / math.sqrt(len(values))) * (high.std() + low.std()) / 2)
