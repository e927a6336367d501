"""`simpson`: another column of the table that, once it is held fixed, turns the relation around."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Remedy
from corrmagic.checks.small_n import FEW
from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Floats, Ints, locate, seeded_rows
from corrmagic.core.moments import moments_of, standardised, terms_of_a_line
from corrmagic.core.significance import t_test
from corrmagic.core.within import within_groups
from corrmagic.finding import Finding
from corrmagic.inputs.rows.other_columns import PROBED_ROWS, among_probed
from corrmagic.inputs.rows.sample import Sample

_CLEAR = 0.01  # the p of a relation that is worth turning around
_RESTATES = 0.9  # a column that goes so closely with x or y is that column again
_NEARLY_DETERMINED = 0.9
_DETERMINED = 0.97  # the R² of a column that is made of x and y, such as their sum
_OF_TWO_NUMBERS = 0.3  # holding one number fixed tilts nearly any r of two others a little
_VANISHES = 1 / 3  # of r
_ROWS_A_GROUP = 8


@dataclass(frozen=True)
class _Reversal:
    name: str
    r: float  # on the rows that have this column too
    held: float
    n: float
    may_be_made_of_both: bool = False


def reversal(sample: Sample, x: Floats, y: Floats) -> Finding | None:
    """x and y are those of the used rows, with scores for a category's levels."""
    observations = sample.observations
    if observations.controls or sample.spec["changes"] or sample.spec["lag"] or sample.size < FEW:
        return None
    if not (observations.other_numbers or observations.other_groupings or observations.by):
        return None
    has_levels = any(column.is_category or column.is_yes_or_no for column in sample.transformed)
    indexes = locate(sample.rows, seeded_rows(len(observations), PROBED_ROWS))
    if len(indexes) <= 3:
        return None
    _, probed = among_probed(sample.rows[indexes], len(observations))
    weights = np.ones(len(indexes)) if sample.weights is None else sample.weights[indexes]
    r = moments_of(x, y, sample.weights).r
    if not (abs(r) < 1 and t_test(r * r, 1 - r * r, sample.size) < _CLEAR):
        return None
    x, y = standardised(x[indexes]), standardised(y[indexes])
    # Chance moves the r of the probed rows, with and without a third column alike.
    luck = moments_of(x, y, weights).r - r
    found = list(_by_numbers(x, y, weights, _numbers(sample, probed)))
    if has_levels:  # two numbers have a finer check for groups
        groupings = {one.name: one.codes[probed] for one in observations.other_groupings}
        if observations.by and sample.group is None:
            groupings = {observations.by.name: observations.by.codes[sample.rows[indexes]]} | groupings
        found += _by_groups(x, y, weights, groupings)
    scale = len(sample) / len(indexes)
    found = [replace(one, r=one.r - luck, held=one.held - luck) for one in found]
    turned = [one for one in found if one.r and _is_turned(one, sample) and _is_clear(one, scale)]
    if not turned:
        return None
    best = min(turned, key=lambda one: (one.may_be_made_of_both, one.held * np.sign(one.r)))
    return _finding(sample, best, is_sure=has_levels or _is_sure(best, len(found)))


def _numbers(sample: Sample, rows: Ints) -> dict[str, Floats]:
    in_use = {column.name for column in sample.further_columns}
    return {one.name: one.standard[rows] for one in sample.observations.other_numbers if one.name not in in_use}


def _by_numbers(x: Floats, y: Floats, weights: Floats, others: Mapping[str, Floats]) -> Iterator[_Reversal]:
    """All columns at once, each on the rows that it has. They are standardised."""
    if not others:
        return
    z = np.array(list(others.values()))
    is_there = np.isfinite(z)
    z[~is_there] = 0
    terms = terms_of_a_line(x, y) * weights
    # Not a matrix product: that wakes threads, which takes ten times as long while the browser has the other core.
    n, sx, sy, xx, yy, xy = np.vecdot(terms[:, None], is_there.astype(float))
    sz, xz, yz = np.vecdot(terms[:3, None], z)
    zz = np.vecdot(z * weights, z)
    n = np.maximum(n, 1e-300)
    xx, yy, zz = xx - sx * sx / n, yy - sy * sy / n, zz * (1 - 1e-12) - sz * sz / n  # a constant must leave nothing
    products = np.array([xy - sx * sy / n, xz - sx * sz / n, yz - sy * sz / n])
    r, with_x, with_y = cosines(products, np.array([xx, xx, yy]), np.array([yy, zz, zz]))
    held = cosines(r - with_x * with_y, 1 - with_x**2, 1 - with_y**2)
    explained = with_x**2 + with_y**2 - 2 * r * with_x * with_y  # its R² on x and y, times 1 − r²
    is_made_of_both, may_be = (explained > share * (1 - r * r) for share in (_DETERMINED, _NEARLY_DETERMINED))
    is_its_own = (np.maximum(np.abs(with_x), np.abs(with_y)) < _RESTATES) & ~is_made_of_both & (n > weights.sum() / 2)
    names = list(others)
    for index in np.flatnonzero(is_its_own).tolist():
        yield _Reversal(names[index], float(r[index]), float(held[index]), float(n[index]), bool(may_be[index]))


def _by_groups(x: Floats, y: Floats, weights: Floats, groupings: Mapping[str, Ints]) -> Iterator[_Reversal]:
    codes = np.array([np.zeros(len(x), int), *groupings.values()])
    whole, *each = within_groups(x, y, codes, weights)
    (n,) = whole.sizes
    for name, within in zip(groupings, each):
        is_its_own = within.sxx > (1 - _RESTATES**2) * whole.sxx and within.syy > (1 - _RESTATES**2) * whole.syy
        if is_its_own and n >= _ROWS_A_GROUP * len(within.sizes):
            yield _Reversal(name, whole.r, within.r, n)


def _is_clear(found: _Reversal, scale: float) -> bool:
    """Return whether the overall relation is clear on all the rows that have the column, probed or not."""
    return abs(found.r) < 1 and t_test(found.r**2, 1 - found.r**2, found.n * scale) < _CLEAR


def _pvalue_when_held(found: _Reversal) -> float:
    return t_test(found.held**2, 1 - found.held**2, found.n - 1)


def _is_sure(found: _Reversal, tried: int) -> bool:
    return not found.may_be_made_of_both and _pvalue_when_held(found) < 5 * _CLEAR / tried


def _is_turned(found: _Reversal, sample: Sample) -> bool:
    kept = found.held / found.r
    if all(column.is_yes_or_no for column in sample.transformed):  # whose odds ratio turns before its r does
        return kept < _VANISHES
    if any(column.is_category or column.is_yes_or_no for column in sample.transformed):
        return kept < 0
    is_large = _OF_TWO_NUMBERS < abs(found.held) < 1
    return kept < 0 and is_large and _pvalue_when_held(found) < _CLEAR


def which_to_quote(name: str) -> str:
    """Return the advice on a reversal. The data cannot say which of the two relations is the cause's."""
    return f"Hold {name} fixed if it is a cause of both columns, and not if it is an effect of one."


def _finding(sample: Sample, found: _Reversal, *, is_sure: bool) -> Finding:
    observations = sample.observations
    categories = [column for column in sample.transformed if column.is_category]
    about = "about " if len(observations) > PROBED_ROWS else ""
    if categories:
        message = f"The differences between the levels reverse once {found.name} is held fixed."
    else:
        numbers = f"r is then {about}{wording.signed(found.held)}, but {wording.signed(found.r)} overall"
        what = "reverses" if found.r * found.held < 0 else "all but vanishes"
        message = f"The relation {what} once {found.name} is held fixed: {numbers}."
    advice = which_to_quote(found.name)
    groups = {one.name for one in observations.other_groupings} - {one.name for one in observations.other_numbers}
    remedy: Remedy = {"control": [found.name]}
    if len(categories) == 2:
        remedy = {"by": found.name} if found.name in groups and not observations.by else {}
    has_the_column = found.name in groups or any(one.name == found.name for one in observations.other_numbers)
    found_here = Finding("simpson", "warning" if is_sure else "note", f"{message} {advice}", columns=(found.name,))
    return replace(found_here, remedy=remedy if has_the_column else {}, advice=advice, is_prominent=True)
