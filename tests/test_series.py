"""Which rows a lag and a change pair, by the calendar."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import correlated, panel

import corrmagic as cm


def series(times, seed=0):
    x, y = correlated(len(times), seed=seed)
    return pd.DataFrame({"t": times, "x": x, "y": y})


CALENDARS = {
    "years": np.arange(1960, 2020),
    "every fifth year": np.arange(1700, 2000, 5),
    "decimal years": np.round(1990 + np.arange(60) / 12, 3),
    "months as digits": np.array([year * 100 + month for year in range(2010, 2015) for month in range(1, 13)]),
    **{
        unit: pd.date_range("2021-01-01", periods=60, freq=unit)
        for unit in ("h", "D", "B", "W", "ME", "MS", "QS", "YE")
    },
    "Tokyo's business days": pd.bdate_range("2021-01-01", periods=60, tz="Asia/Tokyo"),
    "periods": pd.period_range("2021-01", periods=60, freq="M"),
}


@pytest.mark.parametrize("times", CALENDARS.values(), ids=CALENDARS)
@pytest.mark.parametrize("absent", [[], [7, 20, 21, 22, 40]])
def test_absent_periods_are_not_bridged(times, absent):
    whole = series(times)
    whole.loc[absent, ["x", "y"]] = np.nan
    given = whole.dropna().sample(frac=1, random_state=0)
    for options, x, y in (
        ({"changes": True}, whole.x.diff(), whole.y.diff()),
        ({"lag": 2}, whole.x.shift(2), whole.y),
        ({"lag": -1}, whole.x.shift(-1), whole.y),
    ):
        result = cm.corr("x", "y", data=given, time="t", **options)
        assert (result.n, result.pearson.value) == ((x + y).count(), approx(x.corr(y)))


def test_events_at_irregular_times_simply_follow_each_other():
    events = series(np.random.default_rng(0).exponential(60, 50).cumsum())
    assert cm.corr("x", "y", data=events, time="t", changes=True).n == 49


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2024-01-01", periods=30),
        pd.period_range("2024-01", periods=30, freq="M"),
        pd.Index(pd.date_range("2024-01-01", periods=30).date),
        pd.date_range("2024-01-01", periods=30).strftime("%Y-%m-%d"),
        pd.Index(range(1990, 2020), name="year"),
    ],
)
def test_an_index_of_times_orders_the_rows(index):
    table = series(range(30)).drop(columns="t").set_axis(index)
    assert cm.corr("x", "y", data=table[::-1], lag=1).pearson.value == approx(table.x.shift().corr(table.y))


def test_a_lag_down_a_column_of_falling_dates_is_refused():
    with pytest.raises(cm.CorrmagicError, match='time="t"'):
        cm.corr("x", "y", data=series(pd.date_range("2024-01-01", periods=30)[::-1]), lag=1)


def test_a_groups_series_is_judged_as_if_it_stood_alone():
    table = panel()
    group = cm.corr("x", "y", data=table, by="firm", time="year").groups[3]
    alone = cm.corr("x", "y", data=table[table.firm == 3], time="year")
    assert group.pearson.robust.ci == approx(alone.pearson.robust.ci)


@pytest.mark.parametrize("x", [pd.date_range("2024-03-01", periods=30), np.arange(1990, 2020)], ids=["days", "years"])
def test_an_exponential_far_from_zero_counts_from_its_first_x(x):
    result = cm.corr(x, 20 * np.exp(0.15 * np.arange(30)), fit="exponential")
    assert result.model.params.tolist() == approx([20, 0.15])
    assert re.search(r"= 20 × exp\(0.15 × \((days since 2024-03-01|x − 1,?990)\)\)", str(result))
