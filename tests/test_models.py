import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from pytest import approx
from samples import codes, correlated, finding, shop_table, tied_pairs
from scipy import stats
from sklearn import metrics
from statsmodels.stats.outliers_influence import variance_inflation_factor

import corrmagic as cm


@given(tied_pairs())
def test_scores_equal_scikit_learn(pair):
    result = cm.score(*pair)
    theirs = [f(*pair) for f in (metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error)]
    assert [result.r2, result.rmse, result.mae] == approx(theirs, rel=1e-12, abs=1e-12)
    assert result.bias == approx(np.mean(pair[1] - pair[0]), abs=1e-9)
    assert result.r2 <= 1


def test_the_landmarks_of_r2():
    x, y = correlated(50)
    mean = np.full(50, y.mean())
    assert cm.score(y, y).r2 == 1
    assert cm.score(y, mean).r2 == approx(0, abs=1e-15)
    assert "worse-than-mean" not in codes(cm.score(y, mean))
    assert cm.score(y, mean + 1).r2 < 0
    for predictors in ({"x": x}, {"x": x, "x²": x * x}):
        model = cm.regress(y, predictors)
        fitted = model.predict(predictors).value
        assert [model.r2, cm.score(y, fitted).r2] == approx([np.corrcoef(y, fitted)[0, 1] ** 2] * 2)


def test_hard_cases():
    flat = cm.score([0.1] * 3, [0.1, 0.1, 0.2])
    assert (np.isnan(flat.r2), flat.mae, codes(flat)[0]) == (True, approx(0.1 / 3), "constant")
    wrong = cm.score([1, 2, 3, 4], [12, 14, 16, 18])
    assert [wrong.r2, wrong.r2_fitted, wrong.bias] == approx([-125, 1, 12.5])
    assert {"worse-than-mean", "biased"} <= set(codes(wrong))
    unsigned = cm.score(np.uint8([10, 20, 30]), np.uint8([30, 20, 10]))
    assert [unsigned.r2, unsigned.rmse] == approx([-3, (800 / 3) ** 0.5])
    assert cm.score(2**60 + np.array([0, 2, 4]), 2**60 + np.array([1, 2, 4])).r2 == approx(7 / 8)
    assert cm.score([1e-200, 3e-200], [2e-200, 3e-200]).r2 == approx(0.5)


def test_a_column_vector_does_not_broadcast():
    y, predicted = correlated(20)
    assert cm.score(y, predicted[:, None]).r2 == approx(metrics.r2_score(y, predicted))


def test_an_r2_that_far_rows_carry():
    y, predicted = correlated(60, 0.1)
    y[[4, 9]] = predicted[[4, 9]] = 80, 90
    assert finding(cm.score(y, predicted), "influential").rows == (4, 9)


def test_slices():
    frame = shop_table().assign(guess=lambda f: f.sales + 5 * (f.region == "north"))
    groups = cm.score("sales", "guess", data=frame, by="region").groups
    assert [groups["north"].bias, groups["south"].rmse, groups["north"].n] == approx(
        [5, 0, sum(frame.region == "north")]
    )


def test_models_share_their_rows_and_get_a_paired_seeded_interval():
    rng = np.random.default_rng(0)
    y, shared = rng.normal(size=(2, 400))
    good, bad = y + 0.5 * shared, y + 0.55 * shared
    bad[7] = np.nan
    both = cm.score(y, {"good": good, "bad": bad})
    assert both["good"].r2 == approx(metrics.r2_score(np.delete(y, 7), np.delete(good, 7)))
    gap = both.gaps.loc["bad"]
    assert gap.r2_low < both["bad"].r2 - both["good"].r2 < gap.r2_high < 0  # unpaired, it would span zero
    assert both.gaps.equals(cm.score(y, {"good": good, "bad": bad}).gaps)


def test_several_predictors_equal_statsmodels():
    frame, names = shop_table(), ["unit price", "ads"]
    frame.loc[3, "ads"] = np.nan
    design = sm.add_constant(frame.dropna()[names])
    model, result = sm.OLS(frame.dropna().sales, design).fit(), cm.regress("sales", names, data=frame)
    ours = np.array([result.coef, result.se, result.pvalue, result.ci_low, result.ci_high])
    assert ours == approx(np.array([model.params, model.bse, model.pvalues, *model.conf_int().T.values]), rel=1e-9)
    assert [result.adj_r2, result.ss_regression, result.ss_residual] == approx(
        [model.rsquared_adj, model.ess, model.ssr]
    )
    assert result.vif.tolist() == approx([variance_inflation_factor(design.values, j) for j in (1, 2)])
    t = model.tvalues.values[1:]
    assert result.to_frame().partial.values[1:] == approx(t / np.sqrt(t * t + model.df_resid))
    new = pd.DataFrame({"unit price": [10, 50], "ads": [5, 5]})
    theirs = model.get_prediction(sm.add_constant(new, has_constant="add")).summary_frame().drop(columns="mean_se")
    assert result.predict(new).iloc[:, :5].to_numpy() == approx(theirs.to_numpy(), rel=1e-9)
    assert (result.predict(new).extrapolated.tolist(), result.coef.index[0], result.dropped) == (
        [False, True],
        "intercept",
        1,
    )


def test_longley_to_ten_digits():
    # Certified values from NIST's Statistical Reference Datasets; the data (Longley, 1967) ships with statsmodels.
    data = sm.datasets.longley.load_pandas()
    result = cm.regress(data.endog, data.exog, intervals="textbook")
    coef = [-3482258.63459582, 15.0618722713733, -0.035819179292591, -2.02022980381683, -1.03322686717359]
    se = [890420.383607373, 84.9149257747669, 0.0334910077722432, 0.488399681651699, 0.214274163161675]
    assert result.coef.tolist() == approx([*coef, -0.0511041056535807, 1829.15146461355], rel=1e-11)
    assert result.se.tolist() == approx([*se, 0.22607320006937, 455.478499142212], rel=1e-11)
    assert result.r2 == approx(0.995479004577296, rel=1e-13)
    assert "GNP" in finding(result, "collinear").message


@pytest.mark.parametrize("form", [lambda m: m, lambda m: m.tolist(), lambda m: list(m.T), pd.DataFrame])
def test_predictors_in_every_form(form):
    design = np.random.default_rng(0).normal(size=(12, 2))
    assert cm.regress(1 + design @ [2, 3], form(design)).coef.tolist() == approx([1, 2, 3])


@pytest.mark.parametrize(
    ("predictors", "rows", "cause"),
    [(["ads", "unit price", "double"], 60, "ads and double are exactly"), (["ads", "one"], 60, "one is constant"),
     (["ads", "unit price"], 2, "at least 3")],
)  # fmt: skip
def test_a_fit_that_does_not_exist_is_refused(predictors, rows, cause):
    frame = shop_table(rows).assign(double=lambda f: 0.3 * f.ads + 7, one=1)
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.regress("sales", predictors, data=frame)


def test_excluded_rows_are_named_by_every_kind_of_result():
    x, y = correlated(30)
    kept = np.delete(np.arange(30), [3, 7])
    scored, fitted = cm.score(y, x, exclude=[3, 7]), cm.regress(y, [x, x**2], exclude=np.isin(np.arange(30), [3, 7]))
    assert scored.excluded == fitted.excluded == (3, 7)
    assert scored.r2 == approx(metrics.r2_score(y[kept], x[kept]))
    assert fitted.r2 == approx(sm.OLS(y[kept], sm.add_constant(np.c_[x, x**2][kept])).fit().rsquared)


def test_a_mapping_of_one_model_is_still_a_mapping():
    x, y = correlated(30)
    assert cm.score(y, {"only": x})["only"].r2 == approx(metrics.r2_score(y, x))


@pytest.mark.parametrize("classes", [(1, 2), (-1, 1), (0, 5)])
def test_any_two_values_are_classes(classes):
    chances = np.random.default_rng(0).random(50).round(1)
    is_high = np.random.default_rng(1).random(50) < chances
    result = cm.score(np.array(classes)[is_high * 1], chances)
    assert result.auc == approx(metrics.roc_auc_score(is_high, chances))
    assert result.brier == approx(metrics.brier_score_loss(is_high, chances))


def test_briers_score_needs_only_one_class():
    assert cm.score([1, 1, 1], [0.5, 0.9, 1]).brier == approx((0.25 + 0.01) / 3)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_in_an_exact_fit_an_idle_predictor_has_no_effect(offset):
    table = pd.DataFrame(np.random.default_rng(1).normal(offset, 1, (200, 3)), columns=["a", "b", "idle"])
    for seed in range(20):
        fit = cm.regress(
            "total", ["a", "b", "idle"], data=table.eval("total = a + b").sample(frac=1, random_state=seed)
        )
        assert (fit.coef["idle"], fit.pvalue["idle"], fit.terms.pvalue["idle"]) == (0, 1, 1)
        assert fit.pvalue["a"] < 1e-100


def test_a_regressions_auc_counts_tied_fitted_values_as_half_in_any_order():
    # The two predictors are mirror images, so (1, 0) and (0, 1) have the same fitted value.
    cells = pd.DataFrame({"a": [0, 1, 0, 1] * 2, "b": [0, 0, 1, 1] * 2, "y": [0] * 4 + [1] * 4})
    table = cells.loc[cells.index.repeat([30, 20, 20, 9, 7, 15, 15, 28])]
    expected = stats.mannwhitneyu(*(table[table.y == y].eval("a + b") for y in (1, 0))).statistic / (79 * 65)
    for seed in range(10):
        assert cm.regress("y", ["a", "b"], data=table.sample(frac=1, random_state=seed)).auc == approx(expected)


def test_a_score_takes_a_level_of_confidence():
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.5
    usual, lower = (np.ptp(cm.score(truth, truth + np.sin(range(300)), confidence=c).auc_ci) for c in (0.95, 0.8))
    assert lower / usual == approx(stats.norm.ppf(0.9) / stats.norm.ppf(0.975))
