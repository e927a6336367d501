import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from pytest import approx
from samples import codes, correlated, finding, panel, tied_pairs
from scipy import stats

import corrmagic as cm

pytestmark = pytest.mark.usefixtures("either_path")
COLUMNS = ["pearson", "spearman", "kendall", "slope"]


def deleting_each_row(x, y):
    for row in range(len(x)):
        a, b = np.delete(x, row), np.delete(y, row)
        slope = stats.linregress(a, b).slope if np.ptp(a) else np.nan
        varies = np.ptp(a) and np.ptp(b)
        yield [*(f(a, b)[0] if varies else np.nan for f in (stats.pearsonr, stats.spearmanr, stats.kendalltau)), slope]


@settings(max_examples=40)
@given(tied_pairs(fewest=4, most=20))
def test_leave_one_out_equals_deleting_each_row(pair):
    found = cm.corr(*pair).influence()[COLUMNS].to_numpy()
    assert found == approx(np.array(list(deleting_each_row(*pair))), rel=1e-9, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("far", [(1e9, 0.5), (0.5, 1e9), (1e9, -1e9)])
def test_with_ties_a_dropped_row_and_a_far_outlier(far):
    x, y = (column.round(1) for column in correlated(70))
    x[3], (x[20], y[20]) = np.nan, far
    found = cm.corr(x, y).influence()
    assert found.index.tolist() == [row for row in range(70) if row != 3]
    expected = np.array(list(deleting_each_row(np.delete(x, 3), np.delete(y, 3))))
    assert found[COLUMNS].to_numpy() == approx(expected, rel=1e-9, abs=1e-12)


def test_cooks_distance_and_leverage_equal_statsmodels():
    x, y = correlated(30)
    x[0] = 15
    theirs, ours = sm.OLS(y, sm.add_constant(x)).fit().get_influence(), cm.corr(x, y).influence()
    assert ours.cooks.to_numpy() == approx(theirs.cooks_distance[0], rel=1e-9)
    assert ours.leverage.to_numpy() == approx(theirs.hat_matrix_diag, rel=1e-9)


def test_exclusions_count_rows_as_given_and_add_up():
    x, y = correlated(20)
    x[1] = np.nan
    result = cm.corr(x, y, exclude=[5]).without(7)
    assert result.pearson.value == approx(stats.pearsonr(np.delete(x, [1, 5, 7]), np.delete(y, [1, 5, 7]))[0])
    assert (result.n, result.dropped, result.excluded) == (17, 1, (5, 7))


@pytest.mark.parametrize("rows", [[20], [-1], ["a"], [1.5]])
def test_a_row_that_does_not_exist_is_refused(rows):
    with pytest.raises(cm.CorrmagicError, match="0 to 19"):
        cm.corr(*correlated(20), exclude=rows)


@pytest.mark.parametrize(
    "options",
    [{"control": ["age", "region"]}, {"within": "firm"}, {"weights": "size"}, {"within": "firm", "weights": "size"}],
)
def test_influence_under_controls_and_weights_equals_leaving_the_row_out(options):
    result = cm.corr("x", "y", data=panel().head(41), exclude=[5], **options)
    influence = result.influence()
    for row in (0, 17, 40):
        rest = result.without([row])
        expected = [rest.pearson.value, rest.spearman.value, rest.fit.slope]
        assert influence.loc[row, ["pearson", "spearman", "slope"]].tolist() == approx(expected, rel=1e-10)


def test_cooks_distance_under_controls_is_the_whole_regressions():
    theirs = smf.ols("y ~ x + age + region", panel()).fit().get_influence()
    ours = cm.corr("x", "y", data=panel(), control=["age", "region"]).influence()
    assert ours.cooks.tolist() == approx(theirs.cooks_distance[0].tolist())
    assert ours.leverage.tolist() == approx(theirs.hat_matrix_diag.tolist())


def test_two_rows_that_decide_a_regression_only_together():
    a, b, noise = np.random.default_rng(1).normal(size=(3, 45))
    a[:2], b[:2] = 3.2, -3.2
    y = a + b + noise
    y[:2] = 5.6
    table = pd.DataFrame({"a": a, "b": b, "y": y})
    assert smf.ols("y ~ a + b", table).fit().get_influence().cooks_distance[0].max() < 1
    assert finding(cm.regress("y", ["a", "b"], data=table), "influential").rows == (0, 1)


def test_a_level_with_one_row_decides_nothing():
    x, y = correlated(40)
    assert "influential" not in codes(cm.regress(y, {"x": x, "g": ["a", "b"] * 19 + ["a", "c"]}))


def test_one_wild_row_makes_no_paradox():
    rng = np.random.default_rng(0)
    is_man = np.arange(200) % 2
    height = rng.normal(165 + 13 * is_man, 6)
    weight = rng.normal(-60 + 0.72 * height + 8 * is_man, 5 + 4 * is_man)
    height[10], weight[10] = 57, 166
    result = cm.corr("height", "weight", data=pd.DataFrame({"height": height, "weight": weight, "is_man": is_man}))
    assert 10 in finding(result, "influential").rows
    assert "simpson" not in codes(result)
