"""Robust intervals, against dropping and doubling rows by brute force. A benchmark measures their coverage."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from pytest import approx
from samples import correlated, panel
from scipy import stats

import corrmagic as cm

TESTS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
SKEWED = np.exp(correlated(200, seed=3))


def upper_end(statistic, table, units, leverage, most_df, confidence):
    """From the statistic with each unit dropped, and with it doubled."""
    z = np.arctanh(statistic(table))
    dropped = np.array([np.arctanh(statistic(table[units != unit])) for unit in np.unique(units)])
    doubled = np.array([np.arctanh(statistic(pd.concat([table, table[units == unit]]))) for unit in np.unique(units)])
    changes = np.minimum(np.sinh(z - dropped) * (1 + leverage / 2), np.sinh(doubled - z))
    df = min(most_df, 6 + 2 * np.sum(changes**2) ** 2 / np.sum(changes**4))
    return np.tanh(z + np.arcsinh(stats.t.ppf(0.5 + confidence / 2, df) * np.linalg.norm(changes)))


@pytest.mark.parametrize("name", TESTS)
def test_the_robust_interval_comes_from_dropping_and_doubling_each_row(name):
    table = pd.DataFrame(SKEWED.round(1).T, columns=["x", "y"])
    leverage = 1 / 200 + (name == "pearson") * (stats.zscore(table.to_numpy()) ** 2).sum(axis=1) / 400
    expected = upper_end(lambda rows: TESTS[name](rows.x, rows.y)[0], table, np.arange(200), leverage, 198, 0.9)
    robust = getattr(cm.corr("x", "y", data=table, confidence=0.9), name).robust
    assert (robust.ci[1], robust.method) == (approx(expected), "drop or double")
    assert robust.pvalue >= TESTS[name](table.x, table.y).pvalue * (1 - 1e-9)


def test_whole_groups_are_the_units_from_ten():
    data = panel()
    centred = data[["x", "y"]] - data.groupby("firm")[["x", "y"]].transform("mean")
    expected = upper_end(lambda rows: rows.corr().iloc[0, 1], centred, data.firm.to_numpy(), 1 / 12, 11, 0.95)
    robust = cm.corr("x", "y", data=data, within="firm").pearson.robust
    assert (robust.ci[1], robust.method) == (approx(expected, rel=0.02), "drop or double, by group")
    assert cm.corr("x", "y", data=data[data.firm < 9], within="firm").pearson.robust.method == "drop or double"


@pytest.mark.parametrize("name", TESTS)
@pytest.mark.parametrize("route", ["rows", "weights", "engine"])
def test_a_long_table_gets_the_textbooks_width_on_unrelated_normal_data(name, route):
    x, y = correlated(120_000, 0)
    options = {"weights": np.random.default_rng(1).uniform(0, 1, len(x))} if route == "weights" else {}
    data = pl.LazyFrame({"x": x, "y": y}) if route == "engine" else {"x": x, "y": y}
    found = getattr(cm.corr("x", "y", data=data, max_rows=1000, **options), name)
    assert np.ptp(found.robust.ci) == approx(np.ptp(found.textbook.ci), rel=0.06)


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
    assert "interval {:.3f} to {:.3f}".format(*np.divide(fan.fit.slope_ci, 10)) in fan.verdict
    assert (
        f"robust 95% CI [{low:.2f}, {high:.2f}]"
        in dict(fan.dashboard()._clipboard.store.content["entries"])["Copy sentence"]
    )
    assert fan.pearson.textbook.ci == approx(tuple(stats.pearsonr(x, y).confidence_interval()))
    assert (fan.intervals, normal.intervals) == ("robust", "textbook")
    assert "obust" not in str(normal)
    at_the_end = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3").get_prediction([1, x.max()])
    band = fan.figure().axes[0].patches[0].get_xy()
    assert np.ptp(band[band[:, 0] == x.max(), 1]) == approx(np.ptp(at_the_end.conf_int()), rel=0.1)


def test_unrelated_walks_are_seldom_significant_in_time():
    walks = np.random.default_rng(0).normal(size=(60, 2, 100)).cumsum(axis=2)
    results = [cm.corr(x, y, time=pd.date_range("2020", periods=100)).pearson for x, y in walks]
    assert sum(found.textbook.pvalue < 0.05 for found in results) > 30
    assert sum(found.pvalue < 0.05 for found in results) <= 5


def test_a_coefficient_travels_without_its_rows():
    found = cm.corr(*correlated(50_000)).pearson
    packed = pickle.dumps(found)
    assert (len(packed) < 1000, pickle.loads(packed).robust) == (True, found.robust)


def test_weights_that_leave_fewer_rows_than_groups_still_give_an_interval():
    rng = np.random.default_rng(0)
    country = np.repeat(np.arange(60), 5)
    x, noise = rng.normal(size=(2, 300))
    result = cm.corr(x, x + noise, within=country, weights=rng.lognormal(0, 2, 60)[country])
    assert result.effective_n < 60
    low, high = result.pearson.ci
    assert -1 < low < 0.5**0.5 < high < 1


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
