"""Whether two measurements agree, and whether probabilities hold."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from samples import codes, finding
from scipy import stats

import corrmagic as cm

RNG = np.random.default_rng(0)
A = RNG.uniform(50, 500, 200)
B = A + RNG.normal(2, 5, 200)
RISK = RNG.uniform(0, 1, 2000).round(2)
EVENT = (RNG.uniform(0, 1, 2000) < RISK).astype(int)


def test_the_bias_its_limits_and_the_concordance():
    result = cm.agree(A, B, confidence=0.9)
    (a_variance, covariance), (_, b_variance) = np.cov(A, B, bias=True)
    assert result.limits == approx(stats.norm.interval(0.9, (B - A).mean(), (B - A).std(ddof=1)))
    assert result.bias_ci == approx(stats.ttest_rel(B, A).confidence_interval(0.9))
    assert result.concordance == approx(2 * covariance / (a_variance + b_variance + result.bias**2))
    assert codes(result) == []


@pytest.mark.parametrize(
    ("b", "code"),
    [
        (A * np.exp(RNG.normal(0, 0.05, 200)), "uneven-spread"),
        (A * np.exp(RNG.normal(0.1, 0.02, 200)), "biased"),
        (np.where(np.arange(200) == 7, B * 10, B), "influential"),
    ],
)
def test_each_warning_leads_to_limits_that_hold(b, code):
    assert codes(cm.agree(A, b, **finding(cm.agree(A, b), code).remedy), "warning") == []


def test_the_magic_with_groups_and_its_refusals(ip):
    ip.variables["df"] = {"a": A, "b": B, "site": ["x", "y"] * 100}
    assert ip.ok("%corr df --agree --by site").groups["y"].bias == approx((B - A)[1::2].mean())
    assert "--log xy" in ip.refusal("%corr -d df a b --agree --log x")
    assert "two or more measurements" in ip.refusal("%corr -d df a --agree")


@pytest.mark.parametrize("max_rows", [10_000, 500])
def test_auc_and_brier(max_rows):
    result = cm.score("event", "risk", data=pl.LazyFrame({"event": EVENT, "risk": RISK}), max_rows=max_rows)
    ones, zeros = RISK[EVENT == 1], RISK[EVENT == 0]
    assert result.auc == approx(stats.mannwhitneyu(ones, zeros).statistic / len(ones) / len(zeros))
    assert result.brier == approx(np.mean((RISK - EVENT) ** 2))
    assert "biased" not in codes(result)


def test_what_is_no_probability_has_no_brier_score():
    assert cm.score(EVENT, 5 * RISK).auc == approx(cm.score(EVENT, RISK).auc)
    assert np.isnan([cm.score(EVENT, 5 * RISK).brier, cm.score(A, B).auc]).all()


def test_the_calibration_curve_shows_probabilities_that_are_off():
    result = cm.score(EVENT, RISK**2)
    curve = result.dashboard().on_screen.plots[1].marks[-1]
    assert curve.y == approx(np.sqrt(curve.x), abs=0.08)
    assert "probabilities" in finding(result, "biased").message


def test_a_miss_has_one_sign_in_the_table_and_the_plot():
    report = cm.score([1, 2, 3, 4], [1, 2, 204, 4]).dashboard().on_screen
    assert report.more[0].rows[0][-1] == "201"
    assert max(mark.y.max(initial=0) for mark in report.plots[1].marks) == 201
