"""One column against all the others."""

import numpy as np
import pandas as pd
import pytest
from dashboards import act
from pytest import approx
from samples import finding, panel
from scipy import stats

import corrmagic as cm


def table(n=200, seed=0):
    rng = np.random.default_rng(seed)
    strong, weak, turns, noise = rng.normal(size=(4, n))
    y = strong + 0.3 * weak + 1.5 * turns**2 + rng.normal(0, 0.3, n)
    return pd.DataFrame({"noise": noise, "weak": weak, "y": y, "turns": turns, "strong": strong, "name": "a"})


def test_each_column_has_its_own_rows_and_an_adjusted_p():
    data = table()
    data.loc[:30, "weak"] = np.nan
    found = cm.screen("y", data, intervals="textbook").to_frame()
    tests = [stats.pearsonr(*data[[name, "y"]].dropna().T.to_numpy()) for name in found.index]
    assert found.pearson.abs().is_monotonic_decreasing
    assert sorted(found.index) == ["noise", "strong", "turns", "weak"]
    assert found.pearson.tolist() == approx([test.statistic for test in tests])
    assert found.pearson_low.tolist() == approx([test.confidence_interval().low for test in tests])
    assert found.pearson_adjusted.tolist() == approx(stats.false_discovery_control([test.pvalue for test in tests]))
    assert found.kendall_pvalue["noise"] == approx(stats.kendalltau(data.noise, data.y).pvalue)


def test_a_relation_that_turns_is_lifted_and_a_thin_column_is_last():
    data = table().assign(thin=lambda d: d.y.where(d.index < 3))
    result = cm.screen("y", data)
    listed = [name for _, name in result.dashboard().on_screen.plots[0].y.ticks]
    assert (listed[0], listed[-1]) == ("turns", "thin")
    assert "turns" in finding(result, "curved").message


def test_williams_t_on_steigers_example():
    """Steiger (1980), case A: correlations of 0.4 and 0.5 with y, 0.1 between them, 103 rows; t = −0.8913."""
    noise = np.random.default_rng(0).normal(size=(103, 3))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0]
    wanted = np.linalg.cholesky([[1, 0.4, 0.5], [0.4, 1, 0.1], [0.5, 0.1, 1]])
    found = cm.screen("y", pd.DataFrame(white @ wanted.T, columns=["y", "a", "b"])).compare("a", "b")
    assert (found.value, found.n) == (approx(0.1), 103)
    assert found.pvalue == approx(2 * stats.t.sf(0.8913, 100), abs=1e-4)


def test_the_interval_of_a_difference_holds_it():
    covariance = [[1, 0.3, 0.6], [0.3, 1, 0.7], [0.6, 0.7, 1]]
    draws = np.random.default_rng(0).multivariate_normal([0] * 3, covariance, (300, 40))
    intervals = [cm.screen(0, rows, confidence=0.8).compare(1, 2).ci for rows in draws]
    assert np.mean([low < 0.3 < high for low, high in intervals]) == approx(0.8, abs=0.06)


def test_the_magic_takes_all_or_some_and_holds_others_fixed(ip):
    ip.variables["df"] = data = panel()
    assert set(ip.ok("%corr -d df y ~ x, age")) == {"x", "age"}
    result = ip.ok("%corr -d df y ~ * --control age")
    assert "age" not in list(result)
    assert result.to_frame().pearson["x"] == approx(cm.corr("x", "y", data=data, control="age").pearson.value)
    assert "-d" in ip.refusal("%corr df.y ~ *")
    with pytest.raises(cm.CorrmagicError, match="no column 'agee'"):
        result["agee"]


def test_an_opened_pair_copies_its_own_line_and_keeps_its_exclusions(ip):
    ip.variables["df"] = table()
    dashboard = ip.ok("%corr -d df y ~ *").dashboard()
    dashboard._open("weak")
    act(dashboard.pair, click=5)
    dashboard._open("noise")
    assert dashboard.pair.result.excluded == ()
    dashboard._open("weak")
    assert dashboard.pair.analysis.code() == "%corr -d df y ~ weak --exclude 5"
