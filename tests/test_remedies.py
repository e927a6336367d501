"""Warnings on the kinds of data that simulations leave out, and the answers that they lead to."""

import numpy as np
import pandas as pd
import pytest
import shapes
from samples import codes, correlated, finding
from scipy import stats

import corrmagic as cm


def made(make, n=200, seed=0):
    x, y, *kind = make(np.random.default_rng(seed), n)
    return {"x": x, "y": y, **dict(zip(["kind"], kind))}


def subjects(count=18, days=10):
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(count), days)
    day = np.tile(np.arange(days), count)
    taken = 10 * day + rng.normal(0, 40, count)[subject] + rng.normal(0, 20, len(day))
    return {"day": day, "time taken": taken, "subject": subject}


@pytest.mark.parametrize(
    "name",
    ["slipped_decimal_point", "best_temperature", "diminishing_returns", "harder_cases_get_more", "incomes"],
)
def test_the_remedy_clears_its_warning(name):
    code, make = shapes.MISLEADING[name]
    data = made(make)
    remedy = finding(cm.corr("x", "y", data=data), code).remedy
    assert remedy
    assert code not in codes(cm.corr("x", "y", data=data, **remedy), "warning")


@pytest.mark.parametrize("name", ["best_temperature", "incomes", "share_prices", "two_species"])
def test_the_verdict_on_the_shape_does_not_depend_on_the_order_of_the_rows(name):
    x, y = shapes.MISLEADING[name][1](np.random.default_rng(1), 200)
    orders = [np.arange(200), np.argsort(x), np.random.default_rng(0).permutation(200)]
    verdicts = [
        [f.message.partition("Check")[0] for f in cm.corr(x[o], y[o]).findings if f.code != "serial"] for o in orders
    ]
    assert verdicts[0] == verdicts[1] == verdicts[2] != []


def test_alike_neighbours_are_reported_beside_the_bend():
    x = np.tile(np.arange(8.0), 12)
    y = x**2 + np.repeat(np.random.default_rng(0).normal(0, 4, 12), 8) + correlated(96)[0]
    result = cm.corr(x, y)
    assert codes(result)[:2] == ["curved", "serial"]
    assert "time" not in finding(result, "serial").message


def test_the_column_that_explains_alike_neighbours_is_named_however_many_values_it_has():
    data = subjects()
    found = finding(cm.corr("day", "time taken", data=data), "serial")
    assert found.remedy == {"within": "subject"}
    assert "serial" not in codes(cm.corr("day", "time taken", data=data, **found.remedy), "warning")


def test_a_stationary_series_is_led_to_the_robust_p_value():
    noise = np.random.default_rng(0).normal(size=(2, 305))
    x, y = (np.convolve(row, np.ones(3), "valid")[:300] for row in noise)
    data = {"x": x, "y": y, "week": np.arange(300)}
    found = finding(cm.corr("x", "y", data=data), "serial")
    assert found.remedy == {"time": "week"}
    assert finding(cm.corr("x", "y", data=data, **found.remedy), "serial").level == "note"


def test_drift_is_found_in_the_order_of_time_not_of_the_rows():
    x, y = np.random.default_rng(0).normal(0.3, 1, (2, 200)).cumsum(axis=1)
    frame = pd.DataFrame({"x": x, "y": y, "day": np.arange(200)}).sample(frac=1, random_state=0)
    found = finding(cm.corr("x", "y", data=frame, time="day"), "serial")
    assert found.remedy == {"changes": True}
    assert f"r = {np.corrcoef(np.diff(x), np.diff(y))[0, 1]:+.2f}".replace("-", "−") in found.message


@pytest.mark.parametrize("seed", range(4))
def test_ties_and_duplicates_are_no_structure(seed):
    rng = np.random.default_rng(seed)
    hours = rng.choice([0, 10, 15, 20, 30, 35, 38, 40, 40, 40, 45, 60], 600)
    x, y = correlated(70, 0.8, seed=seed)
    assert "structure" not in codes(cm.corr(rng.normal(size=600), hours))
    assert "structure" not in codes(cm.corr(np.repeat(x, 3), np.repeat(y, 3)))


def test_a_long_tail_that_changes_nothing_is_no_warning():
    rng = np.random.default_rng(0)
    tail = rng.gamma(1.5, size=500)
    assert stats.skew(tail) > 1.3
    assert codes(cm.corr(tail, rng.normal(size=500)), "warning") == []


def test_a_decisive_row_is_named_even_at_the_end_of_a_tail():
    rng = np.random.default_rng(2)
    x, y = np.append(rng.lognormal(0, 1, (2, 60)), [[30], [30]], axis=1)
    result = cm.corr(x, y)
    assert "skewed" in codes(result, "warning")
    assert 60 in finding(result, "influential").rows


def test_a_quarter_of_the_rows_are_no_outliers():
    x, y = correlated(120, 0.7)
    y[::4] = 9 + correlated(30, seed=1)[0] / 3
    result = cm.corr(x, y)
    assert codes(result, "warning") == ["clusters"]
    assert finding(result, "clusters").remedy == {}


def test_a_pile_at_one_value_is_described():
    x, y = correlated(200, 0.8)
    y[:140] = 0
    message = finding(cm.corr(x, y), "clusters").message
    assert "y is 0 in 70% of the rows" in message
    assert f"in the others r is {np.corrcoef(x[140:], y[140:])[0, 1]:+.2f}" in message


def test_two_levels_are_found_in_few_rows_without_a_column():
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(0, 5, 15), rng.uniform(5, 10, 11)]
    y = np.r_[rng.normal(5, 0.6, 15), rng.normal(0.5, 0.1, 11)]
    assert finding(cm.corr(x, y), "clusters").rows == tuple(range(15, 26))


def test_groups_and_a_bend_are_both_reported():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 150)
    kind = rng.integers(0, 2, 150)
    data = {"x": x, "y": 2 * x + x * x + 5 * kind + rng.normal(0, 0.3, 150), "kind": kind}
    assert codes(cm.corr("x", "y", data=data), "warning") == ["clusters", "curved"]


def test_a_column_that_only_says_whether_y_is_zero_is_no_explanation():
    x, y = correlated(300, 0.3)
    y = np.where(y > -0.5, y + 6, 0)
    found = cm.corr("x", "y", data={"x": x, "y": y, "works": y > 0}).findings
    assert not any("works" in one.message for one in found)


def test_one_zero_does_not_lead_to_the_wrong_logarithm():
    data = made(shapes.incomes)
    data["x"][0] = 0
    found = finding(cm.corr("x", "y", data=data), "skewed")
    r = np.corrcoef(np.log(data["x"][1:]), np.log(data["y"][1:]))[0, 1]
    assert found.remedy == {"log": "xy"}
    assert f"leaves out 1 row with no logarithm), and r is then {r:+.2f}" in found.message


def test_no_logarithm_is_advised_for_years():
    year = np.random.default_rng(0).permutation(np.arange(1950, 2020))
    assert "x" not in finding(cm.corr(year, np.exp(year / 15 - 130)), "curved").remedy["log"]


def test_the_line_in_a_message_is_the_headline():
    x, y = shapes.diminishing_returns(np.random.default_rng(0), 20_000)
    assert f"the line {stats.linregress(x, y).rvalue ** 2:.0%}" in finding(cm.corr(x, y), "curved").message


def test_r_without_the_far_rows_is_the_weighted_and_controlled_one():
    x, y = shapes.slipped_decimal_point(np.random.default_rng(0), 100)
    other = np.random.default_rng(1).uniform(1, 9, 100)
    for options in ({"weights": other}, {"control": [other + x / 3]}):
        result = cm.corr(x, y, **options)
        found = finding(result, "influential")
        assert f"r is {result.without(found.rows).pearson.value:+.2f}" in found.message


def test_beside_a_robust_line_far_rows_are_only_a_note():
    x, y = shapes.slipped_decimal_point(np.random.default_rng(0), 100)
    assert finding(cm.corr(x, y, fit="robust"), "influential").level == "note"


def test_designed_doses_are_not_called_ratings():
    assert "rating" not in finding(cm.corr(*shapes.doses(np.random.default_rng(0), 80)), "ties").message


@pytest.mark.parametrize("code", ["serial", "curved", "uneven-spread", None])
def test_the_residuals_of_several_predictors_are_checked(code):
    rng = np.random.default_rng(0)
    a, b = rng.uniform(1, 10, (2, 300))
    noise = rng.normal(size=300)
    errors = {"serial": noise.cumsum(), "curved": noise + 0.2 * b * b, "uneven-spread": noise * b, None: noise}
    assert codes(cm.regress(20 * a + b + errors[code], {"a": a, "b": b})) == ([code] if code else [])


def table_with_reversals(columns, rows):
    rng = np.random.default_rng(0)
    kind = np.arange(rows) % 2
    shared = rng.normal(size=rows)
    data = {f"c{i:02}": shared + 0.5 * rng.normal(size=rows) + (-1) ** i * 6 * kind for i in range(columns)}
    return pd.DataFrame(data).assign(kind=np.array(["a", "b"])[kind])


def test_a_table_counts_every_pair_whatever_the_order_of_its_columns():
    frame = table_with_reversals(18, 60)
    for ordered in (frame, frame[frame.columns[::-1]]):
        assert f"in {9 * 9} pairs" in finding(cm.matrix(ordered), "simpson").message


@pytest.mark.parametrize("fit", ["line", "curve"])
def test_the_two_levels_of_an_s_curve_are_no_clusters(fit):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 300)
    y = np.tanh(3 * x) + rng.normal(0, 0.2, 300)
    assert codes(cm.corr(x, y, fit=fit), "warning") == (["curved"] if fit == "line" else [])


def test_a_column_that_means_nothing_does_not_take_the_blame_for_long_tails():
    rng = np.random.default_rng(0)
    for _ in range(60):
        x, noise = rng.normal(size=(2, 40))
        data = {"x": np.exp(x), "y": np.exp(0.6 * x + 0.8 * noise), "useless": rng.choice(list("abcd"), 40)}
        assert not any("useless" in found.message for found in cm.corr("x", "y", data=data).findings)
