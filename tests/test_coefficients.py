from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from unittest import mock

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from pytest import approx
from samples import codes, correlated, tied_pairs
from scipy import stats

import corrmagic as cm
from corrmagic.core import kernels

pytestmark = pytest.mark.usefixtures("either_path")
NAN = float("nan")


def values(result):
    return [result.pearson.value, result.spearman.value, result.kendall.value]


def by_scipy(x, y):
    return [stats.pearsonr(x, y), stats.spearmanr(x, y), stats.kendalltau(x, y)]


def exact_r(x, y):
    x, y = ([Fraction(v) for v in column] for column in (x, y))
    dx, dy = ([v - sum(column) / len(column) for v in column] for column in (x, y))
    sxy = sum(a * b for a, b in zip(dx, dy))
    return (1 if sxy > 0 else -1) * float(sxy**2 / sum(a * a for a in dx) / sum(b * b for b in dy)) ** 0.5


@given(tied_pairs(fewest=10))
def test_coefficients_and_p_values_equal_scipy(pair):
    result, (pearson, spearman, kendall) = cm.corr(*pair, intervals="textbook"), by_scipy(*pair)
    if all(len(set(column)) == len(column) < 50 for column in pair):
        kendall = stats.kendalltau(*pair, method="exact")
    for ours, theirs in zip((result.pearson, result.spearman, result.kendall), (pearson, spearman, kendall)):
        assert (ours.value, ours.pvalue) == approx(tuple(theirs), rel=1e-9, abs=1e-13)
    assert result.pearson.ci == approx(tuple(pearson.confidence_interval()), abs=1e-12)


@given(tied_pairs())
def test_pair_counts_equal_brute_force(pair):
    signs = [np.sign((a - c) * (b - d)) for (a, b), (c, d) in combinations(zip(*pair), 2)]
    kendall = cm.corr(*pair).kendall
    assert (kendall.concordant, kendall.discordant) == (signs.count(1), signs.count(-1))
    assert kendall.tau_a == approx(np.mean(signs))


@settings(max_examples=25)
@given(tied_pairs(most=6))
def test_small_samples_get_permutation_p_values(pair):
    x, y = pair
    shuffles = np.array(list(permutations(stats.rankdata(y))))
    spearman = np.abs((shuffles - shuffles.mean()) @ stats.rankdata(x))
    kendall = np.abs([(np.sign(x[:, None] - x) * np.sign(s[:, None] - s)).sum() for s in shuffles])
    result = cm.corr(x, y, intervals="textbook")
    assert result.spearman.pvalue == approx(np.mean(spearman >= spearman[0] - 1e-9))
    assert result.kendall.pvalue == approx(np.mean(kendall >= kendall[0]))


def test_nine_rows_are_still_exact():
    x, y = correlated(9)
    assert cm.corr(x, y).kendall.pvalue == approx(stats.kendalltau(x, y, method="exact").pvalue)
    assert cm.corr(range(9), range(9)).spearman.pvalue == approx(2 / 362880)


SHAPES = {
    "continuous": lambda x, y: (x, y),
    "rounded": lambda x, y: (x.round(1), y.round(1)),
    "five-point": lambda x, y: (np.clip(x.round(), -2, 2), np.clip(y.round(), -2, 2)),
    "ties in x": lambda x, y: (x.round(), y),
    "ties in y": lambda x, y: (x, y.round(4)),
    "one off the grid": lambda x, y: (np.append(x[1:].round(), 0.25), np.append(y[1:].round(1), 0.31)),
    "signed zeros": lambda x, y: (np.where(abs(x) < 1, x * 0, x), y),
    "near-equal beside huge": lambda x, y: (np.append(1 + x[1:] * 1e-13, -1e9), y),
    "sorted": lambda x, y: (np.sort(x), -np.sort(y)),
}


@pytest.mark.parametrize("n", [257, 5000, 70_001])
@pytest.mark.parametrize("shape", SHAPES)
def test_long_columns_equal_scipy(shape, n):
    x, y = SHAPES[shape](*correlated(n, 0.02))
    result, theirs = cm.corr(x, y), by_scipy(x, y)
    assert values(result) == approx([t.statistic for t in theirs], abs=1e-12)
    assert result.kendall.pvalue == approx(theirs[2].pvalue, rel=1e-8)


def test_the_line_and_its_predictions_equal_statsmodels():
    x, y = correlated(40)
    model, result = sm.OLS(y, sm.add_constant(x)).fit(), cm.corr(x, y, confidence=0.9)
    fit = result.fit
    assert [fit.intercept, fit.slope, fit.slope_se] == approx([*model.params, model.bse[1]], rel=1e-12)
    assert [fit.r2, fit.adj_r2] == approx([model.rsquared, model.rsquared_adj], rel=1e-12)
    assert [fit.ss_total, fit.ss_regression, fit.ss_residual] == approx([model.centered_tss, model.ess, model.ssr])
    assert [fit.sxx, fit.sxy, fit.syy] == approx(39 * np.cov(x, y)[np.triu_indices(2)])
    at = [-9.0, 0.1, x.max()]
    theirs = model.get_prediction(sm.add_constant(at)).summary_frame(0.1).drop(columns="mean_se")
    ours = result.predict(at)
    assert ours.iloc[:, :5].to_numpy() == approx(theirs.to_numpy(), rel=1e-11)
    assert ours.extrapolated.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3], [1, 1 + 2**-52, 1 + 3 * 2**-52]),
        ([1e-200, 2e-200, 4e-200], [1, 3, 2]),
        ([5e-324, 1e-323, 2e-323], [1, 3, 2]),
        ([1.7e308, -1.7e308, 1e308, 0], [1e-300, 3e-300, 2e-300, 7e-300]),
        (1.7e12 + 1000 * np.arange(5), [1, 3, 2, 5, 4]),
        (2**60 + np.arange(5), [1, 3, 2, 5, 4]),
        (np.uint64(2**64 - 9) + np.arange(5, dtype=np.uint64), [1, 3, 2, 5, 4]),
        ([10**40 + i for i in (0, 1, 5, 7)], [1, 3, 2, 5]),
        (np.array([-(2**63), 2**62, 2**62 + 1, 2**62 + 2]), [4, 1, 3, 2]),
    ],
)
def test_extreme_magnitudes_equal_exact_arithmetic(x, y):
    listed = x.tolist() if isinstance(x, np.ndarray) else x
    ranks = [sorted(listed).index(value) for value in listed]
    result = cm.corr(x, y)
    expected = [exact_r(listed, y), stats.spearmanr(ranks, y)[0], stats.kendalltau(ranks, y)[0]]
    assert values(result) == approx(expected, rel=1e-14)
    assert "●" in str(result)


def test_an_offset_is_chosen_after_rows_are_dropped():
    assert cm.corr([0, *range(2**60, 2**60 + 5)], [NAN, 1, 3, 2, 5, 4]).pearson.value == approx(0.8)


def test_epoch_milliseconds():
    result = cm.corr(1.7e12 + 1000 * np.arange(5), [1, 3, 2, 5, 4])
    assert [result.fit.slope, result.fit.r2, result.pearson.pvalue] == approx([0.0008, 0.64, 0.10408803866182786])


@pytest.mark.parametrize(("x", "y"), [([0.1] * 3, [0.7] * 3), ([3, 1, 4, 2, NAN], [5, 5, 5, 5, 9])])
def test_a_constant_column_has_no_correlation(x, y):
    result = cm.corr(x, y)
    assert np.isnan(values(result)).all()
    assert "constant" in codes(result, "warning")


def test_two_points_fit_a_line_and_prove_nothing():
    result = cm.corr([1, 2], [5, 9])
    assert (result.pearson.value, result.fit.slope, result.fit.intercept, result.kendall.pvalue) == (1, 4, 1, 1)
    assert codes(result) == ["small-n"]


def test_rows_are_dropped_before_ranking():
    result = cm.corr([1, 2, 2, NAN, 5, 7], [2, 1, 4, 3, NAN, 9])
    assert values(result) == approx([t.statistic for t in by_scipy([1, 2, 2, 7], [2, 1, 4, 9])])
    assert (result.n, result.dropped, result.findings[-1].rows) == (4, 2, (3, 4))


def test_an_infinity_is_dropped():
    result = cm.corr([1, 2, 3, 4, np.inf], [2, 3, 4, 5, 1])
    assert (values(result), result.dropped) == ([1, 1, 1], 1)
    assert "dropped-rows" in codes(result)


def test_exact_p_values_of_tiny_samples():
    ordered = cm.corr([1, 2, 3, 4], [10, 20, 30, 99])
    assert [ordered.spearman.pvalue, ordered.kendall.pvalue] == approx([1 / 12, 1 / 12])
    tied = cm.corr([1, 1, 2, 2, 3], [1, 2, 2, 3, 3])
    assert [*values(tied), tied.kendall.pvalue, tied.kendall.tau_a] == approx([11 / 14, 29 / 36, 0.75, 1 / 6, 0.6])
    central = cm.corr([1, 2, 3, 4], [2, 4, 1, 3]).kendall
    assert (central.value, central.pvalue) == (0, 1)


def test_unequal_lengths_are_refused():
    with pytest.raises(cm.CorrmagicError, match="3 values and y has 4"):
        cm.corr([1, 2, 3], [2, 4, 6, -50])


def test_a_log_scale_drops_what_has_no_logarithm_and_warns():
    x, y = np.array([0, 1, 10, 200, 3000.0]), np.array([5, 2, 30, 40, 900.0])
    result = cm.corr(x, y, log="xy")
    line = stats.linregress(np.log10(x[1:]), np.log10(y[1:]))
    assert [result.fit.slope, result.pearson.value] == approx([line.slope, line.rvalue])
    assert "dropped-rows" in codes(result, "warning")
    assert result.predict(100).value.item() == approx(10 ** (line.intercept + 2 * line.slope))


def test_a_broken_numba_changes_only_the_speed(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(kernels, "_LOADING_PAYS_FROM", 1)
    monkeypatch.setattr(kernels, "load_compiled", cache(kernels.load_compiled.__wrapped__))
    monkeypatch.setattr(kernels, "import_module", mock.Mock(side_effect=OSError("no LLVM")))
    x, y = correlated(500)
    assert cm.corr(x, y).kendall.value == approx(stats.kendalltau(x, y)[0])
    kernels.import_module.assert_called_once()


def test_each_rank_coefficient_has_its_own_interval():
    x, y = correlated(40)
    result, rho, tau = cm.corr(x, y, confidence=0.9), stats.spearmanr(x, y)[0], stats.kendalltau(x, y)[0]
    for ours, value, variance in ((result.spearman, rho, (1 + rho**2 / 2) / 37), (result.kendall, tau, 0.437 / 36)):
        assert ours.textbook.ci == approx(
            np.tanh(stats.norm.interval(0.9, np.arctanh(value), variance**0.5)), rel=1e-12
        )


@pytest.mark.parametrize("levels", [(2, 2), (2, 200), (5, 5)])
def test_kendalls_interval_is_as_wide_as_tau_varies_with_these_ties(levels):
    rng = np.random.default_rng(0)
    x, y = (rng.integers(0, count, 200) for count in levels)
    shuffled = [stats.kendalltau(x, rng.permutation(y))[0] for _ in range(1500)]
    low, high = np.arctanh(cm.corr(x, y).kendall.textbook.ci)
    assert (high - low) / 2 == approx(stats.norm.ppf(0.975) * np.std(shuffled), rel=0.05)
