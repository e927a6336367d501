"""Robust intervals, against a jackknife by brute force. Their coverage is measured in benchmarks/intervals.py."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from samples import correlated, panel
from scipy import stats

import corrmagic as cm

TESTS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
SKEWED = np.exp(correlated(200, seed=3))


def jackknife(estimate, without_each, most_df=None):
    """The standard error, and the degrees of freedom that the changes' kurtosis allows."""
    n = len(without_each)
    changes = np.array(without_each) - estimate
    kurtosis = np.mean(changes**4) / np.mean(changes**2) ** 2
    return np.sqrt((n - 1) * np.var(without_each)), min(most_df or n - 2, max(2, 2 * n / (kurtosis - 1)))


@pytest.mark.parametrize("name", TESTS)
def test_the_robust_interval_is_the_jackknifes_on_fishers_z(name):
    x, y = SKEWED.round(1)
    z = np.arctanh(TESTS[name](x, y).statistic)
    error, df = jackknife(z, [np.arctanh(TESTS[name](np.delete(x, i), np.delete(y, i)).statistic) for i in range(200)])
    robust = getattr(cm.corr(x, y, confidence=0.9), name).robust
    assert robust.ci == approx(np.tanh(stats.t.interval(0.9, df, z, error)))
    assert (robust.pvalue, robust.method) == (approx(2 * stats.t.sf(z / error, df)), "jackknife")


def test_whole_groups_are_left_out_from_ten():
    data = panel()
    centred = data[["x", "y"]] - data.groupby("firm")[["x", "y"]].transform("mean")
    without_each = [np.arctanh(centred[data.firm != firm].corr().iloc[0, 1]) for firm in range(12)]
    z = np.arctanh(centred.corr().iloc[0, 1])
    robust = cm.corr("x", "y", data=data, within="firm").pearson.robust
    error, df = jackknife(z, without_each, most_df=11)
    assert robust.ci == approx(np.tanh(stats.t.interval(0.95, df, z, error)))
    assert robust.method == "jackknife over groups"
    assert cm.corr("x", "y", data=data[data.firm < 9], within="firm").pearson.robust.method == "jackknife"


@pytest.mark.parametrize("name", TESTS)
@pytest.mark.parametrize("route", ["rows", "weights", "engine"])
def test_a_long_table_gets_the_textbooks_width_on_unrelated_normal_data(name, route):
    x, y = correlated(120_000, 0)
    options = {"weights": np.random.default_rng(1).uniform(0, 1, len(x))} if route == "weights" else {}
    data = pl.LazyFrame({"x": x, "y": y}) if route == "engine" else {"x": x, "y": y}
    found = getattr(cm.corr("x", "y", data=data, max_rows=1000, **options), name)
    assert np.ptp(found.robust.ci) == approx(np.ptp(found.ci), rel=0.06)


def test_rare_values_in_a_long_table_are_not_missed_by_the_sample():
    rng = np.random.default_rng(0)
    x = rng.random(100_000) < 0.001
    result = cm.corr(x, x & (rng.random(100_000) < 0.5) | (rng.random(100_000) < 0.001))
    assert result.kendall.robust.ci == approx(result.pearson.robust.ci, rel=0.02)  # on 0 and 1 they are the same


def test_the_report_and_the_sentence_lead_with_it_only_where_it_matters():
    x = np.random.default_rng(0).uniform(0, 1, 300) ** 3
    y = x + x * np.random.default_rng(1).normal(size=300)
    fan, normal = cm.corr(x, y), cm.corr(*correlated(300))
    low, high = fan.pearson.robust.ci
    assert f"*[{low:.2f}, {high:.2f}]" in str(fan)
    assert (
        f"robust 95% CI [{low:.2f}, {high:.2f}]"
        in dict(fan.dashboard()._clipboard.store.content["entries"])["Copy sentence"]
    )
    assert fan.pearson.ci == approx(tuple(stats.pearsonr(x, y).confidence_interval()))
    assert "obust" not in str(normal)
    at_the_end = [np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 1), x.max()) for i in range(300)]
    slopes = [np.polyfit(np.delete(x, i), np.delete(y, i), 1)[0] for i in range(300)]
    t = stats.t.ppf(0.975, jackknife(fan.fit.slope, slopes)[1])
    band = fan.figure().axes[0].patches[0].get_xy()
    assert np.ptp(band[band[:, 0] == x.max(), 1]) / 2 == approx(t * jackknife(0, at_the_end)[0], rel=1e-3)


def test_unrelated_walks_are_seldom_significant_in_time():
    walks = np.random.default_rng(0).normal(size=(60, 2, 100)).cumsum(axis=2)
    results = [cm.corr(x, y, time=pd.date_range("2020", periods=100)).pearson for x, y in walks]
    assert sum(found.pvalue < 0.05 for found in results) > 30
    assert sum(found.robust.pvalue < 0.05 for found in results) <= 5


def test_a_coefficient_travels_without_its_rows():
    found = cm.corr(*correlated(50_000)).pearson
    packed = pickle.dumps(found)
    assert (len(packed) < 1000, pickle.loads(packed).robust) == (True, found.robust)


def test_where_weights_and_groups_leave_the_textbook_nothing_the_robust_interval_stands_alone():
    rng = np.random.default_rng(0)
    country = np.repeat(np.arange(60), 5)
    x, noise = rng.normal(size=(2, 300))
    result = cm.corr(x, x + noise, within=country, weights=rng.lognormal(0, 2, 60)[country])
    assert result.effective_n < 60
    assert np.isnan([result.pearson.pvalue, *result.pearson.ci]).all()
    low, high = result.pearson.robust.ci
    assert low < 0.5**0.5 < high
    assert f"*[{low:.2f}, {high:.2f}]" in str(result)


@pytest.mark.parametrize("name", ["spearman", "kendall"])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_swapped_pair_leaves_no_doubt_about_the_direction(name, sign):
    """Of the 12! orders, 12 are as good as this one."""
    y = sign * np.array([0, 1, 2, 3, 5, 4, 6, 7, 8, 9, 10, 11])
    found = getattr(cm.corr(np.arange(12), y), name)
    assert min(sign * end for end in found.robust.ci) > 0.3
    assert found.robust.pvalue < 0.02
    at_its_p = getattr(cm.corr(np.arange(12), y, confidence=1 - found.robust.pvalue), name).robust
    assert min(map(abs, at_its_p.ci)) == approx(0, abs=1e-6)
