"""Every row's exact leave-one-out statistics, in O(n log n) for all rows together."""

import math
from dataclasses import dataclass

import numpy as np

from corrmagic.core.adjusted import AdjustedPair, kendall_reweighted
from corrmagic.core.all_pairs import cosines
from corrmagic.core.arrays import Floats, Ints, dot
from corrmagic.core.concordance import Concordance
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
        (spearman,), (kendall,) = ranks_reweighted(pair.arrangement, pair.concordance, DROP)
    return Influence(pearson, spearman, kendall, slope, cooks, hat)


def adjusted_influence(pair: AdjustedPair, controls_leverage: Floats | None) -> Influence:
    """With weights or controls. Spearman is right to first order, and the others exactly."""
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
        deleted_residuals = (dy - moments.gradient * dx) / np.where(hat < 1 - 1e-9, 1 - hat, np.nan)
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
    deleted_residuals = (dy - m.gradient * dx) / free
    # Subtracting a row that holds most of a sum cancels. At most four do, so refit without them.
    for row in np.flatnonzero((sxx < m.sxx / 2) | (syy < m.syy / 2)):
        rest = moments_of(np.delete(pair.x, row), np.delete(pair.y, row))
        pearson[row], slope[row] = rest.r, rest.gradient * rest.y.unit / rest.x.unit
        miss = pair.y[row] - rest.y.mean - slope[row] * (pair.x[row] - rest.x.mean)
        deleted_residuals[row] = miss / m.y.unit
    rounding = (4e-16 * np.abs(pair.y).max() / m.y.unit) ** 2 * n  # all that an exact line leaves
    cooks = deleted_residuals**2 * hat * (n - 2) / (2 * m.sse) if m.sse > rounding else np.full(n, np.nan)
    return pearson, slope, cooks, hat


def _above_less_below(values: Floats, sizes: Ints) -> Floats:
    """For each of the sorted rows, the sum of `values` over larger rows less that over smaller rows."""
    running = np.concatenate([[0], np.cumsum(values)])
    ends = np.cumsum(sizes)
    return np.repeat(running[-1] - running[ends] - running[ends - sizes], sizes)


def _rank_squares(sizes: Floats, own: Floats, steps: Floats) -> Floats:
    """Σ(centred doubled rank)² = (n³ − Σt³) / 3, after one row leaves or joins a group of size `own`."""
    n = float(sizes.sum())
    total = float((sizes * (n - sizes) * (n + sizes)).sum()) / 3
    is_left_constant = (len(sizes) == 2) & (own + steps == 0)
    return np.where(is_left_constant, 0, total + steps * (n - own) * (n + own + steps))


def ranks_reweighted(
    arranged: Arrangement, c: Concordance, steps: Floats, counts: Floats | None = None
) -> tuple[Floats, Floats]:
    """Spearman and Kendall, for each step and row. In a tally, for one of the row's `counts` cases."""
    y_places = arranged.then_x.rows
    cases = np.ones(len(y_places)) if counts is None else counts[arranged.rows]
    cases_by_y = np.empty_like(cases)
    cases_by_y[y_places] = cases
    x_runs, y_runs, both_runs = map(run_lengths, (arranged.then_x.tied, arranged.by_y.tied, arranged.tied_in_both))
    x_sizes, y_sizes, both_sizes = (
        np.add.reduceat(own, np.cumsum(runs) - runs)
        for own, runs in ((cases, x_runs), (cases_by_y, y_runs), (cases, both_runs))
    )
    x_group = np.repeat(x_sizes, x_runs)
    y_group = np.repeat(y_sizes, y_runs)[y_places]
    untied = c.n - x_group - y_group + np.repeat(both_sizes, both_runs)
    order = arranged.permutation
    discordant = inversions_per_item(order) if counts is None else discordant_weight_per_item(order, cases)
    score = untied - 2 * discordant  # concordant less discordant partners
    kendall = cosines(
        c.concordant - c.discordant + steps * score,
        c.pairs - c.x_ties.pairs + steps * (c.n - x_group),
        c.pairs - c.y_ties.pairs + steps * (c.n - y_group),
    )
    # With a step for row i, a doubled centred rank moves by step × sgn(x_j − x_i); expand the product of two.
    a = -_above_less_below(cases, x_runs)
    a_by_y = np.empty_like(a)
    a_by_y[y_places] = a
    b = -_above_less_below(cases_by_y, y_runs)[y_places]
    through_ranks = _above_less_below(b * cases, x_runs) + _above_less_below(a_by_y * cases_by_y, y_runs)[y_places]
    products = dot(a * cases, b) + score + steps * (a * b + through_ranks)
    spearman = cosines(products, _rank_squares(x_sizes, x_group, steps), _rank_squares(y_sizes, y_group, steps))
    by_row = np.empty((2, len(steps), len(cases)))
    by_row[:, :, arranged.rows] = spearman, kendall
    return by_row[0], by_row[1]
