"""The lasso, the zoom, the histograms and the chips reach all the rows, and the copied code brings them back."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from dashboards import act, control, copied, drawn, refusal, remove
from pytest import approx
from samples import correlated, shop_table
from scipy import stats

import corrmagic as cm


def box(left, right, lower, upper):
    return {"corners": [[left, lower], [right, lower], [right, upper], [left, upper]], "adds": False}


def with_a_cluster():
    x, y = correlated(20_000)
    x[:600], y[:600] = 6 + x[:600] / 9, -6 + y[:600] / 9
    return x, y


def test_a_lasso_selects_every_row_inside_it_and_excludes_none_until_asked():
    x, y = with_a_cluster()
    result = cm.corr(x, y)
    dashboard = result.dashboard()
    act(dashboard, lasso=box(5, 7, -7, -5))
    assert result.selected.index.tolist() == list(range(600))
    assert dashboard.result.excluded == ()
    dashboard._selection._action.click()
    assert dashboard.result.pearson.value == approx(stats.pearsonr(x[600:], y[600:])[0])
    act(dashboard, lasso=box(5, 7, -7, -5))  # half of them are not drawn
    dashboard._selection._action.click()
    assert dashboard.result.n == 20_000


def test_the_selected_rows_are_the_users_own():
    shops = shop_table().set_index("shop").astype({"region": "category"})
    result = cm.corr("ads", "sales", data=shops, log="x")
    assert result.selected.shape == (0, shops.shape[1])
    dashboard = result.dashboard()
    act(dashboard, lasso={"corners": [[0, 0], [0, 200], [2, 0]], "adds": False})
    inside = (shops.ads > 1) & (np.log10(shops.ads) / 2 + shops.sales / 200 < 1)
    assert 0 < inside.sum() < len(shops)
    pd.testing.assert_frame_equal(dashboard.selected, shops[inside])
    act(dashboard, clear=True)
    act(dashboard, toggle=4)
    assert dashboard._selection._rows.table.store.content["rows"][0][0] == f"4 ({shops.index[4]})"


def test_selected_rows_of_a_paste_are_numbers_and_a_table_hands_on_its_pairs(ip):
    result = ip.ok("%%corr\nname;a;b;c\np;1,5;2;5\nq;2,5;3;1\nr;3,5;7;2")
    dashboard = result.dashboard()
    act(dashboard.pair, toggle=1)
    assert result.selected.to_dict("records") == [{"name": "q", "a": 2.5, "b": 3, "c": 1}]


def test_zooming_into_a_density_shows_the_real_points_and_counts_them_in_the_margins():
    x, y = with_a_cluster()
    dashboard = cm.corr(x, y).dashboard()
    act(dashboard, zoom=[0, 0.5, 0, 0.5])
    inside = np.flatnonzero((x > 0) & (x < 0.5) & (y > 0) & (y < 0.5))
    plot = dashboard._chart.plot
    assert (drawn(dashboard, "point").ids.tolist(), plot.density) == (inside.tolist(), None)
    assert [text for _, text in plot.x.ticks] == ["0", "0.1", "0.2", "0.3", "0.4", "0.5"]
    for bars, values in zip(plot.margins, (x, y)):
        counts = np.histogram(values[inside], bars.edges)[0]
        assert bars.heights == approx(counts / counts.max())
    assert dashboard.result.n == 20_000
    act(dashboard, zoom=[50, 60, 50, 60])
    assert (len(dashboard._chart.overlay.ids), refusal(dashboard)) == (0, "")


def test_a_clicked_rating_stays_under_the_pointer():
    x, y = (np.clip(column.round(), -2, 2) for column in correlated(200))
    dashboard = cm.corr(x, y).dashboard()
    before = dashboard._chart.plot
    points = drawn(dashboard, "point")
    act(dashboard, click=int(points.ids[7]))
    excluded = drawn(dashboard, "excluded")
    assert (excluded.x[0], excluded.y[0]) == (points.x[7], points.y[7]) != (x[7], y[7])
    assert (dashboard._chart.plot.x, dashboard._chart.plot.y) == (before.x, before.y)


def on_screen(dashboard):
    plot = dashboard.on_screen.plots[0]
    return plot.x, plot.y, [mark.y.tolist() for mark in plot.marks], dashboard._numbers.value


@pytest.mark.parametrize("code", ["%corr -d shops ads sales", "cm.corr('ads', 'sales', data=shops)"])
def test_the_copied_code_has_the_view_the_prediction_and_the_zoom(ip, code):
    ip.variables["shops"] = shop_table()
    dashboard = ip.ok(code).dashboard()
    control(dashboard, "view").value = "residuals"
    control(dashboard, "predict").value = "-3"
    act(dashboard, zoom=[-1 / 3, 6.123456, -20, 20])
    assert dashboard.result.figure().axes[0].get_xlim() == (-0.333, 6.123)
    assert on_screen(ip.ok(copied(dashboard)["Copy as code"]).dashboard()) == on_screen(dashboard)
    assert "At ads = −3" in dashboard._numbers.value
    line = stats.linregress(shop_table().ads, shop_table().sales)
    assert f"the predicted sales is {line.intercept - 3 * line.slope:.4g} " in copied(dashboard)["Copy sentence"]
    control(dashboard, "log x").value = True
    assert dashboard._heading.store.content["chips"] == ["log x"]


def test_each_chip_takes_away_its_own_option():
    shops = shop_table()
    kept = {"log": "y", "control": [shops["unit price"]]}
    more = {"log": "xy", "control": [shops["unit price"], shops.region], "exclude": [3], "fit": "robust"}
    dashboard = cm.corr(shops.ads, shops.sales, **more).dashboard()
    for chip in ("log x", "given region", "1 row excluded", "robust fit"):
        remove(dashboard, chip)
    assert dashboard._heading.store.content["chips"] == ["log y", "given unit price"]
    assert dashboard.result.to_dict() == cm.corr(shops.ads, shops.sales, **kept).to_dict()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"view": "lags"}, "needs time="),
        ({"view": "means"}, "needs within="),
        ({"view": "ranks", "max_rows": 9}, "needs the rows"),
        ({"predict": -1, "log": "x"}, "no place for −1"),
        ({"predict": [1, 2]}, "one finite x"),
        ({"zoom": [2, 1, 0, 1]}, "four numbers"),
    ],
)
def test_what_cannot_be_shown_is_refused_at_once(options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.corr("ads", "sales", data=pl.LazyFrame(shop_table()[["ads", "sales"]]), **options)


@pytest.mark.parametrize(
    "code",
    [
        "%corr -d shops ads sales --agree",
        "%corr -d shops sales ~ ads + C(region)",
        "cm.agree(shops.ads, b=shops.sales)",
        "cm.regress('sales', ['ads', 'region'], data=shops)",
    ],
)
def test_agreement_and_several_predictors_copy_their_state_too(ip, code):
    ip.variables["shops"] = shop_table()
    dashboard = ip.ok(code).dashboard()
    dashboard._change_spec(exclude=[3, 8])
    again = ip.ok(copied(dashboard)["Copy as code"])
    assert (again.excluded, again.to_dict()) == ((3, 8), dashboard.result.to_dict())
    remove(dashboard, "2 rows excluded")
    assert dashboard.result.n == 60


def test_an_interval_below_zero_for_a_positive_column_is_pointed_out():
    x, y = range(8), [40, 9, 25, 4, 8, 2, 3, 1]
    assert "reaches below zero" in str(cm.corr(x, y, predict=6))
    assert "reaches below zero" not in str(cm.corr(x, y, predict=6, log="y"))


def test_clicks_on_a_long_table_give_the_numbers_of_the_rows_that_are_left():
    x, y = correlated(3000)
    x[5] = np.nan
    board = cm.corr(x, y.round(1)).dashboard()
    for row in (7, 2999, 40, 7):
        board._exclude_or_include(row)
    x, y = (np.delete(values, [5, 40, 2999]) for values in (x, y.round(1)))
    shown = board.result
    assert (shown.spearman.value, shown.kendall.value) == approx((stats.spearmanr(x, y)[0], stats.kendalltau(x, y)[0]))
    assert shown.kendall.textbook.pvalue == approx(stats.kendalltau(x, y).pvalue, rel=1e-9, abs=0)
