"""Every row's exact leave-one-out statistics, in O(n log n) for all rows together."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corrmagic.core.adjusted import AdjustedPair, kendall_reweighted
from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.kernels.inversions import inversions_per_item
from corrmagic.core.kernels.weighted import discordant_weight_per_item
from corrmagic.core.models.line import leverage
from corrmagic.core.moments import moments_of
from corrmagic.core.pair import Pair
from corrmagic.core.ranks import Arrangement, run_lengths
from corrmagic.core.reweighting import DROP


@dataclass(frozen=True, eq=False)
class Influence:
    pearson: Floats
    spearman: Floats
    kendall: Floats
    slope: Floats
    cooks: Floats
    leverage: Floats


def influence_of(pair: Pair) -> Influence:
    if len(pair.x) < 3:
        return Influence(*np.full((6, len(pair.x)), np.nan))
    with np.errstate(divide="ignore", invalid="ignore"):
        pearson, slope, cooks, hat = _linear(pair)
        ranks = ranks_reweighted(pair.arrangement, DROP)
    spearman, kendall = np.empty((2, len(pair.x)))
    spearman[pair.arrangement.rows] = ranks["spearman"].reweighted
    kendall[pair.arrangement.rows] = ranks["kendall"].reweighted
    return Influence(pearson, spearman, kendall, slope, cooks, hat)


def adjusted_influence(pair: AdjustedPair, controls_leverage: Floats | None) -> Influence:
    """The influence of each row under weights or controls. Spearman's is right to first order, and the rest exact."""
    moments = pair.moments
    undefined = np.full(len(pair.x), np.nan)
    if len(pair.x) < 3 or math.isnan(moments.r):
        return Influence(*[undefined] * 6)
    weights = np.ones(len(pair.x)) if pair.weights is None else pair.weights
    held = weights / moments.n if controls_leverage is None else controls_leverage
    dx = moments.x.deviations(pair.x)
    dy = moments.y.deviations(pair.y)
    hat = held + weights * dx * dx / moments.sxx
    with np.errstate(divide="ignore", invalid="ignore"):
        # A row that is alone in its group has been fitted exactly, and changes nothing.
        share = np.where(held < 1 - 1e-9, weights / (1 - held), 0)
        sxx, syy, sxy = moments.sxx - share * dx * dx, moments.syy - share * dy * dy, moments.sxy - share * dx * dy
        sxx[sxx < 1e-13 * moments.sxx] = np.nan
        slope = sxy / sxx * moments.y.unit / moments.x.unit
        deleted_residuals = (dy - moments.slope * dx) / np.where(hat < 1 - 1e-9, 1 - hat, np.nan)
        variance = moments.sse / (len(pair.x) - 2 - moments.controlled) if len(dx) > 2 + moments.controlled else np.nan
        cooks = weights * deleted_residuals**2 * hat / ((2 + moments.controlled) * variance)
    kendall = kendall_reweighted(*pair.keys, weights, DROP)[1][0] if pair.concordance else undefined
    return Influence(cosines(sxy, sxx, syy), pair.spearman_reweighted(DROP)[0], kendall, slope, cooks, hat)


def _linear(pair: Pair) -> tuple[Floats, Floats, Floats, Floats]:
    m, n = pair.moments, len(pair.x)
    dx, dy = m.x.deviations(pair.x), m.y.deviations(pair.y)
    share = n / (n - 1)
    sxx, syy, sxy = m.sxx - share * dx * dx, m.syy - share * dy * dy, m.sxy - share * dx * dy
    pearson = cosines(sxy, sxx, syy)
    slope = sxy / sxx * m.y.unit / m.x.unit
    hat = leverage(m, pair.x)
    free = 1 - hat
    deleted_residuals = (dy - m.slope * dx) / free
    # Subtracting a row that holds most of a sum cancels. At most four do, so refit without them.
    for row in np.flatnonzero((sxx < m.sxx / 2) | (syy < m.syy / 2)):
        rest = moments_of(np.delete(pair.x, row), np.delete(pair.y, row))
        pearson[row], slope[row] = rest.r, rest.slope * rest.y.unit / rest.x.unit
        error = pair.y[row] - rest.y.mean - slope[row] * (pair.x[row] - rest.x.mean)
        deleted_residuals[row] = error / m.y.unit
    rounding = (4e-16 * np.abs(pair.y).max() / m.y.unit) ** 2 * n  # all that an exact line leaves
    cooks = deleted_residuals**2 * hat * (n - 2) / (2 * m.sse) if m.sse > rounding else np.full(n, np.nan)
    return pearson, slope, cooks, hat


class Reweighted(NamedTuple):
    value: Floats  # with all rows as they are
    reweighted: Floats  # for each step and row


def _above_less_below(values: Floats, runs: Ints) -> Floats:
    """For each of the sorted rows, the sum of `values` over larger rows less that over smaller rows."""
    running = np.zeros(values.size + 1)
    values.cumsum(out=running[1:])
    ends = runs.cumsum()
    at_the_ends = running[:: values.shape[-1]]
    of_each_pair = (at_the_ends[1:] + at_the_ends[:-1]).reshape(*values.shape[:-1], 1)
    found: Floats = of_each_pair - (running[ends] + running[ends - runs]).repeat(runs).reshape(values.shape)
    return found


def _group_sizes(cases: Floats, runs: Ints) -> Floats:
    """The number of cases that tie with each of the sorted rows."""
    if len(runs) == cases.size:
        return cases
    return np.add.reduceat(cases.ravel(), runs.cumsum() - runs).repeat(runs).reshape(cases.shape)


def _total(values: Floats, cases: Floats) -> Floats:
    total: Floats = (values * cases).sum(axis=-1, keepdims=True)
    return total


def _rank_squares(own: Floats, cases: Floats, n: Floats, steps: Floats) -> Floats:
    """Σ(centred doubled rank)² = (n³ − Σt³) / 3, after one row leaves or joins a group of size `own`."""
    others = n - own
    squares: Floats = _total(others * (n + own), cases) / 3 + steps * others * (n + own + steps)
    largest = own.max(axis=-1, keepdims=True)
    if (largest == n - 1).any():  # rounding must not hide that a constant is left
        squares[(own + steps == 0) & (largest == others)] = 0
    return squares


def ranks_reweighted(
    arranged: Arrangement, steps: Floats, counts: Floats | None = None, pairs: int | None = None
) -> dict[str, Reweighted]:
    """Spearman and Kendall, with the rows in their arranged order. In a tally, a step is for one of a row's cases.

    With `pairs`, so many pairs of equal length are arranged end to end, and each gets a row of every array.
    """
    y_indexes = arranged.then_x.rows if pairs is None else arranged.then_x.rows.reshape(pairs, -1)

    def by_y(values: Floats) -> Floats:
        in_order = np.empty(values.size)
        in_order[y_indexes] = values
        return in_order.reshape(values.shape)

    cases = np.ones(y_indexes.shape) if counts is None else counts[arranged.rows]
    cases_by_y = cases if counts is None else by_y(cases)
    n = cases.sum(axis=-1, keepdims=True)
    x_runs, y_runs, both_runs = map(run_lengths, (arranged.then_x.tied, arranged.by_y.tied, arranged.tied_in_both))
    x_group = _group_sizes(cases, x_runs)
    y_group = _group_sizes(cases_by_y, y_runs).take(y_indexes)
    order = arranged.permutation.reshape(y_indexes.shape)
    order = order - order.min(axis=-1, keepdims=True)
    discordant = inversions_per_item(order) if counts is None else discordant_weight_per_item(order, cases)
    untied_in_x, untied_in_y = n - x_group, n - y_group
    score = untied_in_x - y_group + _group_sizes(cases, both_runs) - 2 * discordant  # concordant less discordant
    terms = (score, untied_in_x, untied_in_y)
    totals = [_total(term, cases) / 2 for term in terms]
    kendall = Reweighted(cosines(*totals), cosines(*(total + steps * term for total, term in zip(totals, terms))))

    # With a step for row i, a doubled centred rank moves by step × sgn(x_j − x_i); expand the product of two.
    a = -_above_less_below(cases, x_runs)
    b = -_above_less_below(cases_by_y, y_runs).take(y_indexes)
    through_ranks = _above_less_below(b * cases, x_runs) + _above_less_below(by_y(a * cases), y_runs).take(y_indexes)
    product = _total(a * b, cases)
    squares = (_rank_squares(own, cases, n, steps) for own in (x_group, y_group))
    rho = cosines(product, _total(a * a, cases), _total(b * b, cases))
    return {
        "spearman": Reweighted(rho, cosines(product + score + steps * (a * b + through_ranks), *squares)),
        "kendall": kendall,
    }
