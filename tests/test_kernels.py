"""The quick ways of counting and fitting, against brute force."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from corrmagic.core.kernels.inversions import inversions, inversions_per_item
from corrmagic.core.pair import Pair
from corrmagic.core.splines import best_curve, knots_for, natural_basis
from corrmagic.core.within import within_groups


@pytest.mark.parametrize("n", [1, 2, 256, 257, 1024, 1025, 2100])
def test_each_item_counts_its_own_inversions(n):
    orders = np.array([np.random.default_rng(seed).permutation(n) for seed in range(3)])
    places = np.arange(n)
    expected = [((order[:, None] > order) != (places[:, None] > places)).sum(axis=1) for order in orders]
    assert (inversions_per_item(orders) == expected).all()
    assert (inversions_per_item(orders[0]) == expected[0]).all()


@pytest.mark.parametrize("n", [1201, 4096, 4097, 16_385, 32_769, 262_145])
def test_inversions_are_counted_with_digits_of_any_length(n):
    order = np.random.default_rng(n).permutation(n)
    assert inversions(order) == round((1 - stats.kendalltau(np.arange(n), order).statistic) * n * (n - 1) / 4)


@pytest.mark.parametrize("digits", [(9, 9), (1, 9), (9, 1), (1, 1)])
def test_rows_are_taken_out_of_a_counted_pair(digits):
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 1500))
    x, y = x.round(digits[0]), (x + noise).round(digits[1])
    whole = Pair(x, y)
    assert whole.concordance.n == 1500
    is_kept = random.random(1500) > 0.04
    part = whole.without(is_kept, x[is_kept], y[is_kept])
    counted = part.concordance
    assert counted.tau_b == approx(stats.kendalltau(part.x, part.y).statistic, rel=1e-12)
    assert counted.rho == approx(stats.spearmanr(part.x, part.y).statistic, rel=1e-12)
    assert (part.arrangement.rows == np.lexsort((part.y, part.x))).all()


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_curve_through_tied_rows_is_the_least_squares_one(is_weighted):
    random = np.random.default_rng(1)
    x = random.integers(0, 4, 80) ** 2.0  # so few values allow only the simplest spline
    y = np.sqrt(x) + random.normal(0, 0.3, 80)
    weights = random.uniform(1, 3, 80) if is_weighted else np.ones(80)
    basis = natural_basis(x, knots_for(np.unique(x), 2)).T * weights[:, None]
    left, by_line = (y * weights - part @ np.linalg.lstsq(part, y * weights)[0] for part in (basis, basis[:, :2]))
    curve = best_curve(x, y, weights if is_weighted else None)
    assert curve.residuals == approx(left)
    assert curve.pvalue == approx(stats.f.sf((by_line @ by_line / (left @ left) - 1) * 77, 1, 77))


def test_each_grouping_leaves_what_its_own_lines_leave():
    random = np.random.default_rng(2)
    x, y = stats.zscore(random.normal(size=(2, 60)), axis=1)
    codes = np.array([random.integers(0, 2, 60), random.choice([0, 3, 5], 60)])
    for found, own in zip(within_groups(x, y, codes), codes, strict=True):
        groups = [own == code for code in np.unique(own)]
        assert found.sizes == sorted(map(sum, groups), reverse=True)
        assert found.left_in_y == approx(sum(np.polyfit(x[one], y[one], 1, full=True)[1][0] for one in groups))
        inside = (np.concatenate([values[one] - values[one].mean() for one in groups]) for values in (x, y))
        assert found.r == approx(stats.pearsonr(*inside).statistic)
