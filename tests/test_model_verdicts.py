"""What regressions and scored predictions say, against statsmodels and scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import codes
from sklearn.metrics import roc_auc_score

import corrmagic as cm


def numbers_in(text):
    return [float(one.replace("−", "-").replace(",", "")) for one in re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    x, z, noise = rng.normal(size=(3, 240))
    return pd.DataFrame({"x": x, "z": z, "noise": noise, "g": np.repeat(list("abc"), 80), "yes": 1 * (x + noise > 0)})


def test_a_regression_by_groups_leads_with_their_own_slopes(table):
    shift = table.g.map({"a": 0, "b": 3, "c": 6})
    table = table.assign(x=table.x + shift, y=table.x - 3 * shift + table.noise)
    first, second = cm.regress("y", ["x", "z"], data=table, by="g").verdict.split(". ")
    slopes = [smf.ols("y ~ x + z", rows).fit().params.x for _, rows in table.groupby("g")]
    assert first.startswith("Within each g")
    assert numbers_in(first)[:2] == approx([min(slopes), max(slopes)], abs=0.05)
    assert numbers_in(second) == approx([smf.ols("y ~ x + z", table).fit().params.x], abs=0.05)


@pytest.mark.parametrize("square", [lambda x: x**2, lambda x: (x - 7) ** 2 / 100])
def test_a_square_is_not_held_fixed(table, square):
    table = table.assign(x=table.x + 10, y=table.noise - 4 * table.x**2)
    result = cm.regress("y", ["x", "bend"], data=table.assign(bend=square(table.x)))
    assert "held fixed" not in result.verdict
    assert "collinear" not in codes(result)
    told = numbers_in(result.verdict.split("it is about")[1])[:6]
    at = np.sort(table.x)[[12, 120, 228]]
    assert told[1::2] == approx(at, abs=0.05)
    assert told[::2] == approx(np.polyval(np.polyfit(table.x, table.y, 2), at), abs=0.5)


def test_a_square_that_adds_nothing_is_no_bend(table):
    table = table.assign(square=table.x**2, y=table.x + table.z)
    pvalue = smf.ols("y ~ x + square", table).fit().pvalues.square
    assert (
        f"no clear bend (p = {pvalue:.3f})"
        in cm.regress("y", ["x", "square"], data=table, intervals="textbook").verdict
    )


def test_only_what_was_fitted_is_said_to_be_held(table):
    assert "held fixed" not in cm.regress("noise", ["x", "x:g"], data=table).verdict


def test_one_rare_level_does_not_part_the_classes(table):
    table.loc[0, "g"] = "d"
    assert "only one class at g[d]" in cm.regress("yes", ["g", "z"], data=table).verdict
    assert "no odds ratio for g[d]" in cm.regress("yes", ["z", "g"], data=table).verdict


@pytest.mark.parametrize(("far", "leads"), [("x", True), ("z", False)])
def test_a_far_row_leads_only_if_it_moves_the_effect_that_is_told(table, far, leads):
    table = table.assign(y=2 * table.x + table.z + table.noise)
    table.loc[0, ["x", "z", "y"]] = 0.0
    table.loc[0, far] = 25.0
    verdict = cm.regress("y", ["x", "z"], data=table).verdict
    other = smf.ols("y ~ x + z", table if leads else table[1:]).fit().params.x
    assert verdict.startswith("Without one far row") == leads
    assert numbers_in(verdict)[-1] == approx(other, abs=0.05)


def test_a_far_row_of_one_group_is_told_as_that_groups(table):
    table = table.assign(y=table.x + table.noise, g=np.where(table.index < 12, "few", "many"))
    table.loc[0, ["x", "y"]] = 2.5, -2
    verdict = cm.regress("y", ["x", "z"], data=table, by="g").verdict
    assert "But where g is few, a few far rows" in verdict


def test_a_logarithm_of_all_spares_a_yes_or_no(table):
    table = table.assign(x=np.exp(table.x), y=np.exp(table.noise))
    result = cm.regress("y", ["x", "yes"], data=table, log="xy")
    assert result.coef.tolist() == approx(smf.ols("np.log10(y) ~ np.log10(x) + yes", table).fit().params.tolist())
    assert result.to_dict()["log"] == ["y", "x"]


@pytest.mark.parametrize("predictors", [["x"], ["x", "z"]])
def test_a_prediction_counts_whole_units(table, predictors):
    unit = np.arange(240) // 6
    table = table.assign(unit=unit, y=table.x + table.noise + 3 * table.z.to_numpy()[unit])
    at = pd.DataFrame({"x": [0.0], "z": [0.0]})
    if len(predictors) == 1:
        ours = cm.corr("x", "y", data=table, cluster="unit").predict(0)
    else:
        ours = cm.regress("y", predictors, data=table, cluster="unit").predict(at)
    fit = smf.ols(f"y ~ {' + '.join(predictors)}", table).fit(cov_type="cluster", cov_kwds={"groups": unit}, use_t=True)
    theirs = fit.get_prediction(at).summary_frame()
    assert (ours.ci_high - ours.ci_low).item() == approx((theirs.mean_ci_upper - theirs.mean_ci_lower).item(), rel=0.15)


def test_predicted_words_take_the_codes_of_the_truth(table):
    truth = pd.cut(table.x + table.noise, [-9, 0, 9], labels=["thirsty", "frugal"])
    result = cm.score(truth, np.where(table.x > 0, "frugal", "thirsty"))
    assert result.auc == approx(roc_auc_score(table.yes, table.x > 0))
    assert not codes(result, "warning")
    assert ["frugal is 1" in one.message for one in result.findings] == [True]
    assert cm.score(truth, ["thirsty"] * 240).auc == 0.5


def test_groups_of_two_classes_are_told_by_their_auc(table):
    verdict = cm.score(table.yes + 1, table.x, by=table.g).verdict
    each = [roc_auc_score(rows.yes, rows.x) for _, rows in table.groupby("g")]
    assert numbers_in(verdict.split("AUC runs")[1]) == approx([min(each), max(each)], abs=0.005)


def test_a_small_lead_keeps_its_digits_and_a_tie_is_called_one(table):
    close = {"a": table.x + table.z / 100, "b": table.x + table.noise / 50}
    gap = (((table.noise / 50) ** 2).sum() - ((table.z / 100) ** 2).sum()) / (table.x.var() * 239)
    assert numbers_in(cm.score(table.x, close).verdict.split("is clear")[1])[0] == approx(gap, rel=0.05)
    assert "ties with b" in cm.score(table.yes, {"a": table.x, "b": table.x**3}).verdict


def test_gaps_between_times_have_their_unit():
    planned = pd.Series(pd.date_range("2024", periods=40))
    real = planned + pd.to_timedelta([2, 4] * 20, "h")
    assert "misses by 3 hours" in cm.score(planned, real).verdict
    assert "to be 1 hour to 5 hours" in cm.agree(planned, real).verdict


def test_a_pairs_frame_holds_its_effect(table):
    means = table.groupby("yes").x.mean()
    assert cm.corr("yes", "x", data=table).to_frame().value["difference"] == approx(means[1] - means[0])
    odds = np.exp(smf.logit("yes ~ x", table).fit(disp=0).params.x)
    assert cm.corr("x", "yes", data=table).to_frame().value["odds_ratio"] == approx(odds)
