"""Controls, weights, series and groups, against statsmodels, scipy, pandas and brute force."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from samples import codes, finding, panel, tied_pairs
from scipy import stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

import corrmagic as cm

PANEL = panel()


def weighted_r(x, y, weights):
    covariance = np.cov(x, y, aweights=weights)
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])


def signs(values):
    return np.sign(np.subtract.outer(values, values))


def weighted_tau(x, y, weights):
    pair_weights = np.outer(weights, weights)
    across, up = signs(x), signs(y)
    return (pair_weights * across * up).sum() / np.sqrt((pair_weights * across**2).sum() * (pair_weights * up**2).sum())


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({"control": "age"}, "age"),
        ({"control": ["age", "region", "is_coastal"]}, "age + region + is_coastal"),
        ({"within": "firm"}, "C(firm)"),
        ({"within": "firm", "control": "age,region"}, "C(firm) + age"),  # a firm has one region
    ],
)
def test_a_control_gives_the_multiple_regressions_slope_and_the_partial_r(options, terms):
    data = PANEL.assign(age=PANEL.age.mask(PANEL.index == 5))
    result = cm.corr("x", "y", data=data, exclude=[7], intervals="textbook", **options)
    rows = data.drop(index=7).dropna(subset=["age"] if "age" in terms else [])
    fit = smf.ols(f"y ~ x + {terms}", rows).fit()
    t = fit.tvalues["x"]
    assert (result.fit.slope, result.fit.slope_se) == approx((fit.params["x"], fit.bse["x"]), rel=1e-10)
    assert result.pearson.value == approx(t / np.sqrt(t * t + fit.df_resid), rel=1e-10)
    assert result.pearson.pvalue == approx(fit.pvalues["x"], rel=1e-8, abs=0)
    ranked = smf.ols(f"y ~ x + {terms}", rows.assign(**rows[["x", "y", "age"]].rank())).fit()
    assert result.spearman.pvalue == approx(ranked.pvalues["x"], rel=1e-8, abs=0)
    assert np.isnan(result.kendall.value)
    assert "Kendall" not in str(result)


def test_a_table_holds_its_controls_fixed_on_each_pairs_own_rows():
    data = PANEL[["x", "y", "size", "age"]].assign(y=PANEL.y.mask(PANEL.index < 9))
    result = cm.matrix(data, control="age")
    assert list(result.pearson) == ["x", "y", "size"]
    for a, b in (("x", "y"), ("x", "size")):
        rows = data.dropna(subset=[a, b])
        left = [smf.ols(f"{name} ~ age", rows).fit().resid for name in (a, b)]
        assert (result.pearson.loc[a, b], result.n.loc[a, b]) == (approx(stats.pearsonr(*left)[0]), len(rows))


@given(tied_pairs(most=300), st.integers(0, 99))
def test_weighted_coefficients_equal_brute_force(columns, seed):
    x, y = columns
    weights = np.random.default_rng(seed).lognormal(size=len(x))
    result = cm.corr(x, y, weights=weights)
    assert result.pearson.value == approx(weighted_r(x, y, weights), abs=1e-12)
    assert result.spearman.value == approx(weighted_r(signs(x) @ weights, signs(y) @ weights, weights), abs=1e-12)
    assert result.kendall.value == approx(weighted_tau(x, y, weights), abs=1e-12)
    assert result.effective_n == approx(weights.sum() ** 2 / (weights**2).sum())


def test_whole_weights_count_as_repeated_rows_also_in_a_long_table():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=210_000), rng.integers(0, 900, 210_000), rng.integers(1, 4, 210_000)
    y = y + np.round(200 * x)
    expected = stats.kendalltau(np.repeat(x, weights), np.repeat(y, weights)).statistic
    assert cm.corr(x, y, weights=weights).kendall.value == approx(expected, rel=1e-10)


def test_equal_weights_change_nothing_and_the_textbook_goes_by_kishs_n():
    plain, weighted = (cm.corr(PANEL.x, PANEL.y.round(), weights=w, intervals="textbook") for w in (None, [7] * 120))
    numbers = ["value", "pvalue", "ci_low", "ci_high"]
    assert weighted.to_frame()[numbers].to_numpy() == approx(plain.to_frame()[numbers].to_numpy(), rel=1e-9, abs=0)
    result = cm.corr("x", "y", data=PANEL, weights="size")
    r, n = result.pearson.value, result.effective_n
    assert result.fit.slope == approx(smf.wls("y ~ x", PANEL, weights=PANEL["size"]).fit().params["x"])
    assert result.pearson.textbook.pvalue == approx(2 * stats.t.sf(abs(r) * np.sqrt((n - 2) / (1 - r * r)), n - 2))


def test_weighted_influence_equals_refitting():
    x, y, weights = (PANEL[name].to_numpy()[:30] for name in ("x", "y", "size"))
    found = cm.corr(x, y.round(), weights=weights).influence()
    without = [[np.delete(column, row) for column in (x, y.round(), weights)] for row in range(30)]
    assert found.pearson.tolist() == approx([weighted_r(*rest) for rest in without])
    assert found.kendall.tolist() == approx([weighted_tau(*rest) for rest in without])
    spearman = [weighted_r(signs(a) @ w, signs(b) @ w, w) for a, b, w in without]
    assert np.corrcoef(found.spearman, spearman)[0, 1] > 0.98


@pytest.mark.parametrize("lag", [0, 2, -1])
def test_all_the_steps_together_keep_their_rows_and_their_groups(lag):
    data = PANEL.sample(frac=1, random_state=0).reset_index(drop=True)
    data.loc[3, "x"] = np.nan
    options = {"log": "x", "within": "firm", "time": "year", "changes": True, "lag": lag, "weights": "size"}
    result = cm.corr("x", "y", data=data, exclude=[11], **options)
    by_firm = data.assign(x=np.log10(data.x)).sort_values("year").groupby("firm")
    steps = data.assign(x=by_firm.x.diff().groupby(data.firm).shift(lag), y=by_firm.y.diff())
    used = steps.dropna().drop(index=11, errors="ignore")
    assert result.fit.slope == approx(smf.wls("y ~ x + C(firm)", used, weights=used["size"]).fit().params["x"])
    assert result.influence().index.tolist() == used.index.tolist()
    assert set(finding(result, "dropped-rows").rows) == set(data.index) - set(steps.dropna().index) - {11}
    assert "changes in y against changes in log₁₀(x)" in str(result).splitlines()[0]


def test_lags_ignore_the_applied_lag_and_dates_may_be_text():
    data = PANEL[:40].assign(day=pd.date_range("2020-01-01", periods=40).astype(str))
    lags = cm.corr("x", "y", data=data[::-1], time="day", lag=1).lags(3)
    assert lags.pearson.tolist() == approx([data.y.corr(data.x.shift(lag)) for lag in range(-3, 4)])
    assert lags.spearman[2] == approx(data.y.corr(data.x.shift(2), method="spearman"))
    assert lags.n.tolist() == [37, 38, 39, 40, 39, 38, 37]


def test_an_index_of_dates_changes_only_the_robust_interval():
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)).cumsum(axis=0), columns=["x", "y"])
    dated = walks.set_index(pd.date_range("2020", periods=200)).sample(frac=1, random_state=0)
    plain, result = cm.corr("x", "y", data=dated.reset_index(drop=True)), cm.corr("x", "y", data=dated)
    assert result.pearson == plain.pearson
    assert np.ptp(result.pearson.robust.ci) > 3 * np.ptp(plain.pearson.robust.ci)


def test_the_groups_are_compared():
    data = PANEL.assign(region=PANEL.region.mask(PANEL.index < 6))
    comparison = cm.corr("x", "y", data=data, by="region").comparison
    table = anova_lm(smf.ols("y ~ x + region", data).fit(), smf.ols("y ~ x * region", data).fit())
    assert comparison.slope_pvalue == approx(table["Pr(>F)"][1])
    found = {name: stats.pearsonr(rows.x, rows.y) for name, rows in data.groupby("region")}
    z = np.arctanh([one.statistic for one in found.values()])
    precision = data.groupby("region").size().to_numpy() - 3
    assert comparison.pearson_pvalue == approx(
        stats.chi2.sf(precision @ (z - np.average(z, weights=precision)) ** 2, 2)
    )
    east, north = found["east"], found["north"]
    row = comparison.pairs.loc["east", "north"]
    below = np.hypot(
        north.statistic - north.confidence_interval().low, east.confidence_interval().high - east.statistic
    )
    assert (row.difference, row.ci_low) == approx((north.statistic - east.statistic, row.difference - below))
    assert row.pvalue == approx(2 * stats.norm.sf(abs(z[1] - z[0]) / np.sqrt(1 / precision[0] + 1 / precision[1])))
    assert comparison.pairs.adjusted.tolist() == approx(multipletests(comparison.pairs.pvalue, method="holm")[1])
    assert comparison.groups.pearson["east"] == approx(east.statistic)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": -PANEL["size"]}, "cannot be negative"),
        ({"weights": 0 * PANEL["size"]}, "above zero"),
        ({"control": 2 * PANEL.x + 1}, "No variation is left in x"),
        ({"within": np.arange(len(PANEL))}, "No variation is left"),
        ({"time": "year"}, "year is 2,?000 in both row 0 and row 10.*within="),
        ({"time": "region"}, "no order in time"),
        ({"lag": 10, "within": "firm"}, "lag=10 reaches past the data"),
        ({"lag": 1.5}, "a whole number"),
        ({"fit": "power", "changes": True}, "needs x above zero"),
        ({"fit": "robust", "weights": "size"}, "takes no weights="),
        ({"fit": "cubic"}, "'quadratic'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.corr("x", "y", data=PANEL, **options)


@pytest.mark.parametrize(
    "options",
    [{"fit": "curve"}, {"control": ["age"]}, {"within": "firm"}, {"weights": "size"}, {"changes": True}, {"lag": 1}],
    ids=str,
)
def test_an_engine_runs_an_option_on_fetched_rows_and_refuses_it_above_the_limit(options):
    table = pl.from_pandas(PANEL).lazy()
    fetched, expected = cm.corr("x", "y", data=table, **options), cm.corr("x", "y", data=PANEL, **options)
    assert (fetched.pearson, fetched.model.r2) == (expected.pearson, expected.model.r2)
    with pytest.raises(cm.CorrmagicError, match=f"{next(iter(options))}= needs the rows"):
        cm.corr("x", "y", data=table, max_rows=50, **options)


def test_a_group_that_the_control_determines_only_lacks_its_numbers():
    data = PANEL.assign(x=PANEL.x.where(PANEL.region != "east", PANEL.age))
    result = cm.corr("x", "y", data=data, by="region", control="age")
    assert codes(result.groups["east"], "warning") == ["constant"]
    assert "east" in str(result)


def test_a_calibration_line_has_the_errors_of_weighted_least_squares():
    x = np.array([1, 2, 5, 20, 100, 500, 1000.0])
    y = 3 * x * np.random.default_rng(0).normal(1, 0.02, 7)
    theirs = sm.WLS(y, sm.add_constant(x), 1 / x**2).fit()
    ours = cm.corr(x, y, weights=1 / x**2)
    assert ours.model.se.tolist() == approx(theirs.bse.tolist())
    assert ours.predict(50).ci_low.item() == approx(theirs.get_prediction([1, 50]).conf_int()[0, 0])


def test_a_weight_that_dwarfs_all_others_is_refused():
    with pytest.raises(cm.CorrmagicError, match="row 2"):
        cm.corr([1, 2, 3, 4], [2, 1, 5, 7], weights=[1, 2, 1e170, 3])


def test_a_code_for_missing_is_found_in_a_control():
    table = panel()
    table.loc[[3, 50, 90], "age"] = -999
    found = finding(cm.corr("x", "y", data=table, control="age"), "missing-code")
    assert found.rows == (3, 50, 90)
    assert cm.corr("x", "y", data=table, control="age", **found.remedy).n == 117


@pytest.mark.parametrize("seed", range(10))
def test_a_constant_has_no_weighted_kendall(seed):
    random = np.random.default_rng(seed)
    columns = np.ones(30), random.normal(size=30)
    weights = random.integers(1, 6, 30)
    assert np.isnan([cm.corr(*pair, weights=weights).kendall.value for pair in (columns, columns[::-1])]).all()


@pytest.mark.parametrize("fit", ["line", "quadratic"])
def test_groups_on_one_exact_line_do_not_differ(fit):
    random = np.random.default_rng(0)
    x, group = random.normal(size=40), random.integers(0, 3, 40)
    same, apart = (cm.corr(x, (3 + gap * group) * x + 1, by=group, fit=fit).comparison for gap in (0, 1e-6))
    assert (same.slope_pvalue, same.model_pvalue) == (1, 1)
    assert max(apart.slope_pvalue, apart.model_pvalue) < 1e-9
