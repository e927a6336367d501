"""`simpson` and `clusters`: a column whose groups have lines that tell another story."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Diagnosis, Evidence
from corrmagic.core.arrays import Bools, Floats, Ints, seeded_rows
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import f_tail
from corrmagic.core.moments import standardised
from corrmagic.core.ranks import average_ranks
from corrmagic.core.significance import t_test
from corrmagic.finding import Finding
from corrmagic.inputs.rows.grouping import PROBED_ROWS

_LEVEL = 0.001
_LEVEL_OF_RANKS = 0.01
_ROWS_FOR_RANKS = 30  # the ranks of fewer rows miss real groups too
_NOTHING = 1e-9  # of a standardised column's variance
_SAME_R = 0.1


@dataclass(frozen=True, eq=False)
class Split:
    """Analysis of covariance: a line for each group against one line for all. x and y are standardised."""

    name: str
    x: Floats
    y: Floats
    codes: Ints  # from 0, without gaps

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    def _within(self, values: Floats) -> Floats:
        deviations: Floats = values - (np.bincount(self.codes, values) / self.sizes)[self.codes]
        return deviations

    @cached_property
    def _dx(self) -> Floats:
        return self._within(self.x)

    @cached_property
    def _dy(self) -> Floats:
        return self._within(self.y)

    @cached_property
    def r(self) -> float:
        return float(self.x @ self.y) / len(self.x)

    @cached_property
    def r_within(self) -> float:
        return cosine(float(self._dx @ self._dy), float(self._dx @ self._dx), float(self._dy @ self._dy))

    def _left_by_own_lines(self, across: Floats, up: Floats) -> Floats:
        slopes = np.bincount(self.codes, across * up) / np.maximum(np.bincount(self.codes, across * across), 1e-12)
        left: Floats = up - slopes[self.codes] * across
        return left

    def _share_left(self, across: Floats, up: Floats) -> float:
        return float(np.mean(self._left_by_own_lines(across, up) ** 2)) / (1 - self.r**2)

    @cached_property
    def left(self) -> float:
        """The share of the one line's residual sum of squares that a line for each group leaves."""
        return self._share_left(self._dx, self._dy)

    @property
    def _df(self) -> int:
        return len(self.x) - 2 * len(self.sizes)

    def code(self, level: float) -> str:
        """That of the warning that the groups deserve, if any."""
        if min(self._dx.var(), self._dy.var(), 1 - self.r**2) < _NOTHING:
            return ""
        is_paradox = self.reverses or self._vanishes
        # A paradox reads the same whichever column is x, so either direction may prove it.
        left = min(self.left, self._share_left(self._dy, self._dx)) if is_paradox else self.left
        if f_tail(1 - left, 2 * len(self.sizes) - 2, left, self._df) > level:
            return ""
        if not (is_paradox or left / self._df < 1 / (len(self.x) - 2) / 2):
            return ""
        if len(self.x) >= _ROWS_FOR_RANKS and not self._shows_in_the_ranks():
            return ""
        could_be_a_cut = not self.reverses and abs(self.r_within) < abs(self.r) + 0.1
        # Cutting y into ranges weakens r within them, and may turn it by chance, but not far.
        turns_clearly = self.reverses and abs(self.r_within) > 0.4
        if (not turns_clearly and _restates(self.y, self.codes)) or (could_be_a_cut and _restates(self.x, self.codes)):
            return ""
        return "simpson" if is_paradox else "clusters"

    def _shows_in_the_ranks(self) -> bool:
        """In a long tail, any group that happens to hold the far rows seems to have a line of its own."""
        ranked = Split(self.name, standardised(average_ranks(self.x)), standardised(average_ranks(self.y)), self.codes)
        return ranked.is_better_than_one_line(_LEVEL_OF_RANKS)

    def is_better_than_one_line(self, level: float) -> bool:
        if 1 - self.r**2 < _NOTHING:  # one order in both columns leaves no room for groups to show
            return True
        left = min(self.left, self._share_left(self._dy, self._dx))
        return f_tail(1 - left, 2 * len(self.sizes) - 2, left, self._df) < level

    @property
    def has_one_slope(self) -> bool:
        """Whether parallel lines do nearly as well as a line for each group."""
        left_by_parallel_lines = self._dy.var() * (1 - self.r_within**2) / (1 - self.r**2)
        return bool(self.left > 0.75 * left_by_parallel_lines)

    @property
    def reverses(self) -> bool:
        return self.r_within * self.r < 0 and min(abs(self.r_within), abs(self.r)) > 0.1

    @property
    def reverses_clearly(self) -> bool:
        is_sure = t_test(self.r_within**2, 1 - self.r_within**2, self._df + 2) < 0.05
        return self.reverses and (is_sure or abs(self.r_within) > 0.3)

    @property
    def _vanishes(self) -> bool:
        is_real = abs(self.r) > 0.2 and t_test(self.r**2, 1 - self.r**2, len(self.x)) < 0.01
        return is_real and abs(self.r_within) < abs(self.r) / 3

    @property
    def bends_within(self) -> bool:
        """Whether a bend is there inside the groups too, and is not just the step from one to the next."""
        squares = self._within(self.x * self.x)
        bend = squares - self._dx * (squares @ self._dx) / (self._dx @ self._dx)
        left = self._dy - self._dx * (self._dy @ self._dx) / (self._dx @ self._dx)
        gain = cosine(float(bend @ left), float(bend @ bend), float(left @ left)) ** 2
        return gain > 0.05 and f_tail(gain, 1, 1 - gain, len(self.x) - len(self.sizes) - 2) < 0.02


def _restates(values: Floats, codes: Ints) -> bool:
    """A column cut from the values themselves (low, middle, high; none, some) explains them, and means nothing."""
    means = np.bincount(codes, values) / np.bincount(codes)
    order = np.lexsort((means[codes], values))
    cuts = np.flatnonzero(np.diff(codes[order]))
    if len(cuts) != codes.max():
        return False
    if any(len(group) > 3 and group[0] == group[-1] for group in np.split(values[order], cuts + 1)):
        return True
    # Real groups thin out where they meet; a cut goes through the crowd.
    gaps = np.diff(values[order])
    crowding = np.convolve(gaps, np.ones(5), "same")
    return bool(crowding[cuts].mean() < 3 * max(np.median(crowding), 2 * gaps[gaps > 0].min()))


def _candidates(evidence: Evidence) -> Iterator[tuple[str, Bools, Ints]]:
    """Each column's name, the checked rows for which its value is known, and their codes."""
    observations = evidence.sample.observations
    rows = evidence.rows
    if observations.by:
        yield observations.by.name, np.ones(len(rows), bool), observations.by.codes[rows]
    probed = seeded_rows(len(observations), PROBED_ROWS)
    known = np.isin(rows, probed)
    places = np.searchsorted(probed, rows[known])
    for grouping in observations.other_groupings:
        yield grouping.name, known, grouping.codes[places]


def _splits(evidence: Evidence) -> Iterator[tuple[str, Split]]:
    candidates = list(_candidates(evidence))
    all_rows = [standardised(one.values) for one in (evidence.x, evidence.y) if candidates]
    for name, known, sparse_codes in candidates:
        sizes = np.bincount(sparse_codes)
        codes, sizes = np.cumsum(sizes > 0)[sparse_codes] - 1, sizes[sizes > 0]
        if len(sizes) < 2 or len(codes) < 4 * len(sizes) or np.sort(sizes)[-2] < 4:
            continue
        x, y = all_rows if known.all() else (standardised(one.values[known]) for one in (evidence.x, evidence.y))
        split = Split(name, x, y, codes)
        code = split.code(_LEVEL / math.sqrt(len(candidates)))
        if code == "simpson" or (code and _is_news(evidence, split)):
            yield code, split


def _is_news(evidence: Evidence, split: Split) -> bool:
    if len(evidence.y.distinct) <= 2:  # any related column halves the scatter of a yes-or-no
        return False
    # Groups that sit along one bend fit it too, only worse.
    by_curve = evidence.curve.residuals if evidence.curve else evidence.residuals
    return bool(split.left * (1 - split.r**2) < by_curve.var() / evidence.y.values.var())


def named_groups(evidence: Evidence) -> tuple[Diagnosis, Split] | None:
    found = min(_splits(evidence), key=lambda one: (one[0] != "simpson", one[1].left), default=None)
    if found is None:
        return None
    code, split = found
    by = evidence.sample.observations.by
    is_shown = by is not None and by.name == split.name
    advice = "Read the groups' numbers, not the overall ones." if is_shown else "Read the groups apart."
    if code == "simpson":
        message = (
            f"The relation {'reverses' if split.reverses_clearly else 'all but vanishes'} within the groups of "
            f"{split.name}: r is "
            f"{evidence.about}{wording.signed(split.r_within)} inside them, "
            f"but {wording.signed(evidence.r)} overall."
        )
        remedy = {} if evidence.sample.observations.within else {"within": split.name}
    else:
        message = (
            f"The rows fall into {wording.count(len(split.sizes), 'group', spell=True)} by {split.name}: a line for "
            f"each leaves {evidence.about}{wording.percent(split.left)} of the scatter that one line leaves."
        )
        remedy = {} if is_shown else {"by": split.name}
    shift = abs(split.r_within - split.r)
    if code == "clusters" and shift < _SAME_R and split.has_one_slope:
        message += f" Inside them, r is much the same ({wording.signed(split.r_within)})."
        return Diagnosis(Finding(code, "note", message, remedy=remedy), shift), split
    return Diagnosis(Finding(code, "warning", f"{message} {advice}", remedy=remedy), shift), split
