"""What pairs, tables and screens say under their options, against pandas and statsmodels."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import codes
from scipy import stats

import corrmagic as cm


@pytest.fixture
def panel():
    """Twelve firms of ten years, each at its own level."""
    rng = np.random.default_rng(0)
    firm, year = np.divmod(np.arange(120), 10)
    x, noise, z = rng.normal(size=(3, 120))
    return pd.DataFrame({"firm": firm, "year": year, "x": x + 9 * firm, "y": x + noise - 9 * firm, "z": z})


@pytest.mark.parametrize("time", [{}, {"time": "year"}])
def test_changes_stay_inside_the_units(panel, time):
    steps = panel.groupby("firm")[["x", "y"]].diff().dropna()
    result = cm.corr("x", "y", data=panel, changes=True, cluster="firm", **time)
    assert (result.n, result.pearson.value) == approx((len(steps), steps.x.corr(steps.y)))


def test_one_series_runs_through_its_units(panel):
    assert cm.corr("x", "y", data=panel.assign(day=range(120)), changes=True, cluster="firm", time="day").n == 119


def test_units_that_take_turns_need_their_times(panel):
    with pytest.raises(cm.CorrmagicError, match="one series or several"):
        cm.corr("x", "y", data=panel, changes=True, cluster="year")


def test_groups_of_units_are_not_tested_by_their_rows(panel):
    assert "p =" not in cm.corr("x", "y", data=panel.assign(arm=panel.firm % 2), within="firm", by="arm").verdict


def test_before_and_after_in_the_same_units_is_as_sure_as_the_paired_test(panel):
    paired = panel[panel.year < 2].assign(y=lambda rows: rows.firm + rows.year + rows.z / 2)
    theirs = stats.ttest_rel(paired.y[1::2], paired.y[::2]).confidence_interval()
    assert cm.corr("year", "y", data=paired, cluster="firm").difference.ci == approx(theirs, abs=0.15)


@pytest.mark.parametrize("y", ["y", "yes"])
def test_weights_that_only_differ_between_levels_cost_them_no_rows(y):
    table = pd.DataFrame({"level": np.repeat(list("abc"), 300), "w": np.repeat([20.0, 1, 1], 300)})
    table["y"] = np.random.default_rng(1).normal(size=900) + 0.4 * (table.level == "c")
    table["yes"] = table.y > 0.5
    plain = cm.corr("level", y, data=table, intervals="robust")
    weighted = cm.corr("level", y, data=table, weights="w")
    assert weighted.means.to_numpy() == approx(plain.means.to_numpy())
    assert weighted.strength.pvalue == approx(plain.strength.pvalue)
    assert 0 < weighted.strength.ci[0] < 0.8 * weighted.strength.value
    if y == "y":
        rows = table.y[table.level == "c"]
        assert tuple(weighted.means.loc["c", ["ci_low", "ci_high"]]) == approx(
            stats.ttest_1samp(rows, 0).confidence_interval()
        )


@pytest.mark.parametrize("fit", ["exponential", "power", "saturating"])
def test_a_curve_that_needs_a_zero_is_not_fitted_to_residuals(panel, fit):
    with pytest.raises(cm.CorrmagicError, match="has no zero"):
        cm.corr("x", "y", data=panel, fit=fit, control="z")


def test_a_peak_is_not_called_the_highest():
    x = np.linspace(0, 10, 200)
    verdict = cm.corr(x, np.where(x < 3, x, np.where(x < 6, 6 - x, x - 6)), fit="curve").verdict
    assert "is highest" not in verdict
    assert "has a" in verdict or "is lowest" in verdict


def test_a_prediction_comes_first_also_under_a_warning(panel):
    result = cm.corr("z", "y", data=panel.assign(y=np.exp(panel.z)), predict=1)
    line = smf.ols("np.exp(z) ~ z", panel).fit()
    assert result.verdict.startswith(f"At z = 1, the predicted y is {line.params.sum():.4g}")
    assert "But " in result.verdict


def test_an_engine_sees_that_the_newest_row_stands_first(panel):
    table = pl.from_pandas(panel.assign(date=pd.date_range("2020", periods=120)[::-1])).lazy()
    with pytest.raises(cm.CorrmagicError, match="newest row"):
        cm.corr("x", "y", data=table, lag=1)


def test_adjusted_means_are_not_said_to_hold_in_each_group(panel):
    verdict = cm.corr("late", "y", data=panel.assign(late=panel.year > 4), within="firm").verdict
    assert verdict.startswith("With firm held fixed, y averages")


@pytest.mark.parametrize(
    "levels",
    [
        ["StronglyDisagree", "Disagree", "Agree", "StronglyAgree"],
        ["poor", "fair", "good", "very.good"],
        ["Too Little", "About Right", "Too Much"],
    ],
)
def test_a_scale_keeps_its_order_however_its_words_are_joined(levels):
    steps = np.arange(60) % len(levels)
    y = steps + np.random.default_rng(0).normal(size=60)
    assert cm.corr([levels[step] for step in steps], y).spearman.value == approx(stats.spearmanr(steps, y)[0])


def test_a_table_and_a_screen_say_that_they_took_logarithms(panel):
    table = pd.DataFrame({"a": np.exp(panel.z), "b": panel.z + panel.year / 9, "c": np.exp(panel.x % 1)})
    assert "on the log scale" in cm.matrix(table, log=["a"]).verdict
    assert "on the log scale" in cm.screen("b", table, log="x").verdict


def test_a_screen_leads_with_a_clear_column():
    y, noise, other = np.random.default_rng(0).normal(size=(3, 60))
    table = pd.DataFrame({"y": y, "wild": other, "steady": y + 1.5 * noise})
    table.loc[0, ["y", "wild", "steady"]] = 5, 60, 1
    assert table.y.corr(table.wild) > table.y.corr(table.steady)
    assert cm.screen("y", table).verdict.startswith("y clearly goes with steady")


def test_near_copies_stay_in_their_block():
    shared, *own = np.random.default_rng(0).normal(size=(5, 200))
    table = pd.DataFrame({name: shared + size * noise for name, size, noise in zip("abcd", (0.1, 0.1, 0.1, 0.4), own)})
    assert cm.matrix(table).verdict.startswith("a, b, c and d move together")


def test_a_short_list_is_the_odd_one_only_if_its_order_differs():
    whole = {"a": list("abcdefghij"), "b": list("abcdefghij")}
    assert "differs most" not in cm.rankmatrix(whole | {"c": list("abc")}).verdict
    assert "c differs most" in cm.rankmatrix(whole | {"c": list("jih")}).verdict


def test_a_table_gives_the_true_reason_for_no_number(panel):
    table = pd.DataFrame({"a": list("uvw" * 40), "b": list("pqrs" * 30), "z": panel.z, "x": panel.x})
    assert codes(cm.screen("a", table, control="z")).count("constant") == 1
    assert "no row has a value in all" in cm.agree("x", "y", "z", data=panel.assign(z=np.nan)).verdict
