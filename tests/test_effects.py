"""Differences and ratios of two groups, whole units, and the traps that a pair's first sentence must not fall into."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats

import corrmagic as cm
from corrmagic import wording
from corrmagic.analysis.pair import view
from corrmagic.results.base import analysis_of
from corrmagic.views.pages import corr as page
from corrmagic.views.report import wording_of
from tests.samples import codes, correlated, finding


def trial(yes_a, n_a, yes_b, n_b, **options):
    tally = pd.DataFrame(
        {"arm": list("AABB"), "buys": ["yes", "no"] * 2, "n": [yes_a, n_a - yes_a, yes_b, n_b - yes_b]}
    )
    return cm.corr("arm", "buys", data=tally, counts="n", **options)


def score_statistic(yes_a, n_a, yes_b, n_b, shift, factor):
    """Miettinen and Nurminen's, with the restricted likelihood maximised by scipy."""

    def misfit(a):
        return -stats.binom.logpmf(yes_a, n_a, a) - stats.binom.logpmf(yes_b, n_b, shift + factor * a)

    bounds = max(0, -shift / factor), min(1, (1 - shift) / factor)
    a = optimize.minimize_scalar(misfit, bounds=bounds, method="bounded", options={"xatol": 1e-12}).x
    b = shift + factor * a
    variance = (b * (1 - b) / n_b + factor**2 * a * (1 - a) / n_a) * (n_a + n_b) / (n_a + n_b - 1)
    return abs(yes_b / n_b - shift - factor * yes_a / n_a) / variance**0.5


@pytest.mark.parametrize("counts", [(3, 20, 11, 21), (1560, 100_000, 2440, 100_000), (40, 50, 38, 55)])
def test_two_shares_have_score_intervals(counts):
    result = trial(*counts)
    assert result.difference.value == approx(counts[2] / counts[3] - counts[0] / counts[1])
    assert result.ratio.value == approx(counts[2] / counts[3] / (counts[0] / counts[1]))
    at_the_ends = [score_statistic(*counts, end, 1) for end in result.difference.ci]
    at_the_ends += [score_statistic(*counts, 0, end) for end in result.ratio.ci]
    assert at_the_ends == approx([stats.norm.ppf(0.975)] * 4, rel=1e-5)


def test_a_group_without_a_yes_has_a_difference_and_no_finite_ratio():
    result = trial(0, 20, 9, 20)
    assert 0 < result.difference.ci[0] < result.difference.value == approx(0.45)
    assert 1 < result.ratio.ci[0] < result.ratio.ci[1] == result.ratio.value == np.inf


@settings(max_examples=60)
@given(st.integers(1, 14), st.integers(1, 24), st.sampled_from(["auto", "textbook", "robust"]))
def test_difference_ratio_and_strength_are_clear_together(yes_a, yes_b, intervals):
    result = trial(yes_a, 15, yes_b, 25, intervals=intervals)
    is_clear = result.strength.pvalue < 0.05
    assert result.difference.pvalue == result.ratio.pvalue == result.strength.pvalue
    assert (np.prod(result.difference.ci) > 0) == (np.prod(np.log(result.ratio.ci)) > 0) == is_clear
    assert ("could be chance" in result.verdict) != is_clear


def test_a_lift_of_rare_events_is_told_in_its_own_digits():
    result = trial(1560, 100_000, 2440, 100_000)
    for part in (
        "2.44% of the rows where arm is B",
        "1.56% where it is A",
        "0.88 percentage points higher",
        "1.56 times",
    ):
        assert part in result.verdict
    text = str(result)
    assert not any(word in text for word in ("weak", "Spearman", "AUC", "log odds of"))
    assert "B: 2,440 of 100,000" in dict(page.report(analysis_of(result)).plots[0].y.ticks).values()


def test_means_differ_by_the_slope_and_on_a_log_scale_by_a_ratio():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": np.repeat([1, 3], 40), "age": rng.normal(size=80)})
    table["y"] = np.exp(0.2 * table.g + 0.3 * table.age + rng.normal(0, 0.3, 80))
    plain = cm.corr("g", "y", data=table, intervals="textbook")
    test = stats.ttest_ind(table.y[40:], table.y[:40])
    assert (*plain.difference.ci, plain.difference.pvalue) == approx((*test.confidence_interval(), test.pvalue))
    assert np.isnan(plain.ratio.value)
    held = cm.corr("g", "y", data=table, log="y", control="age", intervals="textbook")
    fit = sm.OLS(np.log(table.y), sm.add_constant(np.column_stack([table.g == 3, table.age]))).fit()
    assert (held.ratio.value, *held.ratio.ci) == approx(np.exp([fit.params.iloc[1], *fit.conf_int().iloc[1]]))
    assert f"{held.ratio.value - 1:.0%} higher" in held.verdict
    assert np.isnan(cm.corr("age", "y", data=table).difference.value)


def test_a_category_that_is_the_outcome_stays_the_outcome():
    counts = {"arm": np.repeat(["placebo", "treated"], 3), "better": ["none", "some", "marked"] * 2}
    result = cm.corr("arm", "better", data=pd.DataFrame(counts | {"n": [29, 7, 7, 13, 7, 21]}), counts="n")
    assert result.verdict.startswith("better differs by arm: it is some or above in 68% of the rows for treated")
    (bar,) = [line.split("┤")[1].strip() for line in str(result).splitlines() if "treated: 41 ┤" in line]
    assert sorted(bar.count(letter) / len(bar) for letter in "abc") == approx([7 / 41, 13 / 41, 21 / 41], abs=0.03)


def test_a_yes_or_no_gives_its_chances_at_a_low_and_a_high_x():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, 2000)
    y = rng.random(2000) < 1 / (1 + np.exp(3 - x / 20))
    ends = np.sort(x)[[99, 1899]]
    low, high = sm.Logit(y, sm.add_constant(x)).fit(disp=0).predict(sm.add_constant(ends))
    assert f"rises with x, from {low:.0%} at {ends[0]:.0f} to {high:.0%} at {ends[1]:.0f}" in cm.corr(x, y).verdict


@pytest.mark.parametrize(
    ("values", "gap", "written"),
    [
        ([114.11, 123.05], 8.9, ["114.1", "123.0"]),
        ([2.001, 2.004], 0.003, ["2.0010", "2.0040"]),
        ([5, -1e-15], 5, ["5.0", "0.0"]),
    ],
)
def test_numbers_get_the_digits_that_tell_them_apart(values, gap, written):
    assert wording.apart(values, gap) == written


def courses(seed=0, teachers=60):
    rng = np.random.default_rng(seed)
    teacher = rng.permutation(np.repeat(np.arange(1, teachers + 1), 6))
    looks, talent = rng.normal(size=(2, teachers + 1))
    rating = 0.3 * looks[teacher] + talent[teacher] + rng.normal(0, 0.5, len(teacher))
    table = pd.DataFrame({"teacher": teacher, "looks": looks[teacher], "rating": rating})
    return table.assign(
        size=rng.normal(size=len(table)), faculty=np.array(list("pqr"))[teacher % 3], is_good=rating > 0
    )


def test_units_widen_every_interval_and_change_no_estimate():
    table = courses()
    plain, clustered = (cm.corr("looks", "rating", data=table, cluster=name) for name in (None, "teacher"))
    fit = sm.OLS(table.rating, sm.add_constant(table.looks)).fit(
        cov_type="cluster", cov_kwds={"groups": table.teacher}, use_t=True
    )
    assert np.ptp(clustered.fit.slope_ci) == approx(np.ptp(fit.conf_int().loc["looks"]), rel=0.2)
    for name in ("pearson", "spearman", "kendall"):
        before, after = getattr(plain, name), getattr(clustered, name)
        assert after.value == before.value
        assert np.ptp(after.ci) > 1.7 * np.ptp(before.ci)
    assert cm.matrix(table, ["looks", "rating", "size"], cluster="teacher").to_frame().pearson_pvalue[0] == approx(
        clustered.pearson.pvalue
    )
    assert cm.screen("rating", table, ["looks", "size"], cluster="teacher").to_frame().pearson_pvalue[
        "looks"
    ] == approx(clustered.pearson.pvalue)


def test_units_reach_categories_shares_and_regressions():
    table = courses()
    plain, clustered = (cm.corr("faculty", "rating", data=table, cluster=name) for name in (None, "teacher"))
    of_teachers = stats.f_oneway(*(one.groupby("teacher").rating.mean() for _, one in table.groupby("faculty")))
    assert np.log(clustered.strength.pvalue) == approx(np.log(of_teachers.pvalue), abs=0.7)
    assert ((clustered.means.ci_high - clustered.means["mean"]) > 2 * (plain.means.ci_high - plain.means["mean"])).all()
    design = sm.add_constant(table[["looks", "size"]])
    for y, model, within in (("rating", sm.OLS, 1e-8), ("is_good", sm.Logit, 0.03)):  # a logistic fit takes one step
        whole = model(table[y], design).fit(disp=0).params
        others = (table.teacher != teacher for teacher in range(1, 61))
        changes = np.array([model(table[y][rows], design[rows]).fit(disp=0).params - whole for rows in others])
        found = cm.regress(y, ["looks", "size"], data=table, cluster="teacher").to_frame().se
        assert found.tolist() == approx(np.sqrt((changes**2).sum(axis=0) * 59 / 60), rel=within)


def test_repeated_units_are_noticed_and_independent_rows_are_not():
    table = courses()
    for result in (cm.corr("looks", "rating", data=table), cm.regress("rating", ["looks", "size"], data=table)):
        assert finding(result, "repeated").remedy == {"cluster": "teacher"}
    assert "repeated" not in codes(cm.corr("size", "rating", data=table))
    assert "repeated" not in codes(cm.corr("looks", "rating", data=table, cluster="teacher"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"cluster": "is_good"}, "fewer than 3"), ({"cluster": "teacher", "intervals": "textbook"}, "count rows")],
)
def test_units_that_give_no_interval_are_refused(options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.corr("looks", "rating", data=courses(), **options)


def test_a_reversal_by_a_number_gives_the_estimate_with_it_held_fixed():
    rng = np.random.default_rng(0)
    balance = rng.normal(size=10_000)
    student = rng.random(10_000) < 1 / (1 + np.exp(1 - balance / 2))
    default = rng.random(10_000) < 1 / (1 + np.exp(5 - 2.5 * balance + 0.8 * student))
    result = cm.corr(
        "student", "default", data=pd.DataFrame({"student": student, "default": default, "balance": balance})
    )
    assert result.difference.value > 0
    assert finding(result, "simpson").columns == ("balance",)
    assert result.verdict.startswith("The answer depends on balance: with it held fixed")
    fit = sm.Logit(default, sm.add_constant(np.column_stack([student, balance]))).fit(disp=0)
    held = fit.get_margeff(dummy=True).margeff[0]
    assert f"{-100 * held:.1f} percentage points lower" in result.verdict


def test_asked_groups_that_all_point_the_other_way_are_a_reversal():
    # Charig and others (1986), BMJ 292, 879-882.
    stones = {"size": np.repeat(["large", "small"], 4), "method": list("AABB") * 2, "cured": ["yes", "no"] * 4}
    table = pd.DataFrame(stones | {"n": [192, 71, 55, 25, 81, 6, 234, 36]})
    result = cm.corr("method", "cured", data=table, counts="n", by="size")
    assert "simpson" in codes(result, "warning")
    assert "curve" not in result.verdict


def test_a_bend_that_doubles_a_small_r2_is_found():
    rng = np.random.default_rng(0)
    age = rng.uniform(18, 80, 3000)
    assert "curved" in codes(cm.corr(age, -((age - 54) ** 2) / 30 + rng.normal(0, 38, 3000)), "warning")


def test_a_lag_is_named_where_lag_zero_has_nothing():
    lead, noise = np.random.default_rng(0).normal(size=(2, 150))
    table = pd.DataFrame({"day": np.arange(150), "lead": lead, "sales": np.roll(lead, 3) + noise / 2})
    assert "with lead 3 rows earlier" in cm.corr("lead", "sales", data=table, time="day").verdict


def test_missing_values_are_no_group():
    x, y = correlated(200, 0.3)
    is_missing = np.arange(200) % 5 == 0
    table = pd.DataFrame({"x": x, "y": y + 7 * is_missing, "g": np.where(is_missing, None, np.tile(["a", "b"], 100))})
    assert not any(one.columns == ("g",) for one in cm.corr("x", "y", data=table).findings)


def test_a_warning_does_not_repeat_the_numbers_of_its_verdict():
    x = np.linspace(0, 10, 60)
    result = cm.corr(np.random.default_rng(0).permutation(x), np.random.default_rng(0).permutation((x - 4) ** 2))
    assert "%" in finding(result, "curved").message
    report = page.report(analysis_of(result))
    assert "%" not in wording_of(report.findings[0])
    assert "smooth curve" in [mark.label for mark in report.plots[0].legend]


def test_a_row_is_named_by_a_telling_label_and_by_its_index():
    x, y = correlated(60, 0.9)
    table = pd.DataFrame({"x": x, "y": np.where(np.arange(60) == 41, 30, y), "day": ["Sat", "Sun"] * 30})
    assert "Check row 41." in str(cm.corr("x", "y", data=table))
    assert "index 41 (row 31)" in finding(cm.corr("x", "y", data=table[10:]), "influential").message


def test_another_view_reaches_the_groups():
    x, y = correlated(60)
    pair = analysis_of(cm.corr(x, y, by=np.arange(60) % 2))
    page.report(pair)
    for at in ("1", "2"):
        pair = view.changed(pair, {"predict": at})
        assert [view.prediction_point(group).values[0] for group in pair.groups.values()] == [float(at)] * 2


def test_a_scale_leads_with_alpha_and_a_reversed_item_has_a_remedy():
    rng = np.random.default_rng(0)
    items = pd.DataFrame(
        (3 + rng.normal(size=(90, 1)) + rng.normal(size=(90, 4))).round().clip(1, 5), columns=list("abcd")
    )
    asked = items.assign(b=6 - items.b)
    remedy = finding(cm.agree(*"abcd", data=asked), "backwards").remedy
    mended = cm.agree(*"abcd", data=asked, **remedy)
    alpha = 4 / 3 * (1 - items.var().sum() / items.sum(axis=1).var())
    assert mended.alpha.value == approx(alpha)
    assert mended.verdict.startswith("With b reversed, the 4 columns add up to")
    assert f"α = {alpha:.2f}" in mended.verdict.split(". As raters")[0]
