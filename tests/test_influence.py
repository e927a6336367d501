import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from pytest import approx
from samples import correlated, tied_pairs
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
