"""`simpson` and `clusters`: a column whose groups have lines that tell another story."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence, Remedy
from corrmagic.checks.pair.reversal import which_to_quote
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.concordance import cosine
from corrmagic.core.distributions import f_tail
from corrmagic.core.moments import standardised, variance
from corrmagic.core.ranks import average_ranks
from corrmagic.core.significance import t_test
from corrmagic.core.within import Within, less_the_means, within_groups
from corrmagic.finding import Finding
from corrmagic.inputs.columns.grouping import Grouping
from corrmagic.inputs.rows.other_columns import among_probed

_LEVEL = 0.001
_LEVEL_OF_RANKS = 0.01
_ROWS_FOR_RANKS = 30  # the ranks of fewer rows miss real groups too
_NOTHING = 1e-9  # of a standardised column's variance
_SAME_R = 0.1
_MOST_ROWS = 0.75
_MOST_CODES = 5


@dataclass(frozen=True, eq=False)
class Split:
    """Analysis of covariance: a line for each group against one line for all. x and y are standardised."""

    name: str
    x: Floats
    y: Floats
    r: float
    ranks: Callable[[], list[Floats]]  # of x and y, found once for all splits of the same rows
    sparse_codes: Ints  # some groups may have no row
    within: Within

    @classmethod
    def each(cls, x: Floats, y: Floats, groupings: Mapping[str, Ints]) -> list["Split"]:
        x, y = standardised(x), standardised(y)
        r = dot(x, y) / len(x)
        sums = within_groups(x, y, np.array(list(groupings.values())))
        ranks = cache(lambda: [average_ranks(x), average_ranks(y)])
        return [cls(name, x, y, r, ranks, codes, within) for (name, codes), within in zip(groupings.items(), sums)]

    @cached_property
    def codes(self) -> Ints:
        """From 0, without gaps."""
        codes: Ints = np.cumsum(np.bincount(self.sparse_codes) > 0)[self.sparse_codes] - 1
        return codes

    @property
    def count(self) -> int:
        return len(self.within.sizes)

    @property
    def has_enough_rows(self) -> bool:
        return self.count >= 2 and len(self.x) >= 4 * self.count and self.within.sizes[1] >= 4

    @cached_property
    def r_within(self) -> float:
        return self.within.r

    def _share(self, sum_of_squares: float) -> float:
        """Of what the one line leaves."""
        return sum_of_squares / len(self.x) / (1 - self.r**2)

    @property
    def left(self) -> float:
        """The share of the one line's residual sum of squares that a line for each group leaves."""
        return self._share(self.within.left_in_y)

    @property
    def _left_either_way(self) -> float:
        return self._share(min(self.within.left_in_y, self.within.left_in_x))

    @property
    def _df(self) -> int:
        return len(self.x) - 2 * self.count

    def code(self, level: float) -> str:
        """That of the warning that the groups deserve, if any."""
        if min(self.within.sxx / len(self.x), self.within.syy / len(self.x), 1 - self.r**2) < _NOTHING:
            return ""
        is_paradox = self.reverses or self._vanishes
        # A paradox reads the same whichever column is x, so either direction may prove it.
        left = self._left_either_way if is_paradox else self.left
        if not (is_paradox or left / self._df < 1 / (len(self.x) - 2) / 2):
            return ""
        if f_tail(1 - left, 2 * self.count - 2, left, self._df) > level:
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
        x, y = self.ranks()
        (ranked,) = Split.each(x, y, {self.name: self.sparse_codes})
        is_left = (
            ranked.r_within * ranked.r > ranked.r**2 / 2
            and t_test(ranked.r_within**2, 1 - ranked.r_within**2, self._df + 2) < _LEVEL
        )
        if is_left and (self.reverses or self._vanishes):  # only far rows made the paradox
            return False
        return ranked.is_better_than_one_line(_LEVEL_OF_RANKS)

    def is_better_than_one_line(self, level: float) -> bool:
        if 1 - self.r**2 < _NOTHING:  # one order in both columns leaves no room for groups to show
            return True
        left = self._left_either_way
        return f_tail(1 - left, 2 * self.count - 2, left, self._df) < level

    @property
    def has_one_slope(self) -> bool:
        """Whether parallel lines do nearly as well as a line for each group."""
        left_by_parallel_lines = self._share(self.within.syy * (1 - self.r_within**2))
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
        has_shrunk = abs(self.r) > 0.2 and abs(self.r_within) < abs(self.r) / 3
        slopes = self.within.sxy / self.within.sxx, self.within.sxy / self.within.syy  # whichever column is x
        is_still_clear = t_test(self.r_within**2, 1 - self.r_within**2, self._df + 2) < 0.01
        if is_still_clear and max(map(abs, slopes)) > abs(self.r) / 3:
            return False
        return has_shrunk and t_test(self.r**2, 1 - self.r**2, len(self.x)) < 0.01

    @property
    def bends_within(self) -> bool:
        """Whether a bend is there inside the groups too, and is not just the step from one to the next."""
        dx, dy, squares = (less_the_means(values, self.codes) for values in (self.x, self.y, self.x * self.x))
        bend = squares - dx * (squares @ dx) / (dx @ dx)
        left = dy - dx * (dy @ dx) / (dx @ dx)
        gain = cosine(float(bend @ left), float(bend @ bend), float(left @ left)) ** 2
        return gain > 0.05 and f_tail(gain, 1, 1 - gain, len(self.x) - self.count - 2) < 0.02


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


def _candidates(evidence: Evidence) -> Iterator[Split]:
    observations = evidence.sample.observations
    x, y = evidence.x.values, evidence.y.values
    rows = evidence.rows
    if observations.by:
        yield from _splits_by([observations.by], rows, x, y)
    if observations.other_groupings:
        known, indexes = among_probed(rows, len(observations))
        if len(indexes):
            yield from _splits_by(observations.other_groupings, indexes, x[known], y[known])


def _splits_by(groupings: Sequence[Grouping], rows: Ints, x: Floats, y: Floats) -> Iterator[Split]:
    """Yield a split for each column. Rows without a value there are no group, and take no part."""
    complete = {one.name: one.codes[rows] for one in groupings if one.levels[-1] is not None}
    yield from Split.each(x, y, complete) if complete else ()
    for one in groupings:
        known = one.is_known[rows]
        if one.name not in complete and known.mean() > _MOST_ROWS and np.ptp(x[known]) and np.ptp(y[known]):
            yield from Split.each(x[known], y[known], {one.name: one.codes[rows][known]})


def _splits(evidence: Evidence) -> Iterator[tuple[str, Split]]:
    candidates = list(_candidates(evidence))
    for split in candidates:
        code = split.code(_LEVEL / math.sqrt(len(candidates))) if split.has_enough_rows else ""
        if code == "simpson" or (code and _is_news(evidence, split)):
            yield code, split


def _is_news(evidence: Evidence, split: Split) -> bool:
    if len(evidence.y.distinct) <= 2:  # any related column halves the scatter of a yes-or-no
        return False
    # Groups that sit along one bend fit it too, only worse.
    by_curve = evidence.curve.residuals if evidence.curve else evidence.residuals
    return bool(split.left * (1 - split.r**2) < variance(by_curve) / variance(evidence.y.values))


def named_groups(evidence: Evidence) -> tuple[Finding, Split] | None:
    found = min(_splits(evidence), key=lambda one: (one[0] != "simpson", one[1].left), default=None)
    if found is None:
        return None
    code, split = found
    observations = evidence.sample.observations
    by = observations.by
    is_shown = by is not None and by.name == split.name
    advice = (
        "Read the groups' numbers, not the overall ones." if is_shown else f"Read the groups of {split.name} apart."
    )
    if code == "simpson":
        message = (
            f"The relation {'reverses' if split.reverses_clearly else 'all but vanishes'} within the groups of "
            f"{split.name}: r is "
            f"{evidence.about}{wording.signed(split.r_within)} inside them, "
            f"but {wording.signed(evidence.r)} overall."
        )
        advice = "Read the groups' numbers, not the overall ones." if is_shown else which_to_quote(split.name)
        remedy: Remedy = {} if observations.within else {"within": split.name}
        numbers = [one.values for one in observations.other_numbers if one.name == split.name]
        if numbers and (
            split.count > _MOST_CODES or (numbers[0][np.isfinite(numbers[0])] % 1).any()
        ):  # a measurement has no "within"
            remedy = {"control": [*(observations.names_of("control")["control"] or ()), split.name]}
    else:
        message = (
            f"The rows fall into {wording.count(split.count, 'group', spell=True)} by {split.name}: a line for "
            f"each leaves {evidence.about}{wording.percent(split.left)} of the scatter that one line leaves."
        )
        remedy = {} if is_shown else {"by": split.name}
    shift = abs(split.r_within - split.r)
    if code == "clusters" and shift < _SAME_R and split.has_one_slope:
        message += f" Inside them, r is much the same ({wording.signed(split.r_within)})."
        return Finding(code, "note", message, remedy=remedy, columns=(split.name,)), split
    return Finding(code, "warning", f"{message} {advice}", remedy=remedy, columns=(split.name,), advice=advice), split
