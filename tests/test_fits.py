"""The curves and the robust line, against scipy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from pytest import approx
from samples import codes, finding, tied_pairs
from scipy import optimize, stats

import corrmagic as cm

# name: (the curve, its true parameters)
CURVES = {
    "quadratic": (lambda x, a, b, c: a + b * x + c * x * x, (4, -3, 0.4)),
    "exponential": (lambda x, a, b: a * np.exp(b * x), (30, -0.35)),
    "power": (lambda x, a, b: a * x**b, (-0.3, 1.9)),
    "saturating": (lambda x, top, half: top * x / (half + x), (25, 1.5)),
    "logistic": (
        lambda x, left, right, middle, width: left + (right - left) / (1 + np.exp((middle - x) / width)),
        (20, 3, 6, 0.7),
    ),
}


def noisy(name, n, seed=0):
    curve, truth = CURVES[name]
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.2, 10, n)
    return x, curve(x, *truth) + rng.normal(0, 0.8, n)


@pytest.mark.parametrize("n", [40, 30_000])
@pytest.mark.parametrize("name", CURVES)
def test_a_curve_finds_the_least_squares_parameters_without_a_start(name, n):
    curve, truth = CURVES[name]
    x, y = noisy(name, n)
    expected, covariance = optimize.curve_fit(curve, x, y, truth, xtol=1e-14, ftol=1e-14)
    result = cm.corr(x, y, fit=name)
    assert result.model.params.tolist() == approx(expected, rel=1e-6)
    assert result.model.se.tolist() == approx(np.sqrt(covariance.diagonal()), rel=1e-4)
    left = y - curve(x, *expected)
    assert (result.model.rmse, result.model.r2) == approx((np.sqrt(np.mean(left**2)), 1 - np.mean(left**2) / y.var()))
    assert result.predict(3).value.item() == approx(curve(3, *expected), rel=1e-6)
    assert result.fit == cm.corr(x, y).fit
    assert "curved" not in codes(result)


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_a_curve_does_not_depend_on_the_units_and_fits_exact_data(name, scale):
    curve, truth = CURVES[name]
    x, y = noisy(name, 40)
    assert cm.corr(x * scale, y / scale, fit=name).model.r2 == approx(cm.corr(x, y, fit=name).model.r2)
    assert cm.corr(x, curve(x, *truth), fit=name).model.params.tolist() == approx(truth, rel=1e-9)


def test_a_parabola_has_the_intervals_of_its_regression_also_far_from_zero_and_with_weights():
    x, y = noisy("quadratic", 50)
    expected = sm.OLS(y, np.vander(x, 3)).fit().get_prediction(np.vander([2.0, 12], 3)).summary_frame()
    found = cm.corr(x + 1e7, y, fit="quadratic").predict(np.array([2, 12]) + 1e7)
    assert found.iloc[:, :5].to_numpy() == approx(expected.drop(columns="mean_se").to_numpy(), rel=1e-6)
    assert found.extrapolated.tolist() == [False, True]
    weighted = sm.WLS(y, np.vander(x, 3, increasing=True), weights=x).fit()
    assert cm.corr(x, y, fit="quadratic", weights=x).model.params.tolist() == approx(weighted.params)


def test_the_free_curve_is_as_smooth_as_the_data():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 10, 400))
    for truth in (2 * x, 3 * np.sin(2 * x)):
        fitted = cm.corr(x, truth + rng.normal(size=400), fit="curve").predict(x).value
        assert np.sqrt(np.mean((fitted - truth) ** 2)) < 0.3


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("saturating", np.arange(1.0, 30), np.arange(1.0, 30) ** 1.5),
        ("logistic", np.arange(30.0), np.exp(np.arange(30.0) / 5)),
        ("logistic", [1, 2, 3] * 4, [1, 5, 6] * 4),
    ],
)
def test_a_curve_that_cannot_be_fitted_says_so_and_is_not_drawn(name, x, y):
    result = cm.corr(x, y, fit=name)
    assert finding(result, "no-fit").remedy == {"fit": "curve"}
    assert result.model.params.isna().all()
    assert all(len(line.get_xdata()) == 2 for line in result.figure().axes[0].lines)
    with pytest.raises(cm.CorrmagicError, match="nothing to predict from"):
        result.predict(1)


def test_each_group_gets_its_own_curve():
    x, y = noisy("saturating", 60)
    result = cm.corr(np.tile(x, 2), np.append(y, 2 * y), by=np.repeat(["a", "b"], 60), fit="saturating")
    assert (result.groups["b"].model.params / result.groups["a"].model.params).tolist() == approx([2, 1])


@pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning:scipy")  # in its interval, which is not used
@given(tied_pairs())
def test_the_robust_line_is_theil_and_sens(columns):
    expected = stats.theilslopes(*columns[::-1], method="joint")
    assert cm.corr(*columns, fit="robust").model.params.tolist() == approx(
        [expected.intercept, expected.slope], abs=1e-9
    )


@pytest.mark.parametrize("n", [1201, 1202, 1204])
@pytest.mark.parametrize("kind", ["continuous", "rounded", "ratings", "far rows", "exact", "flat", "two slopes"])
def test_the_median_slope_is_exact_without_listing_the_slopes(kind, n):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    x, y = {
        "continuous": (x, x + noise),
        "rounded": (x.round(2), (0.7 * x + noise).round(1)),
        "ratings": (x.round(), (x + noise).round()),
        "far rows": (x**5, x + 1 / noise),
        "exact": (x, 0.3 * x),
        "flat": (x, noise > 1.5),
        "two slopes": (np.arange(n) % 2, np.arange(n) % 4 == 1),
    }[kind]
    expected = stats.theilslopes(y.astype(float), x.astype(float))
    model = cm.corr(x, y, fit="robust").model
    assert model.params["slope"] == approx(expected.slope, rel=1e-11, abs=1e-14)
    if kind == "continuous":
        assert model.se["slope"] == approx((expected.high_slope - expected.low_slope) / 3.92, rel=0.1)


def test_growth_over_dates():
    days = pd.date_range("2024-01-01", periods=50)
    result = cm.corr(days, 5 * np.exp(0.1 * np.arange(50)), fit="exponential")
    assert result.model.params["b"] == approx(0.1)
    assert result.predict("2024-01-11").value.item() == approx(5 * np.e)
